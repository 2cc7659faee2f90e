"""What fusion knows at one moment."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from rlca.state import Record, Records

if TYPE_CHECKING:  # Nodes that only pass identities on need not load pyproj.
    from rlca.sensing.frame import LocalFrame


class Identity(NamedTuple):
    """Who a track is, as far as is known. `radar_id` is the number that a radar or a detector gives her."""

    mmsi: int | None = None
    radar_id: int | None = None
    name: str | None = None
    length_assumed: bool = False


class Readings(NamedTuple):
    """Our own instruments' latest values, in true degrees, unsmoothed. None is unknown or stale."""

    heading_deg: float | None = None
    cog_deg: float | None = None
    sog_mps: float | None = None
    fix_age_s: float | None = None


@dataclass(frozen=True)
class Picture:
    """Our own state (None before the first fix) and every target's TRACK, predicted to `time_s`.

    `identities` is by track id. Later pictures share it until it changes, so do not write to it. `reported` has a
    REPORTED for each track. `distress` has a line for each beacon that is calling for help.
    """

    time_s: float
    own: Record | None
    tracks: Records
    identities: dict[int, Identity]
    frame: "LocalFrame | None" = None
    reported: Records | None = None
    readings: Readings = field(default_factory=Readings)
    distress: tuple[str, ...] = ()
