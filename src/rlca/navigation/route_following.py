"""The decision stage's memory, and following a route of waypoints."""

import math

from rlca.compiled import kernel
from rlca.geometry import clamp, closest_within, norm, wrap
from rlca.navigation.stationary_targets import clear_aim
from rlca.state import Floats, Record, Records, Role, layout
from rlca.vessel.heading_control import turning_radius, water_speed

GUIDANCE = layout(
    "time_s cruise_mps leg_east_m leg_north_m leg_yaw_rad goal_east_m goal_north_m to_go_m route_yaw_rad quiet_s"
    " held_yaw_rad speed_share expected_mps speed_error_mps rudder_rad pace_s committed_until_s"
    " turn_m next_yaw_rad nearest_m blocked_s",
    waypoint="i8",
    given_up="i8",
    throttle="?",
    following="?",
    last_leg="?",
    arrived="?",
)
"""`route_yaw_rad` is the heading that follows the route. We steer it when `following`, and else `held_yaw_rad`.

`speed_error_mps` is how much faster we go than our orders explain, so that predictions hold for a boat that does not
obey them. `pace_s` is how long the situation takes to change noticeably. The turn on to the next leg,
which runs along `next_yaw_rad`, starts `turn_m` short of the waypoint. `given_up` is the number, from 1, of the last
waypoint that the boat could not come near.
"""

_REACHED_M = 25.0  # Inside the 30 m that counts as arrival, with room for the fix's error.
_GIVEN_UP_M = 50.0
_PATIENCE_S, _PROGRESS_M = 60.0, 10.0  # For so long a target may keep the boat from coming this much nearer a waypoint.
_LEAST_SPEED_MPS = 0.5
_SPEED_ERROR_TIME_S = 10.0
_MANUAL_SPEED_TIME_S = 1.0  # With a hand on the throttle, the measured speed is all that we know.
_REJOIN_RAD = math.radians(8.0)  # Less than would read as a turn to port.
_REJOIN_TIME_S = 30.0
_QUIET_S = 20.0
_QUIET_DISTANCES = 4.0
_QUICKEST_PACE_S, _SLOWEST_PACE_S = 2.0, 60.0


@kernel
def start_guidance(guidance: Record, cruise_mps: float, throttle: bool) -> None:
    """Begin a route. Its first leg starts where the boat is next seen."""
    guidance.time_s, guidance.cruise_mps, guidance.throttle = math.nan, cruise_mps, throttle
    guidance.waypoint, guidance.following, guidance.arrived = 0, True, False
    guidance.given_up, guidance.nearest_m, guidance.blocked_s = 0, math.inf, 0.0
    guidance.speed_share, guidance.quiet_s, guidance.committed_until_s = 1.0, 0.0, -math.inf


@kernel
def speed_at(guidance: Record, speed_share: float) -> float:
    """The speed through the water to expect from ordering this share of the cruise speed."""
    return max(speed_share * guidance.cruise_mps + guidance.speed_error_mps, speed_share * _LEAST_SPEED_MPS)


@kernel
def follow_route(
    guidance: Record, own: Record, hull: Record, route: Floats, tracks: Records, encounters: Records
) -> None:
    """Pass waypoints, and find the heading that follows the route from here."""
    dt_s = _keep_time(guidance, own, hull)
    while True:
        east_m, north_m = route[guidance.waypoint, 0], route[guidance.waypoint, 1]
        guidance.last_leg = guidance.waypoint == len(route) - 1
        aim = (east_m, north_m) if guidance.last_leg else clear_aim(east_m, north_m, tracks, encounters)
        guidance.goal_east_m, guidance.goal_north_m = aim
        leg_x, leg_y = guidance.goal_east_m - guidance.leg_east_m, guidance.goal_north_m - guidance.leg_north_m
        x_m, y_m = guidance.goal_east_m - own.east_m, guidance.goal_north_m - own.north_m
        guidance.to_go_m = norm(x_m, y_m)
        guidance.turn_m = 0.0
        if guidance.last_leg:
            break
        guidance.next_yaw_rad = math.atan2(
            route[guidance.waypoint + 1, 1] - north_m, route[guidance.waypoint + 1, 0] - east_m
        )
        radius_m = turning_radius(hull, speed_at(guidance, 1.0))
        # A hull that turns widely starts early, but never so early that it would miss the waypoint.
        lead_m = radius_m * math.tan(0.5 * min(abs(wrap(guidance.next_yaw_rad - math.atan2(y_m, x_m))), 3.0))
        guidance.turn_m = clamp(lead_m, _REACHED_M, math.sqrt(_REACHED_M * (_REACHED_M + 2.0 * radius_m)))
        if guidance.to_go_m < guidance.nearest_m - _PROGRESS_M:
            guidance.nearest_m, guidance.blocked_s = guidance.to_go_m, 0.0
        guidance.blocked_s += dt_s * _is_blocked(guidance, tracks, encounters)
        # A waypoint that has slipped inside the turning circle could be circled for ever.
        is_abeam = x_m * leg_x + y_m * leg_y < 0.0 and guidance.to_go_m < max(2.0 * radius_m, _GIVEN_UP_M)
        if not (guidance.to_go_m <= guidance.turn_m or is_abeam or guidance.blocked_s > _PATIENCE_S):
            break
        if norm(east_m - own.east_m, north_m - own.north_m) > _GIVEN_UP_M + guidance.turn_m - _REACHED_M:
            guidance.given_up = guidance.waypoint + 1
        guidance.nearest_m, guidance.blocked_s = math.inf, 0.0
        guidance.leg_east_m, guidance.leg_north_m = guidance.goal_east_m, guidance.goal_north_m
        guidance.waypoint += 1
    guidance.arrived |= guidance.last_leg and guidance.to_go_m <= _REACHED_M

    guidance.leg_yaw_rad, direct_rad = math.atan2(leg_y, leg_x), math.atan2(y_m, x_m)
    off_track_m = (x_m * leg_y - y_m * leg_x) / max(norm(leg_x, leg_y), 1.0)
    rejoin_rad = 0.0
    if abs(off_track_m) > 1.0:
        sight_rad = guidance.leg_yaw_rad - math.atan(off_track_m / (_REJOIN_TIME_S * speed_at(guidance, 1.0)))
        rejoin_rad = clamp(wrap(sight_rad - direct_rad), -_REJOIN_RAD, _REJOIN_RAD)
        if rejoin_rad * off_track_m > 0.0:
            rejoin_rad = 0.0  # The waypoint is the nearer aim.
    # Rejoining the track is a curve, so it waits until there is nobody to keep a straight course for.
    is_quiet = abs(off_track_m) > 1.0 and _is_quiet(guidance, own, direct_rad + rejoin_rad, tracks, encounters)
    guidance.quiet_s = guidance.quiet_s + dt_s if is_quiet else 0.0
    course_rad = direct_rad + (rejoin_rad if guidance.quiet_s >= _QUIET_S else 0.0)

    if own.drift_east_mps != 0.0 or own.drift_north_mps != 0.0:
        set_mps = own.drift_north_mps * math.cos(course_rad) - own.drift_east_mps * math.sin(course_rad)
        course_rad -= math.asin(clamp(set_mps / speed_at(guidance, 1.0), -0.8, 0.8))
    guidance.route_yaw_rad = wrap(course_rad)


