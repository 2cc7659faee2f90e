"""The guard: a deterministic check, outside the network, that rolls the hull forward before an action is ordered."""

import math

from rlca.compiled import kernel
from rlca.decision.actions import ACTIONS, FOLLOW, follows, order_for
from rlca.defaults import SAFE_DISTANCE_M
from rlca.geometry import closest_within, norm
from rlca.navigation.route_following import speed_at
from rlca.navigation.shore import OPEN_SEA, Shores, clearance_at, free_run
from rlca.navigation.stationary_targets import at_rest
from rlca.risk.domain import nearest_offset
from rlca.risk.encounter import sigma_after
from rlca.state import Record, Records, layout
from rlca.vessel.heading_control import rudder_for, tuning, turning_radius, water_speed
from rlca.vessel.hull import MOTION, step

PATH_POINTS = 18

ROLLOUT = layout(
    "step_s clearance",
    motion=MOTION,
    path=("f8", (PATH_POINTS, 2)),
    threat_row="i8",
    was_barred="?",
    tried=("u1", (ACTIONS,)),
)
"""A hull's motion as it carries out an action, and its path at every `step_s`. After that it runs straight.

`clearance` is that of the action last chosen, in margins, and `threat_row` is the target that made the proposal unsafe
(−1: none did). `was_barred` says that the proposal was a turn to port against the rules.
"""

_HORIZON_TIMES = 3.0  # In times to sail one safe distance,
_HORIZON_S = 10.0  # plus the time that any turn takes.
_LEAST_PACE = 0.7
_SUBSTEPS = 2
_FRESH_FIX_S = 1.5
_RECKONING_MPS = 1.0  # How fast dead reckoning may go astray, in a turn or a changing tide.
SHORE_MARGIN_M = 10.0
_OUT_OF_SIGHT = 0.995
_STEP_M = 3.0
_TURNING_LAGS = 2.0
_MARGIN_SIGMAS = 2.0
_MOST_DOUBT_DISTANCES = 2.0
_MARGIN_M = 0.5
_PORT_TURN_MARGINS = 0.08
_BARRED_VALUE = 1e9


@kernel
def guard(state: Record, own: Record, tracks: Records, encounters: Records, shores: Shores, proposed: int) -> int:
    """`proposed` if it is safe, else the safe action of highest value, else the one with most clearance.

    A turn to port that the rules bar comes after every other action, even when it is the one proposed. If anything is
    not finite, nothing is safe, and the clearance is NaN.
    """
    rollout, candidates = state.rollout, state.candidates
    for action in range(ACTIONS):
        rollout.tried[action] = not candidates.possible[action]
    rollout.threat_row, rollout.was_barred = -1, candidates.port_turn[proposed] > 0.0
    action = best = _best_untried(state) if rollout.was_barred else proposed
    most, rollout.clearance = -math.inf, math.nan
    if not _is_finite(own, tracks, encounters):
        return proposed
    while action >= 0:
        rollout.tried[action] = True
        clearance, escape, row = _clearance(state, own, tracks, encounters, action)
        if clearance < 1.0 and rollout.threat_row < 0 and (action == proposed or rollout.was_barred):
            rollout.threat_row = row
        clearance = min(clearance, sea_room(state, own, shores, action))
        if clearance >= 1.0:
            rollout.clearance = clearance
            return action
        # Once inside a margin, every action starts as close as any other, so how fast it opens the range decides.
        # Between near equals, the rules do.
        merit = clearance + 0.05 * min(escape, 2.0) - _PORT_TURN_MARGINS * candidates.port_turn[action]
        if merit > most:
            best, most, rollout.clearance = action, merit, clearance
        action = _best_untried(state)
    return best


@kernel
def _is_finite(own: Record, tracks: Records, encounters: Records) -> bool:
    total = own.east_m + own.north_m + own.yaw_rad + own.yaw_rate_radps + own.rudder_rad
    total += own.fix_age_s + water_speed(own)
    for row in range(len(tracks)):
        track, encounter = tracks[row], encounters[row]
        total += track.east_m + track.north_m + track.v_east_mps + track.v_north_mps + track.length_m
        total += track.position_sigma_m + track.velocity_sigma_mps + encounter.range_m + encounter.safe_distance_m
    return math.isfinite(total)


@kernel
def _best_untried(state: Record) -> int:
    """The next action to try, or −1."""
    best, most = -1, -math.inf
    for action in range(ACTIONS):
        value = state.candidates.value[action] - _BARRED_VALUE * state.candidates.port_turn[action]
        if not state.rollout.tried[action] and (best < 0 or value > most):
            best, most = action, value
    return best


