"""The live console: a read-only page on this machine. Browsers poll it, so none can hold anything up."""

import json
import math
import socket
import threading
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any
from urllib.parse import urlsplit

import waitress
from waitress import wasyncore

from rlca import wording
from rlca.assessment import pages
from rlca.state import Record, Records, Steering
from rlca.units import UNIX_TIME_S

HOST = "127.0.0.1"
LEVELS = ("good", "warning", "danger", "unknown")
"""By the level of a ROS diagnostic status: OK, WARN, ERROR, STALE."""
_INSTRUMENT_QUIET_S = 3.0
_LINK_QUIET_S = 60.0  # An AIS receiver on an empty sea says little.
_OWN_FIELDS = ("time_s", "east_m", "north_m", "yaw_rad", "rudder_rad", "v_east_mps", "v_north_mps")
_TRACK_FIELDS = ("east_m", "north_m", "v_east_mps", "v_north_mps", "length_m")
_ENCOUNTER_FIELDS = ("role", "dcpa_m", "tcpa_s", "safe_distance_m", "risk")


class Console:
    """Serves at `url`: on `port`, or on a free one where that is 0 or taken.

    Each `show_…` replaces one part of the state, and the page is told the age of every part.
    """

    def __init__(self, title: str, port: int) -> None:
        self._page = pages.render("console.html", title=title).encode()
        self._parts: dict[str, tuple[float, Callable[[], Any]]] = {}
        self._sockets: dict[int, Any] = {}
        try:
            listener = socket.create_server((HOST, port))
        except OSError:  # An error here would end the graph, and with it the steering.
            listener = socket.create_server((HOST, 0))
        self._server = waitress.create_server(
            self._respond, self._sockets, sockets=[listener], threads=2, max_request_body_size=1024
        )
        self.url = f"http://{HOST}:{self._server.effective_port}/"
        self._thread = threading.Thread(target=self._server.run, name="console", daemon=True)
        self._thread.start()

    def show_picture(self, own: Record, tracks: Records, encounters: Records, identities: Mapping[int, Any]) -> None:
        def describe() -> dict[str, Any]:
            targets = [
                {"id": int(track["id"]), "lost": bool(track["lost"]), "ghost": bool(track["ghost"])}
                | {"label": wording.label(track["id"], identities.get(track["id"]), track["ghost"])}
                | _numbers(track, _TRACK_FIELDS)
                | _numbers(encounter, _ENCOUNTER_FIELDS)
                for track, encounter in zip(tracks, encounters, strict=True)
            ]
            utc = bool(own["time_s"] > UNIX_TIME_S)
            clock = wording.clock(own["time_s"], utc) + " UTC" * utc
            return {"clock": clock, "own": _numbers(own, _OWN_FIELDS), "targets": targets}

        # Described only when a browser asks, so that an unwatched console costs next to nothing.
        self._parts["picture"] = time.monotonic(), describe

    def show_intent(self, decision: Any, order: Record) -> None:
        yaw_rad = pages.finite(order["yaw_rad"], 3) if order["steering"] == Steering.HEADING else None
        facts = {
            "target_id": decision.target_id,
            "guarded": decision.guarded,
            "waypoint": decision.waypoint,
            "order_yaw_rad": yaw_rad,
        }
        self._show("intent", reason=wording.intent(decision), **facts)

    def show_waters(self, waters: Mapping[str, Any]) -> None:
        """`waters` is as `pages.waters` gives it."""
        self._show("waters", **waters)

    def show_helm(self, mode: str, reason: str, alarm: bool, refusals: Sequence[str]) -> None:
        self._show("helm", mode=mode, reason=reason, alarm=alarm, refusals=list(refusals))

    def show_health(self, name: str, level: int, message: str) -> None:
        self._show(f"health {name}", name=name, grade=LEVELS[min(level, len(LEVELS) - 1)], message=message)

    def show_sensors(self, health: Any) -> None:
        """A row for each instrument and link of fusion's health."""
        ages_s = {"GNSS": health.fix_age_s, "compass": health.heading_age_s, "rudder sensor": health.rudder_age_s}
        for name, age_s in (ages_s | {link.name: link.age_s for link in health.links}).items():
            is_live = age_s <= (_INSTRUMENT_QUIET_S if name in ages_s else _LINK_QUIET_S)
            words = "never heard" if math.isinf(age_s) else f"last heard {wording.duration(age_s)} ago"
            self.show_health(name, *((0, "live") if is_live else (1, words)))

    def close(self) -> None:
        self._server.task_dispatcher.shutdown(timeout=1)
        self._server.trigger.pull_trigger(lambda: wasyncore.close_all(self._sockets))
        self._thread.join(timeout=2)

    def _show(self, part: str, /, **values: Any) -> None:
        self._parts[part] = time.monotonic(), lambda: values

    def _state(self) -> bytes:
        state: dict[str, Any] = {"health": []}
        for name, (since_s, describe) in sorted(self._parts.copy().items()):
            part = describe() | {"age_s": time.monotonic() - since_s}
            if name.startswith("health "):
                state["health"].append(part)
            else:
                state[name] = part
        return json.dumps(state).encode()

    def _respond(self, request: dict[str, Any], start: Callable[..., Any]) -> Iterable[bytes]:
        status, kind, body = "200 OK", "text/plain", b""
        # A page from elsewhere can point a name of its own at this machine, and so read the boat's position.
        if urlsplit(f"//{request.get('HTTP_HOST', '')}").hostname not in (HOST, "localhost"):
            status = "403 Forbidden"
        elif request["REQUEST_METHOD"] != "GET":
            status = "405 Method Not Allowed"
        elif request["PATH_INFO"] == "/":
            kind, body = "text/html; charset=utf-8", self._page
        elif request["PATH_INFO"] == "/state":
            kind, body = "application/json", self._state()
        else:
            status = "404 Not Found"
        start(status, [("Content-Type", kind), ("Cache-Control", "no-store")])
        return [body]


def _numbers(record: Record, names: Sequence[str]) -> dict[str, float | None]:
    return {name: pages.finite(record[name], 3) for name in names}
