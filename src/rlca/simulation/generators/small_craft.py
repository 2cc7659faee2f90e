"""Small craft that do not hold their course: they wander, tack, speed up and get under way, and give way to nobody."""

import cmath
import math
from collections.abc import Callable, Iterator
from random import Random

from rlca.simulation.generators.harbour import Fixes, position_at
from rlca.simulation.generators.traffic import Fields, Mover, assemble, clearance_m, draw_own, scatter
from rlca.simulation.plane import fix
from rlca.simulation.scenario import time_limit_s

Manoeuvres = Iterator[tuple[float, float, float]]
"""For how long a craft runs straight, by how many radians she then turns, and her speed after that."""

_HISTORY_S = 65.0
_ARC_STEP_RAD = math.radians(18.0)
_WARNING_S = 25.0


def weekend(rng: Random) -> Fields:
    """Three to sixteen motor boats, with a few yachts and ferries. Each turns at her own average rate."""
    wind_rad = rng.uniform(0, math.tau)
    return _crowd(
        rng, rng.randint(3, 16), lambda: rng.choices((_motor_boat, _yacht, _ferry), (8, 1.3, 0.7))[0](rng, wind_rad)
    )


def regatta(rng: Random) -> Fields:
    """Five to twenty-four yachts that beat and run in one wind."""
    wind_rad = rng.uniform(0, math.tau)
    return _crowd(rng, rng.randint(5, 24), lambda: _yacht(rng, wind_rad))


def close_quarters(rng: Random) -> Fields:
    """Two minutes among four to seven craft that pass near and turn often, so that training meets rare dangers."""
    wind_rad, yachts = rng.uniform(0, math.tau), rng.choice((0.1, 0.1, 0.8))

    def draw_craft() -> _Craft:
        craft = rng.choices((_motor_boat, _yacht, _ferry), (1 - yachts, yachts, 0.04))[0](rng, wind_rad)
        return *craft[:4], ((2 + 0.4 * run_s, turn_rad, speed_mps) for run_s, turn_rad, speed_mps in craft[4])

    return _crowd(rng, rng.randint(4, 7), draw_craft, slow_share=0.7, scale=0.48)


_Craft = tuple[Fields, float, float, float, Manoeuvres]
"""Her particulars, first course, first speed and rate of turn, and what she does."""


def _motor_boat(rng: Random, wind_rad: float) -> _Craft:
    usual_mps, mean_s, most_rad = rng.uniform(2, 13), 35 * 6 ** rng.random(), math.radians(rng.uniform(40, 130))
    is_moored, surges = rng.random() < 0.08, rng.random() < 0.3

    def manoeuvres() -> Manoeuvres:
        while True:
            speed_mps = usual_mps * (rng.uniform(0.4, 1.3) if surges else 1.0)
            yield 4 + rng.expovariate(1 / mean_s), rng.uniform(-most_rad, most_rad), speed_mps

    first = rng.uniform(0, math.tau), 0.0 if is_moored else usual_mps
    return {"length_m": rng.choice((4, 5, 6, 7, 8, 10, 12))}, *first, math.radians(rng.uniform(4, 14)), manoeuvres()


def _yacht(rng: Random, wind_rad: float) -> _Craft:
    speed_mps, side, board_s = rng.uniform(1.5, 5), rng.choice((-1, 1)), rng.uniform(30, 130)
    off_wind_rad = math.radians(rng.uniform(40, 52) if rng.random() < 0.7 else rng.uniform(130, 155))
    tack_rad = math.remainder(2 * off_wind_rad, math.tau)

    def manoeuvres(side: int) -> Manoeuvres:
        while True:
            yield board_s * rng.uniform(0.4, 1.6), -side * tack_rad + rng.gauss(0, 0.06), speed_mps
            side = -side

    particulars = {"length_m": rng.choice((4, 5, 6, 8, 10, 12)), "status": "sailing"}
    return particulars, wind_rad + side * off_wind_rad, speed_mps, math.radians(rng.uniform(5, 15)), manoeuvres(side)


def _ferry(rng: Random, wind_rad: float) -> _Craft:
    speed_mps = rng.uniform(4, 11)
    manoeuvres = iter(lambda: (rng.uniform(60, 300), rng.uniform(-1.3, 1.3), speed_mps), None)
    return (
        {"length_m": rng.randint(20, 50)},
        rng.uniform(0, math.tau),
        speed_mps,
        math.radians(rng.uniform(1.5, 5)),
        manoeuvres,
    )


def _crowd(
    rng: Random, count: int, draw_craft: Callable[[], _Craft], slow_share: float = 0.45, scale: float = 1.0
) -> Fields:
    own = draw_own(rng, 2.2, 3.0) if rng.random() < slow_share else draw_own(rng, 3.0, 6.5)
    duration_s, spread_m = scale * rng.uniform(240, 360), scale * rng.uniform(80, 260)
    goal, end_s = own.at(duration_s), time_limit_s(duration_s)

    def draw() -> Fields | None:
        craft = draw_craft()
        particulars, fixes, time_s = craft[0], _sail(*craft[1:], end_s), duration_s * rng.uniform(0.15, 1.0)
        shift = own.at(time_s) + scatter(rng, spread_m) - position_at(fixes, time_s)
        fixes = [(time_s, point + shift) for time_s, point in fixes]
        if not _leaves_room(fixes, own, clearance_m(particulars["length_m"])):
            return None
        return {**particulars, "track": [fix(round(time_s, 2), point) for time_s, point in fixes]}

    return assemble(own, [goal], count, draw)


def _sail(course_rad: float, speed_mps: float, rate_radps: float, manoeuvres: Manoeuvres, end_s: float) -> Fixes:
    time_s, point = -_HISTORY_S, 0j
    fixes = [(time_s, point)]
    while time_s < end_s:
        run_s, turn_rad, next_mps = next(manoeuvres)
        run_s += 200.0 * (speed_mps == 0)
        time_s, point = time_s + run_s, point + cmath.rect(speed_mps * run_s, course_rad)
        fixes.append((time_s, point))
        steps = math.ceil(max(abs(turn_rad) / _ARC_STEP_RAD, abs(next_mps - speed_mps) / 1.5, 1))
        step_s = max(abs(turn_rad) / rate_radps, abs(next_mps - speed_mps), 1.0) / steps
        for step in range(steps):
            part = (step + 0.5) / steps
            time_s += step_s
            point += cmath.rect((speed_mps + part * (next_mps - speed_mps)) * step_s, course_rad + part * turn_rad)
            fixes.append((time_s, point))
        course_rad, speed_mps = course_rad + turn_rad, next_mps
    return fixes


def _leaves_room(fixes: Fixes, own: Mover, distance_m: float) -> bool:
    """Whether the boat has time to see her before she comes near."""
    times_s = range(0, int(_WARNING_S) + 1, 5)
    return all(abs(position_at(fixes, time_s) - own.at(time_s)) > 2 * distance_m + 40 for time_s in times_s)
