"""What the decision stage says: a decision for each picture, and whether it is ready to steer."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import numpy.typing as npt

from rlca.navigation.progress import Progress
from rlca.state import Floats, Record


@dataclass(frozen=True, slots=True)
class Decision:
    """An order, with everything that led to it. If the guard overrules a rudder policy, `action` is an alteration.

    The observation, the Q-values and the mask are empty in a second when the policy had no choice to make.
    """

    order: Record
    action: int
    proposed: int
    q_values: Floats
    mask: npt.NDArray[np.bool_]
    observation: Floats
    guarded: bool
    reason: str
    target_id: int
    rule: str
    waypoint: int
    arrived: bool
    given_up: int = 0
    progress: Progress = field(default_factory=Progress)
    planned_route: Floats = field(default_factory=lambda: np.zeros(0, np.float32))
    """East and north of each corner in turn. It is told when it changes and every 30 s, and is else empty."""


@dataclass(frozen=True)
class Readiness:
    """The decision stage's reasons not to follow the route, and its view of where we are."""

    objections: Sequence[str] = ()
    inside_area: bool = True
    clearance: float = math.inf
    """The nearest ship's range over her safe distance; NaN with no recent picture."""
    can_resume: bool = False
    alarm: str = ""
    """Why a person must look, although the boat sails on."""
