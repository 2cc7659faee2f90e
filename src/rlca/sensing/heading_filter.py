"""Splits the compass's reading into our mean heading and the swing that waves add to it.

It is a Kalman filter of the heading, its rate and a damped oscillator, which the wave meter tunes. In calm water there
is no oscillator, and it follows the compass closely. In waves it leans on the rudder, where there is a reading of it
and a hull to go with that, so that a turn is followed with little lag:

    T·ṙ + r + α·r³ = K·(push − δ)

The push is whatever else turns her, such as the wind, as a rudder angle. It is the filter's fifth state.
"""

import math

from rlca.compiled import kernel
from rlca.geometry import clamp, wrap
from rlca.sensing import kalman, wave_meter
from rlca.state import Record, layout

YAW, RATE, SWING, _SWUNG, _PUSH = range(5)
HEADING_FILTER = layout(
    "time_s heading_s rate_s rudder_s rudder_rad steady_rad steered_radps surprise"
    " k_per_s lags_per_s alpha_s2_per_rad2",
    belief=kalman.belief(5),
    waves=wave_meter.WAVE_METER,
)
"""The belief holds at `time_s`, and the other times are those of the last readings. K and 1/T are for the present
speed. `steady_rad` is the rudder's slow mean, and `steered_radps` the turn that the rest of its angle makes."""

STALE_S = 3.0

_LONGEST_STEP_S = 0.26
_ROUGH_RAD = math.radians(0.8)  # From this σ of the swing on, the filter is all for waves.
_CALM_TIME_S = 0.5
_CALM_RAD2_PER_S3 = math.radians(0.6) ** 2
_LEAST_NOISE_RAD, _RATE_NOISE_RADPS = math.radians(0.01), math.radians(0.001)
_TURNING_RADPS = math.radians(2.0)
_DAMPING = 0.2
_WAVE_NOISE_SHARE = 0.1
_PUSH_RAD2_PER_S = math.radians(0.12) ** 2
_UNTOLD_RAD2_PER_S3 = math.radians(0.5) ** 2
_MODEL_DOUBT_PER_S = 0.03
_GUSTS_PER_S = 0.003
_SLOW_RAD2_PER_S3 = math.radians(0.1) ** 2
_FIRST_PUSH_RAD = math.radians(3.0)
_STEADY_TIME_S = 3.0
_SURPRISE_TIME_S = 1.5
_SURPRISE_SIGMAS = 3.5
_SURPRISE_RAD2_PER_S3 = math.radians(2.0) ** 2
_SURPRISE_RAD2_PER_S = math.radians(1.5) ** 2


@kernel
def reset(state: Record) -> None:
    """Forget everything."""
    state.time_s = state.heading_s = state.rate_s = state.rudder_s = -math.inf
    state.rudder_rad = state.steady_rad = 0.0
    wave_meter.reset(state.waves)
    _restart(state, 0.0, 0.0)


@kernel
def heading_at(state: Record, time_s: float) -> tuple[float, float]:
    """The mean yaw and its rate. A turn is carried on for no more than a second past the last heading."""
    mean = state.belief.mean
    ahead_s = max(min(time_s, state.heading_s + 1.0) - state.time_s, 0.0) if state.heading_s > -math.inf else 0.0
    return wrap(mean[YAW] + mean[RATE] * ahead_s), mean[RATE]


@kernel
def bow_at(state: Record, time_s: float) -> float:
    """The yaw with the waves' swing, which is where a radar or an antenna points."""
    return wrap(heading_at(state, time_s)[0] + state.belief.mean[SWING])


