"""`rlca reproduce`: rerun the paper's experiments."""

import argparse
from pathlib import Path
from typing import Any

from rlca.cli.options import add_parallel_arguments, within
from rlca.cli.train import add_training_arguments, require_training_packages
from rlca.errors import InputError
from rlca.paper import study

FIGURES = range(14, 23)
_SEEDS = 5
_ECONOMIES = {"optimiser.updates_per_step": 1 / 16, "evaluations": 10}
_PAPER_SEEDS = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, default=Path("runs/reproduce"), metavar="DIR", help="default: %(default)s")
    parser.add_argument(
        "--figures",
        type=_figures,
        default=set(FIGURES),
        metavar="LIST",
        help="such as 16 or 14,17-22 (default: all). 14 to 16 train for hours; 17 to 22 take seconds",
    )
    size = parser.add_mutually_exclusive_group()
    size.add_argument("--seeds", type=within(int, 1, 1000), default=_SEEDS, metavar="N", help="default: %(default)s")
    size.add_argument(
        "--full",
        action="store_true",
        help=f"the paper's {_PAPER_SEEDS} seeds and one update a step, not one in 16",
    )
    parser.add_argument(
        "--without", choices=study.PARTS, action="append", default=[], help="add RLCA without this part to Figure 16"
    )
    parser.add_argument("--policy", default="paper", help="for Figures 17 to 20 (default: %(default)s)")
    parser.add_argument(
        "--two-obstacle-policy",
        default="paper_two_obstacles",
        metavar="POLICY",
        help="for Figures 21 and 22 (default: %(default)s)",
    )
    add_training_arguments(parser)
    add_parallel_arguments(parser)


def run(args: argparse.Namespace) -> None:
    from rlca.decision.policies.policy import load_policy
    from rlca.learning.recipe import load_recipe
    from rlca.paper import results
    from rlca.parallel import run_jobs

    changes = dict(args.set) if args.full else _ECONOMIES | dict(args.set)
    recipe = load_recipe("paper", changes)
    recipe.part("task")  # Refuse bad settings now, not in a worker.
    if recipe.budget.steps or recipe.budget.minutes:
        raise InputError("budget: the figures count episodes, so give only budget.episodes")
    seeds = _PAPER_SEEDS if args.full else args.seeds
    jobs = study.plan(args.figures, seeds, dict.fromkeys(args.without), changes, args.device)
    if jobs:
        require_training_packages()
    sailed = args.figures & results.ENCOUNTERS.keys()
    policies = {number: load_policy(args.policy if number <= 20 else args.two_obstacle_policy) for number in sailed}
    args.out.mkdir(parents=True, exist_ok=True)

    if policies:
        _print(results.write_encounters(policies, recipe.vessel, args.out))
    if jobs:
        rate = recipe.optimiser.updates_per_step
        print(f"Training {len(jobs)} runs of {recipe.budget.episodes} episodes, at {rate} updates a step.")
        print("This can take hours. After an interruption, the same command keeps the finished runs.", flush=True)
        runs = {}
        store = args.out / "finished"
        for index, done in run_jobs(study.run_job, jobs, workers=args.workers, cluster=args.cluster, store=store):
            runs[index] = done
            print(f"{len(runs)}/{len(jobs)} {done.label}, seed {done.seed}: {done.progress.seconds:.0f} s", flush=True)
        _print(results.write_study([runs[index] for index in sorted(runs)], args.figures, args.out))
    print(f"Figures and tables: {args.out}")


def _figures(text: str) -> set[int]:
    number, chosen = within(int, FIGURES[0], FIGURES[-1]), set[int]()
    for part in text.split(","):
        first, _, last = part.partition("-")
        ends = number(first), number(last or first)
        chosen.update(range(min(ends), max(ends) + 1))
    return chosen


def _print(rows: list[dict[str, Any]]) -> None:
    import rich
    from rich.table import Table

    if rows:
        table = Table(*(name.replace("_", " ") for name in rows[0]), box=None)
        for row in rows:
            table.add_row(*map(str, row.values()))
        rich.print(table)
