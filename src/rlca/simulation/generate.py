"""Seeded random scenarios. docs/scenarios.md describes each kind."""

from collections.abc import Callable
from random import Random
from typing import Any

from rlca.errors import InputError
from rlca.simulation.generators import small_craft, traffic, work
from rlca.simulation.generators.anchorage import anchorage
from rlca.simulation.generators.coast import coast
from rlca.simulation.generators.harbour import harbour
from rlca.simulation.generators.shore import shore
from rlca.simulation.scenario import Scenario

KINDS: dict[str, Callable[..., dict[str, Any]]] = {
    "mixed": traffic.mixed,
    "turning": traffic.turning,
    "helmsmen": traffic.helmsmen,
    "ships": traffic.ships,
    "convergent": traffic.convergent,
    "passage": traffic.passage,
    "harbour": harbour,
    "anchorage": anchorage,
    "weekend": small_craft.weekend,
    "regatta": small_craft.regatta,
    "close_quarters": small_craft.close_quarters,
    "swap": traffic.swap,
    "shore": shore,
    "coast": coast,
    "survey": work.survey,
    "station": work.station,
}

_WITH_WATER = ("shore", "coast")
_BLOCK, _WATERS_A_BLOCK = 500, 10
"""A water is slow to make and large to hold, so each block of scenarios shares a few."""


def generate(kind: str, count: int, seed: int, first: int = 0, *, for_testing: bool = False) -> list[Scenario]:
    """Scenarios `first` to `first + count` of a kind. Each has its own random stream, so a slice draws alone.

    Those drawn `for_testing` come from streams that training never draws from, whatever the two seeds.
    """
    if kind not in KINDS:
        raise InputError(f"{kind}: no such kind of random scenario ({', '.join(KINDS)})")
    stream = f"test{seed}" if for_testing else seed
    scenarios = []
    for number in range(first, first + count):
        name = f"{kind}_{stream}_{number + 1:06}"
        water = f"{kind}_{stream}_water_{number // _BLOCK * _WATERS_A_BLOCK + number % _WATERS_A_BLOCK + 1}"
        fields = KINDS[kind](Random(name), water) if kind in _WITH_WATER else KINDS[kind](Random(name))
        scenarios.append(Scenario.model_validate({"name": name, **fields}))
    return scenarios
