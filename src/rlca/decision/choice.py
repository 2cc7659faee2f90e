"""One decision, in the two halves that stand before and after the policy's Q-values."""

import math

import numpy as np

from rlca.colregs import roles
from rlca.colregs.duties import ACTIONS, FOLLOW, KEEP
from rlca.colregs.rule_8_action import owes_action
from rlca.compiled import kernel
from rlca.decision import features as seen
from rlca.decision.actions import CANDIDATES, RUDDER_STEPS_DEG, in_force, lay_out, take
from rlca.decision.allowed import allow
from rlca.decision.channels import CHANNELS, judge_channels, keep_count
from rlca.decision.guard import guard, is_safe
from rlca.decision.intent import INTENT, keep_time, set_pace, start_intent
from rlca.decision.observation import observe, weigh
from rlca.decision.outcomes import OUTCOMES, value_of
from rlca.decision.rollout import ROLLOUT
from rlca.geometry import clamp, wrap
from rlca.navigation.mission_following import WORK, follow_mission, start_work
from rlca.navigation.path import PATH
from rlca.navigation.path_following import follow_path, start_path
from rlca.navigation.route_following import GUIDANCE, start_guidance
from rlca.navigation.shore import OPEN_SEA, Shores
from rlca.navigation.stationary_targets import skirt
from rlca.risk.prediction import is_restless
from rlca.state import ORDER, Floats, Record, Records, Role, Steering, layout
from rlca.vessel.description import HULL

DECISION_STATE = layout(
    "",
    hull=HULL,
    water="i8",
    **dict.fromkeys(("throttle", "by_rudder", "has_guard", "is_blind", "in_fog"), "?"),
    inputs="i8",
    input_places=("i2", (seen.SIZE,)),
    output_of=("i1", (ACTIONS,)),
    work=WORK,
    guidance=GUIDANCE,
    path=PATH,
    channels=CHANNELS,
    intent=INTENT,
    candidates=CANDIDATES,
    outcomes=OUTCOMES,
    rollout=ROLLOUT,
    order=ORDER,
    **dict.fromkeys(("forced", "proposed", "action"), "i8"),
    **dict.fromkeys(("reviewed", "guarded", "changed"), "?"),
)
"""All that one boat's decision stage holds: its settings, its working, and what it last chose.

`water` is the index of our shore. The model reads `inputs` values from `input_places` of the table of features, and
gives each action's value at `output_of` (−1: it lacks that action). `forced` is the only action allowed, or −1 when the
policy must be asked. When the guard overrules a rudder policy, `action` is an alteration.
"""

_RUDDER_STEPS_RAD = np.radians(RUDDER_STEPS_DEG)
_SWING_S = 2.0
_SAME = 1e-4  # In radians and m/s.
_TOLD_RAD = math.radians(5.0)  # A proposal is told in such steps off the route, or its reason would change each second.
_NEWS_DISTANCES = 15.0


@kernel
def start_decisions(state: Record, cruise_mps: float) -> None:
    """Begin a route, with no order in force."""
    start_guidance(state.guidance, cruise_mps)
    start_work(state.work, cruise_mps)
    start_path(state.path)
    state.channels.time_s, state.channels.astray_s = math.inf, 0.0
    start_intent(state.intent)


@kernel
def before_policy(
    state: Record,
    own: Record,
    tracks: Records,
    encounters: Records,
    route: Records,
    shores: Shores,
    planning: Record,
    observation: Floats,
) -> None:
    """Follow the route, and lay out the candidates. If the policy has a choice to make, fill its observation.

    An order stands until its review is due, the picture has news, or the guard finds it unsafe.
    """
    guidance, intent, heeded = state.guidance, state.intent, 0 if state.is_blind else len(tracks)
    tracks, encounters = tracks[:heeded], encounters[:heeded]
    follow_mission(state, own, route, shores, tracks, encounters)
    follow_path(state, own, tracks, encounters, shores, planning)
    if state.water == OPEN_SEA and not guidance.holds_line:  # Near a shore, the planned route goes round them.
        skirt(guidance, own, tracks, encounters)
    keep_count(state, own, shores)
    keep_time(intent, own, state.hull, guidance.cruise_mps, state.throttle)
    if state.by_rudder:
        # A rudder policy states no course, so the guard judges the one that the boat is swinging to.
        intent.following, intent.speed_share = False, 1.0
        intent.held_yaw_rad = own.yaw_rad + own.yaw_rate_radps * _SWING_S
    lay_out(state, own)
    if state.inputs == 0:  # A planner of one's own is asked each second, and `propose` weighs its answer.
        set_pace(intent, own, tracks, encounters, state.candidates.cruise_mps)
        state.forced = -1
        return
    news = guidance.waypoint + state.path.next + 13 * guidance.activity + _news(encounters)
    has_news, intent.news, state.forced = news != intent.news, news, in_force(intent)
    state.reviewed = state.by_rudder or has_news or own.time_s >= intent.review_s
    if not state.reviewed and state.has_guard:
        state.reviewed = not is_safe(state, own, tracks, encounters, shores, state.forced)
    if state.reviewed:
        set_pace(intent, own, tracks, encounters, state.candidates.cruise_mps)
        weigh(state, own, tracks, encounters, shores)
        judge_channels(state, own, tracks, encounters, shores)
        state.forced = allow(state, own)
        intent.review_s = own.time_s + min(intent.pace_s, state.outcomes.duties.hold_s or math.inf)
        if state.forced < 0 and not state.by_rudder:
            observe(state, own, tracks, encounters, observation)


