"""Sailing suites of scenarios under several policies, in batches that any core or cluster worker can take."""

import heapq
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from rlca.colregs.conduct import Conduct
from rlca.decision.own_planner import PLANNER_FAILED
from rlca.decision.policies.planner_file import PlannerFile
from rlca.decision.policies.policy import Policy, load_planner, load_policy
from rlca.decision.settings import StackSettings
from rlca.defaults import SAFE_DISTANCE_M, Sea
from rlca.evaluation.reading import USUAL, Reading
from rlca.evaluation.scoring import Verdict, score
from rlca.evaluation.sources import Suite, check_names_differ
from rlca.evaluation.summary import Run
from rlca.evaluation.track_file import format_track
from rlca.parallel import run_jobs
from rlca.simulation.fleet import Voyage, sail
from rlca.simulation.scenario import Scenario
from rlca.simulation.scenario_missions import with_mission
from rlca.simulation.scenarios import scenario_text
from rlca.simulation.seas import in_sea
from rlca.vessel.description import Vessel

_WORTH_A_WORKER = 400  # Fewer runs than this are done before a second process has started.


@dataclass(frozen=True)
class Case:
    """One run in full, kept because it is among a policy's worst."""

    run: Run
    scenario: Scenario
    voyage: Voyage
    verdict: Verdict


@dataclass
class Results:
    """Every run, in the order of suites, scenarios and policies; and each policy's worst cases, the worst first."""

    runs: list[Run] = field(default_factory=list)
    worst: dict[str, list[Case]] = field(default_factory=dict)
    failures: dict[str, str] = field(default_factory=dict)
    """For each planner of one's own that failed, where and how it did so once."""


@dataclass(frozen=True)
class _Batch:
    suite: Suite
    policies: dict[str, str | bytes | PlannerFile]  # A model travels as its bytes: a worker may not see our files.
    vessel: Vessel
    sailing: dict[str, Any]
    seed: int
    sea: Sea | None
    mission: dict[str, Any]
    reading: Reading
    worst: int
    track_folders: dict[str, Path]
    scenario_folder: Path | None


def evaluate(
    suites: Sequence[Suite],
    policies: dict[str, Policy],
    vessel: Vessel,
    *,
    seed: int = 0,
    sea: Sea | None = None,
    mission: dict[str, Any] | None = None,
    reading: Reading = USUAL,
    worst: int = 0,
    tracks: Path | None = None,
    scenarios: Path | None = None,
    workers: int | None = None,
    cluster: str | None = None,
    store: Path | None = None,
    on_progress: Callable[[int], None] = lambda runs: None,
    **sailing: Any,
) -> Results:
    """Sail and score every scenario under each of `policies`, which are keyed by the label to report them under.

    Tracks are written to the folder `tracks` (in a folder for each policy, if there are several) and the scenarios
    to `scenarios`. `mission` goes to `with_mission`; `workers`, `cluster` and `store` to `run_jobs`; and the other
    keywords to `StackSettings`.
    """
    if tracks or scenarios:
        check_names_differ(suites)
    folders = {label: tracks / label if len(policies) > 1 else tracks for label in policies} if tracks else {}
    for folder in filter(None, (*folders.values(), scenarios)):
        folder.mkdir(parents=True, exist_ok=True)
    sources = {
        label: policy.planner_file or (policy.path.read_bytes() if policy.path else policy.name)
        for label, policy in policies.items()
    }
    suites = [suite.with_charts(vessel) for suite in suites]
    batches = [
        _Batch(
            part,
            sources,
            vessel,
            sailing,
            seed,
            sea,
            mission or {},
            reading,
            worst,
            folders,
            scenarios and scenarios.resolve(),
        )
        for suite in suites
        for part in suite.batches()
    ]
    if workers is None and sum(len(suite.scenarios) for suite in suites) * len(policies) < _WORTH_A_WORKER:
        workers = 1

    results, runs = Results(), dict[int, list[Run]]()
    for index, (batch, files) in run_jobs(_sail_batch, batches, workers=workers, cluster=cluster, store=store):
        runs[index], results.failures = batch.runs, batch.failures | results.failures
        for label, cases in batch.worst.items():
            results.worst[label] = _worst([*results.worst.get(label, ()), *cases], worst)
        for path, text in files.items():
            path.write_text(text, encoding="utf-8")
        on_progress(len(batch.runs))
    results.runs = [run for index in sorted(runs) for run in runs[index]]
    return results


@lru_cache(maxsize=16)
def _policy(source: str | bytes | PlannerFile) -> Policy:
    if isinstance(source, PlannerFile):
        return load_planner(source)
    if isinstance(source, str):
        return load_policy(source)
    with tempfile.TemporaryDirectory() as folder:
        model = Path(folder, "policy.onnx")
        model.write_bytes(source)
        return load_policy(model)


def _sail_batch(batch: _Batch) -> tuple[Results, dict[Path, str]]:
    """The batch's results, and the text of each file that the caller is to write."""
    visibility = batch.sailing.get("conduct", Conduct()).visibility
    scenarios = [
        with_mission(in_sea(scenario, batch.sea, batch.seed), **batch.mission).in_visibility(visibility)
        for scenario in batch.suite.scenarios
    ]
    results, files, columns = Results(), dict[Path, str](), []
    distance_m = batch.sailing.get("safe_distance_m", SAFE_DISTANCE_M)
    throttle = batch.sailing.get("throttle", True)
    if folder := batch.scenario_folder:
        files = {folder / f"{scenario.name}.yaml": scenario_text(scenario, folder) for scenario in scenarios}
    for label, source in batch.policies.items():
        cases, voyages = [], sail(scenarios, StackSettings(batch.vessel, _policy(source), **batch.sailing), batch.seed)
        for scenario, voyage in zip(scenarios, voyages, strict=True):
            verdict = score(scenario, voyage, distance_m, batch.vessel.length_m, batch.reading, throttle=throttle)
            if voyage.failure:
                verdict = replace(verdict, faults=(PLANNER_FAILED, *verdict.faults))
                results.failures.setdefault(label, f"{scenario.name}: {voyage.failure}")
            run = Run.of(batch.suite.name, scenario.name, label, verdict, voyage.decisions, voyage.interventions)
            cases.append(Case(run, scenario, voyage, verdict))
            if batch.track_folders:
                files[batch.track_folders[label] / f"{scenario.name}.csv"] = format_track(voyage.track)
        columns.append([case.run for case in cases])
        results.worst[label] = _worst(cases, batch.worst)
    results.runs = [run for row in zip(*columns, strict=True) for run in row]
    return results, files


def _worst(cases: list[Case], count: int) -> list[Case]:
    return heapq.nsmallest(count, cases, key=lambda case: case.run.rank)
