"""Going over the picture: the outcomes of every candidate, what the rules allow, and the policy's inputs."""

import math

from rlca.colregs import roles, rule_8_action, rule_17_stand_on, rule_19_visibility, rules
from rlca.colregs.duties import ACTIONS, FOLLOW, KEEP
from rlca.compiled import kernel
from rlca.decision import features as seen
from rlca.decision.actions import STOP, in_force
from rlca.decision.outcomes import (
    IGNORED_DISTANCES,
    add,
    exposure,
    follow_the_water,
    weigh_onward,
    weigh_passes,
    weigh_shore,
    weigh_turns,
)
from rlca.decision.target_features import describe
from rlca.geometry import clamp, norm, wrap
from rlca.navigation.shore import OPEN_SEA, Shores
from rlca.navigation.stationary_targets import at_rest
from rlca.risk.encounter import nearness_in_time, sigma_after
from rlca.risk.prediction import NIMBLE_M, are_several_turning, is_erratic, is_restless, predict, slowness
from rlca.state import Floats, Record, Records, Role
from rlca.vessel.heading_control import water_speed

_RESTLESS_S = 60.0  # A craft that keeps turning matters while she could reach us in this time.
_STEADY_DISTANCES, _NEAR_DISTANCES = 1.4, 2.0
_LEAST_EXPOSURE = 0.03


@kernel
def weigh(state: Record, own: Record, tracks: Records, encounters: Records, shores: Shores) -> None:
    """Fill the outcomes and the duties of the candidates, which have been laid out."""
    outcomes, candidates, duties = state.outcomes, state.candidates, state.outcomes.duties
    for place in range(seen.OWN_START):
        outcomes.values[place] = 0.0
    for action in range(ACTIONS):
        outcomes.is_pressed[action], outcomes.least_miss[action] = False, math.inf
        duties.breach[action] = duties.port_turn[action] = duties.wrong_side[action] = 0.0
        duties.shows_action[action] = duties.action_owed[action] = 0.0
    for rank in range(seen.TARGETS):
        outcomes.threat[rank], outcomes.row[rank] = 0.0, -1
    weigh_shore(state, own, shores)

    outcomes.restless, outcomes.troubled_by, trouble = 0.0, -1, -1.0
    is_watched, is_turning, opening_s = False, False, math.inf
    is_one_of_several = are_several_turning(tracks, encounters)
    for row in range(len(tracks)):
        track, encounter = tracks[row], encounters[row]
        is_unruly = is_erratic(encounter, track, is_one_of_several)
        if not is_unruly:
            rules.bar_turns(duties, candidates, own, track, encounter)
        closing_mps = norm(track.v_east_mps, track.v_north_mps) + candidates.cruise_mps
        gap_m = encounter.range_m - norm(encounter.long_east_m, encounter.long_north_m)
        gap_m -= IGNORED_DISTANCES * encounter.safe_distance_m
        if not encounter.heeded or (encounter.role == Role.NONE and gap_m > closing_mps * candidates.horizon_s[KEEP]):
            continue
        before = exposure(outcomes, FOLLOW)
        predict(outcomes.paths, encounter, track, own.time_s)
        weigh_passes(state, own, track, encounter)
        if state.guidance.onward_m > 0.0 and at_rest(track) == 0.0:
            weigh_onward(state, own, track, encounter)
        if outcomes.paths.weight < 1.0:
            if state.water != OPEN_SEA and gap_m < 2.0 * closing_mps * _RESTLESS_S:
                follow_the_water(state, track, shores)
            weigh_turns(state, own, track, encounter)
        if not is_unruly:
            rules.judge_passes(duties, candidates, outcomes.passes, state.intent, own, track, encounter)
        miss, time_s = outcomes.passes.miss[FOLLOW], outcomes.passes.time_s[FOLLOW]
        if state.in_fog and miss < IGNORED_DISTANCES and at_rest(track) < 1.0:
            rule_19_visibility.bar_turns_before_a_role(duties, candidates, encounter)
        on_route = max(3.0 - miss, 0.0) * nearness_in_time(time_s, encounter.safe_distance_m / candidates.cruise_mps)
        _rank(outcomes, row, max(on_route, encounter.urgency) + exposure(outcomes, FOLLOW) - before)
        if miss < _room_wanted(track, encounter, time_s) and on_route > trouble:
            outcomes.troubled_by, trouble = row, on_route
        is_watched |= at_rest(track) < 1.0 and (miss < IGNORED_DISTANCES or encounter.role != Role.NONE)
        is_turning |= encounter.turn_radps != 0.0 and _is_worth_waiting_for(track, miss, time_s, state.throttle)
        opening_s = min(opening_s, encounter.opening_s if encounter.role != Role.NONE else math.inf)
        outcomes.restless += encounter.turns * (is_unruly and gap_m < closing_mps * _RESTLESS_S)

    duties.hold_s = 0.0
    if outcomes.restless == 0.0:  # Among erratic craft the boat must be free to dodge.
        if is_turning and state.intent.following:
            rule_8_action.take_time(duties, candidates, outcomes.least_miss, state.throttle)
        else:
            rule_8_action.keep_it_plain(duties, candidates, outcomes.least_miss, state.intent, is_watched, opening_s)
        if in_force(state.intent) == FOLLOW:
            rule_17_stand_on.stand_on(duties, own, encounters)


