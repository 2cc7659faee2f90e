"""Conversions at the edges. Inside, everything is SI, and yaw is anticlockwise from east (REP-103)."""

import math
from typing import Any

NAUTICAL_MILE_M = 1852.0
KNOT_MPS = NAUTICAL_MILE_M / 3600
DAY_S = 86_400
UNIX_TIME_S = 1e9
"""A clock that reads less counts from the start of a run, and knows no date."""


def yaw_from_compass(compass_deg: float) -> float:
    """ENU yaw in [−π, π) of a compass direction."""
    return math.radians((270.0 - compass_deg) % 360.0 - 180.0)


def compass_from_yaw(yaw_rad: float) -> float:
    """Compass degrees in [0, 360) of an ENU yaw."""
    return (450.0 - math.degrees(yaw_rad) % 360.0) % 360.0


def wrap_longitude(lon: Any) -> Any:
    """Degrees within ±180, from a file that counts on to ±360. It works on arrays too."""
    return lon - 360 * (lon > 180) + 360 * (lon < -180)
