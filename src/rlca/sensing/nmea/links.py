"""Connections to instruments and steering gear, named by URL. Each reconnects by itself, on a thread of its own.

| URL | Listening | Sending |
|---|---|---|
| `udp://HOST:PORT` | listens there; writes go to the last sender | sends there, and hears the replies |
| `tcp://HOST:PORT` | connects | the same |
| `serial:///dev/ttyUSB0?baud=4800` | opens the port | the same |
| `file:///log.nmea?speed=1` | plays the log once, at the pace of its own times | appends |
"""

import contextlib
import math
import os
import select
import socket
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self
from urllib.parse import parse_qsl, unquote, urlsplit

from rlca.errors import InputError
from rlca.sensing.nmea.lines import Lines

RETRY_S = 0.5
_POLL_S = 0.1
_DEAD_PEER_S = 3
_READ_BYTES = 65536
_OPTIONS = {"udp": {}, "tcp": {}, "serial": {"baud": 4800.0}, "file": {"speed": 1.0}}


@dataclass(frozen=True)
class Address:
    """A link's URL in parts. `place` is the host or the path."""

    scheme: str
    place: str
    port: int
    options: dict[str, float]


def parse_url(url: str) -> Address:
    """A checked URL. A port or a host that is absent now is no error, since it may come later; a missing log is."""
    try:
        parts = urlsplit(url.strip())
        port = parts.port or 0
        given = {name.lower(): float(value) for name, value in parse_qsl(parts.query, keep_blank_values=True)}
    except ValueError as error:
        raise InputError(f"{url}: {error}") from error
    if parts.scheme not in _OPTIONS:
        raise InputError(f"{url}: a link is udp://HOST:PORT, tcp://HOST:PORT, serial:///DEVICE?baud=N or file:///PATH")
    defaults = _OPTIONS[parts.scheme]
    for name, value in given.items():
        if name not in defaults:
            raise InputError(f"{url}: unknown option {name!r} (known: {', '.join(defaults) or 'none'})")
        if not 0 < value < 1e8:
            raise InputError(f"{url}: {name} must be positive and under 1e8")
    if parts.scheme in ("udp", "tcp"):
        place = parts.hostname
        if not place or not port:
            raise InputError(f"{url}: needs a host and a port, as in {parts.scheme}://127.0.0.1:10110")
    elif not (place := unquote(parts.netloc + parts.path)):
        raise InputError(f"{url}: needs a path")
    return Address(parts.scheme, place, port, defaults | given)


def split_urls(urls: str) -> list[str]:
    """The checked URLs in a comma-separated list of links to listen to."""
    found = list(dict.fromkeys(url.strip() for url in urls.split(",") if url.strip()))
    for url in found:
        address = parse_url(url)
        if address.scheme == "file" and not Path(address.place).is_file():
            raise InputError(f"{url}: no such file")
    return found


def by_line(deliver: Callable[[str], object]) -> Lines:
    """A link's receiver that passes on whole lines."""
    return Lines(deliver)


