"""A constant-velocity Kalman filter for one target, on numeric reports.

Ships hold their course for long stretches, so the process noise is low and DCPA is steady. A run of innovations to one
side means that she has manoeuvred, and the covariance is opened up to follow her.

A position's error is an ellipse: `along_m` and `across_m` are its standard deviations along and across `axis_rad`,
which for radar is the line of sight. For one report, update the position first and then the velocity.
"""

import math

from rlca.compiled import kernel
from rlca.geometry import norm
from rlca.state import Record, layout

FILTER = layout(
    "time_s lean_east lean_north turn_radps turn_ends_s unrest_m2_per_s3", mean=("f8", (4,)), covariance=("f8", (4, 4))
)
"""`mean` is east, north and their rates. The lean is a fading mean of normalised innovations. A turn that is known or
supposed goes on until `turn_ends_s`, and brings `unrest` as more process noise."""

UNKNOWN_SPEED_MPS = 6.0
_ACCELERATION_M2_PER_S3 = 3e-4
_LEAST_VARIANCE = 1e-6
_LEAN_GAIN = 0.3
_MANOEUVRE_CHI2 = 16.0  # Noise alone passes this once in 3,000 reports.
_MANOEUVRE_TIME_S = 8.0
_WILDEST_CHI2 = 400.0  # Keeps a likelihood above zero.


@kernel
def start(
    state: Record, time_s: float, east_m: float, north_m: float, along_m: float, across_m: float, axis_rad: float
) -> None:
    """Begin a track at a first position, with its velocity unknown."""
    state.time_s, state.lean_east, state.lean_north = time_s, 0.0, 0.0
    state.turn_radps, state.turn_ends_s, state.unrest_m2_per_s3 = 0.0, time_s, 0.0
    mean, covariance = state.mean, state.covariance
    mean[0], mean[1], mean[2], mean[3] = east_m, north_m, 0.0, 0.0
    for row in range(4):
        for column in range(4):
            covariance[row, column] = 0.0
    covariance[0, 0], covariance[0, 1], covariance[1, 1] = _ellipse(along_m, across_m, axis_rad)
    covariance[1, 0] = covariance[0, 1]
    covariance[2, 2] = covariance[3, 3] = UNKNOWN_SPEED_MPS**2


@kernel
def motion_at(state: Record, time_s: float) -> tuple[float, float, float, float]:
    """East, north and their rates at a later time."""
    dt_s, mean = max(time_s - state.time_s, 0.0), state.mean
    east_m, north_m, x_mps, y_mps = mean[0], mean[1], mean[2], mean[3]
    turning_s = min(dt_s, state.turn_ends_s - state.time_s)
    if turning_s > 0.0 and state.turn_radps != 0.0:
        half_rad = 0.5 * state.turn_radps * turning_s
        cos, sin = math.cos(half_rad), math.sin(half_rad)
        x_mps, y_mps, chord_s = x_mps * cos - y_mps * sin, x_mps * sin + y_mps * cos, turning_s * sin / half_rad
        east_m, north_m, dt_s = east_m + x_mps * chord_s, north_m + y_mps * chord_s, dt_s - turning_s
        x_mps, y_mps = x_mps * cos - y_mps * sin, x_mps * sin + y_mps * cos
    return east_m + x_mps * dt_s, north_m + y_mps * dt_s, x_mps, y_mps


@kernel
def predict(state: Record, time_s: float) -> None:
    """Carry the track forward. A report from the past is taken as of now."""
    dt_s = time_s - state.time_s
    if dt_s <= 0.0:
        return
    mean, covariance = state.mean, state.covariance
    mean[0], mean[1], mean[2], mean[3] = motion_at(state, time_s)
    for axis in range(2):
        for other in range(4):
            covariance[axis, other] += covariance[axis + 2, other] * dt_s
    for axis in range(2):
        for other in range(4):
            covariance[other, axis] += covariance[other, axis + 2] * dt_s
    noise = (_ACCELERATION_M2_PER_S3 + state.unrest_m2_per_s3) * dt_s
    for axis in range(2):
        covariance[axis, axis] += noise * dt_s * dt_s / 3.0
        covariance[axis, axis + 2] += noise * dt_s / 2.0
        covariance[axis + 2, axis] += noise * dt_s / 2.0
        covariance[axis + 2, axis + 2] += noise
    state.time_s = time_s


