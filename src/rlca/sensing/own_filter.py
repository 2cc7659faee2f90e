"""Smooths our own compass and GNSS, and separates the drift from our way through the water.

With no speed log, only the drift across the heading shows in one fix. A two-state Kalman filter gathers those views, so
the whole vector is known after one alteration of course. Yawing in waves is no alteration: the bow swings and the track
does not, which would make all of our speed look like drift.
"""

import math

from rlca.compiled import kernel
from rlca.geometry import wrap
from rlca.state import Record, layout

OWN_FILTER = layout(
    "heading_s yaw_rad rate_s yaw_rate_radps rudder_rad fix_s place_s east_m north_m speed_mps"
    " drift_east_mps drift_north_mps drift_ee drift_en drift_nn leg_rad altered_s scatter"
)
"""`heading_s`, `rate_s` and `fix_s` are the times of the last readings, and `place_s` is that of the position. Write
`rudder_rad` directly."""

_STALE_S = 3.0
_OVERDUE_S = 1.5
_HEADING_TIME_S = 0.5
_POSITION_TIME_S = 3.0
_SPEED_TIME_S = 1.5
_DRIFT_MPS = 0.5
_DRIFT_CHANGE_M2_PER_S3 = 2e-5
_LEAST_SIGMA_MPS = 0.02
_SURPRISE_SIGMAS = 4.0
_SCATTER_TIME_S = 30.0
_ALTERATION_RAD, _ALTERATION_S = math.radians(22.0), 8.0


@kernel
def reset(state: Record) -> None:
    """Forget everything. A new filter needs this once."""
    state.heading_s = state.rate_s = state.fix_s = state.place_s = -math.inf
    state.altered_s, state.leg_rad, state.scatter = -math.inf, 0.0, 0.0
    state.yaw_rad = state.yaw_rate_radps = state.rudder_rad = 0.0
    state.east_m = state.north_m = state.speed_mps = 0.0
    state.drift_east_mps = state.drift_north_mps = state.drift_en = 0.0
    state.drift_ee = state.drift_nn = _DRIFT_MPS**2


@kernel
def update_yaw_rate(state: Record, time_s: float, yaw_rate_radps: float) -> None:
    """Take in a rate of turn. Without one, the rate is derived from the headings."""
    state.rate_s, state.yaw_rate_radps = time_s, yaw_rate_radps


@kernel
def update_heading(state: Record, time_s: float, yaw_rad: float, accuracy: Record) -> None:
    """Take in a heading."""
    dt_s = max(time_s - state.heading_s, 0.0)
    rate_is_measured = time_s - state.rate_s < _STALE_S
    if dt_s > _STALE_S:
        state.yaw_rad = wrap(yaw_rad)
        if not rate_is_measured:
            state.yaw_rate_radps = 0.0
    else:
        predicted_rad = state.yaw_rad + state.yaw_rate_radps * dt_s
        error_rad = wrap(yaw_rad - predicted_rad)
        gain = _gain(dt_s, _HEADING_TIME_S, accuracy.compass_rad)
        state.yaw_rad = wrap(predicted_rad + gain * error_rad)
        if not rate_is_measured:
            state.yaw_rate_radps += gain * error_rad / (dt_s + _HEADING_TIME_S)
    state.heading_s = time_s
    if _OVERDUE_S < time_s - state.fix_s < math.inf:  # With no fix, the position follows each turn of the compass.
        run_s, state.place_s = max(time_s - state.place_s, 0.0), time_s
        state.east_m += (state.speed_mps * math.cos(state.yaw_rad) + state.drift_east_mps) * run_s
        state.north_m += (state.speed_mps * math.sin(state.yaw_rad) + state.drift_north_mps) * run_s


