"""The true world: boats on their passages, and the ships around each."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rlca.compiled import kernel
from rlca.geometry import norm
from rlca.sensing.accuracy import ACCURACY, BY_NAME
from rlca.simulation import outboard
from rlca.simulation.chance import noise, uniform
from rlca.simulation.helmsman import HELMSMAN, react, take_the_helm
from rlca.simulation.packing import PackedScenarios, pack
from rlca.simulation.scenario import ARRIVAL_RADIUS_M, Scenario
from rlca.simulation.weather import SEA, advance_weather, start_weather, swing_at
from rlca.state import Record, Records, layout
from rlca.vessel.description import HULL, Vessel
from rlca.vessel.hull import MOTION, STEP_S, step

LISTENING_S = 60.0
"""For how long realistic sensors have been running at time 0."""

_AT_REST_MPS = 0.5

BOAT = layout(
    "time_s current_east_mps current_north_mps compass_bias_rad wander_east_m wander_north_m",
    sea=SEA,
    passage="i8",
    ships="i8",
    waypoint="i8",
    random="u8",
    realistic="?",
    arrived="?",
    finished="?",
)
"""One boat's run. `ships` counts its targets, `waypoint` is the next to come near, and `random` seeds its noise."""

TRUTH = layout(
    "east_m north_m v_east_mps v_north_mps length_m rest_yaw_rad",
    id="i8",
    status="i8",
    track_point="i8",
    present="?",
    helmsman=HELMSMAN,
)
"""A target as she really is. One on a timed track is absent outside its span."""


class WorldState(NamedTuple):
    """The state of every boat. `truth` has a row of targets for each."""

    boats: Records
    motions: Records
    hulls: Records
    accuracies: Records
    truth: Records


def make_world_state(packed: PackedScenarios, boats: int, vessel: Vessel, sensors: str) -> WorldState:
    """Room for `boats` boats to sail any of the stage's passages."""
    most_ships = int((packed.passages["end_ship"] - packed.passages["first_ship"]).max())
    world = WorldState(
        *(np.zeros(boats, kind) for kind in (BOAT, MOTION, HULL, ACCURACY)), np.zeros((boats, most_ships), TRUTH)
    )  # type: ignore[call-arg]
    world.hulls[:], world.accuracies[:], world.boats["realistic"] = (
        vessel.hull(),
        BY_NAME[sensors],
        sensors != "ideal",
    )
    return world


class World:
    """Scenarios ready to sail: boat i is on passage i, `lead_in_s` before its start."""

    def __init__(
        self,
        scenarios: Sequence[Scenario],
        vessel: Vessel,
        sensors: str = "ideal",
        seed: int = 0,
        lead_in_s: float = 0.0,
    ) -> None:
        self.packed = pack(scenarios, vessel.length_m)
        self.state = make_world_state(self.packed, len(self.packed.passages), vessel, sensors)
        self.state.boats["random"] = self.packed.passages["salt"] + np.uint64(seed % 2**32 << 32)
        _launch_all(self.packed, self.state, float(lead_in_s))


@kernel
def launch(packed: PackedScenarios, world: WorldState, slot: int, passage: int, lead_in_s: float) -> None:
    """Put a boat on a passage, at time −`lead_in_s`."""
    boat, start = world.boats[slot], packed.passages[passage]
    boat.passage, boat.ships, boat.waypoint = passage, start.end_ship - start.first_ship, start.first_waypoint
    boat.current_east_mps, boat.current_north_mps = start.current_east_mps, start.current_north_mps
    boat.arrived = boat.finished = False
    boat.sea.weather, accuracy = start.weather, world.accuracies[slot]
    start_weather(boat)
    boat.compass_bias_rad = accuracy.compass_bias_rad
    if boat.compass_bias_rad and uniform(boat) < 0.5:
        boat.compass_bias_rad *= -1.0
    boat.wander_east_m, boat.wander_north_m = noise(boat, accuracy.fix_wander_m), noise(boat, accuracy.fix_wander_m)
    for index in range(boat.ships):
        ship, truth = packed.ships[start.first_ship + index], world.truth[slot, index]
        truth.id, truth.status, truth.length_m, truth.track_point = (
            ship.id,
            ship.status,
            ship.length_m,
            ship.first_point,
        )
        truth.rest_yaw_rad = ship.rest_yaw_rad
        if ship.notice_s > 0.0:
            start_motion = ship.east_m, ship.north_m, ship.v_east_mps, ship.v_north_mps
            take_the_helm(truth.helmsman, start_motion, (ship.turn_rad, ship.notice_s, ship.room_m), ship.length_m)
    approach(packed, world, slot, 0.0 - lead_in_s)


