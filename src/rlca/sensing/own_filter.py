"""Our own state from compass, rudder, GNSS and speed log: the mean heading, our way through the water and the drift.

The heading stays that of the compass, which an autopilot or a radar may share. The compass's error is in the drift.
"""

import math

from rlca.compiled import kernel
from rlca.sensing import drift_filter, heading_filter
from rlca.sensing.heading_filter import STALE_S, heading_at
from rlca.state import Record, layout

OWN_FILTER = layout(
    "rudder_rad fix_s place_s east_m north_m v_east_mps v_north_mps speed_mps speeding_mps2 log_s log_mps",
    heading=heading_filter.HEADING_FILTER,
    drift=drift_filter.DRIFT_FILTER,
)
"""`fix_s` and `log_s` are the times of the last readings, and `place_s` is that of the position. The velocity is the
last fix's."""

_OVERDUE_S = 1.5
_POSITION_TIME_S = 4.0
_SPEED_TIME_S = 1.5
_SURGE_S_PER_RAD = 30.0  # Waves that swing the bow also surge the hull, so the speed is smoothed for longer.
_LEAST_LOG_MPS = 0.3  # A paddle wheel stops below this, or when it is fouled.


@kernel
def reset(state: Record) -> None:
    """Forget everything. A new filter needs this once."""
    heading_filter.reset(state.heading)
    state.rudder_rad = 0.0
    forget_fixes(state)


@kernel
def forget_fixes(state: Record) -> None:
    """Forget the position, the speed and the drift."""
    drift_filter.reset(state.drift)
    state.fix_s = state.place_s = state.log_s = -math.inf
    state.east_m = state.north_m = state.speed_mps = state.speeding_mps2 = 0.0


@kernel
def update_rudder(state: Record, time_s: float, rudder_rad: float, hull: Record) -> None:
    """Take in the rudder's angle. A HULL whose K is 0 says nothing of what that does."""
    state.rudder_rad = rudder_rad
    if hull.k_per_s > 0.0:
        heading_filter.update_rudder(state.heading, time_s, rudder_rad, hull, state.speed_mps)


@kernel
def update_yaw_rate(state: Record, time_s: float, yaw_rate_radps: float) -> None:
    """Take in a rate of turn. Without one, the rate is derived from the headings."""
    heading_filter.update_yaw_rate(state.heading, time_s, yaw_rate_radps)


@kernel
def update_heading(state: Record, time_s: float, yaw_rad: float, accuracy: Record) -> None:
    """Take in a heading."""
    heading_filter.update_heading(state.heading, time_s, yaw_rad, accuracy.compass_rad)
    if _OVERDUE_S < time_s - state.fix_s < math.inf:  # With no fix, the position follows each turn of the compass.
        run_s, state.place_s = max(time_s - state.place_s, 0.0), time_s
        v_east_mps, v_north_mps = _velocity(state, heading_at(state.heading, time_s)[0])
        state.east_m += v_east_mps * run_s
        state.north_m += v_north_mps * run_s


@kernel
def update_log(state: Record, time_s: float, speed_mps: float) -> None:
    """Take in a speed through the water. The next fix is compared with it."""
    state.log_s, state.log_mps = time_s, speed_mps


