"""Each fault against the whole stack on simulated time, so that the documented times can be checked exactly."""

import itertools
import math

import numpy as np
import pytest
from rehearsing import LANXIN, assert_keeps_sending_the_safe_order, empty_sea, engaged, inject, until_it_leaves

from rlca.evaluation.scoring import score
from rlca.helm.modes import Mode
from rlca.simulation.rig.boat import Fault, Rig, TimedFault
from rlca.simulation.scenario import Scenario
from rlca.simulation.scenarios import load_scenario
from rlca.state import ORDER, blank


@pytest.mark.parametrize(
    ("fault", "reason", "within_s"),
    [
        (Fault.FIX_LOST, "fix lost", 10.2),
        (Fault.FIX_INVALID, "fix lost", 10.2),
        (Fault.HEADING_LOST, "heading lost", 2),
        (Fault.HEADING_SLOW, "heading slower than 1.6 Hz", 4.5),
        (Fault.FEEDBACK_LOST, "rudder feedback lost", 4.7),
        (Fault.TRAFFIC_SILENT, "traffic link silent", 10.2),
        (Fault.LINK_DOWN, "steering link down", 0.2),
        (Fault.CLOCK_JUMP, "clock jumped", 1.2),
        (Fault.HEARTBEAT_LOST, "operator's heartbeat lost", 4.7),
    ],
)
def test_a_fault_makes_the_boat_safe_until_the_operator_engages(boat, fault, reason, within_s):
    boat = engaged(boat(empty_sea((2000, 0)), heartbeat="ros"))
    assert boat.helm.command.rudder_rad > 0.1
    inject(boat, fault)
    assert until_it_leaves(boat) <= within_s
    assert boat.helm.mode is Mode.FAULT
    assert reason in boat.helm.reason
    assert reason in "; ".join(boat.helm.engage(boat.now_s))
    boat.rig.timed_faults.clear()
    boat.run(5)
    assert_keeps_sending_the_safe_order(boat)
    assert (boat.helm.mode, boat.rig.rudder_order_rad) == (Mode.FAULT, 0)
    engaged(boat)


def test_a_rudder_that_ignores_its_orders_is_a_fault(boat):
    boat = boat(empty_sea((2000, 0)))
    inject(boat, Fault.RUDDER_STUCK)
    boat.step()
    assert until_it_leaves(engaged(boat)) + 1 <= 3.5
    assert (boat.helm.mode, boat.helm.reason) == (Mode.FAULT, "rudder not following its order")


def test_a_boat_that_ignores_speed_orders_is_a_fault_and_the_stop_signal_is_raised(boat):
    boat = boat(throttle="ros", speed_mps=2.5)
    inject(boat, Fault.SPEED_IGNORED)
    boat.step()
    assert until_it_leaves(engaged(boat)) <= 3 * LANXIN.speed_lag_s
    assert boat.helm.reason == "speed not following its order"
    assert_keeps_sending_the_safe_order(boat)


def test_leaving_the_operating_area_is_a_fault(boat):
    boat = engaged(boat())
    inject(boat, Fault.SWEPT_AWAY)
    until_it_leaves(boat)
    assert (boat.helm.mode, boat.helm.reason) == (Mode.FAULT, "outside the operating area")
    assert 1000 < boat.helm.inputs.own["east_m"] < 1000 + 2 * 30


def test_a_leap_of_the_fix_is_a_fault_even_when_fusion_comes_to_believe_it(boat):
    boat = engaged(boat())
    boat.rig.timed_faults.append(TimedFault(Fault.SWEPT_AWAY, 0))
    boat.rig._swept_s = 20.0
    assert until_it_leaves(boat) <= 3.2
    assert boat.helm.reason == "position jumped"


def test_a_dead_decision_node_is_a_fault(boat):
    boat = engaged(boat())
    boat.decides = False
    assert until_it_leaves(boat) <= 2
    assert boat.helm.reason == "decision node lost"
    assert_keeps_sending_the_safe_order(boat)


@pytest.mark.parametrize("flaw", [{"yaw_rad": math.nan}, {"speed_mps": math.inf}, {"speed_mps": -1}, {"steering": 7}])
def test_a_bad_order_is_a_fault_at_once(boat, flaw):
    boat = engaged(boat())
    boat.helm.inputs.see_order(blank(ORDER, **flaw), False, boat.now_s, boat.now_s)
    boat.helm.inputs.see_order(blank(ORDER), False, boat.now_s, boat.now_s)  # A good one does not hide it.
    assert until_it_leaves(boat) <= 0.11
    assert "decision not finite" in boat.helm.reason


