"""Circles that the boat can sail in the present current, and the course that takes her round one."""

import math

from rlca.compiled import kernel
from rlca.geometry import norm
from rlca.state import Record
from rlca.vessel.heading_control import turning_radius

_LEAST_MPS = 1.0


@kernel
def circle_radius(own: Record, hull: Record, speed_mps: float) -> float:
    """Over the ground. Running with the current, the same turn takes more room."""
    speed_mps = max(speed_mps, _LEAST_MPS)
    # The turning circle does not shrink at low speed, whatever the controller hopes.
    radius_m = turning_radius(hull, max(speed_mps, 0.4 * hull.reference_speed_mps))
    return radius_m * (1.0 + min(norm(own.drift_east_mps, own.drift_north_mps) / speed_mps, 1.0))


@kernel
def course_round(own: Record, east_m: float, north_m: float, radius_m: float, side: float) -> tuple[float, float]:
    """The course that joins a circle and follows it, with its centre to port if `side` is +1; and the run to join."""
    x_m, y_m = east_m - own.east_m, north_m - own.north_m
    range_m = norm(x_m, y_m)
    off_rad = math.asin(radius_m / range_m) if range_m > radius_m else 0.5 * math.pi + 1.0 - range_m / radius_m
    return math.atan2(y_m, x_m) - side * off_rad, math.sqrt(max(range_m**2 - radius_m**2, 0.0))
