"""Only a person ends a stop or a fault."""

import pytest
from rehearsing import MAVLINK, assert_keeps_sending_the_safe_order, empty_sea, engaged, inject, until_it_leaves

from rlca.helm.modes import Mode
from rlca.simulation.rig.boat import Fault


def state(boat):
    return boat.helm.mode, boat.helm.alarm, boat.helm.wants_stop


@pytest.mark.parametrize(("link_s", "gear_s"), [(0, 0), (0, 1), (1, 0)])
def test_gear_that_drops_out_with_its_link_is_no_takeover(boat, link_s, gear_s):
    boat = engaged(boat())
    for second in range(2):
        for fault, start_s in ((Fault.LINK_DOWN, link_s), (Fault.MANUAL_MODE, gear_s)):
            if second == start_s:
                inject(boat, fault)
        boat.run(1)
    boat.run(8)
    assert state(boat) == (Mode.FAULT, True, True)
    assert boat.helm.reason == "steering link down"


@pytest.mark.parametrize(
    ("link", "reason"), [({}, "the autopilot is not in rudder mode"), (MAVLINK, "the autopilot is in its own failsafe")]
)
def test_an_autopilots_own_failsafe_is_a_fault_and_a_stop_is_still_taken(boat, link, reason):
    boat = engaged(boat(**link))
    inject(boat, Fault.AUTOPILOT_FAILSAFE)
    assert until_it_leaves(boat) <= 1.1
    assert boat.helm.stop(boat.now_s) == []
    boat.run(5)
    assert (*state(boat), boat.helm.reason) == (Mode.FAULT, True, True, reason)


def test_a_short_override_does_not_lift_the_remote_stop_and_nor_does_standby(boat):
    boat = engaged(boat(heartbeat="ros"))
    inject(boat, Fault.REMOTE_STOP)
    boat.run(1)
    inject(boat, Fault.OVERRIDE, 0.4)
    for _ in range(30):
        boat.step()
        assert state(boat) == (Mode.STOPPED, False, True)
    assert boat.helm.standby(boat.now_s) == ["the remote stop is held"]
    inject(boat, Fault.HEARTBEAT_LOST)
    boat.run(5)
    assert_keeps_sending_the_safe_order(boat)
    assert boat.helm.standby(boat.now_s) == []


@pytest.mark.parametrize("takeover", [Fault.OVERRIDE, Fault.MANUAL_MODE])
def test_a_person_gets_the_rudder_in_a_fault_but_must_clear_it_herself(boat, takeover):
    boat = engaged(boat())
    inject(boat, Fault.HEADING_LOST, 3)
    boat.run(4)
    inject(boat, takeover)
    boat.run(0.5)
    orders = boat.rig.orders
    boat.run(6)
    assert (*state(boat), boat.rig.orders) == (Mode.FAULT, True, True, orders)
    assert boat.helm.standby(boat.now_s) == []
    assert state(boat) == (Mode.STANDBY, False, False)


@pytest.mark.parametrize("link", [{"throttle": "ros"}, MAVLINK])
def test_a_stop_is_not_refused_while_a_person_steers(boat, link):
    boat = engaged(boat(**link))
    inject(boat, Fault.OVERRIDE)
    until_it_leaves(boat)
    assert boat.helm.stop(boat.now_s) == []
    boat.run(2)
    assert (*state(boat), boat.rig.speed_order_mps) == (Mode.STOPPED, False, True, 0)


@pytest.mark.parametrize("tide_deg", [0, 90, 180])
@pytest.mark.parametrize("slows", [True, False])
def test_a_stopped_boat_that_does_not_slow_raises_the_alarm(boat, slows, tide_deg):
    boat = engaged(boat(empty_sea(speed_mps=2.5, current={"towards_deg": tide_deg, "speed_mps": 1.2}), throttle="ros"))
    if not slows:
        inject(boat, Fault.SPEED_IGNORED)
    boat.step()
    boat.helm.stop(boat.now_s)
    boat.run(24)
    for _ in range(10):
        assert state(boat) == (Mode.STOPPED, not slows, True)
        assert ("not slowing" in boat.helm.account) != slows
        boat.run(5)


def test_the_safe_order_is_out_before_the_change_is_stored(boat):
    boat = engaged(boat(empty_sea((2000, 0)), throttle="ros"))
    stored = []
    boat.helm._on_change = lambda mode, _: stored.append((mode, boat.rig.rudder_order_rad, boat.rig.speed_order_mps))
    inject(boat, Fault.HEADING_LOST)
    until_it_leaves(boat)
    assert stored == [(Mode.FAULT, 0, 0)]
