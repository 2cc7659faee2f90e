"""`rlca warm-up`: compile the kernels now, so that no later start has to wait for them."""

import argparse

from rlca import defaults, resources


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """It takes none."""


def run(args: argparse.Namespace) -> None:
    from rlca.assessment.scoring import score
    from rlca.decision.navigator import Navigator
    from rlca.decision.policy import load_policy
    from rlca.sensing.warm_up import warm_up
    from rlca.simulation.fleet import sail
    from rlca.simulation.loop import Outfit, sail_through_nmea
    from rlca.simulation.scenarios import load_scenario
    from rlca.simulation.simulator import Simulator
    from rlca.vessel.description import load_vessel

    warm_up()
    scenario, vessel = load_scenario(defaults.SCENARIO), load_vessel(defaults.VESSEL)
    policies = [load_policy(name) for name in ("vo", *resources.built_in("model"))]
    for policy in policies:
        Navigator(policy, vessel, [(0.0, 0.0)], scenario.own.speed_mps).warm_up()
    simulator = Simulator(scenario, vessel, sensors="realistic")
    for _ in sail_through_nmea(simulator, Outfit(vessel, policies[0], sensors="realistic")):
        pass
    score(scenario, sail([scenario], policies[0], vessel)[0])
