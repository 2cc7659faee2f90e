"""Losses, tides, waves and a hull unlike her file are no faults, and they hide none."""

import math
import random

import pytest
from rehearsing import LANXIN, MAVLINK, empty_sea, engaged, inject, until_it_leaves

from rlca.evaluation.scoring import score
from rlca.helm.modes import Mode
from rlca.simulation.rig.boat import Conditions, Fault, Rig, TimedFault
from rlca.state import ORDER, blank
from rlca.vessel.heading_control import water_speed

ARRIVED = "arrived at the route's end"
THROTTLES = pytest.mark.parametrize("link", [{"throttle": "ros"}, MAVLINK], ids=["driver", "mavlink"])
WAVES = Conditions(yaw_deg=5, surge_mps=0.6)


def in_tide(speed_mps, *route):
    """Northwards at 2.5 m/s. A negative tide is against her."""
    current = {"towards_deg": 0 if speed_mps >= 0 else 180, "speed_mps": abs(speed_mps)}
    return empty_sea(*route, speed_mps=2.5, current=current)


def order(boat, speed_mps, seconds, heading_deg=0):
    """Take the place of the decision stage's orders."""
    boat.pipeline.decider.decide = lambda *picture: None
    given = blank(ORDER, yaw_rad=math.radians(90 - heading_deg), speed_mps=speed_mps)
    for _ in range(seconds):
        boat.helm.inputs.see_order(given, False, boat.now_s, boat.now_s)
        boat.run(1)


def test_one_lost_fix_does_not_stop_her_keeping_clear_of_a_launch(boat):
    launch = {"id": 1, "east_m": -1200, "north_m": 600, "course_deg": 90, "speed_mps": 5, "length_m": 12}
    scenario = empty_sea((0, 900), speed_mps=2.5, targets=[launch])
    boat = engaged(boat(rig=Rig(scenario, LANXIN, [TimedFault(Fault.FIX_LOST, 59.5, 60.5)]), policy="default"))
    until_it_leaves(boat, longest_s=800)
    assert boat.helm.reason == ARRIVED
    assert score(scenario, boat.rig.simulator.voyage(0, 0)).targets[0].closest_m >= 50


def test_dead_reckoning_follows_a_turn_with_a_warning(boat):
    boat = engaged(boat(empty_sea((3000, 0))))
    inject(boat, Fault.FIX_LOST, 8.5)
    boat.run(8)
    assert (boat.helm.account, boat.helm.alarm) == ("following the route; no fix: on dead reckoning", False)
    own, truth = boat.helm.inputs.own, boat.rig.simulator.voyage(0, 0).track
    assert truth[-1, 3] > 60
    assert math.dist((own["east_m"], own["north_m"]), truth[-1, 1:3] - truth[1, 1:3]) < 3  # From the first fix.
    boat.run(3)
    assert boat.helm.account == "following the route"


@pytest.mark.parametrize(
    ("link", "fault"), [({}, Fault.FEEDBACK_LOST), ({}, Fault.HEARTBEAT_LOST), (MAVLINK, Fault.LINK_DOWN)]
)
def test_three_seconds_without_feedback_or_heartbeats_are_no_fault_even_in_a_turn(boat, link, fault):
    boat = engaged(boat(empty_sea((3000, 0)), heartbeat="ros", **link))
    boat.rig.keeps_own_reports = False  # The compass and the GNSS have a link of their own.
    boat.run(2)
    inject(boat, fault, 3)
    assert until_it_leaves(boat, longest_s=15) >= 15


def test_the_slowest_instruments_with_losses_and_uneven_steps_bar_nothing(boat):
    boat = boat(rig=Rig(empty_sea((300, 300), (0, 600), (0, 3000)), LANXIN, conditions=Conditions(loss=0.03)))
    chance, lines, now_s, refused = random.Random(1), [], boat.now_s, []
    assert boat.helm.engage(now_s) == []
    for _ in range(1000):
        now_s += chance.uniform(0.05, 0.25)
        while (tenths := round(boat.rig.simulator.time_s * 10) + 1) <= now_s * 10:
            lines += [line for line in boat.rig.step() if tenths % {"HDT": 5, "RSA": 10}.get(line[3:6], 1) == 0]
        boat.advance(lines, now_s)
        lines.clear()
        refused += boat.helm.refusals(now_s)
    assert (boat.helm.mode, refused) == (Mode.ENGAGED, [])


