"""Training speed on one core, side by side with Stable-Baselines3's DQN.

python benchmarks/training.py [tasks] [paper] [default]
"""

import argparse
import resource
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
from rlca.learning.exploration import explore
from rlca.learning.gymnasium_env import TaskVectorEnv
from rlca.learning.learner import RMSPROP_DECAY, has_bfloat16
from rlca.learning.recipe import Recipe, load_recipe
from rlca.learning.task import Evaluation, QFunction
from rlca.learning.trainer import train
from rlca.state import Floats

TIMED_STEPS = 600
GOAL = 0.98
CAP = 12  # Stable-Baselines3 gets this many times our time.
EVALUATE_EVERY_STEPS = 5120
# A sprint, for both trainers: learning starts early, with four updates for each step of the 256 boats.
SPRINT = {"replay.start_steps": 2560, "optimiser.updates_per_step": 4 / 256, "budget.steps": 100 * EVALUATE_EVERY_STEPS}


def on_mixed(changes: dict[str, Any]) -> dict[str, Any]:
    """`changes`, and those that leave the default task with plain mixed encounters of 1 to 6 targets."""
    settings = load_recipe("default").task_settings
    counts = {"traffic": 20_000, "held_out": 500}
    kinds = {f"task_settings.{key}": dict.fromkeys(settings[key], 0) | {"mixed": counts[key]} for key in counts}
    return kinds | changes


def now() -> Floats:
    return np.array([time.perf_counter(), time.process_time()])


def rate(count: float, seconds: Floats) -> str:
    return f"{count / seconds[0]:,.0f} a second ({count / seconds[1]:,.0f} a CPU second)"


def tasks() -> None:
    """Whole training steps of 256 boats, with rewards, observations and restarts."""
    rng = np.random.default_rng(0)
    for name, changes, rounds in ("default", on_mixed({}), 100), ("paper", {}, 1000):
        task = load_recipe(name, {**changes, "boats": 256}).make_task(0)
        spent = np.zeros(2)
        for _ in range(rounds):
            actions = explore(np.zeros(256, np.int64), task.masks, 1.0, rng)
            started = now()
            task.step(actions)
            spent += now() - started
        print(f"Task of `{name}`, random actions: steps {rate(256 * rounds, spent)}")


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
    """Time until 98% of 500 unseen mixed encounters are clear and arrived, without the guard."""
    recipe = load_recipe("default", on_mixed({**SPRINT, "evaluations": 100}))
    task = recipe.make_task(0)
    ours = Race(task.evaluate)
    task.evaluate = ours.evaluate  # type: ignore[method-assign]
    with tempfile.TemporaryDirectory() as out:
        steps = train(recipe, Path(out), task=task, cancelled=ours.is_won).steps
    ours.report("RLCA", steps)
    print(f"  Peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6:.2f} GB")

    updates = round(recipe.optimiser.updates_per_step * recipe.boats)
    fleet = Fleet(TaskVectorEnv(recipe.boats, "default", changes=on_mixed({})))
    model = DQN(
        "MlpPolicy",
        fleet,
        **shared_settings(recipe),
        train_freq=1,
        gradient_steps=updates,
        n_steps=recipe.returns.n_step,
        tau=recipe.target.blend * updates,  # It moves its target once a step, and we do at each update.
        target_update_interval=recipe.boats,
        max_grad_norm=recipe.optimiser.max_gradient_norm or 10,
        exploration_initial_eps=recipe.exploration.start,
        exploration_final_eps=recipe.exploration.end,
        exploration_fraction=recipe.exploration.decay_fraction,
        policy_kwargs={"net_arch": [256, 256]},
    )
    theirs = Race(ours.judge)

    def q_values(observations: Floats) -> Floats:
        with torch.no_grad():
            return model.q_net(torch.from_numpy(observations)).numpy()

    def carry_on(*_: object) -> bool:
        if model.num_timesteps % EVALUATE_EVERY_STEPS == 0:
            theirs.evaluate(q_values)
        return not theirs.is_won() and theirs.spent[1] < CAP * ours.spent[1]

    model.learn(SPRINT["budget.steps"], carry_on)
    theirs.report("Stable-Baselines3 DQN", model.num_timesteps)
    print(f"  Their time over ours: {'' if theirs.is_won() else 'more than '}{theirs.spent[1] / ours.spent[1]:.1f}")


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
    """Times a trainer from its first step to its latest evaluation, less the evaluations themselves."""

    def __init__(self, judge: Callable[[QFunction], Evaluation]) -> None:
        self.judge, self.spent, self._best = judge, np.zeros(2), 0.0
        self._since: Floats | None = None

    def evaluate(self, q_values: QFunction) -> Evaluation:
        self.spent += 0 if self._since is None else now() - self._since
        evaluation = self.judge(q_values)
        self._best, self._since = max(self._best, evaluation.figures["clear_and_arrived"]), now()
        return evaluation

    def is_won(self) -> bool:
        """Called at every step."""
        self._since = now() if self._since is None else self._since
        return self._best >= GOAL

    def report(self, name: str, steps: int) -> None:
        wall_s, cpu_s = self.spent
        print(f"Default task, {name}: {self._best:.1%} after {steps:,} steps, {wall_s:.1f} s ({cpu_s:.1f} s of CPU)")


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
    parts = {part.__name__: part for part in (tasks, paper, default)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(parts)} (default: all)")
    torch.set_num_threads(1)
    print(f"{provenance.hardware(torch.device('cpu'))}, {'with' if has_bfloat16() else 'no'} bfloat16, one thread")
    for chosen in parser.parse_args().parts or parts:
        parts[chosen]()
