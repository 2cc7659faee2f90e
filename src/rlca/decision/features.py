"""The name and place of every value that a model may ask for. A model names its inputs, and gets those."""

from collections.abc import Sequence

import numpy as np

from rlca.colregs.duties import ACTIONS
from rlca.state import Records

ACTION_FEATURES = (
    "closeness",  # How far within 3 D the closest pass is, on the targets' likely paths.
    "danger",  # Closeness, widened by uncertainty and weighted by urgency.
    "intrusion",  # The urgency of first coming within the safe distance.
    "resumed",  # Closeness if the route is resumed after holding this action for a while.
    "exposure_soon",  # The chance that a target turns soon, and then comes too close too quickly to dodge.
    "exposure_later",  # The same, for a later turn.
    "crowding",  # How near it passes to targets that may turn, in seconds of their run.
    "crosses_ahead",  # How closely it crosses ahead of a target.
    "shore_ahead",  # How soon it runs out of water.
    "shore_beside",  # How near the shore it leads.
    "delay",  # The share of our progress that it gives up.
    "change",  # It changes the present order.
    "turn",  # From the present heading, and
    "offset",  # from the route: radians to starboard, halved.
    "slowing",
    "lag",  # How long the boat takes to come to it, in tens of seconds.
    "v_ahead",  # Its velocity through the water, along the route
    "v_athwart",  # and to starboard of it, over the cruise speed.
)
OWN_FEATURES = (
    *("ahead", "athwart", "slowed", "following", "throttle", "lag", "arrival", "cruise"),
    *("restless", "side", "set_ahead", "set_athwart", "pace"),
)
TARGET_FEATURES = (
    *("ahead", "athwart", "nearness", "v_ahead", "v_athwart", "route_miss", "route_urgency", "miss", "urgency"),
    *("doubt", "size", "turn_rate", "last_turn", "earlier_turn", "since_turn", "turn_chance"),
)
HER_FRAME = (
    *("aspect_cos", "aspect_sin", "along", "across", "proximity", "speed", "imminence", "just_turned", "hull"),
    *("own_along", "own_across", "own_turn", "reach", "route_cos", "route_sin", "side", "range", "run"),
)
"""More of each target, seen from her: along her course, and across it towards the `side` that the boat is on.
`range` is in safe distances. So are her `run` and our `reach` at cruise speed, each in ten seconds."""
TARGETS = 6

FORMAT_2 = ACTION_FEATURES, OWN_FEATURES, (*TARGET_FEATURES[9:], *HER_FRAME)

# Models of format 1 were also told what the rules make of each action and each target.
_RULED_ACTION = ("wrong_side", "side_gap", "resume_gap", "shows_action", "action_owed", "port_turn", "breaks_hold")
_RULED_OWN = ("hold", "hold_end")
_RULED_TARGET = ("sided", "stand_on", "owed", "shown")
FORMAT_1 = (
    ("closeness", "danger", "intrusion", *_RULED_ACTION, "delay", "change", "turn", "offset", "slowing"),
    (*OWN_FEATURES[:7], *_RULED_OWN, "cruise"),
    (*TARGET_FEATURES[:9], *_RULED_TARGET, "doubt", "size"),
)
FORMAT_1_TARGETS = 4

_NAMES = ACTION_FEATURES + _RULED_ACTION, OWN_FEATURES + _RULED_OWN, TARGET_FEATURES + _RULED_TARGET + HER_FRAME
ACTION_WIDTH, OWN_WIDTH, TARGET_WIDTH = map(len, _NAMES)
CLOSENESS, DANGER, INTRUSION, RESUMED, EXPOSURE_SOON, EXPOSURE_LATER, CROWDING, CROSSES_AHEAD = range(8)
SHORE_AHEAD, SHORE_BESIDE, DELAY, CHANGE, TURN, OFFSET, SLOWING, LAG, V_AHEAD, V_ATHWART = range(8, 18)
WRONG_SIDE, SIDE_GAP, RESUME_GAP, SHOWS_ACTION, ACTION_OWED, PORT_TURN, BREAKS_HOLD = range(18, 25)
OWN_START = ACTION_WIDTH * ACTIONS
TARGETS_START = OWN_START + OWN_WIDTH
SIZE = TARGETS_START + TARGETS * TARGET_WIDTH
"""Of the table of all values: each feature for every action, then our own, then each target's."""


def places(actions: Sequence[int], names: Sequence[Sequence[str]], targets: int) -> Records:
    """Where in the table each input of a model is: its actions' features, our own, and its targets'."""
    for wanted, known in zip(names, _NAMES, strict=True):
        if unknown := sorted(set(wanted) - set(known)):
            raise ValueError(f"this version has no input called {unknown[0]!r}")
    of_action, of_own, of_target = (
        [known.index(name) for name in wanted] for wanted, known in zip(names, _NAMES, strict=True)
    )
    found = [feature * ACTIONS + action for action in actions for feature in of_action]
    found += [OWN_START + feature for feature in of_own]
    found += [TARGETS_START + rank * TARGET_WIDTH + feature for rank in range(targets) for feature in of_target]
    if targets > TARGETS or len(found) > SIZE:
        raise ValueError(f"this version gives at most {TARGETS} targets and {SIZE} inputs")
    return np.array(found, np.int16)
