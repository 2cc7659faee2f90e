"""What each candidate would lead to: how it passes each target's predicted paths, and how near it takes the shore.

Each action keeps the worst that any target does to it, or a sum over them, so the size is fixed however many there are.
Distances are in each target's safe distance D, and times in τ = D / cruise speed, so one policy serves every scale.
"""

import math

from rlca.colregs import roles
from rlca.colregs.duties import ACTIONS, DUTIES, FOLLOW, PASSES, duty_weight
from rlca.compiled import kernel
from rlca.decision import features as seen
from rlca.geometry import clamp, closest_within, nearest_offset, nearest_part, norm
from rlca.navigation.shore import OPEN_SEA, Shores, clearance_at, free_run
from rlca.navigation.stationary_targets import at_rest, effective_miss, room_gain
from rlca.risk.encounter import nearness_in_time
from rlca.risk.prediction import PATHS, SPREAD, TURNS, binds_for, slowness
from rlca.state import Record, Role, layout

OUTCOMES = layout(
    "restless",
    values=("f8", (seen.SIZE,)),
    paths=PATHS,
    passes=PASSES,
    duties=DUTIES,
    is_pressed=("u1", (ACTIONS,)),
    least_miss=("f8", (ACTIONS,)),
    troubled_by="i8",
    threat=("f8", (seen.TARGETS,)),
    row=("i8", (seen.TARGETS,)),
)
"""The table of `features`, and the rows of the most pressing targets (−1: none). `paths` and `passes` are those of the
target last weighed. An action `is_pressed` if it comes within a safe distance too soon to be mended later.
Its `least_miss` is its closest pass, less the doubt. The route is `troubled_by` the row of the target that it passes
most pressingly near (−1: none)."""

IGNORED_DISTANCES = 3.0
SHORE_MARGIN_M = 10.0

_PRESSED_S, _PRESSED_TIMES = 15.0, 3.5
_RESUME_TIMES = 5.0
_DODGING_S = 20.0  # After a target's turn, the boat needs about this long to get out of the way.
_SHORE_SIGHT_S = 90.0
_ONWARD_S = 60.0
_FOLLOWS_WATER = 0.1  # What is left of the weight of a path that runs aground.


@kernel
def add(outcomes: Record, feature: int, action: int, value: float) -> None:
    outcomes.values[feature * ACTIONS + action] += value


@kernel
def worst(outcomes: Record, feature: int, action: int, value: float) -> None:
    outcomes.values[feature * ACTIONS + action] = max(outcomes.values[feature * ACTIONS + action], value)


@kernel
def value_of(outcomes: Record, feature: int, action: int) -> float:
    return outcomes.values[feature * ACTIONS + action]


@kernel
def exposure(outcomes: Record, action: int) -> float:
    return value_of(outcomes, seen.EXPOSURE_SOON, action) + value_of(outcomes, seen.EXPOSURE_LATER, action)


@kernel
def weigh_shore(state: Record, own: Record, shores: Shores) -> None:
    """An alteration that runs out of water ends there, and the boat then goes on as the route does."""
    candidates, outcomes = state.candidates, state.outcomes
    if state.water == OPEN_SEA:
        return
    margin_m = clamp(clearance_at(shores, state.water, own.east_m, own.north_m) - 1.0, 0.0, SHORE_MARGIN_M)
    for action in range(ACTIONS):
        vx_mps, vy_mps, lag_s = candidates.v_east_mps[action], candidates.v_north_mps[action], candidates.lag_s[action]
        speed_mps, span_s = norm(vx_mps, vy_mps) + 1e-6, min(candidates.turn_s[action], 4.0 * _SHORE_SIGHT_S)
        east_m, north_m = own.east_m + own.v_east_mps * lag_s, own.north_m + own.v_north_mps * lag_s
        free_s = math.inf
        if candidates.offset_rad[action] != 0.0 or candidates.speed_share[action] == 0.0:
            most_m = speed_mps * span_s
            run_m = free_run(
                shores, state.water, east_m, north_m, vx_mps / speed_mps, vy_mps / speed_mps, most_m, margin_m
            )
            if run_m < most_m:
                free_s = run_m / speed_mps
                # The turn back starts before the margin is reached.
                candidates.turn_s[action] = lag_s + max(free_s - lag_s, 0.0)
                candidates.next_east_mps[action] = candidates.v_east_mps[FOLLOW]
                candidates.next_north_mps[action] = candidates.v_north_mps[FOLLOW]
                add(outcomes, seen.SHORE_AHEAD, action, 2.0 * 15.0 / (15.0 + free_s))
        soon_s = min(free_s, span_s, 15.0)
        clear_m = clearance_at(shores, state.water, east_m + vx_mps * soon_s, north_m + vy_mps * soon_s)
        add(outcomes, seen.SHORE_BESIDE, action, max(40.0 / (20.0 + max(clear_m, 0.0)) - 0.2, 0.0))


