"""Our policies beside both planners of colregs-planner (`pip install '.[benchmarks]'`), on one hull.

    python benchmarks/peers.py scores ../shared/scenarios/*/    # verdicts, on any sources that `rlca eval` takes
    python benchmarks/peers.py speed                            # CPU time of a decision, and of an encounter

The search planner needs seconds for each scenario, so the peers' results are kept in the user's cache folder. After a
change to the hull, the risk stage or the scorer, delete that.
"""

import argparse
import math
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import platformdirs
import shapely

from rlca import defaults
from rlca.decision.policies.policy import Policy, load_policy
from rlca.decision.settings import StackSettings
from rlca.decision.stage import DecisionStage, warm_up
from rlca.defaults import SAFE_DISTANCE_M
from rlca.evaluation.runner import evaluate
from rlca.evaluation.sources import open_suites
from rlca.evaluation.summary import Run, summarise
from rlca.navigation.area import Area
from rlca.risk.assessor import Assessor
from rlca.simulation.fleet import sail
from rlca.state import OWN, TRACK, Records, blank
from rlca.vessel.description import load_vessel

PEERS = {name.lower(): f"{Path(__file__).with_name('peer_planners.py')}:{name}" for name in ("Search", "Kuwata")}
VESSEL = load_vessel(defaults.VESSEL)
CRUISE_MPS = 5.6


def ours(policy: str) -> dict[str, tuple[str, bool]]:
    """Our contenders by label: the policy, and whether the guard is on."""
    stem = Path(policy).stem
    return {stem: (policy, True), f"{stem}_no_guard": (policy, False), "vo": ("vo", True)}


def print_table(header: list[str], rows: list[list[object]]) -> None:
    lines: list[Sequence[object]] = [header, ["---"] * len(header), *rows]
    for row in lines:
        print("| " + " | ".join(map(str, row)) + " |")
    print()


def scores(args: argparse.Namespace) -> None:
    suites, runs = open_suites(args.sources), list[Run]()
    for label, (policy, guard) in (ours(args.policy) | {label: (peer, False) for label, peer in PEERS.items()}).items():
        where = {"tracks": args.tracks and args.tracks / label, "store": args.cache if label in PEERS else None}
        runs += evaluate(suites, {label: load_policy(policy)}, VESSEL, guard=guard, workers=args.workers, **where).runs

    table = {(summary.policy, summary.suite): summary for summary in summarise(runs)}
    totals = {summary.policy: summary for summary in table.values()}  # The one over all suites comes last.
    print_table(
        [
            "Planner",
            f"Clean of {sum(len(suite.scenarios) for suite in suites)}",
            "Too close",
            "Not arrived",
            "Time ratio",
            "Rudder, °/min",
        ],
        [
            [
                label,
                *(rate.count for rate in (total.clean, total.too_close, total.not_arrived)),
                f"{total.time_ratio.mean:.3f}" if total.time_ratio else "-",
                f"{total.rudder_deg_per_min.mean:.0f}" if total.rudder_deg_per_min else "-",
            ]
            for label, total in totals.items()
        ],
    )
    print_table(
        ["Clean", *(f"{suite.name} ({len(suite.scenarios)})" for suite in suites)],
        [[label, *(table[label, suite.name].clean.count for suite in suites)] for label in totals],
    )


def crowd(count: int, seed: int) -> Records:
    """Small craft that all pass near a boat heading north from the origin, within the next 20 to 180 s."""
    rng, tracks = np.random.default_rng(seed), np.zeros(count, TRACK)
    velocity = CRUISE_MPS * rng.uniform(0.3, 1.7, count) * np.exp(1j * rng.uniform(0, math.tau, count))
    miss = rng.normal(0, 2 * SAFE_DISTANCE_M, (count, 2)) @ [1, 1j]
    start = miss + (1j * CRUISE_MPS - velocity) * rng.uniform(20, 180, count)
    tracks["east_m"], tracks["north_m"], tracks["id"] = start.real, start.imag, np.arange(1, count + 1)
    tracks["v_east_mps"], tracks["v_north_mps"], tracks["length_m"] = velocity.real, velocity.imag, 7
    return tracks


def pictures(count: int, seed: int, seconds: int) -> list[tuple[float, Records]]:
    """The crowd at each second, while the boat holds on."""
    series = [(float(time_s), crowd(count, seed)) for time_s in range(seconds)]
    for time_s, tracks in series:
        tracks["east_m"] += tracks["v_east_mps"] * time_s
        tracks["north_m"] += tracks["v_north_mps"] * time_s
    return series


