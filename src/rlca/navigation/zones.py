"""Fairways and traffic lanes as kernels read them, and how badly a heading there keeps Rules 9(a) and 10.

They are further grids of a water's `Shores`: one for all the fairways, and one for each lane.
"""

import math

from rlca.compiled import kernel
from rlca.geometry import clamp, wrap
from rlca.navigation.shore import Shores, members_at

NARROW_M, _WIDE_M = 600.0, 800.0  # Between these widths, a fairway stops being a narrow channel.
_FAR_M = 2000.0
_WITH_FLOW_RAD, _ACROSS_RAD, _FADE_RAD = math.radians(12.0), math.radians(4.0), math.radians(10.0)


@kernel
def in_fairway(shores: Shores, zone: int, east_m: float, north_m: float, x: float, y: float) -> tuple[float, float]:
    """From 0 to 1, for a boat in a fairway that heads along (x, y): how far she is crossing it, and how far she is
    running along it on the wrong side. Its middle counts as wrong, since ships need it."""
    ahead_m = astern_m = port_m = starboard_m = _FAR_M
    first, end = members_at(shores, zone, east_m, north_m)
    for member in range(first, end):
        segment = shores.segments[shores.members[member]]
        ax, ay, bx, by = segment[0] - east_m, segment[1] - north_m, segment[2] - east_m, segment[3] - north_m
        a_ahead, a_port, b_ahead, b_port = ax * x + ay * y, ay * x - ax * y, bx * x + by * y, by * x - bx * y
        if (a_ahead > 0.0) != (b_ahead > 0.0):
            beam_m = a_port + (b_port - a_port) * a_ahead / (a_ahead - b_ahead)
            port_m, starboard_m = (
                (min(port_m, beam_m), starboard_m) if beam_m > 0.0 else (port_m, min(starboard_m, -beam_m))
            )
        if (a_port > 0.0) != (b_port > 0.0):
            run_m = a_ahead + (b_ahead - a_ahead) * a_port / (a_port - b_port)
            ahead_m, astern_m = (min(ahead_m, run_m), astern_m) if run_m > 0.0 else (ahead_m, min(astern_m, -run_m))
    width_m, length_m = port_m + starboard_m + 1e-6, ahead_m + astern_m
    narrow = clamp((_WIDE_M - min(width_m, length_m)) / (_WIDE_M - NARROW_M), 0.0, 1.0)
    along = clamp((length_m / width_m - 1.0) / 1.5, 0.0, 1.0)
    return narrow * (1.0 - along), narrow * along * clamp((starboard_m / width_m - 0.3) / 0.25, 0.0, 1.0)


@kernel
def in_lane(flow_rad: float, yaw_rad: float) -> tuple[float, float]:
    """From 0 to 1, for a heading in a lane: how far it is not with the flow, and how far not at right angles either."""
    off_rad = abs(wrap(yaw_rad - flow_rad))
    astray = clamp((off_rad - _WITH_FLOW_RAD) / _FADE_RAD, 0.0, 1.0)
    return astray, min(astray, clamp((abs(off_rad - 0.5 * math.pi) - _ACROSS_RAD) / _FADE_RAD, 0.0, 1.0))
