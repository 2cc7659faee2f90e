"""Rule 19(d), in restricted visibility: no turn to port for a vessel ahead of the beam, nor towards one abaft it.

Nobody stands on: both roles give way. A vessel that we overtake keeps that role, and may be passed on either side.
"""

import math

from rlca.colregs.duties import bar_turn
from rlca.compiled import kernel
from rlca.state import Record, Role


@kernel
def bar_turns(duties: Record, candidates: Record, encounter: Record) -> None:
    if encounter.role == Role.UNSEEN_AHEAD:
        bar_turn(duties, candidates, encounter, True)
    elif encounter.role == Role.UNSEEN_ABAFT:
        # Her bearing is taken from our opening heading, which our own turn does not change.
        bar_turn(duties, candidates, encounter, encounter.opening_bearing_rad < 0.0)


@kernel
def bar_turns_before_a_role(duties: Record, candidates: Record, encounter: Record) -> None:
    """The rule also holds where close quarters develop with no risk of collision."""
    if encounter.role == Role.NONE:
        is_ahead = abs(encounter.bearing_rad) < 0.5 * math.pi
        bar_turn(duties, candidates, encounter, is_ahead or encounter.bearing_rad < 0.0)