@kernel
def _horizon(state: Record, action: int, distance_m: float, rest: float) -> float:
    """A voyage that ends within the look ahead is looked at only to its end. `rest` is the target's `at_rest`."""
    candidates, horizon_s = state.candidates, look_ahead(state.guidance, distance_m)
    if not follows(action):
        return horizon_s
    # The route turns at its waypoint, but the hull needs room there to turn in.
    turning_s = 0.0
    for other in range(ACTIONS):
        turning_s = max(turning_s, _TURNING_LAGS * candidates.lag_s[other])
    return min(horizon_s, candidates.horizon_s[action] - rest * max(candidates.overrun_s[action] - turning_s, 0.0))


@kernel
def _clearance(
    state: Record, own: Record, tracks: Records, encounters: Records, action: int
) -> tuple[float, float, int]:
    """An action's least distance in margins, the least at the end of its turn, and the row of the closest target."""
    rollout, least, escape, closest_row, is_rolled = state.rollout, math.inf, math.inf, -1, False
    fastest_mps = max(norm(own.v_east_mps, own.v_north_mps), state.candidates.speed_mps[FOLLOW])
    fastest_mps += 2.0 * norm(own.drift_east_mps, own.drift_north_mps)
    for row in range(len(tracks)):
        track, encounter = tracks[row], encounters[row]
        horizon_s = _horizon(state, action, encounter.safe_distance_m, at_rest(track))
        reach_m = (norm(track.v_east_mps, track.v_north_mps) + fastest_mps) * horizon_s
        reach_m += norm(encounter.long_east_m, encounter.long_north_m)
        if encounter.range_m - reach_m > _margin(own, track, encounter, horizon_s):
            continue
        if not is_rolled:
            roll_out(state, own, action)
            is_rolled = True
        for point in range(PATH_POINTS):
            time_s = point * rollout.step_s
            if time_s > horizon_s:
                break
            x_m = track.east_m + track.v_east_mps * time_s - rollout.path[point, 0]
            y_m = track.north_m + track.v_north_mps * time_s - rollout.path[point, 1]
            span_s, (vx_mps, vy_mps) = horizon_s - time_s, path_velocity(state, action, point)
            if point < PATH_POINTS - 1:
                span_s = min(span_s, rollout.step_s)
            else:
                escape = min(escape, norm(x_m, y_m) / encounter.safe_distance_m)
            closing = track.v_east_mps - vx_mps, track.v_north_mps - vy_mps
            x_m, y_m = nearest_offset(encounter, x_m, y_m, *closing, span_s)
            miss_m, after_s = closest_within(x_m, y_m, *closing, span_s)
            clearance = miss_m / _margin(own, track, encounter, time_s + after_s)
            if clearance < least:
                least, closest_row = clearance, row
    return least, escape, closest_row


@kernel
def _margin(own: Record, track: Record, encounter: Record, time_s: float) -> float:
    """The safe distance, widened by the uncertainty of the track at that time, and of our own position."""
    doubt_m = min(_MARGIN_SIGMAS * sigma_after(track, time_s), _MOST_DOUBT_DISTANCES * encounter.safe_distance_m)
    return encounter.safe_distance_m + _MARGIN_M + doubt_m + reckoning_error(own)


@kernel
def roll_out(state: Record, own: Record, action: int) -> None:
    """Sail an action from where the boat is. The state's order is used as scratch."""
    order_for(state.candidates, state.guidance, action, state.order)
    motion = state.rollout.motion
    motion.east_m, motion.north_m, motion.speed_mps = own.east_m, own.north_m, water_speed(own)
    motion.yaw_rad, motion.yaw_rate_radps, motion.rudder_rad = own.yaw_rad, own.yaw_rate_radps, own.rudder_rad
    state.rollout.step_s = max(0.5, 3.0 * state.candidates.lag_s[action] / (PATH_POINTS - 1))
    sail_on(state, own, state.candidates.speed_mps[action])


@kernel
def sail_on(state: Record, own: Record, speed_mps: float) -> None:
    """Fill the path from the rollout's motion, under the state's order."""
    rollout, hull = state.rollout, state.hull
    motion, dt_s = rollout.motion, rollout.step_s / _SUBSTEPS
    for point in range(PATH_POINTS):
        gains = tuning(hull, motion.speed_mps)
        for _ in range(_SUBSTEPS if point else 0):
            rudder_rad = rudder_for(state.order, hull, gains, motion.yaw_rad, motion.yaw_rate_radps)
            step(motion, hull, rudder_rad, speed_mps, own.drift_east_mps, own.drift_north_mps, dt_s)
        rollout.path[point, 0], rollout.path[point, 1] = motion.east_m, motion.north_m


