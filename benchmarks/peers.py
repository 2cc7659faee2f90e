"""Our policies beside both planners of colregs-planner (`pip install '.[benchmarks]'`), on one hull.

    python benchmarks/peers.py scores ../shared/scenarios/*/    # verdicts, on any sources that `rlca eval` takes
    python benchmarks/peers.py speed                            # CPU time of a decision, and of an encounter

The search planner needs seconds for each scenario, so the peers' voyages are kept in the user's cache folder.
"""

import argparse
import math
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import platformdirs
from colregs_planner.vessel.state import VesselState
from peer_planners import Contact, Kuwata, Search, make_helm, sail_peer

from rlca import defaults
from rlca.decision.policies.policy import load_policy
from rlca.decision.settings import StackSettings
from rlca.decision.stage import DecisionStage
from rlca.defaults import SAFE_DISTANCE_M
from rlca.evaluation.runner import evaluate
from rlca.evaluation.scoring import score
from rlca.evaluation.sources import open_suites
from rlca.evaluation.summary import Run, summarise
from rlca.evaluation.track_file import write_track
from rlca.parallel import run_jobs
from rlca.risk.assessor import Assessor
from rlca.state import OWN, TRACK, Records, blank
from rlca.vessel.description import load_vessel

PEERS: dict[str, Kuwata | Search] = {"search": Search(), "kuwata": Kuwata()}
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
    for label, (policy, guard) in ours(args.policy).items():
        tracks = args.tracks and args.tracks / label
        runs += evaluate(suites, {label: load_policy(policy)}, VESSEL, guard=guard, tracks=tracks, workers=1).runs
    named = [(suite.name, scenario) for suite in suites for scenario in suite.scenarios]
    for label, settings in PEERS.items():
        jobs = [(settings, scenario, VESSEL) for _, scenario in named]
        for index, (voyage, _) in run_jobs(sail_peer, jobs, workers=args.workers, store=args.cache):
            suite, scenario = named[index]
            runs.append(Run.of(suite, scenario.name, label, score(scenario, voyage), voyage.decisions, 0))
            if args.tracks:
                (args.tracks / label).mkdir(exist_ok=True)
                write_track(voyage.track, args.tracks / label / f"{scenario.name}.csv")

    table = {(summary.policy, summary.suite): summary for summary in summarise(runs)}
    totals = {summary.policy: summary for summary in table.values()}  # The one over all suites comes last.
    print_table(
        ["Planner", f"Clean of {len(named)}", "Too close", "Not arrived", "Time ratio", "Rudder, °/min"],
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


def our_decision_s(policy: str, guard: bool, count: int, crowds: int = 30) -> float:
    """Risk, network and guard, called as the boat's nodes call them."""
    decider, assessor = (
        DecisionStage(StackSettings(VESSEL, load_policy(policy), guard)).follow([(0, 3000)], CRUISE_MPS),
        Assessor(),
    )
    decider.warm_up()
    spent_s, decisions = 0.0, 0
    for seed in range(crowds):
        series = [
            (blank(OWN, time_s=t, north_m=CRUISE_MPS * t, yaw_rad=math.pi / 2, v_north_mps=CRUISE_MPS), tracks)
            for t, tracks in pictures(count, seed, 20)
        ]
        decider.reset()
        assessor.reset()
        started_s = time.process_time()
        for own, tracks in series:
            decider.decide(own, tracks, assessor.assess(own, tracks))
        spent_s, decisions = spent_s + time.process_time() - started_s, decisions + len(series)
    return spent_s / decisions


def peer_decision_s(settings: Kuwata | Search, count: int, crowds: int) -> float:
    """The planner's own classifier and search, for each time that it plans."""
    helms = [make_helm(settings, CRUISE_MPS) for _ in range(crowds)]
    for seed, helm in enumerate(helms):
        for time_s, tracks in pictures(count, seed, 20):
            columns = tracks[["id", "north_m", "east_m", "v_north_mps", "v_east_mps"]].tolist()
            contacts = [
                Contact(number, VesselState(north, east, math.atan2(ve, vn), math.hypot(ve, vn)), SAFE_DISTANCE_M)
                for number, north, east, vn, ve in columns
            ]
            helm.decide(time_s, VesselState(CRUISE_MPS * time_s, 0.0, 0.0, CRUISE_MPS), 0.0, contacts)
    return sum(helm.cpu_s for helm in helms) / sum(helm.plans for helm in helms)


def cpu_s(work: Callable[[], object]) -> float:
    started_s = time.process_time()
    work()
    return time.process_time() - started_s


def speed(args: argparse.Namespace) -> None:
    decisions = {label: our_decision_s(*contender, 20) for label, contender in ours(args.policy).items()}
    decisions |= {"search": peer_decision_s(Search(), 20, 6), "kuwata": peer_decision_s(Kuwata(), 20, 30)}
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
    kuwata_s = np.mean([sail_peer((Kuwata(), scenario, VESSEL))[1] for scenario in list(suite.scenarios)[:60]])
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
    parser.add_argument("sources", nargs="*", default=["imazu", "clock"], help="single legs in still water")
    parser.add_argument("--policy", default=defaults.POLICY)
    parser.add_argument("--tracks", type=Path, help="write TRACKS/PLANNER/STEM.csv")
    parser.add_argument("--workers", type=int)
    parser.add_argument("--cache", type=Path, default=platformdirs.user_cache_path("rlca") / "peers")
    args = parser.parse_args()
    {"scores": scores, "speed": speed}[args.measure](args)


if __name__ == "__main__":
    main()
