"""The `vo` baseline: the cheapest velocity outside every target's velocity obstacle, with COLREGs constraints.

It follows Kuwata et al. (2014) in spirit, and has the network's prediction, rules and guard. The observation says
what each action leads to, so the planner is a weighted sum of its features. benchmarks/tune_vo.py finds the weights.
"""

from collections.abc import Callable, Mapping

import numpy as np

from rlca.colregs.duties import ACTIONS
from rlca.decision.features import ACTION_FEATURES, OFFSET
from rlca.state import Floats

COSTS = {
    "closeness": 0.0061,
    "danger": 1.1,
    "intrusion": 2.3,
    "resumed": 0.042,
    "exposure_soon": 1.9,
    "exposure_later": 1.3,
    "crowding": 0.15,
    "crosses_ahead": 0.026,
    "shore_ahead": 0.25,
    "shore_beside": 0.085,
    "delay": 0.41,
    "change": 0.063,
    "off_route": 0.023,
}
"""The cost of each feature of an action, and of being off the route's heading at all."""


def planner(costs: Mapping[str, float]) -> Callable[[Floats], Floats]:
    """The function from a batch of observations to minus the cost of each action."""
    weights = np.array([-costs.get(name, 0.0) for name in ACTION_FEATURES], np.float32)
    off_route = np.float32(costs["off_route"])

    def values(observations: Floats) -> Floats:
        features = observations[:, : ACTIONS * len(weights)].reshape(len(observations), ACTIONS, len(weights))
        return features @ weights - off_route * (np.abs(features[:, :, OFFSET]) > 1e-6)

    return values


velocity_obstacle_values = planner(COSTS)
