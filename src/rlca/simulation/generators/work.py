"""A boat at work: a survey with traffic across its lines, and a station with ships sent through it."""

import cmath
import math
from random import Random

from rlca.simulation.generators.traffic import Fields
from rlca.simulation.plane import compass, place

SPEED_MPS = 2.5
_LEAD_IN_S = 70.0


def survey(rng: Random, ships: int | None = None) -> Fields:
    """Three to five lines 25 to 40 m apart, in a current. Each ship would meet a boat that kept to her plan."""
    along = cmath.rect(1.0, rng.uniform(0, math.tau))
    length_m, apart = rng.uniform(300, 800), along * rng.choice((1j, -1j)) * rng.uniform(25, 40)
    ends = [
        along * (150 + length_m * ((line + end) % 2)) + apart * line
        for line in range(rng.randint(3, 5))
        for end in (0, 1)
    ]
    targets = []
    for number in range(1, 1 + (rng.randint(1, 3) if ships is None else ships)):
        line, share = rng.randrange(len(ends) // 2), rng.uniform(0.15, 0.85)
        point = ends[2 * line] + share * (ends[2 * line + 1] - ends[2 * line])
        time_s = (150 + (line + share) * length_m) / SPEED_MPS + line * _LEAD_IN_S
        way = along * cmath.rect(1.0, rng.choice((1, -1)) * math.radians(rng.uniform(40, 140)))
        targets.append(_through(rng, number, point, way, max(time_s, 200.0), (7, 12, 12, 25, 60)))
    route = [place(end) | {"line": bool(row % 2)} for row, end in enumerate(ends)]
    return _scenario(rng, along, route, targets, 0.7)


def station(rng: Random, ships: int | None = None, hold_s: float = 1800.0) -> Fields:
    """A hold in a current of up to 0.7 m/s, or in none. Ships pass within 30 m of the station, from any side."""
    along, count = cmath.rect(1.0, rng.uniform(0, math.tau)), rng.randint(2, 4) if ships is None else ships
    targets = [
        _through(
            rng,
            number,
            200 * along + cmath.rect(rng.uniform(0, 30), rng.uniform(0, math.tau)),
            cmath.rect(1.0, rng.uniform(0, math.tau)),
            200 + (hold_s - 300) * (number - rng.uniform(0.0, 0.7)) / count,
            (7, 12, 25, 60, 150),
        )
        for number in range(1, count + 1)
    ]
    route = [place(200 * along) | {"hold_s": hold_s}]
    return _scenario(rng, along, route, targets, max(rng.uniform(-0.2, 0.7), 0.0))


def _through(
    rng: Random, number: int, point: complex, way: complex, time_s: float, lengths_m: tuple[int, ...]
) -> Fields:
    speed_mps = rng.uniform(2, 8)
    motion = {"course_deg": round(compass(way), 2), "speed_mps": round(speed_mps, 3)}
    return {"id": number, **place(point - way * speed_mps * time_s), **motion, "length_m": rng.choice(lengths_m)}


def _scenario(rng: Random, along: complex, route: list[Fields], targets: list[Fields], current_mps: float) -> Fields:
    own = place(0j) | {"heading_deg": round(compass(along), 2), "speed_mps": SPEED_MPS}
    current = {"towards_deg": round(rng.uniform(0, 360)), "speed_mps": round(current_mps, 2)}
    return {"own": own, "route": route, "targets": targets, "current": current if current_mps else None}
