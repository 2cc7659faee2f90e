"""Scenarios packed into flat arrays, for kernels to read."""

import math
import zlib
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from rlca.navigation.leg_options import with_options
from rlca.navigation.legs import LEG, as_legs
from rlca.navigation.shore import NO_SHORES, OPEN_SEA, Shores, join_shores
from rlca.simulation.scenario import OwnShip, Scenario, Target, Waypoint, time_limit_s
from rlca.simulation.weather import WEATHER
from rlca.state import Floats, Records, Status, layout
from rlca.units import yaw_from_compass

_SPANS = dict.fromkeys(("first_waypoint", "end_waypoint", "first_ship", "end_ship"), "i8")
PASSAGE = layout(
    "east_m north_m yaw_rad speed_mps current_east_mps current_north_mps time_limit_s",
    **_SPANS,
    id="i8",
    salt="u8",
    weather=WEATHER,
    water="i8",
    is_charted="?",
    has_work="?",
)
"""One boat's start, route and traffic. `id` is 0 for a scenario's own ship, else that of the target being steered.
`water` is her place among the `shores`, which scenarios share. She `has_work` if any leg is more than a place."""

SHIP = layout(
    "east_m north_m v_east_mps v_north_mps length_m rest_yaw_rad turn_rad notice_s room_m",
    **dict.fromkeys(("id", "status", "first_point", "end_point"), "i8"),
    peer="i8",
)
"""A target: on a steady course, on a timed track of `track_points`, or the boat of passage `peer` (−1: none).
One with a `notice_s` has a helmsman."""

OWN_ID = 10**9
"""The id under which steered targets see the scenario's own ship. No scenario may use it."""


class PackedScenarios(NamedTuple):
    passages: Records
    waypoints: Records
    """LEG records."""
    ships: Records
    track_points: Floats
    shores: Shores = NO_SHORES

    def paced(self, factors: Floats) -> "PackedScenarios":
        """The same geometry, with everything in each passage moving `factors` times as fast. None may have peers."""
        passages, ships, track_points = self.passages.copy(), self.ships.copy(), self.track_points.copy()
        for name in "speed_mps", "current_east_mps", "current_north_mps":
            passages[name] *= factors
        passages["time_limit_s"] /= factors
        of_ships = np.repeat(factors, passages["end_ship"] - passages["first_ship"])
        ships["v_east_mps"] *= of_ships
        ships["v_north_mps"] *= of_ships
        track_points[:, 0] /= np.repeat(of_ships, ships["end_point"] - ships["first_point"])
        legs = self.waypoints.copy()
        of_legs = np.repeat(factors, passages["end_waypoint"] - passages["first_waypoint"])
        legs["speed_mps"] *= of_legs
        legs["duration_s"] /= of_legs
        return PackedScenarios(passages, legs, ships, track_points, self.shores)


def pack(scenarios: Sequence[Scenario], own_length_m: float) -> PackedScenarios:
    """One passage for each scenario, followed by one for each of its steered targets."""
    from rlca.simulation.waters import water_of  # Here, so that a change to charts compiles no kernel again.

    waters: dict[Any, int] = {}
    passages: list[tuple[object, ...]] = []
    routes: list[Records] = []
    waypoints = 0
    ships: list[tuple[float, ...]] = []
    track_points: list[tuple[float, float, float]] = []
    for scenario in scenarios:
        steered = [target for target in scenario.targets if target.route]
        own, area = scenario.own, water_of(scenario)
        water = waters.setdefault(area, len(waters)) if area else OPEN_SEA, bool(scenario.chart)
        peers = {target.id: len(passages) + place for place, target in enumerate(steered, 1)}
        traffic = [_ship(target, track_points, peers.get(target.id, -1)) for target in scenario.targets]
        if steered:
            traffic.append((0, 0, 0, 0, own_length_m, math.nan, 0, 0, 0, OWN_ID, Status.POWER, 0, 0, len(passages)))
        current = _velocity(scenario.current.towards_deg, scenario.current.speed_mps) if scenario.current else (0, 0)
        boats: list[tuple[int, OwnShip | Target, float, float, list[Waypoint]]]
        boats = [(0, own, own.heading_deg, own.speed_mps, scenario.route)]
        boats += [(target.id, target, target.course_deg, target.speed_mps, target.route or []) for target in steered]
        for boat_id, start, heading_deg, speed_mps, route in boats:
            corners = [(corner.east_m, corner.north_m) for corner in (start, *route)]
            limit_s = time_limit_s(scenario.sailing_time_s(start, route))
            others = [ship for ship in traffic if ship[-1] != len(passages)]
            spans = waypoints, waypoints + len(route), len(ships), len(ships) + len(others)
            # Noise follows from the name, so that a scenario sails the same in any batch.
            salt = zlib.crc32(f"{scenario.name}/{boat_id}".encode())
            motion = *corners[0], yaw_from_compass(heading_deg), speed_mps
            has_work = not all(leg.is_plain for leg in route)
            passages.append((*motion, *current, limit_s, *spans, boat_id, salt, _weather(scenario), *water, has_work))
            routes.append(with_options(as_legs(corners[1:]), route))
            waypoints += len(route)
            ships += others
    return PackedScenarios(
        np.array(passages, PASSAGE),
        np.concatenate(routes, dtype=LEG),
        np.array(ships, SHIP),
        np.array(track_points, float).reshape(-1, 3),
        join_shores([area.shore for area in waters]),
    )


def _ship(target: Target, track_points: list[tuple[float, float, float]], peer: int) -> tuple[float, ...]:
    first_point = len(track_points)
    track_points += target.track or ()
    motion = target.east_m, target.north_m, *_velocity(target.course_deg, target.speed_mps)
    rest_yaw_rad = math.nan if target.heading_deg is None else yaw_from_compass(target.heading_deg)
    return (
        *motion,
        target.length_m,
        rest_yaw_rad,
        *(target.helmsman.habit if target.helmsman else (0, 0, 0)),
        target.id,
        Status[target.status.upper()],
        first_point,
        len(track_points),
        peer,
    )


def _weather(scenario: Scenario) -> tuple[float, ...]:
    wind, waves = scenario.wind, scenario.waves
    air = _velocity(wind.from_deg + 180, wind.speed_mps) if wind else (0, 0)
    swing = (math.radians(waves.yaw_deg), waves.period_s) if waves else (0, 0)
    return *air, *swing, bool(wind or waves or scenario.hull == "outboard")


def _velocity(towards_deg: float, speed_mps: float) -> tuple[float, float]:
    yaw_rad = yaw_from_compass(towards_deg)
    return speed_mps * math.cos(yaw_rad), speed_mps * math.sin(yaw_rad)
