"""Any Gymnasium environment with discrete actions, as a task."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium.wrappers import FlattenObservation
from pydantic import Field

from rlca.documents import Document
from rlca.errors import InputError
from rlca.learning.task import HELD_OUT_SEED, Evaluation, Integers, QFunction, Step, Task, first_returns
from rlca.vessel.description import Vessel


class GymnasiumTask(Task):
    """Observations are flattened. An `action_mask` in the environment's info is obeyed."""

    class Settings(Document):
        id: str = Field(description="as for gymnasium.make; `module:Name-v0` imports the module first")
        arguments: dict[str, Any] = Field(default_factory=dict)
        max_episode_steps: int = Field(default=10_000, gt=0, description="for environments with no limit of their own")
        evaluation_episodes: int = Field(default=20, gt=0, le=10_000)

    def __init__(self, settings: Settings, vessel: Vessel, boats: int, seed: int) -> None:
        self._settings, self._vessel = settings, vessel
        self._environments = gymnasium.vector.SyncVectorEnv([self._make] * boats)
        space = self._environments.single_action_space
        if not isinstance(space, gymnasium.spaces.Discrete):
            raise InputError(f"{settings.id}: its actions are {space}, and the trainer needs Discrete ones")
        self._first_action = space.start
        self.masks = np.ones((boats, space.n), np.bool_)
        self._see(*self._environments.reset(seed=np.random.SeedSequence(seed).generate_state(boats).tolist()))

    def step(self, actions: Integers) -> Step:
        observations, rewards, terminated, truncated, info = self._environments.step(actions + self._first_action)
        self._see(observations, info)
        return Step(rewards, terminated, truncated)

    def evaluate(self, q_values: QFunction) -> Evaluation:
        held_out = type(self)(self._settings, self._vessel, self._settings.evaluation_episodes, HELD_OUT_SEED)
        returns = first_returns(held_out, q_values)
        held_out._environments.close()
        return Evaluation(returns.mean(), {"least_return": returns.min(), "greatest_return": returns.max()})

    def _make(self) -> gymnasium.Env[Any, Any]:
        try:
            environment = gymnasium.make(self._settings.id, **self._settings.arguments)
        except (gymnasium.error.Error, ImportError, TypeError) as error:
            raise InputError(f"{self._settings.id}: {' '.join(str(error).split())}") from error
        if not (environment.spec and environment.spec.max_episode_steps):
            environment = gymnasium.wrappers.TimeLimit(environment, self._settings.max_episode_steps)
        return FlattenObservation(environment)

    def _see(self, observations: Any, info: dict[str, Any]) -> None:
        self.observations = np.asarray(observations, np.float32)
        if "action_mask" in info:
            self.masks = info["action_mask"].astype(np.bool_) | ~info["_action_mask"][:, None]
