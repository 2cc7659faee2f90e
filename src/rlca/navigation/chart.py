"""What a chart says of the water, whether it came from S-57 cells or from GeoJSON."""

import cmath
import json
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np
import shapely
from shapely.errors import ShapelyError

from rlca.errors import InputError
from rlca.sensing.frame import LocalFrame
from rlca.state import Floats

ToLocal = Callable[[Any, Any], tuple[Any, Any]]
"""Latitudes and longitudes to metres east and north."""

NOTHING = shapely.Polygon()
THIN_DANGER_M = 0.75
"""How far a danger that is charted as a line or a point is taken to reach."""
MARK_KINDS = ("port", "starboard", "cardinal", "isolated_danger", "safe_water", "special")
MARK_COLOURS = ("red", "green", "yellow", "black", "white")

STORED_SUFFIX = ".rlcachart"
"""Of a file that holds `Chart.to_bytes`."""

_FORMAT = 1
_MOST_POINTS_WHOLE = 250_000
_AROUND_ROUTE_M = 15_000.0
_LAYERS = ("water", "land", "coverage", "fairways", "prohibited")


class Lane(NamedTuple):
    """One part of a traffic lane. Its traffic heads along the yaw `flow_rad`."""

    shape: shapely.Geometry
    flow_rad: float


class Mark(NamedTuple):
    """A buoy or a beacon, of one of MARK_KINDS and one of MARK_COLOURS."""

    east_m: float
    north_m: float
    kind: str = "special"
    colour: str = "yellow"
    name: str = ""


@dataclass(frozen=True, eq=False)
class Chart:
    """In metres, in the LocalFrame about `origin`. Once `laid` in a frame of the caller's, it has no origin."""

    water: shapely.Geometry
    """Where the boat floats: deep enough, and free of land, structures, sunken dangers, marks and low bridges."""
    land: shapely.Geometry = NOTHING
    """With piers and breakwaters. It is only drawn."""
    coverage: shapely.Geometry = NOTHING
    """All that the chart tells of. What is neither water nor land there is shallows."""
    fairways: shapely.Geometry = NOTHING
    prohibited: shapely.Geometry = NOTHING
    lanes: tuple[Lane, ...] = ()
    marks: tuple[Mark, ...] = ()
    origin: tuple[float, float] | None = None
    name: str = "chart"
    sources: tuple[str, ...] = ()
    """Each cell with its edition and update, or the GeoJSON file."""

    def laid(self, to_local: ToLocal) -> Self:
        """The chart in another frame."""
        if self.origin is None:
            return self
        frame = LocalFrame(*self.origin)
        return self.moved(lambda points: np.column_stack(to_local(*frame.to_geodetic(*points.T))))

    def moved(self, move: Callable[[Floats], Floats]) -> Self:
        """The chart with `move` done to all its points, which are rows of east and north."""
        shapes = shapely.transform(self._shapes(), move)
        lanes = []
        for lane in self.lanes:
            middle, step = shapely.get_coordinates(lane.shape)[0], cmath.rect(10.0, lane.flow_rad)
            here, ahead = move(np.array([middle, np.add(middle, (step.real, step.imag))]))
            lanes.append(lane._replace(flow_rad=cmath.phase(complex(*(ahead - here)))))
        places = move(np.array([mark[:2] for mark in self.marks], float)).tolist() if self.marks else []
        marks = tuple(Mark(x_m, y_m, *mark[2:]) for (x_m, y_m), mark in zip(places, self.marks, strict=True))
        # A corner that lay on an edge may have moved across it.
        return replace(self, lanes=tuple(lanes), marks=marks, origin=None)._with(list(map(polygons_of, shapes)))

    def about(self, route_deg: Floats | None) -> Self:
        """A large chart is cut down to the waters round a route, so that it is quick to lay and small in a bag."""
        if route_deg is None or self.origin is None:
            return self
        if shapely.get_num_coordinates(self._shapes()).sum() <= _MOST_POINTS_WHOLE:
            return self
        points = np.column_stack(LocalFrame(*self.origin).to_local(*route_deg.T))
        room_m = max(_AROUND_ROUTE_M, np.hypot(*np.diff(points, axis=0).T).max(initial=0))
        part = self.within(shapely.box(*(points.min(0) - room_m), *(points.max(0) + room_m)))
        return self if part.water.is_empty else part

    def within(self, window: shapely.Geometry) -> Self:
        """The part of the chart inside a polygon."""
        if window.covers(shapely.box(*shapely.total_bounds(self._shapes()))):
            return self
        marks = tuple(mark for mark in self.marks if shapely.intersects_xy(window, *mark[:2]))
        return replace(self, marks=marks)._with([polygons_of(window & shape) for shape in self._shapes()])

    def to_bytes(self) -> bytes:
        """A line of JSON, then the shapes as WKB. The cache and bags hold this."""
        header: dict[str, Any] = {"format": _FORMAT, "origin": self.origin, "name": self.name, "sources": self.sources}
        header |= {"flows_rad": [lane.flow_rad for lane in self.lanes], "marks": self.marks}
        return json.dumps(header).encode() + b"\n" + shapely.GeometryCollection(self._shapes()).wkb

    @classmethod
    def from_bytes(cls, content: bytes, where: str) -> Self:
        line, _, wkb = content.partition(b"\n")
        try:
            header, shapes = json.loads(line), list(shapely.get_parts(shapely.from_wkb(wkb)))
            if header["format"] != _FORMAT:
                raise ValueError(f"its format is {header['format']!r:.20}, and this version reads {_FORMAT}")
            lanes = tuple(Lane(NOTHING, float(flow_rad)) for flow_rad in header["flows_rad"])
            marks, (lat, lon) = tuple(Mark(*mark) for mark in header["marks"]), header["origin"]
            labels = {"name": header["name"], "sources": tuple(header["sources"])}
            return cls(NOTHING, lanes=lanes, marks=marks, origin=(lat, lon), **labels)._with(shapes)
        except (LookupError, TypeError, ValueError, ShapelyError) as error:
            raise InputError(f"{where}: the stored chart is damaged ({error})") from error

    def _shapes(self) -> list[shapely.Geometry]:
        return [*(getattr(self, layer) for layer in _LAYERS), *(lane.shape for lane in self.lanes)]

    def _with(self, shapes: list[shapely.Geometry]) -> Self:
        lanes = (Lane(shape, lane.flow_rad) for shape, lane in zip(shapes[len(_LAYERS) :], self.lanes, strict=True))
        layers: dict[str, Any] = dict(zip(_LAYERS, shapes[: len(_LAYERS)], strict=True))
        return replace(self, lanes=tuple(lane for lane in lanes if not lane.shape.is_empty), **layers)


def polygons_of(shape: shapely.Geometry) -> shapely.Geometry:
    """A valid polygon or multipolygon: `shape` mended, less any lines and points."""
    shape = shapely.make_valid(shape)
    if shape.geom_type in ("Polygon", "MultiPolygon"):
        return shape
    parts = shapely.get_parts(shapely.get_parts(shape))
    return shapely.MultiPolygon(list(parts[shapely.get_dimensions(parts) == 2]))


def merged(shapes: Any) -> shapely.Geometry:
    """The union of valid shapes, as a polygon or a multipolygon even if there are none."""
    union = shapely.union_all(shapes)
    return union if union.geom_type in ("Polygon", "MultiPolygon") else polygons_of(union)


def thickened(shapes: Any) -> Any:
    """Dangers as polygons, each a little larger than it is charted."""
    return shapely.buffer(shapes, THIN_DANGER_M, cap_style="square", join_style="mitre", mitre_limit=1.5)
