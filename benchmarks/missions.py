"""Lines and holding, on unseen random jobs at 2.5 m/s with the boat's safe distance of 50 m.

./run python benchmarks/missions.py [--count N] [--nmea N] [--policy P]

Each row sails --count jobs in the batched world, and then --nmea of them through the NMEA stack of `rlca sim`.
"""

import argparse
import time
from functools import partial
from random import Random

import numpy as np

from rlca import defaults
from rlca.decision.policies.policy import load_policy
from rlca.decision.settings import StackSettings
from rlca.evaluation.mission_verdicts import judge_lines
from rlca.evaluation.scoring import score
from rlca.helm.settings import BOAT_SAFE_DISTANCE_M
from rlca.simulation.fleet import Voyage, sail
from rlca.simulation.generators import work
from rlca.simulation.loop import sail_through_nmea
from rlca.simulation.scenario import ARRIVAL_RADIUS_M, Scenario
from rlca.simulation.seas import in_sea
from rlca.simulation.simulator import Simulator
from rlca.vessel.description import load_vessel

HOUR = partial(work.station, hold_s=3600.0)
JOBS = {  # The generator, the sea, the sensors, and how near a line or a station counts.
    "Lines, 0.7 m/s current, ideal sensors": (partial(work.survey, ships=0), None, "ideal", 2.0),
    "Lines, rough sea, realistic sensors": (partial(work.survey, ships=0), "rough", "realistic", 5.0),
    "Lines, rough sea, rough sensors": (partial(work.survey, ships=0), "rough", "rough", 5.0),
    "Lines with crossing ships, ideal sensors": (work.survey, None, "ideal", 5.0),
    "Lines with crossing ships, rough sea, realistic sensors": (work.survey, "rough", "realistic", 5.0),
    "Lines with crossing ships, rough sea, rough sensors": (work.survey, "rough", "rough", 5.0),
    "An hour's hold, rough sea, realistic sensors": (partial(HOUR, ships=0), "rough", "realistic", 60.0),
    "An hour's hold, rough sea, rough sensors": (partial(HOUR, ships=0), "rough", "rough", 60.0),
    "An hour's hold with ships through it, rough sea, rough sensors": (HOUR, "rough", "rough", 60.0),
}


def through_nmea(scenario: Scenario, settings: StackSettings) -> Voyage:
    simulator = Simulator(scenario, settings.vessel, sensors=settings.sensors)
    return simulator.voyage(sum(1 for _ in sail_through_nmea(simulator, settings)), 0)


def in_words(scenarios: list[Scenario], voyages: list[Voyage], within_m: float) -> str:
    runs = list(zip(scenarios, voyages, strict=True))
    verdicts = [score(scenario, voyage, BOAT_SAFE_DISTANCE_M) for scenario, voyage in runs]
    words = [f"{sum(verdict.arrived for verdict in verdicts)} of {len(runs)} finished"]
    if lines := [line for scenario, voyage in runs for line in judge_lines(scenario, voyage.track, within_m)]:
        shares = np.array([line.covered_m / line.length_m for line in lines])
        total = sum(line.covered_m for line in lines) / sum(line.length_m for line in lines)
        words.append(f"{total:.1%} within {within_m:g} m, {(shares >= 0.95).sum()} of {len(lines)} lines 95% so")
        words.append(f"the worst {shares.min():.1%}")
    elif not scenarios[0].targets:
        farthest_m = np.array([farthest_from_station(*run) for run in runs])
        words.append(f"{(farthest_m <= within_m).sum()} within {within_m:g} m, the worst {farthest_m.max():.0f} m")
    if margins := [target.closest_m / target.safe_distance_m for verdict in verdicts for target in verdict.targets]:
        words.append(f"{sum(margin < 1 for margin in margins)} of {len(margins)} ships too close")
        words.append(f"the closest {min(margins):.2f} D")
    return ", ".join(words)


def farthest_from_station(scenario: Scenario, voyage: Voyage) -> float:
    ranges_m = np.hypot(*(voyage.track[:, 1:3] - (scenario.route[0].east_m, scenario.route[0].north_m)).T)
    return float(ranges_m[np.argmax(ranges_m < ARRIVAL_RADIUS_M) :].max())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--nmea", type=int, default=0)
    parser.add_argument("--policy", default=defaults.POLICY)
    args = parser.parse_args()
    vessel, policy = load_vessel("lanxin"), load_policy(args.policy)
    for title, (draw, sea, sensors, within_m) in JOBS.items():
        names = [f"benchmark_{number}" for number in range(args.count)]
        scenarios = [in_sea(Scenario.model_validate({"name": name, **draw(Random(name))}), sea) for name in names]
        settings = StackSettings(vessel, policy, sensors=sensors, safe_distance_m=BOAT_SAFE_DISTANCE_M)
        started_s = time.process_time()
        words = in_words(scenarios, sail(scenarios, settings), within_m)
        print(f"{title}: {words} ({time.process_time() - started_s:.1f} s of CPU)", flush=True)
        if few := scenarios[: args.nmea]:
            started_s = time.process_time()
            words = in_words(few, [through_nmea(scenario, settings) for scenario in few], within_m)
            print(f"  Through NMEA: {words} ({time.process_time() - started_s:.1f} s of CPU)", flush=True)


if __name__ == "__main__":
    main()