@kernel
def is_untroubled(outcomes: Record) -> bool:
    """Whether following the route leaves every target well clear, and owes no duty."""
    concern = (outcomes.troubled_by >= 0) + outcomes.duties.breach[FOLLOW] + outcomes.duties.action_owed[FOLLOW]
    return concern == 0.0 and (outcomes.restless == 0.0 or exposure(outcomes, FOLLOW) < _LEAST_EXPOSURE)


@kernel
def observe(state: Record, own: Record, tracks: Records, encounters: Records, out: Floats) -> None:
    """Complete the table of features after `weigh`, and copy the inputs that the model names into `out`."""
    outcomes, candidates, duties, intent = state.outcomes, state.candidates, state.outcomes.duties, state.intent
    cruise_mps, route_rad, present = candidates.cruise_mps, candidates.yaw_rad[FOLLOW], in_force(state.intent)
    route_x, route_y = math.cos(route_rad), math.sin(route_rad)
    for action in range(ACTIONS):
        ahead_mps = (candidates.v_east_mps[action] - candidates.v_east_mps[FOLLOW]) * route_x
        ahead_mps += (candidates.v_north_mps[action] - candidates.v_north_mps[FOLLOW]) * route_y
        add(outcomes, seen.DELAY, action, abs(ahead_mps) / cruise_mps)
        add(outcomes, seen.CHANGE, action, action != present)
        add(outcomes, seen.TURN, action, 0.5 * wrap(own.yaw_rad - candidates.yaw_rad[action]) * (action != STOP))
        add(outcomes, seen.OFFSET, action, -0.5 * candidates.offset_rad[action])
        add(outcomes, seen.SLOWING, action, 1.0 - candidates.speed_share[action])
        x_mps = candidates.v_east_mps[action] - own.drift_east_mps
        y_mps = candidates.v_north_mps[action] - own.drift_north_mps
        add(outcomes, seen.LAG, action, min(0.1 * candidates.lag_s[action], 4.0))
        add(outcomes, seen.V_AHEAD, action, (x_mps * route_x + y_mps * route_y) / cruise_mps)
        add(outcomes, seen.V_ATHWART, action, (x_mps * route_y - y_mps * route_x) / cruise_mps)
        add(outcomes, seen.WRONG_SIDE, action, duties.wrong_side[action])
        add(outcomes, seen.SHOWS_ACTION, action, duties.shows_action[action])
        add(outcomes, seen.ACTION_OWED, action, duties.action_owed[action])
        add(outcomes, seen.PORT_TURN, action, duties.port_turn[action])
        add(outcomes, seen.BREAKS_HOLD, action, duties.hold_s > 0.0 and action != FOLLOW)

    own_features = (
        math.cos(route_rad - own.yaw_rad) - 1.0,
        2.0 * math.sin(route_rad - own.yaw_rad),
        2.0 * clamp(1.0 - water_speed(own) / cruise_mps, -1.0, 1.0),
        1.0 * intent.following,
        1.0 * state.throttle,
        min(candidates.lag_s[KEEP + 3] / 8.0, 3.0),
        60.0 / (60.0 + candidates.horizon_s[FOLLOW]),
        math.log(clamp(cruise_mps, 1.0, 25.0) / 5.0),
        math.log1p(outcomes.restless),
        -intent.side * (own.time_s < intent.altered_until_s + 30.0),
        clamp((own.drift_east_mps * route_x + own.drift_north_mps * route_y) / cruise_mps, -1.0, 1.0),
        clamp((own.drift_east_mps * route_y - own.drift_north_mps * route_x) / cruise_mps, -1.0, 1.0),
        0.5 * math.log(intent.pace_s / 4.0),
        1.0 * (duties.hold_s > 0.0),
        20.0 / (20.0 + duties.hold_s) if duties.hold_s > 0.0 else 0.0,
    )
    for feature in range(seen.OWN_WIDTH):
        outcomes.values[seen.OWN_START + feature] = own_features[feature]
    for rank in range(seen.TARGETS):
        row, start = outcomes.row[rank], seen.TARGETS_START + rank * seen.TARGET_WIDTH
        if row < 0:
            for feature in range(seen.TARGET_WIDTH):
                outcomes.values[start + feature] = 0.0
        else:
            describe(state, own, tracks[row], encounters[row], start)
    for place in range(state.inputs):
        out[place] = outcomes.values[state.input_places[place]]


@kernel
def _is_worth_waiting_for(track: Record, miss: float, time_s: float, throttle: bool) -> bool:
    """Whether to see her turn out before choosing a side. A ship's turn is slow and long, so it counts farther off."""
    if track.length_m >= NIMBLE_M:
        return miss < IGNORED_DISTANCES and time_s < _RESTLESS_S * slowness(track)
    return throttle and miss < _NEAR_DISTANCES and time_s < _RESTLESS_S


@kernel
def _room_wanted(track: Record, encounter: Record, time_s: float) -> float:
    """In safe distances: the route needs no thought if it passes a target by this much."""
    rest, doubt = at_rest(track), min(2.0 * sigma_after(track, time_s) / encounter.safe_distance_m, 1.5)
    may_turn = is_restless(encounter) or track.length_m < NIMBLE_M
    return (
        rest * roles.CLEAR_DISTANCES
        + (1.0 - rest) * (IGNORED_DISTANCES if may_turn else _STEADY_DISTANCES)
        + doubt * (1.0 - 0.7 * rest)
    )


@kernel
def _rank(outcomes: Record, row: int, threat: float) -> None:
    for rank in range(seen.TARGETS):
        if threat > outcomes.threat[rank]:
            outcomes.threat[rank], threat = threat, outcomes.threat[rank]
            outcomes.row[rank], row = row, outcomes.row[rank]
