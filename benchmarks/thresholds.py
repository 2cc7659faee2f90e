"""The clean rate as each threshold of the scorer's reading is swept, all on the same tracks.

python benchmarks/thresholds.py [SOURCE …] [--policy default]
"""

import argparse

from rlca import defaults
from rlca.decision.policies.policy import load_policy
from rlca.decision.settings import StackSettings
from rlca.evaluation.reading import STRICT, USUAL, Reading
from rlca.evaluation.scoring import score
from rlca.evaluation.sources import open_suites
from rlca.simulation.fleet import sail
from rlca.vessel.description import load_vessel

SWEEPS = {
    "apparent_turn_deg": (10, 20, 30, 40, 50),
    "apparent_slowing": (0.1, 0.2, 0.4, 0.5, 0.6),
    "apparent_for_s": (2, 5, 15, 20, 30),
    "action_distances": (4, 6, 8, 10, 12),
    "stand_on_distances": (10, 8, 6, 5, 4),
    "holding_turn_deg": (20, 15, 10, 5, 3),
    "port_turn_deg": (20, 15, 10, 5, 3),
    "ahead_distances": (5, 8, 10, 15, 20),
    "head_on_deg": (3, 5, 6, 8, 12),
    "far_m": (11112, 9260, 7408, 5556, 3704),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sources", nargs="*", default=["mixed:1000"])
    parser.add_argument("--policy", default=defaults.POLICY)
    args = parser.parse_args()
    scenarios = [scenario for suite in open_suites(args.sources) for scenario in suite.scenarios]
    settings = StackSettings(load_vessel(defaults.VESSEL), load_policy(args.policy))
    runs = list(zip(scenarios, sail(scenarios, settings), strict=True))

    def clean(reading: Reading) -> str:
        return f"{sum(score(*run, reading=reading, throttle=True).clean for run in runs) / len(runs):.1%}"

    print(f"Clean, of {len(runs):,} runs: {clean(USUAL)} by the usual reading, {clean(STRICT)} by the strict one.\n")
    print("| Threshold, with the others as usual | Lenient | | | | Strict |\n|---|---|---|---|---|---|")
    for name, values in SWEEPS.items():
        cells = (f"{value:g}: {clean(USUAL._replace(**{name: value}))}" for value in values)
        print(f"| `{name}` | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