@kernel
def update_position(
    state: Record, time_s: float, east_m: float, north_m: float, along_m: float, across_m: float, axis_rad: float
) -> float:
    """Take in a position. Returns how likely it was, on a scale that only serves to compare filters."""
    predict(state, time_s)
    x, y = math.cos(axis_rad), math.sin(axis_rad)
    along, across, area_m2 = _surprise(state, 0, east_m, north_m, x, y, along_m, across_m)
    state.lean_east += _LEAN_GAIN * (along * x - across * y - state.lean_east)
    state.lean_north += _LEAN_GAIN * (along * y + across * x - state.lean_north)
    if (state.lean_east**2 + state.lean_north**2) * (2.0 - _LEAN_GAIN) / _LEAN_GAIN > _MANOEUVRE_CHI2:
        miss_m = norm(east_m - state.mean[0], north_m - state.mean[1])
        open_up(state, miss_m, min(miss_m / _MANOEUVRE_TIME_S, UNKNOWN_SPEED_MPS))
    _absorb(state, 0, east_m, north_m, x, y, along_m)
    _absorb(state, 0, east_m, north_m, -y, x, across_m)
    return math.exp(-0.5 * min(along * along + across * across, _WILDEST_CHI2)) / area_m2


@kernel
def velocity_change(
    state: Record, time_s: float, speed_mps: float, course_rad: float, speed_sigma_mps: float, course_sigma_rad: float
) -> float:
    """By how much a speed and course over ground differ from the track's, or 0 if noise explains it."""
    predict(state, time_s)
    x, y = math.cos(course_rad), math.sin(course_rad)
    across_mps = max(speed_mps * course_sigma_rad, speed_sigma_mps)
    along, across, _ = _surprise(state, 2, speed_mps * x, speed_mps * y, x, y, speed_sigma_mps, across_mps)
    if along * along + across * across <= _MANOEUVRE_CHI2:
        return 0.0
    return norm(speed_mps * x - state.mean[2], speed_mps * y - state.mean[3])


@kernel
def update_velocity(
    state: Record, speed_mps: float, course_rad: float, speed_sigma_mps: float, course_sigma_rad: float
) -> None:
    """Take in a speed and course over ground."""
    x, y = math.cos(course_rad), math.sin(course_rad)
    _absorb(state, 2, speed_mps * x, speed_mps * y, x, y, speed_sigma_mps)
    _absorb(state, 2, speed_mps * x, speed_mps * y, -y, x, max(speed_mps * course_sigma_rad, speed_sigma_mps))


@kernel
def estimate(state: Record, time_s: float, track: Record) -> None:
    """Write the motion predicted to `time_s`, and its uncertainty, into a TRACK."""
    dt_s, covariance = max(time_s - state.time_s, 0.0), state.covariance
    track.east_m, track.north_m, track.v_east_mps, track.v_north_mps = motion_at(state, time_s)
    track.position_sigma_m = math.sqrt(0.5 * (spread(state, 0, 0, dt_s) + spread(state, 1, 1, dt_s)))
    noise = (_ACCELERATION_M2_PER_S3 + state.unrest_m2_per_s3) * dt_s
    track.velocity_sigma_mps = math.sqrt(0.5 * (covariance[2, 2] + covariance[3, 3]) + noise)


@kernel
def copy(state: Record, other: Record) -> None:
    """Make a filter the same as another."""
    state.time_s, state.lean_east, state.lean_north = other.time_s, 0.0, 0.0
    state.turn_radps, state.turn_ends_s = other.turn_radps, other.turn_ends_s
    state.unrest_m2_per_s3 = other.unrest_m2_per_s3
    for row in range(4):
        state.mean[row] = other.mean[row]
        for column in range(4):
            state.covariance[row, column] = other.covariance[row, column]


