"""A small 2-D re-creation of Udacity's banana-collecting task. It is not the Unity program.

It keeps that task's 37 inputs, 4 actions and rewards of ±1. The field, the rays and the motion are this project's
own, so its scores do not compare with published ones.
"""

from typing import Any

import gymnasium
import numpy as np

from rlca.state import Floats

EPISODE_STEPS = 300
FORWARD, BACK, LEFT, RIGHT = range(4)

_HALF_FIELD = 20.0
_BANANAS = 40  # The first half are yellow.
_REACH = 1.0
_SIGHT = 15.0
_STRIDE = 0.6
_TURN = np.exp(1j * np.radians(15.0))
_RAYS = np.exp(1j * np.radians([-60.0, -30.0, -12.0, 0.0, 12.0, 30.0, 60.0]))
_YELLOW, _BLUE, _WALL, _NOTHING, _DISTANCE = range(5)
_COLOURS = np.repeat([_YELLOW, _BLUE], _BANANAS // 2)


class BananaEnv(gymnasium.Env[Floats, Any]):
    """Each of 7 rays gives what it meets (yellow, blue, wall or nothing) and how far off; then comes the velocity."""

    def __init__(self) -> None:
        self.observation_space = gymnasium.spaces.Box(-1.0, 1.0, (5 * len(_RAYS) + 2,), np.float32)
        self.action_space = gymnasium.spaces.Discrete(4)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Floats, dict[str, Any]]:
        super().reset(seed=seed)
        self.place, self.velocity = 0j, 0j
        self.facing = np.exp(2j * np.pi * self.np_random.random())
        self.bananas = self._scatter(_BANANAS)
        return self._look(), {}

    def step(self, action: int) -> tuple[Floats, float, bool, bool, dict[str, Any]]:
        self.facing *= (1, 1, _TURN, 1 / _TURN)[action]
        self.velocity = 0.5 * (self.velocity + (1, -1, 0, 0)[action] * self.facing)
        moved = self.place + _STRIDE * self.velocity
        self.place = complex(*(min(max(part, -_HALF_FIELD), _HALF_FIELD) for part in (moved.real, moved.imag)))
        reward = 0.0
        for eaten in np.flatnonzero(np.abs(self.bananas - self.place) < _REACH):
            reward += 1.0 if _COLOURS[eaten] == _YELLOW else -1.0
            self.bananas[eaten] = self._scatter(1)[0]
        return self._look(), reward, False, False, {}

    def _scatter(self, count: int) -> Any:
        return self.np_random.uniform(-_HALF_FIELD, _HALF_FIELD, 2 * count).view(np.complex128)

    def _look(self) -> Floats:
        rays = self.facing * _RAYS
        along = (self.bananas - self.place) * rays.conj()[:, None]
        to_bananas = np.where((along.real > 0) & (np.abs(along.imag) < _REACH), along.real, np.inf)
        directions = rays.view(np.float64).reshape(-1, 2)
        room = _HALF_FIELD - np.sign(directions) * (self.place.real, self.place.imag)
        to_wall = (room / np.maximum(np.abs(directions), 1e-9)).min(axis=1)
        to_banana = to_bananas.min(axis=1)
        distances = np.minimum(to_banana, to_wall)
        met = np.where(to_banana < to_wall, _COLOURS[to_bananas.argmin(axis=1)], _WALL)

        observation = np.zeros(5 * len(_RAYS) + 2, np.float32)
        seen = observation[:-2].reshape(len(_RAYS), 5)
        seen[np.arange(len(_RAYS)), np.where(distances < _SIGHT, met, _NOTHING)] = 1.0
        seen[:, _DISTANCE] = np.minimum(distances / _SIGHT, 1.0)
        velocity = self.velocity / self.facing
        observation[-2:] = velocity.real, velocity.imag
        return observation
