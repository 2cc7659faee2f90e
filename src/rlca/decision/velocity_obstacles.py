"""The `vo` baseline: the cheapest velocity outside every target's velocity obstacle, with COLREGs constraints.

It follows Kuwata et al. (2014) in spirit. The `clearance` observation already says which obstacles hold each action, so
the planner is a weighted sum of its features.
"""

import numpy as np

from rlca.decision.actions import ACTIONS
from rlca.decision.observation import ACTION_FEATURES, OWN_START
from rlca.state import Floats

COSTS = {
    "danger": 1.0,
    "intrusion": 8.0,
    "wrong_side": 2.0,
    "resume_gap": 0.5,
    "action_owed": 2.0,
    "port_turn": 4.0,
    "breaks_hold": 8.0,
    "delay": 1.0,
    "change": 0.1,
    "closeness": 0.1,
}
_WEIGHTS = np.array([-COSTS.get(name, 0.0) for name in ACTION_FEATURES], np.float32)
_OFFSET = ACTION_FEATURES.index("offset")


def velocity_obstacle_values(observations: Floats) -> Floats:
    """Minus the cost of each action, for a batch of `clearance` observations."""
    features = observations[:, :OWN_START].reshape(len(observations), ACTIONS, len(ACTION_FEATURES))
    return features @ _WEIGHTS - 0.15 * (np.abs(features[:, :, _OFFSET]) > 1e-6).astype(np.float32)
