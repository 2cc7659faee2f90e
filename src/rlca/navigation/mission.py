"""What the operator has asked the boat to do, and where."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np

from rlca.errors import InputError
from rlca.sensing.frame import LocalFrame
from rlca.state import Floats

if TYPE_CHECKING:
    from rlca.navigation.area import Area
    from rlca.navigation.chart import Chart
    from rlca.navigation.geojson import GeoJson


@dataclass(frozen=True, eq=False)
class Mission:
    """`route_deg` has rows of latitude and longitude. With `join`, a boat on its first leg does not turn back."""

    route_deg: Floats | None
    cruise_mps: float
    area_file: "str | GeoJson" = ""
    join: bool = False
    chart: "Chart | None" = None
    """From `load_chart`. It serves as the operating area, or narrows the one in `area_file`."""

    def checked(self) -> Self:
        """Refuse a bad speed, a bad area, and a route that leaves it. None of this needs a fix."""
        route_deg = self.route_deg
        if route_deg is not None and not (len(route_deg) and (np.abs(route_deg) <= (90, 180)).all()):
            raise InputError("a route needs at least one waypoint, and all of them on the Earth")
        if not 0 < self.cruise_mps < math.inf:
            raise InputError(f"a cruise speed of {self.cruise_mps} m/s")
        frame = None if route_deg is None else LocalFrame(*route_deg[0])
        if (area := self.area(frame)) and frame:
            area.check_route(self.route(frame))
        return self

    def route(self, frame: LocalFrame) -> Floats:
        """The waypoints, in metres."""
        assert self.route_deg is not None
        return np.column_stack(frame.to_local(*self.route_deg.T))

    def area(self, frame: LocalFrame | None) -> "Area | None":
        """The water that the area and the chart leave, in `frame`. With none, they are only read for their faults."""
        if not (self.area_file or self.chart):
            return None
        from rlca.navigation.area_file import load_area, recent_area

        if frame or self.chart:
            frame = frame or LocalFrame(*self.chart.origin)  # type: ignore[union-attr, misc]
            return recent_area(self.area_geojson, self.chart, frame)
        return load_area(self.area_file, lambda lat, lon: LocalFrame(lat[0], lon[0]).to_local(lat, lon))

    @cached_property
    def area_geojson(self) -> "GeoJson | None":
        """The area as it was first read, so that a file that changes under way does not move the shore."""
        from rlca.navigation.geojson import GeoJson

        return GeoJson.of(self.area_file) if self.area_file else None
