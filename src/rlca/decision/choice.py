"""One decision, in the two halves that stand before and after the policy's Q-values."""

import numpy as np

from rlca.compiled import kernel
from rlca.decision.actions import ACTIONS, KEEP, RUDDER_STEPS_DEG, lay_out, take
from rlca.decision.guard import guard
from rlca.decision.observation import CHANGE, DELAY, INTRUSION, PORT_TURN, observe
from rlca.decision.pilot import follow_route, set_pace
from rlca.decision.shore import Shores
from rlca.geometry import clamp
from rlca.state import Floats, Record, Records, Steering, layout

CHOICE = layout("", proposed="i8", action="i8", guarded="?", by_rudder="?", has_guard="?", is_blind="?")
"""The last three are settings. When the guard overrules a rudder policy, `action` is an alteration."""

_RUDDER_STEPS_RAD = np.radians(RUDDER_STEPS_DEG)
_SWING_S = 2.0


@kernel
def prepare(
    choice: Record,
    outlook: Record,
    options: Record,
    pilot: Record,
    own: Record,
    hull: Record,
    route: Floats,
    tracks: Records,
    encounters: Records,
    observation: Floats,
) -> None:
    """Follow the route, lay out the actions and fill the `clearance` observation."""
    heeded = 0 if choice.is_blind else len(tracks)
    follow_route(pilot, own, hull, route, tracks[:heeded], encounters[:heeded])
    set_pace(pilot, own, tracks, encounters)
    if choice.by_rudder:
        # A rudder policy states no course, so the guard judges the one that the boat is swinging to.
        pilot.following, pilot.held_yaw_rad, pilot.speed_share = False, own.yaw_rad + own.yaw_rate_radps * _SWING_S, 1.0
    lay_out(options, pilot, own, hull)
    observe(outlook, options, pilot, own, tracks, encounters, observation)


@kernel
def conclude(
    choice: Record,
    outlook: Record,
    options: Record,
    rollout: Record,
    pilot: Record,
    own: Record,
    hull: Record,
    tracks: Records,
    encounters: Records,
    shores: Shores,
    q_values: Floats,
    order: Record,
) -> None:
    """Take the policy's best action, unless the guard overrules it, and write the order."""
    proposed = -1
    for action in range(len(q_values)):
        if (choice.by_rudder or options.mask[action]) and (proposed < 0 or q_values[action] > q_values[proposed]):
            proposed = action
    intended = action = KEEP if choice.by_rudder else proposed
    if choice.has_guard:
        _value_alternatives(outlook, options, q_values, choice.by_rudder or outlook.forced >= 0)
        action = guard(rollout, options, pilot, own, hull, tracks, encounters, shores, intended, order)
    take(options, pilot, action, order)
    choice.proposed, choice.action, choice.guarded = proposed, action, action != intended

    if choice.by_rudder and not choice.guarded:
        rudder_rad = pilot.rudder_rad + _RUDDER_STEPS_RAD[proposed]
        pilot.rudder_rad = clamp(rudder_rad, -hull.rudder_limit_rad, hull.rudder_limit_rad)
        choice.action, order.steering, order.rudder_rad = proposed, Steering.RUDDER.value, pilot.rudder_rad
    else:
        pilot.rudder_rad = own.rudder_rad
    if pilot.arrived:
        order.steering, order.rudder_rad, order.speed_mps = Steering.RUDDER.value, 0.0, 0.0


@kernel
def _value_alternatives(outlook: Record, options: Record, q_values: Floats, is_unvalued: bool) -> None:
    """Rank actions for the guard. Where the policy has no opinion of them, least delay and least change come first."""
    features = outlook.features
    for action in range(ACTIONS):
        options.port_turn[action] = features[PORT_TURN, action]
        if is_unvalued:
            breach = features[PORT_TURN, action] + features[INTRUSION, action]
            options.value[action] = -features[DELAY, action] - 0.1 * features[CHANGE, action] - breach
        else:
            options.value[action] = q_values[action]