class Link:
    """One connection. `receive` gets its bytes, on the link's thread; without it a serial port is never read."""

    def __init__(self, url: str, receive: Callable[[bytes], object] | None = None, *, sending: bool = False) -> None:
        self.url = url
        self.problem = "connecting"
        """Why the link is down; empty while it is up."""
        self.refused_s = -math.inf
        """The monotonic time at which a datagram last bounced: all that UDP shows of a dead peer."""
        self._address = parse_url(url)
        self._sender: Any = None
        self._receive = receive
        self._sending = sending
        self._channel: Any = None
        self._lock = threading.Lock()
        self._up, self._broken, self._closing = threading.Event(), threading.Event(), threading.Event()
        playing = self._address.scheme == "file" and not sending
        self._thread = threading.Thread(target=self._play if playing else self._keep_open, name=url, daemon=True)
        self._thread.start()

    @property
    def connected(self) -> bool:
        return self._up.is_set()

    def check(self) -> None:
        """Raise if the receiver failed, which ends the link's thread."""
        if not self._thread.is_alive() and not self.problem:
            raise RuntimeError(f"{self.url}: its thread has died")

    def write(self, data: bytes) -> bool:
        """Send without waiting. False means not sent: nothing is queued, since a late order is worse than none."""
        with self._lock:
            if self._channel is None or self._broken.is_set():
                return False
            try:
                # A serial driver would hold seconds of orders that its line is too slow for: allow a quarter.
                if self._address.scheme == "serial" and self._channel.out_waiting > self._channel.baudrate / 40:
                    return False
                if self._address.scheme == "udp" and not self._sending:
                    return self._sender is not None and self._channel.sendto(data, self._sender) == len(data)
                if os.write(self._channel.fileno(), data) == len(data):
                    return True
                self.problem = "the other end is not reading"
            except BlockingIOError:
                return False
            except ConnectionRefusedError:
                self.refused_s = time.monotonic()
                return False
            except OSError as error:
                if self._address.scheme == "udp":
                    return False
                self.problem = _describe(error)
            self._broken.set()
            return False

    def close(self) -> None:
        self._closing.set()
        self._thread.join(_DEAD_PEER_S + 1)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _keep_open(self) -> None:
        while not self._closing.is_set():
            try:
                with contextlib.ExitStack() as stack:
                    self._channel = self._open(stack)
                    stack.callback(self._let_go)
                    self.problem = ""
                    self._up.set()
                    self._read()
            except (OSError, ValueError) as error:  # pyserial refuses a baud rate with ValueError.
                self.problem = _describe(error)
            self._closing.wait(RETRY_S)

    def _let_go(self) -> None:
        with self._lock:
            self._channel = None
            self._up.clear()
            self._broken.clear()

    def _open(self, stack: contextlib.ExitStack) -> Any:
        scheme, place, port = self._address.scheme, self._address.place, self._address.port
        if scheme == "serial":
            import serial

            return stack.enter_context(serial.Serial(place, int(self._address.options["baud"]), timeout=0))
        if scheme == "file":
            return stack.enter_context(Path(place).open("ab", buffering=0))
        if scheme == "tcp":
            channel = stack.enter_context(socket.create_connection((place, port), _DEAD_PEER_S))
            _notice_dead_peer(channel)
        else:
            family, kind, _, _, where = socket.getaddrinfo(place, port, type=socket.SOCK_DGRAM)[0]
            channel = stack.enter_context(socket.socket(family, kind))
            channel.setsockopt(socket.SOL_SOCKET, socket.SO_BROADCAST, 1)
            channel.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1 << 20)
            (channel.connect if self._sending else channel.bind)(where)
        channel.setblocking(False)
        return channel

    def _read(self) -> None:
        scheme = self._address.scheme
        deaf = scheme == "file" or (scheme == "serial" and self._receive is None)
        watched = [] if deaf else [self._channel]
        while not (self._closing.is_set() or self._broken.is_set()):
            if not select.select(watched, [], [], _POLL_S)[0]:
                continue
            try:
                if scheme == "udp":
                    data, self._sender = self._channel.recvfrom(_READ_BYTES)
                else:
                    data = os.read(self._channel.fileno(), _READ_BYTES)
            except BlockingIOError:
                continue
            except ConnectionRefusedError:
                self.refused_s = time.monotonic()
                continue
            if not data and scheme != "udp":
                raise OSError("closed by the other end")
            if isinstance(self._receive, Lines):
                self._receive(data, self._sender)
            elif self._receive is not None:
                self._receive(data)

    def _play(self) -> None:
        from rlca.sensing.nmea.log import Log

        due_s, last_s = time.monotonic(), math.inf
        try:
            self.problem = ""
            self._up.set()
            for time_s, line in Log(Path(self._address.place)):
                due_s += max(time_s - last_s, 0) / self._address.options["speed"]
                last_s = time_s
                if self._closing.wait(max(due_s - time.monotonic(), 0)):
                    break
                if self._receive is not None:
                    self._receive(f"{line}\n".encode())
            self.problem = "the log has ended"
        except (OSError, InputError) as error:
            self.problem = _describe(error)
        self._up.clear()


def _notice_dead_peer(channel: socket.socket) -> None:
    """A gateway that loses power never closes its connections."""
    channel.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    options = {"NODELAY": 1, "KEEPIDLE": 1, "KEEPINTVL": 1, "USER_TIMEOUT": 1000 * _DEAD_PEER_S}
    for name, value in options.items():
        if hasattr(socket, f"TCP_{name}"):
            channel.setsockopt(socket.IPPROTO_TCP, getattr(socket, f"TCP_{name}"), value)


def _describe(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)
