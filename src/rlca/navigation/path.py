"""The boat's own way to the next waypoint: when it is planned, and where she joins it after leaving it."""

import math

from rlca.colregs.roles import CLEAR_DISTANCES, KNOWN_VELOCITY_MPS
from rlca.compiled import kernel
from rlca.geometry import closest_within, nearest_part, norm
from rlca.navigation.route_cost import CORNER_M, MOST_SHIPS, ROOM_M, TERMS, leg_cost, set_end
from rlca.navigation.route_search import FOUND
from rlca.navigation.route_smoothing import towards
from rlca.navigation.shore import Shores, free_run
from rlca.navigation.stationary_targets import at_rest
from rlca.state import Record, Records, Role, layout

MOST_CORNERS = 64

PATH = layout(
    "goal_east_m goal_north_m aim_east_m aim_north_m planned_s review_s waiting_rad left_m behind_m progress_s",
    **dict.fromkeys(("count", "next", "plans", "blockers"), "i8"),
    **dict.fromkeys(("is_planning", "is_cut", "is_narrow", "is_refused", "has_no_way", "is_stalled"), "?"),
    points=("f8", (MOST_CORNERS, 2)),
    cost_to_go=("f8", (MOST_CORNERS,)),
    beyond_m=("f8", (MOST_CORNERS,)),
    terms=TERMS,
)
"""`count` points lead to the goal. The boat steers for the aim, which is point `next` or a place on the leg to it.

`plans` counts the plans made, and `blockers` sums the ids of the ships at rest that the last could not clear. A path
`is_cut` if it had too many corners to hold, and `is_narrow` unless it is known to keep the usual room.
It `is_refused` once the guard has kept her out of narrows. `behind_m` is the ground lost since the last progress, at
`progress_s`.
"""

_SHIP_SIGHT_M = 3000.0
_SHIP_MARGIN_M = 4.0
_ON_TRACK_M, _FAR_OFF_M = 5.0, 300.0
_OFF_TRACK_PER_M2 = 1 / 2000  # From 100 m off, she joins the track at about 12°.
_KEEP_AIM_M = 5.0
_DEAR_RATE, _DEAR_M = 2.5, 150.0
_QUIET_DISTANCES = 4.0


@kernel
def adopt(path: Record, planning: Record, shores: Shores) -> None:
    """Take up a finished plan."""
    points, line = path.points, planning.line
    path.count, path.is_cut = min(line.count, MOST_CORNERS - 1), line.count >= MOST_CORNERS
    for index in range(path.count):
        points[index, 0], points[index, 1] = line.points[index, 0], line.points[index, 1]
    if planning.outcome != FOUND or path.terms.ends[1, 2] <= 0.0 or path.is_cut:
        points[path.count, 0], points[path.count, 1] = path.goal_east_m, path.goal_north_m
        path.count += 1
    path.cost_to_go[path.count - 1] = path.beyond_m[path.count - 1] = 0.0
    for index in range(path.count - 2, 0, -1):
        length_m = towards(points, index, index + 1)[2]
        cost = leg_cost(
            path.terms, shores, points[index, 0], points[index, 1], points[index + 1, 0], points[index + 1, 1], math.inf
        )
        path.cost_to_go[index] = path.cost_to_go[index + 1] + CORNER_M + (cost if cost < math.inf else length_m)
        path.beyond_m[index] = path.beyond_m[index + 1] + length_m
    path.is_narrow = False
    for index in range(path.count - 1):
        x, y, length_m = towards(points, index, index + 1)
        room_m = ROOM_M - 1.0
        path.is_narrow |= (
            free_run(shores, path.terms.water, points[index, 0], points[index, 1], x, y, length_m, room_m) < length_m
        )
    path.has_no_way, path.is_planning, path.plans = planning.outcome != FOUND, False, path.plans + 1
    aim_at_corner(path, 1)


@kernel
def aim_at_corner(path: Record, index: int) -> None:
    path.next, path.aim_east_m, path.aim_north_m = index, path.points[index, 0], path.points[index, 1]


@kernel
def note_ships(terms: Record, own: Record, tracks: Records, encounters: Records) -> None:
    """Make the nearest ships at rest part of the terms."""
    terms.ships = 0
    for index in range(len(tracks)):
        track, encounter = tracks[index], encounters[index]
        if not _lies_at_rest(track, encounter):
            continue
        row, farthest_m = terms.ships if terms.ships < MOST_SHIPS else -1, encounter.range_m
        for other in range(MOST_SHIPS if row < 0 else 0):
            range_m = norm(terms.at_rest[other, 0] - own.east_m, terms.at_rest[other, 1] - own.north_m)
            row, farthest_m = (other, range_m) if range_m > farthest_m else (row, farthest_m)
        if row >= 0:
            ship, terms.ships = terms.at_rest[row], max(terms.ships, row + 1)
            ship[0], ship[1] = track.east_m + encounter.bow_east_m, track.north_m + encounter.bow_north_m
            ship[2], ship[3], ship[4] = encounter.long_east_m, encounter.long_north_m, _berth(track, encounter)


