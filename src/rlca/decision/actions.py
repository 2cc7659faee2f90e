"""The two action sets: alterations of course and speed, and the paper's rudder increments."""

import math

import numpy as np

from rlca.colregs.duties import ACTIONS, EACH, FOLLOW, KEEP
from rlca.compiled import kernel
from rlca.decision.intent import expected_speed
from rlca.geometry import clamp, norm, wrap
from rlca.navigation.legs import Activity
from rlca.state import Record, Steering, layout
from rlca.vessel.heading_control import tuning, water_speed

RUDDER_STEPS_DEG = tuple(float(step) for step in range(-5, 6))

ALTERATIONS = (
    (0.0, 1.0),  # FOLLOW
    (0.0, 1.0),  # KEEP: whatever was last ordered.
    *((side * offset, 1.0) for offset in (12.0, 26.0, 40.0, 60.0, 90.0, 130.0) for side in (1, -1)),
    *((offset, 0.5) for offset in (0.0, 26.0, -26.0, 55.0, -55.0)),
    (0.0, 0.15),
    (0.0, 0.0),
)
"""Degrees to starboard of the route, and share of the cruise speed. An altered course is then held straight."""
STOP = ACTIONS - 1
HARD_TURN = ALTERATIONS.index((90.0, 1.0))

CANDIDATES = layout(
    "cruise_mps",
    **dict.fromkeys(
        ("yaw_rad", "offset_rad", "speed_share", "ordered_mps", "speed_mps", "v_east_mps", "v_north_mps"), EACH
    ),
    **dict.fromkeys(("lag_s", "turn_s", "next_east_mps", "next_north_mps", "horizon_s", "value"), EACH),
    possible=("u1", (ACTIONS,)),
    mask=("u1", (ACTIONS,)),
)
"""What each action means at this moment. `cruise_mps` is the speed that the boat really makes at cruise.

`offset_rad` is to port of the route, and 0 for an action that follows it. We reckon on keeping our present velocity for
`lag_s`, having the new one until `turn_s`, and the `next` one until `horizon_s`: the route turns at its waypoint, and
an alteration ends at a shore. `possible` actions are those that this boat can carry out, `mask` marks those that the
policy chooses among, and `value` ranks them for the guard.
"""

_TURNS_RAD = -np.radians([offset for offset, _ in ALTERATIONS])
_TURNS_COS, _TURNS_SIN = np.cos(_TURNS_RAD), np.sin(_TURNS_RAD)
_SHARES = np.array([share for _, share in ALTERATIONS])
_LONGEST_HORIZON_S = 3600.0
_LEAST_HORIZON_S = 60.0
_STAYING_S = 180.0
_CRAB_AHEAD = 0.3  # The share of a change of speed that comes about while her heading answers.
_COMMITMENT_S, _COMMITMENT_PACES = 12.0, 2.0
_SET_MPS = 0.25  # Any more, and a boat that is slowed must keep steerage way.
_STEERAGE_MPS = 0.8
_MOST_CRAB, _LINE_CRAB = 0.8, 0.65  # On a line she keeps some in hand, to steer back with.


