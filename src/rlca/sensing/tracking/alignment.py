"""Learns a radar's error in bearing from the ships that AIS reports too.

It is the sum of the scanner's misalignment and the error of the compass that the radar reads. Three degrees put a ship
at three miles 290 m from where she is. Until it is known, matching allows for it; from then on, plots are corrected.
"""

import math

from rlca.compiled import kernel
from rlca.geometry import clamp
from rlca.state import Record

_UNKNOWN_RAD = math.radians(2.5)
_WANDER_RAD2_PER_S = math.radians(1.0) ** 2 / 900.0
_WILD_SIGMAS = 3.0


@kernel
def bias_variance(source: Record) -> float:
    """Of the error in bearing that is still left in a radar's plots."""
    return min(source.bias_variance, _UNKNOWN_RAD**2)


@kernel
def compare(source: Record, report: Record, east_m: float, north_m: float, variance_m2: float) -> None:
    """Take in a plot of a ship whom AIS puts at this place, with this variance."""
    x, y = math.cos(report.axis_rad), math.sin(report.axis_rad)
    error_rad = ((report.north_m - north_m) * x - (report.east_m - east_m) * y) / report.range_m - source.unapplied_rad
    known = bias_variance(source)
    total = known + (report.across_m**2 + variance_m2) / report.range_m**2
    wild_rad = _WILD_SIGMAS * math.sqrt(total)
    source.unapplied_rad += known / total * clamp(error_rad, -wild_rad, wild_rad)
    source.bias_variance = known * (1.0 - known / total)


@kernel
def wander(source: Record, dt_s: float) -> None:
    source.bias_variance += _WANDER_RAD2_PER_S * dt_s


@kernel
def swing(state: Record, own: tuple[float, float, float, float], turn_rad: float) -> None:
    """Turn a filter about our boat, so that a new correction is not taken for the target's motion."""
    cos, sin, mean = math.cos(turn_rad), math.sin(turn_rad), state.mean
    x, y, vx, vy = mean[0] - own[0], mean[1] - own[1], mean[2] - own[2], mean[3] - own[3]
    mean[0], mean[1] = own[0] + x * cos - y * sin, own[1] + x * sin + y * cos
    mean[2], mean[3] = own[2] + vx * cos - vy * sin, own[3] + vx * sin + vy * cos
