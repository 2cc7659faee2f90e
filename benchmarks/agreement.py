"""Whether the batched world and the full NMEA stack give the same figures, on scenarios with an area.

The two draw different noise, so single runs differ. They agree if the 95% intervals of each figure overlap.

./run python benchmarks/agreement.py [COUNT] [--kind shore] [--sensors realistic] [--policy default]
"""

import argparse
import sys
from functools import partial

from rlca import wording
from rlca.decision.policies.policy import load_policy
from rlca.decision.settings import StackSettings
from rlca.defaults import POLICY, VESSEL
from rlca.evaluation.scoring import score
from rlca.evaluation.summary import Mean, Rate, Run, summarise
from rlca.simulation import fleet
from rlca.simulation.generate import KINDS, generate
from rlca.simulation.loop import Stack, sail_through_nmea
from rlca.simulation.scenario import Scenario
from rlca.simulation.simulator import Simulator
from rlca.vessel.description import load_vessel

FIGURES = "clean", "arrived_clear", "too_close", "time_ratio", "distance_ratio", "rudder_deg_per_min"


def through_nmea(scenario: Scenario, settings: StackSettings) -> fleet.Voyage:
    simulator = Simulator(scenario, settings.vessel, sensors=settings.sensors, make_stack=partial(Stack, settings))
    return simulator.voyage(sum(1 for _ in sail_through_nmea(simulator, settings)), 0)


def shown(figure: Rate | Mean) -> str:
    if isinstance(figure, Rate):
        return f"{figure.share:.1%} ({figure.low:.1%} to {figure.high:.1%})"
    return f"{figure.mean:.3f} ({figure.low:.3f} to {figure.high:.3f})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("count", nargs="?", type=int, default=200)
    parser.add_argument("--kind", choices=KINDS, default="shore")
    parser.add_argument("--sensors", choices=("ideal", "realistic", "rough"), default="realistic")
    parser.add_argument("--policy", default=POLICY)
    args = parser.parse_args()
    scenarios = generate(args.kind, args.count, 1, for_testing=True)
    settings = StackSettings(load_vessel(VESSEL), load_policy(args.policy), sensors=args.sensors)
    sailed = {"batched": fleet.sail(scenarios, settings), "NMEA": [through_nmea(each, settings) for each in scenarios]}
    summaries = summarise(
        Run.of(args.kind, scenario.name, way, score(scenario, voyage), voyage.decisions, 0)
        for way, voyages in sailed.items()
        for scenario, voyage in zip(scenarios, voyages, strict=True)
    )
    table = [("", *(summary.policy for summary in summaries), "Agree")]
    for name in FIGURES:
        figures = [getattr(summary, name) for summary in summaries]
        if all(figure and figure.low is not None for figure in figures):  # A mean needs two runs that arrived.
            agree = max(figure.low for figure in figures) <= min(figure.high for figure in figures)
            table.append((name, *map(shown, figures), "yes" if agree else "no"))
    print(wording.table(table, "<>>>"))
    sys.exit(any(row[-1] == "no" for row in table))


if __name__ == "__main__":
    main()