@kernel
def update_fix(
    state: Record, time_s: float, east_m: float, north_m: float, v_east_mps: float, v_north_mps: float, accuracy: Record
) -> None:
    """Take in a position with its velocity over ground."""
    dt_s = max(time_s - state.fix_s, 0.0)
    speed_mps = _learn_drift(state, time_s, min(dt_s, STALE_S), v_east_mps, v_north_mps, accuracy.fix_mps)
    if dt_s > STALE_S:
        state.east_m, state.north_m, state.speed_mps = east_m, north_m, speed_mps
    else:
        run_s = max(time_s - state.place_s, 0.0)
        state.east_m += 0.5 * (state.v_east_mps + v_east_mps) * run_s
        state.north_m += 0.5 * (state.v_north_mps + v_north_mps) * run_s
        gain = _gain(dt_s, _POSITION_TIME_S, accuracy.fix_m)
        state.east_m += gain * (east_m - state.east_m)
        state.north_m += gain * (north_m - state.north_m)
        swing_rad = state.heading.waves.sigma_rad
        gain = _gain(dt_s, _SPEED_TIME_S + _SURGE_S_PER_RAD * swing_rad, accuracy.fix_mps + swing_rad)
        gained_mps = gain * (speed_mps - state.speed_mps)
        state.speed_mps += gained_mps
        state.speeding_mps2 += (gained_mps - state.speeding_mps2 * dt_s) / (dt_s + _SPEED_TIME_S)
    state.fix_s = state.place_s = time_s
    state.v_east_mps, state.v_north_mps = v_east_mps, v_north_mps


@kernel
def estimate(state: Record, time_s: float, own: Record) -> None:
    """Write the state, dead-reckoned to `time_s`, into an OWN. It needs one fix first."""
    own.time_s, own.rudder_rad = time_s, state.rudder_rad
    own.yaw_rad, own.yaw_rate_radps = heading_at(state.heading, time_s)
    own.drift_east_mps, own.drift_north_mps = drift_filter.drift(state.drift, own.yaw_rad, state.speed_mps)
    own.v_east_mps, own.v_north_mps = _velocity(state, own.yaw_rad)
    own.fix_age_s, dt_s = max(time_s - state.fix_s, 0.0), max(time_s - state.place_s, 0.0)
    own.east_m, own.north_m = state.east_m + own.v_east_mps * dt_s, state.north_m + own.v_north_mps * dt_s


@kernel
def _gain(dt_s: float, smoothing_s: float, sigma: float) -> float:
    """How far to move towards a reading. An exact instrument is believed outright."""
    return dt_s / (dt_s + smoothing_s) if sigma > 0.0 else 1.0


@kernel
def _velocity(state: Record, yaw_rad: float) -> tuple[float, float]:
    east_mps, north_mps = drift_filter.drift(state.drift, yaw_rad, state.speed_mps)
    return state.speed_mps * math.cos(yaw_rad) + east_mps, state.speed_mps * math.sin(yaw_rad) + north_mps


@kernel
def _through_water(state: Record, yaw_rad: float, v_east_mps: float, v_north_mps: float) -> tuple[float, float]:
    """A velocity over ground less the drift, along the heading and to port of it."""
    east_mps, north_mps = drift_filter.drift(state.drift, yaw_rad, state.speed_mps)
    x, y, east_mps, north_mps = math.cos(yaw_rad), math.sin(yaw_rad), v_east_mps - east_mps, v_north_mps - north_mps
    return x * east_mps + y * north_mps, x * north_mps - y * east_mps


@kernel
def _learn_drift(
    state: Record, time_s: float, dt_s: float, v_east_mps: float, v_north_mps: float, sigma_mps: float
) -> float:
    """Take in a velocity over ground, and return the speed through the water that it then shows."""
    drift, (yaw_rad, yaw_rate_radps) = state.drift, heading_at(state.heading, time_s)
    drift_filter.follow(drift, time_s, dt_s, yaw_rad, yaw_rate_radps, state.heading.waves.sigma_rad)
    along_mps, across_mps = _through_water(state, yaw_rad, v_east_mps, v_north_mps)
    if state.fix_s == -math.inf:
        state.speed_mps = along_mps
    drift_filter.update_across(drift, dt_s, across_mps, state.speed_mps, yaw_rate_radps, sigma_mps)
    along_mps = _through_water(state, yaw_rad, v_east_mps, v_north_mps)[0]
    if time_s - state.log_s < _OVERDUE_S and state.log_mps > _LEAST_LOG_MPS:
        drift_filter.update_along(drift, along_mps, state.log_mps, state.speeding_mps2)
        state.log_s = -math.inf
    return _through_water(state, yaw_rad, v_east_mps, v_north_mps)[0]
