"""The `rlca` command. Each subcommand is a module with `add_arguments(parser)` and `run(args)`, imported on use."""

import argparse
import importlib
import re
import sys
from collections.abc import Sequence

from rlca import __version__
from rlca.errors import InputError

COMMANDS: dict[str, tuple[str, str]] = {
    # name: (module, summary)
    "sim": ("sim", "Sail one scenario, NMEA included, and write its track and report"),
    "replay": ("replay", "Run a bag or an NMEA log through fusion, risk and decision, open loop"),
    "import": ("import_", "Turn the close encounters in recorded AIS traffic into scenarios"),
    "plan": ("plan", "Plan a safe route over a chart, and write it as GPX with a picture"),
    "eval": ("evaluate", "Score policies on suites of scenarios"),
    "reproduce": ("reproduce", "Rerun the paper's experiments and draw its Figures 14 to 22"),
    "train": ("train", "Train a policy from a recipe"),
    "helm": ("helm", "Engage, stand by or stop a running boat, or ask how it is"),
    "hil": ("hil", "Play a boat and its traffic at the far end of the boat's links"),
    "cosim": ("cosim", "Run the boat's whole stack in lock-step with another simulator"),
    "identify": ("identify", "Fit a vessel file to a zig-zag or turning trial"),
    "warm-up": ("warm_up", "Compile the kernels now, rather than on first use"),
}


def main(argv: Sequence[str] | None = None) -> int:
    """Run one subcommand. The status is 0 when the job ran, whatever its verdict, and 2 for bad input."""
    words = list(sys.argv[1:] if argv is None else argv)
    # A space keeps a southern position, such as -33.8,151.2, from being taken for an option.
    words = [f" {word}" if re.match(r"-[\d.]+ *,", word) else word for word in words]
    parser = argparse.ArgumentParser(prog="rlca", description="COLREGs collision avoidance for small unmanned boats.")
    parser.add_argument("--version", action="version", version=f"rlca {__version__}")
    subparsers = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, (module_name, summary) in COMMANDS.items():
        subparser = subparsers.add_parser(name, help=summary, description=summary)
        if words[:1] == [name]:
            module = importlib.import_module(f"rlca.cli.{module_name}")
            module.add_arguments(subparser)
            subparser.set_defaults(run=module.run)
    args = parser.parse_args(words)
    try:
        args.run(args)
    except (InputError, OSError) as error:
        print(f"rlca: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0
