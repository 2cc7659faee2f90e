"""What an evaluation sails: files, folders, built-in suites and seeded random ones."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from rlca import resources
from rlca.errors import InputError
from rlca.simulation.generate import KINDS, generate
from rlca.simulation.scenario import Scenario
from rlca.simulation.scenarios import load_suite
from rlca.simulation.waters import with_chart
from rlca.vessel.description import Vessel

MAX_RANDOM_SCENARIOS = 1_000_000

_BATCH_SCENARIOS = 250
_BATCH_TARGET_SECONDS = 2e6


@dataclass(frozen=True)
class Draw:
    """Random scenarios that training never sees. Each worker draws its own slice."""

    kind: str
    count: int
    seed: int
    first: int = 0

    def __len__(self) -> int:
        return self.count

    def __iter__(self) -> Iterator[Scenario]:
        return iter(generate(self.kind, self.count, self.seed, self.first, for_testing=True))


@dataclass(frozen=True)
class Suite:
    name: str
    scenarios: list[Scenario] | Draw

    def with_charts(self, vessel: Vessel) -> "Suite":
        """With every chart read for this vessel, since a worker may not see our files."""
        listed = self.scenarios
        return self if isinstance(listed, Draw) else Suite(self.name, [with_chart(each, vessel) for each in listed])

    def batches(self) -> Iterator["Suite"]:
        """Parts of a few seconds' work each. They do not depend on the number of workers, so neither do results."""
        whole = self.scenarios
        if isinstance(whole, Draw):
            for first in range(0, whole.count, _BATCH_SCENARIOS):
                count = min(_BATCH_SCENARIOS, whole.count - first)
                yield Suite(self.name, Draw(whole.kind, count, whole.seed, whole.first + first))
            return
        first, load = 0, 0.0
        for end, scenario in enumerate(whole, 1):
            load += scenario.direct_time_s * (1 + len(scenario.targets))
            if end - first == _BATCH_SCENARIOS or load > _BATCH_TARGET_SECONDS or end == len(whole):
                yield Suite(self.name, whole[first:end])
                first, load = end, 0.0


def open_suites(sources: Iterable[str], seed: int = 0) -> list[Suite]:
    """A suite for each folder, built-in suite or `KIND:COUNT`, and one for all the scenarios that are given singly."""
    suites: dict[str, Suite] = {}
    singles: list[Scenario] = []
    for source in dict.fromkeys(sources):
        path = Path(source).expanduser()
        if draw := None if path.exists() else _draw(source, seed):
            suites[source] = Suite(source, draw)
        elif len(scenarios := load_suite(source)) == 1 and not path.is_dir():
            singles += scenarios
        else:
            name = path.resolve().name
            name = str(path.resolve()) if name in suites else name
            suites[name] = Suite(name, scenarios)
    if singles:
        return [*suites.values(), Suite(f"{len(singles)} scenarios" if singles[1:] else singles[0].name, singles)]
    return list(suites.values())


def _draw(source: str, seed: int) -> Draw | None:
    kind, _, count = source.partition(":")
    if (kind not in KINDS and not count.isdecimal()) or source in resources.built_in("scenario"):
        return None
    generate(kind, 0, seed)  # Refuses an unknown kind.
    if not (count.isdecimal() and len(count) < 10 and 0 < int(count) <= MAX_RANDOM_SCENARIOS):
        raise InputError(f"{source}: give a count from 1 to {MAX_RANDOM_SCENARIOS:,}, as in {kind}:1000")
    return Draw(kind, int(count), seed)


def check_names_differ(suites: Iterable[Suite]) -> None:
    """Refuse suites whose files would overwrite each other's."""
    owners: dict[str, str] = {}
    for suite in suites:
        listed = suite.scenarios
        for name in [f"{listed.kind}:{listed.seed}"] if isinstance(listed, Draw) else [s.name for s in listed]:
            if name in owners:
                raise InputError(f"{name}: is in both {owners[name]} and {suite.name}, and would be written twice")
            owners[name] = suite.name
