"""Rule 17: keep course and speed while the other vessel can still keep clear, and then do not turn to port for her."""

import math

from rlca.colregs import roles
from rlca.colregs.duties import bar_turn
from rlca.compiled import kernel
from rlca.state import Record, Records, Role

_CLOSE_QUARTERS_DISTANCES = 3.3


@kernel
def bar_port_turn(duties: Record, candidates: Record, encounter: Record) -> None:
    if encounter.role == Role.CROSSING_STAND_ON:
        bar_turn(duties, candidates, encounter, True)


@kernel
def stand_on(duties: Record, own: Record, encounters: Records) -> None:
    """Say for how long to hold on. Another duty, or any target close by, frees the boat."""
    until_s, duties.hold_s = math.inf, 0.0
    for row in range(len(encounters)):
        encounter = encounters[row]
        if not (encounter.heeded or roles.stands_on(encounter.role)):
            continue
        if encounter.range_m < _CLOSE_QUARTERS_DISTANCES * encounter.safe_distance_m:
            return
        if encounter.role != Role.NONE:
            if encounter.provoked or not roles.stands_on(encounter.role):
                return
            if encounter.act_by_s < until_s:
                until_s, duties.holds_for = encounter.act_by_s, row
    duties.hold_s = max(until_s - own.time_s, 0.0) if until_s < math.inf else 0.0
