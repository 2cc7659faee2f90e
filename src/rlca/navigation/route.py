"""What a route file says, whatever its format."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from rlca.errors import InputError
from rlca.navigation.leg_options import PLAIN, LegOptions
from rlca.state import Floats
from rlca.units import wrap_longitude

MAX_WAYPOINTS = 100_000

LatLon = tuple[float, float]


class Fence(NamedTuple):
    """The boat stays inside every `inside` polygon and outside the others. Corners are latitude and longitude."""

    corners_deg: Sequence[LatLon]
    inside: bool


@dataclass(frozen=True, eq=False)
class Route:
    """`points_deg` has a row of latitude and longitude for each of `options`."""

    points_deg: Floats
    options: tuple[LegOptions, ...]
    home_deg: LatLon | None = None
    returns_home: bool = False
    home_mps: float | None = None
    """The speed of that return."""
    holds_at_end: bool = False
    """Whether the file itself asks for that, whatever the boat would otherwise do."""
    fences: tuple[Fence, ...] = ()


class Listed(NamedTuple):
    """One of a file's routes, with latitudes and longitudes as the file spells them."""

    name: str
    points: list[tuple[Any, Any]]
    options: Sequence[LegOptions] = ()


def number(value: Any) -> float:
    """NaN for what is none. Programs set to some languages write a decimal comma."""
    try:
        return float(str(value).replace(",", "."))
    except ValueError:
        return np.nan


def position(where: str, lat: Any, lon: Any) -> LatLon:
    lat_deg, lon_deg = number(lat), number(lon)
    if not (abs(lat_deg) <= 90 and abs(lon_deg) <= 360):
        raise InputError(f"{where}: latitude {lat!r:.40} and longitude {lon!r:.40} must be degrees within ±90 and ±360")
    return lat_deg, wrap_longitude(lon_deg)


def route_of(file: Path, listed: Listed, **more: Any) -> Route:
    """Check the waypoints, and leave out any that only repeats the one before."""
    if not 0 < len(listed.points) <= MAX_WAYPOINTS:
        raise InputError(
            f"{file}: {len(listed.points):,} waypoints: a route has 1, up to the limit of {MAX_WAYPOINTS:,}"
        )
    points: list[LatLon] = []
    kept: list[LegOptions] = []
    for row, point in enumerate(listed.points):
        place = position(f"{file}: waypoint {row + 1}", *point)
        options = listed.options[row] if listed.options else PLAIN
        if options.hold_s or not points or place != points[-1]:
            points.append(place)
            kept.append(options)
    return Route(np.array(points), tuple(kept), **more)
