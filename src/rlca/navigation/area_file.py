"""Reading the operating area and keep-out polygons from GeoJSON."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from shapely.errors import ShapelyError
from shapely.geometry import shape

from rlca import documents
from rlca.errors import InputError
from rlca.navigation.area import Area
from rlca.state import Floats
from rlca.units import wrap_longitude

MAX_VERTICES = 100_000
_ROLES = {"operating_area": False, "keep_out": True}


def load_area(path: str | Path, to_local: Callable[[Any, Any], tuple[Any, Any]]) -> Area:
    """A GeoJSON file's polygons. A feature is part of the operating area unless its `role` property is `keep_out`."""
    path = Path(path)
    polygons: dict[bool, list[shapely.Geometry]] = {False: [], True: []}
    vertices, middle_lon = 0, None
    for place, geometry, is_kept_out in _features(documents.read(path), path):
        try:
            polygon = shapely.force_2d(shape(geometry))
        except (AttributeError, LookupError, TypeError, ValueError, OverflowError, ShapelyError) as error:
            raise InputError(f"{path}: {place}: not a GeoJSON geometry ({error})") from error
        lon_lat = shapely.get_coordinates(polygon)
        if polygon.geom_type not in ("Polygon", "MultiPolygon") or polygon.is_empty:
            raise InputError(f"{path}: {place}: a {polygon.geom_type}, but an area needs a Polygon with corners")
        if (vertices := vertices + len(lon_lat)) > MAX_VERTICES:
            raise InputError(f"{path}: more than the limit of {MAX_VERTICES:,} vertices")
        if not (np.abs(lon_lat) <= (360, 90)).all():
            raise InputError(f"{path}: {place}: positions must be [longitude, latitude] in degrees")
        # Longitudes run on through 180°, so that the halves of a polygon that was cut there meet again.
        middle_lon = lon_lat[0, 0] if middle_lon is None else middle_lon
        lon_lat[:, 0] -= 360 * np.round((lon_lat[:, 0] - middle_lon) / 360)
        parts = shapely.get_parts(shapely.set_coordinates(polygon, lon_lat))
        polygons[is_kept_out] += [_checked(part, f"{path}: {place}") for part in parts if not part.is_empty]
    if not vertices:
        raise InputError(f"{path}: holds no polygon")

    def project(points: Floats) -> Floats:
        return np.column_stack(to_local(points[:, 1], wrap_longitude(points[:, 0])))

    # Neighbours are joined as they were drawn, in degrees. Once projected, a sliver of shore could lie between them.
    operating, keep_out = (
        [_filled(shapely.transform(part, project)) for part in shapely.get_parts(drawn) if not part.is_empty]
        for drawn in (shapely.union_all(polygons[False]), np.array(polygons[True], object))
    )
    return Area(operating, keep_out, str(path))


def _checked(polygon: shapely.Polygon, where: str) -> shapely.Geometry:
    """Refuse a ring that meets itself, since its inside is then a guess. A hole may touch or cross the outline."""
    outline, *holes = rings = shapely.polygons(shapely.get_rings(polygon))
    for ring in rings:
        if not ring.is_valid:
            cause, _, point = shapely.is_valid_reason(ring).rstrip("]").partition("[")
            raise InputError(f"{where}: {cause.lower()} at {_position(*map(float, point.split()))}")
    for hole in holes:
        if not outline.intersects(hole) or hole.covers(outline):
            raise InputError(f"{where}: the hole at {_position(*hole.exterior.coords[0])} is not inside its polygon")
    if (filled := _filled(polygon)).is_empty:
        raise InputError(f"{where}: its holes leave nothing of the polygon")
    return filled


def _filled(polygon: shapely.Polygon) -> shapely.Geometry:
    """The outline less its holes, valid even where projecting has moved a corner across an edge that it lay on."""
    if polygon.is_valid:
        return polygon
    # The buffer drops the lines and points that mending can leave.
    outline, *holes = shapely.buffer(shapely.make_valid(shapely.polygons(shapely.get_rings(polygon))), 0)
    return outline.difference(shapely.union_all(holes))


def _position(lon: float, lat: float) -> str:
    return f"latitude {lat:.6f}, longitude {wrap_longitude(lon):.6f}"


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
