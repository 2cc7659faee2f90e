"""Rule 9: keep to the starboard side of a fairway, and do not lie in it while a ship needs it.

The planned route keeps to that side. This is for the alterations that leave it.
"""

from rlca.compiled import kernel
from rlca.state import Record

BRIEFLY_S = 25.0
SMALL_BREACH = 0.12  # Enough to tell between candidates that are otherwise equal, and no more.

_LYING_SHARE = 0.3


@kernel
def keep_to_starboard(duties: Record, action: int, is_in_port_half: bool, astray_s: float) -> None:
    """The boat may use the port half to keep clear, but only briefly."""
    duties.breach[action] += SMALL_BREACH * (is_in_port_half and astray_s > BRIEFLY_S)


@kernel
def wait_outside(duties: Record, candidates: Record, action: int, is_inside: bool, is_ship_coming: bool) -> None:
    """Rules 9(b) and 10(j). A ship follows her channel's bends, so no place in it is clear of her."""
    is_lying = candidates.speed_share[action] < _LYING_SHARE
    duties.breach[action] += SMALL_BREACH * (is_lying and is_inside and is_ship_coming)
