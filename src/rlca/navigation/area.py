"""The water that the boat may use: the one description that operating areas and charts of every kind give."""

import math
from functools import cached_property

import numpy as np
import shapely

from rlca.errors import InputError
from rlca.navigation.chart import NOTHING, Chart, polygons_of
from rlca.navigation.shore import Shores, join_shores, make_shore
from rlca.navigation.zones import NARROW_M
from rlca.sensing.frame import LocalFrame
from rlca.state import Floats

_OCEAN = shapely.box(-1e8, -1e8, 1e8, 1e8)
_LANE_REACH_M = 200.0
_ZONE_DETAIL_M = 2.0
_AMPLE_M, _AMPLE_ON_A_CHART_M = 15.0, 30.0  # Whoever draws an area has left room already.


class Area:
    """In the local frame. `water` is what the chart and the operating area share, less what is kept out of.

    Without a chart, `land`, `shallows`, `fairways`, `lanes` and `marks` are empty. With neither a chart nor an
    operating area, the water is not bounded, and reaches far beyond any voyage.
    """

    def __init__(
        self,
        operating: list[shapely.Geometry],
        keep_out: list[shapely.Geometry],
        name: str = "area",
        chart: Chart | None = None,
    ) -> None:
        self.name, self.chart, self.is_bounded = name, chart, bool(operating or chart)
        self.frame: LocalFrame | None = None
        """The frame that it was laid in, where that is known."""
        known = chart or Chart(NOTHING)
        self.land, self.fairways, self.lanes, self.marks = known.land, known.fairways, known.lanes, known.marks
        keep_out = keep_out if known.prohibited.is_empty else [*keep_out, known.prohibited]
        parts = shapely.get_parts(shapely.union_all(operating))
        holes = [shapely.Polygon(ring) for part in parts for ring in part.interiors]
        self.outline = [shapely.get_coordinates(part.exterior) for part in parts]
        self.keep_out = [shapely.get_coordinates(part.exterior) for part in shapely.get_parts([*keep_out, *holes])]
        self.permitted = (shapely.union_all(operating) if operating else _OCEAN).difference(shapely.union_all(keep_out))
        """Where the boat is allowed, whether or not she floats there."""
        self.water = self.permitted
        if chart:
            self.water = polygons_of(chart.water & self.permitted) if operating or keep_out else chart.water
            if self.water.is_empty:
                raise InputError(f"{name}: none of the operating area is safe water on the chart {chart.name}")
        shapely.prepare([self.water, self.permitted, self.fairways, *(lane.shape for lane in self.lanes)])

    @property
    def is_charted(self) -> bool:
        return self.chart is not None

    @cached_property
    def shallows(self) -> shapely.Geometry:
        """What is charted as neither safe water nor land."""
        return polygons_of(self.chart.coverage - self.chart.water - self.land) if self.chart else NOTHING

    def contains(self, east_m: float, north_m: float) -> bool:
        """Whether the boat may be here."""
        return bool(shapely.intersects_xy(self.water, east_m, north_m))

    def check_waypoints(self, route: Floats) -> None:
        """Refuse a waypoint where the boat may not be."""
        points = np.asarray(route, float)
        for index in np.flatnonzero(~shapely.intersects_xy(self.water, *points.T))[:1]:
            raise InputError(f"{self.name}: waypoint {index + 1} is {self.objection(*points[index])}")

    def objection(self, east_m: float, north_m: float) -> str:
        """Why the boat may not be at a place, in words that follow "is"; or "" if she may."""
        if self.contains(east_m, north_m):
            return ""
        if not (self.chart and shapely.intersects_xy(self.permitted, east_m, north_m)):
            return "outside the operating area or in a keep-out area"
        if shapely.intersects_xy(self.land, east_m, north_m):
            return "on land"
        is_covered = shapely.intersects_xy(self.chart.coverage, east_m, north_m)
        return "in water that is too shallow, or on a danger" if is_covered else "off the chart"

    @cached_property
    def edge(self) -> shapely.Geometry:
        """The line between the water and all else."""
        edge = self.water.boundary
        shapely.prepare(edge)
        return edge

    @cached_property
    def shore(self) -> Shores:
        """The edge, and then the fairways and the lanes, as kernels read them."""
        shores = [make_shore(_segments(self.water if self.is_bounded else _OCEAN - self.water), self.is_bounded)]
        for shape, flow_rad in (self.fairways, math.nan), *self.lanes:
            if len(segments := _segments(shape.simplify(_ZONE_DETAIL_M))):
                shores.append(make_shore(segments, True, NARROW_M if math.isnan(flow_rad) else _LANE_REACH_M))
                shores[-1].grids["flow_rad"], shores[-1].grids["is_zone"] = flow_rad, True
        shores[0].grids["first_zone"], shores[0].grids["end_zone"] = 1, len(shores)
        shores[0].grids["ample_m"] = _AMPLE_ON_A_CHART_M if self.chart else _AMPLE_M
        return join_shores(shores) if len(shores) > 1 else shores[0]


def _segments(shape: shapely.Geometry) -> Floats:
    corners, ring = shapely.get_coordinates(shapely.get_rings(shapely.get_parts(shape)), return_index=True)
    return np.hstack([corners[:-1], corners[1:]])[ring[:-1] == ring[1:]]
