"""What a scenario holds. This is an edge: metres east and north, compass degrees and m/s."""

import json
import math
from collections.abc import Callable
from itertools import pairwise
from typing import Annotated, Any, Literal, Self

from pydantic import Field, PlainSerializer, PlainValidator, ValidationInfo, field_validator, model_validator

from rlca.documents import Document
from rlca.navigation.geojson_text import GeoJson
from rlca.navigation.leg_options import LegOptions

ARRIVAL_RADIUS_M = 30.0
LEAD_IN_S = 60.0
"""What each line adds to the direct time, for the turn on to it."""
MAX_TARGETS = 5_000
MAX_WAYPOINTS = 10_000
MAX_TRACK_POINTS = 200_000
MAX_DIRECT_TIME_S = 48 * 3600
MAX_SPEED_MPS = 100.0
MAX_STEERED = 100
MAX_TARGET_HOURS = 10_000

Metres = Annotated[float, Field(ge=-1e7, le=1e7)]
Degrees = Annotated[float, Field(ge=-720, le=720)]
Seconds = Annotated[float, Field(ge=-1e7, le=1e7)]
Name = Annotated[str, Field(max_length=200, coerce_numbers_to_str=True)]


def _as_source(content: Any, info: ValidationInfo) -> str | GeoJson:
    if isinstance(content, dict):
        return GeoJson.holding(content, str(info.field_name))
    if isinstance(content, GeoJson) or (isinstance(content, str) and content.strip() and content.isprintable()):
        return content
    raise ValueError("should be a path, or GeoJSON")


def _as_written(source: Any) -> Any:
    return json.loads(source.text) if isinstance(source, GeoJson) else getattr(source, "name", source)


Source = Annotated[Any, PlainValidator(_as_source), PlainSerializer(_as_written)]
"""A path or GeoJSON. `waters.with_chart` puts the Chart that was read in place of a path to S-57 cells."""


class Origin(Document):
    """Where east and north are zero, on an azimuthal equidistant plane of WGS 84."""

    lat: float = Field(ge=-90, le=90)
    lon: float = Field(ge=-360, le=360)


class Place(Document):
    east_m: Metres
    north_m: Metres


class Waypoint(LegOptions, Place):
    """A place, and what is wanted of the leg that leads to it."""


class OwnShip(Place):
    heading_deg: Degrees
    speed_mps: float = Field(gt=0, le=50, description="through the water; also the cruise speed")


class Current(Document):
    towards_deg: Degrees
    speed_mps: float = Field(ge=0, le=10)


class Wind(Document):
    from_deg: Degrees
    speed_mps: float = Field(ge=0, le=40, description="the mean, over the water")


class Waves(Document):
    """The sea state, as the boat feels it."""

    yaw_deg: float = Field(ge=0, le=20, description="the σ of the bow's swing")
    period_s: float = Field(default=4.0, ge=1, le=30)


class Helmsman(Document):
    """How a target on a steady course reacts to the boat."""

    turn_deg: float = Field(ge=-180, le=180, description="her alteration, positive to starboard")
    tcpa_s: float = Field(gt=0, le=3600, description="how long before the closest point she makes it")
    dcpa_m: float = Field(default=60.0, gt=0, le=10_000, description="how near the boat must be due to pass")

    @property
    def habit(self) -> tuple[float, float, float]:
        return -math.radians(self.turn_deg), self.tcpa_s, self.dcpa_m


class Target(Document):
    """A ship on a steady course, on a timed `track`, or steered along a `route` by the same policy as the boat."""

    id: int = Field(gt=0, lt=10**9)
    east_m: Metres = 0.0
    north_m: Metres = 0.0
    course_deg: Degrees = 0.0
    speed_mps: float = Field(default=0.0, ge=0, le=MAX_SPEED_MPS)
    heading_deg: Degrees | None = Field(default=None, description="how she lies while at rest")
    length_m: float = Field(default=7.0, gt=0, le=1000)
    status: Literal["power", "sailing", "fishing", "restricted", "towing", "person", "mark"] = "power"
    name: Name | None = None
    track: list[tuple[Seconds, Metres, Metres]] | None = Field(default=None, min_length=1, max_length=MAX_TRACK_POINTS)
    route: list[Waypoint] | None = Field(default=None, min_length=1, max_length=MAX_WAYPOINTS)
    helmsman: Helmsman | None = None

    @field_validator("status", mode="before")
    @classmethod
    def _any_case(cls, status: Any) -> Any:
        if not isinstance(status, str):
            return status
        return "mark" if status.lower() in ("buoy", "beacon", "aid") else status.lower()

    @field_validator("track")
    @classmethod
    def _times_rise(cls, track: list[tuple[float, float, float]] | None) -> list[tuple[float, float, float]] | None:
        for row, (earlier, later) in enumerate(pairwise(track or ()), 1):
            if later[0] <= earlier[0]:
                raise ValueError(f"times must rise, but row [{row}] has {later[0]:g} s after {earlier[0]:g} s")
        return track

    @model_validator(mode="after")
    def _moves_one_way(self) -> Self:
        if self.track and self.route:
            raise ValueError("has both a track and a route: give one")
        if self.helmsman and (self.track or self.route):
            raise ValueError("a helmsman needs a steady course, and no track or route")
        if not self.track:
            for field in ("east_m", "north_m"):
                if field not in self.model_fields_set:
                    raise ValueError(f"{field} is required of a target without a track")
        if not all(leg.is_plain for leg in self.route or ()):
            raise ValueError("route: a target's waypoints are places only")
        if self.route and not self.speed_mps:
            raise ValueError("speed_mps must be above 0 for a target with a route")
        return self


