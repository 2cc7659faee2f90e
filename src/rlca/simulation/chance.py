"""Random numbers for kernels. Each boat draws from a stream of its own, so a run is the same in any batch."""

import math

import numpy as np

from rlca.compiled import kernel
from rlca.state import Record


@kernel
def uniform(boat: Record) -> float:
    """The next number in (0, 1), by SplitMix64. NumPy's generators cannot live in a record, one to a boat."""
    boat.random += np.uint64(0x9E3779B97F4A7C15)
    bits = (boat.random ^ (boat.random >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return (((bits ^ (bits >> np.uint64(31))) >> np.uint64(12)) + 0.5) / 2.0**52


@kernel
def noise(boat: Record, sigma: float) -> float:
    """A Gaussian error."""
    if sigma == 0.0:
        return 0.0
    return sigma * math.sqrt(-2.0 * math.log(uniform(boat))) * math.cos(math.tau * uniform(boat))


@kernel
def wander(boat: Record, error: float, sigma: float, share: float) -> float:
    """A slow error of size `sigma`, one step on. The step is `share` of the time over which it changes."""
    return error * (1.0 - share) + noise(boat, sigma * math.sqrt(share * (2.0 - share)))
