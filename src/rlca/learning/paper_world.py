"""One second of the paper's world for each boat: its motion, its five rewards and its observation."""

import math

from rlca.colregs import roles
from rlca.compiled import kernel
from rlca.decision.actions import RUDDER_STEPS_DEG
from rlca.decision.paper_observation import observe
from rlca.defaults import SAFE_DISTANCE_M
from rlca.geometry import clamp, closest_within, cpa, norm, wrap
from rlca.learning.task import Flags, Integers
from rlca.risk.encounter import WATCH, assess, start_watch
from rlca.risk.index import risk_index
from rlca.state import OWN, Floats, Record, Records, Role, layout
from rlca.vessel import hull

PERIOD_S = 1.0
_TICKS = round(PERIOD_S / hull.STEP_S)
_AMIDSHIPS_RAD = math.radians(0.5)
_HOLDING_RAD = 0.7 * math.radians(10.0)

BOAT = layout(
    "rudder_order_rad error_steps course_error_rad",
    motion=hull.MOTION,
    own=OWN,
    watch=WATCH,
    steps="i8",
    arrived="?",
    collided="?",
)
"""`error_steps` is the course error in whole multiples of the rewards' resolution."""

RULES = layout(
    "size_m goal_east_m goal_north_m leg_yaw_rad speed_mps max_steps terminal collision colregs course_factor"
    " course_allowance course_unit_rad shrinking growing steady_on_course steady_off_course resolution_rad"
    " risk_distance_m clearance_m",
    judges_course="?",
)
"""The arena and the rewards, in the form that kernels take."""

_APPARENT_TURN_RAD = math.radians(21.5)


@kernel
def advance(
    rules: Record,
    vessel: Record,
    boats: Records,
    tracks: Records,
    encounters: Records,
    actions: Integers,
    restarting: Flags,
    outputs: tuple[Floats, Floats, Floats, Flags, Flags],
) -> None:
    """Step every boat. One that is `restarting` has been put at its start, and only looks about."""
    observations, logs, rewards, terminated, truncated = outputs
    for index in range(len(boats)):
        boat, motion = boats[index], boats[index].motion
        if restarting[index]:
            start_watch(boat.watch)
            boat.watch.conduct.safe_distance_m = SAFE_DISTANCE_M
        else:
            _sail(rules, vessel, boat, tracks[index], math.radians(RUDDER_STEPS_DEG[actions[index]]))
        _look(boat, tracks[index], encounters[index])
        goal = rules.goal_east_m, rules.goal_north_m
        observe(boat.own, tracks[index], encounters[index], goal[0], goal[1], rules.leg_yaw_rad, observations[index])

        reward = _course_rewards(rules, boat) + rules.terminal * boat.arrived + rules.collision * boat.collided
        for target in range(tracks.shape[1]):
            reward += _colregs_reward(rules, boat, tracks[index, target], encounters[index, target])
        rewards[index] = 0.0 if restarting[index] else reward
        inside = 0.0 <= motion.east_m <= rules.size_m and 0.0 <= motion.north_m <= rules.size_m
        terminated[index] = boat.arrived or boat.collided or not inside
        truncated[index] = boat.steps >= rules.max_steps and not terminated[index]

        row = logs[index, boat.steps]
        row[0], row[1], row[2] = boat.own.time_s, motion.east_m, motion.north_m
        row[3] = (90.0 - math.degrees(motion.yaw_rad)) % 360.0
        row[4], row[5] = motion.speed_mps, math.degrees(motion.rudder_rad)


@kernel
def _sail(rules: Record, vessel: Record, boat: Record, tracks: Records, increment_rad: float) -> None:
    """Equation 19's rudder order, held for a second; then arrival (20) and collision (21)."""
    motion, limit_rad = boat.motion, vessel.rudder_limit_rad
    from_east_m, from_north_m = motion.east_m, motion.north_m
    boat.rudder_order_rad = clamp(boat.rudder_order_rad + increment_rad, -limit_rad, limit_rad)
    for _ in range(_TICKS):
        hull.step(motion, vessel, boat.rudder_order_rad, rules.speed_mps, 0.0, 0.0, hull.STEP_S)
    boat.steps += 1
    for track in tracks:
        vx_mps = track.v_east_mps - (motion.east_m - from_east_m) / PERIOD_S
        vy_mps = track.v_north_mps - (motion.north_m - from_north_m) / PERIOD_S
        x_m, y_m = track.east_m - from_east_m, track.north_m - from_north_m
        boat.collided |= closest_within(x_m, y_m, vx_mps, vy_mps, PERIOD_S)[0] < SAFE_DISTANCE_M
        track.east_m += track.v_east_mps * PERIOD_S
        track.north_m += track.v_north_mps * PERIOD_S
    to_go_m = norm(rules.goal_east_m - motion.east_m, rules.goal_north_m - motion.north_m)
    boat.arrived = to_go_m < SAFE_DISTANCE_M and not boat.collided


