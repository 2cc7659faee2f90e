"""Reading the operating area and keep-out polygons from GeoJSON."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from shapely.geometry import shape

from rlca import documents
from rlca.decision.area import Area
from rlca.errors import InputError

MAX_VERTICES = 100_000
_ROLES = {"operating_area": False, "keep_out": True}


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
