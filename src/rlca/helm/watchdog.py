"""Monitors of the helm's inputs. Each one's `problem` is "" while all is well, else a phrase for the operator.

Times are seconds on one monotonic clock, passed in.
"""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

from rlca.vessel.description import Vessel


class Input:
    """One stream of reports, which must be alive, valid and on rate."""

    _RATE_WINDOW_S = 4.0
    _LEAST_SPAN_S = 0.9  # Two reports at 1 Hz give a rate.

    def __init__(self, name: str, timeout_s: float, least_hz: float = 0.0) -> None:
        self.name, self.timeout_s, self.least_hz = name, timeout_s, least_hz
        self._reports: deque[tuple[float, int]] = deque()
        self._flaw = ""

    @property
    def heard_s(self) -> float:
        """When the last report was made."""
        return self._reports[-1][0] if self._reports else -math.inf

    def hear(self, made_s: float, count: int | None = None, flaw: str = "") -> None:
        """Note a report. `count` is the source's running total, where only some reports are passed on."""
        reports = self._reports
        last_count = reports[-1][1] if reports else 0
        count = last_count + 1 if count is None else count
        if count == last_count or not math.isfinite(made_s):
            return
        if count < last_count or made_s - self.heard_s > self.timeout_s:
            reports.clear()
        reports.append((made_s, count))
        while made_s - reports[0][0] > self._RATE_WINDOW_S:
            reports.popleft()
        self._flaw = flaw

    def problem(self, now_s: float) -> str:
        if not self._reports:
            return f"no {self.name}"
        (first_s, first_count), (last_s, last_count) = self._reports[0], self._reports[-1]
        if now_s - last_s > self.timeout_s:
            return f"{self.name} lost"
        if self._flaw:
            return f"{self.name} {self._flaw}"
        if self.least_hz:
            if last_s - first_s < self._LEAST_SPAN_S:
                return f"{self.name} only just heard"
            if (last_count - first_count) / (last_s - first_s) < self.least_hz:
                return f"{self.name} slower than {self.least_hz:g} Hz"
        return ""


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

    @property
    def steady(self) -> bool:
        return self._run >= self._RUN

    def hear(self, made_s: float) -> None:
        gap_s = made_s - self.last_s
        if gap_s > 0.5:  # Less is the same report seen again, or one of a burst.
            self._run = self._run + 1 if gap_s <= self._GAP_S or self.steady else 1
            self.last_s = made_s


class TrafficWatch:
    """Tells a dead AIS or radar from an empty sea.

    Targets come and go, so they prove nothing by their absence. A receiver that talks about itself (VDO), or a link
    that carries other instruments too, has a pulse, and is dead soon after that stops. A link with only targets on
    it has none, and gets as long as the slowest AIS transmitter takes.
    """

    def __init__(self, timeout_s: float, quiet_timeout_s: float, named: str = "") -> None:
        """The `named` link is taken on the operator's word to have a receiver, before any target shows one."""
        self._timeout_s, self._quiet_timeout_s, self._named = timeout_s, quiet_timeout_s, named
        self._links: dict[str, tuple[_Pulse, _Pulse]] = {}
        self._latest: Sequence[LinkTimes] = ()

    def hear(self, links: Sequence[LinkTimes]) -> None:
        self._latest = links
        for link in links:
            receiver, others = self._links.setdefault(link.name, (_Pulse(), _Pulse()))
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
            if now_s - heard_s > (self._timeout_s if receiver.steady or others.steady else self._quiet_timeout_s):
                return f"traffic link silent: {link.name}"
        return ""


class Follower:
    """Checks that a measurement keeps within a tolerance of what was ordered in the last `delay_s`."""

    def __init__(self, complaint: str, delay_s: float, below: float, above: float, patience_s: float) -> None:
        self._complaint, self._delay_s, self._patience_s = complaint, delay_s, patience_s
        self._below, self._above = below, above
        self._orders: deque[tuple[float, float]] = deque()
        self._astray_since_s = math.inf

    def reset(self) -> None:
        self._orders.clear()
        self._astray_since_s = math.inf

    def hear(self, now_s: float, order: float, measured: float) -> None:
        self._orders.append((now_s, order))
        while now_s - self._orders[0][0] > self._delay_s:
            self._orders.popleft()
        values = [value for _, value in self._orders]
        astray = measured < min(values) - self._below or measured > max(values) + self._above
        self._astray_since_s = min(self._astray_since_s, now_s) if astray else math.inf

    def problem(self, now_s: float) -> str:
        return self._complaint if now_s - self._astray_since_s >= self._patience_s else ""


def rudder_follower(vessel: Vessel, tolerance_rad: float, patience_s: float, extra_delay_s: float) -> Follower:
    """Orders never outrun the gear's rate, so the rudder trails them only by its lag and its sensor's period."""
    delay_s = 1.2 + 2 * vessel.rudder_lag_s + extra_delay_s
    return Follower("rudder not following its order", delay_s, tolerance_rad, tolerance_rad, patience_s)


def speed_follower(vessel: Vessel, tolerance_mps: float) -> Follower:
    """Only too much speed is a fault: avoidance may be counting on slowing down."""
    lag_s = vessel.speed_lag_s
    return Follower("speed not following its order", 2 * lag_s, math.inf, tolerance_mps, lag_s)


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
