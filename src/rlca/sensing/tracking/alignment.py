"""Learns a radar's errors in bearing and range from the ships that AIS reports too.

The first is the sum of the scanner's misalignment and the error of the compass that the radar reads. Three degrees put
a ship at three miles 290 m from where she is. Until it is known, matching allows for it. Then plots are corrected.
"""

import math

from rlca.compiled import kernel
from rlca.geometry import clamp, norm
from rlca.state import Record, layout

BIAS = layout("applied unapplied variance")
"""A steady error: the part that plots are corrected for, more that has been learnt since, and the doubt left."""

_UNKNOWN_RAD, _UNKNOWN_M = math.radians(2.5), 8.0
_WANDER_RAD2_PER_S, _WANDER_M2_PER_S = math.radians(1.0) ** 2 / 900.0, 0.005
_LEAST_RAD, _LEAST_M = math.radians(0.05), 0.3
_WILD_SIGMAS = 3.0
_HULL_LENGTHS = 1.5


@kernel
def start(radar: Record) -> None:
    for bias in (radar.bearing, radar.range):
        bias.applied = bias.unapplied = 0.0
    radar.bearing.variance, radar.range.variance = _UNKNOWN_RAD**2, _UNKNOWN_M**2


@kernel
def compare(radar: Record, report: Record, east_m: float, north_m: float, variance_m2: float, length_m: float) -> None:
    """Take in a plot of a ship whom AIS puts at this place, with this variance.

    A long ship's echo is always from her near side, so she tells little of the range however often she is plotted.
    """
    x, y = math.cos(report.axis_rad), math.sin(report.axis_rad)
    x_m, y_m, range_m = report.east_m - east_m, report.north_m - north_m, report.range_m
    _learn(radar.bearing, (y_m * x - x_m * y) / range_m, (report.across_m**2 + variance_m2) / range_m**2)
    _learn(radar.range, x_m * x + y_m * y, report.along_m**2 + variance_m2 + (_HULL_LENGTHS * length_m) ** 2)


@kernel
def wander(radar: Record, dt_s: float) -> None:
    radar.bearing.variance = min(radar.bearing.variance + _WANDER_RAD2_PER_S * dt_s, _UNKNOWN_RAD**2)
    radar.range.variance = min(radar.range.variance + _WANDER_M2_PER_S * dt_s, _UNKNOWN_M**2)


@kernel
def is_due(radar: Record) -> bool:
    """Whether enough has been learnt to be worth applying."""
    return abs(radar.bearing.unapplied) > _LEAST_RAD or abs(radar.range.unapplied) > _LEAST_M


@kernel
def shift(state: Record, radar: Record, own: tuple[float, float, float, float]) -> None:
    """Move a filter by what is about to be applied, so that the new correction is not taken for the target's motion."""
    cos, sin, mean = math.cos(radar.bearing.unapplied), -math.sin(radar.bearing.unapplied), state.mean
    x, y, vx, vy = mean[0] - own[0], mean[1] - own[1], mean[2] - own[2], mean[3] - own[3]
    scale = 1.0 - radar.range.unapplied / max(norm(x, y), 4.0 * _UNKNOWN_M)
    mean[0], mean[1] = own[0] + scale * (x * cos - y * sin), own[1] + scale * (x * sin + y * cos)
    mean[2], mean[3] = own[2] + vx * cos - vy * sin, own[3] + vx * sin + vy * cos


@kernel
def apply(radar: Record) -> None:
    for bias in (radar.bearing, radar.range):
        bias.applied, bias.unapplied = bias.applied + bias.unapplied, 0.0


@kernel
def _learn(bias: Record, error: float, variance: float) -> None:
    total = bias.variance + variance
    wild = _WILD_SIGMAS * math.sqrt(total)
    bias.unapplied += bias.variance / total * clamp(error - bias.unapplied, -wild, wild)
    bias.variance *= variance / total
