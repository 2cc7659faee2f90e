"""Policies: whatever turns observations into Q-values."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from rlca import resources
from rlca.colregs.duties import ACTIONS, FOLLOW
from rlca.decision import features
from rlca.decision.policies.card import ModelCard
from rlca.decision.policies.onnx_network import INPUT, NO_FOLDER, OUTPUT, OnnxNetwork
from rlca.decision.policies.planner_file import PlannerFile, split_name
from rlca.decision.policies.velocity_obstacles import velocity_obstacle_values
from rlca.errors import InputError
from rlca.state import Floats, Records


@dataclass(frozen=True)
class Policy:
    """A policy with no card reads the usual features, and values every alteration."""

    name: str
    q_values: Callable[[Floats], Floats]
    """From float32 observations [batch, inputs] to float32 values [batch, actions]."""
    card: ModelCard | None = None
    path: Path | None = None
    avoids: bool = True
    """False for `hold`, which is sailed without the guard."""
    planner: Callable[[], Any] | None = None
    """The class of a planner of one's own, from `planner_file`. It is asked in place of `q_values`."""
    planner_file: PlannerFile | None = None

    @property
    def by_rudder(self) -> bool:
        """Whether it reads the paper's state and orders rudder increments."""
        return self.card is not None and self.card.actions.kind == "rudder"

    @cached_property
    def wiring(self) -> tuple[list[int], Records]:
        """Which candidate each output values, and where each input is in the table of features."""
        if self.planner:
            return [], np.zeros(0, np.int16)
        if self.card and not self.by_rudder:
            return self.card.wiring()
        return list(range(ACTIONS)), features.places(range(ACTIONS), features.FORMAT_2, features.TARGETS)

    @property
    def inputs(self) -> int:
        return self.card.observation_size if self.card else len(self.wiring[1])


def load_policy(name_or_file: str | Path) -> Policy:
    """`vo`, `hold`, a built-in model such as `default` or `paper`, an ONNX file, or FILE.py:Class."""
    if named := split_name(name_or_file):
        return load_planner(PlannerFile.read(*named))
    if name_or_file == "vo":
        return Policy("vo", velocity_obstacle_values)
    if name_or_file == "hold":
        return Policy("hold", _hold_values, avoids=False)
    return _load_model(resources.find("model", name_or_file))


def load_planner(file: PlannerFile) -> Policy:
    return Policy(file.class_name, _hold_values, planner=file.load(), planner_file=file)


def _hold_values(observations: Floats) -> Floats:
    values = np.zeros((len(observations), ACTIONS), np.float32)
    values[:, FOLLOW] = 1.0
    return values


def _load_model(path: Path) -> Policy:
    try:
        q_values = OnnxNetwork(path.read_bytes())
    except Exception as error:  # ONNX Runtime's errors share no narrower base.
        if NO_FOLDER in str(error):
            raise InputError(f"{path}: its weights are in another file: export it with external_data=False") from error
        raise InputError(f"{path}: not a usable ONNX model: {' '.join(str(error).split())}") from error
    card = ModelCard.from_metadata(q_values.metadata, path)
    expected = f"'{INPUT}' [batch, {card.observation_size}] to '{OUTPUT}' [batch, {card.action_count}], in float32"
    try:
        trial = q_values(np.zeros((2, card.observation_size), np.float32))
    except Exception as error:
        raise InputError(f"{path}: its network does not map {expected}, as its metadata says") from error
    if trial.shape != (2, card.action_count) or trial.dtype != np.float32 or not np.isfinite(trial).all():
        raise InputError(f"{path}: its network does not map {expected} with finite values, as its metadata says")
    return Policy(path.stem, q_values, card, path)
