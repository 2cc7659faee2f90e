"""The replay buffer: a ring of rows, one row for each step of all the boats, and n-step returns drawn from it."""

from typing import NamedTuple

import numpy as np
import psutil
import torch
from torch import Tensor

from rlca.compiled import kernel
from rlca.errors import InputError
from rlca.learning.recipe import Replay, Returns
from rlca.learning.task import Flags, Integers, Step
from rlca.state import Floats, Records

_MOVE = np.dtype(
    [("action", "i4"), ("reward", "f4"), ("terminated", "?"), ("ended", "?"), ("explored", "?")], align=True
)


class Batch(NamedTuple):
    """The target for Q(observations, actions) is `returns + discounts · value(next_observations)`."""

    observations: Tensor
    actions: Tensor
    returns: Tensor
    discounts: Tensor
    next_observations: Tensor
    next_masks: Tensor
    serials: Tensor
    """A number for each next observation, which no other in the run shares."""


class ReplayBuffer:
    """Slots are numbered from the start of training, `row · boats + boat`, and stored modulo the ring's size."""

    def __init__(self, settings: Replay, returns: Returns, boats: int, inputs: int, actions: int) -> None:
        self._discard_half, self._returns, self._boats = settings.discard_half, returns, boats
        self._rows = settings.capacity // boats
        self._size = self._rows * boats
        dtype = torch.float16 if settings.float16 else torch.float32
        needed = self._size * (inputs * dtype.itemsize + actions + _MOVE.itemsize + 1)
        if needed > psutil.virtual_memory().total:
            raise InputError(f"replay.capacity: needs {needed / 1e9:.0f} GB, more memory than this machine has")
        self._observations = torch.empty(self._size, inputs, dtype=dtype)
        self._masks = np.empty((self._size, actions), np.bool_)
        self._moves = np.empty(self._size, _MOVE)
        self._is_transition = np.empty(self._size, np.bool_)
        self._oldest = self._next = 0

    def __len__(self) -> int:
        return self._next - self._oldest

    @property
    def ready(self) -> bool:
        """Whether there is a transition to draw: the newest row lacks its next observation."""
        return len(self) > self._boats

    def begin(self, observations: Floats, masks: Flags) -> None:
        """Open a row with what the boats see. This copies it before the task's step overwrites it."""
        if len(self) == self._size:
            self._oldest += self._boats * (self._rows // 2 if self._discard_half else 1)
        self._observations[self._row] = torch.from_numpy(observations)
        self._masks[self._row] = masks

    def finish(self, actions: Integers, explored: Flags, step: Step, restarting: Flags) -> None:
        """Close the row with what they did. A boat that was `restarting` made no transition."""
        moves = self._moves[self._row]
        moves["action"], moves["explored"] = actions, explored
        moves["reward"] = step.rewards * self._returns.reward_scale
        moves["terminated"], moves["ended"] = step.terminated, step.terminated | step.truncated
        self._is_transition[self._row] = ~restarting
        self._next += self._boats

    def sample(self, count: int, rng: np.random.Generator) -> Batch:
        """Transitions drawn evenly, with replacement."""
        newest_row = self._next - self._boats
        slots = rng.integers(self._oldest, newest_row, count)
        while (redraw := np.flatnonzero(~self._is_transition[slots % self._size])).size:
            slots[redraw] = rng.integers(self._oldest, newest_row, redraw.size)
        next_slots, actions = np.empty((2, count), np.int64)
        returns, discounts = np.empty((2, count), np.float32)
        rule = self._returns.n_step, self._returns.discount, self._returns.cut_at_exploration
        _follow(self._moves, self._boats, newest_row, rule, slots, next_slots, actions, returns, discounts)
        places, next_places = slots % self._size, next_slots % self._size
        return Batch(
            self._observations.index_select(0, torch.from_numpy(places)).float(),
            torch.from_numpy(actions),
            torch.from_numpy(returns),
            torch.from_numpy(discounts),
            self._observations.index_select(0, torch.from_numpy(next_places)).float(),
            torch.from_numpy(self._masks.take(next_places, axis=0)),
            torch.from_numpy(next_slots),
        )

    @property
    def _row(self) -> slice:
        start = self._next % self._size
        return slice(start, start + self._boats)


@kernel
def _follow(
    moves: Records,
    boats: int,
    newest_row: int,
    rule: tuple[int, float, bool],
    slots: Integers,
    next_slots: Integers,
    actions: Integers,
    returns: Floats,
    discounts: Floats,
) -> None:
    """Sum each slot's rewards over up to n steps, and find the slot that the sum stops at."""
    n_step, discount, cut_at_exploration = rule
    size = len(moves)
    for i in range(len(slots)):
        slot, total, weight = slots[i], 0.0, 1.0
        for _ in range(n_step):
            move = moves[slot % size]
            total += weight * move.reward
            weight *= 0.0 if move.terminated else discount
            slot += boats
            if move.ended or slot >= newest_row or (cut_at_exploration and moves[slot % size].explored):
                break
        next_slots[i], actions[i], returns[i], discounts[i] = slot, moves[slots[i] % size].action, total, weight
