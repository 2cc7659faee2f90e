"""How far false radar tracks move the boat in an empty sea, and whether a real boat among them is still avoided.

All runs go through the NMEA stack, with realistic sensors and the boat's own safe distance. The echoes are made here,
and not by the simulator's rough sensors.

./run python benchmarks/clutter.py [--runs N] [--policy P]
"""

import argparse
import itertools
import math
from collections.abc import Callable, Iterator
from random import Random
from typing import NamedTuple

import numpy as np

from rlca.decision.policies.policy import load_policy
from rlca.decision.settings import StackSettings
from rlca.defaults import POLICY, VESSEL
from rlca.helm.settings import BOAT_SAFE_DISTANCE_M
from rlca.sensing.nmea import encode
from rlca.simulation.loop import Stack
from rlca.simulation.plane import compass, towards
from rlca.simulation.scenario import OwnShip, Scenario, Waypoint
from rlca.simulation.simulator import Simulator
from rlca.state import Floats
from rlca.vessel.description import load_vessel

SPEEDS_MPS = 2.5, 5.6
PERIOD_S = 2.5


class Echo(NamedTuple):
    """A radar track, which begins at `offset` from the boat."""

    start_s: float
    plots: int
    offset: complex
    velocity: complex


def clutter(chance: Random, seconds: float, plots: Callable[[Random], int]) -> Iterator[Echo]:
    """Four a minute, from 100 m to 1 km off."""
    time_s = 0.0
    while (time_s := time_s + chance.expovariate(4 / 60)) < seconds:
        offset = towards(chance.uniform(0, 360), chance.uniform(100, 1000))
        yield Echo(time_s, plots(chance), offset, towards(chance.uniform(0, 360), chance.uniform(0, 8)))


def sail(settings: StackSettings, speed_mps: float, seconds: int, echoes: list[Echo], seed: int) -> Floats:
    """The boat's places on a route due north, a second apart. Every other echo has a vector, and is reported lost."""
    own = OwnShip(east_m=0, north_m=0, heading_deg=0, speed_mps=speed_mps)
    scenario, chance = Scenario(own=own, route=[Waypoint(east_m=0, north_m=2 * speed_mps * seconds)]), Random(seed)
    simulator = Simulator(scenario, settings.vessel, sensors=settings.sensors, seed=seed)
    stack, places = Stack(settings, simulator.mission), list[complex]()
    while len(places) < seconds:
        heard, time_s = simulator.readings, len(places)
        if heard.picture:
            places.append(complex(*simulator.voyage(0, 0).track[-1, 1:3]))
        for number, (start_s, plots, offset, velocity) in enumerate(echoes if heard.picture else ()):
            plot, since_s = divmod(time_s - math.ceil(start_s), PERIOD_S)
            if since_s >= 1 or not 0 <= plot < plots + (number + seed) % 2:
                continue
            sight = places[math.ceil(start_s)] + offset + velocity * (time_s - math.ceil(start_s)) - places[-1]
            vector = (abs(velocity), compass(velocity)) if (number + seed) % 2 else ()
            line = encode.ttm(number, abs(chance.gauss(abs(sight), 5)), chance.gauss(compass(sight), 1), *vector)
            heard.lines.append(line if plot < plots else encode.ttm_lost(number))
            heard.times_s.append(heard.time_s)
        simulator.step(*stack(heard))
    return np.array(places)


def collision_course(chance: Random, speed_mps: float, her_speed_mps: float, tcpa_s: float) -> tuple[complex, complex]:
    velocity = towards(chance.uniform(90, 270), her_speed_mps)
    return (1j * speed_mps - velocity) * tcpa_s, velocity


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--runs", type=int, default=10, help="of each kind, at each speed")
    parser.add_argument("--policy", default=POLICY)
    args = parser.parse_args()
    settings = StackSettings(
        load_vessel(VESSEL), load_policy(args.policy), True, True, "realistic", BOAT_SAFE_DISTANCE_M
    )
    runs = list(enumerate(itertools.islice(itertools.cycle(SPEEDS_MPS), 2 * args.runs)))

    moved_m = []
    for seed, speed_mps in runs:
        chance = Random(seed)
        blip = Echo(10, 3, *collision_course(chance, speed_mps, chance.uniform(0, 8), chance.uniform(25, 60)))
        moved_m.append(
            np.abs(sail(settings, speed_mps, 50, [blip], seed) - sail(settings, speed_mps, 50, [], seed)).max()
        )
    print(f"One blip of three plots, 25 to 60 s from a collision: moved her by at most {max(moved_m):.1f} m")

    lives: dict[str, Callable[[Random], int]] = {
        "3 to 8 plots": lambda chance: chance.randint(3, 8),
        "3 to 24 plots (a minute)": lambda chance: chance.randint(3, 24),
    }
    for label, plots in lives.items():
        sailed = (sail(settings, speed, 600, list(clutter(Random(seed), 600, plots)), seed) for seed, speed in runs)
        off_m = np.abs(np.concatenate(list(sailed)).real)
        print(f"Four false tracks a minute, of {label}: within 25 m {np.mean(off_m < 25):.1%} of the time", end="")
        print(f", and at most {off_m.max():.0f} m off")

    for tcpa_s in (40, 120):
        closest_m = []
        for seed, speed_mps in runs:
            chance, times_s = Random(seed), np.arange(tcpa_s + 40)
            offset, velocity = collision_course(chance, speed_mps, chance.uniform(3, 12), tcpa_s)
            echoes = [Echo(0, 1000, offset, velocity), *clutter(chance, len(times_s), lives["3 to 8 plots"])]
            places = sail(settings, speed_mps, len(times_s), echoes, seed)
            closest_m.append(np.abs(offset + velocity * times_s - places).min())
        print(f"A real boat among them, first plotted {tcpa_s} s from a collision: passed at", end="")
        print(f" {min(closest_m):.0f} m at the least, and {np.median(closest_m):.0f} m at the median")


if __name__ == "__main__":
    main()
