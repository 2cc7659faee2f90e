"""The closed loop for many boats at once, on the boat's own kernels. It enters fusion at the filters, past NMEA."""

import math
from typing import NamedTuple

import numpy as np

from rlca.colregs.conduct import FOG_SPEED_SHARE
from rlca.compiled import kernel
from rlca.decision.choice import DECISION_STATE, after_policy, before_policy, start_decisions
from rlca.decision.settings import StackSettings
from rlca.decision.stage import configure
from rlca.navigation.shore import OPEN_SEA
from rlca.risk.encounter import WATCH, assess, start_watch
from rlca.sensing import own_filter
from rlca.sensing.tracking import track_filter
from rlca.simulation import sensors
from rlca.simulation.batch_boat import sail_second, sense_own
from rlca.simulation.packing import PackedScenarios
from rlca.simulation.world import WorldState, check_progress, place_ships
from rlca.state import ENCOUNTER, OWN, TRACK, Floats, Record, Records, layout
from rlca.vessel.rudder_loop import RUDDER_LOOP, take_over

CONTACT = layout("heard_s", row="i8")
"""When a target was last reported, and her row among the boat's tracks (−1: none)."""

_FORGOTTEN_S = 60.0


class StackState(NamedTuple):
    """What each boat knows and intends. It has `counts[slot]` tracks, with an encounter for each."""

    own_filters: Records
    owns: Records
    rudder_loops: Records
    watches: Records
    decisions: Records
    counts: Records
    contacts: Records
    filters: Records
    tracks: Records
    encounters: Records


def make_stack(world: WorldState, settings: StackSettings) -> StackState:
    """A stack for each boat."""
    of_boats = own_filter.OWN_FILTER, OWN, RUDDER_LOOP, WATCH, DECISION_STATE, np.dtype("i8")
    of_targets = CONTACT, track_filter.FILTER, TRACK, ENCOUNTER
    stack = StackState(
        *(np.zeros(len(world.boats), kind) for kind in of_boats),
        *(np.zeros(world.truth.shape, kind) for kind in of_targets),
    )
    configure(stack.decisions, settings)
    stack.watches["conduct"] = settings.conduct.record(settings.safe_distance_m, settings.vessel.length_m)
    stack.rudder_loops["full_rudder_speed_mps"] = settings.vessel.full_rudder_speed_mps
    return stack


@kernel
def reset(packed: PackedScenarios, world: WorldState, stack: StackState, slot: int) -> None:
    """Clear the stack of a boat that has just been launched. Its settings stay."""
    boat, state = world.boats[slot], stack.decisions[slot]
    own_filter.reset(stack.own_filters[slot])
    take_over(stack.rudder_loops[slot], world.motions[slot].rudder_rad)
    start_watch(stack.watches[slot])
    is_slowed = stack.watches[slot].conduct.in_fog and state.throttle
    start_decisions(state, packed.passages[boat.passage].speed_mps * (FOG_SPEED_SHARE if is_slowed else 1.0))
    stack.counts[slot], stack.decisions[slot].water, stack.decisions[slot].hull = 0, OPEN_SEA, world.hulls[slot]
    for index in range(boat.ships):
        stack.contacts[slot, index].row = -1


@kernel
def steer(packed: PackedScenarios, world: WorldState, stack: StackState, slot: int) -> None:
    """Sail one second under the present order."""
    boat, motion, hull, order = world.boats[slot], world.motions[slot], world.hulls[slot], stack.decisions[slot].order
    believed, own, loop = stack.own_filters[slot], stack.owns[slot], stack.rudder_loops[slot]
    sail_second(boat, motion, hull, world.accuracies[slot], believed, own, loop, order)
    check_progress(packed, world, slot, stack.decisions[slot].guidance.arrived)


