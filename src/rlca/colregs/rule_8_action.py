"""Rules 8 and 16: act early and boldly, once, and hold the action until it has done its work."""

import math

from rlca.colregs import roles
from rlca.colregs.duties import ACTIONS, FOLLOW, KEEP, duty_weight
from rlca.compiled import kernel
from rlca.geometry import clamp, closest_within, nearest_offset, norm, wrap
from rlca.state import Floats, Record

APPARENT_FOR_S = 22.0
"""Long enough for several turns of her radar, and for an AIS report or two."""

_APPARENT_TURN_RAD = math.radians(34.0)
_APPARENT_SLOWING = 0.45
_NOTICE_S, _NOTICE_TIMES = 30.0, 2.0  # The action starts this long before it must have been seen.
_LATE, _UNCLEAR, _FLIP, _SMALL_STEP = 0.6, 0.7, 1.5, 0.15
_IN_VAIN, _MOST_IN_VAIN = 8.0, 2.0  # Missing the safe distance by a little is as bad as a turn to port.
_SWING_DISTANCES = 0.08  # For each radian.
_CORNERED, _UNASSESSED = 2.5, 0.4
_UNFINISHED, _DONE_DISTANCES, _HYSTERESIS = 0.2, 1.3, 0.15
_PATIENCE_S, _PATIENCE_PACES = 60.0, 10.0
_SIDE_KEPT_S = 10.0
_LEAST_STEP_RAD = math.radians(18.0)


@kernel
def owes_action(encounter: Record, time_s: float) -> bool:
    """Whether we have yet to show her an apparent action, with time left to do so."""
    is_ours = roles.gives_way(encounter.role) and not encounter.provoked
    return is_ours and encounter.shown_s < APPARENT_FOR_S and time_s <= encounter.act_by_s


@kernel
def is_due(encounter: Record, time_s: float) -> bool:
    """Whether the time to give way has come, or we have begun to."""
    opening_mps = max(norm(encounter.opening_v_east_mps, encounter.opening_v_north_mps), roles.UNDER_WAY_MPS)
    notice_s = _NOTICE_S + _NOTICE_TIMES * encounter.safe_distance_m / opening_mps
    return encounter.shown_s > 0.0 or time_s > encounter.act_by_s - notice_s


@kernel
def is_apparent(encounter: Record, yaw_rad: float, speed_mps: float) -> bool:
    """Rule 8(b): whether this heading or speed differs plainly from ours when the encounter began."""
    opening_mps = norm(encounter.opening_v_east_mps, encounter.opening_v_north_mps)
    turned = abs(wrap(yaw_rad - encounter.opening_yaw_rad)) >= _APPARENT_TURN_RAD
    return turned | (speed_mps <= (1.0 - _APPARENT_SLOWING) * opening_mps)


@kernel
def deadline(encounter: Record, time_s: float, cruise_mps: float) -> float:
    """The urgency of an action that is owed. Turning takes seconds at any scale, hence the fixed part."""
    scale_s = 20.0 + 2.0 * encounter.safe_distance_m / cruise_mps
    return scale_s / (scale_s + encounter.act_by_s - time_s)


@kernel
def give_way(duties: Record, candidates: Record, passes: Record, own: Record, track: Record, encounter: Record) -> None:
    """Once it is time, the boat keeps clear of a vessel that she gives way to, and first shows that she does."""
    if not roles.gives_way(encounter.role) or encounter.provoked:
        return
    weight, must_act = duty_weight(encounter), is_due(encounter, own.time_s)
    # A route that turns away before the closest point has done the work already.
    is_settled = passes.miss[FOLLOW] > 2.0 and candidates.turn_s[FOLLOW] < min(
        encounter.tcpa_s, candidates.horizon_s[FOLLOW]
    )
    is_settled |= own.time_s + candidates.horizon_s[FOLLOW] < encounter.act_by_s  # The voyage ends first.
    is_owed = owes_action(encounter, own.time_s) and not is_settled
    owed = weight * (0.3 + deadline(encounter, own.time_s, candidates.cruise_mps)) if is_owed else 0.0
    doubt = min(encounter.dcpa_sigma_m / encounter.safe_distance_m, 1.0)
    # Slowing never clears a ship met head-on. If the shore leaves no room to starboard either, port is the lesser evil.
    is_cornered = False
    for action in range(ACTIONS):
        runs_out = candidates.turn_s[action] < min(candidates.horizon_s[action], encounter.tcpa_s)
        is_cornered |= roles.passes_to_port(encounter.role) and candidates.offset_rad[action] < 0.0 and runs_out
    for action in range(ACTIONS):
        if must_act and passes.miss[action] < roles.CLEAR_DISTANCES + doubt:
            duties.breach[action] += weight * (_CORNERED if is_cornered and passes.miss[action] < 1.0 else _UNCLEAR)
        if is_owed:
            vx_mps, vy_mps = candidates.v_east_mps[action], candidates.v_north_mps[action]
            closing = track.v_east_mps - vx_mps, track.v_north_mps - vy_mps
            x_m, y_m = nearest_offset(
                encounter, track.east_m - own.east_m, track.north_m - own.north_m, *closing, math.inf
            )
            miss_m, time_s = closest_within(x_m, y_m, *closing, math.inf)
            is_clear = time_s == 0.0 or miss_m > (roles.CLEAR_DISTANCES + 0.1 + doubt) * encounter.safe_distance_m
            shows = is_clear and is_apparent(encounter, candidates.yaw_rad[action], norm(vx_mps, vy_mps))
            duties.shows_action[action] = max(duties.shows_action[action], weight * shows)
            duties.action_owed[action] = max(duties.action_owed[action], 0.0 if shows else owed)
            duties.breach[action] += weight * _LATE * (must_act and not shows)