@kernel
def path_velocity(state: Record, action: int, point: int) -> tuple[float, float]:
    """The velocity from one point of the path on."""
    path, step_s = state.rollout.path, state.rollout.step_s
    if point == PATH_POINTS - 1:
        return state.candidates.v_east_mps[action], state.candidates.v_north_mps[action]
    return (path[point + 1, 0] - path[point, 0]) / step_s, (path[point + 1, 1] - path[point, 1]) / step_s


@kernel
def look_ahead(guidance: Record, distance_m: float) -> float:
    """For how long an action must keep `distance_m` clear."""
    # A boat that is only gathering way would otherwise look minutes ahead, and find nothing safe at that speed.
    return _HORIZON_S + _HORIZON_TIMES * distance_m / max(speed_at(guidance, 1.0), _LEAST_PACE * guidance.cruise_mps)


@kernel
def reckoning_error(own: Record) -> float:
    """How far off the boat may be, after running on without a fix."""
    return _RECKONING_MPS * max(own.fix_age_s - _FRESH_FIX_S, 0.0)


@kernel
def sea_room(state: Record, own: Record, shores: Shores, action: int) -> float:
    """Infinite if an action keeps its margin from the shore, else below 1, and higher the better it does."""
    if state.water == OPEN_SEA:
        return math.inf
    guidance, candidates, rollout = state.guidance, state.candidates, state.rollout
    horizon_s, margin_m = look_ahead(guidance, SAFE_DISTANCE_M), SHORE_MARGIN_M + reckoning_error(own)
    speed_mps = max(norm(candidates.v_east_mps[action], candidates.v_north_mps[action]), 1e-3)
    turn_s = max(guidance.to_go_m - guidance.turn_m, 0.0) / speed_mps if follows(action) else math.inf
    roll_out(state, own, action)
    room, east_m, north_m = _path_room(state, shores, action, min(horizon_s, turn_s), margin_m)
    if turn_s < horizon_s and not guidance.last_leg:
        # The turn on to the next leg needs room too, and a sluggish hull must slow down or start early for it.
        speed_mps = candidates.speed_mps[action]
        state.order.yaw_rad, rollout.motion.east_m, rollout.motion.north_m = guidance.next_yaw_rad, east_m, north_m
        rollout.step_s = max(0.5, 2.0 * turning_radius(state.hull, speed_mps) / max(speed_mps, 1.0) / (PATH_POINTS - 1))
        sail_on(state, own, speed_mps)
        room = min(room, _path_room(state, shores, action, rollout.step_s * (PATH_POINTS - 1), margin_m)[0])
    elif room >= 1.0 and not follows(action) and not _sees_waypoint(state, shores, east_m, north_m):
        # The boat steers straight for its waypoint, so a path that puts a boundary between them falls just short too.
        room = _OUT_OF_SIGHT if _sees_waypoint(state, shores, own.east_m, own.north_m) else room
    return room


@kernel
def _path_room(
    state: Record, shores: Shores, action: int, span_s: float, margin_m: float
) -> tuple[float, float, float]:
    """The sea room of the path over `span_s`, and where it then is."""
    rollout, least_m, mean_m, time_s = state.rollout, math.inf, 0.0, 0.0
    while True:
        point = min(int(time_s / rollout.step_s), PATH_POINTS - 1)
        (vx_mps, vy_mps), after_s = path_velocity(state, action, point), time_s - point * rollout.step_s
        east_m, north_m = rollout.path[point, 0] + vx_mps * after_s, rollout.path[point, 1] + vy_mps * after_s
        clear_m = clearance_at(shores, state.water, east_m, north_m)
        least_m = min(least_m, clear_m)
        if time_s >= span_s:
            break
        step_s = min(max(abs(clear_m) - margin_m, _STEP_M) / max(norm(vx_mps, vy_mps), 0.5), span_s - time_s)
        mean_m += clear_m * step_s / span_s
        time_s = min(time_s + step_s + 1e-9, span_s)
    if least_m >= margin_m:
        return math.inf, east_m, north_m
    # The mean tells apart paths that all start within the margin: the one that leaves it soonest is best.
    room = 0.9 * least_m / margin_m + 0.09 * math.tanh(mean_m / (3.0 * margin_m))
    return room - (least_m < _STEP_M / 2), east_m, north_m


@kernel
def _sees_waypoint(state: Record, shores: Shores, east_m: float, north_m: float) -> bool:
    x_m, y_m = state.guidance.goal_east_m - east_m, state.guidance.goal_north_m - north_m
    apart_m = norm(x_m, y_m) + 1e-9
    return free_run(shores, state.water, east_m, north_m, x_m / apart_m, y_m / apart_m, apart_m, 0.0) >= apart_m