@kernel
def update_heading(state: Record, time_s: float, yaw_rad: float, noise_rad: float) -> None:
    """Take in a heading."""
    belief, dt_s = state.belief, max(time_s - state.heading_s, 0.0)
    if dt_s > STALE_S:
        set_heading(state, time_s, yaw_rad)
        return
    _advance(state, time_s)
    state.heading_s, was_calm = time_s, state.waves.counted == 0
    wave_meter.update(state.waves, time_s, dt_s, yaw_rad, noise_rad, abs(belief.mean[RATE]) > _TURNING_RADPS)
    if was_calm and state.waves.counted:  # Until now the swing was taken for turning.
        most_rad = 2.0 * state.waves.sigma_rad
        _restart(state, yaw_rad - clamp(wave_meter.off_middle(state.waves), -most_rad, most_rad), 0.0)
    noise = max(noise_rad, _LEAST_NOISE_RAD, _WAVE_NOISE_SHARE * state.waves.sigma_rad) ** 2
    belief.covariance[YAW, YAW] += (1.0 - _roughness(state)) ** 2 * noise * (dt_s / _CALM_TIME_S) ** 2
    _look(belief, 1.0, 0.0, 1.0)
    innovation, variance = wrap(yaw_rad - belief.mean[YAW] - belief.mean[SWING]), kalman.doubt(belief) + noise
    kalman.correct(belief, innovation, variance)
    # Readings that stay to one side show a turn that nothing foretold.
    gain = dt_s / (dt_s + _SURPRISE_TIME_S)
    state.surprise += gain * (innovation / math.sqrt(variance) - state.surprise)
    excess = state.surprise**2 * (2.0 - gain) / max(gain, 1e-3) / _SURPRISE_SIGMAS**2 - 1.0
    belief.covariance[RATE, RATE] += clamp(excess, 0.0, 4.0) * _SURPRISE_RAD2_PER_S3 * dt_s
    belief.covariance[_PUSH, _PUSH] += clamp(excess, 0.0, 4.0) * _SURPRISE_RAD2_PER_S * dt_s


@kernel
def set_heading(state: Record, time_s: float, yaw_rad: float) -> None:
    """Start afresh from a heading, keeping only a rate of turn that is being measured."""
    _restart(state, yaw_rad, state.belief.mean[RATE] if time_s - state.rate_s < STALE_S else 0.0)
    state.time_s = state.heading_s = time_s
    wave_meter.resume(state.waves, time_s, yaw_rad)


@kernel
def update_yaw_rate(state: Record, time_s: float, yaw_rate_radps: float) -> None:
    """Take in a rate of turn. In waves it is not used: it is nearly all swing, and late by an unknown time."""
    belief, rough, state.rate_s = state.belief, _roughness(state), time_s
    if time_s - state.heading_s > STALE_S:
        kalman.restart(belief, RATE, yaw_rate_radps, _TURNING_RADPS)
    elif rough < 1.0:
        _advance(state, time_s)
        _look(belief, 0.0, 1.0, 0.0)
        swing_radps = state.waves.sigma_rad * math.tau / state.waves.period_s
        noise = _RATE_NOISE_RADPS**2 + (3.0 * swing_radps / (1.0 - rough)) ** 2
        kalman.correct(belief, yaw_rate_radps - belief.mean[RATE], kalman.doubt(belief) + noise)


@kernel
def update_rudder(state: Record, time_s: float, rudder_rad: float, hull: Record, speed_mps: float) -> None:
    """Take in the rudder's angle."""
    dt_s, pace = max(time_s - state.rudder_s, 0.0), max(speed_mps, 0.0) / hull.reference_speed_mps
    if time_s - state.heading_s <= STALE_S:
        _advance(state, time_s)
    state.rudder_s, state.rudder_rad = time_s, rudder_rad
    state.k_per_s, state.lags_per_s = hull.k_per_s * pace, pace / hull.t_s
    state.alpha_s2_per_rad2 = hull.alpha_s2_per_rad2
    if dt_s > STALE_S:
        state.steady_rad, state.steered_radps = rudder_rad, 0.0
        return
    state.steady_rad += (rudder_rad - state.steady_rad) * dt_s / (dt_s + _STEADY_TIME_S)
    state.steered_radps = _turned(state, state.steered_radps, state.steady_rad - rudder_rad, dt_s)[0]
    state.waves.steered_rad += abs(state.steered_radps) * dt_s


@kernel
def _turned(state: Record, rate_radps: float, drive_rad: float, dt_s: float) -> tuple[float, float, float]:
    """The hull's rate of turn one step on, and how that changes with the rate and the drive before."""
    cubic, lags = state.alpha_s2_per_rad2 * rate_radps**2, state.lags_per_s * dt_s
    share = lags / (1.0 + lags * (1.0 + 3.0 * cubic))
    rate_radps += share * (state.k_per_s * drive_rad - rate_radps * (1.0 + cubic))
    return rate_radps, 1.0 - share * (1.0 + 3.0 * cubic), share * state.k_per_s


