"""`rlca cosim`: the boat's whole stack in lock-step with another simulator, over standard input and output."""

import argparse
import atexit
import contextlib
import gc
import os
import sys

from rlca.cli import options
from rlca.helm.settings import BOAT_SAFE_DISTANCE_M


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Send NMEA sentences, ENGAGE and STEP SECONDS, one to a line. Each STEP gets one line of JSON."
    parser.add_argument("--vessel", required=True, help="a vessel file, or lanxin (assumed coefficients)")
    parser.add_argument("--route", required=True, metavar="FILE", help="the route, such as a GPX file")
    parser.add_argument("--area", default="", metavar="FILE", help="the operating area, as GeoJSON")
    parser.add_argument("--chart", metavar="PATH", help="S-57 cells or GeoJSON; this or an area is needed to engage")
    options.add_speed_argument(parser)
    options.add_survey_argument(parser)
    parser.add_argument("--at-end", choices=("hold", "stop"), default="hold", help="(default: %(default)s)")
    options.add_policy_arguments(parser)
    options.add_safe_distance_argument(parser, BOAT_SAFE_DISTANCE_M)
    options.add_conduct_arguments(parser)


def run(args: argparse.Namespace) -> None:
    # Looking for garbage among the libraries' many objects would be a third of the time to start and to end.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)

    from rlca.decision.policies.policy import load_policy
    from rlca.decision.settings import StackSettings
    from rlca.helm.cosim import Cosim, read_lines
    from rlca.navigation.chart_file import load_chart
    from rlca.navigation.mission import Mission
    from rlca.navigation.route_file import read_route
    from rlca.vessel.description import load_vessel

    answers = sys.stdout
    with contextlib.redirect_stdout(sys.stderr):  # A planner may print.
        vessel, policy, route = load_vessel(args.vessel), load_policy(args.policy), read_route(args.route)
        chart = load_chart(args.chart, vessel).about(route.points_deg) if args.chart else None
        mission = Mission(None, args.speed, args.area, join=True, chart=chart, survey=args.survey, at_end=args.at_end)
        mission = mission.along(route).checked(vessel)
        distance_m, conduct = args.safe_distance, options.conduct_of(args)
        settings = StackSettings(vessel, policy, args.guard, True, "realistic", distance_m, conduct)
        cosim = Cosim(settings, mission)
        try:
            for line in read_lines(sys.stdin.buffer):
                if answer := cosim.take(line):
                    answers.write(f"{answer}\n")
                    answers.flush()
        except BrokenPipeError:  # The simulator has gone. Python's last flush must not fail too.
            os.dup2(os.open(os.devnull, os.O_WRONLY), answers.fileno())
