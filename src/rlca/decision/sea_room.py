"""The guard's check of the shore: after a few seconds of any action, the boat can still stop or turn clear."""

import math

from rlca.colregs.duties import FOLLOW
from rlca.compiled import kernel
from rlca.decision.actions import ALTERATIONS, STOP, follows, order_for
from rlca.decision.outcomes import SHORE_MARGIN_M
from rlca.decision.rollout import (
    FORK_POINT,
    PATH_POINTS,
    copy_motion,
    reckoning_error,
    roll_out,
    sail_on,
    sail_the_path,
)
from rlca.geometry import norm, wrap
from rlca.navigation.shore import OPEN_SEA, Shores, clearance_at
from rlca.state import Record
from rlca.vessel.heading_control import turning_radius, water_speed

_ON_ROUTE_M = 7.0  # A planned route may thread a gap that an alteration should not try.
_SET_S, _MOST_SET_M = 3.0, 2.5  # Wind and tide are never quite as she reckons.
_TURN_ERROR = 0.15  # Of the turning radius, in a right angle: a real hull slides, and slows.
_STEEPNESS = 2.5  # When nothing is safe, a metre from the shore is dearer than a metre from a ship.
_STEP_M = 2.0
_NEXT_LEG = -1
_WAYS_OUT = (
    FOLLOW,
    _NEXT_LEG,
    STOP,
    *(ALTERATIONS.index((side * turn, 1.0)) for turn in (60, 130) for side in (1, -1)),
)
_DRIFTING_S = 20.0


@kernel
def sea_room(state: Record, own: Record, shores: Shores, action: int) -> float:
    """Infinite if an action leaves a way to keep the margin from the shore, else below 1, and higher the better."""
    if state.water == OPEN_SEA:
        return math.inf
    candidates, rollout = state.candidates, state.rollout
    set_mps = norm(own.drift_east_mps, own.drift_north_mps)
    is_in_narrows = follows(candidates, action) and state.path.is_narrow
    margin_m = _ON_ROUTE_M if is_in_narrows else SHORE_MARGIN_M + min(_SET_S * set_mps, _MOST_SET_M)
    margin_m += reckoning_error(own)
    speed_mps = max(water_speed(own), candidates.cruise_mps)
    radius_m, fastest_mps = turning_radius(state.hull, speed_mps), speed_mps + set_mps
    way_out_s = 3.0 * radius_m / speed_mps
    reach_m = fastest_mps * (way_out_s + max(3.0, 1.1 * candidates.lag_s[action]))
    if clearance_at(shores, state.water, own.east_m, own.north_m) > reach_m + margin_m:
        return math.inf
    if action == FOLLOW and is_in_narrows and state.path.count > 0 and not state.path.has_no_way:
        # Narrows that wind leave no straight way out, so the planned way itself is tried, on the hull.
        to_go_s = state.path.left_m / speed_mps
        sail_the_path(state, own, candidates.speed_mps[FOLLOW], 3.0 + way_out_s)
        is_clear = _path_clearance(state, shores, PATH_POINTS - 1, margin_m)[0] >= margin_m + min(set_mps, 1.5)
        if is_clear and to_go_s > 3.0 + way_out_s:
            return math.inf
    roll_out(state, own, action)
    first_m, _ = _path_clearance(state, shores, FORK_POINT, margin_m)
    best = -math.inf
    for way in _WAYS_OUT:
        if (way == STOP and not state.throttle) or (way == _NEXT_LEG and state.guidance.last_leg):
            continue
        order_for(state, max(way, FOLLOW))
        if way == _NEXT_LEG:
            state.order.yaw_rad = wrap(state.order.yaw_rad + state.guidance.next_yaw_rad - state.guidance.course_rad)
        elif way == STOP:  # An outboard does not steer without thrust.
            state.order.yaw_rad = rollout.fork.yaw_rad
        copy_motion(rollout.motion, rollout.fork)
        span_s = max(way_out_s, 3.0 * state.hull.speed_lag_s, _DRIFTING_S) if way == STOP else way_out_s
        rollout.step_s = span_s / (PATH_POINTS - 1)
        sail_on(state, own, candidates.speed_mps[max(way, FOLLOW)], -1)
        least_m, last_m = _path_clearance(state, shores, PATH_POINTS - 1, margin_m)
        turn_rad = min(abs(wrap(rollout.motion.yaw_rad - own.yaw_rad)), 0.5 * math.pi)
        if least_m < first_m:
            least_m -= min(_TURN_ERROR * radius_m * turn_rad / (0.5 * math.pi), first_m - least_m)
        least_m = min(least_m, first_m)
        if way == STOP:  # She cannot go astern, so she must stop with room to get under way again.
            motion = rollout.motion
            ahead = (
                motion.east_m + radius_m * math.cos(motion.yaw_rad),
                motion.north_m + radius_m * math.sin(motion.yaw_rad),
            )
            least_m = min(least_m, max(clearance_at(shores, state.water, *ahead) + 0.3 * margin_m, 0.6 * margin_m))
        if least_m >= margin_m:
            return math.inf
        # Paths that all start within the margin are told apart by how they leave it. Touching is worst of all.
        room = 0.9 - _STEEPNESS * (1.0 - least_m / margin_m)
        best = max(best, room + 0.09 * math.tanh(last_m / (3.0 * margin_m)) - 2.0 * (least_m < 4.0))
    # So that an action is not put off for ever, one that itself opens the distance comes first.
    return best + 0.005 * math.tanh(
        clearance_at(shores, state.water, rollout.fork.east_m, rollout.fork.north_m) / margin_m
    )


@kernel
def _path_clearance(state: Record, shores: Shores, last_point: int, margin_m: float) -> tuple[float, float]:
    """The least distance of the path from the shore up to a point, and the distance there."""
    path, least_m, clear_m, along = state.rollout.path, math.inf, math.inf, 0.0
    while True:
        point = min(int(along), last_point - 1)
        x_m, y_m = path[point + 1, 0] - path[point, 0], path[point + 1, 1] - path[point, 1]
        part = along - point
        clear_m = clearance_at(shores, state.water, path[point, 0] + x_m * part, path[point, 1] + y_m * part)
        least_m = min(least_m, clear_m)
        if not along < last_point:
            return least_m, clear_m
        along = min(along + min(max(clear_m - margin_m, _STEP_M) / (norm(x_m, y_m) + 1e-6), 4.0), last_point)
