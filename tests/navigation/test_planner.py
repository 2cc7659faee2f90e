import math

import numpy as np
import pytest
import shapely

from rlca.navigation.area import Area
from rlca.navigation.chart import Chart, Lane
from rlca.navigation.planner import NoRouteError, as_sailed, plan_route, shortest_m
from rlca.navigation.planning import PLANNING, plan_on, start_plan
from rlca.navigation.route_cost import TERMS, set_terms
from rlca.navigation.shore import clearance_at, join_shores
from rlca.state import blank
from rlca.vessel.description import load_vessel

LANXIN = load_vessel("lanxin")
SEA = shapely.box(-3000, -3000, 3000, 3000)


def charted(*land, water=SEA, **layers):
    return Area([], [], "chart", Chart(water - shapely.union_all(land), shapely.union_all(land), water, **layers))


def wall(gap_m, at_m=700):
    return shapely.box(-3000, -10, at_m, 10), shapely.box(at_m + gap_m, -10, 3000, 10)


def way(area, *waypoints, vessel=LANXIN):
    return shapely.LineString(plan_route(area, waypoints, vessel, 4.0).points)


def headings_in(zone, line):
    """The yaw in degrees, every 10 m of a line's way through a zone."""
    points = shapely.get_coordinates(line.segmentize(10))
    steps = np.diff(points, axis=0)[shapely.contains_xy(zone, *points[1:].T)]
    return np.degrees(np.arctan2(steps[:, 1], steps[:, 0]))


def test_open_water_is_crossed_straight():
    route = plan_route(charted(), [(0, 0), (900, 0), (900, 700)], LANXIN, 4.0)
    assert route.points.tolist() == [[0, 0], [900, 0], [900, 700]] and route.given == [0, 1, 2]


def test_the_shortest_way_round_a_circle_is_two_tangents_and_an_arc():
    area, radius_m = charted(shapely.Point(0, 0).buffer(300, 64)), 315
    exact_m = 2 * math.sqrt(800**2 - radius_m**2) + radius_m * (math.pi - 2 * math.acos(radius_m / 800))
    assert exact_m <= shortest_m(area, (-800, 0), (800, 0)) < 1.005 * exact_m
    line = way(area, (-800, 0), (800, 0))
    assert line.length < 1.04 * exact_m and len(line.coords) <= 5 and area.edge.distance(line) > 25


@pytest.mark.parametrize("at_m", [-1203.7, 0, 411.3, 700])
def test_a_narrow_gap_is_found_and_taken_in_the_middle(at_m):
    area = charted(*wall(24, at_m))
    assert area.edge.distance(way(area, (-200, -900), (100, 900))) > 10
    assert shortest_m(area, (-200, -900), (100, 900)) == math.inf


@pytest.mark.parametrize(
    ("land", "goal", "cause"),
    [
        (wall(16), (0, 900), "under 22 m wide"),
        (wall(-1), (0, 900), "no safe water joins them"),
        (wall(100), (0, 0), "waypoint 2 is on land"),
        (wall(100), (0, 4000), "waypoint 2 is off the chart"),
    ],
)
def test_it_says_why_there_is_no_route(land, goal, cause):
    with pytest.raises(NoRouteError, match=cause):
        way(charted(*land), (0, -900), goal)


def test_a_bend_that_the_hull_cannot_turn_is_refused():
    area = charted(water=shapely.LineString([(0, 0), (500, 0), (0, 150)]).buffer(20))
    ship = LANXIN.model_copy(update={"k_per_s": 0.03, "t_s": 5.0})
    with pytest.raises(NoRouteError, match="bends too tightly"):
        way(area, (0, 0), (0, 150), vessel=ship)


def test_a_corner_is_sailed_as_an_arc():
    track = shapely.LineString(as_sailed(np.array([(0.0, 0), (100, 0), (100, -100)]), 20))
    assert track.length == pytest.approx(160 + 10 * math.pi, abs=0.1)


def test_an_end_by_the_shore_is_reached():
    area = charted(shapely.box(-500, -100, 500, 100))
    line = way(area, (0, -104), (30, 105))
    assert area.water.contains(line) and line.length < 1500