@kernel
def _look(boat: Record, tracks: Records, encounters: Records) -> None:
    """Perfect instruments, and then the boat's own risk stage."""
    motion, own = boat.motion, boat.own
    own.time_s, own.east_m, own.north_m = boat.steps * PERIOD_S, motion.east_m, motion.north_m
    own.yaw_rad, own.yaw_rate_radps, own.rudder_rad = motion.yaw_rad, motion.yaw_rate_radps, motion.rudder_rad
    own.v_east_mps = motion.speed_mps * math.cos(motion.yaw_rad)
    own.v_north_mps = motion.speed_mps * math.sin(motion.yaw_rad)
    assess(boat.watch, own, tracks, encounters)


@kernel
def _course_rewards(rules: Record, boat: Record) -> float:
    """Equations 24 to 27: for the course error, and for its change."""
    motion = boat.motion
    goal_yaw_rad = math.atan2(rules.goal_north_m - motion.north_m, rules.goal_east_m - motion.east_m)
    boat.course_error_rad = wrap(goal_yaw_rad - motion.yaw_rad)
    before, boat.error_steps = boat.error_steps, round(abs(boat.course_error_rad) / rules.resolution_rad)
    if boat.error_steps == before:
        change = rules.steady_on_course if before == 0 else rules.steady_off_course
    else:
        change = rules.shrinking if boat.error_steps < before else rules.growing
    return rules.course_factor * (rules.course_allowance - abs(boat.course_error_rad) / rules.course_unit_rad) + change


@kernel
def _colregs_reward(rules: Record, boat: Record, track: Record, encounter: Record) -> float:
    """Equations 22 and 23. The risk index is itself zero outside the dynamic area."""
    if encounter.tcpa_s <= 0.0 or encounter.role == Role.NONE:
        return 0.0
    own = boat.own
    if rules.judges_course:
        against = _course_breaks_rules(rules, boat, track, encounter)
    else:
        against = _rudder_breaks_rules(own.rudder_rad, encounter)
    closing_mps = norm(track.v_east_mps - own.v_east_mps, track.v_north_mps - own.v_north_mps)
    return against * rules.colregs * risk_index(encounter.dcpa_m, encounter.tcpa_s, closing_mps, rules.risk_distance_m)


@kernel
def _rudder_breaks_rules(rudder_rad: float, encounter: Record) -> bool:
    """The paper's section 2.1 to the letter: in danger, any turn when standing on, or to port when giving way."""
    if encounter.dcpa_m >= SAFE_DISTANCE_M:
        return False
    if roles.stands_on(encounter.role):
        return abs(rudder_rad) > _AMIDSHIPS_RAD
    return roles.bars_port_turn(encounter.role) and rudder_rad < -_AMIDSHIPS_RAD


@kernel
def _course_breaks_rules(rules: Record, boat: Record, track: Record, encounter: Record) -> bool:
    """The rules as they bear on the course that is steered."""
    to_starboard_rad = boat.course_error_rad
    if roles.stands_on(encounter.role):  # Rule 17: hold on at first, and then do not turn to port.
        is_early = boat.own.time_s < encounter.act_by_s
        return to_starboard_rad < -_HOLDING_RAD or (is_early and to_starboard_rad > _HOLDING_RAD)
    # Rules 8 and 13 to 16: steer clear on the proper side, and plainly so until the terminal's bearing is clear too.
    if not _passes_clear(rules, boat, track, encounter, boat.own.yaw_rad):
        return True
    may_resume = _passes_clear(rules, boat, track, encounter, boat.own.yaw_rad + to_starboard_rad)
    return abs(to_starboard_rad) < _APPARENT_TURN_RAD and not may_resume


@kernel
def _passes_clear(rules: Record, boat: Record, track: Record, encounter: Record, yaw_rad: float) -> bool:
    vx_mps = track.v_east_mps - rules.speed_mps * math.cos(yaw_rad)
    vy_mps = track.v_north_mps - rules.speed_mps * math.sin(yaw_rad)
    dcpa_m, _ = cpa(track.east_m - boat.own.east_m, track.north_m - boat.own.north_m, vx_mps, vy_mps)
    # A positive DCPA leaves her to port, or takes us astern of her. An overtaking boat may pass on either side.
    return (dcpa_m if roles.bars_port_turn(encounter.role) else abs(dcpa_m)) >= rules.clearance_m
