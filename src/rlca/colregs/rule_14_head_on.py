"""Rule 14: alter to starboard, and pass port to port. In doubt, take it that the meeting is head-on."""

import math

from rlca.colregs import roles
from rlca.colregs.duties import bar_turn
from rlca.compiled import kernel
from rlca.geometry import norm
from rlca.state import Record, Role

_SETTLED_VELOCITY_MPS = 0.4
_NEARLY_RECIPROCAL = -math.cos(math.radians(20.0))
_NEAR_DISTANCES = 2.0


@kernel
def bar_port_turn(duties: Record, candidates: Record, own: Record, track: Record, encounter: Record) -> None:
    """Also before any role: for a ship that is nearly head-on, or too little known to tell (Rule 7(c))."""
    if roles.passes_to_port(encounter.role) or (encounter.role == Role.NONE and _is_in_doubt(own, track, encounter)):
        bar_turn(duties, candidates, encounter, True)


@kernel
def is_wrong_side(encounter: Record, passes: Record, action: int) -> bool:
    return roles.passes_to_port(encounter.role) and passes.side[action] < 0.0


@kernel
def _is_in_doubt(own: Record, track: Record, encounter: Record) -> bool:
    if abs(encounter.bearing_rad) > roles.ABAFT_THE_BEAM_RAD or not encounter.heeded:
        return False
    if track.velocity_sigma_mps >= roles.KNOWN_VELOCITY_MPS:
        return True
    if encounter.tcpa_s <= 0.0:
        return False
    if track.velocity_sigma_mps >= _SETTLED_VELOCITY_MPS:
        return encounter.dcpa_m < encounter.safe_distance_m + 3.0 * encounter.dcpa_sigma_m
    speed_mps = norm(track.v_east_mps, track.v_north_mps)
    along = (track.v_east_mps * math.cos(own.yaw_rad) + track.v_north_mps * math.sin(own.yaw_rad)) / (speed_mps + 1e-9)
    is_meeting = speed_mps >= roles.UNDER_WAY_MPS and along < _NEARLY_RECIPROCAL
    return is_meeting and encounter.dcpa_m < _NEAR_DISTANCES * encounter.safe_distance_m
