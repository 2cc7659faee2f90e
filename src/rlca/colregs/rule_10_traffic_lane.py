"""Rule 10: in a traffic lane, head with its flow or at right angles to it.

The planned route does so. This is for the alterations that leave it.
"""

from rlca.colregs.rule_9_narrow_channel import BRIEFLY_S, SMALL_BREACH
from rlca.compiled import kernel
from rlca.state import Record


@kernel
def keep_to_the_flow(duties: Record, action: int, is_against: bool, astray_s: float) -> None:
    """The boat may take any heading to keep clear, but only briefly."""
    duties.breach[action] += SMALL_BREACH * (is_against and astray_s > BRIEFLY_S)
