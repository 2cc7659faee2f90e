"""What a scenario holds. This is an edge: metres east and north, compass degrees and m/s."""

from typing import Literal

from pydantic import Field

from rlca.documents import Document


class Waypoint(Document):
    east_m: float
    north_m: float


class OwnShip(Waypoint):
    heading_deg: float
    speed_mps: float = Field(gt=0, description="through the water; also the cruise speed")


class Current(Document):
    towards_deg: float
    speed_mps: float = Field(ge=0)


class Target(Document):
    """A ship on a steady course, on a timed `track`, or steered along a `route` by the same policy as the boat."""

    id: int
    east_m: float = 0.0
    north_m: float = 0.0
    course_deg: float = 0.0
    speed_mps: float = Field(default=0.0, ge=0)
    length_m: float = Field(default=7.0, gt=0)
    status: Literal["power", "sailing", "fishing", "restricted"] = "power"
    name: str | None = None
    track: list[tuple[float, float, float]] | None = None
    route: list[Waypoint] | None = None


class Scenario(Document):
    format: Literal[1] = 1
    name: str = ""
    own: OwnShip
    route: list[Waypoint] = Field(min_length=1)
    current: Current | None = None
    targets: list[Target] = []
