"""The boat finds her own way: in the batched world, and through the decision stage."""

import math

import numpy as np
import pytest
import shapely
from stages import decider, sail

from rlca.cli import main
from rlca.decision.policies.policy import load_policy
from rlca.errors import InputError
from rlca.navigation.area import Area
from rlca.navigation.chart_geojson import as_geojson
from rlca.navigation.mission import Mission
from rlca.navigation.route_file import load_route
from rlca.sensing.frame import LocalFrame
from rlca.simulation.scenario import Scenario
from rlca.state import ENCOUNTER, OWN, TRACK, blank
from rlca.vessel.description import load_vessel

LANXIN, FRAME = load_vessel("lanxin"), LocalFrame(-33, 151)
SEA, ISLAND = shapely.box(-2000, -2000, 2000, 3000), shapely.box(-300, 300, 200, 600)


def chart(water=SEA, *land, **roles):
    shapes = [(water, "water"), *((each, "land") for each in land), *((each, role) for role, each in roles.items())]
    return as_geojson([(shape, {"role": role}) for shape, role in shapes], FRAME, "chart.geojson")


def sailed(chart, *route, policy="vo", targets=(), throttle=True, **more):
    fields = {"own": {"east_m": 0, "north_m": 0, "heading_deg": 0, "speed_mps": 4}, "origin": {"lat": -33, "lon": 151}}
    fields["route"] = [{"east_m": east_m, "north_m": north_m} for east_m, north_m in route]
    fields["targets"] = [{"id": number, **target} for number, target in enumerate(targets, 1)]
    track = sail(
        [Scenario.model_validate(fields | {"chart": chart} | more)], load_policy(policy), LANXIN, throttle=throttle
    )[0].track
    assert math.dist(track[-1, 1:3], route[-1]) <= 30
    return shapely.LineString(track[:, 1:3])


def decision_at(stage, time_s, east_m=0.0, north_m=0.0):
    own = blank(OWN, time_s=time_s, east_m=east_m, north_m=north_m, v_east_mps=4.0)
    return stage.decide(own, np.zeros(0, TRACK), np.zeros(0, ENCOUNTER))


@pytest.mark.parametrize("tide_mps", [0, 1.5])
def test_she_rounds_an_island_and_comes_back(tide_mps):
    current = {"towards_deg": 250, "speed_mps": tide_mps}
    track = sailed(chart(SEA, ISLAND), (0, 900), (-100, 0), current=current)
    assert track.distance(ISLAND) > 15 and track.distance(shapely.Point(0, 900)) < 30 and track.length < 2500


def test_she_finds_her_way_out_of_a_bay():
    bay = shapely.LineString([(-200, -400), (-200, 300), (200, 300), (200, -600)]).buffer(20)
    track = sailed(chart(SEA, bay), (0, 700))
    assert track.distance(bay) > 12 and track.bounds[0] < -220 and track.bounds[2] < 200


@pytest.mark.parametrize("throttle", [True, False])
def test_she_threads_a_winding_creek(throttle):
    bends = [(0, -50), (0, 150), (40, 200), (40, 260), (-10, 310), (-10, 380), (50, 440), (50, 700)]
    creek = shapely.LineString(bends).buffer(13.5)
    assert sailed(chart(creek), (50, 600), throttle=throttle).distance(creek.boundary) > 7


def test_a_ship_at_rest_in_one_gap_sends_her_through_the_other():
    wall = shapely.box(-2000, 500, 2000, 540) - shapely.box(-35, 0, 35, 900) - shapely.box(300, 0, 370, 900)
    moored = {"east_m": 0, "north_m": 520, "length_m": 40, "heading_deg": 90}
    assert sailed(chart(SEA, wall), (0, 1000), targets=[moored]).intersects(shapely.box(310, 500, 360, 540))


def test_after_overtaking_she_goes_back_to_her_side_of_the_channel():
    channel = shapely.box(-200, -500, 50, 4000)
    slow = {"east_m": 10, "north_m": 250, "speed_mps": 1.5, "length_m": 10}
    track = sailed(chart(channel, fairway=channel), (0, 3000), targets=[slow])
    assert track.bounds[0] < -25
    assert (track & shapely.box(-200, -500, -75, 4000)).length < 300


def test_the_whole_way_is_shown_and_waypoints_keep_their_numbers():
    stage = decider(load_policy("vo"), LANXIN, [(0, 900), (-100, 0)], 4.0, Area([SEA], [ISLAND]))
    first = decision_at(stage, 0.0)
    shown = first.planned_route.reshape(-1, 2)
    assert len(shown) > 4 and shapely.LineString(shown).distance(ISLAND) > 15
    assert shown[[0, -1]].tolist() == [[0, 0], [-100, 0]] and [0, 900] in shown.tolist()
    assert not len(decision_at(stage, 1.0).planned_route)
    assert decision_at(stage, 2.0, *shown[1]).waypoint == 0
    second = decision_at(stage, 3.0, 0, 890)
    assert (
        second.waypoint == 1
        and second.planned_route.tolist() == shown[shown.tolist().index([0, 900]) :].ravel().tolist()
    )


@pytest.mark.parametrize("area", [None, Area([SEA], [ISLAND])], ids=["open sea", "island"])
def test_no_progress_is_an_alarm_until_she_gains_ground(area):
    stage = decider(load_policy("vo"), LANXIN, [(0, 900)], 4.0, area)

    def alarm(*time_and_place):
        decision_at(stage, *time_and_place)
        return stage.readiness(has_picture=True).alarm

    assert not any(alarm(time_s, 0, -10 * (time_s % 20 > 0)) for time_s in range(0, 301, 10))
    assert "no progress" in alarm(310, 0, 0)
    assert not alarm(320, 30, 50)


def test_a_waypoint_that_cannot_be_reached_is_refused_or_an_alarm():
    wall = shapely.box(-2000, 400, 2000, 450)
    route_deg = np.column_stack(FRAME.to_geodetic(np.zeros(2), np.array([0.0, 900.0])))
    area = as_geojson([(SEA, {"role": "operating_area"}), (wall.buffer(9), {"role": "keep_out"})], FRAME, "area")
    with pytest.raises(InputError, match=r"no route from waypoint 1 to waypoint 2: no safe water .* latitude -32.99"):
        Mission(route_deg, 4.0, area).checked()
    stage = decider(load_policy("vo"), LANXIN, [(0, 900)], 4.0, Area([SEA], [wall]))
    for time_s in range(5):
        decision_at(stage, time_s)
    assert stage.readiness(has_picture=True).alarm == "no route to the next waypoint"


def test_rlca_plan_writes_a_route_and_a_picture(tmp_path, capsys):
    (file := tmp_path / "chart.geojson").write_text(chart(SEA, ISLAND).text)

    def plan(goal):
        return main(["plan", "--chart", str(file), "--from", "-33,151", "--to", goal, "--out", f"{tmp_path}/new/a.gpx"])

    assert plan("-32.996,151") == 2 and "--to -32.996,151 is on land" in capsys.readouterr().err
    assert plan("-32.99") == 2 and "not LAT,LON" in capsys.readouterr().err
    assert not (tmp_path / "new").exists()
    assert plan("-32.99,151") == 0
    route_deg = load_route(tmp_path / "new/a.gpx")
    assert route_deg[[0, -1]].tolist() == [[-33, 151], [-32.99, 151]]
    assert shapely.LineString(np.column_stack(FRAME.to_local(*route_deg.T))).distance(ISLAND) > 15
    assert (tmp_path / "new/a.png").read_bytes().startswith(b"\x89PNG")