@kernel
def update_fix(
    state: Record, time_s: float, east_m: float, north_m: float, v_east_mps: float, v_north_mps: float, accuracy: Record
) -> None:
    """Take in a position with its velocity over ground. Give the heading first."""
    dt_s = max(time_s - state.fix_s, 0.0)
    yaw_rad = _yaw_at(state, time_s)
    x, y = math.cos(yaw_rad), math.sin(yaw_rad)
    if dt_s == math.inf:
        state.leg_rad = yaw_rad
    if abs(wrap(yaw_rad - state.leg_rad)) > _ALTERATION_RAD:
        state.altered_s = time_s
    if time_s - state.altered_s < _ALTERATION_S:
        state.leg_rad = yaw_rad
    across_mps = x * (v_north_mps - state.drift_north_mps) - y * (v_east_mps - state.drift_east_mps)
    _update_drift(state, min(dt_s, _STALE_S), across_mps, accuracy.fix_mps)
    if dt_s < _STALE_S and time_s - state.altered_s >= _ALTERATION_S:
        state.scatter += (across_mps**2 - state.scatter) * dt_s / _SCATTER_TIME_S
    speed_mps = x * (v_east_mps - state.drift_east_mps) + y * (v_north_mps - state.drift_north_mps)
    if dt_s > _STALE_S:
        state.east_m, state.north_m, state.speed_mps = east_m, north_m, speed_mps
    else:
        run_s = max(time_s - state.place_s, 0.0)
        state.east_m += v_east_mps * run_s
        state.north_m += v_north_mps * run_s
        gain = _gain(dt_s, _POSITION_TIME_S, accuracy.fix_m)
        state.east_m += gain * (east_m - state.east_m)
        state.north_m += gain * (north_m - state.north_m)
        state.speed_mps += _gain(dt_s, _SPEED_TIME_S, accuracy.fix_mps) * (speed_mps - state.speed_mps)
    state.fix_s = state.place_s = time_s


@kernel
def estimate(state: Record, time_s: float, own: Record) -> None:
    """Write the state, dead-reckoned to `time_s`, into an OWN. It needs one fix first."""
    own.time_s, own.yaw_rad = time_s, _yaw_at(state, time_s)
    own.yaw_rate_radps, own.rudder_rad = state.yaw_rate_radps, state.rudder_rad
    own.drift_east_mps, own.drift_north_mps = state.drift_east_mps, state.drift_north_mps
    own.v_east_mps = state.speed_mps * math.cos(own.yaw_rad) + state.drift_east_mps
    own.v_north_mps = state.speed_mps * math.sin(own.yaw_rad) + state.drift_north_mps
    own.fix_age_s, dt_s = max(time_s - state.fix_s, 0.0), max(time_s - state.place_s, 0.0)
    own.east_m, own.north_m = state.east_m + own.v_east_mps * dt_s, state.north_m + own.v_north_mps * dt_s


@kernel
def _gain(dt_s: float, smoothing_s: float, sigma: float) -> float:
    """How far to move towards a reading. An exact instrument is believed outright."""
    return dt_s / (dt_s + smoothing_s) if sigma > 0.0 else 1.0


@kernel
def _yaw_at(state: Record, time_s: float) -> float:
    return wrap(state.yaw_rad + state.yaw_rate_radps * min(max(time_s - state.heading_s, 0.0), 1.0))


@kernel
def _update_drift(state: Record, dt_s: float, innovation: float, sigma_mps: float) -> None:
    """Take in the velocity across the heading that the drift does not yet explain, as a view across the leg."""
    x, y = -math.sin(state.leg_rad), math.cos(state.leg_rad)
    # In a turn the hull skids, and the fix lags the compass. Waves show in the scatter on a steady course.
    noise = max(sigma_mps**2 + _LEAST_SIGMA_MPS**2, state.scatter) + (state.speed_mps * state.yaw_rate_radps) ** 2
    expected = x * x * state.drift_ee + 2.0 * x * y * state.drift_en + y * y * state.drift_nn
    change = _DRIFT_CHANGE_M2_PER_S3 * dt_s
    if innovation**2 > _SURPRISE_SIGMAS**2 * (expected + noise):
        change += innovation**2
    state.drift_ee += change
    state.drift_nn += change
    east, north = x * state.drift_ee + y * state.drift_en, x * state.drift_en + y * state.drift_nn
    variance = expected + change + noise
    state.drift_east_mps += east * innovation / variance
    state.drift_north_mps += north * innovation / variance
    state.drift_ee -= east * east / variance
    state.drift_en -= east * north / variance
    state.drift_nn -= north * north / variance
