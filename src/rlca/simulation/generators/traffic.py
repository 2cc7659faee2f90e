"""Random traffic in open water. Each function draws the fields of one scenario."""

from collections.abc import Callable
from random import Random
from typing import Any, NamedTuple

from rlca.defaults import SAFE_DISTANCE_M
from rlca.risk.index import safe_distance
from rlca.simulation.plane import compass, fix, place, towards
from rlca.simulation.scenario import time_limit_s

Fields = dict[str, Any]

_LEAST_OPENING_RANGE = 6  # In safe distances: a ship that starts any closer leaves no time for the rules.
_BOAT_LENGTHS_M = (5, 7, 7, 10, 14)
_COASTAL_LENGTHS_M = (7, 12, 40, 70, 110)
_SHIP_LENGTHS_M = (30, 50, 50, 80, 122, 122, 178, 178, 250, 400)


def clearance_m(length_m: float) -> float:
    """The safe distance by which scenarios are spaced."""
    return safe_distance(float(length_m), SAFE_DISTANCE_M, 0.0)


class Mover(NamedTuple):
    """Steady motion from `start` at time 0."""

    start: complex
    course_deg: float
    speed_mps: float

    def at(self, time_s: float) -> complex:
        return self.start + towards(self.course_deg, self.speed_mps * time_s)

    @classmethod
    def through(cls, point: complex, time_s: float, course_deg: float, speed_mps: float) -> "Mover":
        """The motion that passes `point` at `time_s`."""
        course_deg, speed_mps = round(course_deg % 360 * 1000) / 1000, round(speed_mps * 1000) / 1000
        return cls(point - towards(course_deg, speed_mps * time_s), course_deg, speed_mps)

    def as_own(self) -> Fields:
        return {**place(self.start), "heading_deg": self.course_deg, "speed_mps": self.speed_mps}

    def as_target(self, length_m: float) -> Fields:
        return {**place(self.start), "course_deg": self.course_deg, "speed_mps": self.speed_mps, "length_m": length_m}


def draw_own(rng: Random, slowest_mps: float = 4.5, fastest_mps: float = 7.0) -> Mover:
    """The boat, anywhere near the origin and on any heading."""
    start = complex(rng.uniform(-2000, 2000), rng.uniform(-2000, 2000))
    return Mover.through(start, 0, rng.uniform(0, 360), rng.uniform(slowest_mps, fastest_mps))


def scatter(rng: Random, sigma_m: float) -> complex:
    """A Gaussian offset in the plane."""
    return complex(rng.gauss(0, sigma_m), rng.gauss(0, sigma_m))


def assemble(own: Mover, route: list[complex], count: int, draw: Callable[[], Fields | None]) -> Fields:
    """A scenario with `count` targets. `draw` gives None for one that it rejects."""
    targets: list[Fields] = []
    while len(targets) < count:
        if target := draw():
            targets.append({"id": len(targets) + 1, **target})
    return {"own": own.as_own(), "route": [place(corner) for corner in route], "targets": targets}


def _starts_clear(own: Mover, ship: Mover, length_m: float, ranges: float = _LEAST_OPENING_RANGE) -> bool:
    return abs(ship.start - own.start) >= ranges * clearance_m(length_m)


def _meet(rng: Random, own: Mover, time_s: float, length_m: float, stationary_share: float = 0.05) -> Mover:
    """A ship that is near the boat at `time_s`. Three in four come too close, and head-on meetings get extra weight."""
    turn_deg = rng.uniform(174, 186) if rng.random() < 0.22 else rng.uniform(0, 360)
    speed_mps = 0.0 if rng.random() < stationary_share else own.speed_mps * rng.uniform(0.3, 1.7)
    miss = scatter(rng, clearance_m(length_m) * (0.4 if rng.random() < 0.75 else 3.0))
    return Mover.through(own.at(time_s) + miss, time_s, own.course_deg + turn_deg, speed_mps)


