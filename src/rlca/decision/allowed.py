"""Which candidates the policy may choose among: of those that pass clear, the ones that break the rules least."""

import math

from rlca.colregs.duties import ACTIONS, FOLLOW
from rlca.compiled import kernel
from rlca.decision import features as seen
from rlca.decision.actions import STOP, follows, in_force
from rlca.decision.observation import is_untroubled
from rlca.decision.outcomes import exposure, value_of
from rlca.geometry import norm
from rlca.navigation.legs import Activity
from rlca.state import Record

_SHORE_AT_ONCE = 1.5  # Running out of water within 5 s.
_EQUAL_BREACH = 0.1
_EQUAL_EXPOSURE = 0.03
_ADRIFT, _ADRIFT_MPS = 0.25, 0.25
_OFF_THE_LINE = 0.12


@kernel
def allow(state: Record, own: Record) -> int:
    """Write the mask. Returns the only action allowed when the policy has no choice to make, and else −1."""
    candidates, outcomes, intent, breach = state.candidates, state.outcomes, state.intent, state.outcomes.duties.breach
    # Stopped in a current, she has no steerage way.
    breach[STOP] += _ADRIFT * (norm(own.drift_east_mps, own.drift_north_mps) > _ADRIFT_MPS)
    least = safest = math.inf
    for action in range(ACTIONS):
        breach[action] += _OFF_THE_LINE * (state.guidance.holds_line and not follows(candidates, action))
        is_clear = not outcomes.is_pressed[action] and value_of(outcomes, seen.SHORE_AHEAD, action) < _SHORE_AT_ONCE
        candidates.mask[action] = is_clear and candidates.possible[action] and state.output_of[action] >= 0
        if candidates.mask[action]:
            safest = min(safest, exposure(outcomes, action))
    for action in range(ACTIONS):
        # Rule 2(b): among craft that keep turning, a rule does not hold the boat to an action that they could catch.
        if candidates.mask[action] and (
            outcomes.restless == 0.0 or exposure(outcomes, action) < safest + _EQUAL_EXPOSURE
        ):
            least = min(least, breach[action])
    count, only, present = 0, FOLLOW, in_force(intent)
    for action in range(ACTIONS):
        if least == math.inf:  # In immediate danger, anything that the boat can do.
            candidates.mask[action] = candidates.possible[action] and state.output_of[action] >= 0
        elif breach[action] > least + _EQUAL_BREACH:
            candidates.mask[action] = False
        if candidates.mask[action]:
            count, only = count + 1, action

    is_committed = own.time_s < intent.committed_until_s and outcomes.restless == 0.0
    is_committed &= not (state.guidance.activity == Activity.HOLDING and is_untroubled(outcomes))
    if outcomes.duties.hold_s > 0.0:
        only = FOLLOW
    elif is_committed and candidates.mask[present] and least < math.inf:
        only = present
    elif state.guidance.activity == Activity.HOLDING and not outcomes.is_pressed[FOLLOW]:
        only = FOLLOW  # Holding stands aside by itself, and no further than it must.
    elif is_untroubled(outcomes):
        only = FOLLOW
    elif count > 1:
        return -1
    for action in range(ACTIONS):
        candidates.mask[action] = action == only
    return only