@kernel
def pass_clear(duties: Record, candidates: Record, passes: Record, own: Record, encounter: Record) -> None:
    """Rules 8(d) and 17(b): a late action must pass clear, or as nearly as can be. A lesser one needs a second."""
    is_late = own.time_s >= encounter.act_by_s and roles.stands_on(encounter.role)
    if is_late or (encounter.provoked and roles.gives_way(encounter.role) and is_due(encounter, own.time_s)):
        for action in range(ACTIONS):
            # A long turn is wider than it is reckoned to be.
            wanted = roles.CLEAR_DISTANCES + _SWING_DISTANCES * abs(candidates.offset_rad[action]) * (action != KEEP)
            duties.breach[action] += clamp(_IN_VAIN * (wanted - passes.miss[action]), 0.0, _MOST_IN_VAIN)


@kernel
def take_time(duties: Record, candidates: Record, least_miss: Floats, throttle: bool) -> None:
    """Rule 8(e): until a ship has finished her turn, neither side is known to be right. The boat slows, if anything.

    If no speed is sure to pass clear, she takes the one that leaves most room. With no throttle, she may instead turn
    well clear to starboard.
    """
    most = 0.0
    for action in range(ACTIONS):
        most = max(most, least_miss[action] * (candidates.offset_rad[action] == 0.0))
    for action in range(ACTIONS):
        is_tight = least_miss[action] < min(most - _HYSTERESIS, roles.CLEAR_DISTANCES)
        offset_rad = candidates.offset_rad[action]
        is_hasty = offset_rad > 0.0 or (offset_rad < 0.0 and (throttle or least_miss[action] < _DONE_DISTANCES))
        duties.breach[action] += _UNASSESSED * is_hasty + _UNFINISHED * (is_tight and offset_rad == 0.0)


@kernel
def keep_it_plain(
    duties: Record, candidates: Record, least_miss: Floats, intent: Record, is_watched: bool, opening_s: float
) -> None:
    """Rule 8(b): no flip from side to side, and no succession of small alterations while a vessel `is_watched`.

    `opening_s` is when the oldest of the present encounters began.
    """
    is_sided = not intent.following or intent.time_s < intent.altered_until_s + _SIDE_KEPT_S
    is_acting = not intent.following or intent.speed_share < 1.0
    # An action that has not done its work in a long time, as beside a ship on the same course, may be changed.
    is_held = not is_acting or intent.time_s < intent.committed_until_s + _PATIENCE_S + _PATIENCE_PACES * intent.pace_s
    done = _DONE_DISTANCES if is_watched else roles.CLEAR_DISTANCES + 0.02
    is_recent = intent.altered_until_s > min(intent.time_s - _PATIENCE_S, opening_s)
    has_acted = is_acting or (is_recent and least_miss[FOLLOW] > done - _HYSTERESIS)
    for action in range(ACTIONS):
        offset_rad, share = candidates.offset_rad[action], candidates.speed_share[action]
        is_in_force = share == intent.speed_share and (offset_rad == 0.0 if intent.following else action == KEEP)
        if is_sided and offset_rad * intent.side < 0.0 and action != KEEP:
            duties.breach[action] += _FLIP
        # Among steady ships an action must clear them all, and the route is resumed only once it does so too.
        if is_held and (is_acting or action != FOLLOW):
            duties.breach[action] += _UNFINISHED * (least_miss[action] < done - _HYSTERESIS * is_in_force)
        if is_watched and action != FOLLOW and not is_in_force:
            is_small = 0.0 < abs(offset_rad) < _APPARENT_TURN_RAD and share == 1.0
            if not intent.following and offset_rad != 0.0 and share >= intent.speed_share:
                is_small |= abs(wrap(candidates.yaw_rad[action] - intent.held_yaw_rad)) < _LEAST_STEP_RAD
            duties.breach[action] += _SMALL_STEP * (is_small or (has_acted and is_held))