@kernel
def _roughness(state: Record) -> float:
    """0 in calm water, and 1 in waves."""
    return min(state.waves.sigma_rad / _ROUGH_RAD, 1.0)


@kernel
def _restart(state: Record, yaw_rad: float, yaw_rate_radps: float) -> None:
    state.surprise = 0.0
    kalman.restart(state.belief, _PUSH, state.steady_rad, _FIRST_PUSH_RAD)
    kalman.restart(state.belief, YAW, yaw_rad, _ROUGH_RAD + 0.5 * state.waves.sigma_rad)
    kalman.restart(state.belief, RATE, yaw_rate_radps, _TURNING_RADPS * (1.0 - 0.7 * _roughness(state)))
    kalman.restart(state.belief, SWING, 0.0, 2.0 * state.waves.sigma_rad)
    kalman.restart(state.belief, _SWUNG, 0.0, 2.0 * state.waves.sigma_rad)


@kernel
def _look(belief: Record, yaw: float, rate: float, swing: float) -> None:
    belief.weights[YAW], belief.weights[RATE], belief.weights[SWING], belief.weights[_SWUNG] = yaw, rate, swing, 0.0


@kernel
def _advance(state: Record, time_s: float) -> None:
    if time_s <= state.time_s:
        return
    belief, sigma_rad, rough = state.belief, state.waves.sigma_rad, _roughness(state)
    steps = math.ceil((time_s - state.time_s) / _LONGEST_STEP_S)
    dt_s, state.time_s = (time_s - state.time_s) / steps, time_s
    is_steered = time_s - state.rudder_s < STALE_S and rough > 0.5
    turning = (1.0 - rough) ** 2 * _CALM_RAD2_PER_S3 + (_SLOW_RAD2_PER_S3 if is_steered else _UNTOLD_RAD2_PER_S3)
    phase_rad = math.tau * dt_s / state.waves.period_s
    kept = 1.0 / (1.0 + 2.0 * _DAMPING * phase_rad)
    for _ in range(steps):
        kalman.add(belief, YAW, RATE, 0.5 * dt_s)
        belief.covariance[RATE, RATE] += turning * dt_s
        if is_steered:
            _steer(state, dt_s)
        kalman.add(belief, YAW, RATE, 0.5 * dt_s)
        if sigma_rad > 0.0:
            kalman.add(belief, _SWUNG, SWING, 0.5 * phase_rad)
            kalman.add(belief, SWING, _SWUNG, -phase_rad)
            kalman.add(belief, _SWUNG, SWING, 0.5 * phase_rad)
            kalman.add(belief, SWING, SWING, kept - 1.0)
            belief.covariance[SWING, SWING] += (1.0 - kept * kept) * sigma_rad**2
    if not is_steered:
        kalman.restart(belief, _PUSH, state.steady_rad, _FIRST_PUSH_RAD)
    if sigma_rad == 0.0:
        kalman.restart(belief, SWING, 0.0, 0.0)
        kalman.restart(belief, _SWUNG, 0.0, 0.0)


@kernel
def _steer(state: Record, dt_s: float) -> None:
    """Turn as the hull would. Gusts are a share of the push, and an error in K looks like one in a turn."""
    belief, push_rad = state.belief, state.belief.mean[_PUSH]
    working = _MODEL_DOUBT_PER_S * (state.rudder_rad - state.steady_rad) ** 2
    belief.covariance[_PUSH, _PUSH] += (_PUSH_RAD2_PER_S + _GUSTS_PER_S * push_rad**2 + working) * dt_s
    rate_radps, by_rate, by_push = _turned(state, belief.mean[RATE], push_rad - state.rudder_rad, dt_s)
    kalman.add(belief, RATE, RATE, by_rate - 1.0)
    kalman.add(belief, RATE, _PUSH, by_push)
    belief.mean[RATE] = rate_radps
