"""Sailing a candidate ahead on the hull model, under the boat's own heading controller."""

import math

from rlca.colregs.duties import ACTIONS, FOLLOW
from rlca.compiled import kernel
from rlca.decision.actions import order_for
from rlca.geometry import clamp
from rlca.navigation.path_following import course_along
from rlca.state import Record, layout
from rlca.vessel.heading_control import rudder_for, tuning, water_speed
from rlca.vessel.hull import MOTION, step

PATH_POINTS = 18
FORK_POINT = 6

ROLLOUT = layout(
    "step_s clearance",
    motion=MOTION,
    fork=MOTION,
    path=("f8", (PATH_POINTS, 2)),
    threat_row="i8",
    was_barred="?",
    tried=("u1", (ACTIONS,)),
)
"""A hull's motion as it carries out an action, and its path at every `step_s`. After that it runs straight.
`fork` is the motion a few points along, from which a way out can be tried.

`clearance` is that of the action last chosen, in margins, and `threat_row` is the target that made the proposal unsafe
(−1: none did). `was_barred` says that the proposal was a turn to port against the rules.
"""

_HORIZON_TIMES = 3.0  # In times to sail one safe distance,
_HORIZON_S = 10.0  # plus the time that any turn takes.
_LEAST_PACE = 0.7
_SUBSTEPS = 2
_FRESH_FIX_S = 1.5
_RECKONING_MPS = 1.0  # How fast dead reckoning may go astray, in a turn or a changing tide.


@kernel
def roll_out(state: Record, own: Record, action: int) -> None:
    """Sail an action from where the boat is. The state's order is used as scratch."""
    order_for(state, action)
    _set_out(state, own)
    state.rollout.step_s = max(0.5, 3.0 * state.candidates.lag_s[action] / (PATH_POINTS - 1))
    sail_on(state, own, state.candidates.speed_mps[action], FORK_POINT)


@kernel
def _set_out(state: Record, own: Record) -> None:
    motion = state.rollout.motion
    motion.east_m, motion.north_m, motion.speed_mps = own.east_m, own.north_m, water_speed(own)
    motion.yaw_rad, motion.yaw_rate_radps, motion.rudder_rad = own.yaw_rad, own.yaw_rate_radps, own.rudder_rad


@kernel
def sail_on(state: Record, own: Record, speed_mps: float, fork_point: int) -> None:
    """Fill the path from the rollout's motion, under the state's order, and keep the motion at `fork_point`."""
    rollout, hull = state.rollout, state.hull
    motion, dt_s = rollout.motion, rollout.step_s / _SUBSTEPS
    for point in range(PATH_POINTS):
        gains = tuning(hull, motion.speed_mps)
        for _ in range(_SUBSTEPS if point else 0):
            rudder_rad = rudder_for(state.order, hull, gains, motion.yaw_rad, motion.yaw_rate_radps)
            step(motion, hull, rudder_rad, speed_mps, own.drift_east_mps, own.drift_north_mps, dt_s)
        rollout.path[point, 0], rollout.path[point, 1] = motion.east_m, motion.north_m
        if point == fork_point:
            copy_motion(rollout.fork, motion)


@kernel
def sail_the_path(state: Record, own: Record, speed_mps: float, span_s: float) -> None:
    """Fill the path from where the boat is, turning at each corner of her planned way."""
    order_for(state, FOLLOW)
    _set_out(state, own)
    rollout, hull, passed = state.rollout, state.hull, 0
    rollout.step_s = span_s / (PATH_POINTS - 1)
    motion, dt_s = rollout.motion, rollout.step_s / _SUBSTEPS
    for point in range(PATH_POINTS):
        gains = tuning(hull, motion.speed_mps)
        for _ in range(_SUBSTEPS if point else 0):
            course_rad, passed = course_along(state.path, passed, motion.east_m, motion.north_m)
            set_mps = own.drift_north_mps * math.cos(course_rad) - own.drift_east_mps * math.sin(course_rad)
            state.order.yaw_rad = course_rad - math.asin(clamp(set_mps / (speed_mps + 1e-6), -0.8, 0.8))
            rudder_rad = rudder_for(state.order, hull, gains, motion.yaw_rad, motion.yaw_rate_radps)
            step(motion, hull, rudder_rad, speed_mps, own.drift_east_mps, own.drift_north_mps, dt_s)
        rollout.path[point, 0], rollout.path[point, 1] = motion.east_m, motion.north_m


@kernel
def copy_motion(to: Record, motion: Record) -> None:
    to.east_m, to.north_m, to.speed_mps = motion.east_m, motion.north_m, motion.speed_mps
    to.yaw_rad, to.yaw_rate_radps, to.rudder_rad = motion.yaw_rad, motion.yaw_rate_radps, motion.rudder_rad


@kernel
def path_velocity(state: Record, action: int, point: int) -> tuple[float, float]:
    """The velocity from one point of the path on."""
    path, step_s = state.rollout.path, state.rollout.step_s
    if point == PATH_POINTS - 1:
        return state.candidates.v_east_mps[action], state.candidates.v_north_mps[action]
    return (path[point + 1, 0] - path[point, 0]) / step_s, (path[point + 1, 1] - path[point, 1]) / step_s


@kernel
def look_ahead(state: Record, distance_m: float) -> float:
    """For how long an action must keep `distance_m` clear."""
    # A boat that is only gathering way would otherwise look minutes ahead, and find nothing safe at that speed.
    return _HORIZON_S + _HORIZON_TIMES * distance_m / max(
        state.candidates.cruise_mps, _LEAST_PACE * state.guidance.cruise_mps
    )


@kernel
def reckoning_error(own: Record) -> float:
    """How far off the boat may be, after running on without a fix."""
    return _RECKONING_MPS * max(own.fix_age_s - _FRESH_FIX_S, 0.0)