@pytest.mark.parametrize("age_s", [1.8, 1e9, -5])
def test_a_stale_order_is_not_obeyed(boat, age_s):
    boat = engaged(boat())
    boat.helm.inputs.see_order(blank(ORDER, yaw_rad=0, speed_mps=5), False, boat.now_s - age_s, boat.now_s)
    boat.run(0.5)
    assert boat.helm.inputs.rejected == 1
    assert abs(boat.rig.rudder_order_rad) < 0.02


def test_a_step_of_the_computers_clock_is_a_fault(boat):
    boat = engaged(boat())
    boat.helm.tick(boat.now_s, boat.now_s + 30)
    assert (boat.helm.mode, boat.helm.reason) == (Mode.FAULT, "clock jumped")


@pytest.mark.parametrize("fault", [Fault.OVERRIDE, Fault.MANUAL_MODE])
def test_a_person_at_the_helm_wins_at_once_and_keeps_it(boat, fault):
    boat = engaged(boat())
    inject(boat, fault)
    assert until_it_leaves(boat) <= 0.21
    orders = boat.rig.orders
    boat.rig.timed_faults.clear()
    boat.run(10)
    assert (boat.helm.mode, boat.rig.orders, boat.helm.wants_stop) == (Mode.STANDBY, orders, False)


def test_the_remote_stop_stops_the_boat_and_bars_engaging(boat):
    boat = engaged(boat(heartbeat="ros"))
    inject(boat, Fault.REMOTE_STOP)
    assert until_it_leaves(boat) <= 0.21
    assert boat.helm.mode is Mode.STOPPED
    assert boat.helm.engage(boat.now_s) == ["the remote stop is held"]
    assert_keeps_sending_the_safe_order(boat)


@pytest.mark.parametrize("fault", [None, *(fault for fault in Fault if fault is not Fault.REMOTE_STOP)])
def test_standby_shows_its_order_and_sends_nothing(boat, fault):
    boat = boat(empty_sea((2000, 0)), heartbeat="ros")
    assert boat.helm.command.rudder_rad > 0.1
    inject(boat, fault)
    boat.run(12)
    assert (boat.helm.mode, boat.rig.orders, boat.helm.wants_stop) == (Mode.STANDBY, 0, False)


@pytest.mark.parametrize(
    ("options", "fault", "refusal"),
    [
        ({"lacks": ["route"]}, None, "no route"),
        ({"lacks": ["area"]}, None, "no operating area"),
        ({"throttle": ""}, None, "no throttle link"),
        ({}, Fault.FIX_LOST, "no fix"),
        ({}, Fault.HEADING_LOST, "no heading"),
        ({}, Fault.FEEDBACK_LOST, "no rudder feedback"),
        ({}, Fault.TRAFFIC_SILENT, "no traffic link"),
        ({}, Fault.OVERRIDE, "a person has the helm"),
        ({"heartbeat": "ros"}, Fault.HEARTBEAT_LOST, "no operator's heartbeat"),
    ],
)
def test_engaging_is_refused_with_the_reason(boat, options, fault, refusal):
    boat = boat(rig=Rig(empty_sea(), LANXIN, [TimedFault(fault, 0)]), **options)
    assert refusal in boat.helm.engage(boat.now_s)[0]
    assert (boat.helm.mode, boat.rig.orders) == (Mode.STANDBY, 0)


def test_an_empty_sea_is_sailed_to_the_routes_end_where_the_boat_stops(boat):
    """The route starts where the boat did, as a chart plotter's does, and she is past that before engaging."""
    boat = boat(empty_sea((0, -40), (0, 300), (200, 300)), throttle="ros")
    assert until_it_leaves(engaged(boat)) < 90
    assert (boat.helm.mode, boat.helm.reason) == (Mode.STOPPED, "arrived at the route's end")
    assert_keeps_sending_the_safe_order(boat)
    assert boat.rig.speed_order_mps == 0
    assert "finished" in boat.helm.engage(boat.now_s)[0]


