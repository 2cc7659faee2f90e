"""What the decoders make of sentences, and what other sources hand to fusion. None means unknown.

Directions are degrees clockwise from true north unless a field says otherwise.
"""

import math
from dataclasses import dataclass
from enum import IntEnum
from typing import Annotated, Literal, TypeAlias

from pydantic import AfterValidator, Field

from rlca.state import Status

# These ranges are checked where reports come from outside: see `proprietary`.
Latitude = Annotated[float, Field(ge=-90, le=90)]
Longitude = Annotated[float, Field(ge=-360, le=360), AfterValidator(lambda lon: math.remainder(lon, 360))]
Direction = Annotated[float, Field(ge=-360, le=360)]
Speed = Annotated[float, Field(ge=0, le=200)]
Distance = Annotated[float, Field(ge=0, le=1e6)]


class Skipped(Exception):
    """An input that cannot be used. The message is the reason under which it is counted."""


class Kind(IntEnum):
    """What a target's reports come from."""

    CLASS_A = 0
    CLASS_B = 1
    LONG_RANGE = 2  # AIS type 27, good to a tenth of a minute of arc.
    AID = 3  # An aid to navigation.
    PLOT = 4  # Radar, or a user's detector.


@dataclass(slots=True)
class Fix:
    """Our own position, our velocity over ground, or both."""

    lat: Latitude | None = None
    lon: Longitude | None = None
    sog_mps: Speed | None = None
    cog_deg: Direction | None = None
    second_of_day: Annotated[float, Field(ge=0, le=86401)] | None = None


@dataclass(slots=True)
class Heading:
    """Our own heading. A magnetic one is already corrected for deviation."""

    degrees: Direction
    magnetic: bool = False


@dataclass(slots=True)
class Variation:
    east_deg: float


@dataclass(slots=True)
class TurnRate:
    yaw_rate_radps: Annotated[float, Field(ge=-20, le=20)]


@dataclass(slots=True)
class WaterSpeed:
    """A speed log's reading."""

    ahead_mps: float


@dataclass(slots=True)
class Rudder:
    starboard_rad: float


@dataclass(slots=True)
class AutopilotStatus:
    """What the steering gear's controller says of itself. `mode` is HTD's letter."""

    override: bool
    mode: str


@dataclass(slots=True)
class Date:
    """The date and time by GNSS, as Unix time."""

    utc_s: float


@dataclass(slots=True)
class AisPosition:
    """`second` is that of the UTC minute in which it was made. A `repeated` one came by way of a repeater."""

    mmsi: int
    kind: Kind
    lat: Latitude
    lon: Longitude
    sog_mps: Speed | None = None
    cog_deg: Direction | None = None
    heading_deg: float | None = None
    status: Status | None = None
    anchored: bool = False
    second: int | None = None
    repeated: bool = False
    yaw_rate_radps: float | None = None


@dataclass(slots=True)
class Beacon:
    """A distress beacon's state. Unless it is `stated`, it is only what the report suggests."""

    mmsi: int
    state: Literal["active", "test", "off"]
    stated: bool


@dataclass(slots=True)
class AisStatic:
    """A ship's particulars. The offsets lead from her antenna to her centre."""

    mmsi: int
    name: str | None = None
    length_m: float | None = None
    ahead_m: float = 0.0
    starboard_m: float = 0.0
    status: Status | None = None


@dataclass(slots=True)
class Plot:
    """A target that a radar or a detector follows under `number`: at `lat` and `lon`, or at a range and bearing.

    With `relative_motion`, speed and course are those of its motion relative to us. `sigma_m` replaces the radar's
    noise figures. A `ghost` is a virtual ship, and is never merged with a real one.
    """

    number: Annotated[int, Field(ge=0, lt=2**31)]
    lat: Latitude | None = None
    lon: Longitude | None = None
    range_m: Distance | None = None
    bearing_deg: Direction | None = None
    bearing_off_bow: bool = False
    speed_mps: Speed | None = None
    course_deg: Direction | None = None
    course_off_bow: bool = False
    relative_motion: bool = False
    tcpa_s: Annotated[float, Field(ge=-1e8, le=1e8)] | None = None
    sigma_m: Annotated[float, Field(ge=0.01, le=1e4)] | None = None
    length_m: Annotated[float, Field(gt=0, le=1e3)] | None = None
    status: Status = Status.POWER
    name: str | None = None
    lost: bool = False
    ghost: bool = False


@dataclass(slots=True)
class Listening:
    """A detector's sign of life, which it gives even when it sees nothing."""


AisReport: TypeAlias = AisPosition | AisStatic | Beacon
Report: TypeAlias = (
    Fix | Heading | Variation | TurnRate | WaterSpeed | Rudder | AutopilotStatus | Date | AisReport | Plot | Listening
)
