"""Going over a replayed run: the logbook of what was recorded, with today's differences on its timeline."""

from dataclasses import replace

import numpy as np

from rlca.assessment.logbook import Logbook, moved_decision
from rlca.assessment.recorded_duties import judge_recorded
from rlca.pipeline import Cycle
from rlca.recording.recorded_run import RecordedRun, Tick
from rlca.recording.regression import Regression
from rlca.sensing.frame import LocalFrame
from rlca.sensing.picture import Picture
from rlca.state import Records

_IDS_PER_START = 10**6


class Review:
    """Shared by `rlca replay` and the player node. `take` each tick, enter what it returns in `book`, then `finish`."""

    def __init__(self, run: RecordedRun) -> None:
        self._run, self.regression = run, Regression()
        self.book = Logbook(
            run.name,
            utc=run.utc,
            advisory=not run.has_decisions,
            facts={"Recorded by": f"RLCA {run.setups['fusion'][0].version}"},
            own_length_m=run.own_length_m,
        )
        for setup in run.setups.get("decision", [])[:1]:
            self.book.facts["Policy"] = setup.names.get("model", setup.settings["policy"])
        self._frame: LocalFrame | None = None
        self._starts = -1

    def take(self, tick: Tick, today: Cycle) -> Cycle:
        """Compare the decisions. Returns the step as it was recorded, in the frame that the run began with."""
        picture, time_s = today.picture, tick.journal.time_s
        self.regression.compare(time_s, tick.decision, today.decision)
        self._frame = self._frame or picture.frame
        if tick.journal.tick == 0 or self._starts < 0:
            self._starts += 1
            if self._starts:
                self.book.note(time_s, "the fusion node started again", "fault")
        if self._frame and "decision" in tick.setups:
            mission = tick.setups["decision"].mission()
            if mission.chart:
                self.book.facts["Chart"] = ", ".join(mission.chart.sources)
            self.book.change_plan(mission.route(self._frame), mission.area(self._frame))
        decision = tick.decision if self._run.has_decisions else today.decision
        if self._starts and self._frame and picture.frame:
            shift = self._starts * _IDS_PER_START
            old, first = picture.frame, self._frame
            decision = decision and moved_decision(decision, lambda *place: first.to_local(*old.to_geodetic(*place)))
            picture = _moved(picture, picture.frame, self._frame, shift)
            if decision and decision.target_id:
                decision = replace(decision, target_id=decision.target_id + shift)
        return Cycle(picture, today.encounters, decision)

    def finish(self) -> list[str]:
        """Complete the logbook. Returns the lines to print."""
        book, warnings = self.book, list(dict.fromkeys(self._run.warnings))
        book.notes += self._run.notes()
        book.unmeasured = [] if np.nan_to_num(book.entries()["rudder_rad"]).any() else ["rudder_rad"]
        book.modes = self._run.modes()
        if book.route is not None and not book.advisory:
            book.owed = judge_recorded(book, in_fog=self._run.conduct.visibility == "restricted")
        book.facts["Replay"] = self.regression.summary()
        for each in self.regression.differences:
            book.note(each.start_s, f"differs for {each.count} decisions; today: {each.today}", "replay")
        for warning in warnings:
            book.note(0.0, warning, "fault")
        return [*(f"Warning: {warning}" for warning in warnings), *self.regression.lines(book.utc)]


def _moved(picture: Picture, frame: LocalFrame, first: LocalFrame, shift: int) -> Picture:
    """A restarted fusion node has a new origin, and uses its track ids again."""

    def move(records: Records) -> Records:
        moved = np.array(records)
        moved["east_m"], moved["north_m"] = first.to_local(*frame.to_geodetic(moved["east_m"], moved["north_m"]))
        return moved

    tracks, own = move(picture.tracks), None if picture.own is None else move(picture.own)[()]
    tracks["id"] += shift
    identities = {key + shift: identity for key, identity in picture.identities.items()}
    return replace(picture, own=own, tracks=tracks, identities=identities, frame=first)
