"""`rlca sim`: one scenario through the whole loop, NMEA included, without ROS."""

import argparse
from pathlib import Path

from rlca import defaults
from rlca.cli import options
from rlca.outputs import output_folder
from rlca.simulation.scenario_missions import with_mission
from rlca.simulation.scenarios import load_scenario
from rlca.simulation.seas import in_sea


def add_arguments(parser: argparse.ArgumentParser) -> None:
    what = "a built-in name, or a YAML or DNV JSON file (default: %(default)s)"
    parser.add_argument("scenario", nargs="?", default=defaults.SCENARIO, metavar="SCENARIO", help=what)
    parser.add_argument("--out", metavar="DIR", help="gets own.csv and report.html (default: a new folder under runs/)")
    parser.add_argument("--png", type=Path, metavar="FILE", help="also draw the encounter as a picture")
    options.add_sailing_arguments(parser)


def run(args: argparse.Namespace) -> None:
    scenario = in_sea(load_scenario(args.scenario), args.sea, args.seed)
    scenario = with_mission(scenario, **options.mission_keywords(args))

    from rlca.assessment.simulated_run import SimulatedRun
    from rlca.decision.policies.policy import load_policy
    from rlca.decision.settings import StackSettings
    from rlca.vessel.description import load_vessel

    keywords = options.sailing_keywords(args)
    seed = keywords.pop("seed")
    settings = StackSettings(load_vessel(args.vessel), load_policy(args.policy), **keywords)
    simulated = SimulatedRun(scenario, settings, seed, output_folder(args.out, args.scenario))
    simulated.sail()
    if args.png:
        from rlca.assessment.figure import write_figure

        print(f"Picture: {write_figure(simulated.book, args.png)}")
