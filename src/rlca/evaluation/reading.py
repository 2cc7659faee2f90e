"""The scorer's own readings of rules that state no numbers. They share nothing with the planner's."""

import math
from typing import NamedTuple

from rlca.compiled import kernel
from rlca.state import Record, Role
from rlca.units import NAUTICAL_MILE_M

UNDER_WAY_MPS = 0.5
_ABAFT_THE_BEAM_DEG = 112.5
_SECTOR_DOUBT_DEG = 5.0


class Reading(NamedTuple):
    """A threshold for each duty. `USUAL._replace(apparent_turn_deg=25)` is another reading.

    Each `_distances` counts safe distances; as a time, it is how long the boat takes to sail so many.
    """

    apparent_turn_deg: float = 20.0
    apparent_slowing: float = 0.2
    apparent_for_s: float = 5.0
    action_distances: float = 8.0
    """The action time: a boat that gives way has shown her action by this TCPA."""
    stand_on_distances: float = 8.0
    """A boat that stands on is free to act from this TCPA."""
    close_quarters_distances: float = 4.0
    holding_turn_deg: float = 10.0
    holding_slowing: float = 0.1
    port_turn_deg: float = 10.0
    ahead_distances: float = 10.0
    head_on_deg: float = 6.0
    doubt_deg: float = 13.0
    far_m: float = math.inf
    """While every target is farther off, an action is too early, until `early_s` before an action time."""
    early_s: float = 120.0
    settling_s: float = 20.0
    """A duty arises only once both vessels have been steady for so long."""
    notice_s: float = 20.0
    """The least time that the boat is given to begin an action."""
    safe_speed_share: float = 0.75
    """Of the cruise speed, in restricted visibility."""


USUAL = Reading()
STRICT = Reading(
    apparent_turn_deg=30.0, apparent_slowing=0.4, apparent_for_s=15.0, stand_on_distances=6.0, far_m=4 * NAUTICAL_MILE_M
)


def required_distance(length_m: float, least_m: float, own_length_m: float) -> float:
    """The safe distance: twice each vessel's length, and `least_m` between small craft."""
    return max(least_m / 2, 2.0 * length_m) + max(least_m / 2, 2.0 * own_length_m)


@kernel
def role_of(bearing_deg: float, aspect_deg: float, is_privileged: bool, terms: Record) -> int:
    """The boat's role, from the target's bearing off her bow and hers off the target's, positive to starboard."""
    widest_deg = max(abs(bearing_deg), abs(aspect_deg))
    if abs(aspect_deg) > _ABAFT_THE_BEAM_DEG:
        return Role.OVERTAKING.value
    if terms.in_fog:
        # Rule 19(d) bars opposite turns on either side of the starboard beam, and of dead astern.
        if min(abs(bearing_deg - 90.0), 180.0 - abs(bearing_deg)) < _SECTOR_DOUBT_DEG:
            return Role.DOUBTFUL.value
        return Role.UNSEEN_AHEAD.value if abs(bearing_deg) < 90.0 else Role.UNSEEN_ABAFT.value
    if abs(bearing_deg) > _ABAFT_THE_BEAM_DEG:
        return Role.OVERTAKEN.value
    if is_privileged:
        return Role.PRIVILEGED.value
    if widest_deg <= terms.head_on_deg:
        return Role.HEAD_ON.value
    if bearing_deg > 0 > aspect_deg:
        return Role.CROSSING_GIVE_WAY.value
    if bearing_deg < 0 < aspect_deg and widest_deg > terms.doubt_deg:
        return Role.CROSSING_STAND_ON.value
    return Role.DOUBTFUL.value
