"""How the instruments are doing. Ages are of the last valid report, and infinite if there has been none."""

import math
from dataclasses import dataclass
from typing import Literal

from rlca.sensing.own_ship import STALE_S, HeadingSource
from rlca.sensing.tracking.measurements import CLASS_A_LOST_S
from rlca.units import DAY_S

GPS_ERA_S = 1024 * 7 * DAY_S
"""GPS counts weeks in ten bits, so an old receiver's date falls this far behind."""

_RECEIVER_SILENT_S = 35.0  # Some Class B transponders speak only when they transmit, every 30 s.


@dataclass(frozen=True)
class LinkHealth:
    """`age_s` is of any good sentence, `target_age_s` of a target's, and `receiver_age_s` of another sign of life from
    an AIS receiver, a radar or a detector."""

    name: str
    age_s: float = math.inf
    target_age_s: float = math.inf
    receiver_age_s: float = math.inf


@dataclass(frozen=True)
class Health:
    fix_age_s: float
    heading_age_s: float
    """Of a real compass, never of course over ground."""
    rudder_age_s: float
    heading_source: HeadingSource
    fixes: int
    headings: int
    rudders: int
    clock_jumps: int
    """Times that GNSS time stepped against the time of arrival, or that time ran back."""
    position_jumps: int
    date_error_s: float
    """The GNSS date less ours, if they differ by over a day. Ages never depend on it."""
    links: tuple[LinkHealth, ...]
    autopilot_age_s: float
    autopilot_override: bool
    autopilot_mode: str
    lost_ids: tuple[int, ...]
    """The lost tracks that could come near us, as of the last picture."""
    skipped: dict[str, int]
    silent_ships: int = 0
    """The ships in range that have all fallen silent together, as of the last picture."""
    ships_age_s: float = math.inf
    """Of the last report of any ship, as of the last picture."""

    @property
    def traffic(self) -> Literal["targets", "empty sea", "silent"]:
        """`empty sea` takes a receiver that shows that it is alive. Without one, no news is `silent`."""
        if any(link.target_age_s <= CLASS_A_LOST_S for link in self.links):
            return "targets"
        return "empty sea" if any(link.receiver_age_s <= _RECEIVER_SILENT_S for link in self.links) else "silent"

    def problems(self) -> list[str]:
        """What an operator should know, in plain words."""
        found = []
        if self.fix_age_s > STALE_S:
            found.append("no GNSS fix" if math.isinf(self.fix_age_s) else f"GNSS fix stale for {self.fix_age_s:.0f} s")
        if self.heading_source != "compass":
            found.append("no heading" if self.heading_source == "none" else "no compass: course over ground stands in")
        if self.date_error_s:
            rolled = abs(math.remainder(self.date_error_s, GPS_ERA_S)) < DAY_S
            cause = "a GPS week rollover" if rolled else "check both"
            found.append(f"the GNSS date is {self.date_error_s / DAY_S:+,.0f} days from this computer's: {cause}")
        if self.silent_ships:
            found.append(f"no ship in range has been heard for {self.ships_age_s:.0f} s")
        if self.lost_ids:
            found.append(f"lost and may come near: track {', '.join(map(str, self.lost_ids[:10]))}")
        return found
