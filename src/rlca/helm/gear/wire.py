"""Gear at the far end of a socket or a serial port."""

import math
import time
from collections import deque
from collections.abc import Callable
from typing import Protocol

from rlca.helm.gear.link import Gear
from rlca.sensing.nmea.links import by_line
from rlca.sensing.nmea.sentences import find_sentence
from rlca.sensing.reports import Skipped

_TROUBLE_S = 1.0


class Wire(Protocol):
    """What gear needs of a `Link`."""

    @property
    def connected(self) -> bool: ...
    @property
    def problem(self) -> str: ...
    @property
    def refused_s(self) -> float: ...
    def write(self, data: bytes) -> bool: ...
    def close(self) -> None: ...


Connect = Callable[[Callable[[bytes], object] | None], Wire]
"""Opens a link, given the receiver of what comes back."""


class LinkGear(Gear):
    """Gear at the far end of a link. The link is down when it says so, or has taken nothing for a second."""

    def __init__(self, link: Wire) -> None:
        self._link = link
        self._failing_since_s = self._failed_s = -math.inf

    def write(self, data: bytes) -> bytes:
        now_s = time.monotonic()
        if self._link.write(data):
            self._failed_s = self._failing_since_s = -math.inf
            return data
        if now_s - self._failed_s > _TROUBLE_S:
            self._failing_since_s = now_s
        self._failed_s = now_s
        return b""

    def problem(self, now_s: float) -> str:
        if not self._link.connected:
            cause = self._link.problem
        elif now_s - self._link.refused_s < _TROUBLE_S:
            cause = "nothing listens there"
        elif now_s - self._failed_s < _TROUBLE_S < self._failed_s - self._failing_since_s:
            cause = "it takes no more data"
        else:
            return ""
        return f"steering link down: {cause}"

    def close(self) -> None:
        self._link.close()


class NmeaGear(LinkGear):
    """`listen` is off where fusion already reads this link: two readers of a serial port would each get half."""

    def __init__(self, connect: Connect, *, listen: bool) -> None:
        self._heard: deque[str] = deque(maxlen=200)
        super().__init__(connect(by_line(self._heard.append) if listen else None))

    def say(self, sentence: str) -> bytes:
        return self.write(f"{sentence}\r\n".encode())

    def poll(self, now_s: float) -> list[str]:
        """The gear's own RSA and HTD. Anything else here is an echo, which would count twice."""
        lines = [self._heard.popleft() for _ in range(len(self._heard))]
        return [line for line in lines if _kind(line) in ("RSA", "HTD")]


def _kind(line: str) -> str:
    try:
        return find_sentence(line).kind
    except Skipped:
        return ""
