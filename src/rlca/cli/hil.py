"""`rlca hil`: the simulator at the far end of the boat's links, in real time."""

import argparse
import shlex
import signal
import time

from rlca import defaults
from rlca.cli.options import add_safe_distance_argument, add_world_arguments, mission_keywords, within
from rlca.helm.settings import BOAT_SAFE_DISTANCE_M


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("scenario", nargs="?", default=defaults.SCENARIO, help="a file or a built-in name")
    parser.add_argument("--out", help="the folder for the route, the area and own.csv (default: a new one under runs/)")
    link = "as given to the boat, or pty for a pseudo-terminal (default: %(default)s)"
    parser.add_argument("--nmea", default="udp://127.0.0.1:10110", metavar="URL", help=link)
    autopilots = "with apb+, pypilot+ or mavlink+ before it, the rig plays that autopilot"
    parser.add_argument("--steering", default="udp://127.0.0.1:10111", metavar="URL", help=f"{link}; {autopilots}")
    parser.add_argument("--heartbeat", default="", metavar="URL", help="also play a chase boat's remote stop there")
    parser.add_argument("--vessel", default=defaults.VESSEL, help="the simulated hull (default: %(default)s)")
    parser.add_argument("--policy", help="to put in the boat's command (default: the boat's own)")
    add_safe_distance_argument(parser, BOAT_SAFE_DISTANCE_M)
    add_world_arguments(parser)
    parser.add_argument("--seed", type=within(int, 0, 2**32 - 1), default=0, help="of the sensors' noise")
    parser.add_argument(
        "--loss", type=within(float, 0, 1), default=0.0, metavar="SHARE", help="of sentences, heartbeats and orders"
    )
    parser.add_argument(
        "--start",
        choices=("engaged", "now", "never"),
        default="engaged",
        help="when the moored boat gets under way and the ships appear (default: at the first order)",
    )
    parser.add_argument(
        "--fault", action="append", default=[], metavar="NAME@START[+DURATION]", help="inject a fault; may be repeated"
    )


def run(args: argparse.Namespace) -> None:
    import contextlib

    from rlca.errors import InputError
    from rlca.evaluation.mission_verdicts import coverage_in_words, has_work, is_done
    from rlca.evaluation.scoring import score
    from rlca.evaluation.track_file import write_track
    from rlca.outputs import output_folder
    from rlca.simulation.rig.boat import Conditions, Rig, parse_timed_fault
    from rlca.simulation.rig.wiring import Wiring
    from rlca.simulation.scenario_missions import with_mission
    from rlca.simulation.scenarios import load_scenario
    from rlca.simulation.seas import in_sea
    from rlca.vessel.description import load_vessel

    for url in (args.nmea, args.steering, args.heartbeat):
        if "tcp:" in url:
            raise InputError(f"{url}: the rig speaks udp://, serial:// and pty")
    scenario = with_mission(in_sea(load_scenario(args.scenario), args.sea, args.seed), **mission_keywords(args))
    timed_faults = [parse_timed_fault(text) for text in args.fault]
    noise = {"sensors": args.sensors, "seed": args.seed, "conditions": Conditions(loss=args.loss)}
    rig = Rig(scenario, load_vessel(args.vessel), timed_faults, moored=args.start != "now", utc_s=time.time(), **noise)
    out = output_folder(args.out, "hil")
    out.mkdir(parents=True, exist_ok=True)
    active: set[str] = set()

    def after_step() -> bool:
        if rig.moored and rig.orders and args.start == "engaged":
            rig.moored = False
            print("First order heard: under way.", flush=True)
        faults = {timed.fault.value for timed in timed_faults if rig.has(timed.fault)}
        for fault in sorted(faults ^ active):
            print(f"{rig.simulator.time_s:.0f} s: {fault} {'begins' if fault in faults else 'ends'}", flush=True)
        active.symmetric_difference_update(faults ^ active)
        if has_work(scenario) and rig.simulator.time_s % 5 == 0:  # The boat does not say when she has finished.
            rig.simulator.has_arrived = is_done(scenario, rig.simulator.voyage(0, 0).track)
        return not rig.simulator.finished

    with contextlib.closing(Wiring(rig, out, args.nmea, args.steering, args.heartbeat)) as wiring:
        arguments = {**wiring.boat_arguments(), "vessel": args.vessel, "safe_distance_m": f"{args.safe_distance:g}"}
        arguments |= {"policy": args.policy} if args.policy else {}
        arguments |= scenario.model_dump(include={"visibility"}, exclude_defaults=True)
        words = shlex.join(f"{name}:={value}" for name, value in arguments.items())
        print(f"Start the boat with:\n\n  ./run boat {words}\n\nthen: ./run rlca helm engage", flush=True)
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with contextlib.suppress(KeyboardInterrupt):
            wiring.run(after_step)
        if rig.simulator.finished:  # The boat counts as arrived a little before the helm says so.
            until_s = rig.simulator.time_s + 5
            wiring.run(lambda: rig.simulator.time_s < until_s)
    voyage = rig.simulator.voyage(0, 0)
    write_track(voyage.track, out / "own.csv")
    if len(voyage.track) > 1:
        verdict = score(rig.simulator.scenario, voyage, args.safe_distance, rig.vessel.length_m)
        for target in verdict.targets:
            print(f"Target {target.id}: closest {target.closest_m:.0f} m, safe distance {target.safe_distance_m:.0f} m")
        if verdict.lines:
            print(coverage_in_words(verdict.lines))
        if faults := [fault.replace("_", " ") for fault in verdict.faults if fault != "not_arrived"]:
            print(f"Faults: {', '.join(faults)}.")
        print("Arrived." if verdict.arrived else "Did not arrive.", f"{rig.orders} orders. Track: {out / 'own.csv'}")