@kernel
def blockers(path: Record, own: Record, tracks: Records, encounters: Records) -> int:
    """The sum of the ids of the ships at rest that the rest of the path passes too near."""
    total = 0
    for index in range(len(tracks)):
        track, encounter = tracks[index], encounters[index]
        east_m, north_m = own.east_m, own.north_m
        for corner in range(path.next - 1, path.count if _lies_at_rest(track, encounter) else 0):
            to_east_m, to_north_m = path.aim_east_m, path.aim_north_m
            if corner >= path.next:
                to_east_m, to_north_m = path.points[corner, 0], path.points[corner, 1]
            x_m, y_m = track.east_m + encounter.bow_east_m - east_m, track.north_m + encounter.bow_north_m - north_m
            back = east_m - to_east_m, north_m - to_north_m
            x_m, y_m = nearest_part(x_m, y_m, encounter.long_east_m, encounter.long_north_m, *back, 1.0)
            miss_m, share = closest_within(x_m, y_m, *back, 1.0)
            if share > 0.0 and miss_m < _berth(track, encounter) - 1.0:
                total += track.id
                break
            east_m, north_m = to_east_m, to_north_m
    return total


@kernel
def _lies_at_rest(track: Record, encounter: Record) -> bool:
    is_known = not track.tentative and track.velocity_sigma_mps < KNOWN_VELOCITY_MPS
    return is_known and encounter.range_m < _SHIP_SIGHT_M and at_rest(track) > 0.8


@kernel
def _berth(track: Record, encounter: Record) -> float:
    return CLEAR_DISTANCES * encounter.safe_distance_m + _SHIP_MARGIN_M + min(2.0 * track.position_sigma_m, 15.0)


@kernel
def rejoin(path: Record, own: Record, encounters: Records, shores: Shores) -> bool:
    """Aim at the best place to join the present leg or the next. Returns whether that will do, or a new plan is due."""
    terms, points = path.terms, path.points
    short_m, off_m = _beside(path, own, path.next)
    if off_m < _ON_TRACK_M and short_m < towards(points, path.next - 1, path.next)[2] + _ON_TRACK_M:
        aim_at_corner(path, path.next)
        return True
    set_end(terms, shores, 0, own.east_m, own.north_m)
    # While there is a vessel to keep a steady course for, only dangers and the rules bring her back early.
    weight = _OFF_TRACK_PER_M2 * _is_quiet(encounters)
    best, first = _via(path, own, shores, path.next, path.aim_east_m, path.aim_north_m, weight, math.inf)
    best -= _KEEP_AIM_M
    for leg in range(path.next, min(path.next + 2, path.count - path.is_cut)):
        (x, y, length_m), (short_m, aside_m) = towards(points, leg - 1, leg), _beside(path, own, leg)
        on_m = 0.7 * max(aside_m, terms.radius_m)
        while True:
            back_m = min(max(short_m - on_m, 0.0), length_m)
            back_m *= back_m > 2.0 * terms.radius_m
            east_m, north_m = points[leg, 0] - x * back_m, points[leg, 1] - y * back_m
            cost, cost_there = _via(path, own, shores, leg, east_m, north_m, weight, best)
            if cost < best:
                best, first, path.next, path.aim_east_m, path.aim_north_m = cost, cost_there, leg, east_m, north_m
            if not back_m > 0.0:
                break
            on_m *= 2.5
    aim_m = norm(path.aim_east_m - own.east_m, path.aim_north_m - own.north_m)
    return first < _DEAR_RATE * aim_m + _DEAR_M and _beside(path, own, path.next)[1] < _FAR_OFF_M


@kernel
def _via(
    path: Record, own: Record, shores: Shores, leg: int, east_m: float, north_m: float, weight: float, most: float
) -> tuple[float, float]:
    """The cost to the goal by way of a place on a leg, and the cost to that place."""
    corner_x, corner_y, off_m = path.points[leg, 0], path.points[leg, 1], _beside(path, own, leg)[1]
    rest_m, there_m = norm(corner_x - east_m, corner_y - north_m), norm(east_m - own.east_m, north_m - own.north_m)
    cost = path.cost_to_go[leg] + CORNER_M * (rest_m > 0.0) + 0.5 * weight * off_m * there_m
    first = leg_cost(path.terms, shores, own.east_m, own.north_m, east_m, north_m, most - cost - rest_m)
    if first < math.inf and rest_m > 0.0:
        cost += leg_cost(path.terms, shores, east_m, north_m, corner_x, corner_y, most - cost - first)
    return cost + first, first


@kernel
def _beside(path: Record, own: Record, leg: int) -> tuple[float, float]:
    """How far the boat is short of a leg's end, and off its line."""
    x, y, _ = towards(path.points, leg - 1, leg)
    x_m, y_m = path.points[leg, 0] - own.east_m, path.points[leg, 1] - own.north_m
    return x_m * x + y_m * y, abs(x_m * y - y_m * x)


@kernel
def _is_quiet(encounters: Records) -> bool:
    for encounter in encounters:
        is_near = encounter.tcpa_s > 0.0 and abs(encounter.dcpa_m) < _QUIET_DISTANCES * encounter.safe_distance_m
        if encounter.heeded and encounter.role != Role.STATIONARY and (is_near or encounter.role != Role.NONE):
            return False
    return True
