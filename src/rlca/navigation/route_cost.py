"""What a way through the water costs, in metres: its length, and more where a sailor would rather not go."""

import math

from rlca.compiled import kernel
from rlca.geometry import clamp, closest_within, norm, wrap
from rlca.navigation.shore import Shores, clearance_at, nearest_edge
from rlca.navigation.zones import in_fairway, in_lane
from rlca.state import Floats, Record, layout

MOST_SHIPS = 48
LEAST_ROOM_M, ROOM_M, OPEN_WATER_M = 10.0, 15.0, 80.0
"""A route never comes nearer a danger than the first, keeps the second wherever the water allows, and up to the third
where that costs little."""

TERMS = layout(
    "least_m room_m ample_m radius_m speed_mps drift_east_mps drift_north_mps",
    ends=("f8", (2, 3)),
    at_rest=("f8", (MOST_SHIPS, 5)),
    ships="i8",
    water="i8",
    samples="i8",
    length_only="?",
)
"""What a route is judged by. `radius_m` is that of the hull's turns, and `ends` has the east, north and clearance of
the start and the goal. The first `ships` rows of `at_rest` each have a line, as east, north and its extent in both, and
the distance to keep from it. `samples` counts the work done. With `length_only`, only `least_m` matters."""

# Each is the cost of a metre, beyond the metre itself.
_NEAR_SHORE_M2 = 160.0  # 0.7 at 15 m from a danger, 0.15 at 30 m, and 0.02 at 60 m.
_CRAMPED, _TOO_NEAR = 2.5, 200.0  # For each metre short of the room, and of the least room.
_IN_FAIRWAY, _CROSSING_FAIRWAY, _WRONG_SIDE = 0.08, 1.2, 3.0
_CROSSING_LANE, _AGAINST_LANE, _BESIDE_LANE = 0.15, 6.0, 0.3
_IN_DOMAIN, _NEAR_SHIP = 40.0, 0.6

_EDGE_M, _BESIDE_FAIRWAY_M, _BESIDE_LANE_M = 3.0, 25.0, 100.0
_FAIRWAY_SPACING_M, _LANE_SPACING_M, _SHIP_SPACING_M, _WIDEST_SPACING_M = 25.0, 50.0, 12.0, 5000.0
_SHIP_ROOM_M = 35.0
_SAMPLE_SHARE = 0.6
_BETWEEN_SAMPLES = 1.05  # A danger can be this many times nearer than the samples on either side say.
CORNER_M, _PLAIN_CORNER_M = 12.0, 0.3


@kernel
def set_terms(terms: Record, water: int, radius_m: float, speed_mps: float) -> None:
    """The terms that the boat sails by, in still water."""
    terms.water, terms.radius_m, terms.speed_mps, terms.length_only = water, radius_m, speed_mps, False
    terms.least_m, terms.room_m, terms.ample_m = LEAST_ROOM_M, ROOM_M, OPEN_WATER_M
    terms.drift_east_mps = terms.drift_north_mps = 0.0


@kernel
def set_end(terms: Record, shores: Shores, end: int, east_m: float, north_m: float) -> None:
    terms.ends[end, 0], terms.ends[end, 1] = east_m, north_m
    terms.ends[end, 2] = clearance_at(shores, terms.water, east_m, north_m)


@kernel
def least_room(terms: Record, east_m: float, north_m: float) -> float:
    """The clearance that a route must have at a place. It is less near an end that itself has less."""
    least_m = terms.least_m
    for end in range(2):
        if terms.ends[end, 2] < terms.least_m + 1.0:
            away_m = norm(east_m - terms.ends[end, 0], north_m - terms.ends[end, 1])
            least_m = min(least_m, max(0.9 * terms.ends[end, 2] + 0.1 * away_m, 1.0))
    return least_m


@kernel
def cost_at(
    terms: Record, shores: Shores, east_m: float, north_m: float, clear_m: float, x: float, y: float
) -> tuple[float, float]:
    """The cost of a metre along the unit vector (x, y) at a place of known clearance, and the distance within which
    nothing new can be met."""
    terms.samples += 1
    cost, spacing_m = 1.0, min(clear_m, _WIDEST_SPACING_M)
    if clear_m < _BETWEEN_SAMPLES * terms.least_m:
        cost += _TOO_NEAR * max(_BETWEEN_SAMPLES * least_room(terms, east_m, north_m) - clear_m, 0.0)
    if terms.length_only:
        return cost, spacing_m
    cost += max(_NEAR_SHORE_M2 / max(clear_m, 5.0) ** 2 - _NEAR_SHORE_M2 / terms.ample_m**2, 0.0)
    cost += _CRAMPED * max(terms.room_m + 1.0 - clear_m, 0.0)
    for zone in range(shores.grids[terms.water].first_zone, shores.grids[terms.water].end_zone):
        inside_m, flow_rad = clearance_at(shores, zone, east_m, north_m), shores.grids[zone].flow_rad
        if math.isnan(flow_rad):
            spacing_m = min(spacing_m, max(abs(inside_m), _FAIRWAY_SPACING_M))
            if inside_m > -_BESIDE_FAIRWAY_M:
                cost += _fairway_cost(shores, zone, east_m, north_m, inside_m, x, y)
        else:
            spacing_m = min(spacing_m, max(abs(inside_m), _LANE_SPACING_M))
            if inside_m > -_BESIDE_LANE_M:
                astray, against = in_lane(flow_rad, _heading(terms, x, y))
                beside = _BESIDE_LANE * (1.0 + inside_m / _BESIDE_LANE_M) * against
                cost += _CROSSING_LANE * astray + _AGAINST_LANE * against if inside_m > 0.0 else beside
    for ship in range(terms.ships):
        room_m = room_from_ship(terms, ship, east_m, north_m)
        spacing_m = min(spacing_m, max(abs(room_m), _SHIP_SPACING_M))
        if room_m < _SHIP_ROOM_M:
            cost += _NEAR_SHIP * (1.0 - max(room_m, 0.0) / _SHIP_ROOM_M) ** 2
            cost += _IN_DOMAIN * clamp((3.0 - room_m) / 10.0, 0.0, 3.0)
    return cost, spacing_m


