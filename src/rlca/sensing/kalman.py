"""The steps of a small Kalman filter, in place, on a record with a `mean`, a `covariance` and room for a `gain`."""

import math
from typing import Any

import numpy as np

from rlca.compiled import kernel
from rlca.state import Floats, Record, layout


def belief(size: int) -> np.dtype[Any]:
    """The record for `size` states. `weights` say how much of each state the next reading holds."""
    return layout("", mean=("f8", size), covariance=("f8", (size, size)), weights=("f8", size), gain=("f8", size))


@kernel
def restart(state: Record, index: int, mean: float, sigma: float) -> None:
    """Set one state, and forget how it went with the others."""
    for other in range(len(state.mean)):
        state.covariance[index, other] = state.covariance[other, index] = 0.0
    state.mean[index], state.covariance[index, index] = mean, sigma * sigma


@kernel
def add(state: Record, index: int, source: int, factor: float) -> None:
    """Add `factor` times one state to another, or to itself."""
    covariance: Floats = state.covariance
    state.mean[index] += factor * state.mean[source]
    for other in range(len(state.mean)):
        covariance[index, other] += factor * covariance[source, other]
    for other in range(len(state.mean)):
        covariance[other, index] += factor * covariance[other, source]


@kernel
def turn_doubt(state: Record, first: int, second: int, angle_rad: float) -> None:
    """Rotate the covariance of two states that make a vector, and leave their mean."""
    x, y = state.mean[first], state.mean[second]
    add(state, first, second, -math.tan(0.5 * angle_rad))
    add(state, second, first, math.sin(angle_rad))
    add(state, first, second, -math.tan(0.5 * angle_rad))
    state.mean[first], state.mean[second] = x, y


@kernel
def doubt(state: Record) -> float:
    """The variance of what the `weights` add up. Call this before `correct`."""
    variance = 0.0
    for row in range(len(state.mean)):
        shared = 0.0
        for column in range(len(state.mean)):
            shared += state.covariance[row, column] * state.weights[column]
        state.gain[row] = shared
        variance += state.weights[row] * shared
    return variance


@kernel
def correct(state: Record, innovation: float, variance: float) -> None:
    """Take in a reading that is `innovation` from the expected. `variance` is the doubt plus the reading's noise."""
    for row in range(len(state.mean)):
        weight = state.gain[row] / variance
        state.mean[row] += weight * innovation
        for column in range(row + 1):
            state.covariance[row, column] -= weight * state.gain[column]
            state.covariance[column, row] = state.covariance[row, column]