def test_yawing_in_waves_does_not_turn_her_speed_into_drift(boat):
    boat = engaged(boat(rig=Rig(in_tide(0), LANXIN, conditions=Conditions(yaw_deg=5))))
    boat.run(120)
    assert water_speed(boat.helm.inputs.own) == pytest.approx(2.5, abs=0.1)


def test_she_arrives_in_a_fair_tide(boat):
    boat = engaged(boat(in_tide(1.05, (0, 300)), throttle="ros"))
    until_it_leaves(boat)
    assert boat.helm.reason == ARRIVED


@THROTTLES
@pytest.mark.parametrize(
    ("tide_mps", "lag_s", "sea"), [(1.25, 8, WAVES), (-1.25, 8, WAVES), (0, 32, Conditions()), (1.25, 24, WAVES)]
)
def test_changes_of_speed_and_course_are_no_fault(boat, link, tide_mps, lag_s, sea):
    hull = LANXIN.model_copy(update={"speed_lag_s": lag_s})
    boat = engaged(boat(rig=Rig(in_tide(tide_mps), hull, sensors="realistic", conditions=sea), **link))
    for speed_mps, seconds, heading_deg in ((2.5, 70, 0), (1.25, 35, 90), (2.5, 30, 180), (0, 35, 180), (2.5, 20, 0)):
        order(boat, speed_mps, seconds, heading_deg)
    assert boat.helm.account == "following the route"


@THROTTLES
@pytest.mark.parametrize("tide_mps", [0, 1.25])
def test_a_throttle_that_sticks_is_caught_at_the_order_to_slow(boat, link, tide_mps):
    boat = engaged(boat(in_tide(tide_mps), **link))
    order(boat, 2.5, 70)
    inject(boat, Fault.SPEED_IGNORED)
    boat.step()
    order(boat, 1.25, 25)
    assert boat.helm.reason == "speed not following its order"


@pytest.mark.parametrize("tide_mps", [-0.5, 0, 1.25])
def test_a_runaway_is_caught_in_waves(boat, tide_mps):
    boat = engaged(boat(rig=Rig(in_tide(tide_mps), LANXIN, conditions=WAVES), throttle="ros"))
    boat.run(130)
    inject(boat, Fault.RUNAWAY)
    assert until_it_leaves(boat) <= 40
    assert boat.helm.reason == "speed not following its order"


@pytest.mark.parametrize(
    ("fault", "reason", "within_s"),
    [(Fault.RUDDER_STUCK, "heading not following", 12), (Fault.LINK_DOWN, "heading lost", 2.2)],
)
def test_mavlink_faults_are_caught_in_waves(boat, fault, reason, within_s):
    boat = boat(rig=Rig(in_tide(0, (3000, 0)), LANXIN, conditions=WAVES), **MAVLINK)
    inject(boat, fault)
    boat.step()
    assert until_it_leaves(engaged(boat)) + 1 <= within_s
    assert reason in boat.helm.reason


def among_ships(boat, ships, *, transponder=False, north_m=2500):
    targets = [
        {"id": n + 1, "east_m": 300 * n, "north_m": north_m, "course_deg": 90, "speed_mps": 2} for n in range(ships)
    ]
    rig = Rig(empty_sea(speed_mps=2.5, targets=targets), LANXIN, conditions=Conditions(transponder=transponder))
    boat = engaged(boat(rig=rig))
    boat.run(10)
    inject(boat, Fault.TRAFFIC_SILENT)
    boat.run(17)
    return boat


@pytest.mark.parametrize(("ships", "mode"), [(1, Mode.ENGAGED), (3, Mode.FAULT)])
def test_a_receiver_that_dies_behind_a_multiplexer_is_an_alarm_and_then_a_fault(boat, ships, mode):
    boat = among_ships(boat, ships)
    assert (boat.helm.account, boat.helm.alarm) == ("following the route; all ships in range have fallen silent", True)
    boat.run(45)
    assert (boat.helm.mode, boat.helm.alarm) == (mode, True)
    boat.rig.timed_faults.clear()
    boat.run(3)
    assert boat.helm.engage(boat.now_s) == []
    assert not boat.helm.alarm


def test_ships_that_fade_out_far_astern_are_no_alarm(boat):
    boat = among_ships(boat, 3, north_m=-6000)
    boat.run(60)
    assert (boat.helm.mode, boat.helm.alarm) == (Mode.ENGAGED, False)
