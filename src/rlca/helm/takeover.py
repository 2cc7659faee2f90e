"""Who has the rudder besides us: a person, or gear that has stopped listening."""

import math

from rlca.helm.gear.htc import HEADING_MODE, MANUAL_MODE, RUDDER_MODE, TRACK_MODE
from rlca.helm.gear.link import Takes

HOLDS_S = 4.5
"""How long a signal stands without being repeated."""
_MODE_CHANGE_S = 2.0  # For an autopilot to take our first order and report its new mode.
_GEAR_TIMEOUT_S = 0.9  # After such a gap in our orders, gear may drop out by itself.


class Takeover:
    """An override is a person's own word. An NMEA autopilot's mode is less: it also changes when orders stop."""

    def __init__(self, takes: Takes) -> None:
        by_rudder, by_heading = {RUDDER_MODE}, {HEADING_MODE, TRACK_MODE}
        self._obeying = {Takes.RUDDER: by_rudder, Takes.HEADING: by_heading}.get(takes, by_rudder | by_heading)
        self.dropped_out = f"the autopilot is not in {'heading or track' if takes is Takes.HEADING else 'rudder'} mode"
        self._overrides: dict[str, float] = {}
        self._mode, self._mode_s = "", -math.inf
        self.stop_sending()

    def stop_sending(self) -> None:
        self._first_order_s, self._last_order_s, self._lapse_s = math.inf, math.inf, -math.inf
        self._obeyed = False

    def note_order(self, now_s: float) -> None:
        if now_s - self._last_order_s > _GEAR_TIMEOUT_S:
            self._lapse_s = now_s
        self._first_order_s, self._last_order_s = min(self._first_order_s, now_s), now_s

    def see_override(self, source: str, active: bool, now_s: float) -> None:
        self._overrides[source] = now_s if active else -math.inf

    def see_mode(self, mode: str, said_s: float) -> None:
        """The steering mode in an HTD."""
        self._mode, self._mode_s = mode, said_s
        self._obeyed |= mode in self._obeying and said_s > self._first_order_s

    def overrides(self, now_s: float) -> list[str]:
        """The sources that say that a person has the helm."""
        return [source for source, seen_s in self._overrides.items() if now_s - seen_s < HOLDS_S]

    def out_of_mode(self, now_s: float) -> bool:
        """An autopilot may start to obey only on our first order, so another mode counts only after that."""
        if self._mode in (*self._obeying, "") or now_s - self._mode_s > HOLDS_S:
            return False
        return self._obeyed or self._mode_s - self._first_order_s > _MODE_CHANGE_S

    def switched_by_hand(self, now_s: float) -> bool:
        """Whether it went to manual steering while it was obeying an unbroken run of orders."""
        unbroken = now_s - self._last_order_s <= _GEAR_TIMEOUT_S and now_s - self._lapse_s > HOLDS_S
        return self._mode == MANUAL_MODE and self._obeyed and unbroken