@kernel
def _fairway_cost(
    shores: Shores, zone: int, east_m: float, north_m: float, inside_m: float, x: float, y: float
) -> float:
    """It fades outside the edge, since a boat that runs along that is soon inside."""
    if inside_m < _EDGE_M:
        x_m, y_m = nearest_edge(shores, zone, east_m, north_m)
        step = (inside_m - _EDGE_M) / (inside_m + math.copysign(1e-6, inside_m))
        east_m, north_m = east_m + x_m * step, north_m + y_m * step
    crossing, wrong_side = in_fairway(shores, zone, east_m, north_m, x, y)
    share = min(1.0 + inside_m / _BESIDE_FAIRWAY_M, 1.0) ** 2
    return share * (_IN_FAIRWAY + _CROSSING_FAIRWAY * crossing + _WRONG_SIDE * wrong_side)


@kernel
def room_from_ship(terms: Record, ship: int, east_m: float, north_m: float) -> float:
    row = terms.at_rest[ship]
    return closest_within(row[0] - east_m, row[1] - north_m, row[2], row[3], 1.0)[0] - row[4]


@kernel
def _heading(terms: Record, x: float, y: float) -> float:
    """Rule 10(c) speaks of the heading, which a tide turns away from the course."""
    across = (terms.drift_north_mps * x - terms.drift_east_mps * y) / terms.speed_mps
    return math.atan2(y, x) - math.asin(clamp(across, -0.8, 0.8))


@kernel
def leg_cost(terms: Record, shores: Shores, ax: float, ay: float, bx: float, by: float, most: float) -> float:
    """The cost of a straight leg. It is infinite if the leg leaves the water, or would cost more than `most`."""
    length_m = norm(bx - ax, by - ay)
    x, y = (bx - ax) / (length_m + 1e-9), (by - ay) / (length_m + 1e-9)
    total = run_m = step_m = last = 0.0
    while True:
        east_m, north_m = ax + x * run_m, ay + y * run_m
        clear_m = clearance_at(shores, terms.water, east_m, north_m)
        cost, spacing_m = cost_at(terms, shores, east_m, north_m, clear_m, x, y)
        total += 0.5 * (last + cost) * step_m
        if not (clear_m > 0.0 and total + length_m - run_m <= most):
            return math.inf
        if run_m >= length_m:
            return total
        step_m, last = min(max(_SAMPLE_SHARE * spacing_m, 0.5), length_m - run_m + 1e-9), cost
        run_m += step_m


@kernel
def corner_cost(terms: Record, shores: Shores, points: Floats, index: int) -> float:
    """Each corner costs a little, and more if the hull's turn would not fit between its legs or would cut a danger."""
    east_m, north_m = points[index, 0], points[index, 1]
    ax, ay = points[index - 1, 0] - east_m, points[index - 1, 1] - north_m
    bx, by = points[index + 1, 0] - east_m, points[index + 1, 1] - north_m
    before_m, after_m = norm(ax, ay), norm(bx, by)
    if before_m == 0.0 or after_m == 0.0:
        return 0.0
    if terms.length_only:
        return _PLAIN_CORNER_M
    half_rad = 0.5 * min(abs(wrap(math.atan2(by, bx) - math.atan2(-ay, -ax))), 2.8)
    cost = CORNER_M + 4.0 * max(terms.radius_m * math.tan(half_rad) - 0.5 * min(before_m, after_m), 0.0)
    inward_x, inward_y = ax / before_m + bx / after_m, ay / before_m + by / after_m
    cut = terms.radius_m * (1.0 / math.cos(half_rad) - 1.0) / (norm(inward_x, inward_y) + 1e-9)
    clear_m = clearance_at(shores, terms.water, east_m + inward_x * cut, north_m + inward_y * cut)
    return cost + 10.0 * max(terms.room_m - clear_m, 0.0) + 100.0 * max(terms.least_m - clear_m, 0.0)
