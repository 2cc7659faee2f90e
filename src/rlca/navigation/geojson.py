"""Reading GeoJSON whose features say what they are by a `role` property."""

import json
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
import shapely
from shapely.errors import ShapelyError
from shapely.geometry import shape

from rlca import documents
from rlca.errors import InputError
from rlca.navigation.chart import ToLocal
from rlca.navigation.geojson_text import GeoJson
from rlca.state import Floats
from rlca.units import wrap_longitude

MAX_VERTICES = 100_000
POLYGON, LINE, POINT = "Polygon", "LineString", "Point"


class Feature(NamedTuple):
    """`parts` are valid, and in degrees. The keys of `properties` have no letter case and no separators."""

    where: str
    role: str
    parts: list[shapely.Geometry]
    properties: dict[str, Any]


def read_features(source: GeoJson, roles: Mapping[str, tuple[str, ...]]) -> list[Feature]:
    """`roles` gives the types of geometry that each role may have. A lone feature needs none, and has the first."""
    features, vertices, middle_lon = [], 0, None
    for where, role, geometry, properties in _described(json.loads(source.text), source.name, list(roles)):
        try:
            drawn = shapely.force_2d(shape(geometry))
        except (AttributeError, LookupError, TypeError, ValueError, OverflowError, ShapelyError) as error:
            raise InputError(f"{where}: not a GeoJSON geometry ({error})") from error
        lon_lat = shapely.get_coordinates(drawn)
        if drawn.geom_type.removeprefix("Multi") not in roles[role] or drawn.is_empty:
            needs = "an area needs a Polygon with corners" if roles[role] == (POLYGON,) else f"a {role} needs a Point"
            raise InputError(f"{where}: a {drawn.geom_type}, but {'it is empty' if roles[role][1:] else needs}")
        if (vertices := vertices + len(lon_lat)) > MAX_VERTICES:
            raise InputError(f"{source.name}: more than the limit of {MAX_VERTICES:,} vertices")
        if not (np.abs(lon_lat) <= (360, 90)).all():
            raise InputError(f"{where}: positions must be [longitude, latitude] in degrees")
        # Longitudes run on through 180°, so that the halves of a polygon that was cut there meet again.
        middle_lon = lon_lat[0, 0] if middle_lon is None else middle_lon
        lon_lat[:, 0] -= 360 * np.round((lon_lat[:, 0] - middle_lon) / 360)
        parts = [part for part in shapely.get_parts(shapely.set_coordinates(drawn, lon_lat)) if not part.is_empty]
        features.append(Feature(where, role, [_checked(part, where) for part in parts], properties))
    if not features:
        raise InputError(f"{source.name}: holds no polygon")
    return features


def parts_of(features: list[Feature], *roles: str) -> list[shapely.Geometry]:
    return [part for feature in features if feature.role in roles for part in feature.parts]


def in_metres(shapes: Any, to_local: ToLocal) -> list[shapely.Geometry]:
    """The parts of shapes that are in degrees, in a local frame."""

    def project(points: Floats) -> Floats:
        return np.column_stack(to_local(points[:, 1], wrap_longitude(points[:, 0])))

    parts = shapely.get_parts(np.array(shapes, object))
    return [_filled(shapely.transform(part, project)) for part in parts if not part.is_empty]


def _checked(part: shapely.Geometry, where: str) -> shapely.Geometry:
    """Refuse a ring that meets itself, since its inside is then a guess. A hole may touch or cross the outline."""
    if part.geom_type != POLYGON:
        return part
    outline, *holes = rings = shapely.polygons(shapely.get_rings(part))
    for ring in rings:
        if not ring.is_valid:
            cause, _, point = shapely.is_valid_reason(ring).rstrip("]").partition("[")
            raise InputError(f"{where}: {cause.lower()} at {_position(*map(float, point.split()))}")
    for hole in holes:
        if not outline.intersects(hole) or hole.covers(outline):
            raise InputError(f"{where}: the hole at {_position(*hole.exterior.coords[0])} is not inside its polygon")
    if (filled := _filled(part)).is_empty:
        raise InputError(f"{where}: its holes leave nothing of the polygon")
    return filled


def _filled(part: shapely.Geometry) -> shapely.Geometry:
    """The outline less its holes, valid even where projecting has moved a corner across an edge that it lay on."""
    if part.geom_type != POLYGON or part.is_valid:
        return part
    # The buffer drops the lines and points that mending can leave.
    outline, *holes = shapely.buffer(shapely.make_valid(shapely.polygons(shapely.get_rings(part))), 0)
    return outline.difference(shapely.union_all(holes))


def _position(lon: float, lat: float) -> str:
    return f"latitude {lat:.6f}, longitude {wrap_longitude(lon):.6f}"


def word(value: Any) -> str:
    """A property's value without its letter case, and with one kind of separator."""
    return str(value).strip().lower().replace("-", "_").replace(" ", "_")


def _described(content: Any, name: str, roles: list[str]) -> Iterator[tuple[str, str, Any, dict[str, Any]]]:
    """Each feature's place in the file, role, geometry and properties."""
    if not isinstance(content, dict) or not isinstance(features := content.get("features", [content]), list):
        raise InputError(f"{name}: top level: not GeoJSON")
    for index, feature in enumerate(features):
        where = f"{name}: " + (f"features[{index}]" if "features" in content else "top level")
        if not isinstance(feature, dict) or not isinstance(properties := feature.get("properties") or {}, dict):
            raise InputError(f"{where}: not a GeoJSON feature")
        properties = {documents.bare(key): value for key, value in properties.items() if value is not None}
        # With several polygons, one taken for open water by default could be a rock.
        if "role" not in properties and len(features) > 1:
            raise InputError(f"{where}: needs a 'role' property, one of {', '.join(roles)}")
        role = word(properties.get("role") or roles[0])
        if role not in roles:
            raise InputError(f"{where}: role {role!r:.40} is not one of {', '.join(roles)}")
        yield where, role, feature.get("geometry", feature), properties