def test_a_rock_by_the_goal_is_not_brushed():
    for north_m in range(-12, 13, 3):
        area = charted(shapely.Point(-30, north_m).buffer(1))
        assert area.edge.distance(way(area, (-900, 0), (0, 0))) > 14


def test_a_wide_gap_is_worth_a_detour():
    area = charted(shapely.box(-3000, -20, -12, 20), shapely.box(12, -20, 300, 20))
    assert way(area, (0, -300), (0, 300)).bounds[2] > 315


def test_a_passage_of_a_hundred_miles():
    random = np.random.default_rng(1)
    islands = shapely.buffer(shapely.points(random.uniform((4e3, -2e4), (18e4, 2e4), (400, 2))), 1500, quad_segs=3)
    area = charted(*islands, water=shapely.box(-1e3, -2e4, 19e4, 2e4))
    line = way(area, (0, 0), (185e3, 0))
    assert line.length < 1.1 * 185e3 and area.edge.distance(line) > 15


@pytest.mark.parametrize("seed", range(12))
def test_routes_among_random_rocks_keep_their_room(seed):
    random = np.random.default_rng(seed)
    rocks = shapely.buffer(shapely.points(random.uniform(-600, 600, (150, 2))), random.uniform(1, 45, 150), quad_segs=2)
    area = charted(*rocks, water=shapely.box(-800, -600, 800, 600))
    line = way(area, (-720, 0), (720, 0))
    assert area.water.contains(line) and area.edge.distance(line) >= 10
    assert line.length < 1.25 * shortest_m(area, (-720, 0), (720, 0))


@pytest.mark.parametrize("north", [1, -1])
def test_a_channel_is_run_on_its_starboard_side(north):
    channel = shapely.box(-100, -3000, 100, 3000)
    line = way(charted(water=channel, fairways=channel), (-60 * north, -2000 * north), (-60 * north, 2000 * north))
    assert (line & shapely.box(-100 * north, -3000, 0, 3000)).length < 250
    assert 20 < north * line.interpolate(0.5, normalized=True).x < 85


def test_a_fairway_is_crossed_briskly():
    line = way(charted(fairways=shapely.box(-3000, -100, 3000, 100)), (-1500, -600), (1500, 600))
    assert (line & shapely.box(-3000, 0, 3000, 100)).length < 120  # Straight, 270 m would be in its port half.


@pytest.mark.parametrize("goal", [(2000, 1500), (-2000, 1500), (2500, 300)])
def test_a_lane_is_followed_or_crossed_at_right_angles(goal):
    lane = shapely.box(-3000, -500, 3000, 500)
    yaws_deg = headings_in(lane, way(charted(lanes=(Lane(lane, 0.0),)), (0, -1500), goal))
    assert ((abs(yaws_deg) > 15) & (abs(yaws_deg - 90) > 8)).sum() <= 5 < len(yaws_deg)


def test_joined_waters_keep_their_numbers_and_their_zones():
    lanes = (Lane(shapely.box(0, 0, 900, 900), 1.0), Lane(shapely.box(-900, 0, 0, 900), 2.0))
    areas = charted(lanes=lanes[:1]), charted(shapely.box(-9, -9, 9, 9)), charted(lanes=lanes)
    shores = join_shores([area.shore for area in areas])
    assert [clearance_at(shores, water, 0.0, 0.0) > 0 for water in range(3)] == [True, False, True]
    flows = [shores.grids["flow_rad"][grid["first_zone"] : grid["end_zone"]].tolist() for grid in shores.grids[:3]]
    assert flows == [[1.0], [], [1.0, 2.0]]


def test_a_plan_made_in_slices_is_the_same():
    area, lines, calls = charted(*wall(40)), [], []
    for size in 0, 200:
        planning, terms = blank(PLANNING, slice=size), blank(TERMS)
        set_terms(terms, 0, 20.0, 4.0)
        start_plan(planning, terms, area.shore, 0.0, -900.0, 0.0, 900.0)
        calls.append(next(call for call in range(1, 10_000) if plan_on(planning, terms, area.shore)))
        lines.append(planning["line"]["points"][: planning["line"]["count"]].tolist())
    assert lines[0] == lines[1] and calls[0] == 1 and calls[1] > 10
