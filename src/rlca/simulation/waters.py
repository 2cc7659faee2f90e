"""A scenario's area and chart: on its plane, and as files for a boat."""

import math
from functools import lru_cache
from itertools import pairwise
from pathlib import Path

from rlca.navigation.area import Area
from rlca.navigation.area_file import lay_area
from rlca.navigation.chart import Chart
from rlca.navigation.chart_file import load_chart
from rlca.navigation.geojson_text import GeoJson
from rlca.navigation.planner import shortest_m
from rlca.sensing.frame import LocalFrame
from rlca.simulation.scenario import Scenario
from rlca.vessel.description import Vessel

lay_once = lru_cache(maxsize=128)(lay_area)


@lru_cache(maxsize=128)
def plane_at(lat: float, lon: float) -> LocalFrame:
    """The plane of a scenario that has this origin."""
    return LocalFrame(lat, lon, "aeqd")


def chart_of(scenario: Scenario, vessel: Vessel | None = None) -> Chart | None:
    chart = scenario.chart
    return load_chart(chart, vessel) if isinstance(chart, str | GeoJson) else chart


def with_chart(scenario: Scenario, vessel: Vessel) -> Scenario:
    """With its S-57 cells read for a vessel's depth and height. It then needs no file, so any worker can sail it."""
    if not isinstance(scenario.chart, str):
        return scenario
    return scenario.model_copy(update={"chart": chart_of(scenario, vessel)})


def water_of(scenario: Scenario) -> Area | None:
    """Scenarios that have the same origin, area and chart get the same object."""
    if scenario.origin is None or not (scenario.area or scenario.chart):
        return None
    area = GeoJson.of(scenario.area) if scenario.area else None
    return lay_once(area, chart_of(scenario), plane_at(scenario.origin.lat, scenario.origin.lon))


def length_by_water_m(scenario: Scenario, corners: list[tuple[float, float]]) -> float:
    """Of the shortest way through `corners` that keeps 15 m off every danger. A leg with none counts as straight."""
    water = water_of(scenario)
    return sum(_leg_m(water, start, goal) for start, goal in pairwise(corners))


@lru_cache(maxsize=4096)
def _leg_m(water: Area, start: tuple[float, float], goal: tuple[float, float]) -> float:
    length_m = shortest_m(water, start, goal)
    return length_m if math.isfinite(length_m) else math.dist(start, goal)


def as_argument(source: GeoJson | Chart | str | None, file: Path) -> str:
    """A scenario's area or chart as the boat takes it: a path, or "". GeoJSON that is no file yet goes into `file`."""
    if isinstance(source, GeoJson) and not Path(source.name).is_absolute():
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(source.text, encoding="utf-8")
        return str(file.absolute())
    return source.name if isinstance(source, GeoJson | Chart) else source or ""
