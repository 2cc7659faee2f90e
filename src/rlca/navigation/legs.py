"""The rows of a route, as kernels read them. Each is the way to its own place, from the place of the row before."""

from enum import IntEnum

import numpy as np
import numpy.typing as npt

from rlca.state import Floats, Records, layout


class Kind(IntEnum):
    """What is wanted of the boat on a leg."""

    TRANSIT = 0  # Get there.
    LINE = 1  # Hold the straight line from the place before, from end to end.
    HOLD = 2  # Get there, and stay for `duration_s`.


class Activity(IntEnum):
    """What the boat is doing about her leg."""

    TRANSIT = 0
    LEAD_IN = 1  # Turning to come on to a line.
    LINE = 2
    OFF_LINE = 3  # Put off a line. She goes back when the traffic lets her.
    HOLDING = 4


LINE_RADIUS_M = 5.0
"""Unless its leg says otherwise, a line is missed where the boat is further off it than this."""

LEG = layout("east_m north_m speed_mps radius_m duration_s", kind="i8", number="i8")
"""One leg. A `speed_mps` of 0 is the cruise speed, and a `radius_m` of 0 is the usual one: how near
the boat must come to the place, or keep to the line.

`number` is the user's waypoint that the leg leads to, from 1.
"""


def as_legs(route: npt.ArrayLike) -> Records:
    """A copy of LEG records, or plain legs to rows of east and north."""
    if isinstance(route, np.ndarray) and route.dtype == LEG:
        return route.copy()
    points = np.array(route, float).reshape(-1, 2)
    legs = np.zeros(len(points), LEG)
    legs["east_m"], legs["north_m"], legs["number"] = points[:, 0], points[:, 1], range(1, len(points) + 1)
    return legs


def places(legs: Records) -> Floats:
    """Rows of east and north."""
    return np.column_stack([legs["east_m"], legs["north_m"]])
