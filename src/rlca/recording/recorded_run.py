"""What one of our bags says about its run: how each node was set up, what fusion consumed, and what was decided."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rlca import defaults, documents, wording
from rlca.assessment.logbook import Note
from rlca.colregs.conduct import Conduct
from rlca.decision.answers import Decision
from rlca.errors import InputError
from rlca.recording.bag_reader import Bag
from rlca.recording.decisions import to_decision
from rlca.recording.setup import Setup, stamp_s
from rlca.sensing.settings import FusionSettings
from rlca.units import UNIX_TIME_S
from rlca.vessel.description import load_vessel

JOURNAL, SETUP, DECISION, HELM, DIAGNOSTICS = "fusion/consumed", "setup", "decision", "helm/status", "diagnostics"


@dataclass(frozen=True)
class Tick:
    """One picture's inputs (a Sentences message), the setups that begin with it, and the decision that it got."""

    journal: Any
    setups: dict[str, Setup]
    decision: Decision | None


class RecordedRun:
    """Where a bag holds several runs, as it can when `ros2 bag record` made it, this is the first."""

    def __init__(self, path: Path) -> None:
        self._bag = bag = Bag(path, (JOURNAL, SETUP, DECISION, HELM, DIAGNOSTICS))
        self.path, self.damage, self.warnings = bag.path, bag.warnings, list(bag.warnings)
        where = ": ".join([str(self.path), *self.damage[:1]])
        journals = [name for name in bag.named(JOURNAL) if bag.topics[name].type == "rlca_interfaces/msg/Sentences"]
        self._namespace = journals[0].removesuffix(JOURNAL) if journals else ""
        if not journals or self._namespace + SETUP not in bag.named(SETUP):
            raise InputError(f"{where}: replay needs messages on {JOURNAL} and {SETUP}; it has {bag.contents()}")
        if len(journals) > 1:
            self.warnings.append(f"it holds several graphs; only {self._namespace} is replayed")
        first = next(bag.messages(journals[0]))[1]
        self._run_id, self.utc = first.run_id, first.time_s > UNIX_TIME_S
        self.has_decisions = self._namespace + DECISION in bag.named(DECISION)
        self.setups: dict[str, list[Setup]] = {}
        for setup in map(Setup.of, self._messages(SETUP)):
            # A recorder that starts again is sent latched messages again, here and in the journal.
            if setup not in self.setups.setdefault(setup.node, []):
                self.setups[setup.node].append(setup)
        for node in {"fusion", "risk"} - self.setups.keys():
            raise InputError(f"{where}: {SETUP} lacks the {node} node's message, so its settings are unknown")

    @property
    def name(self) -> str:
        """A folder called `bag` says less than the one that holds it."""
        path = self.path.resolve()
        return f"{path.parent.name}/{path.name}" if path.name.startswith("bag") else path.name

    @property
    def safe_distance_m(self) -> float:
        return float(self.setups["risk"][0].settings["safe_distance_m"])

    @property
    def conduct(self) -> Conduct:
        return Conduct().changed(self.setups["risk"][0].settings)

    def planner_notice(self) -> str:
        """What to say if no policy is given, and a planner of one's own steered."""
        for name in filter(None, (setup.planner for setup in self.setups.get("decision", []))):
            return (
                f"it was steered by the planner {wording.printable(name)}. Replay runs no code that a bag names:"
                " give the planner as the policy if you trust it"
            )
        return ""

    @property
    def own_length_m(self) -> float:
        """Of the vessel that was steered, or of the usual one where nothing steered."""
        deciders = self.setups.get("decision")
        return load_vessel(deciders[0].vessel if deciders else defaults.VESSEL).length_m

    def fusion_settings(self) -> FusionSettings:
        return documents.validate(FusionSettings, self.setups["fusion"][0].settings["fusion"], self.path)

    def ticks(self) -> Iterator[Tick]:
        """In the order in which fusion made them. Missing ones add to `warnings`."""
        decisions = {(message.tick, message.time_s): message for message in self._messages(DECISION)}
        waiting = {node: list(setups) for node, setups in self.setups.items()}
        expected, seen = 0, set()
        for journal in self._messages(JOURNAL):
            if (key := (journal.tick, journal.time_s)) in seen:
                continue
            seen.add(key)
            if journal.tick not in (0, expected):
                self.warnings.append(f"the inputs before tick {journal.tick} are missing, so decisions may differ")
            expected = journal.tick + 1
            begun = {}
            for node, setups in waiting.items():
                while setups and setups[0].has_begun(journal.time_s, journal.tick):
                    begun[node] = setups.pop(0)
            recorded = decisions.pop(key, None)
            yield Tick(journal, begun, to_decision(recorded) if recorded else None)

    def modes(self) -> list[tuple[float, str]]:
        """Each mode that the helm took, with its time."""
        runs = itertools.groupby(self._messages(HELM), lambda status: status.mode)
        return [(stamp_s(next(statuses)), mode) for mode, statuses in runs]

    def notes(self) -> list[Note]:
        """Changes of mode, the operator's commands, and each fault that a node reported."""
        notes, mode = [], None
        for status in self._messages(HELM):
            if status.command:
                notes.append(Note(stamp_s(status), f"operator: {status.command}", "mode"))
            if mode != (mode := (status.mode, status.reason)):
                notes.append(
                    Note(stamp_s(status), f"helm {status.mode}: {status.reason}", "fault" if status.alarm else "mode")
                )
        levels: dict[str, int] = {}
        for _, message in self._bag.messages(f"/{DIAGNOSTICS}"):
            for status in message.status:
                node, level = status.name.rpartition("/")[2], int(status.level)
                if status.hardware_id == self._run_id and node != "helm" and level != levels.get(node, 0):
                    levels[node] = level
                    text = f"{node}: {status.message}" if level else f"{node}: in order again"
                    notes.append(Note(stamp_s(message), text, "fault" if level else "info"))
        return notes

    def _messages(self, topic: str) -> Iterator[Any]:
        return (each for _, each in self._bag.messages(self._namespace + topic) if each.run_id == self._run_id)
