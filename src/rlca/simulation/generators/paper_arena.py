"""The paper's training ground (its section 5.1) and its test encounters (Figures 17 to 22), as scenarios.

The paper gives the arena's size, the boat's speed and course, and 360 starts on a circle. The rest is assumed.
"""

import math
from collections.abc import Sequence
from functools import cache
from typing import Annotated, Self

from pydantic import Field, model_validator

from rlca.documents import Document
from rlca.simulation.plane import compass, place, towards
from rlca.simulation.scenario import Scenario

STARTS = 360


class Meeting(Document):
    """An obstacle starts on a circle about a point of the leg, and gets there when the boat would."""

    fraction: float = Field(default=0.5, gt=0, lt=1, description="how far along the leg that point is")
    scatter_m: float = Field(default=0.0, ge=0, description="in training, the most that she is moved off that course")


class Arena(Document):
    """A square with a corner at the origin. The leg runs along its diagonal, on 045°."""

    size_m: float = Field(default=1000.0, gt=0)
    margin_m: float = Field(default=150.0, gt=0, description="from the start and the terminal to the nearest sides")
    speed_mps: float = Field(default=5.6, gt=0)
    circle_radius_m: float = Field(default=350.0, gt=0, description="for a meeting half-way; sets the obstacles' speed")
    obstacles: Annotated[tuple[Meeting, ...], Field(min_length=1, max_length=6)] = (Meeting(),)

    @model_validator(mode="after")
    def _has_a_leg(self) -> Self:
        if 2 * self.margin_m >= self.size_m:
            raise ValueError("margin_m must be less than half of size_m")
        return self

    @property
    def start(self) -> complex:
        return self.margin_m * (1 + 1j)

    @property
    def terminal(self) -> complex:
        return (self.size_m - self.margin_m) * (1 + 1j)

    @property
    def obstacle_speed_mps(self) -> float:
        return self.speed_mps * self.circle_radius_m / (abs(self.terminal - self.start) / 2)

    def scenario(self, name: str, angles_deg: Sequence[float], offsets_m: Sequence[float] | None = None) -> Scenario:
        """Each obstacle starts this far clockwise round her circle from dead ahead, moved this far to her starboard."""
        leg, targets = self.terminal - self.start, []
        for index, (meeting, angle_deg) in enumerate(zip(self.obstacles, angles_deg, strict=True)):
            course_deg = (compass(leg) + angle_deg + 180.0) % 360.0
            origin = self.start + meeting.fraction * leg
            origin -= towards(course_deg, 2 * meeting.fraction * self.circle_radius_m)
            origin += towards(course_deg + 90.0, 0.0 if offsets_m is None else offsets_m[index])
            motion = {"course_deg": course_deg, "speed_mps": self.obstacle_speed_mps}
            targets.append({"id": index + 1, **place(origin), **motion})
        own = {**place(self.start), "heading_deg": compass(leg), "speed_mps": self.speed_mps}
        return Scenario.model_validate({"name": name, "own": own, "route": [place(self.terminal)], "targets": targets})

    def angle_for(self, bearing_deg: float) -> float:
        """The start on the far side of the circle that the boat first sees at this bearing off its bow."""
        sine = math.sin(math.radians(bearing_deg)) * self.speed_mps / self.obstacle_speed_mps
        return bearing_deg + math.degrees(math.asin(sine))


@cache
def starts() -> list[Scenario]:
    """The 360 starts, 1° apart."""
    return [Arena().scenario(f"paper_{angle:03}", [angle]) for angle in range(STARTS)]


def single_encounters() -> list[Scenario]:
    """Figures 17 to 20: head-on, crossing from 15° and from 25°, and overtaking."""
    arena = Arena()
    angles_deg = 0.0, arena.angle_for(15.0), arena.angle_for(25.0), 180.0
    return [arena.scenario(f"paper_figures_{17 + index}", [angle]) for index, angle in enumerate(angles_deg)]


def double_encounters(arena: Arena) -> list[Scenario]:
    """Figure 21, a crossing ship and then one to overtake; and Figure 22, head-on and then a ship that is no danger."""
    return [
        arena.scenario("paper_figures_21", [arena.angle_for(25.0), 180.0]),
        arena.scenario("paper_figures_22", [0.0, 300.0], [0.0, 120.0]),
    ]
