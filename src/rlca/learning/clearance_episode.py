"""The default task's episodes and rewards, as kernels over the batched closed loop.

On the boat the policy decides every second. In training each action is held for about the situation's pace, so that
a meeting with a tanker takes about as many steps as one with a dinghy. Stretches where the policy has no choice are
sailed through within the step.
"""

import math

from rlca.colregs import roles
from rlca.compiled import kernel
from rlca.decision import observation as seen
from rlca.decision.actions import FOLLOW, take
from rlca.geometry import clamp, closest_within
from rlca.navigation.route_following import follow_route
from rlca.navigation.stationary_targets import effective_miss, room_gain
from rlca.risk.encounter import owes_action
from rlca.risk.index import safe_distance
from rlca.simulation.batch import StackState, consider, known, reset, sense, steer
from rlca.simulation.packing import PackedScenarios
from rlca.simulation.sensors import uniform
from rlca.simulation.world import LISTENING_S, WorldState, approach, launch
from rlca.state import Floats, Record, Records, layout

COSTS = layout("too_close near comfort_distances breach delay off_route change wrong_side intrusion action_owed")
"""What each thing costs, for one step. Every reward is a cost, so arriving is the best that can happen."""

VARIETY = layout("realistic no_throttle other_hull wider_distance k_low k_high t_low t_high rate_low rate_high lag_s")
"""The share of episodes with each hardship, and the spans of the factors on K, T and the rudder's rate."""

_WIDEST_DISTANCE_M = 100.0


@kernel
def step_all(
    packed: PackedScenarios,
    world: WorldState,
    stack: StackState,
    hull: Record,
    accuracies: Records,
    variety: Record,
    costs: Record,
    safe_distance_m: float,
    actions: Records,
    observations: Floats,
    rewards: Floats,
    restarted: Records,
) -> None:
    """Take one action for each boat, or start a new episode for one that has finished."""
    for slot in range(len(world.boats)):
        boat, cost = world.boats[slot], 0.0
        restarted[slot] = boat.finished
        action = actions[slot]
        while True:
            if boat.finished:
                _begin(packed, world, stack, slot, hull, accuracies, variety, safe_distance_m)
            else:
                cost += _cost_of_choosing(stack.decisions[slot].outcomes.features, action, costs)
                cost += _hold(packed, world, stack, slot, action, costs)
            consider(packed, world, stack, slot, observations[slot])
            action = stack.decisions[slot].outcomes.forced
            if (not restarted[slot]) if boat.finished else action < 0:
                break
        rewards[slot] = 0.0 if restarted[slot] else -cost


@kernel
def _begin(
    packed: PackedScenarios,
    world: WorldState,
    stack: StackState,
    slot: int,
    base: Record,
    accuracies: Records,
    variety: Record,
    safe_distance_m: float,
) -> None:
    """Start a random passage, with a random hull, sensors and settings."""
    boat, hull = world.boats[slot], world.hulls[slot]
    boat.realistic = uniform(boat) < variety.realistic
    world.accuracies[slot], world.hulls[slot] = accuracies[int(boat.realistic)], base
    if uniform(boat) < variety.other_hull:
        hull.k_per_s *= _between(boat, variety.k_low, variety.k_high)
        hull.t_s *= _between(boat, variety.t_low, variety.t_high)
        hull.rudder_rate_radps *= _between(boat, variety.rate_low, variety.rate_high)
        hull.rudder_lag_s += variety.lag_s * uniform(boat) ** 2
    if uniform(boat) < variety.wider_distance:
        safe_distance_m = _between(boat, safe_distance_m, _WIDEST_DISTANCE_M)
    # On a boat, tracks are often young when they first matter.
    lead_in_s = (
        clamp(math.floor(LISTENING_S * (3.0 * uniform(boat) - 0.6)), 0.0, LISTENING_S) if boat.realistic else 0.0
    )
    launch(packed, world, slot, int(uniform(boat) * len(packed.passages)), lead_in_s)
    reset(packed, world, stack, slot, safe_distance_m, uniform(boat) >= variety.no_throttle)
    while True:
        sense(packed, world, stack, slot)
        if boat.time_s >= 0.0:
            break
        approach(packed, world, slot, boat.time_s + 1.0)


@kernel
def _between(boat: Record, low: float, high: float) -> float:
    return low * (high / low) ** uniform(boat)


