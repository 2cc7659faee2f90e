"""Waypoints, roles and tows, sailed through NMEA and the whole stack."""

import math

import numpy as np
import pytest
import shapely
from stages import AMIDSHIPS, decider, sail

from rlca.assessment.passages import passages
from rlca.assessment.simulated_run import SimulatedRun
from rlca.assessment.timeline import timeline
from rlca.decision.actions import ALTERATIONS
from rlca.decision.policies.policy import Policy, load_policy
from rlca.decision.settings import StackSettings
from rlca.evaluation.scoring import score
from rlca.navigation.area import Area
from rlca.risk.assessor import Assessor
from rlca.simulation.scenario import Scenario
from rlca.state import OWN, TRACK, Role, Status, blank
from rlca.vessel.description import load_vessel
from rlca.vessel.hull import MOTION, step
from rlca.vessel.rudder_loop import RudderLoop

LANXIN = load_vessel("lanxin")
BLIND = Policy("blind", load_policy("hold").q_values)
CORNER = [{"east_m": 0, "north_m": 1200}, {"east_m": 500, "north_m": 1200}]


def sailed(out, route, targets, policy="default", **settings):
    own = {"east_m": 0, "north_m": 0, "heading_deg": 0, "speed_mps": 2.5}
    numbered = [{"id": number, **target} for number, target in enumerate(targets, 1)]
    scenario = Scenario.model_validate({"name": "case", "own": own, "route": route, "targets": numbered})
    simulated = SimulatedRun(
        scenario, StackSettings(LANXIN, load_policy(policy), safe_distance_m=50, **settings), 0, out
    )
    simulated.sail()
    return simulated.book, np.loadtxt(out / "own.csv", delimiter=",", skiprows=1)


def one(**fields):
    return np.array([blank(TRACK, **{"id": 1, "length_m": 7} | fields)], TRACK)


@pytest.mark.parametrize("throttle", [True, False])
@pytest.mark.parametrize(
    "target",
    [
        {"east_m": 2000, "north_m": 1200, "course_deg": 270, "speed_mps": 5},  # Passes over it, 200 m ahead of us.
        {"east_m": 28, "north_m": 1172, "length_m": 5},
    ],
)
def test_a_waypoint_is_rounded_although_a_target_is_near_it(tmp_path, target, throttle):
    book, track = sailed(tmp_path, CORNER, [target], throttle=throttle)
    assert np.hypot(track[:, 1], track[:, 2] - 1200).min() < 60
    assert book.verdict.faults == ()


def test_a_waypoint_that_stays_blocked_is_given_up_and_said_to_be(tmp_path):
    book, _ = sailed(tmp_path, CORNER, [{"east_m": 10, "north_m": 1200, "length_m": 40}])
    assert book.verdict.faults == ("missed_a_waypoint",)
    assert any(event.text.startswith("waypoint 1 given up") for event in timeline(book, passages(book)))


@pytest.mark.parametrize(("status", "has_barge"), [("restricted", True), ("towing", True), ("towing", False)])
def test_the_boat_passes_astern_of_a_tow(tmp_path, status, has_barge):
    westwards = {"north_m": 600, "course_deg": 270, "speed_mps": 2.5, "length_m": 20}
    targets = [{"east_m": 450, "status": status, **westwards}, {"east_m": 800, **westwards}][: 1 + has_barge]
    route = [{"east_m": 0, "north_m": 1500}]
    assert "crossed_a_tow" in sailed(tmp_path, route, targets, "hold")[0].verdict.faults
    book, track = sailed(tmp_path, route, targets)
    time_s, east_m = track[np.argmax(track[:, 2] > 600), :2]
    assert east_m - (450 - 2.5 * time_s) > (350 if has_barge else 300)
    assert "crossed_a_tow" not in book.verdict.faults


def test_a_status_that_comes_late_ends_standing_on():
    assessor, own, motion = Assessor(), blank(OWN, v_east_mps=5), {"east_m": 900, "north_m": 900, "v_north_mps": -5}
    assert assessor.assess(own, one(**motion))["role"] == [Role.CROSSING_STAND_ON]
    assert assessor.assess(own, one(**motion, status=Status.SAILING))["role"] == [Role.PRIVILEGED]


@pytest.mark.parametrize(("heading", "drift_mps"), [({}, 0.8), ({"has_heading": True, "yaw_rad": math.pi}, 0.0)])
def test_a_head_on_meeting_in_a_cross_tide_goes_by_heading(heading, drift_mps):
    own = blank(OWN, v_east_mps=2.5, v_north_mps=0.8, drift_north_mps=drift_mps)
    assert Assessor().assess(own, one(east_m=900, v_east_mps=-3, v_north_mps=0.8, **heading))["role"] == [Role.HEAD_ON]


