"""One decision, in the two halves that stand before and after the policy's Q-values."""

import numpy as np

from rlca.compiled import kernel
from rlca.decision.actions import ACTIONS, CANDIDATES, KEEP, RUDDER_STEPS_DEG, lay_out, take
from rlca.decision.guard import ROLLOUT, guard
from rlca.decision.observation import CHANGE, DELAY, INTRUSION, OUTCOMES, PORT_TURN, observe
from rlca.geometry import clamp
from rlca.navigation.route_following import GUIDANCE, follow_route, set_pace
from rlca.navigation.shore import Shores
from rlca.state import ORDER, Floats, Record, Records, Steering, layout
from rlca.vessel.description import HULL

DECISION_STATE = layout(
    "",
    hull=HULL,
    **dict.fromkeys(("water", "proposed", "action"), "i8"),
    **dict.fromkeys(("by_rudder", "has_guard", "is_blind", "guarded"), "?"),
    guidance=GUIDANCE,
    candidates=CANDIDATES,
    outcomes=OUTCOMES,
    rollout=ROLLOUT,
    order=ORDER,
)
"""All that one boat's decision stage holds: its settings, its working, and what it last chose.

`water` is the index of our shore. When the guard overrules a rudder policy, `action` is an alteration.
"""

_RUDDER_STEPS_RAD = np.radians(RUDDER_STEPS_DEG)
_SWING_S = 2.0


@kernel
def before_policy(
    state: Record, own: Record, tracks: Records, encounters: Records, route: Floats, observation: Floats
) -> None:
    """Follow the route, lay out the candidates and fill the `clearance` observation."""
    guidance, heeded = state.guidance, 0 if state.is_blind else len(tracks)
    follow_route(guidance, own, state.hull, route, tracks[:heeded], encounters[:heeded])
    set_pace(guidance, own, tracks, encounters)
    if state.by_rudder:
        # A rudder policy states no course, so the guard judges the one that the boat is swinging to.
        guidance.following, guidance.speed_share = False, 1.0
        guidance.held_yaw_rad = own.yaw_rad + own.yaw_rate_radps * _SWING_S
    lay_out(state.candidates, guidance, own, state.hull)
    observe(state.outcomes, state.candidates, guidance, own, tracks, encounters, observation)


@kernel
def after_policy(
    state: Record, own: Record, tracks: Records, encounters: Records, shores: Shores, q_values: Floats
) -> None:
    """Take the policy's best action, unless the guard overrules it, and write the order."""
    guidance, candidates, order, proposed = state.guidance, state.candidates, state.order, -1
    for action in range(len(q_values)):
        if (state.by_rudder or candidates.mask[action]) and (proposed < 0 or q_values[action] > q_values[proposed]):
            proposed = action
    intended = action = KEEP if state.by_rudder else proposed
    if state.has_guard:
        _value_alternatives(state, q_values)
        action = guard(state, own, tracks, encounters, shores, intended)
    take(candidates, guidance, action, order)
    state.proposed, state.action, state.guarded = proposed, action, action != intended

    if state.by_rudder and not state.guarded:
        limit_rad = state.hull.rudder_limit_rad
        guidance.rudder_rad = clamp(guidance.rudder_rad + _RUDDER_STEPS_RAD[proposed], -limit_rad, limit_rad)
        state.action, order.steering, order.rudder_rad = proposed, Steering.RUDDER.value, guidance.rudder_rad
    else:
        guidance.rudder_rad = own.rudder_rad
    if guidance.arrived:
        order.steering, order.rudder_rad, order.speed_mps = Steering.RUDDER.value, 0.0, 0.0


@kernel
def _value_alternatives(state: Record, q_values: Floats) -> None:
    """Rank actions for the guard. Where the policy has no opinion of them, least delay and least change come first."""
    features, candidates = state.outcomes.features, state.candidates
    for action in range(ACTIONS):
        candidates.port_turn[action] = features[PORT_TURN, action]
        if state.by_rudder or state.outcomes.forced >= 0:
            breach = features[PORT_TURN, action] + features[INTRUSION, action]
            candidates.value[action] = -features[DELAY, action] - 0.1 * features[CHANGE, action] - breach
        else:
            candidates.value[action] = q_values[action]
