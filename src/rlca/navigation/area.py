"""The operating area and keep-out polygons."""

from functools import cached_property

import numpy as np
import shapely

from rlca.errors import InputError
from rlca.navigation.shore import Shores, make_shore
from rlca.state import Floats

_OCEAN = shapely.box(-1e8, -1e8, 1e8, 1e8)


class Area:
    """The water that the boat may use, in the local frame: the operating area less what is kept out of."""

    def __init__(self, operating: list[shapely.Geometry], keep_out: list[shapely.Geometry], name: str = "area") -> None:
        self.name, self.is_bounded = name, bool(operating)
        parts = shapely.get_parts(shapely.union_all(operating))
        holes = [shapely.Polygon(ring) for part in parts for ring in part.interiors]
        self.outline = [shapely.get_coordinates(part.exterior) for part in parts]
        self.keep_out = [shapely.get_coordinates(part.exterior) for part in shapely.get_parts([*keep_out, *holes])]
        self._water = (shapely.union_all(operating) if operating else _OCEAN).difference(shapely.union_all(keep_out))
        shapely.prepare(self._water)

    def contains(self, east_m: float, north_m: float) -> bool:
        """Whether the boat may be here."""
        return bool(shapely.intersects_xy(self._water, east_m, north_m))

    def check_route(self, route: Floats) -> None:
        """Refuse a route that leaves the operating area or crosses a keep-out polygon."""
        points = np.asarray(route, float)
        for number, is_inside in enumerate(shapely.intersects_xy(self._water, *points.T), 1):
            if not is_inside:
                raise InputError(f"{self.name}: waypoint {number} is outside the operating area or in a keep-out area")
        legs = shapely.linestrings(np.stack([points[:-1], points[1:]], 1))
        for number, is_inside in enumerate(shapely.covers(self._water, legs), 1):
            if not is_inside:
                raise InputError(
                    f"{self.name}: the leg from waypoint {number} to {number + 1} leaves the operating area or crosses"
                    " a keep-out area"
                )

    @cached_property
    def shore(self) -> Shores:
        """The boundary, as the guard reads it."""
        rings = shapely.get_rings(shapely.get_parts(self._water if self.is_bounded else _OCEAN - self._water))
        corners, ring = shapely.get_coordinates(rings, return_index=True)
        return make_shore(np.hstack([corners[:-1], corners[1:]])[ring[:-1] == ring[1:]], self.is_bounded)
