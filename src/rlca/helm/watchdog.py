"""Monitors of the helm's inputs. Each one's `problem` is "" while all is well, else a phrase for the operator.

Times are seconds on one monotonic clock, passed in.
"""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median_high

_PERIODS = 4.5  # A wait that outlasts three lost reports.


class Input:
    """One stream of reports, which must be alive, valid and on rate. A lost report leaves its rate as it was."""

    _GAPS = 4
    _JITTER = 1.25
    _FLAW_HOLDS_S = 0.5
    _LEAST_SPAN_S = 0.9  # Two reports at 1 Hz give a rate.

    def __init__(self, name: str, timeout_s: float, least_hz: float = 0.0) -> None:
        self.name, self.timeout_s, self._least_hz = name, timeout_s, least_hz
        self._first_s = -math.inf
        self.heard_s = -math.inf
        """When the last report was made."""
        self._count, self._flaw, self._flawed_until_s = 0, "", -math.inf
        self._gaps_s: deque[float] = deque(maxlen=self._GAPS)

    def hear(self, made_s: float, count: int | None = None, flaw: str = "") -> None:
        """Note a report. `count` is the source's running total, where only some reports are passed on."""
        count = self._count + 1 if count is None else count
        if count == self._count or not math.isfinite(made_s):
            return
        if count < self._count or self.heard_s == -math.inf:
            self._first_s = made_s
            self._gaps_s.clear()
        else:
            self._gaps_s.append((made_s - self.heard_s) / (count - self._count))
        self.heard_s, self._count = made_s, count
        if flaw:
            self._flaw, self._flawed_until_s = flaw, math.inf
        else:  # A good report that comes before the watchdog looks must not hide a flawed one.
            self._flawed_until_s = min(self._flawed_until_s, made_s + self._FLAW_HOLDS_S)

    def problem(self, now_s: float, timeout_s: float | None = None) -> str:
        """Whether it is missing or flawed."""
        if now_s - self.heard_s > (timeout_s or self.timeout_s):
            return f"no {self.name}" if self.heard_s == -math.inf else f"{self.name} lost"
        return f"{self.name} {self._flaw}" if now_s < self._flawed_until_s else ""

    def slowness(self) -> str:
        if not self._least_hz:
            return ""
        if self.heard_s - self._first_s < self._LEAST_SPAN_S:
            return f"{self.name} only just heard"
        slow = len(self._gaps_s) > 1 and min(self._gaps_s) * self._least_hz > self._JITTER
        return f"{self.name} slower than {self._least_hz:g} Hz" if slow else ""

    def patience_s(self) -> float:
        """The timeout, stretched for a slow stream so that three reports may be lost."""
        if not (self._gaps_s and self._least_hz):
            return self.timeout_s
        return max(self.timeout_s, _PERIODS * min(*self._gaps_s, 1 / self._least_hz))


@dataclass(frozen=True)
class LinkTimes:
    """When an instrument link last carried anything, a target, and a receiver's word about itself."""

    name: str
    anything_s: float
    target_s: float
    receiver_s: float


class _Pulse:
    """Learns whether a source talks all the time, so that its silence means something."""

    _GAP_S, _RUN = 5.0, 3

    def __init__(self) -> None:
        self.last_s, self._run = -math.inf, 0
        self.patience_s = 0.0
        self._gaps_s: deque[float] = deque(maxlen=5)

    @property
    def steady(self) -> bool:
        return self._run >= self._RUN

    def hear(self, made_s: float) -> None:
        gap_s = made_s - self.last_s
        if gap_s > 0.5:  # Less is the same report seen again, or one of a burst.
            self._run = self._run + 1 if gap_s <= self._GAP_S or self.steady else 1
            self.last_s = made_s
            self._gaps_s.append(min(gap_s, self._GAP_S))
            self.patience_s = _PERIODS * median_high(self._gaps_s)


class TrafficWatch:
    """Tells a dead AIS or radar from an empty sea.

    Targets come and go, so they prove nothing by their absence. A receiver that talks about itself (VDO), or a link
    that carries other instruments too, has a pulse, and is dead soon after that stops. A link with only targets on
    it has none, and gets as long as the slowest AIS transmitter takes for three reports.

    Ships in range that all fall silent are an alarm. One may have switched off, but if several stay silent and no
    receiver speaks either, the boat is blind.
    """

    _BLIND_S = 60.0

    def __init__(self, timeout_s: float, quiet_timeout_s: float, named: str = "") -> None:
        """The `named` link is taken on the operator's word to have a receiver, before any target shows one."""
        self._timeout_s, self._quiet_timeout_s, self._named = timeout_s, quiet_timeout_s, named
        self._links: dict[str, tuple[_Pulse, _Pulse]] = {}
        self._latest: Sequence[LinkTimes] = ()
        self._silent_ships, self._ships_heard_s = 0, -math.inf

    def hear(self, links: Sequence[LinkTimes], silent_ships: int = 0, ships_heard_s: float = -math.inf) -> None:
        self._latest, self._silent_ships, self._ships_heard_s = links, silent_ships, ships_heard_s
        for link in links:
            if link.name not in self._links:
                self._links[link.name] = _Pulse(), _Pulse()
            receiver, others = self._links[link.name]
            receiver.hear(link.receiver_s)
            if link.anything_s > link.target_s + 1e-3:
                others.hear(link.anything_s)

    def problem(self, now_s: float) -> str:
        carriers = [
            link for link in self._latest if link.name == self._named or max(link.target_s, link.receiver_s) > -math.inf
        ]
        if not carriers:
            return "no traffic link: nothing from an AIS, a radar or a detector yet"
        for link in carriers:
            receiver, others = self._links[link.name]
            heard_s = max(link.target_s, link.receiver_s) if receiver.steady else link.anything_s
            pulse = receiver if receiver.steady else others
            if now_s - heard_s > (max(self._timeout_s, pulse.patience_s) if pulse.steady else self._quiet_timeout_s):
                return f"traffic link silent: {link.name}"
        blind = self._silent_ships > 1 and now_s - self._ships_heard_s > self._BLIND_S and not self._has_receiver()
        return "traffic link silent: no ship in range is heard any more" if blind else ""

    def alarm(self) -> str:
        suspect = self._silent_ships > 1 or (self._silent_ships and not self._has_receiver())
        return "all ships in range have fallen silent" if suspect else ""

    def _has_receiver(self) -> bool:
        """Whether one has spoken of itself well after the ships fell silent."""
        return any(link.receiver_s > self._ships_heard_s + self._timeout_s for link in self._latest)


class JumpWatch:
    """Notices a step in a value that should hold still. What was worked out before it cannot be trusted."""

    _SETTLE_S = 1.0

    def __init__(self, name: str, least_step: float, *, is_count: bool = False) -> None:
        self._name, self._least_step, self._is_count = name, least_step, is_count
        self._value, self._jumped_s = math.nan, -math.inf

    def hear(self, now_s: float, value: float) -> None:
        step, self._value = value - self._value, value
        if (step if self._is_count else abs(step)) >= self._least_step:  # A count falls when its node restarts.
            self._jumped_s = now_s

    def problem(self, now_s: float) -> str:
        return f"{self._name} jumped" if now_s - self._jumped_s < self._SETTLE_S else ""