class Scenario(Document):
    format: Literal[1] = 1
    name: Name = ""
    description: str = Field(default="", max_length=10_000)
    own: OwnShip
    route: list[Waypoint] = Field(min_length=1, max_length=MAX_WAYPOINTS)
    origin: Origin | None = None
    area: Source | None = Field(default=None, description="the operating area and keep-out polygons")
    chart: Source | None = None
    current: Current | None = None
    wind: Wind | None = None
    waves: Waves | None = None
    hull: Literal["norrbin", "outboard"] | None = Field(default=None, description="wind or waves imply the outboard")
    visibility: Literal["good", "restricted"] = "good"
    targets: list[Target] = Field(default_factory=list, max_length=MAX_TARGETS)

    @field_validator("targets")
    @classmethod
    def _ids_differ_and_few_are_steered(cls, targets: list[Target]) -> list[Target]:
        first_use: dict[int, int] = {}
        for index, target in enumerate(targets):
            if first_use.setdefault(target.id, index) != index:
                raise ValueError(f"id {target.id} is used by both [{first_use[target.id]}] and [{index}]")
        if sum(bool(target.route) for target in targets) > MAX_STEERED:
            raise ValueError(f"more than the limit of {MAX_STEERED} have a route")
        return targets

    @field_validator("hull", "visibility", mode="before")
    @classmethod
    def _any_case(cls, word: Any) -> Any:
        return word.lower() if isinstance(word, str) else word

    @model_validator(mode="after")
    def _can_be_sailed(self) -> Self:
        if self.hull == "norrbin" and (self.wind or self.waves):
            raise ValueError("hull: the norrbin hull feels no wind or waves: say outboard, or leave it out")
        if (self.area or self.chart) and not self.origin:
            raise ValueError("origin: is required with an area or a chart, to say where east and north are zero")
        if _direct_time_s(self.own, self.route) <= 0:
            raise ValueError(f"route: must be longer than the arrival radius of {ARRIVAL_RADIUS_M:g} m")
        times_s = {"route": _direct_time_s(self.own, self.route)} | {
            f"targets[{index}].route": _direct_time_s(target, target.route)
            for index, target in enumerate(self.targets)
            if target.route
        }
        for field, time_s in times_s.items():
            if time_s > MAX_DIRECT_TIME_S:
                raise ValueError(
                    f"{field}: takes {time_s / 3600:.3g} h, over the limit of {MAX_DIRECT_TIME_S // 3600} h"
                )
        if len(self.targets) * sum(times_s.values()) > MAX_TARGET_HOURS * 3600:
            raise ValueError(f"targets: their number times all routes' hours is over the limit of {MAX_TARGET_HOURS:,}")
        return self

    def in_visibility(self, visibility: str) -> Self:
        """As it is sailed and judged when the operator says this of the visibility."""
        return self if visibility == "good" else self.model_copy(update={"visibility": visibility})

    @property
    def direct_time_s(self) -> float:
        """The time to arrive along the route at its speeds, in still water, with its holds and lead-ins."""
        return self.sailing_time_s(self.own, self.route)

    def sailing_time_s(self, boat: OwnShip | Target, route: list[Waypoint]) -> float:
        """The time for a boat to arrive by way of each waypoint, and by the shortest way round any land."""
        if not (self.area or self.chart):
            return _direct_time_s(boat, route)
        from rlca.simulation.waters import length_by_water_m

        return _direct_time_s(boat, route, lambda start, goal: length_by_water_m(self, [start, goal]))

    @property
    def time_limit_s(self) -> float:
        """When a run that has not arrived ends."""
        return time_limit_s(self.direct_time_s)


def _direct_time_s(
    boat: OwnShip | Target, route: list[Waypoint], length_m: Callable[[Any, Any], float] = math.dist
) -> float:
    corners = [(boat.east_m, boat.north_m), *((corner.east_m, corner.north_m) for corner in route)]
    lengths_m = list(map(length_m, corners, corners[1:]))
    time_s = (sum(lengths_m) - ARRIVAL_RADIUS_M) / boat.speed_mps
    for leg, leg_m in zip(route, lengths_m, strict=True):
        if not leg.is_plain:
            time_s += leg_m / min(leg.speed_mps or math.inf, boat.speed_mps) - leg_m / boat.speed_mps
            time_s += (leg.hold_s or 0.0) + LEAD_IN_S * leg.line
    return time_s


def time_limit_s(direct_time_s: float) -> float:
    """The time allowed for a route that takes `direct_time_s` with no traffic."""
    return 2 * direct_time_s + 120
