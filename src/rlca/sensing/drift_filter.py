"""Learns how our velocity over ground differs from our way along the heading.

    across the heading:  current·across + speed × (compass error − lateness × rate of turn)
    along it, by a log:  current·along + log's error × log

The current includes the leeway. The lateness is that of the course behind the heading, as the hull skids and the fix
is delayed. With no log, only the first line is seen, and the whole current is known after an alteration of course.
Small changes of heading are no alteration: the bow moves and the track does not, which would make all of our speed look
like current.
"""

import math

from rlca.compiled import kernel
from rlca.geometry import wrap
from rlca.sensing import kalman
from rlca.state import Record, layout

_EAST, _NORTH, _COMPASS, _LATENESS, _LOG = range(5)
DRIFT_FILTER = layout(
    "first_s yaw_rad leg_rad altered_s turning_radps scatter lean", belief=kalman.belief(5), misfits="i8"
)
"""`yaw_rad` is the heading at the last fix, and `leg_rad` at the last alteration. `scatter` is the mean square of the
misfits on a steady course, `lean` their recent mean in σ, and `misfits` counts wild ones in a row."""

_CURRENT_MPS, _COMPASS_RAD, _LATENESS_S, _LOG_SHARE = 0.5, math.radians(2.5), 1.0, 0.06
_CURRENT_M2_PER_S3, _COMPASS_RAD2_PER_S, _LOG_PER_S = 3e-5, 1e-8, 1e-7
_LEEWAY_M2_PER_S2_RAD = 0.01  # Leeway and a compass's deviation change with the heading.
_LEAST_SIGMA_MPS, _LOG_SIGMA_MPS = 0.02, 0.2
_WILD_SIGMAS, _WILD_READINGS = 4.0, 4
_SCATTER_TIME_S, _LEAN_TIME_S, _TURNING_TIME_S = 30.0, 8.0, 3.0
_LEAN_SIGMAS = 2.5
_FIRST_WAVES_S = 15.0  # Until the waves are measured, a swing cannot be told from an alteration.
_ALTERATION_RAD, _ALTERATION_S = math.radians(10.0), 8.0


@kernel
def reset(state: Record) -> None:
    """Forget everything."""
    state.first_s, state.altered_s, state.misfits = math.inf, -math.inf, 0
    state.turning_radps = state.scatter = state.lean = 0.0
    kalman.restart(state.belief, _EAST, 0.0, _CURRENT_MPS)
    kalman.restart(state.belief, _NORTH, 0.0, _CURRENT_MPS)
    kalman.restart(state.belief, _COMPASS, 0.0, _COMPASS_RAD)
    kalman.restart(state.belief, _LATENESS, 0.0, _LATENESS_S)
    kalman.restart(state.belief, _LOG, 0.0, _LOG_SHARE)


@kernel
def drift(state: Record, yaw_rad: float, speed_mps: float) -> tuple[float, float]:
    """East and north, on a steady heading by the compass."""
    mean = state.belief.mean
    aside_mps = speed_mps * mean[_COMPASS]
    return mean[_EAST] - aside_mps * math.sin(yaw_rad), mean[_NORTH] + aside_mps * math.cos(yaw_rad)


