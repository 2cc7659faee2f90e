"""What the rules make of each candidate action. Each rule has a file, and adds to the same record."""

import math

from rlca.compiled import kernel
from rlca.geometry import wrap
from rlca.state import Record, Role, layout

ACTIONS = 21
FOLLOW, KEEP = 0, 1
EACH = ("f8", (ACTIONS,))
"""A value for each candidate."""

PASSES = layout("", **dict.fromkeys(("miss", "time_s", "side", "ahead"), EACH))
"""How each candidate passes one target: by how many safe distances, when, with her bearing drawing left (+1) or right
(−1), and how many safe distances ahead of her it crosses her track (infinite if it does not)."""

DUTIES = layout(
    "hold_s",
    **dict.fromkeys(("breach", "port_turn", "wrong_side", "shows_action", "action_owed"), EACH),
    holds_for="i8",
)
"""`breach` sums what each candidate breaks, so that where duties conflict the least is broken. The boat should keep
course and speed for `hold_s` more, for the target in row `holds_for`."""

_LESSER_DUTY = 0.3
_HER_DOING_S = 20.0
_PORT_TURN_RAD = math.radians(6.0)


@kernel
def duty_weight(encounter: Record) -> float:
    """Where duties conflict, those that are in doubt or that our own avoiding action brought about yield."""
    return _LESSER_DUTY if encounter.provoked or encounter.role == Role.DOUBTFUL or encounter.role == Role.NONE else 1.0


@kernel
def bar_turn(duties: Record, candidates: Record, encounter: Record, to_port: bool) -> None:
    """Bar every heading that is to one side of both the route and our heading when the role was taken."""
    route_rad, weight, sign = candidates.yaw_rad[FOLLOW], duty_weight(encounter), 1.0 if to_port else -1.0
    if encounter.provoked and encounter.turned_s > encounter.opening_s - _HER_DOING_S:
        weight = 1.0  # It was her turn that brought the risk, although we had begun to slow for it.
    opening_rad = route_rad if encounter.role == Role.NONE else encounter.opening_yaw_rad
    for action in range(ACTIONS):
        yaw_rad = candidates.yaw_rad[action]
        turn_rad = min(sign * wrap(yaw_rad - opening_rad), sign * wrap(yaw_rad - route_rad))
        if turn_rad > _PORT_TURN_RAD and candidates.offset_rad[action] != 0.0:
            duties.breach[action] += weight
            duties.port_turn[action] = max(duties.port_turn[action], weight * to_port)
