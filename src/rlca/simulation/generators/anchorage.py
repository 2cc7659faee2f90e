"""A made-up anchorage: a winding route that skirts large ships at rest, with a harbour's traffic passing through."""

from itertools import pairwise
from random import Random

from rlca.simulation.generators.harbour import draw_under_way, is_fair
from rlca.simulation.generators.traffic import Fields, Leg, assemble, clearance_m, draw_legs, draw_own
from rlca.simulation.plane import fix, towards
from rlca.simulation.scenario import time_limit_s

_LENGTHS_M = (25, 40, 60, 90, 120, 150, 180, 230, 300)
_PLACINGS = 200


def anchorage(rng: Random) -> Fields:
    """One to four legs past one to four ships of 25 to 300 m at anchor, and up to ten vessels under way."""
    own = draw_own(rng, 2.5, 6.5)
    legs = draw_legs(rng, own, rng.randint(0, 3), 60)
    route = [leg.end for leg in legs]
    end_s = time_limit_s(legs[-1].begins_s + legs[-1].lasts_s)
    anchored: list[tuple[complex, float]] = []
    for _ in range(rng.randint(1, 4)):
        anchored += _anchor(rng, own.start, legs, anchored)
    lying = iter(anchored)

    def draw() -> Fields | None:
        if berth := next(lying, None):
            point, length_m = berth
            return {"length_m": length_m, "track": [fix(time_s, point) for time_s in (-120, end_s)]}
        leg = rng.choice(legs)
        time_s = leg.begins_s + leg.lasts_s * rng.uniform(0.2, 1.0)
        length_m, fixes = draw_under_way(rng, leg.own.at(time_s), time_s, rng.choice((0, 200, 600)), end_s)
        if length_m > 100 or not is_fair(fixes, own, clearance_m(length_m), route[-1], (end_s - 120) / 2):
            return None
        return {"length_m": length_m, "track": [fix(*row) for row in fixes]}

    return assemble(own, route, len(anchored) + rng.choice((0, 2, 5, 10)), draw)


def _anchor(
    rng: Random, start: complex, legs: list[Leg], others: list[tuple[complex, float]]
) -> list[tuple[complex, float]]:
    """One more ship and her length, if there is a berth by the route that leaves every waypoint within reach."""
    corners = [start, *(leg.end for leg in legs)]
    for _ in range(_PLACINGS):
        length_m, leg = rng.choice(_LENGTHS_M), rng.choice(legs)
        distance_m, abeam = clearance_m(length_m), towards(leg.own.course_deg + rng.choice((-90, 90)))
        passed = leg.own.at(leg.begins_s + leg.lasts_s * rng.choice((1.0, rng.random())))
        point = passed + abeam * distance_m * rng.uniform(0.3, 2.0)
        has_ends_free = abs(point - start) > 1.8 * distance_m + 60 and abs(point - corners[-1]) > 1.25 * distance_m
        has_corners_free = all(abs(point - b) + abs(b - a) / 5 > 1.3 * distance_m for a, b in pairwise(corners))
        has_room = all(abs(point - other) > 1.4 * (distance_m + clearance_m(size_m)) for other, size_m in others)
        if has_ends_free and has_corners_free and has_room:
            return [(point, length_m)]
    return []
