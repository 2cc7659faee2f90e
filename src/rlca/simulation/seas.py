"""Named seas, for putting any scenario into weather."""

from random import Random

from rlca.defaults import Sea
from rlca.simulation.scenario import Current, Scenario, Waves, Wind


def in_sea(scenario: Scenario, sea: Sea | None, seed: int = 0) -> Scenario:
    """The scenario on the outboard hull, with weather drawn from its name and the seed. What it states itself stays."""
    if sea is None:
        return scenario
    chance, drawn = Random(f"{scenario.name}/{seed}"), dict[str, object]()

    def between(low: float, high: float) -> float:
        return round(chance.uniform(low, high), 2)

    if sea != "calm":
        drawn["waves"] = Waves(yaw_deg=between(2, 5), period_s=between(3, 5))
    if sea == "rough":
        drawn["wind"] = Wind(from_deg=between(0, 360), speed_mps=between(3, 10))
        drawn["current"] = Current(towards_deg=between(0, 360), speed_mps=between(0, 0.8))
    unstated = {key: value for key, value in drawn.items() if getattr(scenario, key) is None}
    return scenario.model_copy(update={"hull": "outboard", **unstated})
