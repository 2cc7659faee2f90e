"""What the operator has told the boat to do about her mission, and how far she has come with it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, fields
from enum import StrEnum
from typing import Any, Literal

from pydantic import Field

from rlca.documents import Document


class Task(StrEnum):
    ROUTE = "route"
    RESUME = "resume"  # The route, from where it was left before a restart.
    HOLD = "hold"
    HOME = "home"

    @property
    def is_route(self) -> bool:
        return self in (Task.ROUTE, Task.RESUME)


class Bookmark(Document):
    """All that it takes to go on with a mission. Places are latitude and longitude."""

    format: Literal[1] = 1
    mission: str = Field(description="the mission's digest")
    waypoint: int = Field(default=0, ge=0, description="the one being steered for, from 0")
    done_m: float = Field(default=0.0, ge=0, description="of the line that leads to it")
    held_s: float = Field(default=0.0, ge=0, description="of the hold there")
    gaps: tuple[tuple[int, float, float], ...] = Field(default=(), description="a line's waypoint, and metres along it")
    finished: bool = False
    start_deg: tuple[float, float] | None = Field(default=None, description="where the first leg started, once it has")
    launch_deg: tuple[float, float] | None = Field(default=None, description="where the boat was first engaged")


@dataclass(frozen=True, slots=True)
class Progress:
    """For reports and the console. `Progress.msg` describes each field."""

    task: str = Task.ROUTE.value
    activity: str = "transit"
    waypoint: int = 0
    waypoints: int = 0
    cross_track_m: float = math.nan
    off_station_m: float = math.nan
    hold_left_s: float = math.nan
    lines: int = 0
    lines_run: int = 0
    lines_m: float = 0.0
    covered_m: float = 0.0
    gaps: Sequence[float] = ()

    @property
    def is_holding(self) -> bool:
        return self.activity == "holding"

    def in_words(self) -> str:
        """As in "on the line to waypoint 4 of 12, 0.8 m to port; 1 of 6 lines run, 23% covered"."""
        side = f"{abs(self.cross_track_m):.1f} m to {'port' if self.cross_track_m < 0 else 'starboard'}"
        goal = "home" if self.task == Task.HOME else f"waypoint {self.waypoint} of {self.waypoints}"
        left = f", {self.hold_left_s:.0f} s left" if math.isfinite(self.hold_left_s) else ""
        doing = {
            "transit": f"making for {'the station' if self.task == Task.HOLD else goal}",
            "lead_in": f"leading in to the line to {goal}",
            "line": f"on the line to {goal}, {side}",
            "off_line": f"put off the line to {goal}, {side}",
            "holding": f"holding, {self.off_station_m:.0f} m from the station{left}",
        }[self.activity]
        if not self.lines:
            return doing
        gaps = len(self.gaps) // 4
        blocked = f", {gaps} {'gap' if gaps == 1 else 'gaps'} blocked" if gaps else ""
        covered = math.floor(100 * self.covered_m / max(self.lines_m, 1e-9) + 1e-6)
        return f"{doing}; {self.lines_run} of {self.lines} lines run, {covered}% covered{blocked}"


def to_progress(message: Any) -> Progress:
    """A message from a node of one's own may leave it empty."""
    values = {field.name: getattr(message, field.name) for field in fields(Progress)}
    values["gaps"] = [float(each) for each in message.gaps]
    return Progress(**values) if message.task else Progress()
