"""Whole routes over an area or a chart, by the planner that the boat uses, checked against the exact geometry."""

import math
import threading
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import numpy.typing as npt
import shapely

from rlca.errors import InputError
from rlca.navigation.area import Area
from rlca.navigation.planning import PLANNING, plan_on, start_plan
from rlca.navigation.route_cost import LEAST_ROOM_M, ROOM_M, TERMS, least_room, set_terms
from rlca.navigation.route_search import FOUND, TOO_LARGE
from rlca.sensing.frame import LocalFrame
from rlca.state import Floats, Record, blank
from rlca.vessel.description import Vessel
from rlca.vessel.heading_control import turning_radius

_TURNING_ROOM_M = 5.0
_ARC_POINTS = 9
_workspaces = threading.local()


class NoRouteError(InputError):
    """There is no safe way. If one was looked for, `place` is where it ends, in metres east and north."""

    def __init__(self, message: str, place: Floats | None = None) -> None:
        super().__init__(message)
        self.place = place

    def located(self, frame: LocalFrame) -> str:
        """The message, with the place."""
        if self.place is None:
            return str(self)
        lat, lon = frame.to_geodetic(*self.place)
        return f"{self} (see latitude {lat:.5f}, longitude {lon:.5f})"


class PlannedRoute(NamedTuple):
    """`points` are rows of east and north, and `given` are the indices of those that the caller gave."""

    points: Floats
    given: list[int]

    @property
    def length_m(self) -> float:
        return float(np.hypot(*np.diff(self.points, axis=0).T).sum())


def plan_route(
    area: Area, waypoints: npt.ArrayLike, vessel: Vessel | None, speed_mps: float, names: list[str] | None = None
) -> PlannedRoute:
    """The way through all the waypoints, in still water with no ships. `names` say what to call them in an error.

    Without a vessel, it is for one that turns on the spot.
    """
    waypoints = np.array(waypoints, float).reshape(-1, 2)
    names = names or [f"waypoint {number}" for number in range(1, len(waypoints) + 1)]
    for name, waypoint in zip(names, waypoints, strict=True):
        if objection := area.objection(*waypoint):
            raise NoRouteError(f"{area.name}: {name} is {objection}")
    terms = blank(TERMS)
    set_terms(terms, 0, turning_radius(vessel.hull(), float(speed_mps)) if vessel else 0.0, float(speed_mps))
    points, given = [waypoints[0]], [0]
    for (start, goal), (origin, destination) in zip(pairwise(waypoints), pairwise(names), strict=True):
        outcome, line = _plan(area, terms, start, goal)
        fault = _why_not(area, outcome, line, goal) if outcome != FOUND else _fault(area, terms, line)
        if fault:
            raise NoRouteError(f"{area.name}: no route from {origin} to {destination}: {fault[0]}", fault[1])
        points.extend(line[1:])
        given.append(len(points) - 1)
    return PlannedRoute(np.array(points), given)


def check_route(area: Area, waypoints: Floats, vessel: Vessel | None, speed_mps: float) -> None:
    """Refuse a waypoint where the boat may not be, and a leg that leaves the water with no way round."""
    area.check_waypoints(waypoints)
    legs = shapely.linestrings(np.stack([waypoints[:-1], waypoints[1:]], 1))
    for leg in np.flatnonzero(~shapely.covers(area.water, legs)):
        plan_route(area, waypoints[leg : leg + 2], vessel, speed_mps, [f"waypoint {leg + 1}", f"waypoint {leg + 2}"])


def shortest_way(area: Area, start: npt.ArrayLike, goal: npt.ArrayLike) -> Floats | None:
    """The corners of the shortest way that keeps 15 m off every danger, if there is one. An end may have less room."""
    terms = blank(TERMS, least_m=ROOM_M, room_m=ROOM_M, speed_mps=1.0, length_only=True)
    outcome, line = _plan(area, terms, np.asarray(start, float), np.asarray(goal, float))
    return line if outcome == FOUND and terms["ends"][1, 2] > 0 else None


def shortest_m(area: Area, start: npt.ArrayLike, goal: npt.ArrayLike) -> float:
    """The length of `shortest_way`, or infinity."""
    line = shortest_way(area, start, goal)
    return math.inf if line is None else PlannedRoute(line, []).length_m


def as_sailed(points: Floats, radius_m: float) -> Floats:
    """A polyline with each corner rounded as the hull turns it."""
    places = points[:, 0] + 1j * points[:, 1]
    track = [places[0]]
    for before, corner, after in zip(places, places[1:], places[2:], strict=False):
        turn_rad = float(np.angle((after - corner) * np.conj(corner - before)))
        heading = np.exp(1j * np.angle(corner - before))
        inward = 1j * heading * math.copysign(radius_m, turn_rad)
        centre = corner - heading * radius_m * math.tan(abs(turn_rad) / 2) + inward
        track.extend(centre - inward * np.exp(1j * np.linspace(0, turn_rad, _ARC_POINTS)))
    return np.array([*track, places[-1]]).view(float).reshape(-1, 2)


def _plan(area: Area, terms: Record, start: Floats, goal: Floats) -> tuple[int, Floats]:
    if not hasattr(_workspaces, "planning"):
        _workspaces.planning = blank(PLANNING)
    planning = _workspaces.planning
    start_plan(planning, terms, area.shore, *start, *goal)
    plan_on(planning, terms, area.shore)
    return int(planning["outcome"]), planning["line"]["points"][: planning["line"]["count"]].copy()


def _why_not(area: Area, outcome: int, line: Floats, goal: Floats) -> tuple[str, Floats]:
    parts = shapely.get_parts(area.water)
    if not (shapely.intersects_xy(parts, *line[0]) & shapely.intersects_xy(parts, *goal)).any():
        return "no safe water joins them", line[-1]
    if outcome == TOO_LARGE:
        return "the search grew past its limit; add a waypoint between them", line[-1]
    return f"every way between them is under {2 * LEAST_ROOM_M + 2:g} m wide somewhere", line[-1]


def _fault(area: Area, terms: Record, line: Floats) -> tuple[str, Floats] | None:
    """The search reads a grid, so the water's own polygon has the last word."""
    radius_m = terms["radius_m"]
    for track, room_m, cause in (
        (line, LEAST_ROOM_M, "the only way passes too near a danger"),
        (as_sailed(line, radius_m), _TURNING_ROOM_M, f"the way bends too tightly for turns of {radius_m:.0f} m radius"),
    ):
        way = shapely.LineString(track)
        if shapely.dwithin(area.edge, way, room_m - 0.1):
            # Near an end that has little room itself, less will do.
            places = shapely.get_coordinates(shapely.segmentize(way, 2.0))
            needed_m = [0.95 * min(room_m, least_room(terms, *place)) for place in places]
            for place in places[shapely.dwithin(area.edge, shapely.points(places), needed_m)][:1]:
                return cause, place
    return None
