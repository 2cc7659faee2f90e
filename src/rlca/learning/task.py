"""What the trainer asks of a task: many boats stepped at once, a held-out evaluation, and the model's metadata."""

from collections.abc import Callable
from typing import Any, ClassVar, NamedTuple, Protocol, TypeAlias

import numpy as np
import numpy.typing as npt

from rlca.documents import Document
from rlca.state import Floats

Flags: TypeAlias = npt.NDArray[np.bool_]
Integers: TypeAlias = npt.NDArray[np.int64]
QFunction: TypeAlias = Callable[[Floats], Floats]
"""Observations [batch, n] to Q-values [batch, actions], both float32."""

HELD_OUT_SEED = 2**32
"""A seed for evaluation: the trainer accepts only smaller ones."""


class Step(NamedTuple):
    """What one step gave each boat. The arrays may be reused by the next step."""

    rewards: Floats
    terminated: Flags
    """The episode is over and nothing more can be earned."""
    truncated: Flags
    """The episode was cut short, so its value is bootstrapped from the last observation."""


class Evaluation(NamedTuple):
    """A policy's result on episodes that training never sees."""

    score: float
    figures: dict[str, float]
    standard_error: float = 0.0
    """Of the score. The latest policy that comes within two of these of the highest score so far is kept."""


class Task(Protocol):
    """Episodes that restart by themselves, one step after they end (Gymnasium's next-step autoreset).

    The step that ends an episode leaves its last observation in `observations`. The next step ignores that boat's
    action, starts a new episode, and reports no reward and no ending. The replay buffer therefore holds each
    observation once, and a truncated episode can still bootstrap.

    A recipe builds a task as `Task(settings, vessel, boats, seed)`, ready to step.
    """

    Settings: ClassVar[type[Any]] = Document
    """The form of the recipe's `task_settings`."""
    observations: Floats
    """[boats, n] float32, as of now."""
    masks: Flags
    """[boats, actions]: the actions allowed now. At least one is, unless the episode has terminated."""

    def step(self, actions: Integers) -> Step:
        """Take one action for each boat."""
        ...

    def evaluate(self, q_values: QFunction) -> Evaluation:
        """Score the greedy policy, on the same episodes at every call, without disturbing those in training."""
        ...

    def metadata(self) -> dict[str, str]:
        """What the exported model must say about itself for the boat to use it."""
        return {}

    def categories(self) -> Integers | None:
        """Each boat's present category for category-based exploration, or None if the task has no categories."""
        return None


def greedy(q_values: Floats, masks: Flags) -> Integers:
    """The best allowed action of each row."""
    return np.where(masks, q_values, -np.inf).argmax(axis=1)


def first_returns(task: Task, q_values: QFunction) -> Floats:
    """The return of each boat's first episode under the greedy policy."""
    returns, running = np.zeros(len(task.masks)), np.ones(len(task.masks), np.bool_)
    while running.any():
        step = task.step(greedy(q_values(task.observations), task.masks))
        returns += step.rewards * running
        running &= ~(step.terminated | step.truncated)
    return returns
