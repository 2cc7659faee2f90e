"""The training runs behind the paper's Figures 14 to 16."""

import tempfile
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from rlca.learning.paper_task import PaperTask
from rlca.learning.progress import Progress
from rlca.learning.recipe import Recipe, load_recipe
from rlca.learning.task import Integers, Step
from rlca.simulation.scenario import Scenario
from rlca.state import Floats

RLCA = "RLCA"
ALGORITHMS = {RLCA: "paper", "D3QN": "d3qn", "DQN": "dqn"}
PARTS: dict[str, dict[str, Any]] = {
    "double": {"target.double": False},
    "dueling": {"dueling": False},
    "category": {"exploration.category_bonus": 0},
    "discard": {"replay.discard_half": False},
}
"""The change to the recipe that turns each part of RLCA off."""
NO_STAGE_REWARDS = "No stage rewards"
_STAGE_REWARDS = "course_factor", "shrinking", "growing", "steady_on_course", "steady_off_course"
_STAGES = np.array([15, 50, 80, 100, 200, 400, 500, 520, 700, 1000, 1800, 2000]) / 2000
"""The episodes of Figure 14, as shares of the run."""


class Job(NamedTuple):
    """One training run. The recipe is JSON, so that a job hashes alike in every process."""

    label: str
    seed: int
    recipe: str
    device: str


@dataclass(frozen=True)
class TrainingRun:
    """What the figures need of a finished job."""

    label: str
    seed: int
    progress: Progress
    returns: Floats
    stages: dict[int, tuple[Scenario, Floats]]
    """Some of training's own episodes, exploration included, by number: each one's scenario and track."""


def plan(figures: set[int], seeds: int, without: Iterable[str], changes: Mapping[str, Any], device: str) -> list[Job]:
    """The runs that these figures need. Figure 14 is drawn from the first run of Figure 16."""

    def jobs(label: str, name: str, count: int, more: Mapping[str, Any]) -> list[Job]:
        recipe = load_recipe(name, {**changes, **more}).model_dump_json()
        return [Job(label, seed, recipe, device) for seed in range(count)]

    planned = []
    if 15 in figures:  # First, because a boat that circles makes the longest run.
        planned += jobs(NO_STAGE_REWARDS, "paper", 1, {f"task_settings.rewards.{name}": 0 for name in _STAGE_REWARDS})
    if 16 in figures:
        for label, name in ALGORITHMS.items():
            planned += jobs(label, name, seeds, {})
        for part in without:
            planned += jobs(f"{RLCA} without {part}", "paper", seeds, PARTS[part])
    elif 14 in figures:
        planned += jobs(RLCA, "paper", 1, {})
    return planned


def run_job(job: Job) -> TrainingRun:
    """Train in a folder of the worker's own, which may be on another machine."""
    from rlca.learning import run_folder
    from rlca.learning.trainer import train

    recipe = Recipe.model_validate_json(job.recipe)
    task = _StagedTask(recipe.part("task")[1], recipe.vessel, recipe.boats, job.seed)
    task.stages = dict.fromkeys(np.ceil(_STAGES * (recipe.budget.episodes or 0) - 1e-9).astype(int).tolist())
    with tempfile.TemporaryDirectory() as folder:
        progress = train(recipe, Path(folder), seed=job.seed, device=job.device, task=task)
        returns = run_folder.read_table(Path(folder, run_folder.EPISODES))["episode_return"]
    return TrainingRun(job.label, job.seed, progress, returns[: recipe.budget.episodes], task.stages)


class _StagedTask(PaperTask):
    """Keeps the episodes whose numbers are keys of `stages`."""

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.stages: dict[int, Any] = {}
        self._episodes = 0

    def step(self, actions: Integers) -> Step:
        step = super().step(actions)
        for boat in np.flatnonzero(step.terminated | step.truncated).tolist():
            self._episodes += 1
            if self._episodes in self.stages:
                self.stages[self._episodes] = self.scenarios[boat], self.track(boat)
        return step
