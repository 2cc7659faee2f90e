"""One GNSS sentence keeps a log's clock. Others may be in local time, in GPS time or simply wrong."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from rlca.units import DAY_S

GNSS = ("RMC", "ZDA", "GGA", "GNS", "GLL")
"""The sentences that tell the time, the most trusted first."""

DISORDER_S = 3
"""How far out of order one boat's instruments may be."""

LOOK_AHEAD_LINES = 20_000
_ZONE_S = 900  # Every time zone is a whole number of quarter hours.
_FROZEN_READINGS = 20


class Reading(NamedTuple):
    source: str
    seconds: float  # Unix time if dated, else since midnight.
    dated: bool
    talker: str = ""

    @property
    def clock(self) -> str:
        return self.talker + self.source


Timed = tuple[str, Reading | None]


def choose_keeper(readings: Iterable[Reading]) -> str:
    """The best clock among GNSS readings: one that runs, then one with a date, then by its sentence."""
    by_clock = defaultdict(list)
    for reading in readings:
        by_clock[reading.clock].append(reading)

    def merit(clock: str) -> tuple[bool, bool, int, int]:
        own = by_clock[clock]
        ticks = len({reading.seconds for reading in own})
        runs = ticks > 1 or len(own) < _FROZEN_READINGS
        return runs, any(reading.dated for reading in own), -GNSS.index(own[0].source), ticks

    return max(by_clock, key=merit)


def kept_by(keeper: str, lines: Iterable[Timed]) -> Iterator[Timed]:
    """The lines with every other clock set to the keeper's, so that they fill in where it is slow or silent."""
    leads_s: dict[str, float] = {}
    waiting: list[Timed] = []
    last_s = None
    for line, found in lines:
        reading = found if found and found.source in GNSS else None
        if reading and reading.clock == keeper:
            yield from _between(waiting, last_s, reading.seconds, leads_s)
            yield line, reading
            waiting, last_s = [], reading.seconds
            continue
        waiting.append((line, reading))
        if len(waiting) >= LOOK_AHEAD_LINES:
            yield from _between(waiting, last_s, None, leads_s)
            waiting = []
    yield from _between(waiting, last_s, None, leads_s)


def _between(lines: list[Timed], start_s: float | None, end_s: float | None, leads_s: dict[str, float]) -> list[Timed]:
    """Lines that came between two of the keeper's times. A clock that does not fit there has its lead measured."""
    if start_s is None and end_s is not None:
        for last in {reading.clock: reading for _, reading in lines if reading}.values():
            leads_s[last.clock] = _lead_s(last, end_s)
    timed: list[Timed] = []
    for line, found in lines:
        reading = found
        if found and start_s is not None:
            lead_s = _lead_s(found, start_s)
            if end_s is None:
                if lead_s and not lead_s % _ZONE_S:
                    leads_s.setdefault(found.clock, lead_s)
            elif (span_s := math.remainder(end_s - start_s, DAY_S)) < 0:
                reading = None
            elif not 0 <= (found.seconds - leads_s.setdefault(found.clock, 0.0) - start_s) % DAY_S <= span_s:
                leads_s[found.clock], reading = lead_s, None
        if reading and reading.clock in leads_s:
            reading = reading._replace(seconds=(reading.seconds - leads_s[reading.clock]) % DAY_S, dated=False)
        timed.append((line, reading))
    return timed


def _lead_s(reading: Reading, true_s: float) -> float:
    lead_s = math.remainder(reading.seconds - true_s, DAY_S)
    zone_s = round(lead_s / _ZONE_S) * _ZONE_S
    return zone_s if abs(lead_s - zone_s) <= DISORDER_S else lead_s
