"""Fitting a recorded vessel's route to a chart. She may have gone where the boat cannot, or her fixes may stray."""

import math

import numpy as np
import shapely

from rlca.history.traffic import Traffic
from rlca.navigation.area import Area
from rlca.navigation.chart import Chart
from rlca.navigation.planner import shortest_m
from rlca.sensing.frame import LocalFrame
from rlca.state import Records

_ROOM_M = 20.0
_MOST_DETOUR = 3.0


def on_the_chart(encounters: Records, traffic: Traffic, chart: Chart) -> Records:
    """Those that took place within what the chart covers."""
    assert chart.origin is not None
    runs = (traffic.run(encounter["first"]) for encounter in encounters)
    fixes = [run[np.abs(run["time_s"] - at_s).argmin()] for run, at_s in zip(runs, encounters["time_s"], strict=True)]
    places = LocalFrame(*chart.origin).to_local(*(np.array([fix[key] for fix in fixes]) for key in ("lat", "lon")))
    return encounters[shapely.intersects_xy(chart.coverage, *places)]


def has_room(water: Area, point: complex) -> bool:
    """Whether the boat can start or turn here."""
    place = point.real, point.imag
    return water.contains(*place) and not shapely.dwithin(water.edge, shapely.Point(place), _ROOM_M)


def reachable(water: Area, start: complex, route: list[complex]) -> list[complex]:
    """The waypoints that the boat can reach, each from the last, with no long way round."""
    kept = [start]
    for point in route:
        if has_room(water, point):
            length_m = shortest_m(water, (kept[-1].real, kept[-1].imag), (point.real, point.imag))
            if math.isfinite(length_m) and length_m <= _MOST_DETOUR * abs(point - kept[-1]):
                kept.append(point)
    return kept[1:]
