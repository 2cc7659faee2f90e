"""The decision stage and the batched world, set up in one line."""

import numpy as np

from rlca.decision.policies.policy import Policy, load_policy
from rlca.decision.settings import StackSettings
from rlca.decision.stage import DecisionStage
from rlca.simulation import fleet

# It keeps the rudder amidships whatever comes, and no rule narrows its choice, so only the guard can save it.
AMIDSHIPS = Policy("amidships", lambda _: np.eye(11, dtype=np.float32)[5:6], load_policy("paper").card)


def decider(policy, vessel, route, cruise_mps, area=None, **settings):
    return DecisionStage(StackSettings(vessel, policy, **settings)).follow(route, cruise_mps, area)


def sail(scenarios, policy, vessel, seed=0, **settings):
    return fleet.sail(scenarios, StackSettings(vessel, policy, **settings), seed)