def test_a_person_in_the_water_gets_a_wide_berth():
    assert Assessor().assess(blank(OWN), one(east_m=300, length_m=2, status=Status.PERSON))["safe_distance_m"] == [100]


def test_a_turn_to_port_is_dropped_when_even_a_doubtful_role_is_taken():
    to_port = Policy("to port", lambda _: np.array([[-offset for offset, _ in ALTERATIONS]], np.float32))
    stage, assessor, orders = decider(to_port, LANXIN, [(3000, 0)], 5.0), Assessor(), []
    for second, (north_m, v_north_mps) in enumerate([(200, -0.55), (200, -1.1), (199, -1.1)]):
        own = blank(OWN, time_s=second, v_east_mps=5)
        tracks = one(east_m=1800, north_m=north_m, v_east_mps=-5, v_north_mps=v_north_mps - 0.25 * (second == 0))
        encounters = assessor.assess(own, tracks)
        orders.append(stage.decide(own, tracks, encounters).order["yaw_rad"])
    assert encounters["role"] == [Role.DOUBTFUL]
    assert orders[-1] <= 0


@pytest.mark.parametrize("field", ["rudder_rad", "yaw_rate_radps", "east_m", "drift_east_mps"])
def test_the_guard_takes_a_value_that_is_not_finite_as_unsafe(field):
    own, tracks = blank(OWN, v_east_mps=5, **{field: math.nan}), one(east_m=150, v_east_mps=-5)
    decision = decider(AMIDSHIPS, LANXIN, [(2000, 0)], 5.0).decide(own, tracks, Assessor().assess(own, tracks))
    assert decision.reason == "guard: the picture is not finite: stop"
    assert decision.order["speed_mps"] == 0


@pytest.mark.parametrize(("fix_age_s", "is_guarded"), [(1.0, False), (9.0, True)])
def test_margins_grow_on_dead_reckoning(fix_age_s, is_guarded):
    own, tracks = blank(OWN, v_east_mps=5, fix_age_s=fix_age_s), one(east_m=200, north_m=35, v_east_mps=-5)
    decision = decider(AMIDSHIPS, LANXIN, [(2000, 0)], 5.0).decide(own, tracks, Assessor().assess(own, tracks))
    assert decision.guarded == is_guarded


@pytest.mark.parametrize("made_mps", [3.0, 7.0])
def test_the_guard_predicts_with_the_speed_that_the_boat_really_makes(made_mps):
    """At the 5 m/s ordered she would pass clear. At the speed that she makes, the two meet in 20 s."""
    stage, nobody = decider(AMIDSHIPS, LANXIN, [(5000, 0)], 5.0), np.zeros(0, TRACK)
    for second in range(60):
        own = blank(OWN, time_s=second, v_east_mps=made_mps)
        tracks = one(east_m=20 * made_mps, north_m=-200, v_north_mps=10) if second == 59 else nobody
        decision = stage.decide(own, tracks, Assessor().assess(own, tracks))
    assert decision.guarded


@pytest.mark.parametrize("throttle", [True, False])
def test_a_sluggish_hull_stays_inside_the_area_at_a_corner(throttle):
    vessel = LANXIN.model_copy(update={"k_per_s": 0.3, "t_s": 2.5, "rudder_rate_degps": 4.0})
    area = Area([shapely.box(-100, -200, 625, 700)], [])
    stage = decider(BLIND, vessel, [(600, 0), (560, 600)], 5.0, area=area, throttle=throttle)
    motion, autopilot, nobody = blank(MOTION, speed_mps=5.0), RudderLoop(vessel), np.zeros(0, TRACK)
    for tick in range(4000):
        east, north, yaw, rate, rudder, speed = motion.item()
        own = blank(OWN, time_s=tick / 10, east_m=east, north_m=north, yaw_rad=yaw, yaw_rate_radps=rate)
        own["rudder_rad"], own["v_east_mps"], own["v_north_mps"] = rudder, speed * math.cos(yaw), speed * math.sin(yaw)
        if tick % 10 == 0 and (decision := stage.decide(own, nobody, Assessor().assess(own, nobody))).arrived:
            break
        assert area.contains(east, north)
        step(motion, vessel.hull(), autopilot.steer(own, decision.order, 0.1), decision.order["speed_mps"], 0, 0, 0.1)
    assert decision.arrived


@pytest.mark.parametrize("speed_mps", [4.0, 5.0])
def test_a_waypoint_astern_is_not_passed_by_turning_early_for_it(speed_mps):
    corners = [(0, 300), (-50, 270), (0, 305), (500, 250)]
    own = {"east_m": 0, "north_m": 0, "heading_deg": 0, "speed_mps": speed_mps}
    scenario = Scenario(own=own, route=[{"east_m": east, "north_m": north} for east, north in corners], targets=[])
    (voyage,) = sail([scenario], load_policy("default"), LANXIN)
    assert score(scenario, voyage).faults == ()
