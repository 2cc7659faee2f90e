"""The two action sets: alterations of course and speed, and the paper's rudder increments."""

import math

import numpy as np

from rlca.compiled import kernel
from rlca.geometry import clamp, wrap
from rlca.navigation.route_following import speed_at
from rlca.state import Record, Steering, layout
from rlca.vessel.heading_control import tuning, water_speed

RUDDER_STEPS_DEG = tuple(float(step) for step in range(-5, 6))

FOLLOW, KEEP = 0, 1
ALTERATIONS = (
    (0.0, 1.0),  # FOLLOW
    (0.0, 1.0),  # KEEP: whatever was last ordered.
    *((side * offset, 1.0) for offset in (12.0, 26.0, 40.0, 60.0, 90.0, 130.0) for side in (1, -1)),
    *((offset, 0.5) for offset in (0.0, 26.0, -26.0, 55.0, -55.0)),
    (0.0, 0.15),
)
"""Degrees to starboard of the route, and share of the cruise speed. An altered course is then held straight."""
ACTIONS = len(ALTERATIONS)

_TURNS_RAD = -np.radians([offset for offset, _ in ALTERATIONS])
_TURNS_COS, _TURNS_SIN = np.cos(_TURNS_RAD), np.sin(_TURNS_RAD)
_SHARES = np.array([share for _, share in ALTERATIONS])
_LONGEST_HORIZON_S = 3600.0
_LEAST_HORIZON_S = 60.0
_LEAST_COMMITMENT_S = 12.0

_EACH = ("f8", (ACTIONS,))
CANDIDATES = layout(
    "",
    **dict.fromkeys(("yaw_rad", "speed_share", "speed_mps", "v_east_mps", "v_north_mps"), _EACH),
    **dict.fromkeys(("lag_s", "horizon_s", "overrun_s", "value", "port_turn"), _EACH),
    possible=("u1", (ACTIONS,)),
    mask=("u1", (ACTIONS,)),
)
"""What each action means at this moment.

We reckon on keeping our present velocity for `lag_s` and having the new one after that, up to `horizon_s`. The last
`overrun_s` of that lie past the waypoint, where the route turns, and count only for ships under way. `value` and
`port_turn` rank an action for the guard. `possible` actions
are those that this boat can carry out, and `mask` marks those that the policy chooses among.
"""


@kernel
def lay_out(candidates: Record, guidance: Record, own: Record, hull: Record) -> None:
    """Work out each action's heading, velocity and lag."""
    speed_mps, cruise_mps = water_speed(own), speed_at(guidance, 1.0)
    _, _, bandwidth_per_s, turn_radps = tuning(hull, speed_mps)
    route_x, route_y = math.cos(guidance.route_yaw_rad), math.sin(guidance.route_yaw_rad)
    for action in range(ACTIONS):
        yaw_rad, share = guidance.route_yaw_rad + _TURNS_RAD[action], _SHARES[action]
        x = route_x * _TURNS_COS[action] - route_y * _TURNS_SIN[action]
        y = route_y * _TURNS_COS[action] + route_x * _TURNS_SIN[action]
        if action == KEEP:
            share = guidance.speed_share
            if not guidance.following:
                yaw_rad, x, y = guidance.held_yaw_rad, math.cos(guidance.held_yaw_rad), math.sin(guidance.held_yaw_rad)
        new_mps = speed_at(guidance, share)
        candidates.yaw_rad[action], candidates.speed_share[action], candidates.speed_mps[action] = (
            yaw_rad,
            share,
            new_mps,
        )
        candidates.v_east_mps[action] = new_mps * x + own.drift_east_mps
        candidates.v_north_mps[action] = new_mps * y + own.drift_north_mps

        turn_rad, slowing = abs(wrap(yaw_rad - own.yaw_rad)), abs(new_mps - speed_mps) / cruise_mps
        turn_s = 1.0 / bandwidth_per_s + 0.4 * turn_rad / turn_radps
        candidates.lag_s[action] = (turn_rad * turn_s + slowing * hull.speed_lag_s) / (turn_rad + slowing + 1e-3)
        horizon_s = guidance.to_go_m / new_mps + (0.0 if guidance.last_leg else _LEAST_HORIZON_S)
        ends_there = follows(action) and guidance.last_leg
        candidates.horizon_s[action] = clamp(horizon_s, 0.0 if ends_there else _LEAST_HORIZON_S, _LONGEST_HORIZON_S)
        candidates.overrun_s[action] = max(candidates.horizon_s[action] - guidance.to_go_m / new_mps, 0.0) * follows(
            action
        )
        candidates.possible[action] = not guidance.following if action == KEEP else guidance.throttle or share == 1.0


@kernel
def follows(action: int) -> bool:
    """Whether an action steers along the route, at whatever speed."""
    return action != KEEP and _TURNS_RAD[action] == 0.0


@kernel
def carries_on(guidance: Record, action: int) -> bool:
    """Whether an action leaves the present order as it is."""
    if guidance.following:
        return follows(action) and _SHARES[action] == guidance.speed_share
    return action == KEEP


@kernel
def order_for(candidates: Record, guidance: Record, action: int, order: Record) -> None:
    """Write an action as an ORDER."""
    order.steering, order.yaw_rad, order.rudder_rad = Steering.HEADING.value, wrap(candidates.yaw_rad[action]), 0.0
    order.speed_mps = candidates.speed_share[action] * guidance.cruise_mps


@kernel
def take(candidates: Record, guidance: Record, action: int, order: Record) -> None:
    """Order an action, and remember it."""
    if not carries_on(guidance, action):
        # Rule 8(b): no succession of small alterations. Each stands long enough to be carried out and seen.
        guidance.committed_until_s = guidance.time_s + max(guidance.pace_s, _LEAST_COMMITMENT_S)
    order_for(candidates, guidance, action, order)
    guidance.following, guidance.held_yaw_rad, guidance.speed_share = (
        follows(action),
        order.yaw_rad,
        candidates.speed_share[action],
    )
