"""The default task's episodes and rewards, as kernels over the batched closed loop.

An episode is sailed as the boat sails: the rules narrow the choice, an order stands until its review, and the guard
checks it. One step runs from one question to the policy to the next. Its cost is what truly came of it.
"""

import math
from typing import NamedTuple

from rlca.colregs.duties import FOLLOW
from rlca.compiled import kernel
from rlca.geometry import clamp, closest_within, nearest_offset, norm
from rlca.navigation.shore import clearance_at
from rlca.navigation.stationary_targets import effective_miss, room_gain
from rlca.risk.domain import set_domain
from rlca.risk.prediction import NIMBLE_M
from rlca.simulation.batch import StackState, consider, decide, reset, sense, steer
from rlca.simulation.chance import uniform
from rlca.simulation.packing import PackedScenarios
from rlca.simulation.world import LISTENING_S, WorldState, approach, launch
from rlca.state import Floats, Record, Records, layout

COSTS = layout("too_close near comfort_distances comfort_s wandering_distances aground breach delay change guarded")
"""What each thing costs. Every reward is a cost, so arriving is the best that can happen."""

VARIETY = layout(
    "realistic no_throttle other_hull other_conduct failures k_low k_high t_low t_high rate_low rate_high lag_s"
)
"""The share of episodes with each hardship, and the spans of the factors on K, T and the rudder's rate."""

_WIDEST_DISTANCE_M = 100.0
_MOST_RUN_DISTANCES = 2.2
_WANDERING_POINTS = 8  # A timed track with more than this has several turns.
_ROUGH = 2  # Among the accuracies, after ideal and realistic.
_AGROUND_M = 4.0
_USUAL_PASSAGE_S = 300.0


class Training(NamedTuple):
    """The task's settings and memory. Settings are arrays of one record.

    `charged` is what each target's passing has cost so far, and `failed` is a ring of passages that went wrong, whose
    first element counts them. `tracks` and `encounters` are scratch.
    """

    hulls: Records
    conducts: Records
    accuracies: Records
    varieties: Records
    costs: Records
    candidate_of: Records
    charged: Floats
    failed: Records
    tracks: Records
    encounters: Records


@kernel
def step_all(
    packed: PackedScenarios,
    world: WorldState,
    stack: StackState,
    training: Training,
    actions: Records,
    observations: Floats,
    rewards: Floats,
) -> None:
    """Take one action for each boat, or start a new episode for one that has finished."""
    for slot in range(len(world.boats)):
        boat, state, cost = world.boats[slot], stack.decisions[slot], 0.0
        is_restarting, state.forced = boat.finished, training.candidate_of[actions[slot]]
        while True:
            if boat.finished:
                _begin(packed, world, stack, training, slot)
            else:
                decide(packed, stack, slot, rewards)  # The action is forced, so no values are read.
                steer(packed, world, stack, slot)
                sense(packed, world, stack, slot)
                cost += _cost_of_steering(packed, world, stack, slot, training.costs[0])
                cost += _cost_of_passing(packed, world, stack, training, slot)
            if not boat.finished:
                consider(packed, world, stack, slot, observations[slot])
            if (not is_restarting) if boat.finished else state.forced < 0:
                break
        rewards[slot] = 0.0 if is_restarting else -cost


@kernel
def _begin(packed: PackedScenarios, world: WorldState, stack: StackState, training: Training, slot: int) -> None:
    """Start a passage, with a random hull, sensors and settings. Some are passages that went wrong before."""
    boat, hull, variety, watch = world.boats[slot], world.hulls[slot], training.varieties[0], stack.watches[slot]
    world.hulls[slot] = training.hulls[0]
    if uniform(boat) < variety.other_hull:
        hull.k_per_s *= _between(boat, variety.k_low, variety.k_high)
        hull.t_s *= _between(boat, variety.t_low, variety.t_high)
        hull.rudder_rate_radps *= _between(boat, variety.rate_low, variety.rate_high)
        hull.rudder_lag_s += variety.lag_s * uniform(boat) ** 2
    watch.conduct = training.conducts[0]
    if uniform(boat) < variety.other_conduct:
        conduct = watch.conduct
        conduct.safe_distance_m = _between(boat, conduct.safe_distance_m, _WIDEST_DISTANCE_M)
        conduct.action_range_m, conduct.stand_on_times = _between(boat, 1500.0, 10_000.0), _between(boat, 3.0, 12.0)
        conduct.ship_distance_m = _between(boat, 50.0, 500.0)
        conduct.sailing_distance_m = conduct.fishing_distance_m = _between(boat, 15.0, _WIDEST_DISTANCE_M)
        conduct.in_fog = uniform(boat) < 0.25
    stack.decisions[slot].in_fog = watch.conduct.in_fog
    stack.decisions[slot].throttle = uniform(boat) >= variety.no_throttle
    passage, failed = int(uniform(boat) * len(packed.passages)), training.failed
    if failed[0] >= len(failed) // 8 and uniform(boat) < variety.failures:
        passage = failed[1 + int(uniform(boat) * min(failed[0], len(failed) - 1))]
    grade = _ROUGH if packed.passages[passage].weather.outboard else int(uniform(boat) < variety.realistic)
    boat.realistic, world.accuracies[slot] = grade > 0, training.accuracies[grade]
    # On a boat, tracks are often young when they first matter.
    lead_in_s = clamp(math.floor(LISTENING_S * (3.0 * uniform(boat) - 0.6)), 0.0, LISTENING_S) * boat.realistic
    launch(packed, world, slot, passage, lead_in_s)
    reset(packed, world, stack, slot)
    for index in range(boat.ships):
        training.charged[slot, index] = 0.0
    while True:
        sense(packed, world, stack, slot)
        if boat.time_s >= 0.0:
            break
        approach(packed, world, slot, boat.time_s + 1.0)


