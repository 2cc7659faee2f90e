"""Links that take a heading or a rate of turn, through the whole stack on simulated time."""

import math

import numpy as np
import pytest
from pynmeagps import NMEAReader
from rehearsing import CATAMARAN, LANXIN, MAVLINK, empty_sea, engaged, inject, until_it_leaves

from rlca.commissioning.autopilot_fit import identify_autopilot
from rlca.commissioning.trial_log import read_trial
from rlca.errors import InputError
from rlca.evaluation.scoring import score
from rlca.helm.gear.apb import apb
from rlca.helm.gear.opening import check_steering
from rlca.helm.modes import Mode
from rlca.sensing.fusion import Fusion
from rlca.sensing.nmea import encode
from rlca.simulation.rig.boat import Conditions, Fault, Rig, TimedFault
from rlca.state import ORDER, blank

APB, PYPILOT = {"steering": "apb+rig"}, {"steering": "pypilot+rig"}
LINKS = {"apb": APB, "pypilot": PYPILOT, "mavlink": MAVLINK, "twist": {"steering": "ros+turn_rate", "throttle": "ros"}}
EACH_LINK = pytest.mark.parametrize("link", LINKS.values(), ids=LINKS)
ROUGH = Conditions(loss=0.02, yaw_deg=7, surge_mps=0.4, wave_period_s=4)


def catamaran(boat, link, *route, faults=(), sea=ROUGH, **others):
    rig = Rig(empty_sea(*route, speed_mps=2.5, **others), CATAMARAN, faults, conditions=sea)
    return boat(rig=rig, vessel=CATAMARAN, **link)


def headings_deg(boat):
    return np.unwrap(boat.rig.simulator.voyage(0, 0).track[:, 3], period=360)


def hold(boat, heading_deg, seconds):
    """Take the place of the decision stage's orders."""
    boat.pipeline.decider.decide = lambda *picture: None
    given = blank(ORDER, yaw_rad=math.radians(90 - heading_deg), speed_mps=2.5)
    for _ in range(seconds):
        boat.helm.inputs.see_order(given, False, boat.now_s, boat.now_s)
        boat.run(1)


@pytest.mark.parametrize(("yaw_deg", "heading_deg"), [(90, 0), (-33.3, 123.3), (90.001, 0), (180, 270)])
def test_another_parser_reads_apb_as_a_true_heading_with_no_cross_track_error(yaw_deg, heading_deg):
    fields = NMEAReader.parse(f"{apb(math.radians(yaw_deg))}\r\n".encode()).payload
    assert (float(fields[12]), fields[13], float(fields[2]), fields[:2]) == (heading_deg, "T", 0, ["A", "A"])


@EACH_LINK
def test_a_boat_with_no_rudder_gives_way_and_arrives_in_waves_tide_and_losses(boat, link):
    launch = {"id": 1, "east_m": 400, "north_m": 250, "course_deg": 270, "speed_mps": 4, "length_m": 8}
    tide = {"towards_deg": 90, "speed_mps": 0.8}
    boat = catamaran(boat, link, (0, 450), (-120, 380), targets=[launch], current=tide)
    boat.run(3)
    until_it_leaves(engaged(boat), longest_s=600)
    assert "arrived" in boat.helm.reason
    assert not any("RSA" in line for line in boat.lines)
    assert score(boat.rig.scenario, boat.rig.simulator.voyage(0, 0)).targets[0].closest_m > 45


@EACH_LINK
def test_an_autopilot_that_is_not_steering_is_a_fault_that_holds(boat, link):
    boat = catamaran(boat, link, (3000, 0), faults=[TimedFault(Fault.RUDDER_STUCK, 0)])
    assert until_it_leaves(engaged(boat)) <= 16
    boat.rig.timed_faults.clear()
    boat.run(30)
    assert (boat.helm.mode, boat.helm.reason.split(";")[0]) == (Mode.FAULT, "heading not following its order")
    assert boat.helm.wants_stop
    assert np.ptp(headings_deg(boat)) < 12


@pytest.mark.parametrize("link", [APB, MAVLINK], ids=["apb", "mavlink"])
def test_an_autopilot_that_sticks_in_a_turn_is_caught_within_one_circle(boat, link):
    boat = engaged(boat(empty_sea((3000, 0)), **link))
    boat.run(4)
    inject(boat, Fault.RUDDER_STUCK)
    until_it_leaves(boat)
    assert boat.helm.reason == "heading not following its order"
    assert headings_deg(boat)[-1] < 270


def test_a_dead_autopilot_is_caught_on_a_small_order_too(boat):
    boat = engaged(catamaran(boat, APB, faults=[TimedFault(Fault.RUDDER_STUCK, 0)]))
    hold(boat, 15, 90)
    assert boat.helm.reason == "heading not following its order"


@pytest.mark.parametrize("offset_deg", [-20, 12])
def test_an_autopilots_compass_error_is_trimmed_out(boat, offset_deg):
    boat = engaged(catamaran(boat, APB))
    boat.rig.autopilot_offset_rad = math.radians(offset_deg)
    hold(boat, 0, 100)
    hold(boat, 90, 45)
    assert (boat.helm.mode, headings_deg(boat)[-1]) == (Mode.ENGAGED, pytest.approx(90, abs=2))


def test_an_autopilot_far_slower_than_the_vessel_file_is_no_fault(boat):
    slow = CATAMARAN.with_autopilot(CATAMARAN.autopilot.model_copy(update={"turn_rate_degps": 2, "lag_s": 8}))
    boat = engaged(boat(rig=Rig(empty_sea(speed_mps=2.5), slow, conditions=ROUGH), **APB))
    for heading_deg, seconds in ((60, 20), (-40, 90)):
        hold(boat, heading_deg, seconds)
    assert (boat.helm.mode, headings_deg(boat)[-1]) == (Mode.ENGAGED, pytest.approx(-40, abs=12))


