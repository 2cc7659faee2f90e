"""Working through a mission's legs. Each kind only sets the guidance, and avoidance sits on top of all alike."""

import math

from rlca.compiled import kernel
from rlca.geometry import norm
from rlca.navigation.legs import Activity, Kind
from rlca.navigation.line_following import LINE_RUN, run_line, start_line
from rlca.navigation.route_following import REACHED_M, follow_route
from rlca.navigation.shore import Shores, free_run
from rlca.navigation.station_keeping import STATION, keep_station, start_station
from rlca.navigation.stationary_targets import at_rest
from rlca.navigation.turning_circles import circle_radius
from rlca.state import Record, Records, layout

WORK = layout("time_s top_mps", stop="i8", line=LINE_RUN, station=STATION)
"""`top_mps` is the mission's cruise speed. The legs before row `stop` are plain transits, or behind her."""

_ESCAPE_MPS = 2.5  # However slow the leg, she may get out of the way at this speed.
_HANDOVER_RADII = 4.0


@kernel
def start_work(work: Record, cruise_mps: float) -> None:
    work.time_s, work.top_mps, work.stop = math.nan, cruise_mps, -1
    work.line.gap_count = work.line.slips = 0


@kernel
def follow_mission(
    state: Record, own: Record, route: Records, shores: Shores, tracks: Records, encounters: Records
) -> None:
    """Bring the `work` and the `guidance` of a DECISION_STATE up to date."""
    work, guidance, hull, water = state.work, state.guidance, state.hull, state.water
    if math.isnan(work.time_s):
        work.time_s, guidance.leg_east_m, guidance.leg_north_m = own.time_s, own.east_m, own.north_m
    dt_s, work.time_s = max(own.time_s - work.time_s, 0.0), own.time_s
    while True:
        leg, is_last = route[guidance.waypoint], guidance.waypoint == len(route) - 1
        _set_speed(state, leg)
        if guidance.activity == Activity.HOLDING:
            station = work.station
            if (
                not state.intent.following
            ):  # Each second of a swerve takes her further off, so it is looked at each second.
                state.intent.review_s = own.time_s
            expected_mps = state.intent.expected_mps if state.throttle else math.nan
            keep_station(station, guidance, own, hull, shores, water, tracks, encounters, expected_mps, dt_s)
            # A mission does not end while she stands aside, far from its last waypoint.
            is_back = norm(leg.east_m - own.east_m, leg.north_m - own.north_m) <= REACHED_M or not state.throttle
            is_done = station.held_s >= leg.duration_s and (is_back or not is_last)
        elif leg.kind == Kind.LINE:
            if guidance.arrived:
                return
            if guidance.activity == Activity.TRANSIT:
                start_line(work.line, guidance, own, hull, leg, shores, water)
            is_following = state.intent.following
            is_done = run_line(work.line, guidance, own, hull, shores, water, tracks, encounters, is_following, dt_s)
            guidance.last_leg = is_last and guidance.activity == Activity.LINE
        elif _transit(state, own, route, shores, tracks, encounters):
            continue
        else:
            return
        guidance.arrived |= is_done and is_last
        if not is_done or is_last:
            return
        _pass(guidance, leg)
        dt_s = 0.0


@kernel
def _transit(state: Record, own: Record, route: Records, shores: Shores, tracks: Records, encounters: Records) -> bool:
    """Follow the route as far as its next line or station. Returns whether she has come to that."""
    work, guidance = state.work, state.guidance
    if work.stop < guidance.waypoint:
        work.stop = guidance.waypoint
        while work.stop < len(route) - 1 and route[work.stop].kind == Kind.TRANSIT:
            work.stop += 1
    follow_route(guidance, own, state.hull, route[: work.stop + 1], tracks, encounters)
    leg = route[work.stop]
    if leg.kind == Kind.TRANSIT:
        return False
    is_there, guidance.arrived = guidance.arrived, False
    if leg.kind == Kind.HOLD:
        guidance.last_leg, guidance.stays = guidance.waypoint == work.stop, guidance.waypoint == work.stop
        if is_there or (guidance.stays and _is_taken(guidance, tracks, encounters)):
            start_station(work.station, guidance, own, leg)
        return guidance.activity == Activity.HOLDING
    if guidance.waypoint < work.stop - 1:
        return False
    # The lead-in takes the place of the last of the way to a line's start.
    to_go_m = guidance.to_go_m + 1e-9
    x, y = (guidance.goal_east_m - own.east_m) / to_go_m, (guidance.goal_north_m - own.north_m) / to_go_m
    is_near = to_go_m < _HANDOVER_RADII * circle_radius(own, state.hull, guidance.wanted_mps)
    is_near = is_near and free_run(shores, state.water, own.east_m, own.north_m, x, y, to_go_m, 0.0) >= to_go_m
    if is_near or guidance.waypoint == work.stop:
        guidance.waypoint = work.stop - 1
        _pass(guidance, route[guidance.waypoint])
    return guidance.waypoint == work.stop


@kernel
def _is_taken(guidance: Record, tracks: Records, encounters: Records) -> bool:
    """Whether a target lies on the station, and the boat is as near to it as she need come."""
    for row in range(len(tracks)):
        track, distance_m = tracks[row], encounters[row].safe_distance_m
        apart_m = norm(track.east_m - guidance.goal_east_m, track.north_m - guidance.goal_north_m)
        if apart_m < 1.3 * distance_m and guidance.to_go_m < 3.0 * distance_m and at_rest(track) == 1.0:
            return True
    return False


@kernel
def _set_speed(state: Record, leg: Record) -> None:
    guidance, top_mps = state.guidance, state.work.top_mps
    guidance.wanted_mps = min(leg.speed_mps, top_mps) if leg.speed_mps > 0.0 and state.throttle else top_mps
    guidance.cruise_mps = max(guidance.wanted_mps, min(_ESCAPE_MPS, top_mps))


@kernel
def _pass(guidance: Record, leg: Record) -> None:
    """Go on to the leg that starts at this one's place."""
    guidance.waypoint, guidance.leg_east_m, guidance.leg_north_m = guidance.waypoint + 1, leg.east_m, leg.north_m
    guidance.activity, guidance.holds_line, guidance.stays = Activity.TRANSIT.value, False, False
    guidance.quiet_s, guidance.nearest_m, guidance.blocked_s = 0.0, math.inf, 0.0
    if not math.isnan(guidance.time_s):
        guidance.time_s = math.inf  # No time has been spent on it.
