"""The first kernels of scoring: samples of the boat's track, and how near she comes to each ship.

Vectors are complex numbers, east real and north imaginary, so `a * b.conjugate()` holds the parts of `a` along `b`
(real) and to port of it (imaginary).
"""

import math

import numpy as np

from rlca.compiled import kernel
from rlca.state import Floats, Record, Records, layout

SAMPLE_S = 0.2

SAMPLE = layout("time_s heading_deg speed_mps", position="c16", ahead="c16", drift="c16")
"""The boat at one moment. `heading_deg` counts on past a full turn, and `ahead` is its unit vector."""

PASSING = layout("safe_distance_m closest_m closest_s", position="c16")
"""One ship's passing. The safe distance is given; `position` is hers at the closest point."""

_SMOOTHING_S = 2.0  # Waves swing the bow without turning the boat.
_DRIFT_S = 60.0


@kernel
def turn_deg(from_deg: float, to_deg: float) -> float:
    """The shorter turn, positive to starboard."""
    return (to_deg - from_deg + 180.0) % 360.0 - 180.0


@kernel
def compass_deg(vector: complex) -> float:
    return math.degrees(math.atan2(vector.real, vector.imag))


@kernel
def unit(heading_deg: float) -> complex:
    return complex(math.sin(math.radians(heading_deg)), math.cos(math.radians(heading_deg)))


@kernel
def square(vector: complex) -> float:
    return vector.real * vector.real + vector.imag * vector.imag


@kernel
def approach(offset: complex, closing: complex) -> tuple[float, float]:
    """The DCPA, and the TCPA, which is negative once past."""
    tcpa_s = -(offset * closing.conjugate()).real / max(square(closing), 1e-9)
    return math.sqrt(square(offset + closing * tcpa_s)), tcpa_s


@kernel
def motion(fixes: Floats, row: int, time_s: float) -> tuple[int, complex, complex]:
    """A ship's row, position and velocity. She runs straight between `fixes`, which are searched from `row` on."""
    while row + 2 < len(fixes) and fixes[row + 1, 0] <= time_s:
        row += 1
    last = min(row + 1, len(fixes) - 1)
    start, per_s = complex(fixes[row, 1], fixes[row, 2]), 1.0 / max(fixes[last, 0] - fixes[row, 0], 1e-9)
    velocity = (complex(fixes[last, 1], fixes[last, 2]) - start) * per_s
    return row, start + velocity * (time_s - fixes[row, 0]), velocity


def samples_of(track: Floats, *, smoothed: bool) -> Records:
    """SAMPLEs from the rows of a track. With `smoothed`, waves are taken out and the drift is found."""
    samples = np.empty(math.ceil(track[-1, 0] / SAMPLE_S) + 1, SAMPLE)
    _sample(track, smoothed, samples)
    return samples


@kernel
def _sample(track: Floats, smoothed: bool, samples: Records) -> None:
    gain = SAMPLE_S / _SMOOTHING_S if smoothed else 1.0
    row, row_deg, heading_deg, speed_mps = 0, track[0, 3], track[0, 3], track[0, 4]
    lead, drift = 0, 0j
    for index in range(len(samples)):
        time_s = min(index * SAMPLE_S, track[-1, 0])
        while row + 2 < len(track) and track[row + 1, 0] <= time_s:
            row_deg += turn_deg(track[row, 3], track[row + 1, 3])
            row += 1
        # The drift's mean runs ahead by as much as it lags.
        while smoothed and lead + 1 < len(track) and track[lead, 0] < time_s + _DRIFT_S:
            before, after = track[lead], track[lead + 1]
            through_water = unit(before[3] + turn_deg(before[3], after[3]) / 2) * (before[4] + after[4]) / 2
            set_by = complex(after[1] - before[1], after[2] - before[2]) - through_water * (after[0] - before[0])
            drift += (set_by - drift * (after[0] - before[0])) / max(
                min(after[0], _DRIFT_S), after[0] - before[0], 1e-9
            )
            lead += 1
        before, after = track[row], track[min(row + 1, len(track) - 1)]
        part = (time_s - before[0]) / max(after[0] - before[0], 1e-9)
        heading_deg += gain * (row_deg + part * turn_deg(before[3], after[3]) - heading_deg)
        speed_mps += gain * (before[4] + part * (after[4] - before[4]) - speed_mps)

        now = samples[index]
        now.time_s, now.heading_deg, now.speed_mps = time_s, heading_deg, speed_mps
        now.position = complex(before[1] + part * (after[1] - before[1]), before[2] + part * (after[2] - before[2]))
        now.ahead, now.drift = unit(heading_deg), drift


@kernel
def watch(samples: Records, fixes: Floats, passing: Record) -> None:
    """Fill in `passing` for a ship that is absent outside the span of her `fixes` (time, east, north)."""
    least_square, row = math.inf, 0
    for now in samples:
        if fixes[0, 0] <= now.time_s <= fixes[-1, 0]:
            row, position, _ = motion(fixes, row, now.time_s)
            if square(position - now.position) < least_square:
                least_square, passing.closest_s, passing.position = (
                    square(position - now.position),
                    now.time_s,
                    position,
                )
    passing.closest_m = math.sqrt(least_square)


@kernel
def first_within(samples: Records, fixes: Floats, range_m: float) -> float:
    """When the ship is first nearer than `range_m`."""
    row = 0
    for now in samples:
        if fixes[0, 0] <= now.time_s <= fixes[-1, 0]:
            row, position, _ = motion(fixes, row, now.time_s)
            if square(position - now.position) < range_m * range_m:
                return float(now.time_s)
    return math.inf
