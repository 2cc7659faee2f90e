"""Made-up coasts, each drawn in a square about the origin: a harbour, a sound between two shores, or skerries."""

import math
from dataclasses import dataclass, field
from random import Random
from typing import Any, NamedTuple

import numpy as np
import shapely

from rlca.navigation.chart import merged, polygons_of
from rlca.simulation.plane import compass
from rlca.state import Records

HALF_M = 2000.0

_SQUARE = shapely.box(-HALF_M, -HALF_M, HALF_M, HALF_M)
_ACROSS = np.linspace(-HALF_M, HALF_M, 81)
_BESIDE_FAIRWAY_M = 60.0
_LANE_M = 300.0


class Berth(NamedTuple):
    """Where a ship may lie. `ahead` is the unit vector of her heading."""

    centre: complex
    ahead: complex
    length_m: float


@dataclass
class Coastline:
    """Points are complex numbers. The fairway's `spine` runs in from the sea, and each lane with its traffic."""

    spine: Records
    fairway_m: float
    land: list[shapely.Geometry] = field(default_factory=list)
    built: list[shapely.Geometry] = field(default_factory=list)
    lanes: list[Records] = field(default_factory=list)
    berths: list[Berth] = field(default_factory=list)

    @property
    def fairway(self) -> shapely.Geometry:
        return line(self.spine).buffer(self.fairway_m / 2, cap_style="flat", join_style="mitre") & _SQUARE

    @property
    def kept_open(self) -> shapely.Geometry:
        """Where ships go, with room beside it for a boat to wait in."""
        lanes = (line(lane).buffer(_LANE_M / 2 + 2 * _BESIDE_FAIRWAY_M) for lane in self.lanes)
        return merged([line(self.spine).buffer(self.fairway_m / 2 + _BESIDE_FAIRWAY_M, quad_segs=3), *lanes])


def line(points: Any) -> shapely.LineString:
    return shapely.LineString(np.column_stack([np.real(points), np.imag(points)]))


def draw_coastline(rng: Random) -> Coastline:
    coast = rng.choice((_harbour, _harbour, _sound, _skerries))(rng)
    kept_open = coast.kept_open
    for _ in range(rng.randint(1, 3)):
        berth = Berth(_anywhere(rng), np.exp(1j * rng.uniform(0, math.tau)), rng.choice((12, 30, 60, 120, 200)))
        if hull(berth).distance(merged([kept_open, *coast.land, *coast.built])) > 100:
            coast.berths.append(berth)
    return coast


def hull(berth: Berth) -> shapely.LineString:
    return line(berth.centre + berth.ahead * berth.length_m * np.array([-0.5, 0.5]))


def features(rng: Random, coast: Coastline, turn: complex) -> list[tuple[shapely.Geometry, dict[str, Any]]]:
    """The chart's shapes with their properties, turned about the origin by the unit vector `turn`."""
    land, quays = merged(coast.land), merged(coast.built).buffer(90, quad_segs=2)
    shoals = land.buffer(rng.uniform(15, 70), quad_segs=3).simplify(5) - quays
    shoals = merged([shoals, *(_blob(rng, _anywhere(rng), rng.uniform(15, 90)) for _ in range(rng.randint(0, 3)))])
    clear = merged([coast.kept_open, *(hull(berth).buffer(60) for berth in coast.berths)])
    shapes: list[tuple[shapely.Geometry, dict[str, Any]]] = [
        (_SQUARE, {"role": "water"}),
        (polygons_of(merged([land, *coast.built]) & _SQUARE), {"role": "land"}),
        (polygons_of((shoals - clear) & _SQUARE), {"role": "shallows"}),
        (coast.fairway, {"role": "fairway"}),
    ]
    for lane in coast.lanes:
        properties = {"role": "traffic_lane", "flow_deg": round(compass((lane[-1] - lane[0]) * turn), 1)}
        shapes.append((line(lane).buffer(_LANE_M / 2, cap_style="flat"), properties))
    spine = line(coast.spine)
    for kind, side in ("port", 1), ("starboard", -1):
        edge = spine.offset_curve(side * (coast.fairway_m / 2 + 5), join_style="mitre")
        for mark in shapely.line_interpolate_point(edge, np.arange(200, edge.length - 100, 500)):
            shapes.append((mark, {"role": "mark", "kind": kind}))
    matrix = np.array([[turn.real, turn.imag], [-turn.imag, turn.real]])
    return [(shapely.transform(shape, lambda points: points @ matrix), properties) for shape, properties in shapes]


def _harbour(rng: Random) -> Coastline:
    """Piers behind two breakwaters on a northern shore, with a headland on each hand."""
    mouth, half_m = complex(rng.uniform(-400, 400), rng.uniform(200, 500)), rng.uniform(600, 900)
    fairway_m, quay_m, has_lanes = rng.uniform(90, 220), mouth.imag + rng.uniform(800, 1100), rng.random() < 0.4
    offing = complex(mouth.real + rng.uniform(-700, 700), -800 if has_lanes else -HALF_M)
    coast = Coastline(np.array([offing, mouth - 500j, complex(mouth.real, quay_m - 450)]), fairway_m)
    coast.lanes = _lanes(rng) if has_lanes else []
    wild = np.clip((np.abs(_ACROSS - mouth.real) - half_m) / 500, 0, 1)
    north_m = quay_m + wild * (_waves(rng, 120) - rng.uniform(0, 500) - _headlands(rng, 2, 900))
    coast.land.append(_beyond(north_m, 1) - coast.kept_open)
    gap_m = fairway_m / 2 + _BESIDE_FAIRWAY_M + rng.uniform(0, 60)
    for side in -1, 1:
        root = complex(mouth.real + side * half_m, quay_m + 30)
        knee = complex(root.real, mouth.imag + rng.uniform(100, 350))
        head = mouth + side * gap_m + 1j * rng.uniform(-80, 80)
        coast.built.append(line([root, knee, head]).buffer(rng.uniform(5, 12), quad_segs=2))
    for east_m in np.arange(mouth.real - half_m + 220, mouth.real + half_m - 200, rng.uniform(240, 380)):
        _add_pier(rng, coast, complex(east_m, quay_m), -1j, rng.uniform(100, 260))
    _add_islands(rng, coast, rng.randint(1, 4), north_m=mouth.imag - 400)
    return coast


