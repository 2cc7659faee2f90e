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
    "off_route": 0.15,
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
