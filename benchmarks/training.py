"""Training speed on one core, side by side with Stable-Baselines3's DQN.

python benchmarks/training.py [paper] [default]
"""

import argparse
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
import torch
from stable_baselines3 import DQN
from stable_baselines3.common.vec_env import VecEnv

from rlca.learning import provenance
from rlca.learning.gymnasium_env import TaskVectorEnv
from rlca.learning.learner import RMSPROP_DECAY, has_bfloat16
from rlca.learning.recipe import Recipe, load_recipe
from rlca.learning.task import Evaluation, QFunction
from rlca.learning.trainer import train
from rlca.state import Floats

TIMED_STEPS = 600
THEIR_MINUTES = 10.0
THEIR_EVALUATIONS, OUR_EVALUATIONS = 4, 10


def now() -> Floats:
    return np.array([time.perf_counter(), time.process_time()])


def rate(count: float, seconds: Floats) -> str:
    return f"{count / seconds[0]:,.0f} a second ({count / seconds[1]:,.0f} a CPU second)"


def paper() -> None:
    """Table 2's settings, with one boat and one update a step. Stable-Baselines3 has neither double nor dueling."""
    recipe = load_recipe("paper")
    first = recipe.replay.start_steps + 50
    theirs = DQN(
        "MlpPolicy",
        gymnasium.make("rlca.environments:rlca/Paper-v0"),
        **shared_settings(recipe),
        train_freq=1,
        target_update_interval=recipe.target.copy_every_steps,
        policy_kwargs={
            "net_arch": recipe.network_settings["hidden"],
            "optimizer_class": torch.optim.RMSprop,
            "optimizer_kwargs": {"alpha": RMSPROP_DECAY},
        },
    )
    theirs.learn(first)
    started = now()
    theirs.learn(TIMED_STEPS, reset_num_timesteps=False)
    baseline = now() - started
    print(f"Paper's settings, Stable-Baselines3 DQN: steps {rate(TIMED_STEPS, baseline)}")

    for name, bfloat16 in [("paper", False), ("dqn", False)] + [("paper", True), ("dqn", True)] * has_bfloat16():
        changes = {"boats": 1, "bfloat16": bfloat16, "task_settings.evaluation_episodes": 1}
        clock: list[Floats] = []

        def enough(clock: list[Floats] = clock) -> bool:
            clock.append(now())
            return len(clock) > first + TIMED_STEPS

        with tempfile.TemporaryDirectory() as out:
            train(load_recipe(name, changes), Path(out), cancelled=enough)
        spent = clock[-1] - clock[first]
        label = f"`{name}`, {'bfloat16' if bfloat16 else 'float32'}"
        print(f"Paper's settings, {label}: steps {rate(TIMED_STEPS, spent)}, {baseline[1] / spent[1]:.2f} times")


def default() -> None:
    """Stable-Baselines3's best held-out score in ten minutes of CPU, and how soon our trainer matches it."""
    recipe = load_recipe("default", {"budget.minutes": THEIR_MINUTES / 2, "evaluations": OUR_EVALUATIONS})
    task, budget_s = recipe.make_task(0), 60 * THEIR_MINUTES
    theirs, ours = Race(task.evaluate), Race(task.evaluate)
    first, last = recipe.optimiser.learning_rate, recipe.optimiser.final_learning_rate or 0.0
    model = DQN(
        "MlpPolicy",
        Fleet(TaskVectorEnv(recipe.boats, "default")),
        **shared_settings(recipe) | {"learning_rate": lambda _: last + (first - last) * theirs.left(budget_s)},
        train_freq=1,
        n_steps=recipe.returns.n_step,
        tau=recipe.target.blend,
        target_update_interval=recipe.boats,
        max_grad_norm=recipe.optimiser.max_gradient_norm or 10,
        exploration_initial_eps=recipe.exploration.start,
        exploration_final_eps=recipe.exploration.end,
        exploration_fraction=recipe.exploration.decay_fraction,
        policy_kwargs={"net_arch": [256, 256]},
    )

    def q_values(observations: Floats) -> Floats:
        with torch.no_grad():
            return model.q_net(torch.from_numpy(observations)).numpy()

    def carry_on(*_: object) -> bool:
        theirs.start()  # At the first step, as for ours: drawing the scenarios is not timed.
        if 1 - theirs.left(budget_s) >= (len(theirs.evaluations) + 1) / THEIR_EVALUATIONS:
            theirs.evaluate(q_values)
        return len(theirs.evaluations) < THEIR_EVALUATIONS

    model.learn(recipe.budget.steps, carry_on)
    theirs.report("Stable-Baselines3 DQN", model.num_timesteps)
    del model.replay_buffer

    def is_matched() -> bool:
        ours.start()
        return ours.best() >= theirs.best()

    task.evaluate = ours.evaluate  # type: ignore[method-assign]
    with tempfile.TemporaryDirectory() as out:
        ours.report("RLCA", train(recipe, Path(out), task=task, cancelled=is_matched).steps)


