"""COLREGs roles and the duties that come with them. The rules state no numbers: these are this project's reading."""

import math

from rlca.compiled import kernel
from rlca.state import Role, Status

RULES = {
    Role.NONE: "8",
    Role.HEAD_ON: "14",
    Role.CROSSING_GIVE_WAY: "15",
    Role.OVERTAKING: "13",
    Role.CROSSING_STAND_ON: "17",
    Role.OVERTAKEN: "17",
    Role.PRIVILEGED: "18",
    Role.DOUBTFUL: "7",
    Role.STATIONARY: "8",
    Role.UNSEEN_AHEAD: "19",
    Role.UNSEEN_ABAFT: "19",
}
"""The rule that an action towards a target in each role serves."""

NOT_TO_PORT = tuple(
    role.value
    for role in (Role.HEAD_ON, Role.DOUBTFUL, Role.CROSSING_GIVE_WAY, Role.CROSSING_STAND_ON, Role.UNSEEN_AHEAD)
)
"""The roles in which Rules 14, 15, 17(c) and 19(d)(i) bar a turn to port."""

UNDER_WAY_MPS = 0.5
KNOWN_VELOCITY_MPS = 1.5
"""A track whose velocity is less certain than this has no aspect yet."""
CLEAR_DISTANCES = 1.1
"""Passing by this many safe distances is passing clear."""
ACTION_DISTANCES = 8.0
"""The boat has given way by the time that the TCPA is the time to sail this many safe distances."""
AHEAD_DISTANCES = 12.0
"""Crossing a ship's track within this many safe distances of her bow is crossing ahead."""

ABAFT_THE_BEAM_RAD = math.radians(112.5)
_HEAD_ON_RAD = math.radians(6.0)
_DOUBT_RAD = math.radians(13.0)


@kernel
def classify(bearing_rad: float, aspect_rad: float, target_speed_mps: float, status: int, in_fog: bool) -> int:
    """Our role, from her bearing off our bow and ours off hers, both positive to starboard."""
    if target_speed_mps < UNDER_WAY_MPS:
        return Role.STATIONARY.value
    # Rule 13 comes before Rule 18: whoever overtakes keeps clear, under sail or not.
    if abs(aspect_rad) > ABAFT_THE_BEAM_RAD:
        return Role.OVERTAKING.value
    if in_fog:
        return Role.UNSEEN_AHEAD.value if abs(bearing_rad) < 0.5 * math.pi else Role.UNSEEN_ABAFT.value
    if abs(bearing_rad) > ABAFT_THE_BEAM_RAD:
        return Role.OVERTAKEN.value
    if status != Status.POWER:
        return Role.PRIVILEGED.value
    off_reciprocal_rad = max(abs(bearing_rad), abs(aspect_rad))
    if off_reciprocal_rad <= _HEAD_ON_RAD:
        return Role.HEAD_ON.value
    if bearing_rad > 0.0 > aspect_rad:
        return Role.CROSSING_GIVE_WAY.value
    if bearing_rad < 0.0 < aspect_rad and off_reciprocal_rad > _DOUBT_RAD:
        return Role.CROSSING_STAND_ON.value
    return Role.DOUBTFUL.value


@kernel
def stands_on(role: int) -> bool:
    """Rule 17(a): keep course and speed."""
    return role == Role.CROSSING_STAND_ON or role == Role.OVERTAKEN


@kernel
def gives_way(role: int) -> bool:
    """Rules 8 and 16: act early, and so that she can see it."""
    return role != Role.NONE and role != Role.STATIONARY and not stands_on(role)


@kernel
def passes_to_port(role: int) -> bool:
    """Rule 14: leave her to port. When in doubt, Rule 14(c) has us assume that we meet head-on."""
    return role == Role.HEAD_ON or role == Role.DOUBTFUL


@kernel
def passes_astern(role: int) -> bool:
    """Rules 15 and 18: do not cross ahead of her."""
    return role == Role.CROSSING_GIVE_WAY or role == Role.PRIVILEGED


@kernel
def bars_port_turn(role: int) -> bool:
    return role in NOT_TO_PORT
