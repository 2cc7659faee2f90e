"""Steering by NMEA 0183 HTC, the heading and track control command of IEC 61162-1, in rudder mode."""

import math
import time
from collections import deque
from typing import Protocol

from rlca.helm.gear.link import Command, Gear
from rlca.sensing.nmea.encode import sentence
from rlca.sensing.nmea.links import Link, by_line
from rlca.sensing.nmea.sentences import Sentence, find_sentence
from rlca.sensing.reports import Skipped

RUDDER_MODE, MANUAL_MODE = "R", "M"
_TROUBLE_S = 1.0


def htc(rudder_rad: float) -> str:
    """No override, the angle and its side, rudder mode, turn not controlled, true reference, and `C` for command.

    The limits, heading and track stay empty: a zero there would be an order.
    """
    degrees = round(math.degrees(rudder_rad), 1)
    side = "L" if degrees < 0 else "R"
    return sentence("INHTC", "V", f"{abs(degrees):.1f}", side, RUDDER_MODE, "N", *[""] * 7, "T", "C")


def ordered_rad(found: Sentence) -> float | None:
    """The rudder angle in an HTC command or an autopilot's HTD, if it has one."""
    if found.kind not in ("HTC", "HTD") or len(found.fields) < 4 or found.fields[2] not in ("L", "R"):
        return None
    try:
        degrees = float(found.fields[1])
    except ValueError:
        return None
    return math.radians(-degrees if found.fields[2] == "L" else degrees) if 0 <= degrees <= 90 else None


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


class HtcGear(LinkGear):
    """`listen` is off where fusion already reads this link: two readers of a serial port would each get half."""

    def __init__(self, url: str, *, listen: bool) -> None:
        self._heard: deque[str] = deque(maxlen=200)
        super().__init__(Link(url, by_line(self._heard.append) if listen else None, sending=True))

    def send(self, command: Command, speed_mps: float) -> bytes:
        return self.write(f"{htc(command.rudder_rad)}\r\n".encode())

    def poll(self, now_s: float) -> list[str]:
        """The gear's own RSA and HTD. Anything else here is an echo, which would count twice."""
        lines = [self._heard.popleft() for _ in range(len(self._heard))]
        return [line for line in lines if _kind(line) in ("RSA", "HTD")]


def _kind(line: str) -> str:
    try:
        return find_sentence(line).kind
    except Skipped:
        return ""
