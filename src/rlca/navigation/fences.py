"""Narrowing an operating area by the fences that came with a route."""

from collections.abc import Sequence
from typing import Any

import shapely
from shapely.affinity import translate
from shapely.geometry import mapping

from rlca.errors import InputError
from rlca.navigation.geojson import POLYGON, GeoJson, parts_of, read_features
from rlca.navigation.route import Fence

_INSIDE, _OUTSIDE = "operating_area", "keep_out"
_ROLES = {_INSIDE: (POLYGON,), _OUTSIDE: (POLYGON,)}


def fenced(area: GeoJson | None, fences: Sequence[Fence]) -> GeoJson:
    """The water that the area and every fence allow."""
    drawn = [
        (_INSIDE if inside else _OUTSIDE, {"type": POLYGON, "coordinates": [[(lon, lat) for lat, lon in corners]]})
        for corners, inside in fences
    ]
    features = read_features(_collection(drawn, "the route's fences"), _ROLES)
    bounds, keep_out = parts_of(features, _INSIDE), parts_of(features, _OUTSIDE)
    if area:
        given, lon = read_features(area, _ROLES), features[0].parts[0].centroid.x
        turns = round((lon - given[0].parts[0].centroid.x) / 360)  # Both must count longitudes past 180° alike.
        operating, closed = ([translate(part, 360 * turns) for part in parts_of(given, role)] for role in _ROLES)
        bounds, keep_out = bounds + [shapely.union_all(operating)] * bool(operating), keep_out + closed
    name = f"{area.name} with the route's fences" if area else "the route's fences"
    shared = [part for part in shapely.get_parts(shapely.intersection_all(bounds)) if part.area] if bounds else []
    if bounds and not shared:
        raise InputError(f"{name}: no water lies inside all of them")
    parts = [(role, mapping(part)) for role, each in ((_INSIDE, shared), (_OUTSIDE, keep_out)) for part in each]
    return _collection(parts, name)


def _collection(parts: list[tuple[str, Any]], name: str) -> GeoJson:
    features = [{"type": "Feature", "properties": {"role": role}, "geometry": geometry} for role, geometry in parts]
    return GeoJson.holding({"type": "FeatureCollection", "features": features}, name)
