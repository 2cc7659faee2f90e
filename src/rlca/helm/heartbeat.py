"""The operator's heartbeat over a link, as NMEA 0183 HBT. Status A means "carry on", and V means "stop"."""

from collections import deque

from rlca.sensing.nmea.encode import sentence
from rlca.sensing.nmea.links import Link, by_line
from rlca.sensing.nmea.sentences import find_sentence
from rlca.sensing.reports import Skipped

PERIOD_S = 0.25
_TALKER = "U0"  # User-configured. Other equipment sends HBT too, and must not pass for the operator.


def hbt(number: int, *, stop: bool = False) -> str:
    """The repeat interval, the status and a sequence number."""
    return sentence(f"{_TALKER}HBT", PERIOD_S, "V" if stop else "A", number % 10)


def wants_stop(line: str) -> bool | None:
    """Whether a heartbeat asks for a stop; None for any other line."""
    try:
        found = find_sentence(line)
    except Skipped:
        return None
    return found.fields[1:2] != ["A"] if (found.talker, found.kind) == (_TALKER, "HBT") else None


class HeartbeatListener:
    def __init__(self, url: str) -> None:
        self._heard: deque[str] = deque(maxlen=200)
        self._link = Link(url, by_line(self._heard.append))

    def poll(self) -> list[bool]:
        """For each heartbeat since the last call, whether it asks for a stop."""
        beats = [wants_stop(self._heard.popleft()) for _ in range(len(self._heard))]
        return [stop for stop in beats if stop is not None]

    def close(self) -> None:
        self._link.close()
