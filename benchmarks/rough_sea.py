"""The boat's whole stack in weather, on the lines and answers of `rlca cosim`.

    rough   unseen `mixed` encounters on the outboard hull in waves, wind and tide, with rough sensors
    waves   the same in waves alone, with realistic sensors
    empty   no ships, the rough sea and four false radar tracks a minute

./run python benchmarks/rough_sea.py [CASE …] [--count N] [--policy P] [--workers N]
"""

import argparse
import json
import math
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np

from rlca import defaults
from rlca.decision.policies.policy import load_policy
from rlca.decision.settings import StackSettings
from rlca.evaluation.scoring import Verdict, score
from rlca.helm.cosim import Cosim
from rlca.navigation.mission import Mission
from rlca.parallel import run_jobs
from rlca.sensing.accuracy import ROUGH
from rlca.simulation.generate import generate
from rlca.simulation.rig.wiring import write_passage
from rlca.simulation.scenario import Scenario
from rlca.simulation.seas import in_sea
from rlca.simulation.simulator import Simulator
from rlca.vessel.description import Vessel, load_vessel

CASES: dict[str, tuple[defaults.Sea, defaults.Sensors, float]] = {
    "rough": ("rough", "rough", 1.0),
    "waves": ("waves", "realistic", 0.0),
    "empty": ("rough", "rough", 4.0),
}
"""The sea, the sensors and the false tracks a minute."""
ON_ROUTE_M = 25.0


def obey(simulator: Simulator, answer: dict[str, Any]) -> None:
    simulator.step(math.radians(answer["rudder_deg"]), answer["speed_mps"])


@dataclass(frozen=True)
class Job:
    """`hull` carries out each answer. Another hull than the simulator's can be put there."""

    case: str
    scenario: Scenario
    vessel: Vessel
    policy: str = defaults.POLICY
    safe_distance_m: float = defaults.SAFE_DISTANCE_M
    seed: int = 0
    hull: Callable[[Simulator, dict[str, Any]], None] = obey


@dataclass(frozen=True)
class Result:
    name: str
    verdict: Verdict
    halt: str
    """Why the helm gave up before the end, if it did."""
    off_route_m: np.ndarray
    cpu_s: float

    @property
    def is_safe(self) -> bool:
        return self.verdict.arrived and self.verdict.margin >= 1 and not self.halt


def scenarios(case: str, count: int, seed: int) -> list[Scenario]:
    drawn = generate("mixed", count, seed, for_testing=True)
    drawn = [scenario.model_copy(update={"targets": []}) for scenario in drawn] if case == "empty" else drawn
    return [in_sea(scenario, CASES[case][0], seed) for scenario in drawn]


def sail(job: Job) -> Result:
    scenario, (_, sensors, false_tracks_per_min), started_s = job.scenario, CASES[job.case], time.process_time()
    ROUGH["false_tracks_per_s"] = false_tracks_per_min / 60
    simulator = Simulator(scenario, job.vessel, sensors=sensors, seed=job.seed)
    settings = StackSettings(job.vessel, load_policy(job.policy), True, True, "realistic", job.safe_distance_m)
    with tempfile.TemporaryDirectory() as folder:
        _, area = write_passage(SimpleNamespace(simulator=simulator, scenario=scenario), Path(folder))  # type: ignore[arg-type]
        mission = Mission(simulator.mission.route_deg, scenario.own.speed_mps, str(area), join=True).checked()
        cosim, halt = Cosim(settings, mission), ""
        while not (simulator.finished or halt):
            answer = exchange(cosim, simulator)
            if answer["mode"] in ("standby", "fault") and simulator.time_s > 5:
                halt = answer["reason"]
            waiting = {"rudder_deg": 0.0, "speed_mps": scenario.own.speed_mps, "heading_deg": scenario.own.heading_deg}
            job.hull(simulator, waiting if answer["mode"] == "standby" else answer)
    voyage = simulator.voyage(0, 0)
    verdict = score(scenario, voyage, job.safe_distance_m, job.vessel.length_m, throttle=True)
    start, end = (complex(point.east_m, point.north_m) for point in (scenario.own, scenario.route[-1]))
    across_m = ((voyage.track[:, 1] + 1j * voyage.track[:, 2] - start) * abs(end - start) / (end - start)).imag
    return Result(scenario.name, verdict, halt, np.abs(across_m), time.process_time() - started_s)


def exchange(cosim: Cosim, simulator: Simulator) -> dict[str, Any]:
    """Send what the instruments have said, which at first is a whole minute, and return the last answer."""
    heard, steps = simulator.readings, dict[float, list[str]]()
    for at_s, line in zip(heard.times_s, heard.lines, strict=True):
        steps.setdefault(at_s, []).append(line)
    steps.setdefault(heard.time_s, []).extend(["ENGAGE"] * (heard.time_s == 0))
    answers = [cosim.take(line) for at_s, lines in steps.items() for line in (*lines, f"STEP {at_s}")]
    return dict(json.loads(answers[-1] or ""))


def report(title: str, results: Sequence[Result]) -> None:
    verdicts, count = [result.verdict for result in results], len(results)
    off_route_m = np.concatenate([result.off_route_m for result in results])
    print(
        f"{title}, {count} runs: {sum(result.is_safe for result in results)} arrive clear with no fault of the helm, "
        f"{sum(result.verdict.clean and not result.halt for result in results)} clean; "
        f"time ratio {np.mean([verdict.time_ratio for verdict in verdicts if verdict.time_ratio] or math.nan):.3f}; "
        f"rudder {np.mean([verdict.rudder_deg_per_min for verdict in verdicts]):.0f}° a minute; "
        f"within {ON_ROUTE_M:g} m of the route {np.mean(off_route_m <= ON_ROUTE_M):.1%} of the time; "
        f"{sum(result.cpu_s for result in results):.0f} s of CPU"
    )
    if faults := Counter(fault for verdict in verdicts for fault in verdict.faults):
        print("  Faults:", ", ".join(f"{fault} {times}" for fault, times in faults.most_common()))
    for result in results:
        if not result.is_safe:
            print(f"  {result.name}: closest {result.verdict.margin:.2f} D", *result.verdict.faults, result.halt)


def run(title: str, jobs: Sequence[Job], workers: int | None) -> None:
    report(title, [result for _, result in sorted(run_jobs(sail, jobs, workers=workers), key=lambda done: done[0])])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("cases", nargs="*", metavar="CASE", default=list(CASES))
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--policy", default=defaults.POLICY)
    parser.add_argument("--safe-distance", type=float, default=defaults.SAFE_DISTANCE_M)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--workers", type=int)
    args = parser.parse_args()
    if unknown := set(args.cases) - set(CASES):
        parser.error(f"no such case: {', '.join(unknown)}")
    for case in args.cases:
        settings = load_vessel(defaults.VESSEL), args.policy, args.safe_distance, args.seed
        run(case, [Job(case, scenario, *settings) for scenario in scenarios(case, args.count, args.seed)], args.workers)


if __name__ == "__main__":
    main()