@kernel
def approach(packed: PackedScenarios, world: WorldState, slot: int, time_s: float) -> None:
    """Place a boat at a time up to 0, on the straight run that leads to its start."""
    boat, motion = world.boats[slot], world.motions[slot]
    start = packed.passages[boat.passage]
    boat.time_s, motion.yaw_rad, motion.speed_mps = time_s, start.yaw_rad, start.speed_mps
    motion.yaw_rate_radps, motion.rudder_rad = 0.0, world.hulls[slot].rudder_offset_rad
    if boat.sea.weather.outboard:
        outboard.settle_leeway(motion, boat.sea, world.hulls[slot])
    boat.sea.swing_rad = 0.0
    v_east_mps, v_north_mps = ground_velocity(boat, motion)
    motion.east_m, motion.north_m = start.east_m + v_east_mps * time_s, start.north_m + v_north_mps * time_s
    swing_at(boat.sea, time_s)


@kernel
def ground_velocity(boat: Record, motion: Record) -> tuple[float, float]:
    """A boat's velocity over ground."""
    x, y, sideways_mps = math.cos(motion.yaw_rad), math.sin(motion.yaw_rad), outboard.sideways_speed(motion, boat.sea)
    return (
        motion.speed_mps * x - sideways_mps * y + boat.current_east_mps,
        motion.speed_mps * y + sideways_mps * x + boat.current_north_mps,
    )


@kernel
def step_hull(boat: Record, motion: Record, hull: Record, rudder_order_rad: float, speed_order_mps: float) -> None:
    """Sail for one step on whichever hull the boat has."""
    if not boat.sea.weather.outboard:
        step(motion, hull, rudder_order_rad, speed_order_mps, boat.current_east_mps, boat.current_north_mps, STEP_S)
        return
    before = ground_velocity(boat, motion)
    advance_weather(boat, STEP_S)
    outboard.respond(motion, boat.sea, hull, rudder_order_rad, speed_order_mps, STEP_S)
    after = ground_velocity(boat, motion)
    motion.east_m += 0.5 * (before[0] + after[0]) * STEP_S
    motion.north_m += 0.5 * (before[1] + after[1]) * STEP_S


@kernel
def heading_at_rest(truth: Record) -> float:
    """How a target lies, as a yaw. NaN if she is under way, or if the scenario does not say."""
    return truth.rest_yaw_rad if norm(truth.v_east_mps, truth.v_north_mps) < _AT_REST_MPS else math.nan