def _sound(rng: Random) -> Coastline:
    """A winding channel between two shores, with piers on both."""
    middle_m, fairway_m = _waves(rng, 350, shortest_m=2500), rng.uniform(100, 300)
    coast = Coastline((_ACROSS + 1j * middle_m)[::8], fairway_m)
    kept_open = coast.kept_open
    for side in -1, 1:
        width_m = fairway_m / 2 + rng.uniform(250, 700) + _waves(rng, 110) - _headlands(rng, 2, 500)
        bank_m = middle_m + side * np.maximum(width_m, fairway_m / 2 + 120)
        coast.land.append(_beyond(bank_m, side) - kept_open)
        for index in rng.sample(range(6, 75, 8), rng.randint(1, 4)):
            _add_pier(rng, coast, complex(_ACROSS[index], bank_m[index]), -1j * side, rng.uniform(80, 260))
    _add_islands(rng, coast, rng.randint(2, 8), largest_m=140)
    return coast


def _skerries(rng: Random) -> Coastline:
    """Many islands off a rugged shore, and a fairway through them."""
    bends = [complex(east_m, rng.uniform(-400, 500)) for east_m in (-HALF_M, -700, 700, HALF_M)]
    coast = Coastline(np.array(bends), rng.uniform(100, 260), lanes=_lanes(rng) if rng.random() < 0.6 else [])
    coast.land.append(_beyond(1650 + _waves(rng, 150) - _headlands(rng, 3, 1000), 1) - coast.kept_open)
    _add_islands(rng, coast, rng.randint(12, 26))
    return coast


def _lanes(rng: Random) -> list[Records]:
    """A traffic separation scheme along the southern edge. Ships keep its middle to port."""
    eastward = np.array([-HALF_M, HALF_M]) + 1j * rng.uniform(-1650, -1550)
    return [eastward, eastward[::-1] + 1j * (_LANE_M + rng.uniform(60, 150))]


def _add_pier(rng: Random, coast: Coastline, root: complex, out: complex, length_m: float) -> None:
    pier = line([root - 40 * out, root + out * length_m]).buffer(half_m := rng.uniform(3, 15), cap_style="flat")
    if pier.distance(coast.kept_open) > 40:
        coast.built.append(pier)
        ship_m = round(length_m * rng.uniform(0.3, 0.75))
        beside_m = rng.choice((-1, 1)) * (half_m + 2 + ship_m / 12)
        coast.berths.append(Berth(root + out * complex(length_m - ship_m / 2, beside_m), out, ship_m))


def _add_islands(rng: Random, coast: Coastline, count: int, north_m: float = HALF_M, largest_m: float = 320) -> None:
    taken = merged([coast.kept_open, *coast.built, *(hull(berth).buffer(1) for berth in coast.berths)])
    for _ in range(10 * count):
        island = _blob(rng, _anywhere(rng), rng.uniform(30, largest_m))
        if count and island.bounds[3] < north_m and island.distance(taken) > 60:
            coast.land.append(island)
            count -= 1


def _anywhere(rng: Random) -> complex:
    return complex(rng.uniform(-0.9, 0.9), rng.uniform(-0.9, 0.9)) * HALF_M


def _blob(rng: Random, centre: complex, radius_m: float) -> shapely.Polygon:
    angles = np.linspace(0, math.tau, 24, endpoint=False)
    lobes = sum(rng.uniform(0, 0.6 / order) * np.cos(order * angles + rng.uniform(0, math.tau)) for order in (2, 3, 5))
    return shapely.Polygon(line(centre + radius_m * (1 + lobes) * np.exp(1j * angles)))


def _waves(rng: Random, height_m: float, shortest_m: float = 400) -> Any:
    lengths_m = [shortest_m * rng.uniform(1, 1.5) * scale for scale in (1, 2, 4)]
    waves = (np.sin(math.tau * (_ACROSS / each_m + rng.random())) * each_m**0.7 for each_m in lengths_m)
    return height_m * sum(waves) / lengths_m[-1] ** 0.7


def _headlands(rng: Random, count: int, longest_m: float) -> Any:
    shapes = (np.exp(-(((_ACROSS - _anywhere(rng).real) / rng.uniform(120, 350)) ** 2)) for _ in range(count))
    return np.max([shape * rng.uniform(0.3, 1) * longest_m for shape in shapes], axis=0)


def _beyond(north_m: Any, side: int) -> shapely.Polygon:
    """The land to the north (1) or the south (−1) of a shore."""
    far_m = side * 3 * HALF_M
    return shapely.Polygon(line([*(_ACROSS + 1j * north_m), HALF_M + 1j * far_m, -HALF_M + 1j * far_m]))
