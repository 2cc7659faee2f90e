"""DNV's traffic-situation JSON (schema 0.2) as a scenario. The boat takes the own ship's place, route and speed."""

from itertools import pairwise
from pathlib import Path
from typing import Any

from pydantic import AliasChoices, AliasPath, ConfigDict, Field
from pydantic.alias_generators import to_camel

from rlca import documents
from rlca.errors import InputError
from rlca.simulation.plane import compass, towards
from rlca.simulation.scenario import MAX_DIRECT_TIME_S, MAX_TARGETS, MAX_WAYPOINTS, time_limit_s
from rlca.units import KNOT_MPS

# Words of AIS's navigational statuses that give a vessel the right of way (Rule 18).
_PRIVILEGES = {
    "sailing": "sailing",
    "fishing": "fishing",
    "not under command": "restricted",
    "restricted": "restricted",
    "constrained": "restricted",
}


class _Part(documents.Document):
    """DNV's files hold much that has no bearing here, so unknown keys pass."""

    model_config = ConfigDict(alias_generator=to_camel, extra="ignore", coerce_numbers_to_str=True)


class _Position(_Part):
    lat: float = Field(ge=-90, le=90)
    lon: float = Field(ge=-180, le=360)


class _Leg(_Part):
    sog: float | None = Field(
        default=None, ge=0, validation_alias=AliasChoices(AliasPath("data", "sog", "value"), "sog")
    )


class _Waypoint(_Part):
    position: _Position
    leg: _Leg = _Leg()


class _Initial(_Part):
    position: _Position | None = None
    sog: float | None = Field(default=None, ge=0)
    cog: float | None = None
    heading: float | None = None
    nav_status: str = ""


class _Dimensions(_Part):
    length: float | None = None
    a: float = 0.0
    b: float = 0.0


class _Static(_Part):
    name: str | None = None
    dimensions: _Dimensions = _Dimensions()


class _Ship(_Part):
    initial: _Initial = _Initial()
    waypoints: list[_Waypoint] = Field(default=[], max_length=MAX_WAYPOINTS)
    static: _Static = _Static()


class _Situation(_Part):
    title: str = ""
    own_ship: _Ship
    target_ships: list[_Ship] = Field(max_length=MAX_TARGETS)


def is_situation(content: Any) -> bool:
    """Whether a file's content is DNV's and not ours."""
    return isinstance(content, dict) and any(documents.bare(str(key)) in ("ownship", "targetships") for key in content)


def convert(content: Any, path: Path) -> dict[str, Any]:
    """The fields of a scenario, on the plane that touches the Earth at the own ship's start."""
    from pyproj import Proj

    situation = documents.validate(_Situation, content, path)
    if len(situation.own_ship.waypoints) < 2:
        raise InputError(f"{path}: ownShip.waypoints: needs a start and at least one more")
    origin = situation.own_ship.waypoints[0].position
    project = Proj(proj="ortho", ellps="WGS84", lat_0=origin.lat, lon_0=origin.lon)

    def lay_out(ship: _Ship, field: str) -> tuple[list[complex], list[float], float]:
        """A ship's corners, her speed on each leg, and her first course."""
        positions: list[_Position | None] = [waypoint.position for waypoint in ship.waypoints]
        positions = positions or [ship.initial.position]
        corners = [complex(*project(position.lon, position.lat)) for position in positions if position]
        if not corners:
            raise InputError(f"{path}: {field}: needs waypoints or initial.position")
        if max(map(abs, corners)) > 1e6:
            raise InputError(f"{path}: {field}.waypoints: over 1,000 km from the own ship's start")
        speeds = _leg_speeds(ship)
        course_deg = compass(corners[1] - corners[0]) if corners[1:] else _first(ship.initial.cog, ship.initial.heading)
        if not speeds or (course_deg is None and speeds[0]):
            raise InputError(f"{path}: {field}: needs waypoints with leg.sog, or initial.sog and initial.cog")
        return corners, speeds, course_deg or 0.0

    corners, speeds, course_deg = lay_out(situation.own_ship, "ownShip")
    if not speeds[0]:
        raise InputError(f"{path}: ownShip.waypoints[0].leg.sog: must be above 0")
    return {
        "description": situation.title,
        "own": {**_point(corners[0]), "heading_deg": course_deg, "speed_mps": speeds[0]},
        "route": [_point(corner) for corner in corners[1:]],
        "targets": [
            {"id": index + 1, **_particulars(ship), **_motion(*lay_out(ship, f"targetShips[{index}]"))}
            for index, ship in enumerate(situation.target_ships)
        ],
    }


def _first(*values: float | None) -> float | None:
    return next((value for value in values if value is not None), None)


def _point(corner: complex) -> dict[str, float]:
    return {"east_m": corner.real, "north_m": corner.imag}


def _leg_speeds(ship: _Ship) -> list[float]:
    """A waypoint's `leg` leads up to it, but the first waypoint's is the opening speed. A gap keeps the last speed."""
    stated = [waypoint.leg.sog for waypoint in ship.waypoints]
    knots = _first(*stated[:1], ship.initial.sog, *stated[1:2])
    if knots is None:
        return []
    speeds = [knots * KNOT_MPS]
    for knots in stated[2:]:
        speeds.append(speeds[-1] if knots is None else knots * KNOT_MPS)
    return speeds


def _particulars(ship: _Ship) -> dict[str, Any]:
    size, says = ship.static.dimensions, ship.initial.nav_status.lower().replace("_", " ")
    return {
        "name": ship.static.name,
        "length_m": size.length or size.a + size.b or None,
        "status": next((status for words, status in _PRIVILEGES.items() if words in says), None),
    }


def _motion(corners: list[complex], speeds: list[float], course_deg: float) -> dict[str, Any]:
    """A steady course for one leg, else a timed track. Either way she holds on past her last waypoint."""
    if len(corners) <= 2 or not speeds[0]:
        return {**_point(corners[0]), "course_deg": course_deg, "speed_mps": speeds[0]}
    times, points, velocity = [0.0], [corners[0]], 0j
    for (start, end), speed_mps in zip(pairwise(corners), speeds, strict=True):
        if start == end:
            continue
        velocity = towards(compass(end - start), speed_mps)
        if not speed_mps:
            break
        times.append(times[-1] + abs(end - start) / speed_mps)
        points.append(end)
    onward_s = time_limit_s(MAX_DIRECT_TIME_S) / max(1.0, abs(velocity) / 20)  # Keeps a fast ship on the plane.
    times.append(times[-1] + onward_s)
    points.append(points[-1] + velocity * onward_s)
    return {"track": [(time_s, point.real, point.imag) for time_s, point in zip(times, points, strict=True)]}
