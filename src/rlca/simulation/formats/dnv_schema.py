"""What we read of DNV's traffic-situation JSON (maritime-schema 0.2), in its own units: degrees, knots and miles."""

from typing import Any

from pydantic import AliasChoices, AliasPath, ConfigDict, Field
from pydantic.alias_generators import to_camel

from rlca import documents
from rlca.simulation.scenario import MAX_TARGETS, MAX_WAYPOINTS


class _Part(documents.Document):
    """DNV's files hold much that has no bearing here, so unknown keys pass."""

    model_config = ConfigDict(alias_generator=to_camel, extra="ignore", coerce_numbers_to_str=True)


class Position(_Part):
    lat: float = Field(ge=-90, le=90)
    lon: float = Field(ge=-360, le=360)


class DnvLeg(_Part):
    sog: float | None = Field(
        default=None, ge=0, validation_alias=AliasChoices(AliasPath("data", "sog", "value"), "sog")
    )


class DnvWaypoint(_Part):
    position: Position
    turn_radius: float = Field(default=0.0, ge=0)
    leg: DnvLeg = DnvLeg()
    """The leg that ends here."""


class Initial(_Part):
    position: Position | None = None
    sog: float | None = Field(default=None, ge=0)
    cog: float | None = None
    heading: float | None = None
    nav_status: str = ""
    """AIS's words or its number."""


class Dimensions(_Part):
    length: float | None = None
    a: float = 0.0
    b: float = 0.0


class Static(_Part):
    name: str | None = None
    dimensions: Dimensions = Dimensions()
    path_type: str = "rtz"
    init_delay: float = Field(default=0.0, ge=0, le=1e6, description="seconds until she appears")


class Ship(_Part):
    initial: Initial = Initial()
    waypoints: list[DnvWaypoint] = Field(default=[], max_length=MAX_WAYPOINTS)
    static: Static = Static()


class Environment(_Part):
    current_speed: float = Field(default=0.0, ge=0, le=10, description="m/s")
    current_direction: float | None = Field(default=None, ge=0, le=360, description="towards")


class Situation(_Part):
    title: str = ""
    own_ship: Ship
    target_ships: list[Ship] = Field(default=[], max_length=MAX_TARGETS)
    environment: Environment = Environment()


def is_situation(content: Any) -> bool:
    """Whether a file's content is DNV's and not ours."""
    return isinstance(content, dict) and any(documents.bare(str(key)) in ("ownship", "targetships") for key in content)