def test_the_rudder_limit_tightens_with_speed(boat):
    boat = engaged(boat(empty_sea((3000, 0), speed_mps=18)))
    orders_deg = [0.0]
    for _ in range(100):
        boat.step()
        orders_deg.append(math.degrees(boat.rig.rudder_order_rad))
    assert max(np.abs(orders_deg)) == pytest.approx(35 * (7 / 18) ** 2, rel=0.1)


def test_a_sluggish_boat_with_noisy_instruments_clears_three_ships_without_a_false_alarm(boat):
    vessel = LANXIN.model_copy(update={"k_per_s": 0.36, "t_s": 1.65, "rudder_lag_s": 0.5, "compass_offset_deg": 12})
    scenario = load_scenario("three_ships")
    boat = engaged(boat(rig=Rig(scenario, vessel, sensors="realistic"), vessel=vessel))
    orders_deg = []
    while boat.helm.mode is Mode.ENGAGED and boat.now_s < scenario.time_limit_s:
        orders_deg.append(math.degrees(boat.rig.rudder_order_rad))
        boat.step()
    assert boat.helm.reason == "arrived at the route's end"
    assert min(target.closest_m for target in score(scenario, boat.rig.simulator.voyage(0, 0)).targets) > 50
    assert max(abs(after - before) for before, after in itertools.pairwise(orders_deg)) <= 1.001


@pytest.mark.parametrize(
    ("gear", "mode", "result"),
    [({}, Mode.STOPPED, "moves at 10.0°/s"), ({"rudder_rate_degps": 5}, Mode.FAULT, "moves at 5.0°/s")],
)
def test_the_dockside_sweep_times_the_rudder(boat, gear, mode, result):
    rig = Rig(empty_sea(), LANXIN, moored=True)
    rig._hull = LANXIN.model_copy(update=gear).hull()
    boat = boat(rig=rig, lacks=["route", "area"], throttle="")
    assert boat.helm.start_trial(boat.now_s, "sweep") == []
    boat.step()
    assert boat.helm.wants_stop
    until_it_leaves(boat, Mode.TRIAL)
    assert boat.helm.mode is mode
    assert result in boat.helm.reason


def test_the_dockside_sweep_finds_a_reversed_rudder(boat):
    rig = Rig(empty_sea(), LANXIN, moored=True)
    rig.order = lambda rudder_rad, speed_mps: Rig.order(rig, -rudder_rad)
    boat = boat(rig=rig)
    boat.helm.start_trial(boat.now_s, "sweep")
    assert until_it_leaves(boat, Mode.TRIAL) < 2
    assert (boat.helm.mode, boat.helm.reason) == (
        Mode.FAULT,
        "sweep: the rudder's feedback moves to port on a starboard order",
    )


@pytest.mark.parametrize("name", ["zigzag", "turn"])
def test_a_trial_is_bounded_and_ends_stopped(boat, name):
    boat = boat(empty_sea(speed_mps=2.5), lacks=["route"])
    assert boat.helm.start_trial(boat.now_s, name) == []
    assert 30 < until_it_leaves(boat, Mode.TRIAL) < 300
    track = boat.rig.simulator.voyage(0, 0).track
    assert boat.helm.mode is Mode.STOPPED
    assert (track[:, 5].min(), track[:, 5].max()) == pytest.approx((-15, 15))


def test_trials_have_the_same_failsafes_and_need_sea_room(boat):
    clear = boat()
    assert clear.helm.start_trial(clear.now_s, "sweep") == ["the boat is moving"]
    clear.helm.start_trial(clear.now_s, "zigzag")
    inject(clear, Fault.HEADING_LOST)
    assert until_it_leaves(clear, Mode.TRIAL) <= 2
    assert clear.helm.reason == "heading lost"
    crowded = boat(Scenario(**empty_sea().model_dump() | {"targets": [{"id": 1, "east_m": 30, "north_m": 200}]}))
    assert crowded.helm.start_trial(crowded.now_s, "zigzag") == []
    until_it_leaves(crowded, Mode.TRIAL)
    assert crowded.helm.reason == "a ship is within twice her safe distance"


@pytest.mark.parametrize("tenths", range(10))
def test_the_rig_casts_off_at_any_moment_without_a_fault(boat, tenths):
    boat = engaged(boat(rig=Rig(empty_sea(), LANXIN, moored=True)))
    for _ in range(tenths):
        boat.step()
    boat.rig.moored = False
    boat.run(5)
    assert boat.helm.mode is Mode.ENGAGED