@kernel
def blend(state: Record, other: Record, share: float) -> None:
    """Make a filter the mixture of itself and `share` of another, which stands at the same time."""
    mean, theirs, rest = state.mean, other.mean, 1.0 - share
    for row in range(4):
        for column in range(4):
            apart = (mean[row] - theirs[row]) * (mean[column] - theirs[column])
            mixed = rest * (state.covariance[row, column] + share * apart) + share * other.covariance[row, column]
            state.covariance[row, column] = mixed
    for row in range(4):
        mean[row] = rest * mean[row] + share * theirs[row]
    state.time_s, state.lean_east, state.lean_north = other.time_s, 0.0, 0.0


@kernel
def _ellipse(along_m: float, across_m: float, axis_rad: float) -> tuple[float, float, float]:
    """The east-east, east-north and north-north covariances of an error ellipse."""
    x, y = math.cos(axis_rad), math.sin(axis_rad)
    along, across = along_m**2 + _LEAST_VARIANCE, across_m**2 + _LEAST_VARIANCE
    return along * x * x + across * y * y, (along - across) * x * y, along * y * y + across * x * x


@kernel
def spread(state: Record, row: int, column: int, dt_s: float) -> float:
    """One element of the position covariance, `dt_s` ahead."""
    covariance = state.covariance
    coupling = covariance[row, column + 2] + covariance[row + 2, column]
    noise = (_ACCELERATION_M2_PER_S3 + state.unrest_m2_per_s3) * dt_s / 3.0 if row == column else 0.0
    return covariance[row, column] + dt_s * (coupling + dt_s * (covariance[row + 2, column + 2] + noise))


@kernel
def _innovation(
    state: Record, first: int, east: float, north: float, x: float, y: float, sigma: float
) -> tuple[float, float]:
    """The innovation along (x, y) of the position (`first` = 0) or velocity (2), and its variance."""
    covariance, second = state.covariance, first + 1
    variance = x * x * covariance[first, first] + y * y * covariance[second, second] + sigma * sigma + _LEAST_VARIANCE
    variance += 2.0 * x * y * covariance[first, second]
    return x * (east - state.mean[first]) + y * (north - state.mean[second]), variance


@kernel
def _surprise(
    state: Record, first: int, east: float, north: float, x: float, y: float, along_sigma: float, across_sigma: float
) -> tuple[float, float, float]:
    """The innovation along and across (x, y) in standard deviations, and the product of those."""
    along, along_variance = _innovation(state, first, east, north, x, y, along_sigma)
    across, across_variance = _innovation(state, first, east, north, -y, x, across_sigma)
    along_sigma, across_sigma = math.sqrt(along_variance), math.sqrt(across_variance)
    return along / along_sigma, across / across_sigma, along_sigma * across_sigma


@kernel
def _absorb(state: Record, first: int, east: float, north: float, x: float, y: float, sigma: float) -> None:
    """A scalar Kalman update along (x, y)."""
    innovation, variance = _innovation(state, first, east, north, x, y, sigma)
    covariance, second = state.covariance, first + 1
    shared = (
        x * covariance[0, first] + y * covariance[0, second],
        x * covariance[1, first] + y * covariance[1, second],
        x * covariance[2, first] + y * covariance[2, second],
        x * covariance[3, first] + y * covariance[3, second],
    )
    for row in range(4):
        state.mean[row] += shared[row] * innovation / variance
        for column in range(row + 1):
            covariance[row, column] -= shared[row] * shared[column] / variance
            covariance[column, row] = covariance[row, column]


@kernel
def open_up(state: Record, position_m: float, velocity_mps: float) -> None:
    """Add to the uncertainty, so that the next reports count for more."""
    state.lean_east = state.lean_north = 0.0
    for axis in range(2):
        state.covariance[axis, axis] += position_m**2
        state.covariance[axis + 2, axis + 2] += velocity_mps**2
