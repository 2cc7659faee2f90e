"""The live console: a read-only page on this machine. Browsers poll it, so none can hold anything up."""

import json
import math
import re
import socket
import threading
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

import numpy as np
import waitress
from waitress import wasyncore

from rlca import wording
from rlca.assessment import pages, waters
from rlca.assessment.alarms import AlarmLog, NodeWatch
from rlca.assessment.logbook import STEERING_MODES, cut_to_domain
from rlca.assessment.work_done import WorkDone
from rlca.state import Floats, Record, Records, Steering
from rlca.units import UNIX_TIME_S

if TYPE_CHECKING:
    from rlca.decision.answers import Decision
    from rlca.navigation.area import Area

HOST = "127.0.0.1"
LEVELS = ("good", "warning", "danger", "unknown")
"""By the level of a ROS diagnostic status: OK, WARN, ERROR, STALE."""
_OWN_FIELDS = ("time_s", "east_m", "north_m", "yaw_rad", "rudder_rad", "v_east_mps", "v_north_mps", "fix_age_s")
_TRACK_FIELDS = ("east_m", "north_m", "v_east_mps", "v_north_mps", "length_m", "status")
_ENCOUNTER_FIELDS = (
    *("role", "dcpa_m", "tcpa_s", "safe_distance_m", "urgency"),
    *("bow_east_m", "bow_north_m", "long_east_m", "long_north_m"),
)
_TILE_M = 4000.0
"""The chart is cut to two of these on each side of the boat, and cut again as she leaves the middle."""
_BEACON = re.compile(r".*\(MMSI \d+\)")


