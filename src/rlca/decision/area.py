"""The operating area and keep-out polygons, from GeoJSON."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from shapely.geometry import shape

from rlca import documents
from rlca.errors import InputError
from rlca.state import Floats

MAX_VERTICES = 100_000
MARGIN_M = 10.0
"""The guard keeps the boat this far from every boundary."""

_OUT_OF_SIGHT = 0.995
_ROLES = {"operating_area": False, "keep_out": True}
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


def load_area(path: str | Path, to_local: Callable[[Any, Any], tuple[Any, Any]]) -> Area:
    """A GeoJSON file's polygons. A feature is part of the operating area unless its `role` property is `keep_out`."""
    path = Path(path)
    polygons: dict[bool, list[shapely.Geometry]] = {False: [], True: []}
    vertices = 0
    for place, geometry, is_kept_out in _features(documents.read(path), path):
        try:
            polygon = shapely.force_2d(shape(geometry))
        except (AttributeError, KeyError, IndexError, TypeError, ValueError, shapely.errors.ShapelyError) as error:
            raise InputError(f"{path}: {place}: not a GeoJSON geometry ({error})") from error
        lon_lat = shapely.get_coordinates(polygon)
        if polygon.geom_type not in ("Polygon", "MultiPolygon") or polygon.is_empty:
            raise InputError(f"{path}: {place}: a {polygon.geom_type}, but an area needs a Polygon with corners")
        if (vertices := vertices + len(lon_lat)) > MAX_VERTICES:
            raise InputError(f"{path}: more than the limit of {MAX_VERTICES:,} vertices")
        if not (np.abs(lon_lat) <= (180, 90)).all():
            raise InputError(f"{path}: {place}: positions must be [longitude, latitude] in degrees")
        polygon = shapely.transform(polygon, lambda points: np.column_stack(to_local(points[:, 1], points[:, 0])))
        if not polygon.is_valid:
            raise InputError(f"{path}: {place}: {shapely.is_valid_reason(polygon).split('[')[0].lower()}")
        polygons[is_kept_out].append(polygon)
    if not vertices:
        raise InputError(f"{path}: holds no polygon")
    return Area(polygons[False], polygons[True], str(path))


def _features(content: Any, path: Path) -> Iterator[tuple[str, Any, bool]]:
    """Each geometry with its place in the file, and whether it is to be kept out of."""
    if not isinstance(content, dict) or not isinstance(features := content.get("features", [content]), list):
        raise InputError(f"{path}: top level: not GeoJSON")
    for index, feature in enumerate(features):
        place = f"features[{index}]" if "features" in content else "top level"
        if not isinstance(feature, dict) or not isinstance(properties := feature.get("properties") or {}, dict):
            raise InputError(f"{path}: {place}: not a GeoJSON feature")
        role = {key.lower(): value for key, value in properties.items()}.get("role")
        # With several polygons, one taken for open water by default could be a rock.
        if role is None and len(features) > 1:
            raise InputError(f"{path}: {place}: needs a 'role' property, one of {', '.join(_ROLES)}")
        role = str(role or "operating_area").lower().replace("-", "_").replace(" ", "_")
        if role not in _ROLES:
            raise InputError(f"{path}: {place}: role {role!r} is not one of {', '.join(_ROLES)}")
        yield place, feature.get("geometry", feature), _ROLES[role]