def mixed(rng: Random, turns: bool = False) -> Fields:
    """One to six steady targets: small craft over five minutes, or coastal traffic over 24."""
    own = draw_own(rng)
    duration_s, lengths_m = (290, _BOAT_LENGTHS_M) if rng.random() < 0.7 else (1450, _COASTAL_LENGTHS_M)

    def draw() -> Fields | None:
        length_m = rng.choice(lengths_m)
        ship = _meet(rng, own, duration_s * rng.uniform(0.3, 0.65), length_m)
        if not _starts_clear(own, ship, length_m):
            return None
        if not turns:
            return ship.as_target(length_m)
        turn_s, end_s = round(duration_s * rng.uniform(0.1, 0.245), 1), time_limit_s(duration_s)
        before = Mover.through(ship.at(turn_s), turn_s, ship.course_deg + rng.uniform(-60, 60), ship.speed_mps)
        track = [fix(0, before.start), fix(turn_s, ship.at(turn_s)), fix(end_s, ship.at(end_s))]
        return {"length_m": length_m, "track": track} if _starts_clear(own, before, length_m) else None

    return assemble(own, [own.at(duration_s)], rng.randint(1, 6), draw)


def turning(rng: Random) -> Fields:
    """As `mixed`, but each target comes onto her collision course by a turn of up to 60°."""
    return mixed(rng, turns=True)


def helmsmen(rng: Random) -> Fields:
    """As `mixed`, but each target under way reacts to the boat: early or late, by much or little, and some to port."""
    fields = mixed(rng)
    for target in fields["targets"]:
        if target["speed_mps"] and rng.random() < 0.85:
            distance_m = clearance_m(target["length_m"])
            target["helmsman"] = {
                "turn_deg": round(rng.uniform(15, 70) * rng.choice((1, 1, -1))),
                "tcpa_s": round(20 * 7 ** rng.random() * (distance_m / SAFE_DISTANCE_M) ** 0.7),
                "dcpa_m": round(distance_m * rng.uniform(1, 3)),
            }
    return fields


def ships(rng: Random) -> Fields:
    """One to three ships of 30 to 400 m, 10 to 30 minutes from a collision, each type of encounter equally likely."""
    own = draw_own(rng)
    duration_s = rng.choice((1800, 1800, 2400))

    def draw() -> Fields | None:
        length_m = rng.choice(_SHIP_LENGTHS_M)
        turn_deg, speed_share = rng.choice(
            (
                (rng.uniform(170, 190), rng.uniform(0.4, 1.9)),  # Head-on.
                (rng.uniform(190, 345), rng.uniform(0.5, 1.9)),  # From starboard.
                (rng.uniform(15, 170), rng.uniform(0.5, 1.9)),  # From port.
                (rng.uniform(-55, 55), rng.uniform(0.3, 0.85)),  # Overtaken by us.
                (rng.uniform(-45, 45), rng.uniform(1.2, 2.0)),  # Overtaking us.
            )
        )
        time_s = rng.uniform(600, duration_s - 600) if rng.random() < 0.95 else rng.uniform(600, 1800)
        miss = scatter(rng, clearance_m(length_m) * rng.choice((0.03, 0.03, 0.4)))
        ship = Mover.through(own.at(time_s) + miss, time_s, own.course_deg + turn_deg, own.speed_mps * speed_share)
        return ship.as_target(length_m) if _starts_clear(own, ship, length_m, 4.5) else None

    return assemble(own, [own.at(duration_s)], rng.choice((1, 2, 2, 3, 3, 3)), draw)