@kernel
def follow_the_water(state: Record, track: Record, shores: Shores) -> None:
    """A target does not sail on into the shore: her paths that would do so give their weight to the rest."""
    paths = state.outcomes.paths
    speed_mps, sight_s = norm(paths.v_east_mps, paths.v_north_mps), 30.0 * slowness(track)
    if speed_mps < roles.UNDER_WAY_MPS or clearance_at(shores, state.water, track.east_m, track.north_m) <= 0.0:
        return
    x, y, most_m = paths.v_east_mps / speed_mps, paths.v_north_mps / speed_mps, 2.0 * speed_mps * sight_s
    straight_m = free_run(shores, state.water, track.east_m, track.north_m, x, y, most_m, 0.0)
    total = paths.weight = paths.weight * (1.0 if straight_m >= 0.75 * most_m else _FOLLOWS_WATER)
    for path in range(TURNS):
        run_m, onward_m = speed_mps * paths.turn_s[path], 0.5 * speed_mps * sight_s
        way = paths.turned_east_mps[path] / speed_mps, paths.turned_north_mps[path] / speed_mps
        start = track.east_m + x * run_m, track.north_m + y * run_m
        if run_m > straight_m or free_run(shores, state.water, *start, *way, onward_m, 0.0) < onward_m:
            paths.turn_weight[path] *= _FOLLOWS_WATER
        total += paths.turn_weight[path]
    paths.weight /= total
    for path in range(TURNS):
        paths.turn_weight[path] /= total