@kernel
def _between(boat: Record, low: float, high: float) -> float:
    return low * (high / low) ** uniform(boat)


@kernel
def _cost_of_steering(packed: PackedScenarios, world: WorldState, stack: StackState, slot: int, costs: Record) -> float:
    """Of the last second: the time lost, a new order, a duty broken, the guard's help, and touching the shore."""
    state, own, motion = stack.decisions[slot], stack.owns[slot], world.motions[slot]
    x_mps, y_mps = state.candidates.v_east_mps[FOLLOW], state.candidates.v_north_mps[FOLLOW]
    lost_s = max(1.0 - (own.v_east_mps * x_mps + own.v_north_mps * y_mps) / (x_mps * x_mps + y_mps * y_mps + 0.01), 0.0)
    direct_s = 0.5 * packed.passages[world.boats[slot].passage].time_limit_s - 60.0
    cost = costs.delay * min(lost_s, 2.0) * math.sqrt(_USUAL_PASSAGE_S / max(direct_s, _USUAL_PASSAGE_S))
    cost += costs.change * state.changed + costs.guarded * (state.guarded and state.changed)
    breach = state.outcomes.duties.breach[state.action]
    cost += costs.breach * (state.reviewed and breach > 0.5)
    return cost + costs.aground * (clearance_at(packed.shores, state.water, motion.east_m, motion.north_m) < _AGROUND_M)


@kernel
def _cost_of_passing(
    packed: PackedScenarios, world: WorldState, stack: StackState, training: Training, slot: int
) -> float:
    """Each passing costs once, by its true closest distance. The cost is charged as that distance falls."""
    boat, motion, own, costs, cost = world.boats[slot], world.motions[slot], stack.owns[slot], training.costs[0], 0.0
    track, encounter = training.tracks[0], training.encounters[0]
    for index in range(boat.ships):
        truth = world.truth[slot, index]
        x_m, y_m = truth.east_m - motion.east_m, truth.north_m - motion.north_m
        if not truth.present or norm(x_m, y_m) > 3.0 * (_WIDEST_DISTANCE_M + 3.0 * truth.length_m):
            training.charged[slot, index] = 0.0
            continue
        track.length_m, track.status = truth.length_m, truth.status
        track.v_east_mps, track.v_north_mps = truth.v_east_mps, truth.v_north_mps
        set_domain(encounter, track, training.tracks[:0], stack.watches[slot].conduct)
        back = own.v_east_mps - truth.v_east_mps, own.v_north_mps - truth.v_north_mps
        closest_m, _ = closest_within(*nearest_offset(encounter, x_m, y_m, *back, 1.0), *back, 1.0)
        miss = effective_miss(closest_m / encounter.safe_distance_m, room_gain(track, encounter.safe_distance_m))
        # A near miss is counted in seconds of her run, so a slow craft may be passed closer than a fast one.
        run_m = costs.comfort_s * norm(truth.v_east_mps, truth.v_north_mps)
        comfort = costs.comfort_distances + min(run_m / encounter.safe_distance_m, _MOST_RUN_DISTANCES)
        ship = packed.ships[packed.passages[boat.passage].first_ship + index]
        is_wandering = ship.end_point - ship.first_point > _WANDERING_POINTS and truth.length_m < NIMBLE_M
        comfort += costs.wandering_distances * is_wandering
        depth = min(max(comfort - miss, 0.0) / (comfort - 1.0), 1.5)
        due = costs.near * depth**3 + costs.too_close * clamp((1.15 - miss) / 0.25, 0.0, 1.0)
        if due > training.charged[slot, index]:
            if miss < 1.0 and training.charged[slot, index] < costs.near + 0.6 * costs.too_close:
                training.failed[1 + training.failed[0] % (len(training.failed) - 1)] = boat.passage
                training.failed[0] += 1
            cost += due - training.charged[slot, index]
            training.charged[slot, index] = due
    return cost
