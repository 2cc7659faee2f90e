"""A chart as GeoJSON, for waters that have no S-57 cells. docs/charts.md lists the roles."""

import math
from typing import Any

import numpy as np
import shapely

from rlca.errors import InputError
from rlca.navigation.chart import MARK_COLOURS, MARK_KINDS, Chart, Lane, Mark, merged, thickened
from rlca.navigation.geojson import LINE, POINT, POLYGON, Feature, GeoJson, in_metres, parts_of, read_features, word
from rlca.sensing.frame import LocalFrame
from rlca.units import wrap_longitude

_ROLES: dict[str, tuple[str, ...]] = {
    "water": (POLYGON,),
    "land": (POLYGON, LINE, POINT),
    "shallows": (POLYGON, LINE, POINT),
    "fairway": (POLYGON,),
    "traffic_lane": (POLYGON,),
    "mark": (POINT,),
    "operating_area": (POLYGON,),
    "keep_out": (POLYGON,),
}
_USUAL_COLOURS = dict(zip(MARK_KINDS, ("red", "green", "yellow", "black", "white", "yellow"), strict=True))
_DECIMALS = 7  # Of a degree: about a centimetre.


def read_chart(source: GeoJson) -> Chart:
    """The water is what `water` polygons cover, or without any the operating area, less every danger."""
    features = read_features(source, _ROLES)
    wet, operating = parts_of(features, "water"), parts_of(features, "operating_area")
    if not (wet or operating):
        raise InputError(f"{source.name}: needs a polygon whose role is water, since what is not charted is not water")
    west, south, east, north = shapely.total_bounds(wet or operating)
    frame = LocalFrame((south + north) / 2, wrap_longitude((west + east) / 2))

    def layer(parts: list[shapely.Geometry]) -> shapely.Geometry:
        # Neighbours are joined as they were drawn, in degrees. Once projected, a sliver could lie between them.
        areas = shapely.union_all([part for part in parts if part.geom_type not in (LINE, POINT)])
        thin = in_metres([part for part in parts if part.geom_type in (LINE, POINT)], frame.to_local)
        return merged([*in_metres([areas], frame.to_local), *(thickened(thin) if thin else ())])

    sea, land, shallows = layer(wet or operating), *(layer(parts_of(features, role)) for role in ("land", "shallows"))
    dangers = merged([land, shallows, layer(parts_of(features, "mark"))])
    prohibited = layer(parts_of(features, "keep_out"))
    if wet and operating:
        prohibited = merged([prohibited, sea.envelope.buffer(1, join_style="mitre") - layer(operating)])
    if (water := sea - dangers).is_empty:
        raise InputError(f"{source.name}: its land and shallows leave no water")
    lanes = (Lane(layer(each.parts), _flow_rad(each, frame)) for each in features if each.role == "traffic_lane")
    marks = (_mark(each, point, frame) for each in features if each.role == "mark" for point in each.parts)
    return Chart(
        water,
        land,
        coverage=merged([sea, land, shallows]),
        fairways=layer(parts_of(features, "fairway")),
        prohibited=prohibited,
        lanes=tuple(lanes),
        marks=tuple(marks),
        origin=(frame.lat, frame.lon),
        name=source.name,
        sources=(source.name.rpartition("/")[2],),
    )


def _flow_rad(feature: Feature, frame: LocalFrame) -> float:
    flow_deg = feature.properties.get("flowdeg")
    try:
        if not abs(flow_deg := float(str(flow_deg))) <= 720:
            raise ValueError
    except ValueError:
        raise InputError(f"{feature.where}: a traffic lane needs flow_deg, the true course of its traffic") from None
    lon, lat = shapely.get_coordinates(feature.parts[0])[0]
    return frame.yaw(flow_deg, lat, wrap_longitude(lon))


def _mark(feature: Feature, point: shapely.Point, frame: LocalFrame) -> Mark:
    properties = feature.properties
    kind = word(properties.get("kind", "special"))
    colour = word(properties.get("colour") or properties.get("color") or _USUAL_COLOURS.get(kind))
    for key, value, known in ("kind", kind, MARK_KINDS), ("colour", colour, MARK_COLOURS):
        if value not in known:
            raise InputError(f"{feature.where}: {key} {value!r:.40} is not one of {', '.join(known)}")
    return Mark(*frame.to_local(point.y, wrap_longitude(point.x)), kind, colour, str(properties.get("name", ""))[:200])


def as_geojson(shapes: list[tuple[shapely.Geometry, dict[str, Any]]], frame: LocalFrame, name: str) -> GeoJson:
    """A feature for each shape in `frame` that is not empty, with its properties."""

    def to_degrees(points: Any) -> Any:
        lat, lon = frame.to_geodetic(*points.T)
        return np.column_stack([frame.lon + wrap_longitude(lon - frame.lon), lat])

    features = []
    for shape, properties in shapes:
        if not (drawn := shapely.set_precision(shapely.transform(shape, to_degrees), 10**-_DECIMALS)).is_empty:
            geometry = shapely.transform(drawn, lambda points: points.round(_DECIMALS)).__geo_interface__
            features.append({"type": "Feature", "properties": properties, "geometry": geometry})
    return GeoJson.holding({"type": "FeatureCollection", "features": features}, name)


def chart_as_geojson(chart: Chart, frame: LocalFrame) -> GeoJson:
    """What `read_chart` reads as `chart`, which is laid in `frame`."""
    layers = {
        "water": chart.water,
        "land": chart.land,
        "shallows": chart.coverage - chart.water - chart.land,
        "fairway": chart.fairways,
        "keep_out": chart.prohibited,
    }
    shapes: list[tuple[shapely.Geometry, dict[str, Any]]] = [(shape, {"role": role}) for role, shape in layers.items()]
    for lane in chart.lanes:
        flow_deg = frame.compass(lane.flow_rad, *frame.to_geodetic(*shapely.get_coordinates(lane.shape)[0]))
        shapes.append((lane.shape, {"role": "traffic_lane", "flow_deg": round(math.fmod(flow_deg, 360), 2)}))
    for east_m, north_m, kind, colour, name in chart.marks:
        shapes.append((shapely.Point(east_m, north_m), {"role": "mark", "kind": kind, "colour": colour, "name": name}))
    return as_geojson(shapes, frame, chart.name)