@kernel
def sense(packed: PackedScenarios, world: WorldState, stack: StackState, slot: int) -> None:
    """Bring the targets to the boat's time, read the instruments and, from time 0, assess the risk."""
    place_ships(packed, world, slot)
    boat, motion, own, accuracy = world.boats[slot], world.motions[slot], stack.owns[slot], world.accuracies[slot]
    sense_own(boat, motion, accuracy, stack.own_filters[slot], own)

    for index in range(boat.ships):
        truth, contact, state = world.truth[slot, index], stack.contacts[slot, index], stack.filters[slot, index]
        is_heard = (
            _report(state, contact.row < 0, boat, motion, own, truth, accuracy) if boat.realistic else truth.present
        )
        if is_heard:
            contact.heard_s = boat.time_s
            if contact.row < 0:
                contact.row = stack.counts[slot]
                stack.counts[slot] += 1
                track = stack.tracks[slot, contact.row]
                track.id, track.status, track.length_m = truth.id, truth.status, truth.length_m
                track.position_sigma_m = track.velocity_sigma_mps = 0.0
                stack.encounters[slot, contact.row].id = 0
        if contact.row < 0:
            continue
        track = stack.tracks[slot, contact.row]
        if not truth.present and (not boat.realistic or boat.time_s - contact.heard_s > _FORGOTTEN_S):
            _forget(
                stack.contacts[slot, : boat.ships],
                stack.tracks[slot],
                stack.encounters[slot],
                index,
                stack.counts[slot] - 1,
            )
            stack.counts[slot] -= 1
        elif boat.realistic:
            track_filter.estimate(state, boat.time_s, track)
        else:
            track.east_m, track.north_m = truth.east_m, truth.north_m
            track.v_east_mps, track.v_north_mps = truth.v_east_mps, truth.v_north_mps
    if boat.time_s >= 0.0:
        assess(stack.watches[slot], own, *known(stack, slot))


@kernel
def consider(packed: PackedScenarios, world: WorldState, stack: StackState, slot: int, observation: Floats) -> None:
    """The first half of a decision, which fills the observation if the policy has a choice."""
    passage = packed.passages[world.boats[slot].passage]
    route = packed.waypoints[passage.first_waypoint : passage.end_waypoint]
    tracks, encounters = known(stack, slot)
    before_policy(stack.decisions[slot], stack.owns[slot], tracks, encounters, route, packed.shores, observation)


@kernel
def decide(packed: PackedScenarios, stack: StackState, slot: int, q_values: Floats) -> None:
    """The second half of a decision, which writes the order."""
    tracks, encounters = known(stack, slot)
    after_policy(stack.decisions[slot], stack.owns[slot], tracks, encounters, packed.shores, q_values)


@kernel
def known(stack: StackState, slot: int) -> tuple[Records, Records]:
    """A boat's tracks and encounters."""
    return stack.tracks[slot, : stack.counts[slot]], stack.encounters[slot, : stack.counts[slot]]


@kernel
def _report(
    state: Record, is_new: bool, boat: Record, motion: Record, own: Record, truth: Record, accuracy: Record
) -> bool:
    """Feed this second's AIS and radar reports of one target to her filter, and say whether there were any."""
    by_ais, by_radar = sensors.hears_ais(boat, truth), sensors.sees_echo(boat, motion, truth)
    if by_ais:
        east_m, north_m, speed_mps, course_rad = sensors.read_ais(boat, truth, accuracy)
        _plot(state, is_new, boat.time_s, east_m, north_m, accuracy.ais_m, accuracy.ais_m, 0.0)
        track_filter.update_velocity(
            state, boat.time_s, speed_mps, course_rad, accuracy.ais_mps, accuracy.ais_course_rad
        )
    if by_radar:
        range_m, sight_rad = sensors.read_radar(boat, motion, truth, accuracy)
        east_m, north_m = own.east_m + range_m * math.cos(sight_rad), own.north_m + range_m * math.sin(sight_rad)
        across_m = range_m * accuracy.radar_bearing_rad + accuracy.fix_m
        _plot(state, is_new and not by_ais, boat.time_s, east_m, north_m, accuracy.radar_range_m, across_m, sight_rad)
    return by_ais or by_radar


@kernel
def _plot(
    state: Record,
    is_new: bool,
    time_s: float,
    east_m: float,
    north_m: float,
    along_m: float,
    across_m: float,
    axis_rad: float,
) -> None:
    if is_new:
        track_filter.start(state, time_s, east_m, north_m, along_m, across_m, axis_rad)
    else:
        track_filter.update_position(state, time_s, east_m, north_m, along_m, across_m, axis_rad)


@kernel
def _forget(contacts: Records, tracks: Records, encounters: Records, index: int, last_row: int) -> None:
    """Drop a contact's track, moving the last track into her row."""
    row = contacts[index].row
    tracks[row], encounters[row] = tracks[last_row], encounters[last_row]
    for other in range(len(contacts)):
        if contacts[other].row == last_row:
            contacts[other].row = row
    contacts[index].row = -1
