"""Verdicts on tracks that are drawn by hand, in water whose every distance is known."""

import numpy as np
import pytest
from shapely import LineString, Point, box

from rlca.evaluation.scoring import score
from rlca.navigation.chart_geojson import as_geojson
from rlca.simulation.fleet import Voyage
from rlca.simulation.plane import compass
from rlca.simulation.scenario import Scenario
from rlca.simulation.waters import plane_at

PLANE = plane_at(56, 4)
CHART = as_geojson(
    [
        (box(-3000, -3000, 3000, 3000), {"role": "water"}),
        (LineString([(-3000, 0), (-1000, 0)]), {"role": "land"}),
        (box(-100, -2000, 100, 2000), {"role": "fairway"}),
        (Point(500, 0), {"role": "mark"}),
        (box(1000, -2000, 2000, 2000), {"role": "traffic_lane", "flow_deg": 0}),
        (box(2400, -100, 2600, 100), {"role": "keep_out"}),
    ],
    PLANE,
    "chart",
)


def verdict(start, goal, *targets, **water):
    """On a straight run at 5 m/s."""
    start, goal = complex(*start), complex(*goal)
    own = {"east_m": start.real, "north_m": start.imag, "heading_deg": compass(goal - start), "speed_mps": 5}
    fields = {"own": own, "route": [{"east_m": goal.real, "north_m": goal.imag}], "origin": {"lat": 56, "lon": 4}}
    fields["targets"] = [{"id": number, **target} for number, target in enumerate(targets, 1)]
    times_s = np.arange(abs(goal - start) / 5)
    places = start + (goal - start) / abs(goal - start) * 5 * times_s
    track = np.column_stack(np.broadcast_arrays(times_s, places.real, places.imag, own["heading_deg"], 5, 0))
    return score(Scenario.model_validate(fields | (water or {"chart": CHART})), Voyage(track, 0, 0))


@pytest.mark.parametrize(
    ("start", "goal", "faults"),
    [
        ((-1100, -302), (-1100, 300), ["aground"]),  # Through a wall, between two rows of the track.
        ((-997, -300), (-997, 300), ["aground"]),
        ((-995, -300), (-995, 300), []),
        ((509, -300), (509, 300), ["too_close_to_a_mark"]),
        ((511, -300), (511, 300), []),
        ((2500, -300), (2500, 300), ["left_the_area"]),
        ((-50, -300), (-50, 300), ["9a_starboard_side"]),
        ((50, 300), (50, -300), ["9a_starboard_side"]),
        ((-50, -200), (-50, 200), []),  # For 80 s only.
        ((50, -300), (50, 300), []),
        ((-120, -300), (-120, 300), []),
        ((-300, 0), (300, 100), []),
        ((1500, 300), (1500, -300), ["10_lane"]),
        ((1100, -300), (1700, 300), ["10_lane"]),
        ((1400, -300), (1600, 300), []),
        ((900, 0), (2100, 200), []),
    ],
)
def test_the_water_and_its_rules(start, goal, faults):
    assert list(verdict(start, goal).faults) == faults


@pytest.mark.parametrize(("after_s", "is_impeded"), [(80, True), (125, False), (-60, False)])
def test_crossing_a_fairway_ahead_of_a_ship(after_s, is_impeded):
    due_s = 70 + after_s
    ship = {"length_m": 60, "track": [[due_s - 300, 50, -1800], [due_s + 300, 50, 1800]]}
    assert verdict((-300, 0), (300, 0), ship).faults == ("9b_not_impede",) * is_impeded


@pytest.mark.parametrize(
    ("ship", "least_m"),
    [
        ({"heading_deg": 0}, 20 + 120 / 12),
        ({"heading_deg": 90}, 60 + 20 + 120 / 12),
        ({}, 60 + 20 + 120 / 12),
        ({"speed_mps": 1, "course_deg": 180}, 15 + 60),
        ({"status": "mark", "length_m": 3}, 10),
    ],
)
def test_the_room_owed_to_a_ship_follows_her_hull(ship, least_m):
    for off_m, faults in (least_m - 1, ("too_close",)), (least_m + 1, ()):
        judged = verdict((-600, 500), (-600, 1500), {"east_m": off_m - 600, "north_m": 1000, "length_m": 120} | ship)
        assert judged.faults == faults
        assert (judged.margin < 1) == bool(faults)


@pytest.mark.parametrize(("east_m", "is_judged"), [(40, False), (400, True)])
def test_a_turn_to_starboard_is_asked_for_only_where_there_is_room(east_m, is_judged):
    area = as_geojson([(box(-500, -500, east_m, 2000), {})], PLANE, "area")
    ship = {"east_m": 0, "north_m": 1500, "course_deg": 180, "speed_mps": 5}
    judged = verdict((0, 0), (0, 1500), ship, area=area)
    assert ("8_16_early_and_apparent" in judged.faults, judged.unjudged) == (is_judged, not is_judged)