@kernel
def weigh_passes(state: Record, own: Record, track: Record, encounter: Record) -> None:
    """How each action passes a target's likely path. The loop is written to compile to vector instructions."""
    outcomes, candidates, passes = state.outcomes, state.candidates, state.outcomes.passes
    scale, tau_s = 1.0 / encounter.safe_distance_m, encounter.safe_distance_m / candidates.cruise_mps
    x, y = (track.east_m - own.east_m) * scale, (track.north_m - own.north_m) * scale
    her_x, her_y = outcomes.paths.v_east_mps * scale, outcomes.paths.v_north_mps * scale
    now_x, now_y = her_x - own.v_east_mps * scale, her_y - own.v_north_mps * scale
    route_x, route_y = her_x - candidates.v_east_mps[FOLLOW] * scale, her_y - candidates.v_north_mps[FOLLOW] * scale
    bow_x, bow_y = encounter.bow_east_m * scale, encounter.bow_north_m * scale
    long_x, long_y = encounter.long_east_m * scale, encounter.long_north_m * scale
    rest, gain = at_rest(track), room_gain(track, encounter.safe_distance_m)
    route_s = candidates.turn_s[FOLLOW] + (1.0 - rest) * (candidates.horizon_s[FOLLOW] - candidates.turn_s[FOLLOW])
    doubt, doubt_rate = 2.0 * track.position_sigma_m * scale, 2.0 * track.velocity_sigma_mps * scale
    pressed_s = min(_PRESSED_S + _PRESSED_TIMES * tau_s, binds_for(encounter, track))
    is_sided = roles.passes_to_port(encounter.role) or encounter.role == Role.CROSSING_GIVE_WAY
    sided, her_speed = duty_weight(encounter) * is_sided, norm(her_x, her_y) + 1e-9

    for action in range(ACTIONS):
        lag_s, horizon_s = candidates.lag_s[action], candidates.horizon_s[action]
        span_s = max(candidates.turn_s[action] - lag_s, 0.0)
        px, py = x + now_x * lag_s, y + now_y * lag_s
        vx, vy = her_x - candidates.v_east_mps[action] * scale, her_y - candidates.v_north_mps[action] * scale
        near_x, near_y = nearest_part(px + bow_x, py + bow_y, long_x, long_y, vx, vy, span_s)
        late, late_s = closest_within(near_x, near_y, vx, vy, span_s)
        early, early_s = closest_within(near_x - now_x * lag_s, near_y - now_y * lag_s, now_x, now_y, lag_s)
        # The route turns at its waypoint whatever lies at rest beyond it.
        next_s = max(horizon_s - lag_s - span_s, 0.0) * (1.0 - rest * (candidates.offset_rad[action] == 0.0))
        wx, wy = her_x - candidates.next_east_mps[action] * scale, her_y - candidates.next_north_mps[action] * scale
        qx, qy = nearest_part(px + vx * span_s + bow_x, py + vy * span_s + bow_y, long_x, long_y, wx, wy, next_s)
        last, last_s = closest_within(qx, qy, wx, wy, next_s)
        is_last = (last_s > 0.0) & (last < late)
        late, late_s = (last, span_s + last_s) if is_last else (late, late_s)
        # Drawing away from the water ahead of a ship is not yet passing her.
        centre, centre_s = closest_within(px, py, vx, vy, span_s)
        late, late_s = (late, late_s) if (late_s > 0.0) | (early_s > 0.0) else (centre, centre_s)
        closes = (late_s > 0.0) | (early_s > 0.0)
        miss = effective_miss(min(early, late), gain) if closes else 9.0
        time_s = early_s if early < late else lag_s + late_s
        urgency = nearness_in_time(time_s, tau_s)
        inside_s = math.sqrt(max(roles.CLEAR_DISTANCES**2 - miss * miss, 0.0) / (vx * vx + vy * vy + 1e-9))
        entry_s = max(time_s - inside_s, 0.0)
        unsure = min(doubt + doubt_rate * time_s, 1.5)

        turning = qx * wy - qy * wx if is_last else px * vy - py * vx
        side = math.copysign(1.0, turning) if late_s > 0.0 else 0.0
        crossing_s = (py * her_x - px * her_y) / (vx * her_y - vy * her_x + 1e-15)
        ahead = -((px + vx * crossing_s) * her_x + (py + vy * crossing_s) * her_y) / her_speed
        ahead = ahead if (crossing_s > -lag_s) & (crossing_s < span_s) & (ahead > 0.0) else math.inf
        passes.miss[action], passes.time_s[action], passes.side[action], passes.ahead[action] = (
            miss,
            time_s,
            side,
            ahead,
        )

        held_s = min(_RESUME_TIMES * tau_s, span_s)
        px, py = nearest_part(
            px + vx * held_s + bow_x, py + vy * held_s + bow_y, long_x, long_y, route_x, route_y, route_s
        )
        resumed, resumed_s = closest_within(px, py, route_x, route_y, route_s)
        resumed = effective_miss(resumed, gain) if resumed_s > 0.0 else 9.0
        resumed_wrong = (sided > 0.5) & (px * route_y - py * route_x < 0.0) & (resumed_s > 0.0)

        outcomes.least_miss[action] = min(outcomes.least_miss[action], miss - min(0.5 * unsure, 0.3))
        is_inside = miss < 1.02 + min(0.5 * unsure, 0.3)
        outcomes.is_pressed[action] |= is_inside & (entry_s < pressed_s)
        worst(outcomes, seen.CLOSENESS, action, 0.5 * (IGNORED_DISTANCES - miss))
        worst(outcomes, seen.DANGER, action, clamp(2.0 - miss + unsure, 0.0, 2.5) * urgency)
        worst(outcomes, seen.INTRUSION, action, 2.0 * nearness_in_time(entry_s, tau_s) * (miss < roles.CLEAR_DISTANCES))
        worst(outcomes, seen.RESUMED, action, 0.5 * (IGNORED_DISTANCES - resumed))
        worst(outcomes, seen.CROSSES_AHEAD, action, (1.0 - rest) * 8.0 / (4.0 + ahead))
        worst(outcomes, seen.SIDE_GAP, action, sided * clamp(1.5 + (miss if side < 0.0 else -miss), 0.0, 6.0) / 3.0)
        worst(outcomes, seen.RESUME_GAP, action, clamp(2.0 + (resumed if resumed_wrong else -resumed), 0.0, 6.0) / 3.0)


