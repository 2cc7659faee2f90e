"""The closed loop for many boats at once, on the boat's own kernels. It enters fusion just past NMEA."""

from typing import NamedTuple

import numpy as np

from rlca.colregs.conduct import FOG_SPEED_SHARE
from rlca.compiled import kernel
from rlca.decision.choice import DECISION_STATE, after_policy, before_policy, start_decisions
from rlca.decision.settings import StackSettings
from rlca.decision.stage import configure
from rlca.navigation.planning import PLANNING
from rlca.risk.encounter import WATCH, assess, start_watch
from rlca.sensing import own_filter
from rlca.simulation.batch_boat import sail_second, sense_own
from rlca.simulation.batch_targets import (
    Trackers,
    carry_encounters,
    make_trackers,
    most_tracks,
    start_tracking,
    track_targets,
)
from rlca.simulation.packing import PackedScenarios
from rlca.simulation.world import WorldState, check_progress, place_ships
from rlca.state import ENCOUNTER, OWN, TRACK, Floats, Records
from rlca.vessel.rudder_loop import RUDDER_LOOP, take_over


class StackState(NamedTuple):
    """What each boat knows and intends. It has `counts[slot]` tracks, with an encounter for each.

    All share one of `plannings`, so each finishes a plan in the second in which she starts it.
    """

    own_filters: Records
    owns: Records
    rudder_loops: Records
    watches: Records
    decisions: Records
    counts: Records
    trackers: Trackers
    tracks: Records
    encounters: Records
    plannings: Records


def make_stack(world: WorldState, settings: StackSettings) -> StackState:
    """A stack for each boat."""
    boats, rows = len(world.boats), most_tracks(world)
    stack = StackState(
        np.zeros(boats, own_filter.OWN_FILTER),
        np.zeros(boats, OWN),
        np.zeros(boats, RUDDER_LOOP),
        np.zeros(boats, WATCH),
        np.zeros(boats, DECISION_STATE),
        np.zeros(boats, np.int64),
        make_trackers(world),
        np.zeros((boats, rows), TRACK),
        np.zeros((boats, 2 * rows + 1), ENCOUNTER),
        np.zeros(1, PLANNING),
    )
    configure(stack.decisions, settings)
    stack.watches["conduct"] = settings.conduct.record(settings.safe_distance_m, settings.vessel.length_m)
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
    stack.counts[slot], state.water, state.hull = 0, packed.passages[boat.passage].water, world.hulls[slot]
    stack.watches[slot].conduct.is_confined = packed.passages[boat.passage].is_charted
    start_tracking(world, stack.trackers, slot)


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
    count = track_targets(world, stack.trackers, slot, own, stack.tracks[slot])
    if boat.time_s >= 0.0:
        carry_encounters(stack.tracks[slot, :count], stack.encounters[slot], stack.counts[slot])
        stack.counts[slot] = count
        assess(stack.watches[slot], own, *known(stack, slot))


@kernel
def consider(packed: PackedScenarios, world: WorldState, stack: StackState, slot: int, observation: Floats) -> None:
    """The first half of a decision, which fills the observation if the policy has a choice."""
    passage = packed.passages[world.boats[slot].passage]
    route = packed.waypoints[passage.first_waypoint : passage.end_waypoint]
    tracks, encounters = known(stack, slot)
    before_policy(
        stack.decisions[slot],
        stack.owns[slot],
        tracks,
        encounters,
        route,
        packed.shores,
        stack.plannings[0],
        observation,
    )


@kernel
def decide(packed: PackedScenarios, stack: StackState, slot: int, q_values: Floats) -> None:
    """The second half of a decision, which writes the order."""
    tracks, encounters = known(stack, slot)
    after_policy(stack.decisions[slot], stack.owns[slot], tracks, encounters, packed.shores, q_values)


@kernel
def known(stack: StackState, slot: int) -> tuple[Records, Records]:
    """A boat's tracks and encounters."""
    return stack.tracks[slot, : stack.counts[slot]], stack.encounters[slot, : stack.counts[slot]]