@kernel
def place_ships(packed: PackedScenarios, world: WorldState, slot: int) -> None:
    """Bring a boat's targets to its time, which must not run backwards."""
    boat = world.boats[slot]
    first_ship, time_s = packed.passages[boat.passage].first_ship, boat.time_s
    for index in range(boat.ships):
        ship, truth = packed.ships[first_ship + index], world.truth[slot, index]
        if ship.peer >= 0:
            peer, motion = world.boats[ship.peer], world.motions[ship.peer]
            truth.present = peer.time_s >= time_s or not peer.finished
            truth.east_m, truth.north_m = motion.east_m, motion.north_m
            truth.v_east_mps, truth.v_north_mps = ground_velocity(peer, motion)
        elif ship.notice_s > 0.0:
            motion = world.motions[slot]
            truth.v_east_mps, truth.v_north_mps = react(truth.helmsman, time_s, motion.east_m, motion.north_m)
            truth.present, truth.east_m, truth.north_m = True, truth.helmsman.east_m, truth.helmsman.north_m
        elif ship.end_point > ship.first_point:
            track_points = packed.track_points
            truth.present = track_points[ship.first_point, 0] <= time_s <= track_points[ship.end_point - 1, 0]
            while truth.track_point + 2 < ship.end_point and track_points[truth.track_point + 1, 0] <= time_s:
                truth.track_point += 1
            last, following = truth.track_point, min(truth.track_point + 1, ship.end_point - 1)
            span_s = max(track_points[following, 0] - track_points[last, 0], 1e-9)
            truth.v_east_mps = (track_points[following, 1] - track_points[last, 1]) / span_s
            truth.v_north_mps = (track_points[following, 2] - track_points[last, 2]) / span_s
            truth.east_m = track_points[last, 1] + truth.v_east_mps * (time_s - track_points[last, 0])
            truth.north_m = track_points[last, 2] + truth.v_north_mps * (time_s - track_points[last, 0])
        else:
            truth.present, truth.v_east_mps, truth.v_north_mps = True, ship.v_east_mps, ship.v_north_mps
            truth.east_m, truth.north_m = (
                ship.east_m + ship.v_east_mps * time_s,
                ship.north_m + ship.v_north_mps * time_s,
            )


@kernel
def check_progress(packed: PackedScenarios, world: WorldState, slot: int, is_stopping: bool) -> None:
    """Call each second. A run ends at the last waypoint, having come near the others in order, or at the time limit.

    It also ends if the boat `is_stopping` there, having given up a waypoint that she could not come near. With
    lines or holds, only she knows when the work is done, so then it ends when she stops.
    """
    boat, motion, waypoints = world.boats[slot], world.motions[slot], packed.waypoints
    passage = packed.passages[boat.passage]
    last = passage.end_waypoint - 1
    is_at_end = (
        norm(waypoints[last].east_m - motion.east_m, waypoints[last].north_m - motion.north_m) <= ARRIVAL_RADIUS_M
    )
    # One that is held at the start of a round trip has not made it.
    if is_stopping and is_at_end and boat.time_s > 0.25 * passage.time_limit_s:
        boat.waypoint = last
    boat.arrived |= passage.has_work and is_stopping
    while not (boat.arrived or passage.has_work):
        east_m, north_m = waypoints[boat.waypoint].east_m, waypoints[boat.waypoint].north_m
        radius_m, is_last = ARRIVAL_RADIUS_M, boat.waypoint == last
        if not is_last:
            is_first = boat.waypoint == passage.first_waypoint
            from_east_m = passage.east_m if is_first else waypoints[boat.waypoint - 1].east_m
            from_north_m = passage.north_m if is_first else waypoints[boat.waypoint - 1].north_m
            x, y = math.cos(motion.yaw_rad), math.sin(motion.yaw_rad)
            if (east_m - motion.east_m) * x + (north_m - motion.north_m) * y < 0.0:  # She has come as near as she will.
                radius_m = max(radius_m, norm(east_m - from_east_m, north_m - from_north_m) / 4.0)
        if norm(east_m - motion.east_m, north_m - motion.north_m) > radius_m:
            break
        boat.arrived = is_last
        boat.waypoint += not is_last
    boat.finished = boat.arrived or boat.time_s + 1.0 > passage.time_limit_s


@kernel
def _launch_all(packed: PackedScenarios, world: WorldState, lead_in_s: float) -> None:
    for slot in range(len(world.boats)):
        launch(packed, world, slot, slot, lead_in_s)
    for slot in range(len(world.boats)):
        place_ships(packed, world, slot)