@kernel
def weigh_onward(state: Record, own: Record, track: Record, encounter: Record) -> None:
    """How the route passes her beyond the leg that the boat is joining. Unseen, that would end an action too soon."""
    guidance, paths, speed_mps = state.guidance, state.outcomes.paths, state.candidates.cruise_mps
    time_s = (guidance.to_go_m + guidance.onward_m) / speed_mps
    corner_east_m = guidance.goal_east_m + guidance.onward_m * math.cos(guidance.next_yaw_rad)
    corner_north_m = guidance.goal_north_m + guidance.onward_m * math.sin(guidance.next_yaw_rad)
    x_m = track.east_m + paths.v_east_mps * time_s - corner_east_m
    y_m = track.north_m + paths.v_north_mps * time_s - corner_north_m
    vx_mps = paths.v_east_mps - speed_mps * math.cos(guidance.onward_yaw_rad)
    vy_mps = paths.v_north_mps - speed_mps * math.sin(guidance.onward_yaw_rad)
    x_m, y_m = nearest_offset(encounter, x_m, y_m, vx_mps, vy_mps, _ONWARD_S)
    miss = closest_within(x_m, y_m, vx_mps, vy_mps, _ONWARD_S)[0] / encounter.safe_distance_m
    state.outcomes.least_miss[FOLLOW] = min(state.outcomes.least_miss[FOLLOW], miss)


@kernel
def weigh_turns(state: Record, own: Record, track: Record, encounter: Record) -> None:
    """Add the chance that each action is caught by a turn of this target's. Call it after `weigh_passes`."""
    outcomes, candidates, paths = state.outcomes, state.candidates, state.outcomes.paths
    speed_mps, distance_m = norm(paths.v_east_mps, paths.v_north_mps), encounter.safe_distance_m
    dodging_s = _DODGING_S * math.sqrt(distance_m / 30.0)
    for action in range(ACTIONS):
        gap_s = max(outcomes.passes.miss[action] - 1.0, 0.0) * distance_m / (speed_mps + 1.0)
        nearness = 1.0 / (
            (1.0 + (gap_s / (0.5 * dodging_s)) ** 2) * (1.0 + outcomes.passes.time_s[action] / (3.0 * dodging_s))
        )
        add(
            outcomes,
            seen.CROWDING,
            action,
            2.0 * (1.0 - paths.weight) * nearness * (outcomes.passes.time_s[action] > 0.0),
        )
    for path in range(TURNS):
        turn_s, feature = paths.turn_s[path], seen.EXPOSURE_SOON if path < TURNS // 2 else seen.EXPOSURE_LATER
        x_m = track.east_m + paths.v_east_mps * turn_s - own.east_m
        y_m = track.north_m + paths.v_north_mps * turn_s - own.north_m
        if norm(x_m, y_m) > 3.0 * distance_m + candidates.cruise_mps * turn_s + 2.5 * dodging_s * (
            speed_mps + candidates.cruise_mps
        ):
            continue
        her_x, her_y, weight, spread_m = (
            paths.turned_east_mps[path],
            paths.turned_north_mps[path],
            paths.turn_weight[path],
            paths.spread_m[path],
        )
        for action in range(ACTIONS):
            lag_s, vx_mps, vy_mps = (
                candidates.lag_s[action],
                candidates.v_east_mps[action],
                candidates.v_north_mps[action],
            )
            px = x_m - own.v_east_mps * lag_s - vx_mps * (turn_s - lag_s)
            py = y_m - own.v_north_mps * lag_s - vy_mps * (turn_s - lag_s)
            miss_m, time_s = closest_within(px, py, her_x - vx_mps, her_y - vy_mps, 3.0 * dodging_s)
            width2 = (1.2 * distance_m) ** 2 + (spread_m + SPREAD * speed_mps * time_s) ** 2
            hit = max(1.0 - miss_m * miss_m / (3.0 * width2), 0.0) ** 2 * 1.2 * distance_m / math.sqrt(width2)
            add(outcomes, feature, action, 10.0 * weight * hit / (1.0 + (time_s / dodging_s) ** 4))
