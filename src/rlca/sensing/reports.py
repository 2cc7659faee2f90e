"""What the decoders make of sentences, and what other sources hand to fusion. None means unknown.

Directions are degrees clockwise from true north unless a field says otherwise.
"""

from dataclasses import dataclass
from enum import IntEnum
from typing import TypeAlias

from rlca.state import Status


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

    lat: float | None = None
    lon: float | None = None
    sog_mps: float | None = None
    cog_deg: float | None = None
    second_of_day: float | None = None
    sigma_m: float | None = None


@dataclass(slots=True)
class Heading:
    """Our own heading. A magnetic one is already corrected for deviation."""

    degrees: float
    magnetic: bool = False


@dataclass(slots=True)
class Variation:
    east_deg: float


@dataclass(slots=True)
class TurnRate:
    yaw_rate_radps: float


@dataclass(slots=True)
class Rudder:
    starboard_rad: float


@dataclass(slots=True)
class Autopilot:
    """What the steering gear's controller says of itself. `mode` is HTD's letter."""

    override: bool
    mode: str


@dataclass(slots=True)
class Date:
    """The date and time by GNSS, as Unix time."""

    utc_s: float


@dataclass(slots=True)
class AisPosition:
    mmsi: int
    kind: Kind
    lat: float
    lon: float
    sog_mps: float | None = None
    cog_deg: float | None = None
    heading_deg: float | None = None
    status: Status | None = None
    anchored: bool = False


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

    number: int
    lat: float | None = None
    lon: float | None = None
    range_m: float | None = None
    bearing_deg: float | None = None
    bearing_off_bow: bool = False
    speed_mps: float | None = None
    course_deg: float | None = None
    course_off_bow: bool = False
    relative_motion: bool = False
    tcpa_s: float | None = None
    sigma_m: float | None = None
    length_m: float | None = None
    status: Status = Status.POWER
    name: str | None = None
    lost: bool = False
    ghost: bool = False


Report: TypeAlias = Fix | Heading | Variation | TurnRate | Rudder | Autopilot | Date | AisPosition | AisStatic | Plot
