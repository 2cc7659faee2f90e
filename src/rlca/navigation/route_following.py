"""Following a route of waypoints: which one is next, and the course and speed that are wanted to get there."""

import math

from rlca.compiled import kernel
from rlca.geometry import clamp, closest_within, norm, wrap
from rlca.navigation.legs import Activity
from rlca.navigation.stationary_targets import clear_aim
from rlca.state import Record, Records, Role, layout
from rlca.vessel.heading_control import turning_radius

GUIDANCE = layout(
    "cruise_mps course_rad wanted_mps to_go_m turn_m next_yaw_rad onward_m onward_yaw_rad goal_east_m goal_north_m"
    " leg_yaw_rad time_s leg_east_m leg_north_m quiet_s nearest_m blocked_s",
    waypoint="i8",
    given_up="i8",
    activity="i8",
    last_leg="?",
    stays="?",
    holds_line="?",
    arrived="?",
)
"""All that avoidance knows of the route.

`course_rad` is the wanted course over ground, and `wanted_mps` the wanted speed through the water, at most the cruise
speed. That course holds for `to_go_m`, to the goal. Unless this is the `last_leg`, the route then runs along
`next_yaw_rad`, and the turn starts `turn_m` short of the goal. Where the goal only joins a planned leg, that
leg runs on for `onward_m`, and then along `onward_yaw_rad`. A boat that `holds_line` would sooner slow down than
leave it. `given_up` is the number, from 1, of the last waypoint that she could not come near.

She `stays` at the goal of a hold. While her `activity` is HOLDING, `course_rad` is a heading, as she may make no way
over the ground at all.
"""

REACHED_M = 25.0  # Inside the 30 m that counts as arrival, with room for the fix's error.
_GIVEN_UP_M = 50.0
_BOUND_THERE_RAD = math.radians(20.0)
_PATIENCE_S, _PROGRESS_M = 60.0, 10.0  # For so long a target may keep the boat from coming this much nearer a waypoint.
_REJOIN_RAD = math.radians(8.0)  # Less than would read as a turn to port.
_REJOIN_ALONE_RAD = math.radians(30.0)  # Nobody is there to read it, as after a false echo.
_REJOIN_TIME_S = 30.0
_QUIET_S = 20.0
_QUIET_DISTANCES = 4.0


@kernel
def start_guidance(guidance: Record, cruise_mps: float) -> None:
    """Begin a route. Its first leg starts where the boat is next seen."""
    guidance.time_s, guidance.cruise_mps, guidance.wanted_mps = math.nan, cruise_mps, cruise_mps
    guidance.waypoint, guidance.given_up, guidance.arrived, guidance.holds_line = 0, 0, False, False
    guidance.quiet_s, guidance.nearest_m, guidance.blocked_s = 0.0, math.inf, 0.0
    guidance.activity, guidance.stays = Activity.TRANSIT.value, False


