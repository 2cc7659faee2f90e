"""The recipe file: a task, a network, and each part of the method as a switch."""

import pkgutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from rlca import defaults, documents, resources
from rlca.documents import Document
from rlca.errors import InputError
from rlca.learning.task import Task
from rlca.vessel.description import Vessel, load_vessel

TASKS = {
    "clearance": "rlca.learning.clearance_task:ClearanceTask",
    "gymnasium": "rlca.learning.gymnasium_task:GymnasiumTask",
    "paper": "rlca.learning.paper_task:PaperTask",
}
NETWORKS = {
    "clearance": "rlca.learning.clearance_network:ClearanceNetwork",
    "pairs": "rlca.learning.pair_network:PairNetwork",
    "mlp": "rlca.learning.network:Perceptron",
}
MAX_EXTENDS = 8


class Budget(Document):
    """Training stops at the first of these to run out. A step is one action of one boat."""

    steps: int | None = Field(default=None, gt=0)
    episodes: int | None = Field(default=None, gt=0)
    minutes: float | None = Field(default=None, gt=0)

    @model_validator(mode="after")
    def _is_finite(self) -> Self:
        if not (self.steps or self.episodes or self.minutes):
            raise ValueError("give steps, episodes or minutes")
        return self

    def spent(self, steps: int, episodes: int, seconds: float) -> float:
        """The fraction used, from 0 to 1."""
        pairs = (steps, self.steps), (episodes, self.episodes), (seconds / 60, self.minutes)
        return min(1.0, max(used / limit for used, limit in pairs if limit))


class Exploration(Document):
    """ε falls in a straight line from `start` to `end`, over `decay_steps` if given, else over part of the budget."""

    start: float = Field(default=1.0, ge=0, le=1)
    end: float = Field(default=0.01, ge=0, le=1)
    decay_steps: int | None = Field(default=None, gt=0)
    decay_fraction: float = Field(default=0.2, gt=0, le=1)
    category_bonus: float = Field(default=0.0, ge=0, description="σ of category-based exploration; 0 turns it off")

    def epsilon(self, steps: int, spent: float) -> float:
        """The chance of a random action."""
        done = steps / self.decay_steps if self.decay_steps else spent / self.decay_fraction
        return self.start + (self.end - self.start) * min(1.0, done)


class Replay(Document):
    capacity: int = Field(default=1_000_000, gt=0)
    start_steps: int = Field(default=2000, gt=0, description="collected before learning starts or resumes")
    discard_half: bool = Field(default=False, description="when full, drop the oldest half rather than the oldest")
    float16: bool = Field(default=False, description="store observations at half the size")


class Returns(Document):
    discount: float = Field(default=0.99, ge=0, le=1)
    n_step: int = Field(default=1, ge=1, le=100)
    cut_at_exploration: bool = Field(default=False, description="end an n-step return before an exploratory action")
    reward_scale: float = Field(default=1.0, gt=0, description="for learning only; returns are reported unscaled")


class TargetNetwork(Document):
    double: bool = Field(default=True, description="the online network picks the action that the target values")
    update: Literal["hard", "soft"] = "soft"
    copy_every_steps: int = Field(default=10_000, gt=0, description="for hard updates")
    blend: float = Field(default=0.01, gt=0, le=1, description="for soft updates: the online share at each update")


class Optimiser(Document):
    method: Literal["adam", "rmsprop"] = "adam"
    learning_rate: float = Field(default=1e-3, gt=0)
    final_learning_rate: float | None = Field(default=None, ge=0, description="reached in a line at the budget's end")
    batch: int = Field(default=512, gt=0, le=65_536)
    updates_per_step: float = Field(default=1.0, gt=0, le=100, description="per step of one boat")
    loss: Literal["huber", "squared"] = "huber"
    max_gradient_norm: float | None = Field(default=None, gt=0)

    def rate(self, spent: float) -> float:
        """The learning rate when this fraction of the budget is spent."""
        if self.final_learning_rate is None:
            return self.learning_rate
        return self.learning_rate + (self.final_learning_rate - self.learning_rate) * spent


