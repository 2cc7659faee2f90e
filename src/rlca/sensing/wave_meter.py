"""Measures the waves by the compass: how far the bow swings to and fro, and how often.

A turn is one long swing, noise is too small or too quick, and a zig-zag is the work of the rudder, so none counts.
"""

import math

from rlca.compiled import kernel
from rlca.geometry import wrap
from rlca.state import Record, layout

WAVE_METER = layout(
    "yaw_rad side farthest_rad farthest_s reversed_rad reversed_s swing_rad swing_s steered_rad sigma_rad period_s",
    in_a_row="i8",
    counted="i8",
)
"""`sigma_rad` and `period_s` are the result. The swing under way goes to `side`, and has reached `farthest_rad`.
Add to `steered_rad` how far the rudder has swung her."""

_SMOOTHING_S = 0.15
_LEAST_SWING_RAD, _LEAST_SWING_SIGMAS = math.radians(0.8), 6.0
_QUICKEST_SWING_S, _SLOWEST_SWING_S = 0.45, 5.0
_STEERED_SHARE = 0.7
_MEMORY_S = 20.0
_FIRST_SIGMA_RAD = math.radians(2.0)


@kernel
def reset(meter: Record) -> None:
    """Start from calm water."""
    meter.sigma_rad, meter.period_s, meter.counted = 0.0, 4.0, 0


@kernel
def resume(meter: Record, time_s: float, yaw_rad: float) -> None:
    """Take the first heading after a silence. The sea is likely to be as it was."""
    meter.yaw_rad = meter.farthest_rad = meter.reversed_rad = yaw_rad
    meter.farthest_s = meter.reversed_s = time_s
    meter.side, meter.in_a_row, meter.swing_s, meter.steered_rad = 1.0, 0, 0.0, 0.0


@kernel
def update(meter: Record, time_s: float, dt_s: float, yaw_rad: float, noise_rad: float, is_turning: bool) -> None:
    """Take in a heading, `dt_s` after the last."""
    gain = dt_s / (dt_s + _SMOOTHING_S)
    meter.yaw_rad += gain * wrap(yaw_rad - meter.yaw_rad)
    back_rad = meter.side * (meter.farthest_rad - meter.yaw_rad)
    if back_rad > max(_LEAST_SWING_RAD, _LEAST_SWING_SIGMAS * noise_rad * math.sqrt(gain / (2.0 - gain))):
        _count(meter)
    if meter.side * (meter.farthest_rad - meter.yaw_rad) < 0.0:
        meter.farthest_rad, meter.farthest_s = meter.yaw_rad, time_s
    # A turn hides the waves, so only a quiet spell on a steady course shows that they have gone.
    if time_s - meter.reversed_s > 1.5 * _SLOWEST_SWING_S and not is_turning:
        meter.sigma_rad *= 1.0 - dt_s / _MEMORY_S
        if meter.sigma_rad < 0.1 * _LEAST_SWING_RAD:
            reset(meter)


@kernel
def off_middle(meter: Record) -> float:
    """How far the bow is from the middle of the last swing."""
    return meter.yaw_rad - meter.reversed_rad - 0.5 * meter.side * meter.swing_rad


@kernel
def _count(meter: Record) -> None:
    """A swing has ended. With the one before it, it makes a wave, and the smaller of the two is not part of a turn."""
    swing_rad, swing_s = abs(meter.farthest_rad - meter.reversed_rad), meter.farthest_s - meter.reversed_s
    is_wave = _QUICKEST_SWING_S < swing_s < _SLOWEST_SWING_S and meter.steered_rad < _STEERED_SHARE * swing_rad
    meter.in_a_row, meter.steered_rad = meter.in_a_row + 1 if is_wave else 0, 0.0
    if meter.in_a_row >= (2 if meter.counted else 3):
        meter.counted += 1
        gain = max(1.0 / meter.counted, swing_s / _MEMORY_S)
        sigma_rad = min(0.4 * min(swing_rad, meter.swing_rad), _FIRST_SIGMA_RAD + 2.0 * meter.sigma_rad)
        meter.sigma_rad = math.sqrt(meter.sigma_rad**2 + gain * (sigma_rad**2 - meter.sigma_rad**2))
        meter.period_s += gain * (swing_s + meter.swing_s - meter.period_s)
    meter.swing_rad, meter.swing_s, meter.side = swing_rad, swing_s, -meter.side
    meter.reversed_rad, meter.reversed_s = meter.farthest_rad, meter.farthest_s
