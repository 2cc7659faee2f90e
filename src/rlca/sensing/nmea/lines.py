"""Bytes from a link as whole lines."""

import re
import time
from collections.abc import Callable, Hashable

from rlca.sensing.nmea.sentences import FRAGMENT_LIFE_S, MAX_LINE

_LINE_END = re.compile(r"[\r\n]+|(?<=\*[0-9A-F]{2})(?=[$!])")
_COMPLETE = re.compile(r"[$!].*\*[0-9A-Fa-f]{2}$")
_FRAGMENT = re.compile(r"[$!](..VD[MO],([2-9])),(\d),([^,]*,[^,]*),")
_MOST_KEPT = 256


class Lines:
    """A receiver that passes on whole lines, however the bytes are cut up. Its memory is bounded.

    Several senders may share a UDP port. Each has its own half line, and the sentences of one AIS message are passed on
    together, so that no other sender's come between them.
    """

    def __init__(self, deliver: Callable[[str], object]) -> None:
        self._deliver = deliver
        self._rests: dict[Hashable, str] = {}
        self._starts: dict[tuple[Hashable, str], tuple[float, list[str]]] = {}

    def __call__(self, data: bytes, sender: Hashable = None) -> None:
        is_new = sender not in self._rests
        *lines, rest = _LINE_END.split(self._rests.pop(sender, "") + data.decode("ascii", "replace"))
        # Many senders leave the line ending out of a datagram.
        if len(rest) > MAX_LINE or _COMPLETE.search(rest):
            lines.append(rest)
            rest = ""
        self._rests[sender] = rest
        for line in filter(None, lines):
            for ready in self._gather(line[: MAX_LINE + 1], sender, is_new):
                self._deliver(ready)
        if len(self._rests) > _MOST_KEPT:
            del self._rests[next(iter(self._rests))]

    def _gather(self, line: str, sender: Hashable, is_new: bool) -> list[str]:
        found = None if sender is None else _FRAGMENT.search(line)
        if found is None:
            return [line]
        count, number, message, now_s = found[2], found[3], found[1] + found[4], time.monotonic()
        key = (sender, message)
        if is_new and number != "1" and key not in self._starts:  # A script may open a socket for each line.
            key = next((other for other in reversed(self._starts) if other[1] == message), key)
        started_s, parts = self._starts.pop(key, (now_s, []))
        if number == "1" or now_s - started_s > FRAGMENT_LIFE_S:
            started_s, parts = now_s, []
        if number >= count or len(parts) != int(number) - 1:
            return [*parts, line]
        self._starts[sender, message] = (started_s, [*parts, line])
        if len(self._starts) > _MOST_KEPT:
            del self._starts[next(iter(self._starts))]
        return []
