"""The water of a recorded run, cut down to go into a scenario."""

from typing import Any

import numpy as np
import shapely

from rlca.navigation.area import Area
from rlca.navigation.chart_geojson import as_geojson, chart_as_geojson
from rlca.simulation.waters import plane_at
from rlca.state import Records

_AROUND_M = 3000.0
_END_ROOM_M = 30.0


def run_that_ends_afloat_m(water: Area, corners: Records, run_m: float) -> float:
    """`run_m` along a route, or as much farther as it takes to be clear of land that its leg crosses."""
    along_m = np.append(0, np.abs(np.diff(corners)).cumsum())
    runs_m = np.arange(run_m, along_m[-1], _END_ROOM_M)
    ends = np.interp(runs_m, along_m, corners)
    points = shapely.points(ends.real, ends.imag)
    is_clear = shapely.contains(water.water, points) & ~shapely.dwithin(water.edge, points, _END_ROOM_M)
    return float(runs_m[is_clear].min(initial=max(run_m, along_m[-1])))


def water_fields(water: Area, start: complex, route: list[complex]) -> dict[str, Any]:
    """A scenario's `origin`, `area` and `chart`. `start` is its origin, and `route` is measured from there."""
    assert water.frame is not None
    lat, lon = (round(degrees, 7) for degrees in water.frame.to_geodetic(start.real, start.imag))
    plane, shift = plane_at(lat, lon), (start.real, start.imag)
    window = shapely.MultiPoint([(point.real, point.imag) for point in (0j, *route)]).buffer(_AROUND_M).envelope
    permitted = shapely.transform(water.permitted, lambda points: points - shift) & window
    fields = {"origin": {"lat": lat, "lon": lon}, "area": as_geojson([(permitted, {})], plane, "area")}
    if water.chart:
        fields["chart"] = chart_as_geojson(water.chart.moved(lambda points: points - shift).within(window), plane)
    return fields
