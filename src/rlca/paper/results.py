"""The paper's experiments as files: each figure, and tables of the numbers behind them."""

import csv
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from rlca.decision.policies.policy import Policy
from rlca.decision.settings import StackSettings
from rlca.evaluation.scoring import score
from rlca.learning.recipe import load_recipe
from rlca.paper import figures
from rlca.paper.study import NO_STAGE_REWARDS, RLCA, TrainingRun
from rlca.simulation.fleet import sail
from rlca.simulation.generators import paper_arena
from rlca.state import Floats
from rlca.vessel.description import Vessel

Table: TypeAlias = list[dict[str, Any]]

ENCOUNTERS = {
    17: ("head-on", 69.44),
    18: ("crossing from 15°", 69.34),
    19: ("crossing from 25°", 101.00),
    20: ("overtaking", 46.37),
    21: ("crossing, then overtaking", None),
    22: ("head-on, then a ship that is no danger", None),
}
"""Each figure's encounter, and the closest distance in metres that the paper gives for it."""
_LAST_SHARE = 0.2


def write_study(runs: Sequence[TrainingRun], numbers: set[int], out: Path) -> Table:
    """Draw Figures 14 to 16, list the runs, and give each algorithm's returns with their 95% intervals."""
    for number, label, title in (14, RLCA, "stages of training"), (15, NO_STAGE_REWARDS, "without the stage rewards"):
        if number in numbers:
            first = next(run for run in runs if run.label == label and run.seed == 0)
            figures.stages(first.stages, f"Figure {number}: {title}").savefig(out / f"figure_{number}.png")
    _write_table(out / "runs.csv", [_summary(run) for run in runs])
    if 16 not in numbers:
        return []

    groups = {run.label: [other for other in runs if other.label == run.label] for run in runs}
    groups.pop(NO_STAGE_REWARDS, None)
    returns = {label: np.array([run.returns for run in group]) for label, group in groups.items()}
    title = f"Figure 16: returns in training, over {len(returns[RLCA])} seeds"
    figures.learning_curves(returns, title).savefig(out / "figure_16.png")
    blocks = []
    for label, group in groups.items():
        episodes, means = figures.block_means(returns[label])
        for run, row in zip(group, means.round(1).tolist(), strict=True):
            blocks.append({"algorithm": label, "seed": run.seed, **dict(zip(episodes.tolist(), row, strict=True))})
    _write_table(out / "figure_16.csv", blocks)
    return [
        {
            "algorithm": label,
            "mean return": _interval([run.returns.mean() for run in group]),
            "last fifth": _interval([_last(run.returns) for run in group]),
            "best policy clear and arrived, %": _interval(
                [100 * run.progress.best_figures["clear_and_arrived"] for run in group]
            ),
        }
        for label, group in groups.items()
    ]


def write_encounters(policies: dict[int, Policy], vessel: Vessel, out: Path) -> Table:
    """Sail each figure's encounter with its policy, as the boat would but without the guard, and draw it."""
    two_obstacles = load_recipe("paper_two_obstacles").part("task")[1].arena
    scenarios = [*paper_arena.single_encounters(), *paper_arena.double_encounters(two_obstacles)]
    rows = []
    for (number, (title, published_m)), scenario in zip(ENCOUNTERS.items(), scenarios, strict=True):
        if number not in policies:
            continue
        (voyage,) = sail([scenario], StackSettings(vessel, policies[number], guard=False))
        draw = figures.single_encounter if len(scenario.targets) == 1 else figures.double_encounter
        draw(scenario, voyage.track, f"Figure {number}: {title}").savefig(out / f"figure_{number}.png")
        verdict = score(scenario, voyage)
        rows.append(
            {
                "figure": number,
                "encounter": title,
                "closest_m": " and ".join(f"{target.closest_m:.1f}" for target in verdict.targets),
                "paper_closest_m": published_m or "",
                "greatest_course_deg": round(np.unwrap(voyage.track[:, 3], period=360.0).max()),
                "faults": " ".join(verdict.faults) or "none",
            }
        )
    _write_table(out / "encounters.csv", rows)
    return rows


def _summary(run: TrainingRun) -> dict[str, Any]:
    progress = run.progress
    return {
        "algorithm": run.label,
        "seed": run.seed,
        "steps": progress.steps,
        "updates": progress.updates,
        "seconds": round(progress.seconds),
        "mean_return": round(run.returns.mean()),
        "last_fifth_return": round(_last(run.returns)),
        **{f"best_{name}": round(value, 3) for name, value in progress.best_figures.items()},
        **{f"final_{name}": round(value, 3) for name, value in progress.figures.items()},
    }


def _last(returns: Floats) -> float:
    return float(returns[int(len(returns) * (1 - _LAST_SHARE)) :].mean())


def _interval(values: Sequence[float]) -> str:
    """The mean over the seeds, with Student's 95% interval where there are several."""
    from scipy import stats

    spread = f" ± {stats.sem(values) * stats.t.ppf(0.975, len(values) - 1):.0f}" if len(values) > 1 else ""
    return f"{np.mean(values):.0f}{spread}"


def _write_table(path: Path, rows: Table) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
