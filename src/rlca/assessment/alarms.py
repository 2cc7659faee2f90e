"""The console's memory of what went wrong, in the order in which it began."""

import itertools
import re
import time
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass

_KEPT = 500
_COUNTER = re.compile(r"\b\d{1,5}\b")  # An age that counts on is the same alarm. An MMSI is longer.


@dataclass
class Alarm:
    number: int
    since_s: float
    """POSIX time."""
    text: str
    active: bool = True


class AlarmLog:
    """An alarm stays in the log after its cause has gone, since the first cause is often the briefest."""

    def __init__(self) -> None:
        self.alarms: deque[Alarm] = deque(maxlen=_KEPT)
        self._active: dict[str, dict[str, Alarm]] = {}
        self._numbers = itertools.count(1)

    def set(self, source: str, texts: Iterable[str], since_s: float | None = None) -> None:
        """Give all that is wrong at `source` now. What is new began at `since_s`, or else now."""
        before, now = self._active.get(source, {}), dict[str, Alarm]()
        for text in texts:
            kind = _COUNTER.sub("", text)
            if (alarm := before.pop(kind, None) or now.get(kind)) is None:
                self.alarms.append(alarm := Alarm(next(self._numbers), since_s or time.time(), text))
            alarm.text, now[kind] = text, alarm
        for ended in before.values():
            ended.active = False
        self._active[source] = now


class NodeWatch:
    """Notices a node that stops, and dates the alarm from its last sign of life, before all that it caused.

    Silence is counted in the console's own beats, so a stall of the whole machine blames nobody.
    """

    _SILENT_BEATS = 10

    def __init__(self, log: AlarmLog) -> None:
        self._log, self._beats = log, 0
        self._heard: dict[str, tuple[int, int, float]] = {}

    def hear(self, name: str, process: int) -> None:
        last_process, _, last_s = self._heard.get(name, (process, 0, 0.0))
        if process != last_process:
            self._raise(name, last_s)
        self._log.set(f"node {name}", [])
        self._heard[name] = process, self._beats, time.time()
        if name == "console":
            self._beats += 1
            for other, is_alive in self.alive().items():
                if not is_alive:
                    self._raise(other, self._heard[other][2])

    def alive(self) -> dict[str, bool]:
        return {name: self._beats - beat <= self._SILENT_BEATS for name, (_, beat, _) in self._heard.copy().items()}

    def _raise(self, name: str, since_s: float) -> None:
        self._log.set(f"node {name}", [f"the {name} node stopped"], since_s)
