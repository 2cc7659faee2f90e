"""Passages along made-up coasts, among ships that keep to the fairway and the lanes, and craft that keep afloat."""

from functools import lru_cache
from random import Random

import numpy as np
import shapely
from scipy.sparse.csgraph import shortest_path

from rlca.navigation.chart import merged
from rlca.navigation.chart_geojson import as_geojson
from rlca.simulation.generators import coastlines
from rlca.simulation.generators.shore import ORIGIN
from rlca.simulation.generators.traffic import Fields
from rlca.simulation.plane import compass, fix, place, towards
from rlca.simulation.waters import plane_at
from rlca.state import Floats, Records

_ROOM_M = 35.0
"""Every path of the roadmap keeps this far from the shore, and from the water that is closed round a moored ship."""
_NODES = 110
_LONGEST_EDGE_M = 1300.0
_EARLY_S = -90.0
_TRIES = 12


class _Coast:
    """A chart, and a roadmap of straight runs over its water. Points are complex numbers."""

    def __init__(self, name: str) -> None:
        rng = Random(name)
        drawn, turn = coastlines.draw_coastline(rng), towards(rng.uniform(0, 360))
        shapes = coastlines.features(rng, drawn, turn)
        self.chart = as_geojson(shapes, plane_at(**ORIGIN), "chart")
        self.berths = [berth._replace(centre=berth.centre * turn, ahead=berth.ahead * turn) for berth in drawn.berths]
        spine = coastlines.line(drawn.spine * turn)
        sides = (
            _points(each.offset_curve(-drawn.fairway_m / 4, join_style="mitre")) for each in (spine, spine.reverse())
        )
        self.ship_paths = [*sides, *(lane * turn for lane in drawn.lanes)]

        dangers = [shape for shape, about in shapes if about["role"] in ("land", "shallows", "mark")]
        dangers += [coastlines.hull(berth).buffer(30 + berth.length_m / 12, quad_segs=2) for berth in self.berths]
        roomy = shapes[0][0].buffer(-100) - merged(shapely.buffer(dangers, _ROOM_M * 1.1, quad_segs=2))
        self.roomy = max(shapely.get_parts(roomy), key=lambda part: part.area)
        ships_water = merged([shape for shape, about in shapes if about["role"] in ("fairway", "traffic_lane")])
        self._shoals = merged([shape for shape, about in shapes if about["role"] in ("land", "shallows")])
        shapely.prepare([self.roomy, self._shoals])
        scattered = np.array([complex(rng.uniform(-1, 1), rng.uniform(-1, 1)) for _ in range(8 * _NODES)])
        # Points off the corners let paths round them closely, and give passages that end behind a pier.
        corners = _points(self.roomy.buffer(-20, quad_segs=1).simplify(60))
        nodes = np.concatenate([_points(spine.segmentize(400)), corners, scattered * coastlines.HALF_M * turn])
        self.nodes = nodes[self.has_room(nodes)][: len(corners) + _NODES // 2]
        self.ends = np.flatnonzero(~shapely.dwithin(ships_water, shapely.points(_rows(self.nodes)), 60)).tolist()

        lengths_m = np.abs(self.nodes[:, None] - self.nodes)
        pairs = np.argwhere(np.triu(lengths_m < _LONGEST_EDGE_M, 1))
        is_open = np.zeros(lengths_m.shape, bool)
        is_open[tuple(pairs.T)] = shapely.contains_properly(self.roomy, shapely.linestrings(_rows(self.nodes[pairs])))
        self.ways_m, self._before = shortest_path(lengths_m * is_open, directed=False, return_predecessors=True)

    def has_room(self, points: Records) -> Records:
        return shapely.contains_xy(self.roomy, points.real, points.imag)

    def path(self, start: int, end: int) -> Records:
        way = [end]
        while way[-1] != start:
            way.append(self._before[start, way[-1]])
        return self.nodes[way[::-1]]

    def end_within(self, rng: Random, start: int, least_m: float, most_m: float) -> int | None:
        """An end that is so far off by water. More often than not, the straight line to it is blocked."""
        ends = np.array(self.ends)
        ends = ends[(self.ways_m[start, ends] > least_m) & (self.ways_m[start, ends] < most_m)]
        ends = ends[np.abs(self.nodes[ends] - self.nodes[start]) > least_m / 3]
        lines = shapely.linestrings(_rows(np.stack([np.full(len(ends), self.nodes[start]), self.nodes[ends]], 1)))
        weights = np.where(shapely.intersects(self._shoals, lines), 10, 1)
        return rng.choices(ends.tolist(), weights.tolist())[0] if len(ends) else None


_coast = lru_cache(maxsize=64)(_Coast)


class _Run:
    """Steady motion along a path, from time 0."""

    def __init__(self, path: Records, speed_mps: float) -> None:
        self.path = path[np.append(True, np.abs(np.diff(path)) > 1)]
        self.times_s: Floats = np.append(0, np.abs(np.diff(self.path)).cumsum()) / speed_mps

    def at(self, times_s: Floats) -> Records:
        return np.interp(times_s, self.times_s, self.path)


def coast(rng: Random, water: str) -> Fields:
    """One or two legs of 0.8 to 3 km in all, with up to five vessels under way and some at rest."""
    sea, goal = _coast(water), None
    while goal is None:
        start = rng.choice(sea.ends)
        goal = sea.end_within(rng, start, 800, 2200)
    stops, path, speed_mps = [goal], sea.path(start, goal), round(rng.uniform(2.5, 5.6), 2)
    if rng.random() < 0.25 and (further := sea.end_within(rng, goal, 400, 900)) not in (None, start):
        stops, path = [goal, further], np.append(path, sea.path(goal, further))  # type: ignore[list-item, arg-type]
    own = _Run(path, speed_mps)

    targets: list[Fields] = [
        {**place(berth.centre), "length_m": berth.length_m, "heading_deg": round(compass(berth.ahead), 1)}
        for berth in sea.berths
        if rng.random() < 0.6
    ]
    for draw in [_ship] * rng.choice((0, 1, 1, 2)) + [_craft] * rng.randint(0, 3):
        if target := next(filter(None, (draw(rng, sea, own) for _ in range(_TRIES))), None):
            targets.append(target)
    heading_deg = round((compass(own.path[1] - own.path[0]) + rng.uniform(-15, 15)) % 360, 1)
    fields = {
        "origin": ORIGIN,
        "chart": sea.chart,
        "own": {**place(path[0]), "heading_deg": heading_deg, "speed_mps": speed_mps},
        "route": [place(sea.nodes[stop]) for stop in stops],
        "targets": [{"id": number, **target} for number, target in enumerate(targets, 1)],
    }
    if rng.random() < 0.3:
        fields["current"] = {"towards_deg": rng.randrange(360), "speed_mps": round(rng.uniform(0.1, 0.8), 2)}
    return fields


def _ship(rng: Random, sea: _Coast, own: _Run) -> Fields | None:
    """On the starboard side of the fairway, or in a lane."""
    return _meeting(rng, sea, own, _Run(rng.choice(sea.ship_paths), rng.uniform(3, 7)), rng.choice((25, 55, 80, 120)))


def _craft(rng: Random, sea: _Coast, own: _Run) -> Fields | None:
    """From one place to another, by the shortest way."""
    start = rng.choice(sea.ends)
    if (end := sea.end_within(rng, start, 1200, 5000)) is None:
        return None
    return _meeting(rng, sea, own, _Run(sea.path(start, end), rng.uniform(2, 8)), rng.choice((5, 7, 10, 14, 18)))


def _meeting(rng: Random, sea: _Coast, own: _Run, other: _Run, length_m: int) -> Fields | None:
    """`other`, timed to meet the boat where their paths come closest, if she has the time and room to keep clear."""
    width_m = 35 + max(25, length_m / 2)
    ours_s = np.linspace(min(70.0, own.times_s[-1] / 2), 0.9 * own.times_s[-1], 40)
    hers_s = np.linspace(0, other.times_s[-1], 80)
    apart_m = np.abs(own.at(ours_s)[:, None] - other.at(hers_s))
    if not len(near := np.argwhere(apart_m < max(width_m, apart_m.min() + 1))) or apart_m.min() > 5 * width_m:
        return None
    ours, hers = near[rng.randrange(len(near))]
    sets_out_s = ours_s[ours] - hers_s[hers] + rng.uniform(-15, 15)
    if sets_out_s > _EARLY_S and abs(other.path[0] - own.at(np.array(sets_out_s))) < 400 + 6 * length_m:
        return None
    # The boat needs a minute's grace, and then somewhere to wait that is off the other's path.
    first_s = np.arange(0.0, 61.0, 5.0)
    if np.abs(other.at(first_s - sets_out_s) - own.at(first_s)).min() < 2 * width_m + 2 * length_m:
        return None
    refuges = own.at(ours_s[ours]) + 2 * width_m * np.exp(1j * np.linspace(0, 2 * np.pi, 12, endpoint=False))
    if not (sea.has_room(refuges) & (np.abs(refuges[:, None] - other.at(hers_s)).min(1) > 1.3 * width_m)).any():
        return None
    fixes = zip((other.times_s + sets_out_s).round(2).tolist(), other.path.tolist(), strict=True)
    return {"length_m": length_m, "track": [fix(*each) for each in fixes]}


def _points(shape: shapely.Geometry) -> Records:
    return shapely.get_coordinates(shape) @ np.array([1, 1j])


def _rows(points: Records) -> Floats:
    return np.stack([points.real, points.imag], -1)