def test_pypilot_makes_the_heading_meant_although_it_steers_over_ground(boat):
    boat = engaged(catamaran(boat, PYPILOT, sea=Conditions(), current={"towards_deg": 90, "speed_mps": 0.8}))
    for heading_deg in (0, 90, 180):
        hold(boat, heading_deg, 45)
        assert headings_deg(boat)[-1] == pytest.approx(heading_deg, abs=6)


@pytest.mark.parametrize("fault", [Fault.HEADING_LOST, Fault.REMOTE_STOP])
def test_a_halt_in_a_turn_holds_one_heading(boat, fault):
    boat = engaged(catamaran(boat, APB | {"heartbeat": "ros"}, (0, -3000), sea=Conditions()))
    boat.run(8)
    inject(boat, fault, 5)
    until_it_leaves(boat)
    held_rad, then_deg = boat.rig.yaw_order_rad, headings_deg(boat)[-1]
    boat.run(30)
    assert (boat.rig.yaw_order_rad, boat.helm.wants_stop) == (held_rad, True)
    assert abs(then_deg) > 20
    assert headings_deg(boat)[-1] == pytest.approx(then_deg, abs=12)


def test_no_heading_is_made_up_for_a_stop_without_a_compass(boat):
    boat = catamaran(boat, APB, faults=[TimedFault(Fault.HEADING_LOST, 0, 8)], sea=Conditions())
    boat.helm.stop(boat.now_s)
    boat.run(3)
    assert (boat.rig.orders, boat.helm.wants_stop) == (0, True)
    boat.run(3)
    assert math.degrees(boat.rig.yaw_order_rad) == pytest.approx(90, abs=1)


@pytest.mark.parametrize(("fault", "mode"), [(Fault.MANUAL_MODE, Mode.STANDBY), (Fault.AUTOPILOT_FAILSAFE, Mode.FAULT)])
def test_an_apb_autopilot_that_leaves_heading_mode_ends_the_steering(boat, fault, mode):
    boat = engaged(boat(**APB))
    inject(boat, fault)
    assert until_it_leaves(boat) <= 0.3
    assert boat.helm.mode is mode
    assert "not in heading or track mode" in boat.helm.reason


@EACH_LINK
def test_standby_orders_nothing_and_rudder_trials_need_a_link_for_them(boat, link):
    boat = boat(empty_sea((2000, 0)), **link)
    assert "cannot order a rudder angle" in boat.helm.start_trial(boat.now_s, "sweep")[-1]
    assert boat.rig.orders == 0
    assert bool(boat.helm.start_trial(boat.now_s, "zigzag")) == ("turn_rate" not in link["steering"])


def test_position_and_heading_come_over_mavlink_and_their_loss_is_seen(boat):
    boat = engaged(boat(empty_sea((3000, 0)), **MAVLINK))
    boat.run(25)
    assert not any(line[3:6] in ("RMC", "HDT") for line in boat.lines)
    own = boat.helm.inputs.own
    assert 90 - math.degrees(own["yaw_rad"]) == pytest.approx(headings_deg(boat)[-1], abs=1)
    assert math.hypot(own["v_east_mps"], own["v_north_mps"]) == pytest.approx(5.6, abs=0.2)
    inject(boat, Fault.FIX_INVALID)
    assert until_it_leaves(boat) <= 10.2
    assert boat.helm.reason == "fix lost"


@pytest.mark.parametrize(
    ("steering", "vessel", "cause"),
    [
        ("udp://127.0.0.1:10111", CATAMARAN, "orders a rudder angle"),
        ("ros", CATAMARAN, "orders a rudder angle"),
        ("abp+udp://127.0.0.1:10111", LANXIN, "no such steering link"),
        ("ros+yaw", LANXIN, "no such steering link"),
        ("apb+udp://127.0.0.1:10110", LANXIN, "straight back"),
    ],
)
def test_a_link_that_does_not_suit_the_boat_is_refused(steering, vessel, cause):
    with pytest.raises(InputError, match=cause):
        check_steering(steering, "udp://127.0.0.1:10110", vessel)


def test_the_steps_trial_gives_a_log_from_which_the_autopilot_is_identified(boat, tmp_path):
    boat = catamaran(boat, APB, sea=Conditions(yaw_deg=3))
    assert boat.helm.start_trial(boat.now_s, "steps") == []
    lines = []
    boat.helm._on_send = lambda command, sent: lines.extend(sent.decode().split())
    while boat.helm.mode is Mode.TRIAL:
        boat.step()
        lines += boat.lines
    assert boat.helm.reason == "steps: done in 215 s"
    (log := tmp_path / "trial.nmea").write_text("\n".join(lines))
    autopilot = identify_autopilot(read_trial(log), LANXIN).vessel.autopilot
    assert (autopilot.turn_rate_degps, autopilot.lag_s) == pytest.approx((6, 5), rel=0.2)


def test_pypilots_own_sentences_give_the_true_heading_and_rate_of_turn():
    fusion = Fusion()
    fusion.consume(encode.sentence("GPRMC", "120000", "A", "5500.0", "N", "01100.0", "E", 5, 4, "150626", 4, "E"), 0)
    for step in range(12):
        fusion.consume(encode.sentence("APHDM", f"{3.0 * step:.3f}", "M"), 0.6 * step)
        fusion.consume(encode.sentence("APROT", "5.000", "A"), 0.6 * step)
    own = fusion.own(6.6)
    assert -math.degrees(own["yaw_rate_radps"]) == pytest.approx(5, abs=0.7)
    assert 90 - math.degrees(own["yaw_rad"]) == pytest.approx(33 + 4, abs=1.5)
