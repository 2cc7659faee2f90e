"""A ship met beside the edge of the operating area."""

import cmath
from functools import lru_cache
from random import Random

import shapely

from rlca.navigation.chart_geojson import as_geojson
from rlca.navigation.geojson_text import GeoJson
from rlca.simulation.generators.traffic import Fields, Mover, assemble, clearance_m
from rlca.simulation.plane import compass, towards
from rlca.simulation.waters import plane_at

ORIGIN = {"lat": 56.0, "lon": 4.0}

_HALF_LENGTH_M, _WIDTH_M = 4000.0, 1500.0
_LENGTHS_M = (7, 12, 20, 30, 45, 60, 80, 120)


@lru_cache(maxsize=64)
def _strip(name: str) -> tuple[GeoJson, complex]:
    """An area, and the direction of the edge that runs through the origin. The water lies to port of that edge."""
    rng = Random(name)
    along, roughness_m = towards(rng.uniform(0, 360)), rng.choice((0.0, 0.0, 25.0, 80.0))
    edge = [complex(_HALF_LENGTH_M * step / 10, -rng.uniform(0, roughness_m)) for step in range(-10, 11)]
    corners = [along * point for point in (*edge, _HALF_LENGTH_M + 1j * _WIDTH_M, -_HALF_LENGTH_M + 1j * _WIDTH_M)]
    outline = shapely.Polygon([(corner.real, corner.imag) for corner in corners])
    return as_geojson([(outline, {"role": "operating_area"})], plane_at(**ORIGIN), "area"), along


def shore(rng: Random, water: str) -> Fields:
    """The edge lies 30 to 300 m to one side, and there is always the time and the room to pass on the other."""
    area, along = _strip(water)
    length_m, speed_mps, way = rng.choice(_LENGTHS_M), rng.uniform(2.5, 5.6), rng.choice((1, 1, -1))
    distance_m = clearance_m(length_m) + 20
    meeting_s = 40 + rng.uniform(3, 7) * distance_m / speed_mps
    run_m = min(speed_mps * meeting_s + rng.uniform(3, 6) * distance_m, 1.5 * _HALF_LENGTH_M)
    start = along * complex(-way * run_m / 2, 30 * 10 ** rng.random())
    own = Mover.through(start, 0, compass(way * along), speed_mps)

    def draw() -> Fields | None:
        turn_deg = rng.gauss(180, 2.5) if rng.random() < 0.65 else rng.choice((-1, 1)) * rng.uniform(40, 160)
        miss = cmath.rect(rng.uniform(0, 0.5) * distance_m, rng.uniform(0, 2 * cmath.pi))
        ship = Mover.through(own.at(meeting_s) + miss, meeting_s, own.course_deg + turn_deg, rng.uniform(2.0, 8.0))
        return ship.as_target(length_m) if abs(ship.start - own.start) > 3.5 * distance_m else None

    return assemble(own, [own.at(run_m / speed_mps)], 1, draw) | {"origin": ORIGIN, "area": area}
