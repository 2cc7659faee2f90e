"""RLCA's own mission file. This is an edge: degrees of WGS 84, compass degrees and m/s."""

from pathlib import Path
from typing import Any, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from rlca import documents
from rlca.documents import Document
from rlca.errors import InputError
from rlca.navigation.leg_options import LegOptions
from rlca.navigation.route import MAX_WAYPOINTS, LatLon, Listed, Route, route_of
from rlca.sensing.frame import LocalFrame
from rlca.units import wrap_longitude, yaw_from_compass


class Position(Document):
    lat: float = Field(ge=-90, le=90)
    lon: float = Field(ge=-360, le=360)


class Survey(Document):
    corners: list[Position] = Field(min_length=3, max_length=1000)
    spacing_m: float = Field(ge=1, le=10_000)
    direction_deg: float | None = Field(default=None, ge=-360, le=360, description="default: the polygon's length")


class MissionLeg(LegOptions):
    """A waypoint, or a survey that stands for the waypoints of its lines."""

    lat: float | None = Field(default=None, ge=-90, le=90)
    lon: float | None = Field(default=None, ge=-360, le=360)
    survey: Survey | None = None

    @model_validator(mode="after")
    def _has_a_place(self) -> Self:
        if (self.lat is None, self.lon is None) != (bool(self.survey),) * 2:
            raise ValueError("needs lat and lon, or else a survey")
        if self.survey and self.hold_s:
            raise ValueError("a survey has no hold_s: add a waypoint after it")
        return self


class MissionFile(Document):
    format: Literal[1] = 1
    name: str = Field(default="", max_length=200, coerce_numbers_to_str=True)
    legs: list[MissionLeg] = Field(min_length=1, max_length=MAX_WAYPOINTS)
    home: Position | None = Field(default=None, description="default: where the boat was first engaged")
    return_home: bool = Field(default=False, description="after the last leg")


def read_mission(file: Path, content: Any) -> Route:
    mission = documents.validate(MissionFile, content, file)
    points: list[LatLon] = []
    options: list[LegOptions] = []
    for index, leg in enumerate(mission.legs):
        said = LegOptions(**{name: getattr(leg, name) for name in LegOptions.model_fields})
        if leg.survey:
            try:
                ends = _line_ends(leg.survey, points[-1] if points else None)
            except ValueError as error:
                raise InputError(f"{file}: legs[{index}].survey: {error}") from error
            points += ends
            options += [LegOptions(speed_mps=leg.speed_mps), said.model_copy(update={"line": True})] * (len(ends) // 2)
        elif leg.lat is not None and leg.lon is not None:
            points.append((leg.lat, leg.lon))
            options.append(said)
        if len(points) > MAX_WAYPOINTS:
            break
    home_deg = mission.home and (mission.home.lat, wrap_longitude(mission.home.lon))
    return route_of(file, Listed("", points, options), home_deg=home_deg, returns_home=mission.return_home)


def _line_ends(survey: Survey, before_deg: LatLon | None) -> list[LatLon]:
    from rlca.navigation.survey_lines import survey_lines

    lat, lon = np.array([(corner.lat, corner.lon) for corner in survey.corners]).T
    frame = LocalFrame(lat[0], lon[0])
    corners = np.column_stack(frame.to_local(lat, lon))
    if not np.abs(corners).max() < 1e5:
        raise ValueError("its corners are over 100 km apart")
    yaw_rad = None if survey.direction_deg is None else yaw_from_compass(survey.direction_deg)
    ends = survey_lines(corners, survey.spacing_m, yaw_rad, frame.to_local(*before_deg) if before_deg else (0, 0))
    lat, lon = frame.to_geodetic(*ends.T)
    return list(zip(lat.tolist(), lon.tolist(), strict=True))
