"""What the operator has asked the boat to do, and where."""

import hashlib
import json
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, Self

import numpy as np

from rlca import documents
from rlca.errors import InputError
from rlca.navigation.leg_options import PLAIN, LegOptions, as_survey, with_options
from rlca.navigation.legs import Kind, as_legs
from rlca.navigation.route import Fence, LatLon, Route
from rlca.sensing.frame import LocalFrame
from rlca.state import Floats, Records

if TYPE_CHECKING:
    from rlca.navigation.area import Area
    from rlca.navigation.chart import Chart
    from rlca.navigation.geojson import GeoJson
    from rlca.vessel.description import Vessel

AtEnd = Literal["hold", "stop"]


class _Legs(documents.Document):
    """What a message or a bag holds of a mission, besides its places and its speed."""

    format: Literal[1] = 1
    options: tuple[LegOptions, ...] = ()
    at_end: AtEnd = "stop"


@dataclass(frozen=True, eq=False)
class Mission:
    """`route_deg` has rows of latitude and longitude. With `join`, a boat on its first leg does not turn back."""

    route_deg: Floats | None
    cruise_mps: float
    area_file: "str | GeoJson" = ""
    join: bool = False
    chart: "Chart | None" = None
    """From `load_chart`. It serves as the operating area, or narrows the one in `area_file`."""
    options: Sequence[LegOptions] = ()
    """One for each waypoint, or none."""
    survey: bool = False
    at_end: AtEnd = "stop"
    """A simulated run ends on arrival. On the boat, the default is to hold."""
    home_deg: LatLon | None = None
    returns_home: bool = False
    home_mps: float | None = None
    holds_at_end: bool = False
    fences: Sequence[Fence] = ()

    def along(self, route: Route) -> Self:
        """With all that a route file says in place of the present route."""
        said = {name: value for name, value in vars(route).items() if name != "points_deg"}
        return replace(self, route_deg=route.points_deg, **said)

    def only(self, route_deg: Floats, options: Sequence[LegOptions], at_end: AtEnd) -> "Mission":
        """Just these legs, at the same speed in the same water."""
        area = self.area_geojson or ""
        return Mission(route_deg, self.cruise_mps, area, chart=self.chart, options=options, at_end=at_end)

    @property
    def legs_json(self) -> str:
        """The options and the ending, for `with_legs`."""
        options = [each.said for each in self.options]
        return json.dumps({"format": 1, "options": options if any(options) else [], "at_end": self.at_end})

    def with_legs(self, text: str) -> Self:
        """Empty text, as from an older bag, changes nothing. Other text says all, and so overrules `survey`."""
        try:
            content: Any = text and json.loads(text)
        except (ValueError, RecursionError) as error:
            raise InputError(f"legs: not JSON: {error}") from error
        return self._with(documents.validate(_Legs, content, "legs")) if text else self

    def _with(self, legs: _Legs) -> Self:
        return replace(self, options=legs.options, at_end=legs.at_end, survey=False)

    @cached_property
    def digest(self) -> str:
        """The same for missions in which a bookmark means the same."""
        places = b"" if self.route_deg is None else np.ascontiguousarray(self.route_deg, float).tobytes()
        kinds = [(row, each.line, each.hold_s) for row, each in enumerate(self.options) if each.line or each.hold_s]
        return hashlib.sha256(places + repr((kinds, self.survey, self.returns_home)).encode()).hexdigest()[:16]

    def checked(self, vessel: "Vessel | None" = None) -> Self:
        """Refuse a bad speed, a bad area, and a route that cannot be sailed in it. None of this needs a fix."""
        route_deg = self.route_deg
        if route_deg is not None and not (len(route_deg) and (np.abs(route_deg) <= (90, 180)).all()):
            raise InputError("a route needs at least one waypoint, and all of them on the Earth")
        if not 0 < self.cruise_mps < math.inf:
            raise InputError(f"a cruise speed of {self.cruise_mps} m/s")
        if self.options and (route_deg is None or len(self.options) != len(route_deg)):
            raise InputError("legs: needs options for each waypoint, or for none")
        frame = None if route_deg is None else LocalFrame(*route_deg[0])
        if (area := self.area(frame)) and frame:
            from rlca.navigation.planner import NoRouteError, check_route

            points = self.route(frame)
            try:
                check_route(area, points, vessel, self.cruise_mps)
            except NoRouteError as error:
                raise InputError(error.located(frame)) from error
            for row, each in enumerate(self.leg_options(frame, points[0])):
                if row and each.line and not is_clear(area, points[row - 1], points[row]):
                    raise InputError(f"{area.name}: the line from waypoint {row} to {row + 1} leaves the safe water")
            if self.home_deg and (objection := area.objection(*frame.to_local(*self.home_deg))):
                raise InputError(f"{area.name}: home is {objection}")
        return self

    def leg_options(self, frame: LocalFrame, start: Sequence[float]) -> list[LegOptions]:
        """Each waypoint's, for a boat that sets out from `start`, in metres."""
        points = self.route(frame)
        options = list(self.options or [PLAIN] * len(points))
        if not self.survey:
            return options
        area = self.area(frame)
        return as_survey(options, [start, *points.tolist()], is_clear(area, start, points[0]))

    def legs(self, frame: LocalFrame) -> Records:
        """LEG records. A hold at the end is one that never ends."""
        legs = with_options(as_legs(self.route(frame)), self.options)
        if self.at_end == "hold":
            if legs[-1]["kind"] != Kind.TRANSIT:
                legs = legs[[*range(len(legs)), -1]]
                legs[-1]["radius_m"] = 0.0
            legs[-1]["kind"], legs[-1]["duration_s"] = Kind.HOLD, math.inf
        return legs

    def route(self, frame: LocalFrame) -> Floats:
        """The waypoints, in metres."""
        assert self.route_deg is not None
        return np.column_stack(frame.to_local(*self.route_deg.T))

    def area(self, frame: LocalFrame | None) -> "Area | None":
        """The water that the area and the chart leave, in `frame`. With none, they are only read for their faults."""
        if not (self.area_file or self.fences or self.chart):
            return None
        from rlca.navigation.area_file import load_area, recent_area

        if frame or self.chart:
            frame = frame or LocalFrame(*self.chart.origin)  # type: ignore[union-attr, misc]
            return recent_area(self.area_geojson, self.chart, frame)
        return load_area(self.area_file, lambda lat, lon: LocalFrame(lat[0], lon[0]).to_local(lat, lon))

    @cached_property
    def area_geojson(self) -> "GeoJson | None":
        """Within the fences, and read once, so that a file that changes under way does not move the shore."""
        from rlca.navigation.geojson import GeoJson

        area = GeoJson.of(self.area_file) if self.area_file else None
        if not self.fences:
            return area
        from rlca.navigation.fences import fenced

        return fenced(area, self.fences)


def is_clear(area: "Area | None", start: Sequence[float], end: Sequence[float]) -> bool:
    """Whether the straight line between two places keeps to the water."""
    import shapely

    return area is None or bool(area.water.covers(shapely.LineString([start, end])))