class Recipe(Document):
    """`task` and `network` are built-in names, or `module:Class` for one's own."""

    format: Literal[1] = 1
    name: str
    task: str
    task_settings: dict[str, Any] = Field(default_factory=dict)
    vessel: Vessel
    boats: int = Field(default=1, gt=0, le=65_536, description="episodes run side by side")
    network: str = "mlp"
    network_settings: dict[str, Any] = Field(default_factory=dict)
    dueling: bool = True
    budget: Budget
    evaluations: int = Field(default=20, gt=0, description="spread evenly over the budget")
    exploration: Exploration = Exploration()
    replay: Replay = Replay()
    returns: Returns = Returns()
    target: TargetNetwork = TargetNetwork()
    optimiser: Optimiser = Optimiser()
    bfloat16: bool = Field(default=False, description="multiply matrices in bfloat16 where the processor has it")
    threads: int = Field(default=1, gt=0, le=256)

    @model_validator(mode="after")
    def _replay_holds_a_return(self) -> Self:
        least = 4 * self.boats * (self.returns.n_step + 1)
        if self.replay.capacity < least:
            raise ValueError(f"replay.capacity must be at least {least} for these boats and n_step")
        return self

    def part(self, kind: Literal["task", "network"]) -> tuple[Any, Any]:
        """The class of the task or the network, and its checked settings."""
        name, known = getattr(self, kind), TASKS if kind == "task" else NETWORKS
        try:
            cls = pkgutil.resolve_name(known.get(name, name))
            form = cls.Settings
        except (ImportError, AttributeError, ValueError) as error:
            choices = f"{', '.join(known)} or module:Class"
            raise InputError(f"{self.name}: {kind}: cannot load {name!r} ({error}); use {choices}") from error
        return cls, documents.validate(form, getattr(self, f"{kind}_settings"), f"{self.name}: {kind}_settings")

    def make_task(self, seed: int, resumed_at_step: int = 0) -> Task:
        """The task, ready to step. A resumed run gets fresh episodes rather than its first ones again."""
        cls, settings = self.part("task")
        if resumed_at_step:
            seed = int(np.random.default_rng([seed, resumed_at_step]).integers(2**31))
        return cls(settings, self.vessel, self.boats, seed)


def load_recipe(
    name_or_file: str | Path,
    changes: Mapping[str, Any] | None = None,
    *,
    vessel: str | Path | None = None,
    minutes: float | None = None,
    steps: int | None = None,
) -> Recipe:
    """A built-in recipe or a file, with `changes` such as `{"target.double": False}`.

    `minutes` and `steps` replace the recipe's whole budget.
    """
    path = resources.find("recipe", name_or_file)
    content = _read(path, MAX_EXTENDS)
    for dotted, value in (changes or {}).items():
        for key in reversed(dotted.split(".")):
            value = {key: value}
        content = _merge(content, value)
    if minutes is not None or steps is not None:
        content["budget"] = {"minutes": minutes, "steps": steps}
    hull = vessel or content.get("vessel", defaults.VESSEL)
    content["vessel"] = load_vessel(hull) if isinstance(hull, str | Path) else hull
    return documents.validate(Recipe, content, path)


def _read(path: Path, depth: int) -> dict[str, Any]:
    """A recipe's keys, over those of the recipe that it `extends`. Files that it names are looked for beside it."""
    content = documents.read(path)
    if not isinstance(content, dict):
        raise InputError(f"{path}: top level: expected keys such as task and budget")
    for key in "extends", "vessel":
        if isinstance(content.get(key), str) and (path.parent / content[key]).is_file():
            content[key] = path.parent / content[key]
    content = {"name": path.stem, **content}
    if "extends" not in content:
        return content
    if depth == 0:
        raise InputError(f"{path}: extends: a loop, or a chain of more than {MAX_EXTENDS} recipes")
    base = _read(resources.find("recipe", str(content.pop("extends"))), depth - 1)
    if "budget" in content:
        base.pop("budget", None)
    return _merge(base, content)


def _merge(base: Any, changes: Any) -> Any:
    if not (isinstance(base, dict) and isinstance(changes, dict)):
        return changes
    return base | {key: _merge(base.get(key), value) for key, value in changes.items()}
