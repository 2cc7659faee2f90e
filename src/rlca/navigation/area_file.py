"""Reading the operating area and keep-out polygons from GeoJSON, and laying them in a frame with any chart."""

from functools import lru_cache
from pathlib import Path

import shapely

from rlca.navigation.area import Area
from rlca.navigation.chart import Chart, ToLocal
from rlca.navigation.geojson import POLYGON, GeoJson, in_metres, parts_of, read_features
from rlca.sensing.frame import LocalFrame

_ROLES = {"operating_area": (POLYGON,), "keep_out": (POLYGON,)}


def load_area(source: str | Path | GeoJson, to_local: ToLocal, chart: Chart | None = None) -> Area:
    """A GeoJSON file's polygons. A feature is part of the operating area unless its `role` property is `keep_out`."""
    source = GeoJson.of(source)
    features = read_features(source, _ROLES)
    # Neighbours are joined as they were drawn, in degrees. Once projected, a sliver of shore could lie between them.
    operating = in_metres([shapely.union_all(parts_of(features, "operating_area"))], to_local)
    keep_out = in_metres(parts_of(features, "keep_out"), to_local)
    return Area(operating, keep_out, source.name, chart and chart.laid(to_local))


def lay_area(area: GeoJson | None, chart: Chart | None, frame: LocalFrame) -> Area | None:
    """The water that an area, a chart or both leave."""
    if area:
        water = load_area(area, frame.to_local, chart)
    elif chart:
        water = Area([], [], chart.name, chart.laid(frame.to_local))
    else:
        return None
    water.frame = frame
    return water


recent_area = lru_cache(maxsize=4)(lay_area)
"""Gives the same object again, with all that it has worked out, so that a new route does not wait for the water."""
