"""One of DNV's traffic situations as a scenario. The boat takes the own ship's place, route and speed."""

import cmath
import math
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from rlca import documents
from rlca.errors import InputError
from rlca.simulation.formats.dnv_schema import Environment, Position, Ship, Situation
from rlca.simulation.plane import compass, towards
from rlca.simulation.scenario import MAX_DIRECT_TIME_S, time_limit_s
from rlca.units import KNOT_MPS, NAUTICAL_MILE_M

# The numbers of AIS's navigational statuses that give a vessel the right of way, by their telling words.
_STATUS_CODES = {"not under command": 2, "restricted": 3, "constrained": 4, "fishing": 7, "sailing": 8}
_ROUTELESS_S = 3 * 3600  # How long DNV's generator sails a ship that has no waypoint ahead.
_ARC_STEP_RAD = math.radians(5)


class _Passage(NamedTuple):
    corners: list[complex]
    speeds_mps: list[float]
    """On each leg, and one at least."""
    course_deg: float


def convert(content: Any, path: Path) -> dict[str, Any]:
    """The fields of a scenario, on the plane that touches the Earth at the own ship's start."""
    from pyproj import Proj

    situation = documents.validate(Situation, content, path)
    origin = _positions(situation.own_ship, f"{path}: ownShip")[0]
    project = Proj(proj="ortho", ellps="WGS84", lat_0=origin.lat, lon_0=origin.lon)

    def lay_out(ship: Ship, where: str) -> _Passage:
        corners = [complex(*project(position.lon, position.lat)) for position in _positions(ship, where)]
        if max(map(abs, corners)) > 1e6:
            raise InputError(f"{where}.waypoints: over 1,000 km from the own ship's start")
        speeds = _leg_speeds(ship)
        course_deg = compass(corners[1] - corners[0]) if corners[1:] else _first(ship.initial.cog, ship.initial.heading)
        if not speeds or (course_deg is None and speeds[0]):
            raise InputError(f"{where}: needs waypoints with leg.sog, or initial.sog and initial.cog")
        return _Passage(corners, speeds, course_deg or 0.0)

    (start, *route), (speed_mps, *_), course_deg = lay_out(situation.own_ship, f"{path}: ownShip")
    if not speed_mps:
        raise InputError(f"{path}: ownShip.waypoints[0].leg.sog: must be above 0")
    targets = []
    for index, ship in enumerate(situation.target_ships):
        passage = lay_out(ship, f"{path}: targetShips[{index}]")
        start_s = ship.static.init_delay - situation.own_ship.static.init_delay
        targets.append({"id": index + 1, **_particulars(ship), **_motion(_with_turns(passage, ship), start_s)})
    return {
        "description": situation.title,
        "own": {**_point(start), "heading_deg": course_deg, "speed_mps": speed_mps},
        "route": [_point(corner) for corner in route or [start + towards(course_deg, speed_mps * _ROUTELESS_S)]],
        "current": _current(situation.environment, path),
        "targets": targets,
    }


def _first(*values: float | None) -> float | None:
    return next((value for value in values if value is not None), None)


def _point(corner: complex) -> dict[str, float]:
    return {"east_m": corner.real, "north_m": corner.imag}


def _positions(ship: Ship, where: str) -> list[Position]:
    """Her waypoints. An initial position takes the place of the first."""
    positions = [waypoint.position for waypoint in ship.waypoints]
    if ship.initial.position:
        positions[:1] = [ship.initial.position]
    if not positions:
        raise InputError(f"{where}: needs waypoints or initial.position")
    return positions


def _leg_speeds(ship: Ship) -> list[float]:
    """A waypoint's `leg` leads up to it, but the generator gives the first the opening speed. A gap keeps the last."""
    stated = [waypoint.leg.sog for waypoint in ship.waypoints]
    knots = _first(*stated[:2], ship.initial.sog)
    if knots is None:
        return []
    speeds = [knots * KNOT_MPS]
    for knots in stated[2:]:
        speeds.append(speeds[-1] if knots is None else knots * KNOT_MPS)
    return speeds


def _current(environment: Environment, path: Path) -> dict[str, float] | None:
    if not environment.current_speed:
        return None
    if environment.current_direction is None:
        raise InputError(f"{path}: environment.currentDirection: is required with a currentSpeed")
    return {"towards_deg": environment.current_direction, "speed_mps": environment.current_speed}


def _particulars(ship: Ship) -> dict[str, Any]:
    from rlca.sensing.nmea.ais import NAVIGATION_STATUS

    size, says = ship.static.dimensions, ship.initial.nav_status.lower().replace("_", " ")
    code = next((code for words, code in _STATUS_CODES.items() if words in says or says == str(code)), None)
    status = NAVIGATION_STATUS[code].name.lower() if code else None
    return {"name": ship.static.name, "length_m": size.length or size.a + size.b or None, "status": status}


def _with_turns(passage: _Passage, ship: Ship) -> _Passage:
    """Each corner that has a turn radius becomes an arc, sailed at the speed of the leg before it."""
    if len(passage.corners) <= 2 or ship.static.path_type.lower() == "linear":
        return passage
    corners, speeds = passage.corners[:1], []
    for index, waypoint in enumerate(ship.waypoints[1:-1]):
        before, corner, after = passage.corners[index : index + 3]
        arc = _arc(before, corner, after, waypoint.turn_radius * NAUTICAL_MILE_M)
        corners += arc
        speeds += [passage.speeds_mps[index]] * len(arc)
    return _Passage([*corners, passage.corners[-1]], [*speeds, passage.speeds_mps[-1]], passage.course_deg)


def _arc(before: complex, corner: complex, after: complex, radius_m: float) -> list[complex]:
    """Points on the circle that touches both legs. It is tightened if it would take over half of either."""
    inward, outward = corner - before, after - corner
    turn_rad = cmath.phase(outward * inward.conjugate())
    slope = math.tan(abs(turn_rad) / 2)
    lead_m = min(radius_m * slope, abs(inward) / 2, abs(outward) / 2)
    if lead_m < 1.0:
        return [corner]
    ahead = inward / abs(inward)
    entry, to_centre = corner - ahead * lead_m, ahead * 1j * math.copysign(lead_m / slope, turn_rad)
    steps = math.ceil(abs(turn_rad) / _ARC_STEP_RAD)
    return [entry + to_centre * (1 - cmath.rect(1, turn_rad * step / steps)) for step in range(steps + 1)]


def _motion(passage: _Passage, start_s: float) -> dict[str, Any]:
    """A steady course for one leg from time 0, else a timed track. Either way she holds on past her last waypoint."""
    corners, speeds, course_deg = passage
    if not start_s and (len(corners) <= 2 or not speeds[0]):
        return {**_point(corners[0]), "course_deg": course_deg, "speed_mps": speeds[0]}
    times, points, velocity = [start_s], [corners[0]], towards(course_deg, speeds[0])
    for (start, end), speed_mps in zip(pairwise(corners), speeds, strict=False):
        if abs(end - start) < 1e-3:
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
