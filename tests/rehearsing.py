"""Helpers for tests of the boat's whole stack on simulated time."""

from rlca.helm.gear.link import SAFE
from rlca.helm.modes import Mode
from rlca.simulation.rig.boat import TimedFault
from rlca.simulation.scenario import Scenario
from rlca.vessel.description import load_vessel

MAVLINK = {"steering": "mavlink+rig", "throttle": ""}
LANXIN = load_vessel("lanxin")
CATAMARAN = load_vessel("catamaran")


def empty_sea(*route, speed_mps=5.6, **others):
    own = {"east_m": 0, "north_m": 0, "heading_deg": 0, "speed_mps": speed_mps}
    return Scenario(
        own=own, route=[{"east_m": east, "north_m": north} for east, north in route or [(0, 3000)]], **others
    )


def engaged(boat):
    assert boat.helm.engage(boat.now_s) == []
    boat.run(1)
    assert boat.helm.mode is Mode.ENGAGED
    return boat


def until_it_leaves(boat, mode=Mode.ENGAGED, longest_s=400):
    """The seconds that the helm stays in a mode."""
    start_s = boat.now_s
    while boat.helm.mode is mode and boat.now_s - start_s < longest_s:
        boat.step()
    return boat.now_s - start_s


def inject(boat, fault, for_s=1e9):
    start_s = boat.rig.simulator.time_s + 0.05
    boat.rig.timed_faults.append(TimedFault(fault, start_s, start_s + for_s))


def assert_keeps_sending_the_safe_order(boat):
    orders = boat.rig.orders
    boat.run(3)
    assert boat.rig.orders - orders in (29, 30)
    assert boat.helm.command == SAFE
    assert boat.helm.wants_stop
