"""The operator's settings as options, made from their one statement in `Conduct`."""

import argparse
from typing import Any, get_args

from rlca.cli.options import within
from rlca.colregs.conduct import Conduct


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