def shared_settings(recipe: Recipe) -> dict[str, Any]:
    return {
        "learning_rate": recipe.optimiser.learning_rate,
        "buffer_size": recipe.replay.capacity,
        "learning_starts": recipe.replay.start_steps,
        "batch_size": recipe.optimiser.batch,
        "gamma": recipe.returns.discount,
        "device": "cpu",
        "seed": 0,
    }


class Race:
    """Keeps a trainer's evaluations, each with the CPU time spent on training until then."""

    def __init__(self, judge: Callable[[QFunction], Evaluation]) -> None:
        self._judge, self._zero_s = judge, 0.0
        self.evaluations: list[tuple[float, Evaluation]] = []

    def start(self) -> None:
        self._zero_s = self._zero_s or time.process_time()

    def left(self, budget_s: float) -> float:
        return max(1 - (time.process_time() - self._zero_s) / budget_s, 0.0)

    def evaluate(self, q_values: QFunction) -> Evaluation:
        started_s, evaluation = time.process_time(), self._judge(q_values)
        self.evaluations.append((started_s - self._zero_s, evaluation))
        self._zero_s += time.process_time() - started_s
        return evaluation

    def best(self) -> float:
        return max((evaluation.score for _, evaluation in self.evaluations), default=-np.inf)

    def report(self, name: str, steps: int) -> None:
        print(f"Default task, {name}, {steps:,} steps:")
        for spent_s, evaluation in self.evaluations:
            clear = evaluation.figures["clear_and_arrived"]
            print(f"  {spent_s:.0f} s of CPU: score {evaluation.score:.4f}, {clear:.1%} arrived clear", flush=True)


class Fleet(VecEnv):
    """The same batched world for Stable-Baselines3. A restart counts as an episode of one step and no reward."""

    def __init__(self, environments: TaskVectorEnv) -> None:
        self._environments, self._restarting = environments, np.zeros(environments.num_envs, np.bool_)
        spaces = environments.single_observation_space, environments.single_action_space
        super().__init__(environments.num_envs, *spaces)

    def reset(self) -> Floats:
        return self._environments.reset(seed=0)[0]

    def step_async(self, actions: Any) -> None:
        self._actions = actions

    def step_wait(self) -> Any:
        observations, rewards, terminated, truncated, _ = self._environments.step(self._actions)
        done, self._restarting = terminated | truncated | self._restarting, terminated | truncated
        return observations, rewards, done, [{"TimeLimit.truncated": cut} for cut in truncated.tolist()]

    def get_attr(self, *_: Any, **__: Any) -> list[None]:
        return [None] * self.num_envs

    close = set_attr = env_method = env_is_wrapped = get_attr


if __name__ == "__main__":
    parts = {part.__name__: part for part in (paper, default)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(parts)} (default: all)")
    torch.set_num_threads(1)
    print(f"{provenance.hardware(torch.device('cpu'))}, {'with' if has_bfloat16() else 'no'} bfloat16, one thread")
    for chosen in parser.parse_args().parts or parts:
        parts[chosen]()
