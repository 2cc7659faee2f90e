"""A recipe's task as a Gymnasium environment, single or vector. Importing `rlca.environments` registers them."""

import copy
from collections.abc import Mapping
from typing import Any, ClassVar

import gymnasium
import numpy as np
from gymnasium.spaces import Box, Discrete
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from rlca.learning.recipe import load_recipe
from rlca.learning.task import Flags, Integers
from rlca.state import Floats

_LARGEST = np.finfo(np.float32).max


class TaskVectorEnv(VectorEnv[Any, Any, Any]):
    """Many boats in one compiled world. `changes` edits the recipe, as in `{"task_settings.max_steps": 200}`.

    `info["action_mask"]` marks the actions allowed. For agents that know no masks, one that is not allowed is
    replaced by the first that is.
    """

    metadata: ClassVar[dict[str, Any]] = {"autoreset_mode": AutoresetMode.NEXT_STEP}  # type: ignore[misc]

    def __init__(
        self, num_envs: int, recipe: str, vessel: str | None = None, changes: Mapping[str, Any] | None = None
    ) -> None:
        self.num_envs = num_envs
        self._recipe = load_recipe(recipe, changes, vessel=vessel).model_copy(update={"boats": num_envs})
        self.task = self._recipe.make_task(0)
        self.single_observation_space = Box(-_LARGEST, _LARGEST, self.task.observations.shape[1:], np.float32)
        self.single_action_space = Discrete(self.task.masks.shape[1])
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Floats, dict[str, Any]]:
        super().reset(seed=seed)
        self.task = self._recipe.make_task(int(self.np_random.integers(2**32)))
        return self.task.observations.copy(), self._info()

    def step(self, actions: Integers) -> tuple[Floats, Floats, Flags, Flags, dict[str, Any]]:
        actions, masks = np.asarray(actions, np.int64), self.task.masks
        if actions.shape != (self.num_envs,) or actions.min() < 0 or actions.max() >= masks.shape[1]:
            raise ValueError(f"expected {self.num_envs} actions from 0 to {masks.shape[1] - 1}, but got {actions}")
        allowed = masks[np.arange(self.num_envs), actions]
        step = copy.deepcopy(self.task.step(np.where(allowed, actions, masks.argmax(axis=1))))
        return self.task.observations.copy(), step.rewards, step.terminated, step.truncated, self._info()

    def _info(self) -> dict[str, Any]:
        return {"action_mask": self.task.masks.astype(np.int8), "_action_mask": np.ones(self.num_envs, np.bool_)}


class TaskEnv(gymnasium.Env[Floats, int]):
    """One boat of a `TaskVectorEnv`."""

    def __init__(self, recipe: str, vessel: str | None = None, changes: Mapping[str, Any] | None = None) -> None:
        self._fleet, self._ended = TaskVectorEnv(1, recipe, vessel, changes), False
        self.observation_space, self.action_space = (
            self._fleet.single_observation_space,
            self._fleet.single_action_space,
        )

    @property
    def task(self) -> Any:
        """The task inside, for its state and its model metadata."""
        return self._fleet.task

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Floats, dict[str, Any]]:
        super().reset(seed=seed)
        if self._ended and seed is None:  # The task restarts by itself, far quicker than a new one is built.
            observations, *_, info = self._fleet.step(np.zeros(1, np.int64))
        else:
            observations, info = self._fleet.reset(seed=seed)
        self._ended = False
        return observations[0], {"action_mask": info["action_mask"][0]}

    def step(self, action: int) -> tuple[Floats, float, bool, bool, dict[str, Any]]:
        observations, rewards, terminated, truncated, info = self._fleet.step(np.reshape(action, 1))
        self._ended = bool(terminated[0] or truncated[0])
        ending = bool(terminated[0]), bool(truncated[0])
        return observations[0], float(rewards[0]), *ending, {"action_mask": info["action_mask"][0]}

    def action_masks(self) -> Flags:
        """The allowed actions, under the name that sb3-contrib looks for."""
        return self.task.masks[0].copy()
