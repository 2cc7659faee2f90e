"""The training loop: the paper's Algorithm 1, for many boats at once."""

import math
import statistics
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

from rlca import documents
from rlca.errors import InputError
from rlca.learning import provenance, run_folder
from rlca.learning.checkpoint import Checkpoint
from rlca.learning.exploration import CategoryBonus, explore
from rlca.learning.export import to_onnx
from rlca.learning.learner import Learner, find_device
from rlca.learning.progress import Progress
from rlca.learning.recipe import Recipe
from rlca.learning.replay import ReplayBuffer
from rlca.learning.run_folder import RunFolder
from rlca.learning.task import Step, Task, greedy

REPORT_EVERY_S = 0.5
CHECKPOINT_EVERY_S = 30.0
RECENT_EPISODES = 100
EXPORT_CHECK_SIZE = 256
MOST_EVALUATING = 0.2  # Of a budget in minutes.


def train(
    recipe: Recipe,
    out: Path,
    *,
    seed: int = 0,
    device: str = "cpu",
    resume: bool = False,
    overwrite: bool = False,
    task: Task | None = None,
    on_progress: Callable[[Progress], None] = lambda progress: None,
    cancelled: Callable[[], bool] = lambda: False,
    command: str = "",
) -> Progress:
    """Train until the budget is spent or `cancelled()`, and leave the best policy in `out/policy.onnx`.

    `task` replaces the recipe's own. `on_progress` is called twice a second and after each evaluation. A cancelled
    run is evaluated and checkpointed like a finished one. `command` goes on the model's card.
    """
    if not 0 <= seed < 2**32:
        raise InputError(f"seed: {seed} is not between 0 and {2**32 - 1}")
    checkpoint = run_folder.claim(out, resume, overwrite)
    if checkpoint:
        _check_same_run(checkpoint, recipe, seed, out)
    task = task or recipe.make_task(seed, checkpoint.progress.steps if checkpoint else 0)
    trainer = Trainer(recipe, task, seed, find_device(device), command)
    if checkpoint:
        trainer.restore(checkpoint)
    with closing(RunFolder(out, checkpoint)) as folder, _arithmetic(recipe.threads):
        trainer.run(folder, on_progress, cancelled)
    return trainer.progress


