"""The far end of the boat's links: a rig's sentences go out on them in real time, and its orders come in."""

import contextlib
import json
import math
import os
import threading
import time
import tty
from collections.abc import Callable
from pathlib import Path

import numpy as np
import yaml

from rlca.helm.settings import MAVLINK, split_steering
from rlca.navigation.geojson_text import GeoJson
from rlca.sensing.nmea.links import Link
from rlca.simulation.rig.autopilot import far_end
from rlca.simulation.rig.boat import Fault, Rig
from rlca.simulation.waters import as_argument, water_of
from rlca.vessel.hull import STEP_S

PTY = "pty"
SEA_ROOM_M = 1000.0


def write_passage(rig: Rig, out: Path) -> tuple[Path, Path]:
    """Write the scenario's route or mission, and its area, and return both files. Open water gets a box round it."""
    route_deg, chart, scenario = rig.simulator.mission.route_deg, rig.simulator.placement, rig.scenario
    assert route_deg is not None
    points = "".join(f'<rtept lat="{lat:.7f}" lon="{lon:.7f}"/>' for lat, lon in route_deg)
    route = f'<gpx version="1.1" creator="rlca" xmlns="http://www.topografix.com/GPX/1/1"><rte>{points}</rte></gpx>\n'
    places = np.array([(point.east_m, point.north_m) for point in (scenario.own, *scenario.route)])
    (west, south), (east, north) = places.min(0) - SEA_ROOM_M, places.max(0) + SEA_ROOM_M
    corners = [(west, south), (east, south), (east, north), (west, north), (west, south)]
    area = {"type": "Polygon", "coordinates": [[chart.to_geodetic(*corner)[::-1] for corner in corners]]}
    files = out / "route.gpx", out / "area.geojson"
    if not all(leg.is_plain for leg in scenario.route):
        rows = zip(route_deg.round(8).tolist(), scenario.route, strict=True)
        legs = [{"lat": lat, "lon": lon, **leg.said} for (lat, lon), leg in rows]
        files, route = (out / "mission.yaml", files[1]), yaml.safe_dump({"format": 1, "legs": legs}, sort_keys=False)
    if scenario.area:
        drawn = json.loads(GeoJson.of(scenario.area).text)
        box = {"type": "Feature", "properties": {"role": "operating_area"}, "geometry": area}
        boxed = {"type": "FeatureCollection", "features": [box, *drawn.get("features", [drawn])]}
        area = drawn if (water := water_of(scenario)) and water.is_bounded else boxed
    for file, text in zip(files, (route, json.dumps(area)), strict=True):
        file.write_text(text)
    return files


class Terminal:
    """A pseudo-terminal, which the boat opens as a serial port at `path`."""

    def __init__(self, path: Path, receive: Callable[[bytes], object] | None) -> None:
        self._path, self._receive = path, receive
        self._ours, self._theirs = os.openpty()
        tty.setraw(self._theirs)
        os.set_blocking(self._ours, False)
        path.unlink(missing_ok=True)
        path.symlink_to(os.ttyname(self._theirs))

    def write(self, data: bytes) -> None:
        with contextlib.suppress(BlockingIOError):  # Nobody is reading yet.
            os.write(self._ours, data)

    def poll(self) -> None:
        with contextlib.suppress(BlockingIOError):
            if self._receive:
                self._receive(os.read(self._ours, 65536))

    def close(self) -> None:
        self._path.unlink(missing_ok=True)
        os.close(self._ours)
        os.close(self._theirs)


class Wiring:
    """Each link is the URL that the boat is given, or `pty`. `on_order` is told of each order's angle."""

    def __init__(self, rig: Rig, out: Path, nmea: str, steering: str, heartbeat: str = "") -> None:
        self.rig, self._out = rig, out
        self._urls = {"nmea": nmea, "steering": steering, "heartbeat": heartbeat}
        self.on_order: Callable[[float], None] = lambda angle_rad: None
        self.sent_s = -math.inf
        """When the instruments last spoke, on the monotonic clock."""
        self._protocol, _ = split_steering(steering)
        self._far = far_end(self._protocol, rig)
        self._far.on_order = lambda angle_rad: self.on_order(angle_rad)
        self._nmea = self._open("nmea", None, sending=True)
        self._chase_boat = self._open("heartbeat", None, sending=True) if heartbeat else None
        self._gear: Link | Terminal | None = self._open_gear()

    def boat_arguments(self) -> dict[str, str]:
        """The boat's arguments for this rig. Writes the route and the area."""
        route, area = write_passage(self.rig, self._out)
        scenario = self.rig.scenario
        water = {"area": str(area)} if scenario.area or not scenario.chart else {}
        water |= {"chart": as_argument(scenario.chart, self._out / "chart.geojson")} if scenario.chart else {}
        links = {name: self._boat_url(name) for name, url in self._urls.items() if url}
        manual = {} if self._protocol == MAVLINK else {"throttle": "manual"}
        return {
            **links,
            "route": str(route),
            **water,
            **manual,
            "speed_mps": f"{self.rig.scenario.own.speed_mps:g}",
        }

    def run(self, after_step: Callable[[], bool], stop: threading.Event | None = None) -> None:
        """Step in real time for as long as `after_step` returns true."""
        stop, due_s = stop or threading.Event(), time.monotonic()
        while not stop.wait(max(due_s - time.monotonic(), 0)):
            due_s += STEP_S
            self._step()
            if not after_step():
                return

    def close(self) -> None:
        for link in filter(None, (self._nmea, self._gear, self._chase_boat)):
            link.close()

    def _step(self) -> None:
        if self.rig.has(Fault.LINK_DOWN) and self._gear:
            self._gear.close()
            self._gear = None
        elif not self.rig.has(Fault.LINK_DOWN) and not self._gear:
            self._gear = self._open_gear()
        if isinstance(self._gear, Terminal):
            self._gear.poll()
        data = "".join(f"{line}\r\n" for line in self.rig.step()).encode()
        self.sent_s = time.monotonic()
        self._nmea.write(data)
        if self._chase_boat and (beat := self.rig.heartbeat()):
            self._chase_boat.write(f"{beat}\r\n".encode())
        if (answer := self._far.step()) and self._gear:
            self._gear.write(answer)

    def _open_gear(self) -> Link | Terminal:
        return self._open("steering", self._far.hear, sending=self._protocol == MAVLINK)

    def _open(self, name: str, receive: Callable[[bytes], object] | None, *, sending: bool) -> Link | Terminal:
        _, url = split_steering(self._urls[name])
        return Terminal(self._out / f"{name}.tty", receive) if url == PTY else Link(url, receive, sending=sending)

    def _boat_url(self, name: str) -> str:
        url = self._urls[name]
        if split_steering(url)[1] == PTY:
            return f"{url.removesuffix(PTY)}serial://{(self._out / f'{name}.tty').absolute()}?baud=38400"
        return url
