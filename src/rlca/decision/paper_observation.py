"""The paper's state (its equation 35).

    course, rate of turn, rudder, speed, the terminal's bearing; then per obstacle: distance, bearing, course, speed

The paper's courses are absolute and its boat always sets out on 045°, so here they are turned into a frame in which
the present leg runs 045°. Angles grow to starboard. Each value is centred and scaled to be of the order of one.
"""

import math

from rlca.compiled import kernel
from rlca.defaults import SAFE_DISTANCE_M
from rlca.geometry import norm, wrap
from rlca.state import Floats, Record, Records

OWN_VALUES, OBSTACLE_VALUES = 5, 4
COURSE, TERMINAL_BEARING = 0, 4
DISTANCE, BEARING, OBSTACLE_COURSE = 0, 1, 2

LEG_COURSE_RAD = math.radians(45.0)
COURSE_SCALE_RAD = 0.5
DISTANCE_SCALE_M = 300.0
_RATE_SCALE_RADPS = 0.2
_RUDDER_SCALE_RAD = 0.3
# Training never varies the speeds. Centred on its values they are inputs of zero, whose weights stay small.
_OWN_SPEED_MPS, _OBSTACLE_SPEED_MPS = 5.6, 3.96
_FARTHEST_M = 900.0  # Beyond the farthest start of training.
_NEAR_M = 300.0
# An empty place holds a ship that has passed down our port side and is far astern.
_ABSENT_BEARING_RAD, _ABSENT_COURSE_RAD = math.radians(-175.0), math.pi
_ABSENT_DISTANCE_M = 400.0


def size(obstacles: int) -> int:
    """The length of an observation with room for this many obstacles."""
    return OWN_VALUES + OBSTACLE_VALUES * obstacles


@kernel
def observe(
    own: Record,
    tracks: Records,
    encounters: Records,
    goal_east_m: float,
    goal_north_m: float,
    leg_yaw_rad: float,
    out: Floats,
) -> None:
    """Fill `out` with the boat's state and as many targets that matter as it has room for, the most urgent first."""
    goal_yaw_rad = math.atan2(goal_north_m - own.north_m, goal_east_m - own.east_m)
    speed_mps = norm(own.v_east_mps - own.drift_east_mps, own.v_north_mps - own.drift_north_mps)
    out[0] = wrap(leg_yaw_rad - own.yaw_rad) / COURSE_SCALE_RAD
    out[1] = -own.yaw_rate_radps / _RATE_SCALE_RADPS
    out[2] = own.rudder_rad / _RUDDER_SCALE_RAD
    out[3] = (speed_mps - _OWN_SPEED_MPS) / _OWN_SPEED_MPS
    out[4] = wrap(leg_yaw_rad - goal_yaw_rad) / COURSE_SCALE_RAD

    index, urgency = -1, math.inf
    for start in range(OWN_VALUES, len(out), OBSTACLE_VALUES):
        index, urgency = _next_most_urgent(encounters, index, urgency)
        if index < 0:
            _put(out, start, _ABSENT_DISTANCE_M, _ABSENT_BEARING_RAD, _ABSENT_COURSE_RAD, _OBSTACLE_SPEED_MPS)
            continue
        track, encounter = tracks[index], encounters[index]
        # A large ship is shown nearer, by as much as her safe distance exceeds the paper's.
        distance_m = encounter.range_m * SAFE_DISTANCE_M / encounter.safe_distance_m
        course_rad = leg_yaw_rad - math.atan2(track.v_north_mps, track.v_east_mps)
        _put(out, start, distance_m, encounter.bearing_rad, course_rad, norm(track.v_east_mps, track.v_north_mps))


@kernel
def _put(out: Floats, start: int, distance_m: float, bearing_rad: float, course_rad: float, speed_mps: float) -> None:
    """One obstacle's values. Her course is given from the leg, and stored from south in the 045° frame."""
    out[start] = distance_m / DISTANCE_SCALE_M - 1.0
    out[start + 1] = bearing_rad
    out[start + 2] = wrap(course_rad + LEG_COURSE_RAD - math.pi)
    out[start + 3] = (speed_mps - _OBSTACLE_SPEED_MPS) / _OWN_SPEED_MPS


@kernel
def _next_most_urgent(encounters: Records, last_index: int, last_urgency: float) -> tuple[int, float]:
    """The target that ranks next after the last one, and her urgency. The index is −1 when none is left."""
    best_index, best_urgency = -1, -1.0
    for index in range(len(encounters)):
        encounter = encounters[index]
        if not _matters(encounter):
            continue
        # The risk index stays high for a ship that is drawing away, so closing targets come first. It is also flat
        # at 0 and near 1, where the one that is nearer and will pass closer comes first.
        distances = (encounter.range_m + 4.0 * encounter.dcpa_m) / encounter.safe_distance_m
        urgency = 2.0 * (encounter.tcpa_s > 0.0) + encounter.risk + 1.0 / (2.0 + distances)
        is_left = urgency < last_urgency or (urgency == last_urgency and index > last_index)
        if is_left and urgency > best_urgency:
            best_index, best_urgency = index, urgency
    return best_index, best_urgency


@kernel
def _matters(encounter: Record) -> bool:
    """Whether a target is near, or in sight and going to be. The network would steer by any other as by a landmark."""
    scale = encounter.safe_distance_m / SAFE_DISTANCE_M
    will_be_near = encounter.tcpa_s > 0.0 and encounter.dcpa_m < _NEAR_M * scale
    return encounter.range_m < (_FARTHEST_M if will_be_near else _NEAR_M) * scale