@kernel
def set_pace(guidance: Record, own: Record, tracks: Records, encounters: Records) -> None:
    """Find the pace: seconds with small craft close by, up to a minute with ships or distant traffic."""
    cruise_mps = speed_at(guidance, 1.0)
    pace_s = 0.5 * guidance.to_go_m / cruise_mps
    for row in range(len(tracks)):
        track, encounter = tracks[row], encounters[row]
        closing_mps = norm(track.v_east_mps - own.v_east_mps, track.v_north_mps - own.v_north_mps) + cruise_mps
        pace_s = min(pace_s, max(0.7 * encounter.safe_distance_m / cruise_mps, encounter.range_m / closing_mps / 16.0))
    guidance.pace_s = clamp(pace_s, _QUICKEST_PACE_S, _SLOWEST_PACE_S)


@kernel
def _keep_time(guidance: Record, own: Record, hull: Record) -> float:
    """Track how the speed follows its order, and return the time since the last decision."""
    speed_mps = water_speed(own)
    if math.isnan(guidance.time_s):
        guidance.time_s, guidance.leg_east_m, guidance.leg_north_m = own.time_s, own.east_m, own.north_m
        guidance.rudder_rad, guidance.held_yaw_rad = own.rudder_rad, own.yaw_rad
        guidance.expected_mps = speed_mps if guidance.throttle else guidance.cruise_mps
        guidance.speed_error_mps = speed_mps - guidance.expected_mps
    dt_s, guidance.time_s = max(own.time_s - guidance.time_s, 0.0), own.time_s
    lagging_mps = guidance.speed_share * guidance.cruise_mps - guidance.expected_mps
    if abs(lagging_mps) > 1e-6:
        guidance.expected_mps += lagging_mps * (1.0 - math.exp(-dt_s / hull.speed_lag_s))
    error_mps = speed_mps - guidance.expected_mps
    smoothing_s = _SPEED_ERROR_TIME_S if guidance.throttle else _MANUAL_SPEED_TIME_S
    guidance.speed_error_mps += (error_mps - guidance.speed_error_mps) * dt_s / (dt_s + smoothing_s)
    return dt_s


@kernel
def _is_blocked(guidance: Record, tracks: Records, encounters: Records) -> bool:
    """Whether a target lies on the waypoint, and we are near it."""
    for index in range(len(tracks)):
        distance_m = encounters[index].safe_distance_m
        apart_m = norm(tracks[index].east_m - guidance.goal_east_m, tracks[index].north_m - guidance.goal_north_m)
        if apart_m < 1.5 * distance_m and guidance.to_go_m < 2.0 * distance_m + _GIVEN_UP_M:
            return True
    return False


@kernel
def _is_quiet(guidance: Record, own: Record, course_rad: float, tracks: Records, encounters: Records) -> bool:
    """Whether we have no role, and this course leaves every target well clear."""
    speed_mps = speed_at(guidance, 1.0)
    vx_mps, vy_mps = speed_mps * math.cos(course_rad), speed_mps * math.sin(course_rad)
    for index in range(len(tracks)):
        track, encounter = tracks[index], encounters[index]
        if encounter.role != Role.NONE:
            return False
        x_m, y_m = track.east_m - own.east_m, track.north_m - own.north_m
        span_s = guidance.to_go_m / speed_mps
        closest_m, _ = closest_within(x_m, y_m, track.v_east_mps - vx_mps, track.v_north_mps - vy_mps, span_s)
        if closest_m < _QUIET_DISTANCES * encounter.safe_distance_m:
            return False
    return True