class Console:
    """Serves at `url`: on `port`, or on a free one where that is 0 or taken.

    Each `show_…` replaces one part of the state, and the page is told the age of every part. A page that was open
    for another `run` loads itself again.
    """

    def __init__(self, title: str, port: int, run: str = "") -> None:
        self._page = pages.render("console.html", title=title).encode()
        self._identity = {"run": f"{title} {run}", "started_s": time.time()}
        self._parts: dict[str, tuple[float, Callable[[], Any]]] = {}
        self._log = AlarmLog()
        self.nodes = NodeWatch(self._log)
        self._route: Floats | None = None
        self._area: Area | None = None
        self._centre, self._edition = np.zeros(2), 0
        self._place, self._planned, self._work = np.zeros(2), np.zeros(0), WorkDone()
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

    def show_picture(
        self,
        own: Record,
        tracks: Records,
        encounters: Records,
        identities: Mapping[int, Any],
        ages_s: Sequence[float] = (),
        frame: str = "",
    ) -> None:
        """`ages_s` are of each track's last report. Positions and ids mean something else in another `frame`."""

        def describe() -> dict[str, Any]:
            drawn = encounters.copy()
            cut_to_domain(drawn, tracks["length_m"])
            labels = wording.labels(dict(tracks[["id", "ghost"]].tolist()), identities)
            targets = [
                {"id": key, "label": label}
                | {name: bool(track[name]) for name in ("lost", "ghost", "tentative")}
                | {"yaw_rad": pages.finite(track["yaw_rad"] if track["has_heading"] else math.nan)}
                | {"assumed": key in identities and identities[key].length_assumed, "age_s": pages.finite(age_s, 0)}
                | _numbers(track, _TRACK_FIELDS)
                | _numbers(encounter, _ENCOUNTER_FIELDS)
                for (key, label), track, encounter, age_s in zip(
                    labels.items(), tracks, drawn, ages_s or [0.0] * len(tracks), strict=True
                )
            ]
            utc = bool(own["time_s"] > UNIX_TIME_S)
            clock = wording.clock(own["time_s"], utc) + " UTC" * utc
            return {"clock": clock, "frame": frame, "own": _numbers(own, _OWN_FIELDS), "targets": targets}

        # Described only when a browser asks, so that an unwatched console costs next to nothing.
        self._parts["picture"] = time.monotonic(), describe
        self._place = place = np.array([own["east_m"], own["north_m"]])
        if np.abs(place - self._centre).max() > _TILE_M / 2:
            self._centre, self._edition = place, self._edition + 1

    def show_intent(self, decision: "Decision") -> None:
        reason, order, progress = wording.intent(decision), decision.order, decision.progress
        yaw_rad = pages.finite(order["yaw_rad"], 3) if order["steering"] == Steering.HEADING else None
        if len(decision.planned_route):
            self._planned = np.array(decision.planned_route, float)
        self._work.add(0, float(self._place[0]), float(self._place[1]), progress)
        facts = {name: getattr(decision, name) for name in ("target_id", "guarded", "waypoint")}
        facts |= {"progress": progress.in_words() * bool(progress.waypoints), "task": progress.task}
        self._show("intent", reason=reason, about_name=wording.serving(reason), order_yaw_rad=yaw_rad, **facts)

    def show_waters(self, route: Floats | None, area: "Area | None", *, is_new_frame: bool = False) -> None:
        """In the frame of the pictures. What was planned and run in another frame would be drawn in the wrong place."""
        self._route, self._area, self._planned = route, area, self._planned[: 0 if is_new_frame or not area else None]
        self._work = WorkDone() if is_new_frame else self._work
        self._edition += 1

    def show_helm(self, mode: str, reason: str, alarm: bool, refusals: Sequence[str]) -> None:
        self._show("helm", mode=mode, steers=mode in STEERING_MODES, reason=reason, refusals=list(refusals))
        cause, *others = reason.split("; ")
        self._log.set("helm", [f"helm fault: {cause}"] if mode == "fault" else (others or [cause]) * alarm)

    def show_health(self, name: str, level: int, message: str) -> None:
        """A node's diagnosis."""
        grade = LEVELS[min(level, len(LEVELS) - 1)]
        self._show(f"health {name}", name=name, grade=grade, message=message)
        calls = [f"DISTRESS: {part}" for part in message.split("; ") if _BEACON.fullmatch(part)]
        self._log.set(f"health {name}", (calls or [f"{name}: {message}"]) * (grade == "danger" and name != "helm"))

    def show_sensors(self, health: Any) -> None:
        """Fusion's health. An age is null for what was never heard."""
        ages_s = {name: pages.finite(getattr(health, f"{name}_age_s")) for name in ("fix", "heading", "rudder")}
        self._show("sensors", **ages_s, links=[[link.name, pages.finite(link.age_s)] for link in health.links])

    def close(self) -> None:
        self._server.task_dispatcher.shutdown(timeout=1)
        self._server.trigger.pull_trigger(lambda: wasyncore.close_all(self._sockets))
        self._thread.join(timeout=2)

    def _show(self, part: str, /, **values: Any) -> None:
        self._parts[part] = time.monotonic(), lambda: values

    def _state(self) -> bytes:
        state: dict[str, Any] = self._identity | {"health": [], "nodes": self.nodes.alive(), "edition": self._edition}
        state |= {
            "planned": self._planned.round(1).reshape(-1, 2).tolist(),
            "work": {"runs": self._work.runs, "gaps": self._work.gaps},
        }
        state["alarms"] = [vars(alarm) for alarm in self._log.alarms.copy()]
        for name, (since_s, describe) in sorted(self._parts.copy().items()):
            part = describe() | {"age_s": time.monotonic() - since_s}
            if name.startswith("health "):
                state["health"].append(part)
            else:
                state[name] = part
        return json.dumps(state).encode()

    def _waters(self) -> bytes:
        window = np.concatenate([self._centre - 2 * _TILE_M, self._centre + 2 * _TILE_M])
        route, area = self._route, self._area
        drawn = {"route": [] if route is None else route.tolist(), "chart": waters.packed_chart(area, window)}
        return json.dumps(drawn | waters.limits(area)).encode()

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
        elif request["PATH_INFO"] == "/waters":
            kind, body = "application/json", self._waters()
        else:
            status = "404 Not Found"
        start(status, [("Content-Type", kind), ("Cache-Control", "no-store")])
        return [body]


def _numbers(record: Record, names: Sequence[str]) -> dict[str, float | None]:
    return {name: pages.finite(record[name], 3) for name in names}
