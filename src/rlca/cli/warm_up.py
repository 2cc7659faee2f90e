"""`rlca warm-up`: compile the kernels now, so that no later start has to wait for them."""

import argparse

from rlca import defaults, resources


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """It takes none."""


def run(args: argparse.Namespace) -> None:
    from rlca.decision.policies.policy import load_policy
    from rlca.decision.settings import StackSettings
    from rlca.decision.stage import warm_up
    from rlca.evaluation.scoring import score
    from rlca.sensing.warm_up import warm_up as warm_up_sensing
    from rlca.simulation.fleet import sail
    from rlca.simulation.loop import sail_through_nmea
    from rlca.simulation.scenarios import load_scenario
    from rlca.simulation.simulator import Simulator
    from rlca.vessel.description import load_vessel

    warm_up_sensing()
    scenario, vessel = load_scenario(defaults.SCENARIO), load_vessel(defaults.VESSEL)
    policies = [load_policy(name) for name in ("vo", *resources.built_in("model"))]
    for policy in policies:
        warm_up(StackSettings(vessel, policy))
    simulator = Simulator(scenario, vessel, sensors="realistic")
    list(sail_through_nmea(simulator, StackSettings(vessel, policies[0], sensors="realistic")))
    score(scenario, sail([scenario], StackSettings(vessel, policies[0]))[0])
