"""Lines and stations in the batched world, judged from true tracks."""

import numpy as np
import pytest
from pytest import approx

from rlca.decision.policies.policy import load_policy
from rlca.decision.settings import StackSettings
from rlca.evaluation.mission_verdicts import judge_lines
from rlca.evaluation.scoring import score
from rlca.simulation.fleet import Voyage, sail
from rlca.simulation.generate import generate
from rlca.simulation.scenario import Scenario
from rlca.simulation.scenario_missions import with_mission
from rlca.simulation.seas import in_sea
from rlca.simulation.waters import plane_at
from rlca.vessel.description import load_vessel

TIDE = {"towards_deg": 90, "speed_mps": 0.7}


def northwards(*route, speed_mps=2.5, **more):
    own = {"east_m": 0, "north_m": 0, "heading_deg": 0, "speed_mps": speed_mps}
    legs = [{"east_m": east_m, "north_m": north_m, **dict(*said)} for east_m, north_m, *said in route]
    return Scenario.model_validate({"name": "test", "own": own, "route": legs, **more})


def sailed(scenario, **settings):
    (voyage,) = sail([scenario], StackSettings(load_vessel("lanxin"), load_policy("vo"), **settings))
    return voyage.track, score(scenario, voyage)


def shares(scenario, track, within_m):
    return [line.covered_m / line.length_m for line in judge_lines(scenario, track, within_m)]


def from_station(track, station):
    ranges_m = np.hypot(*(track[:, 1:3] - station).T)
    return ranges_m[np.argmax(ranges_m < 30) :]


def test_a_survey_makes_lines_of_the_long_legs_and_holds_them_in_a_tide():
    survey = with_mission(northwards((0, 300), (-30, 300), (-30, 0), (-55, 0), (-55, 300), current=TIDE), survey=True)
    assert [leg.line for leg in survey.route] == [True, False, True, False, True]
    track, verdict = sailed(survey)
    assert verdict.clean
    assert shares(survey, track, 5.0) == [1, 1, 1]
    assert shares(survey, track, 1.5)[1:] == [1, 1]


@pytest.mark.parametrize("start", [(0, 200), (300, 0), (0, -200), (-15, 15), (-200, 200)])
def test_she_settles_on_a_line_before_its_start_from_any_side(start):
    scenario = northwards(start, (start[0] + 200, start[1], {"line": True}), current=TIDE | {"towards_deg": 20})
    assert shares(scenario, sailed(scenario)[0], 2.0) == [1]


def test_she_slows_on_the_line_for_a_crossing_launch_and_without_a_throttle_runs_it_again():
    launch = {"id": 1, "east_m": 800, "north_m": 500, "course_deg": 270, "speed_mps": 4, "length_m": 12}
    scenario = northwards((0, 900, {"line": True}), targets=[launch])
    track, verdict = sailed(scenario)
    assert (np.abs(track[:, 1]).max() < 2, track[:, 4].min() < 1.5, verdict.margin > 1) == (True, True, True)
    track, verdict = sailed(scenario, throttle=False)
    assert (np.abs(track[:, 1]).max() > 30, verdict.margin > 1) == (True, True)
    assert shares(scenario, track, 5.0) == [1]


def test_a_ship_at_anchor_on_a_line_leaves_one_gap_and_the_verdict_counts_it():
    scenario = northwards((0, 1200, {"line": True}), targets=[{"id": 1, "east_m": 10, "north_m": 600, "length_m": 20}])
    _, verdict = sailed(scenario)
    assert verdict.faults == ("left_a_gap",)
    ((from_m, to_m),) = verdict.lines[0].gaps
    assert 480 < from_m < 550 < 650 < to_m < 780