@kernel
def after_policy(
    state: Record, own: Record, tracks: Records, encounters: Records, shores: Shores, q_values: Floats
) -> None:
    """Take the policy's best action, unless the guard overrules it, and write the order."""
    intent, order, proposed = state.intent, state.order, state.forced
    if state.by_rudder:
        proposed = int(np.argmax(q_values))
    elif proposed < 0:
        for action in range(ACTIONS):
            is_allowed, output = state.candidates.mask[action], state.output_of[action]
            if is_allowed and (proposed < 0 or q_values[output] > q_values[state.output_of[proposed]]):
                proposed = action
    _order(state, own, tracks, encounters, shores, q_values, KEEP if state.by_rudder else proposed)
    state.proposed = proposed
    if state.by_rudder and not state.guarded:
        limit_rad = state.hull.rudder_limit_rad
        intent.rudder_rad = clamp(intent.rudder_rad + _RUDDER_STEPS_RAD[proposed], -limit_rad, limit_rad)
        state.action, order.steering, order.rudder_rad = proposed, Steering.RUDDER.value, intent.rudder_rad
    else:
        intent.rudder_rad = own.rudder_rad
    _stop_at_the_end(state)


@kernel
def propose(
    state: Record, own: Record, tracks: Records, encounters: Records, shores: Shores, yaw_rad: float, speed_mps: float
) -> None:
    """In place of `after_policy`: order any heading and speed, unless the guard overrules them."""
    intent, candidates = state.intent, state.candidates
    offset_rad = wrap(yaw_rad - candidates.yaw_rad[FOLLOW])
    is_slower = state.throttle and speed_mps < candidates.ordered_mps[FOLLOW] - _SAME
    intent.following, intent.held_yaw_rad = abs(offset_rad) < _SAME and not is_slower, yaw_rad
    is_free = state.throttle and not intent.following
    intent.speed_share = clamp(speed_mps / state.guidance.cruise_mps, 0.0, 1.0) if is_free else 1.0
    intent.turn_rad = _TOLD_RAD * round(offset_rad / _TOLD_RAD)
    lay_out(state, own)
    weigh(state, own, tracks, encounters, shores)
    proposed = FOLLOW if intent.following else KEEP
    state.forced, state.proposed, state.reviewed = proposed, proposed, True
    _order(state, own, tracks, encounters, shores, candidates.value, proposed)
    _stop_at_the_end(state)


@kernel
def _order(
    state: Record, own: Record, tracks: Records, encounters: Records, shores: Shores, q_values: Floats, intended: int
) -> None:
    action, outcomes, intent = intended, state.outcomes, state.intent
    if state.has_guard and state.reviewed:
        for each in range(ACTIONS):
            # Where the policy has no opinion, least delay and least change come first.
            value = -abs(state.candidates.offset_rad[each]) - 1.5 * (1.0 - state.candidates.speed_share[each])
            value -= 2.0 * value_of(outcomes, seen.INTRUSION, each) + 0.2 * (each != in_force(intent))
            if state.forced < 0 and not state.by_rudder:
                value = q_values[state.output_of[each]] if state.output_of[each] >= 0 else value - 100.0
            state.candidates.value[each] = value
        action = guard(state, own, tracks, encounters, shores, intended)
    state.changed, state.action, state.guarded = take(state, own, action), action, action != intended
    if state.reviewed and (state.changed or action == FOLLOW or not intent.target_id):
        row = outcomes.duties.holds_for if outcomes.duties.hold_s > 0.0 else outcomes.row[0]
        if action != FOLLOW and outcomes.troubled_by >= 0 and row >= 0 and encounters[row].role == Role.NONE:
            row = outcomes.troubled_by  # One that is urgent only on our present heading is not why we leave the route.
        row = row if action == FOLLOW or row < 0 else _served(encounters, row, own.time_s)
        row = state.rollout.threat_row if state.guarded and state.rollout.threat_row >= 0 else row
        intent.target_id = encounters[row].id if row >= 0 else 0


@kernel
def _served(encounters: Records, pressing: int, time_s: float) -> int:
    """The row that an alteration serves. A vessel that we still stand on for may press most, yet not be the cause."""
    if not roles.stands_on(encounters[pressing].role) or time_s >= encounters[pressing].act_by_s:
        return pressing
    served, soonest_s = pressing, math.inf
    for row in range(len(encounters)):
        encounter = encounters[row]
        if encounter.heeded and owes_action(encounter, time_s) and encounter.act_by_s < soonest_s:
            served, soonest_s = row, encounter.act_by_s
    return served


@kernel
def _stop_at_the_end(state: Record) -> None:
    if state.guidance.arrived:
        state.order.steering, state.order.rudder_rad, state.order.speed_mps = Steering.RUDDER.value, 0.0, 0.0


@kernel
def _news(encounters: Records) -> int:
    """A number that changes when a target comes to be heeded, takes a role, or turns or steadies while she is near."""
    news = 0
    for encounter in encounters:
        if encounter.heeded:
            is_near = is_restless(encounter) and encounter.range_m < _NEWS_DISTANCES * encounter.safe_distance_m
            turning = int(encounter.turned_s) // 2 + 3 * (encounter.turn_radps != 0.0)
            news += encounter.id * (101 + 7 * encounter.role) + turning * is_near
    return news
