"""Plane geometry shared by every stage."""

import math

from rlca.compiled import kernel
from rlca.state import Record


@kernel
def wrap(angle_rad: float) -> float:
    """The same direction in [−π, π)."""
    return angle_rad - math.tau * math.floor(angle_rad / math.tau + 0.5)


@kernel
def clamp(value: float, low: float, high: float) -> float:
    """`value`, kept between `low` and `high`."""
    return min(max(value, low), high)


@kernel
def norm(x: float, y: float) -> float:
    """A vector's length. `hypot` guards against overflows that cannot happen at sea, at ten times the cost."""
    return math.sqrt(x * x + y * y)


@kernel
def time_to_cpa(x_m: float, y_m: float, vx_mps: float, vy_mps: float) -> float:
    """When a point at (x, y), moving at (vx, vy), is closest to the origin. Negative once it is past."""
    return -(x_m * vx_mps + y_m * vy_mps) / (vx_mps * vx_mps + vy_mps * vy_mps + 1e-12)


@kernel
def cpa(x_m: float, y_m: float, vx_mps: float, vy_mps: float) -> tuple[float, float]:
    """DCPA and TCPA (the paper's equations 1 and 2) from a target's relative position and velocity.

    DCPA is positive when her bearing draws left, as it does when we pass port to port or go astern of a ship that
    crosses from starboard.
    """
    tcpa_s = time_to_cpa(x_m, y_m, vx_mps, vy_mps)
    return math.copysign(norm(x_m + vx_mps * tcpa_s, y_m + vy_mps * tcpa_s), x_m * vy_mps - y_m * vx_mps), tcpa_s


@kernel
def closest_within(x_m: float, y_m: float, vx_mps: float, vy_mps: float, span_s: float) -> tuple[float, float]:
    """The least distance over the next `span_s` of relative motion, and its time."""
    time_s = clamp(time_to_cpa(x_m, y_m, vx_mps, vy_mps), 0.0, span_s)
    return norm(x_m + vx_mps * time_s, y_m + vy_mps * time_s), time_s


@kernel
def nearest_part(
    x_m: float, y_m: float, long_x_m: float, long_y_m: float, vx_mps: float, vy_mps: float, span_s: float
) -> tuple[float, float]:
    """Of a moving line from (x, y) to (x, y) + `long`, the point that comes closest to the origin within `span_s`."""
    square = long_x_m * long_x_m + long_y_m * long_y_m + 1e-12
    across = long_x_m * vy_mps - long_y_m * vx_mps
    share = clamp((y_m * vx_mps - x_m * vy_mps) * across / (across * across + 1e-9), 0.0, 1.0)
    time_s = clamp(time_to_cpa(x_m + share * long_x_m, y_m + share * long_y_m, vx_mps, vy_mps), 0.0, span_s)
    share = clamp(-((x_m + vx_mps * time_s) * long_x_m + (y_m + vy_mps * time_s) * long_y_m) / square, 0.0, 1.0)
    return x_m + share * long_x_m, y_m + share * long_y_m


@kernel
def nearest_offset(
    encounter: Record, x_m: float, y_m: float, vx_mps: float, vy_mps: float, span_s: float
) -> tuple[float, float]:
    """From the offset of a target's centre, that of the part of her line which passes us closest within `span_s`."""
    if encounter.long_east_m == 0.0 and encounter.long_north_m == 0.0:
        return x_m, y_m
    x_m, y_m = x_m + encounter.bow_east_m, y_m + encounter.bow_north_m
    return nearest_part(x_m, y_m, encounter.long_east_m, encounter.long_north_m, vx_mps, vy_mps, span_s)
