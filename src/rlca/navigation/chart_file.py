"""Opening a chart of any kind."""

from functools import lru_cache
from pathlib import Path

from rlca.navigation.chart import Chart
from rlca.navigation.chart_geojson import read_chart
from rlca.navigation.geojson import GeoJson
from rlca.vessel.description import Vessel

_read_once = lru_cache(maxsize=256)(read_chart)


def load_chart(source: str | Path | GeoJson, vessel: Vessel | None = None) -> Chart:
    """A GeoJSON chart. Asking again for the same gives the same object."""
    return _read_once(GeoJson.of(source))
