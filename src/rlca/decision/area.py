"""The operating area and keep-out polygons."""

import numpy as np
import shapely

from rlca.errors import InputError
from rlca.state import Floats

MARGIN_M = 10.0
"""The guard keeps the boat this far from every boundary."""

_OUT_OF_SIGHT = 0.995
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
        self._shore = self._water.boundary
        self._open_water = self._water.buffer(-MARGIN_M)
        shapely.prepare([self._water, self._shore, self._open_water])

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

    def is_near_boundary(self, east_m: float, north_m: float, reach_m: float) -> bool:
        """Whether a run of `reach_m` from here could end within the margin."""
        here = shapely.Point(east_m, north_m)
        return not self.contains(east_m, north_m) or bool(shapely.dwithin(self._shore, here, reach_m + MARGIN_M))

    def sea_room(self, paths: Floats, waypoint: Floats) -> Floats:
        """For paths [n, points, 2]: infinite if one keeps the margin, else below 1, and higher the better it does.

        The boat steers straight for its waypoint, so a path that puts a boundary between them falls just short too.
        """
        origins = np.vstack([paths[:, -1], paths[0, :1]])
        sights = shapely.linestrings(np.stack([origins, np.broadcast_to(waypoint, origins.shape)], 1))
        is_in_sight = shapely.covers(self._water, sights)
        room = np.where(is_in_sight[:-1] | ~is_in_sight[-1], np.inf, _OUT_OF_SIGHT)
        short = ~shapely.covers(self._open_water, shapely.linestrings(paths))
        if short.any():
            points = paths[short][:, np.linspace(0, paths.shape[1] - 1, 6).astype(int)]
            inside = shapely.intersects_xy(self._water, points[..., 0], points[..., 1])
            depth = shapely.distance(self._shore, shapely.points(points)) * np.where(inside, 1, -1) / MARGIN_M
            crosses = inside[:, 0] & ~shapely.covers(self._water, shapely.linestrings(paths[short]))
            # The mean tells apart paths that all start within the margin: the one that leaves it soonest is best.
            room[short] = 0.9 * np.minimum(depth.min(1), 1) + 0.09 * np.tanh(depth.mean(1) / 3) - crosses
        return room
