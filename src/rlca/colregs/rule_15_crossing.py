"""Rules 15 and 18: do not cross ahead of a vessel that has the right of way, nor turn to port for one to starboard."""

from rlca.colregs import roles
from rlca.colregs.duties import bar_turn
from rlca.compiled import kernel
from rlca.state import Record, Role


@kernel
def bar_port_turn(duties: Record, candidates: Record, encounter: Record) -> None:
    if encounter.role == Role.CROSSING_GIVE_WAY:
        bar_turn(duties, candidates, encounter, True)


@kernel
def is_wrong_side(encounter: Record, passes: Record, action: int) -> bool:
    # Far ahead of a craft that keeps turning is not on her track at all.
    ahead = roles.AHEAD_DISTANCES / (1.0 + encounter.turns)
    return roles.passes_astern(encounter.role) and passes.ahead[action] < ahead
