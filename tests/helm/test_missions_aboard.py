"""Holding, going home and resuming, through the boat's whole stack."""

import math

import numpy as np
import pytest
from rehearsing import LANXIN, assert_keeps_sending_the_safe_order, empty_sea, engaged, inject, until_it_leaves

from rlca.evaluation.mission_verdicts import judge_lines
from rlca.helm.memory import MissionMemory, recall_mission, remember
from rlca.helm.modes import Mode
from rlca.simulation.rig.boat import Fault, Rig
from rlca.simulation.scenario import Scenario

OWN = {"east_m": 0, "north_m": 0, "heading_deg": 0, "speed_mps": 5}
LINE = Scenario(own=OWN, route=[{"east_m": 0, "north_m": 150}, {"east_m": 0, "north_m": 550, "line": True}])


def track(boat):
    return boat.rig.simulator.voyage(0, 0).track


def place(boat):
    motion = boat.rig.simulator._state.motions[0]
    return motion["east_m"], motion["north_m"]


def progress(boat):
    return boat.helm.inputs.progress


def test_at_the_routes_end_she_holds_and_another_route_does_not_set_her_off(boat):
    boat = engaged(boat(empty_sea((0, 200), speed_mps=5), throttle="ros", at_end="hold"))
    until_it_leaves(boat)
    assert (boat.helm.mode, boat.helm.account) == (Mode.HOLDING, "arrived at the route's end: holding station")
    assert (boat.helm.alarm, boat.helm.wants_stop) == (False, False)
    assert boat.helm.engage(boat.now_s) == ["the route is finished: load one to go on"]

    decider = boat.pipeline.decider
    decider.change(mission=decider.mission.only(np.add(decider.mission.route_deg, (0.005, 0)), (), "hold"))
    boat.run(90)
    assert boat.helm.mode is Mode.HOLDING
    assert math.dist(place(boat), (0, 200)) < 50
    engaged(boat).run(40)
    assert place(boat)[1] > 300


def test_with_a_hand_on_the_throttle_she_circles_and_calls_the_operator(boat):
    boat = engaged(boat(empty_sea(speed_mps=2.5)))
    station = place(boat)
    assert boat.helm.hold(boat.now_s) == []
    boat.run(120)
    assert (boat.helm.mode, boat.helm.alarm) == (Mode.HOLDING, True)
    assert "circling" in boat.helm.account
    assert max(math.dist(row[1:3], station) for row in track(boat)[5:]) < 60


def test_she_goes_home_from_a_line_and_resumes_it_without_a_gap(boat):
    boat = boat(LINE, throttle="ros")
    assert boat.helm.resume(boat.now_s) == ["this mission has not been begun: engage starts it"]
    home = place(engaged(boat))
    boat.run(55)
    assert progress(boat).in_words().startswith("on the line to waypoint 2 of 2, 0.")
    assert progress(boat).covered_m == pytest.approx(place(boat)[1] - 150, abs=6)
    assert boat.helm.home(boat.now_s) == []
    until_it_leaves(boat)
    assert (boat.helm.mode, boat.helm.reason) == (Mode.HOLDING, "holding station at home")
    assert math.dist(place(boat), home) < 35
    assert boat.helm.resume(boat.now_s) == []
    until_it_leaves(boat)
    assert (boat.helm.mode, progress(boat).lines_run, progress(boat).gaps) == (Mode.STOPPED, 1, [])
    assert judge_lines(LINE, track(boat), 3.0)[0].covered_m > 395


def test_after_a_restart_resume_goes_on_from_where_she_left_off_and_engage_does_not(boat, tmp_path):
    first = engaged(boat(LINE, throttle="ros"))
    first.run(70)
    remember(tmp_path / "kept.json", MissionMemory(launch="one", bookmark=first.pipeline.decider.itinerary.to_keep))
    left_m = progress(first).covered_m
    for command, covered_m in ("resume", left_m), ("engage", 0):
        again = boat(LINE, throttle="ros")
        again.pipeline.decider.itinerary.recall(recall_mission(tmp_path / "kept.json").bookmark, is_respawn=False)
        again.run(2)
        assert getattr(again.helm, command)(again.now_s) == []
        again.run(2)
        assert covered_m - 20 <= progress(again).covered_m <= covered_m
    assert left_m > 150


def test_a_line_that_a_person_steers_along_in_standby_is_still_to_be_run(boat):
    boat = boat(LINE, throttle="ros")
    boat.run(120)
    assert place(boat)[1] > 550
    assert (progress(boat).covered_m, boat.helm.refusals(boat.now_s)) == (0, [])


def test_a_hold_with_a_duration_is_a_spell_in_holding_mode(boat):
    route = [{"east_m": 0, "north_m": 120, "hold_s": 30}, {"east_m": 0, "north_m": 900}]
    boat = engaged(boat(Scenario(own=OWN, route=route), throttle="ros"))
    until_it_leaves(boat)
    assert boat.helm.reason == "holding station at a waypoint"
    assert until_it_leaves(boat, Mode.HOLDING) == pytest.approx(30, abs=1.5)
    assert boat.helm.reason == "following the route"


@pytest.mark.parametrize(
    ("fault", "setting"), [(Fault.TRAFFIC_SILENT, "on_lost_traffic"), (Fault.HEARTBEAT_LOST, "on_lost_heartbeat")]
)
@pytest.mark.parametrize(
    ("choice", "mode", "doing"),
    [(None, Mode.FAULT, ""), ("hold", Mode.HOLDING, ": holding station"), ("home", Mode.ENGAGED, ": going home")],
)
def test_the_operator_chooses_what_a_loss_leads_to(boat, fault, setting, choice, mode, doing):
    chosen = {setting: choice} if choice else {}
    boat = engaged(boat(empty_sea(speed_mps=5), throttle="ros", heartbeat="ros", **chosen))
    boat.run(20)
    inject(boat, fault)
    boat.run(14)
    assert (boat.helm.mode, boat.helm.alarm) == (mode, True)
    assert boat.helm.reason.endswith(doing)
    assert boat.helm.resume(boat.now_s)


def test_holding_comes_before_home_and_a_remote_stop_or_another_fault_before_both(boat):
    choices = {"on_lost_traffic": "hold", "on_lost_heartbeat": "home"}
    for last, mode in (Fault.REMOTE_STOP, Mode.STOPPED), (Fault.HEADING_LOST, Mode.FAULT):
        lost = engaged(boat(rig=Rig(empty_sea(), LANXIN), throttle="ros", heartbeat="ros", **choices))
        inject(lost, Fault.TRAFFIC_SILENT)
        lost.run(12)
        inject(lost, Fault.HEARTBEAT_LOST, 6)
        lost.run(7)
        assert lost.helm.mode is Mode.HOLDING
        inject(lost, last)
        lost.run(3)
        assert lost.helm.mode is mode
        assert_keeps_sending_the_safe_order(lost)
        assert lost.helm.home(lost.now_s)
