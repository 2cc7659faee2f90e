"""How wide a berth to give a ship at rest.

Room beyond the safe distance is for what a ship under way may do next, so it grows with her size. One at anchor needs
no more of it than a launch does. Given as much, she would close off a whole fairway, and the waypoints in it.
"""

from rlca.colregs.roles import CLEAR_DISTANCES, UNDER_WAY_MPS
from rlca.compiled import kernel
from rlca.geometry import clamp, norm
from rlca.state import Record, Records

_LAUNCH_DISTANCE_M = 60.0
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
