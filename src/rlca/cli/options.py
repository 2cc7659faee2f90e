"""Options that several commands share."""

import argparse
from collections.abc import Callable
from typing import Any, TypeVar, get_args

from rlca import defaults
from rlca.colregs.conduct import Conduct

Number = TypeVar("Number", int, float)


def within(kind: Callable[[str], Number], least: Number, most: Number) -> Callable[[str], Number]:
    """An argparse type: an int or a float in a closed range."""

    def number(text: str) -> Number:
        value = kind(text)
        if not least <= value <= most:
            raise argparse.ArgumentTypeError(f"{text} is not between {least} and {most}")
        return value

    return number


def add_sailing_arguments(parser: argparse.ArgumentParser, *, several_policies: bool = False) -> None:
    """Who steers which boat, and how."""
    add_policy_arguments(parser, several=several_policies)
    add_safe_distance_argument(parser, defaults.SAFE_DISTANCE_M)
    group = parser.add_argument_group("sailing")
    group.add_argument("--vessel", default=defaults.VESSEL, help="a vessel file, or %(default)s (assumed coefficients)")
    group.add_argument("--no-throttle", dest="throttle", action="store_false", help="steer only, at cruise speed")
    add_world_arguments(parser)
    group.add_argument("--seed", type=within(int, 0, 2**32 - 1), default=0, help="of all that is random (default: 0)")
    add_conduct_arguments(parser)


def add_world_arguments(parser: argparse.ArgumentParser) -> None:
    """How hard the simulated world is, and what the boat is to do in it."""
    parser.add_argument("--sensors", choices=get_args(defaults.Sensors), default="ideal", help="(default: %(default)s)")
    parser.add_argument(
        "--sea",
        choices=get_args(defaults.Sea),
        help="sail the outboard hull in still water, in waves, or in wind and tide too (default: as the scenario says)",
    )
    group = parser.add_argument_group("mission")
    group.add_argument(
        "--route", default="", metavar="FILE", help="a route or mission file, in place of the scenario's"
    )
    add_survey_argument(group)
    group.add_argument(
        "--hold",
        type=within(float, 0, 48 * 3600),
        default=0.0,
        metavar="SECONDS",
        help="go on after arrival, holding station for this long",
    )


def add_speed_argument(parser: Any) -> None:
    parser.add_argument(
        "--speed",
        type=within(float, 0.5, 50),
        default=defaults.TRIAL_SPEED_MPS,
        metavar="MPS",
        help="the cruise speed (default: %(default)s)",
    )


def add_survey_argument(parser: Any) -> None:
    parser.add_argument("--survey", action="store_true", help="run every leg of 100 m or more as a line, end to end")


def mission_keywords(args: argparse.Namespace) -> dict[str, Any]:
    """Those options that were given, as keywords of `with_mission`."""
    given = {"route": args.route, "survey": args.survey, "hold_s": args.hold}
    return {name: value for name, value in given.items() if value}


def add_policy_arguments(parser: argparse.ArgumentParser, *, several: bool = False) -> None:
    """With `several`, `args.policy` is a list, or None if none was given."""
    policies = "default, paper, vo (velocity obstacles), hold (avoids nothing), an ONNX file or FILE.py:Class"
    if several:
        parser.add_argument("--policy", action="append", help=f"{policies}; repeat it, or use commas, to compare")
    else:
        parser.add_argument("--policy", default=defaults.POLICY, help=policies)
    parser.add_argument("--no-guard", dest="guard", action="store_false", help="let the policy act unchecked")


def add_safe_distance_argument(parser: argparse.ArgumentParser, default_m: float) -> None:
    parser.add_argument(
        "--safe-distance",
        type=within(float, 1, 5000),
        default=default_m,
        metavar="METRES",
        help="the safe distance from a small craft; ships get more (default: %(default)g)",
    )


def add_conduct_arguments(parser: argparse.ArgumentParser) -> None:
    """`action_range_m` becomes `--action-range METRES`. An option that is not given is None."""
    group = parser.add_argument_group("how to keep the rules")
    for name, field in Conduct.model_fields.items():
        form: dict[str, Any] = {"choices": get_args(field.annotation), "type": str.lower}
        if field.annotation is float:
            limits = Conduct.model_json_schema()["properties"][name]
            form = {"type": within(float, limits["minimum"], limits["maximum"])}
            form["metavar"] = "METRES" if name.endswith("_m") else "N"
        option = name.removesuffix("_m").replace("_", "-")
        group.add_argument(f"--{option}", dest=name, help=f"{field.description} (default: {field.default})", **form)


def conduct_of(args: argparse.Namespace) -> Conduct:
    return Conduct().changed(vars(args))


def sailing_keywords(args: argparse.Namespace) -> dict[str, Any]:
    """The sailing options, less the policy and the vessel, as the seed and keywords of `StackSettings`."""
    return {
        "guard": args.guard,
        "throttle": args.throttle,
        "sensors": args.sensors,
        "seed": args.seed,
        "safe_distance_m": args.safe_distance,
        "conduct": conduct_of(args),
    }


def add_parallel_arguments(parser: argparse.ArgumentParser) -> None:
    """`args.workers` and `args.cluster`, for `rlca.parallel.run_jobs`."""
    group = parser.add_argument_group("scale").add_mutually_exclusive_group()
    group.add_argument("--workers", type=within(int, 1, 1024), metavar="N", help="processes (default: one a core)")
    group.add_argument("--cluster", metavar="ADDRESS", help="a Dask scheduler to use instead, as tcp://HOST:PORT")