@kernel
def _cost_of_choosing(features: Floats, action: int, costs: Record) -> float:
    """What can be told of an action as it is ordered. Some of this only hints at a cost that would come much later."""
    breaches = features[seen.PORT_TURN, action] + features[seen.BREAKS_HOLD, action]
    is_standing_on = features[seen.BREAKS_HOLD, FOLLOW + 2] > 0.0
    return (
        costs.breach * breaches
        + costs.delay * features[seen.DELAY, action]
        + costs.off_route * (action != FOLLOW)
        + costs.change * features[seen.CHANGE, action] * (1.0 + abs(features[seen.TURN, action]))
        + costs.wrong_side * features[seen.WRONG_SIDE, action]
        + costs.intrusion * features[seen.INTRUSION, action] * (not is_standing_on)
        + costs.action_owed * features[seen.ACTION_OWED, action]
    )


@kernel
def _hold(
    packed: PackedScenarios, world: WorldState, stack: StackState, slot: int, action: int, costs: Record
) -> float:
    """Order an action and hold it for one step. Returns the cost of what came of it."""
    boat, own, state = world.boats[slot], stack.owns[slot], stack.decisions[slot]
    guidance, order = state.guidance, state.order
    passage = packed.passages[boat.passage]
    route = packed.waypoints[passage.first_waypoint : passage.end_waypoint]
    take(state.candidates, guidance, action, order)
    tracks, encounters = known(stack, slot)
    least, breaches = math.inf, 0.0
    for _ in range(round(guidance.pace_s * (0.6 + 0.8 * uniform(boat)))):
        breaches += _breaches(own, tracks, encounters)
        steer(packed, world, stack, slot)
        sense(packed, world, stack, slot)
        least = min(least, _closest(world, slot, own, stack.watches[slot]))
        tracks, encounters = known(stack, slot)
        follow_route(guidance, own, world.hulls[slot], route, tracks, encounters)
        if guidance.following:
            order.yaw_rad = guidance.route_yaw_rad
        if boat.finished:
            break
    near = max(costs.comfort_distances - least, 0.0) / (costs.comfort_distances - 1.0)
    return costs.breach * breaches + costs.near * min(near, 2.0) ** 2 + costs.too_close * (least < 1.03)


@kernel
def _closest(world: WorldState, slot: int, own: Record, watch: Record) -> float:
    """The true distance of the closest target over the last second, in her safe distances, as it is felt."""
    motion, least = world.motions[slot], math.inf
    for index in range(world.boats[slot].ships):
        truth = world.truth[slot, index]
        if truth.present:
            x_m, y_m = truth.east_m - motion.east_m, truth.north_m - motion.north_m
            back_x, back_y = own.v_east_mps - truth.v_east_mps, own.v_north_mps - truth.v_north_mps
            closest_m, _ = closest_within(x_m, y_m, back_x, back_y, 1.0)
            distance_m = safe_distance(truth.length_m, watch.least_distance_m, watch.own_length_m)
            least = min(least, effective_miss(closest_m / distance_m, room_gain(truth, distance_m)))
    return least


@kernel
def _breaches(own: Record, tracks: Records, encounters: Records) -> float:
    """The weight of the duties that fail within the next second."""
    breaches = 0.0
    for row in range(len(tracks)):
        track, encounter = tracks[row], encounters[row]
        is_late = owes_action(encounter, own.time_s) and not owes_action(encounter, own.time_s + 1.0)
        is_wrong = (
            roles.passes_to_port(encounter.role) and 0.0 < encounter.tcpa_s <= 1.0 and encounter.bearing_rad > 0.0
        )
        if roles.passes_astern(encounter.role):
            x_m, y_m = track.east_m - own.east_m, track.north_m - own.north_m
            vx_mps, vy_mps = track.v_east_mps - own.v_east_mps, track.v_north_mps - own.v_north_mps
            after_s, ahead_m = seen.track_crossing(x_m, y_m, vx_mps, vy_mps, track.v_east_mps, track.v_north_mps)
            is_wrong = 0.0 < after_s <= 1.0 and 0.0 < ahead_m < seen.AHEAD_DISTANCES * encounter.safe_distance_m
        breaches += seen.duty_weight(encounter) * (is_late + is_wrong)
    return breaches
