"""The `vo` baseline: the cheapest velocity outside every target's velocity obstacle, with COLREGs constraints.

It follows Kuwata et al. (2014) in spirit. The `clearance` observation already says which obstacles hold each action, so
the planner is a weighted sum of its features. benchmarks/tune_vo.py searches for the weights.
"""

from collections.abc import Callable, Mapping

import numpy as np

from rlca.decision.actions import ACTIONS
from rlca.decision.observation import ACTION_FEATURES, OFFSET, OWN_START
from rlca.state import Floats

COSTS = {
    "danger": 1.3,
    "intrusion": 7.2,
    "wrong_side": 0.81,
    "resume_gap": 0.31,
    "action_owed": 2.4,
    "port_turn": 2.6,
    "breaks_hold": 23.0,
    "delay": 0.69,
    "change": 0.11,
    "closeness": 0.091,
    "off_route": 0.14,
}
"""The cost of each feature of an action, and of being off the route's heading at all."""


def planner(costs: Mapping[str, float]) -> Callable[[Floats], Floats]:
    """The function from a batch of `clearance` observations to minus the cost of each action."""
    weights = np.array([-costs.get(name, 0.0) for name in ACTION_FEATURES], np.float32)
    off_route = np.float32(costs["off_route"])

    def values(observations: Floats) -> Floats:
        features = observations[:, :OWN_START].reshape(len(observations), ACTIONS, len(ACTION_FEATURES))
        return features @ weights - off_route * (np.abs(features[:, :, OFFSET]) > 1e-6)

    return values


velocity_obstacle_values = planner(COSTS)