def convergent(rng: Random) -> Fields:
    """One to four vessels that reach one point with the boat, mostly at her speed and often at shallow angles."""
    own = draw_own(rng)
    at_boat_scale = rng.random() < 0.65
    time_s = rng.uniform(140, 220) if at_boat_scale else rng.uniform(1200, 2000)
    courses_deg: list[float] = []

    def draw() -> Fields | None:
        length_m = rng.choice((5, 7, 7, 7, 10) if at_boat_scale else (50, 100, 100, 150))
        turn_deg, speed_share = rng.choices(
            (
                (rng.uniform(0, 360), 1.0),
                (rng.choice((-1, 1)) * rng.uniform(8, 50), 1.0),
                (rng.uniform(0, 360), rng.uniform(0.7, 1.3)),
                (rng.gauss(0, 3), rng.uniform(0.55, 0.8)),
                (rng.gauss(180, 2), 1.0),
            ),
            weights=(30, 40, 12, 10, 8),
        )[0]
        miss = scatter(rng, clearance_m(length_m) * rng.choice((0.0, 0.0, 0.25)))
        ship = Mover.through(own.at(time_s) + miss, time_s, own.course_deg + turn_deg, own.speed_mps * speed_share)
        crowded = any(abs((turn_deg - other + 180) % 360 - 180) < 8 for other in courses_deg)
        if crowded or not _starts_clear(own, ship, length_m, 4.5):
            return None
        courses_deg.append(turn_deg)
        return ship.as_target(length_m)

    return assemble(own, [own.at(2 * time_s)], rng.choice((1, 1, 2, 2, 3, 3, 3, 4)), draw)


class Leg(NamedTuple):
    """One leg of the boat's route, as she would sail it with no traffic."""

    own: Mover
    begins_s: float
    lasts_s: float

    @property
    def end(self) -> complex:
        return self.own.at(self.begins_s + self.lasts_s)


def draw_legs(rng: Random, own: Mover, turns: int, sharpest_deg: float) -> list[Leg]:
    """A route of legs that last two to six minutes each."""
    legs = [Leg(own, 0.0, rng.uniform(150, 350))]
    for _ in range(turns):
        last = legs[-1]
        turn_s = last.begins_s + last.lasts_s
        course_deg = last.own.course_deg + rng.uniform(-sharpest_deg, sharpest_deg)
        legs.append(Leg(Mover.through(last.end, turn_s, course_deg, own.speed_mps), turn_s, rng.uniform(120, 350)))
    return legs


def passage(rng: Random) -> Fields:
    """Two to five legs, often in a current, past stationary objects and vessels with the right of way."""
    own = draw_own(rng, 3.5, 8.0)
    legs = draw_legs(rng, own, rng.randint(1, 4), 100)
    route = [leg.end for leg in legs]

    def draw() -> Fields | None:
        leg, length_m = rng.choice(legs), rng.choice((2, 5, 7, 7, 10, 14, 20, 40))
        ship = _meet(rng, leg.own, leg.begins_s + leg.lasts_s * rng.uniform(0.3, 0.8), length_m, stationary_share=0.25)
        status = rng.choice(("power", "power", "power", "sailing", "fishing", "restricted"))
        if not ship.speed_mps:
            if any(abs(corner - ship.start) < 3 * clearance_m(length_m) for corner in route):
                return None
            status = "power"
        elif status != "power":
            meeting_s = leg.begins_s + leg.lasts_s * rng.uniform(0.3, 0.8)
            point = leg.own.at(meeting_s) + scatter(rng, 0.4 * clearance_m(length_m))
            ship = Mover.through(point, meeting_s, ship.course_deg, rng.uniform(1.0, 4.5))
        return {**ship.as_target(length_m), "status": status} if _starts_clear(own, ship, length_m) else None

    fields = assemble(own, route, rng.randint(2, 8), draw)
    if rng.random() < 0.7:
        fields["current"] = {"towards_deg": rng.randrange(360), "speed_mps": round(rng.uniform(0.1, 1.2), 2)}
    return fields


def swap(rng: Random) -> Fields:
    """Three to eight boats, all steered by the policy, that cross a circle to the opposite side."""
    count, radius_m, first_deg = rng.randint(3, 8), rng.uniform(600, 1200), rng.uniform(0, 360)
    speed_mps = rng.uniform(4.5, 7.0)
    starts = [towards(first_deg + 360 * (boat + rng.uniform(-0.2, 0.2)) / count, radius_m) for boat in range(count)]
    own, *others = (Mover.through(start, 0, compass(-start), speed_mps) for start in starts)
    targets = iter({**boat.as_target(7), "route": [place(-boat.start)]} for boat in others)
    return assemble(own, [-own.start], len(others), lambda: next(targets))