class Trainer:
    """One run's state. `train` is the way in."""

    def __init__(self, recipe: Recipe, task: Task, seed: int, device: torch.device, command: str = "") -> None:
        self.recipe, self.task, self.seed, self._command = recipe, task, seed, command
        (boats, inputs), actions = task.observations.shape, task.masks.shape[1]
        if recipe.exploration.category_bonus and task.categories() is None:
            raise InputError(f"{recipe.name}: exploration.category_bonus: the task {recipe.task} has no categories")
        self.replay = ReplayBuffer(recipe.replay, recipe.returns, boats, inputs, actions)
        self.learner = Learner(recipe, inputs, actions, seed, device)
        self.bonus = CategoryBonus(recipe.exploration.category_bonus)
        self.progress = Progress()
        self._machine = provenance.hardware(device) + (", bfloat16" if self.learner.bfloat16 else "")
        self._rng = np.random.default_rng([seed, 1])  # A stream of its own: the task has the bare seed.
        self._restarting = np.zeros(boats, np.bool_)
        self._returns, self._lengths = np.zeros(boats), np.zeros(boats, np.int64)
        self._recent_returns: deque[float] = deque(maxlen=RECENT_EPISODES)
        self._learn_from_step, self._updates_owed = recipe.replay.start_steps, 0.0

    def run(self, folder: RunFolder, on_progress: Callable[[Progress], None], cancelled: Callable[[], bool]) -> None:
        """Act, learn and now and then evaluate, to the end of the budget."""
        progress, recipe = self.progress, self.recipe
        progress.fraction = recipe.budget.spent(progress.steps, progress.episodes, progress.seconds)
        self._save(folder)
        folder.write(run_folder.RECIPE, provenance.recipe_text(recipe).encode())
        stopping = progress.finished and progress.best_score is not None
        stage = int(progress.fraction * recipe.evaluations)
        started = None
        reported_s = saved_s = progress.seconds
        evaluating_s = 0.0
        while not stopping:
            self._learn(self._act(folder))
            # The first step may compile the task's kernels, which should not eat a budget in minutes.
            started = started or time.monotonic() - progress.seconds
            progress.seconds = time.monotonic() - started
            progress.fraction = recipe.budget.spent(progress.steps, progress.episodes, progress.seconds)
            stopping = progress.finished or cancelled()
            previous_stage, stage = stage, int(progress.fraction * recipe.evaluations)
            has_time = not recipe.budget.minutes or evaluating_s <= MOST_EVALUATING * progress.seconds
            evaluating = stopping or (stage > previous_stage and has_time)
            if evaluating:
                self._evaluate(folder)
                evaluating_s += time.monotonic() - started - progress.seconds
            if evaluating or progress.seconds > saved_s + CHECKPOINT_EVERY_S:
                self._save(folder)
                saved_s = progress.seconds
            if evaluating or progress.seconds > reported_s + REPORT_EVERY_S:
                on_progress(replace(progress))
                reported_s = progress.seconds
        folder.draw_curve()

    def restore(self, checkpoint: Checkpoint) -> None:
        """Go on from a checkpoint, once the replay buffer has filled again."""
        self.progress = checkpoint.progress
        self.learner.restore(checkpoint.tensors)
        self.bonus.visits.update(dict(checkpoint.tensors["visits"].tolist()))
        self._rng = np.random.default_rng([self.seed, 1, self.progress.steps])
        self._learn_from_step += self.progress.steps

    def _act(self, folder: RunFolder) -> int:
        """Step every boat, store what happened, and give the number of transitions made."""
        task, progress, restarting = self.task, self.progress, self._restarting
        progress.epsilon = self.recipe.exploration.epsilon(progress.steps, progress.fraction)
        best = greedy(self.learner.q_values(task.observations), task.masks)
        actions = explore(best, task.masks, progress.epsilon, self._rng)
        self.replay.begin(task.observations, task.masks)
        step = task.step(actions)
        sailing = ~restarting
        transitions = int(np.count_nonzero(sailing))
        progress.steps += transitions
        self._returns += step.rewards
        self._lengths += sailing
        if self.bonus.sigma and (categories := task.categories()) is not None:
            step = Step(step.rewards + self.bonus.reward(categories, sailing), step.terminated, step.truncated)
        self.replay.finish(actions, actions != best, step, restarting)
        self._restarting = ended = step.terminated | step.truncated
        if ended.any():
            returns, lengths = self._returns[ended].round(4).tolist(), self._lengths[ended].tolist()
            folder.log_episodes((progress.steps, *episode) for episode in zip(lengths, returns, strict=True))
            self._recent_returns.extend(returns)
            progress.episodes += len(returns)
            progress.mean_return = statistics.fmean(self._recent_returns)
            self._returns[ended] = self._lengths[ended] = 0
        return transitions

    def _learn(self, transitions: int) -> None:
        """Make the updates that the latest transitions have earned."""
        progress, optimiser, target = self.progress, self.recipe.optimiser, self.recipe.target
        if progress.steps < self._learn_from_step or not self.replay.ready:
            return
        updates, self._updates_owed = divmod(self._updates_owed + transitions * optimiser.updates_per_step, 1)
        for _ in range(int(updates)):
            self.learner.update(self.replay.sample(optimiser.batch, self._rng), optimiser.rate(progress.fraction))
        progress.updates += int(updates)
        if target.update == "hard" and progress.steps % target.copy_every_steps < transitions:
            self.learner.copy_to_target()

    def _evaluate(self, folder: RunFolder) -> None:
        """Score the policy, log it, and export it unless an earlier one was clearly better."""
        progress, loss = self.progress, self.learner.take_mean_loss()
        if loss is not None and not math.isfinite(loss):
            raise InputError(
                f"{self.recipe.name}: the loss is {loss} by step {progress.steps}: "
                "check the rewards and observations, or lower optimiser.learning_rate"
            )
        score, figures, standard_error = self.task.evaluate(self.learner.q_values)
        progress.score, progress.figures = float(score), {name: float(value) for name, value in figures.items()}
        progress.evaluations += 1
        counters = "episodes", "updates", "seconds", "epsilon", "mean_return", "score"
        metrics = {name: getattr(progress, name) for name in counters}
        folder.log_metrics(progress.steps, {**metrics, "loss": loss, **progress.figures})
        scores = progress.top_score, progress.best_score, progress.score
        progress.top_score = max(each for each in scores if each is not None)
        # Of two policies that the evaluation cannot tell apart, the one with more training has proved the better.
        if score >= progress.top_score - 2 * standard_error:
            progress.best_score, progress.best_figures = progress.score, progress.figures
            progress.best_steps = progress.steps
            examples = self.task.observations
            if self.replay.ready:  # Its own generator, so that when evaluations fall does not change what is learnt.
                examples = self.replay.sample(EXPORT_CHECK_SIZE, np.random.default_rng(0)).observations.numpy()
            folder.write(run_folder.POLICY, to_onnx(self.learner.online, examples, self.task.metadata()))
        card = provenance.card_text(self.recipe, self.seed, self._command, self._machine, progress)
        folder.write(run_folder.CARD, card.encode())

    def _save(self, folder: RunFolder) -> None:
        visits = torch.tensor(list(self.bonus.visits.items()), dtype=torch.int64)
        tensors = {**self.learner.tensors(), "visits": visits}
        checkpoint = Checkpoint(self.recipe.model_dump(mode="json"), self.seed, self.progress, folder.flush(), tensors)
        folder.write(run_folder.CHECKPOINT, checkpoint.to_bytes())


def _check_same_run(checkpoint: Checkpoint, recipe: Recipe, seed: int, out: Path) -> None:
    """A resumed run may change its budget and its threads, and nothing else."""
    # Reading the stored recipe gives it the defaults of any fields that were added since.
    stored = documents.validate(Recipe, checkpoint.recipe, out).model_dump(mode="json")
    before, now = {**stored, "seed": checkpoint.seed}, {**recipe.model_dump(mode="json"), "seed": seed}
    for key in now:
        if key not in ("name", "budget", "threads") and before.get(key) != now[key]:
            own = "" if key == "seed" else f"; the run's own recipe is {out / run_folder.RECIPE}"
            raise InputError(f"{out}: cannot resume: {key} was {before.get(key)} and is now {now[key]}{own}")


@contextmanager
def _arithmetic(threads: int) -> Iterator[None]:
    """Fix the threads, on which results depend, and flush denormals: dead units' moments decay into them and crawl."""
    before = torch.get_num_threads()
    torch.set_num_threads(threads)
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_num_threads(before)
        torch.set_flush_denormal(False)
