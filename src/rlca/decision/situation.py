"""What a planner of one's own is told each second. Metres are east and north, and degrees are as on a compass."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from rlca.colregs.duties import FOLLOW
from rlca.navigation.shore import Shores, clearance_at
from rlca.state import Record, Records, Role, Status
from rlca.units import compass_from_yaw
from rlca.vessel.heading_control import water_speed


class Own(NamedTuple):
    """The boat. `speed_mps` is through the water, her velocity is over ground, and a turn to starboard is positive."""

    time_s: float
    east_m: float
    north_m: float
    heading_deg: float
    speed_mps: float
    v_east_mps: float
    v_north_mps: float
    turn_degps: float


class Target(NamedTuple):
    """A track, predicted to the present. `role` is the boat's towards her, such as `head_on` or `none`."""

    id: int
    east_m: float
    north_m: float
    v_east_mps: float
    v_north_mps: float
    length_m: float
    position_sigma_m: float
    safe_distance_m: float
    dcpa_m: float
    tcpa_s: float
    status: str
    role: str


class Route(NamedTuple):
    """The waypoints still to come, and the heading and speed that would follow them in an empty sea."""

    waypoints: list[tuple[float, float]]
    heading_deg: float
    speed_mps: float


@dataclass(frozen=True)
class Water:
    """Where the boat may go: inside the operating area, and off every keep-out area and charted danger."""

    _shores: Shores
    _index: int

    def clearance_m(self, east_m: float, north_m: float) -> float:
        """The distance to the edge: exact up to 30 m, then a lower bound. Negative outside, infinite in open sea."""
        return clearance_at(self._shores, self._index, float(east_m), float(north_m))


Situation = tuple[Own, list[Target], Route, Water]

_STATUSES = {status.value: status.name.lower() for status in Status}
_ROLES = {role.value: role.name.lower() for role in Role}
_OF_TRACKS, _OF_ENCOUNTERS = Target._fields[:7], Target._fields[7:10]


def describe(
    state: Record, own: Record, tracks: Records, encounters: Records, route: Records, shores: Shores
) -> Situation:
    """Copies, so that a planner may keep or change them."""
    guidance = state["guidance"]
    boat = Own(
        time_s=float(own["time_s"]),
        east_m=float(own["east_m"]),
        north_m=float(own["north_m"]),
        heading_deg=compass_from_yaw(float(own["yaw_rad"])),
        speed_mps=water_speed(own),
        v_east_mps=float(own["v_east_mps"]),
        v_north_mps=float(own["v_north_mps"]),
        turn_degps=-math.degrees(own["yaw_rate_radps"]),
    )
    columns = [*(tracks[name].tolist() for name in _OF_TRACKS), *(encounters[name].tolist() for name in _OF_ENCOUNTERS)]
    words = map(_STATUSES.get, tracks["status"].tolist()), map(_ROLES.get, encounters["role"].tolist())
    goal = float(guidance["goal_east_m"]), float(guidance["goal_north_m"])
    waypoints = [goal, *((leg[0], leg[1]) for leg in route[guidance["waypoint"] + 1 :].tolist())]
    candidates = state["candidates"]
    wanted = compass_from_yaw(float(candidates["yaw_rad"][FOLLOW])), float(candidates["ordered_mps"][FOLLOW])
    targets = list(map(Target._make, zip(*columns, *words, strict=True)))
    return boat, targets, Route(waypoints, *wanted), Water(shores, int(state["water"]))