@kernel
def follow_route(
    guidance: Record, own: Record, hull: Record, route: Records, tracks: Records, encounters: Records
) -> None:
    """Pass waypoints, and find the course that follows the route from here."""
    if math.isnan(guidance.time_s):
        guidance.time_s, guidance.leg_east_m, guidance.leg_north_m = own.time_s, own.east_m, own.north_m
    dt_s, guidance.time_s = max(own.time_s - guidance.time_s, 0.0), own.time_s
    while True:
        leg = route[guidance.waypoint]
        east_m, north_m, reached_m = leg.east_m, leg.north_m, leg.radius_m or REACHED_M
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
            route[guidance.waypoint + 1].north_m - north_m, route[guidance.waypoint + 1].east_m - east_m
        )
        radius_m = turning_radius(hull, guidance.wanted_mps)
        # A hull that turns widely starts early, but never so early that it would miss the waypoint.
        lead_m = radius_m * math.tan(0.5 * min(abs(wrap(guidance.next_yaw_rad - math.atan2(y_m, x_m))), 3.0))
        guidance.turn_m = clamp(lead_m, reached_m, math.sqrt(reached_m * (reached_m + 2.0 * radius_m)))
        # That holds only if she is making for it. After a short leg she may not be yet.
        off_rad = wrap(math.atan2(y_m, x_m) - math.atan2(own.v_north_mps, own.v_east_mps))
        guidance.turn_m = leg.radius_m or (guidance.turn_m if abs(off_rad) < _BOUND_THERE_RAD else reached_m)
        if guidance.to_go_m < guidance.nearest_m - _PROGRESS_M:
            guidance.nearest_m, guidance.blocked_s = guidance.to_go_m, 0.0
        guidance.blocked_s += dt_s * _is_blocked(guidance, tracks, encounters)
        # A waypoint that has slipped inside the turning circle could be circled for ever.
        is_abeam = x_m * leg_x + y_m * leg_y < 0.0 and guidance.to_go_m < max(2.0 * radius_m, _GIVEN_UP_M)
        if not (guidance.to_go_m <= guidance.turn_m or is_abeam or guidance.blocked_s > _PATIENCE_S):
            break
        if norm(east_m - own.east_m, north_m - own.north_m) > _GIVEN_UP_M + guidance.turn_m - min(reached_m, REACHED_M):
            guidance.given_up = guidance.waypoint + 1
        guidance.nearest_m, guidance.blocked_s = math.inf, 0.0
        guidance.leg_east_m, guidance.leg_north_m = guidance.goal_east_m, guidance.goal_north_m
        guidance.waypoint += 1
    # A radius that is too small to hit must not keep her circling.
    is_past = guidance.to_go_m <= REACHED_M and x_m * own.v_east_mps + y_m * own.v_north_mps < 0.0
    guidance.arrived |= guidance.last_leg and (guidance.to_go_m <= reached_m or is_past)

    guidance.leg_yaw_rad, direct_rad = math.atan2(leg_y, leg_x), math.atan2(y_m, x_m)
    off_track_m = (x_m * leg_y - y_m * leg_x) / max(norm(leg_x, leg_y), 1.0)
    rejoin_rad = 0.0
    if abs(off_track_m) > 1.0:
        sight_rad = guidance.leg_yaw_rad - math.atan(off_track_m / (_REJOIN_TIME_S * guidance.wanted_mps))
        most_rad = _REJOIN_ALONE_RAD if _is_alone(tracks) else _REJOIN_RAD
        rejoin_rad = clamp(wrap(sight_rad - direct_rad), -most_rad, most_rad)
        if rejoin_rad * off_track_m > 0.0:
            rejoin_rad = 0.0  # The waypoint is the nearer aim.
    # Rejoining the track is a curve, so it waits until there is nobody to keep a straight course for.
    is_quiet = abs(off_track_m) > 1.0 and _is_quiet(guidance, own, direct_rad + rejoin_rad, tracks, encounters)
    guidance.quiet_s = guidance.quiet_s + dt_s if is_quiet else 0.0
    guidance.course_rad = wrap(direct_rad + (rejoin_rad if guidance.quiet_s >= _QUIET_S else 0.0))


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
def _is_alone(tracks: Records) -> bool:
    trusted = 0
    for track in tracks:
        trusted += not track.tentative
    return trusted == 0


@kernel
def _is_quiet(guidance: Record, own: Record, course_rad: float, tracks: Records, encounters: Records) -> bool:
    """Whether we have no role, and this course leaves every trusted target well clear."""
    speed_mps = guidance.wanted_mps
    vx_mps, vy_mps = speed_mps * math.cos(course_rad), speed_mps * math.sin(course_rad)
    for index in range(len(tracks)):
        track, encounter = tracks[index], encounters[index]
        if encounter.role != Role.NONE:
            return False
        if track.tentative:
            continue
        x_m, y_m = track.east_m - own.east_m, track.north_m - own.north_m
        span_s = guidance.to_go_m / speed_mps
        closest_m, _ = closest_within(x_m, y_m, track.v_east_mps - vx_mps, track.v_north_mps - vy_mps, span_s)
        if closest_m < _QUIET_DISTANCES * encounter.safe_distance_m:
            return False
    return True