def test_lines_that_end_by_the_shore_are_run_as_far_as_there_is_room_to_turn():
    corners = [(-150, -100), (200, -100), (200, 404), (-150, 404), (-150, -100)]
    area = {"type": "Polygon", "coordinates": [[plane_at(56, 4).to_geodetic(*corner)[::-1] for corner in corners]]}
    scenario = northwards((0, 400), (30, 400), (30, 0), origin={"lat": 56, "lon": 4}, area=area)
    scenario = with_mission(scenario, survey=True)
    track, verdict = sailed(scenario)
    assert verdict.faults == ("left_a_gap",)
    assert track[:, 2].max() < 400
    assert min(shares(scenario, track, 5.0)) > 0.85


def test_a_leg_has_its_own_speed_but_never_above_the_cruise_speed():
    track, verdict = sailed(northwards((0, 300, {"speed_mps": 1.5}), (0, 900, {"speed_mps": 9}), speed_mps=4))
    assert (track[100, 4], track[-5, 4], track[:, 4].max()) == approx((1.5, 4, 4), abs=0.01)
    assert (verdict.faults, verdict.time_ratio) == ((), approx(1, abs=0.07))


@pytest.mark.parametrize(("radius_m", "least_m", "most_m"), [(5, 0, 5), (120, 80, 120)])
def test_a_leg_has_its_own_arrival_radius(radius_m, least_m, most_m):
    track, verdict = sailed(northwards((0, 400, {"radius_m": radius_m}), (400, 400)))
    assert least_m <= np.hypot(track[:, 1], track[:, 2] - 400).min() <= most_m
    assert verdict.clean


def test_holding_she_stems_the_tide():
    track, verdict = sailed(northwards((0, 200, {"hold_s": 600}), current=TIDE))
    assert (verdict.faults, from_station(track, (0, 200)).max() < 45) == ((), True)
    assert (track[-1, 3], track[-5, 4]) == (approx(270, abs=3), approx(0.7, abs=0.05))


@pytest.mark.parametrize("throttle", [True, False])
def test_holding_she_stands_aside_for_a_ship_and_returns(throttle):
    ship = {"id": 1, "east_m": 5, "north_m": 3200, "course_deg": 180, "speed_mps": 6, "length_m": 60}
    track, verdict = sailed(with_mission(northwards((0, 200), targets=[ship]), hold_s=800), throttle=throttle)
    ranges_m = from_station(track, (0, 200))
    assert (verdict.faults, verdict.margin > 1.2) == ((), True)
    assert (ranges_m[:60].max() < 45, ranges_m.max() < 400, ranges_m[-60:].max() < 45) == (True, True, True)


def test_generated_work_is_done_safely_in_a_rough_sea():
    scenarios = [in_sea(each, "rough") for kind in ("survey", "station") for each in generate(kind, 3, 0)]
    voyages = sail(scenarios, StackSettings(load_vessel("lanxin"), load_policy("vo"), sensors="realistic"))
    verdicts = list(map(score, scenarios, voyages))
    assert all(verdict.arrived and verdict.margin > 1 and "left_a_gap" not in verdict.faults for verdict in verdicts)


def test_a_verdict_finds_a_gap_a_missed_waypoint_and_a_hold_cut_short():
    def faults(scenario, east_m):
        north_m = np.arange(0.0, 1001.0, 2.5)
        track = np.column_stack([north_m / 2.5, east_m(north_m), north_m, 0 * north_m, 2.5 + 0 * north_m, 0 * north_m])
        verdict = score(scenario, Voyage(track, 0, 0))
        return verdict.faults, [line.gaps for line in verdict.lines]

    line = northwards((0, 1000, {"line": True}))
    assert faults(line, lambda north_m: 7.0 + 0 * north_m) == ((), [[]])
    assert faults(line, lambda north_m: 20.0 * (abs(north_m - 450) < 50)) == (("left_a_gap",), [[(400, 500)]])
    assert faults(northwards((100, 500, {"radius_m": 20}), (0, 1000)), np.zeros_like)[0] == ("missed_a_waypoint",)
    assert faults(northwards((0, 500, {"hold_s": 200}), (0, 1000)), np.zeros_like)[0] == ("left_the_station",)
