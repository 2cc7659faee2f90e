"""Search for the weights of the `vo` baseline, by an evolution strategy on random scenarios, behind the guard.

    python benchmarks/tune_vo.py

Each generation sails fresh scenarios. At the end, the present weights and the new ones sail the same unseen ones.
"""

import argparse
from collections import Counter

import numpy as np

from rlca import defaults
from rlca.decision.policies.policy import Policy
from rlca.decision.policies.velocity_obstacles import COSTS, planner
from rlca.decision.settings import StackSettings
from rlca.evaluation.scoring import Verdict, score
from rlca.simulation.fleet import sail
from rlca.simulation.generate import generate
from rlca.vessel.description import load_vessel

BOAT = load_vessel(defaults.VESSEL)
SLUGGISH = BOAT.model_copy(update={"k_per_s": BOAT.k_per_s / 2, "t_s": BOAT.t_s * 5})
TRIALS = (
    # kind, count, vessel, sensors
    ("weekend", 110, BOAT, "ideal"),
    ("weekend", 30, BOAT, "realistic"),
    ("regatta", 50, BOAT, "ideal"),
    ("mixed", 30, BOAT, "realistic"),
    ("mixed", 20, SLUGGISH, "ideal"),
    ("shore", 20, BOAT, "ideal"),
)
CANDIDATES, PARENTS, SPREAD = 10, 3, 0.45


def verdicts(candidates: list[dict[str, float]], seed: int, times: int = 1) -> list[list[Verdict]]:
    """Each candidate's verdicts on the same scenarios."""
    found: list[list[Verdict]] = [[] for _ in candidates]
    for number, (kind, count, vessel, sensors) in enumerate(TRIALS):
        scenarios = generate(kind, count * times, seed * len(TRIALS) + number)
        for costs, listed in zip(candidates, found, strict=True):
            voyages = sail(scenarios, StackSettings(vessel, Policy("vo", planner(costs)), sensors=sensors))
            listed += map(score, scenarios, voyages)
    return found


def loss(verdict: Verdict) -> float:
    """Faults are rare, so near misses count too: they tell candidates apart where faults cannot."""
    unsafe = verdict.margin < 1 or not verdict.arrived
    effort = 0.7 * ((verdict.time_ratio or 2) - 1) + verdict.rudder_deg_per_min / 4000
    return 0.5 * (not verdict.clean) + 2 * unsafe + 2 * max(0.0, 1.4 - verdict.margin) + effort


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--generations", type=int, default=8)
    generations = parser.parse_args().generations
    rng, centre = np.random.default_rng(0), np.log(list(COSTS.values()))

    def costs(logs: np.ndarray) -> dict[str, float]:
        return {name: float(f"{cost:.2g}") for name, cost in zip(COSTS, np.exp(logs), strict=True)}

    for generation in range(generations):
        steps = rng.normal(0, SPREAD, (CANDIDATES // 2, len(centre)))
        drawn = centre + np.concatenate([steps, -steps])
        losses = [np.mean([*map(loss, found)]) for found in verdicts([*map(costs, drawn)], 1000 + generation)]
        centre = drawn[np.argsort(losses)[:PARENTS]].mean(axis=0)
        print(f"generation {generation + 1}: loss {min(losses):.4f} to {max(losses):.4f}", flush=True)

    finalists = {"present": COSTS, "new": costs(centre)}
    for (name, weights), found in zip(finalists.items(), verdicts([*finalists.values()], 999, 4), strict=True):
        faults = Counter(fault for verdict in found for fault in verdict.faults)
        time_ratio = np.mean([verdict.time_ratio for verdict in found if verdict.time_ratio])
        print(f"{name}: {weights}\n  loss {np.mean([*map(loss, found)]):.4f}, time ratio {time_ratio:.3f}")
        print(f"  {sum(verdict.clean for verdict in found)} of {len(found)} clean, faults {dict(faults)}")


if __name__ == "__main__":
    main()
