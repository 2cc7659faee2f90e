"""Laying out scenarios with complex numbers: east is real and north is imaginary."""

import cmath
import math


def towards(compass_deg: float, size: float = 1.0) -> complex:
    """The vector of that length in a compass direction."""
    return cmath.rect(size, math.radians(90.0 - compass_deg))


def compass(vector: complex) -> float:
    """The compass direction of a vector, in degrees from 0 to 360."""
    return math.degrees(math.atan2(vector.real, vector.imag)) % 360.0


def place(point: complex) -> dict[str, float]:
    """A point as a scenario's fields, to the centimetre."""
    return {"east_m": round(point.real * 100) / 100, "north_m": round(point.imag * 100) / 100}


def fix(time_s: float, point: complex) -> tuple[float, float, float]:
    """One row of a timed track."""
    return time_s, round(point.real * 100) / 100, round(point.imag * 100) / 100
