"""`rlca train`: train a policy from a recipe."""

import argparse
import importlib.util
import shlex
import signal
import sys
import threading
from typing import Any

import yaml

from rlca import resources
from rlca.errors import InputError
from rlca.outputs import output_folder


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("recipe", metavar="RECIPE", help=f"a file, or one of {', '.join(resources.built_in('recipe'))}")
    what = "gets policy.onnx, its card and metrics (default: a new folder under runs/)"
    parser.add_argument("--out", metavar="DIR", help=what)
    parser.add_argument("--minutes", type=float, metavar="M", help="train for this long, not the recipe's budget")
    parser.add_argument("--steps", type=int, metavar="N", help="train for this many steps, not the recipe's budget")
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="default: %(default)s")
    parser.add_argument("--vessel", metavar="NAME_OR_FILE", help="train for this hull, not the recipe's")
    add_training_arguments(parser)
    existing = parser.add_mutually_exclusive_group()
    existing.add_argument("--resume", action="store_true", help="go on from the checkpoint in DIR")
    existing.add_argument("--overwrite", action="store_true", help="replace the run in DIR")


def add_training_arguments(parser: argparse.ArgumentParser) -> None:
    """The options of every command that trains."""
    parser.add_argument("--device", default="cpu", help="cpu (the default) or cuda")
    parser.add_argument(
        "--set",
        type=parse_change,
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="change the recipe, as in target.double=false; may be repeated",
    )


def require_training_packages() -> None:
    """Say what to install, where a plain install has left torch out."""
    if not all(importlib.util.find_spec(name) for name in ("torch", "onnx", "safetensors", "tensorboard")):
        raise InputError("training needs the train extra: pip install '.[train]' in RLCA's folder")


def run(args: argparse.Namespace) -> None:
    from rlca.learning.recipe import load_recipe

    if args.resume and not args.out:
        raise InputError("--resume: name the run's folder with --out")
    out = output_folder(args.out, args.recipe)
    recipe = load_recipe(args.recipe, dict(args.set), vessel=args.vessel, minutes=args.minutes, steps=args.steps)
    require_training_packages()

    from rich import progress as bars

    from rlca.learning import run_folder
    from rlca.learning.progress import Progress, describe
    from rlca.learning.trainer import train

    columns = (
        bars.BarColumn(),
        bars.TaskProgressColumn(),
        bars.TimeRemainingColumn(),
        bars.TextColumn("{task.description}"),
    )
    display = bars.Progress(*columns, transient=True, auto_refresh=False, disable=not sys.stdout.isatty())
    bar, shown = display.add_task("starting", total=1.0), None

    def show(now: Progress) -> None:
        nonlocal shown
        status = f"{now.steps:,} steps, {now.episodes:,} episodes, ε {now.epsilon:.2f}"
        display.update(bar, completed=now.fraction, description=status, refresh=True)
        if now.score is not None and now.evaluations != shown:
            shown = now.evaluations
            figures = describe({"score": now.score, **now.figures})
            print(f"{now.fraction:4.0%} {now.seconds:5.0f} s {now.steps:>11,} steps: {figures}", flush=True)

    interrupted = threading.Event()

    def interrupt(*_: object) -> None:
        """The first Ctrl-C ends the run in good order; a second ends it at once."""
        interrupted.set()
        signal.signal(signal.SIGINT, usual_handler)

    usual_handler = signal.signal(signal.SIGINT, interrupt)
    try:
        with display:
            result = train(
                recipe,
                out,
                seed=args.seed,
                device=args.device,
                resume=args.resume,
                overwrite=args.overwrite,
                on_progress=show,
                cancelled=interrupted.is_set,
                command=shlex.join(["rlca", *sys.argv[1:]]),
            )
    finally:
        signal.signal(signal.SIGINT, usual_handler)
    print(f"Kept the policy of step {result.best_steps:,} ({describe(result.best_figures)})")
    print(f"Policy: {out / run_folder.POLICY}\nCard:   {out / run_folder.CARD}")
    if not result.finished:
        print(f"Stopped early: the same command with --out {shlex.quote(str(out))} --resume goes on from here.")
        raise KeyboardInterrupt


def parse_change(text: str) -> tuple[str, Any]:
    key, equals, value = text.partition("=")
    try:
        if key and equals:
            return key, yaml.safe_load(value)
    except yaml.YAMLError:
        pass
    raise argparse.ArgumentTypeError(f"{text!r} is not KEY=VALUE with a YAML value")
