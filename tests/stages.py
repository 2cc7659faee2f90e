"""The decision stage and the batched world, set up in one line."""

from rlca.decision.settings import StackSettings
from rlca.decision.stage import DecisionStage
from rlca.simulation import fleet


def decider(policy, vessel, route, cruise_mps, area=None, **settings):
    return DecisionStage(StackSettings(vessel, policy, **settings)).follow(route, cruise_mps, area)


def sail(scenarios, policy, vessel, seed=0, **settings):
    return fleet.sail(scenarios, StackSettings(vessel, policy, **settings), seed)