@kernel
def follow(state: Record, time_s: float, dt_s: float, yaw_rad: float, yaw_rate_radps: float, swing_rad: float) -> None:
    """Go on to the time of a fix, `dt_s` after the last. `swing_rad` is the σ of the waves' swing."""
    if state.first_s == math.inf:
        state.first_s, state.yaw_rad = time_s, yaw_rad
    if time_s - state.first_s < _FIRST_WAVES_S:
        state.leg_rad = yaw_rad
    turned_rad = abs(wrap(yaw_rad - state.leg_rad))
    if turned_rad > _ALTERATION_RAD + 1.5 * swing_rad:
        state.altered_s = time_s
    state.turning_radps = max(abs(yaw_rate_radps), state.turning_radps * _TURNING_TIME_S / (dt_s + _TURNING_TIME_S))
    change, covariance = _CURRENT_M2_PER_S3 * dt_s, state.belief.covariance
    if time_s - state.altered_s < _ALTERATION_S:
        state.leg_rad = yaw_rad
        change += _LEEWAY_M2_PER_S2_RAD * turned_rad
        state.turning_radps = max(state.turning_radps, turned_rad / max(dt_s, 1.0))
    else:  # What is unknown turns with the bow, so that this shows nothing of it.
        kalman.turn_doubt(state.belief, _EAST, _NORTH, wrap(yaw_rad - state.yaw_rad))
    state.yaw_rad = yaw_rad
    if covariance[_EAST, _EAST] + covariance[_NORTH, _NORTH] < 2.0 * _CURRENT_MPS**2:
        covariance[_EAST, _EAST] += change
        covariance[_NORTH, _NORTH] += change
    covariance[_COMPASS, _COMPASS] += _COMPASS_RAD2_PER_S * dt_s
    covariance[_LOG, _LOG] += _LOG_PER_S * dt_s


@kernel
def update_across(
    state: Record, dt_s: float, across_mps: float, speed_mps: float, yaw_rate_radps: float, sigma_mps: float
) -> None:
    """Take in the velocity to port of the heading that `drift` does not yet explain."""
    belief, x, y = state.belief, -math.sin(state.yaw_rad), math.cos(state.yaw_rad)
    _look(belief, x, y, speed_mps, -speed_mps * yaw_rate_radps, 0.0)
    innovation = across_mps - belief.weights[_LATENESS] * belief.mean[_LATENESS]
    steady = max(sigma_mps**2 + _LEAST_SIGMA_MPS**2, state.scatter)
    noise = steady + (speed_mps * state.turning_radps) ** 2
    variance = kalman.doubt(belief) + noise
    state.misfits = state.misfits + 1 if innovation**2 > _WILD_SIGMAS**2 * variance else 0
    state.scatter += (min(innovation**2, 9.0 * steady) - state.scatter) * dt_s / _SCATTER_TIME_S * steady / variance
    if 0 < state.misfits < _WILD_READINGS:
        return
    gain = dt_s / (dt_s + _LEAN_TIME_S)
    state.lean += gain * (innovation / math.sqrt(variance) - state.lean)
    if state.misfits or state.lean**2 * (2.0 - gain) > _LEAN_SIGMAS**2 * gain:
        # She has met another stream or a gust. Only its part across the heading has shown.
        change = innovation**2 if state.misfits else state.lean**2 * noise * gain
        belief.covariance[_EAST, _EAST] += change * x * x
        belief.covariance[_NORTH, _NORTH] += change * y * y
        belief.covariance[_EAST, _NORTH] += change * x * y
        belief.covariance[_NORTH, _EAST] += change * x * y
        variance = kalman.doubt(belief) + noise
        if state.misfits:
            state.lean, state.misfits = 0.0, 0
    kalman.correct(belief, innovation, variance)


@kernel
def update_along(state: Record, along_mps: float, log_mps: float, speeding_mps2: float) -> None:
    """Take in a speed log. `along_mps` is our velocity over ground along the heading, less `drift`."""
    belief = state.belief
    _look(belief, math.cos(state.yaw_rad), math.sin(state.yaw_rad), 0.0, 0.0, log_mps)
    innovation = along_mps - log_mps * (1.0 + belief.mean[_LOG])
    # A log is damped, so it is wrong while the speed changes. One that is fouled is wrong altogether.
    noise = _LOG_SIGMA_MPS**2 + state.scatter + (3.0 * speeding_mps2) ** 2 + (log_mps * state.turning_radps) ** 2
    variance = kalman.doubt(belief) + noise
    if innovation**2 < _WILD_SIGMAS**2 * variance:
        kalman.correct(belief, innovation, variance)


@kernel
def _look(belief: Record, east: float, north: float, compass: float, lateness: float, log: float) -> None:
    weights = belief.weights
    weights[_EAST], weights[_NORTH], weights[_COMPASS], weights[_LATENESS], weights[_LOG] = (
        east,
        north,
        compass,
        lateness,
        log,
    )