@kernel
def lay_out(state: Record, own: Record) -> None:
    """Work out each action's heading, velocity and lag."""
    candidates, guidance, intent, hull = state.candidates, state.guidance, state.intent, state.hull
    speed_mps, cruise_mps = water_speed(own), guidance.cruise_mps
    candidates.cruise_mps = expected_speed(intent, cruise_mps, cruise_mps)
    _, _, bandwidth_per_s, turn_radps = tuning(hull, max(speed_mps, 0.5 * cruise_mps))
    course_x, course_y = math.cos(guidance.course_rad), math.sin(guidance.course_rad)
    next_x, next_y = (
        (0.0, 0.0) if guidance.stays else (math.cos(guidance.next_yaw_rad), math.sin(guidance.next_yaw_rad))
    )
    set_mps = (own.drift_north_mps * course_x - own.drift_east_mps * course_y) * (guidance.activity != Activity.HOLDING)
    route_rad, route_x, route_y = _heading_for(guidance.course_rad, course_x, course_y, set_mps, candidates.cruise_mps)
    # Slower than this, she could neither steer nor hold her track across the current.
    is_set = norm(own.drift_east_mps, own.drift_north_mps) > _SET_MPS
    crab = _LINE_CRAB if guidance.holds_line else _MOST_CRAB
    least_mps = min(max(abs(set_mps) / crab, _STEERAGE_MPS) * is_set, guidance.wanted_mps)
    for action in range(ACTIONS):
        share = intent.speed_share if action == KEEP else _SHARES[action]
        is_along = intent.following if action == KEEP else _TURNS_RAD[action] == 0.0
        ordered_mps = max(share * (guidance.wanted_mps if is_along else cruise_mps), least_mps * (share > 0.0))
        ordered_mps = ordered_mps if state.throttle else cruise_mps
        new_mps = expected_speed(intent, ordered_mps, cruise_mps)
        if is_along:
            yaw_rad, x, y = _heading_for(guidance.course_rad, course_x, course_y, set_mps, new_mps)
            # The crab angle follows her speed as it changes, or she would swerve, and be seen to turn.
            if guidance.holds_line or share < 1.0:
                soon_mps = speed_mps + _CRAB_AHEAD * (new_mps - speed_mps)
                yaw_rad = _heading_for(guidance.course_rad, course_x, course_y, set_mps, soon_mps)[0]
        elif action == KEEP:
            yaw_rad, x, y = intent.held_yaw_rad, math.cos(intent.held_yaw_rad), math.sin(intent.held_yaw_rad)
        else:
            yaw_rad = route_rad + _TURNS_RAD[action]
            x = route_x * _TURNS_COS[action] - route_y * _TURNS_SIN[action]
            y = route_y * _TURNS_COS[action] + route_x * _TURNS_SIN[action]
        vx_mps, vy_mps = new_mps * x + own.drift_east_mps, new_mps * y + own.drift_north_mps
        candidates.yaw_rad[action], candidates.speed_share[action] = yaw_rad, share
        candidates.offset_rad[action] = 0.0 if is_along else wrap(yaw_rad - route_rad) + 1e-9
        candidates.ordered_mps[action], candidates.speed_mps[action] = ordered_mps, new_mps
        candidates.v_east_mps[action], candidates.v_north_mps[action] = vx_mps, vy_mps

        turn_rad, slowing = abs(wrap(yaw_rad - own.yaw_rad)) * (new_mps > 0.0), abs(new_mps - speed_mps) / cruise_mps
        turn_s = 1.0 / bandwidth_per_s + 0.4 * turn_rad / turn_radps
        candidates.lag_s[action] = (turn_rad * turn_s + slowing * hull.speed_lag_s) / (turn_rad + slowing + 1e-3)
        ground_mps = max(norm(vx_mps, vy_mps), 0.01)
        goal_s = min(guidance.to_go_m / ground_mps, _LONGEST_HORIZON_S)
        if action == FOLLOW:  # She makes for the goal from wherever her turn leaves her.
            closing_mps = (
                (own.v_north_mps * course_x - own.v_east_mps * course_y) * candidates.lag_s[action] / max(goal_s, 30.0)
            )
            candidates.v_east_mps[action] += closing_mps * course_y
            candidates.v_north_mps[action] -= closing_mps * course_x
        horizon_s = goal_s + (_STAYING_S if guidance.stays else 0.0 if guidance.last_leg else _LEAST_HORIZON_S)
        onward_s = min(guidance.onward_m / ground_mps, _LONGEST_HORIZON_S)
        candidates.horizon_s[action] = horizon_s + onward_s if is_along else max(horizon_s, _LEAST_HORIZON_S)
        candidates.turn_s[action] = goal_s if is_along else candidates.horizon_s[action]
        candidates.next_east_mps[action], candidates.next_north_mps[action] = ground_mps * next_x, ground_mps * next_y
        candidates.possible[action] = not intent.following if action == KEEP else state.throttle or share == 1.0


@kernel
def _heading_for(course_rad: float, x: float, y: float, set_mps: float, speed_mps: float) -> tuple[float, float, float]:
    """The heading that makes good a course, of unit vector (x, y), against a set to port; and its own unit vector."""
    if set_mps == 0.0:
        return course_rad, x, y
    sin = clamp(set_mps / max(speed_mps, _STEERAGE_MPS), -_MOST_CRAB, _MOST_CRAB)
    cos = math.sqrt(1.0 - sin * sin)
    return course_rad - math.asin(sin), x * cos + y * sin, y * cos - x * sin


@kernel
def follows(candidates: Record, action: int) -> bool:
    """Whether an action steers along the route, at whatever speed."""
    return candidates.offset_rad[action] == 0.0


@kernel
def in_force(intent: Record) -> int:
    """The action that leaves the present order as it is."""
    if intent.following:
        for action in range(ACTIONS):
            if action != KEEP and _TURNS_RAD[action] == 0.0 and _SHARES[action] == intent.speed_share:
                return action
    return FOLLOW if intent.following else KEEP


@kernel
def order_for(state: Record, action: int) -> None:
    """Write an action as the state's order."""
    order, candidates = state.order, state.candidates
    order.steering, order.yaw_rad, order.rudder_rad = Steering.HEADING.value, wrap(candidates.yaw_rad[action]), 0.0
    order.speed_mps = candidates.ordered_mps[action]


@kernel
def take(state: Record, own: Record, action: int) -> bool:
    """Order an action, and remember it. Returns whether it is a new order."""
    candidates, intent = state.candidates, state.intent
    is_new = action != in_force(intent)
    order_for(state, action)
    if is_new:
        # Rule 8(b): no succession of small alterations. Each stands long enough to be carried out and seen.
        intent.committed_until_s = own.time_s + max(_COMMITMENT_PACES * intent.pace_s, _COMMITMENT_S)
        intent.turn_rad = wrap(state.order.yaw_rad - own.yaw_rad)
    intent.following, intent.held_yaw_rad = follows(candidates, action), state.order.yaw_rad
    intent.speed_share, intent.speed_mps = candidates.speed_share[action], state.order.speed_mps
    if is_new and not intent.following:
        intent.side = math.copysign(1.0, candidates.offset_rad[action])
    return is_new
