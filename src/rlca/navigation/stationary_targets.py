"""How wide a berth to give a ship at rest.

Room beyond the safe distance is for what a ship under way may do next, so it grows with her size. One at anchor needs
no more of it than a launch does. With more, she would close a whole fairway and the waypoints in it.
"""

import math

from rlca.colregs.roles import CLEAR_DISTANCES, UNDER_WAY_MPS, bars_port_turn
from rlca.compiled import kernel
from rlca.geometry import clamp, nearest_offset, norm, wrap
from rlca.state import Record, Records

_LAUNCH_DISTANCE_M = 60.0
_SKIRTED_SHIPS, _MOST_SKIRTING_RAD, _SLIGHT_RAD = 4, math.radians(110.0), math.radians(7.0)
_WAYPOINT_ROOM_M, _WAYPOINT_ROOM_DISTANCES = 35.0, 0.2


@kernel
def at_rest(track: Record) -> float:
    """1 for a target that is not under way, fading to 0 at twice that speed so that noise cannot make it flicker."""
    return clamp(2.0 - norm(track.v_east_mps, track.v_north_mps) / UNDER_WAY_MPS, 0.0, 1.0)


@kernel
def room_gain(track: Record, distance_m: float) -> float:
    """How much more each safe distance of spare room counts for with this target than with one under way."""
    return at_rest(track) * max(distance_m / _LAUNCH_DISTANCE_M - 1.0, 0.0)


@kernel
def effective_miss(miss: float, gain: float) -> float:
    """A passing distance, in safe distances, with its spare room counted by `room_gain`."""
    return miss + gain * max(miss - CLEAR_DISTANCES, 0.0)


@kernel
def clear_aim(east_m: float, north_m: float, tracks: Records, encounters: Records) -> tuple[float, float]:
    """A waypoint, moved straight out from any ship that lies at rest too near it."""
    for row in range(len(tracks)):
        track, distance_m = tracks[row], encounters[row].safe_distance_m
        x_m, y_m = east_m - track.east_m + 1e-3, north_m - track.north_m
        apart_m = norm(x_m, y_m)
        short_m = CLEAR_DISTANCES * distance_m + min(_WAYPOINT_ROOM_M, _WAYPOINT_ROOM_DISTANCES * distance_m) - apart_m
        if short_m > 0.0:
            push = at_rest(track) * short_m / apart_m
            east_m, north_m = east_m + push * x_m, north_m + push * y_m
    return east_m, north_m


@kernel
def skirt(guidance: Record, own: Record, tracks: Records, encounters: Records) -> None:
    """Bend the wanted course to the tangent of whatever lies at rest in its way. Nobody needs to see a bold turn."""
    course_rad, side = guidance.course_rad, 0.0
    for _ in range(_SKIRTED_SHIPS):
        x, y, first_m, bearing_rad, half_rad = math.cos(course_rad), math.sin(course_rad), guidance.to_go_m, 0.0, 0.0
        for row in range(len(tracks)):
            track, encounter, distance_m = tracks[row], encounters[row], encounters[row].safe_distance_m
            if at_rest(track) < 0.5 or not encounter.heeded:
                continue
            x_m, y_m = nearest_offset(
                encounter, track.east_m - own.east_m, track.north_m - own.north_m, -x, -y, first_m
            )
            room_m = CLEAR_DISTANCES * distance_m + 0.8 * min(_WAYPOINT_ROOM_M, _WAYPOINT_ROOM_DISTANCES * distance_m)
            # A last waypoint near her is not moved, so it must stay outside.
            to_goal_m = norm(own.east_m + x_m - guidance.goal_east_m, own.north_m + y_m - guidance.goal_north_m)
            room_m = max(min(room_m + 2.0 * track.position_sigma_m, to_goal_m - 2.0), 1.05 * distance_m)
            along_m = x_m * x + y_m * y
            if 0.0 < along_m < first_m and abs(y_m * x - x_m * y) < room_m - 0.1:
                first_m, bearing_rad = along_m, math.atan2(y_m, x_m)
                half_rad = math.asin(min(room_m / norm(x_m, y_m), 1.0))
        if half_rad == 0.0:
            break
        if side == 0.0:
            side = math.copysign(1.0, wrap(course_rad - bearing_rad) - 1e-3)
            if side > 0.0 and wrap(bearing_rad + half_rad - course_rad) > _SLIGHT_RAD and _is_port_barred(encounters):
                side = -1.0
        course_rad = bearing_rad + side * half_rad
    if abs(wrap(course_rad - guidance.course_rad)) < _MOST_SKIRTING_RAD:
        guidance.course_rad = wrap(course_rad)


@kernel
def _is_port_barred(encounters: Records) -> bool:
    is_barred = False
    for encounter in encounters:
        is_barred |= bars_port_turn(encounter.role) and not encounter.provoked and encounter.tcpa_s > 0.0
    return is_barred