def decision_times(settings: StackSettings, count: int, crowds: int) -> list[tuple[float, bool]]:
    """The CPU time of each second's risk, prediction, policy and guard, and whether the policy was asked.

    The stages are called as the boat's nodes call them, in a sound 500 m wide with a ragged shore.
    """
    north_m = np.arange(-500.0, 3500.0, 20.0)
    east_m = 250 + 40 * np.sin(north_m / 70)
    sound = Area([shapely.Polygon([*zip(east_m, north_m, strict=True), *zip(-east_m, north_m[::-1], strict=True)])], [])
    times = []
    for seed in range(crowds):
        decider, assessor = DecisionStage(settings).follow([(0, 3000)], CRUISE_MPS, sound), Assessor()
        for time_s, tracks in pictures(count, seed, 20):
            own = blank(OWN, time_s=time_s, north_m=CRUISE_MPS * time_s, yaw_rad=math.pi / 2, v_north_mps=CRUISE_MPS)
            started_s = time.process_time()
            decision = decider.decide(own, tracks, assessor.assess(own, tracks))
            times.append((time.process_time() - started_s, bool(decision and len(decision.q_values))))
    return times


def our_decision_s(policy: str, guard: bool, count: int) -> float:
    """Only the seconds in which the policy is asked count. In the rest an order stands, which costs less."""
    settings = warm_up(StackSettings(VESSEL, load_policy(policy), guard))
    decision_times(settings, count, 1)
    return float(np.mean([spent_s for spent_s, is_asked in decision_times(settings, count, 100) if is_asked]))


def watched(peer: str) -> tuple[StackSettings, list[Any]]:
    """A peer's settings, and the list that gets each instance, with its own account of its time."""
    policy: Policy = load_policy(PEERS[peer])
    instances: list[Any] = []

    def make() -> Any:
        assert policy.planner
        instances.append(policy.planner())
        return instances[-1]

    return StackSettings(VESSEL, replace(policy, planner=make), guard=False), instances


def peer_decision_s(peer: str, count: int, crowds: int) -> float:
    """The planner's own classifier and search, for each time that it plans."""
    settings, instances = watched(peer)
    decision_times(settings, count, crowds)
    return float(sum(each.cpu_s for each in instances) / sum(each.plans for each in instances))


def cpu_s(work: Callable[[], object]) -> float:
    started_s = time.process_time()
    work()
    return time.process_time() - started_s


def speed(args: argparse.Namespace) -> None:
    decisions = {label: our_decision_s(*contender, 20) for label, contender in ours(args.policy).items()}
    decisions |= {"search": peer_decision_s("search", 20, 6), "kuwata": peer_decision_s("kuwata", 20, 30)}
    print_table(
        ["Planner", "CPU of a decision at 20 targets, ms", "Share of kuwata's"],
        [[label, f"{1e3 * spent:.3g}", f"{spent / decisions['kuwata']:.3g}"] for label, spent in decisions.items()],
    )
    scaling = {count: our_decision_s(args.policy, True, count) for count in (1, 5, 20, 100, 500, 2000)}
    print_table(
        ["Targets", "CPU of a decision, ms", "For each target, µs"],
        [[count, f"{1e3 * spent:.3g}", f"{1e6 * spent / count:.3g}"] for count, spent in scaling.items()],
    )
    policies, (suite,) = {"ours": load_policy(args.policy)}, open_suites(["mixed:1000"])
    evaluate(open_suites(["head_on"]), policies, VESSEL)
    whole_s = cpu_s(lambda: evaluate([suite], policies, VESSEL, workers=1)) / 1000
    settings, instances = watched("kuwata")
    sail(list(suite.scenarios)[:60], settings)
    kuwata_s = np.mean([each.cpu_s for each in instances])
    print_table(
        ["Work", "CPU of a mixed encounter, ms"],
        [
            ["`rlca eval`: drawing, sailing and scoring, 1,000 encounters", f"{1e3 * whole_s:.3g}"],
            ["kuwata: its decisions alone, the first 60 of them", f"{1e3 * kuwata_s:.3g}"],
        ],
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("measure", choices=("scores", "speed"))
    parser.add_argument("sources", nargs="*", default=["imazu", "clock"])
    parser.add_argument("--policy", default=defaults.POLICY)
    parser.add_argument("--tracks", type=Path, help="write TRACKS/PLANNER/STEM.csv")
    parser.add_argument("--workers", type=int)
    parser.add_argument("--cache", type=Path, default=platformdirs.user_cache_path("rlca") / "peers")
    args = parser.parse_args()
    {"scores": scores, "speed": speed}[args.measure](args)


if __name__ == "__main__":
    main()
