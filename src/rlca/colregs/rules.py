"""Every rule, applied to the candidates for one target. A new rule is a file beside this one, and a line here."""

from rlca.colregs import rule_8_action, rule_14_head_on, rule_15_crossing, rule_17_stand_on, rule_19_visibility
from rlca.colregs.duties import ACTIONS, FOLLOW, KEEP, duty_weight
from rlca.compiled import kernel
from rlca.state import Record

_WRONG_SIDE = 0.8
_NOT_YET_DUE = 0.25


@kernel
def bar_turns(duties: Record, candidates: Record, own: Record, track: Record, encounter: Record) -> None:
    """These bars hold at any range."""
    rule_14_head_on.bar_port_turn(duties, candidates, own, track, encounter)
    rule_15_crossing.bar_port_turn(duties, candidates, encounter)
    rule_17_stand_on.bar_port_turn(duties, candidates, encounter)
    rule_19_visibility.bar_turns(duties, candidates, encounter)


@kernel
def judge_passes(
    duties: Record, candidates: Record, passes: Record, intent: Record, own: Record, track: Record, encounter: Record
) -> None:
    """What the rules say of the way that each candidate would pass a target that the boat heeds."""
    rule_8_action.give_way(duties, candidates, passes, own, track, encounter)
    rule_8_action.pass_clear(duties, candidates, passes, own, encounter)
    if encounter.provoked:
        return
    weight, is_due = duty_weight(encounter), rule_8_action.is_due(encounter, own.time_s)
    # Forced to port, as by a shore, the boat keeps to that side: crossing back would be worse than either.
    present = FOLLOW if intent.following else KEEP
    is_committed = intent.side > 0.0 and intent.altered_until_s > encounter.opening_s and passes.miss[present] > 1.0
    is_committed &= _is_wrong_side(encounter, passes, present)
    if is_committed:
        duties.breach[KEEP] -= min(duties.port_turn[KEEP], weight)
    for action in range(ACTIONS):
        if _is_wrong_side(encounter, passes, action) != is_committed:
            duties.wrong_side[action] = max(duties.wrong_side[action], weight)
            duties.breach[action] += weight * _WRONG_SIDE * (1.0 if is_due else _NOT_YET_DUE * (action != FOLLOW))


@kernel
def _is_wrong_side(encounter: Record, passes: Record, action: int) -> bool:
    head_on = rule_14_head_on.is_wrong_side(encounter, passes, action)
    return head_on or rule_15_crossing.is_wrong_side(encounter, passes, action)
