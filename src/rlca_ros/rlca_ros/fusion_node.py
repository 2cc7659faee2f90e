"""The fusion node: sentences in; own-ship state at the compass's rate, and a picture of the traffic each second.

In lock-step, batches on `instruments` bring the time and say when a picture is due. Live, the node's clock does both.
"""

import math
import threading
from typing import Any

from diagnostic_msgs.msg import DiagnosticStatus

from rlca import resources
from rlca.sensing.fusion import Fusion, Health, Picture
from rlca.sensing.nmea.links import split_urls
from rlca.sensing.settings import FusionSettings
from rlca.sensing.warm_up import warm_up
from rlca.vessel.description import load_vessel
from rlca_interfaces import msg
from rlca_ros import topics
from rlca_ros.convert import to_message, to_tracks
from rlca_ros.live_inputs import LiveInputs
from rlca_ros.navigation_messages import to_fix, to_odometry
from rlca_ros.parameters import FusionParameters
from rlca_ros.stage import Stage
from rlca_ros.transforms import Transforms

_HEALTH_PERIOD_S = 0.1
_HEALTH_FIELDS = sorted(set(msg.Health.get_fields_and_field_types()) - {"header", "run_id", "links"})


class FusionNode(Stage[FusionParameters]):
    def __init__(self, **options: Any) -> None:
        super().__init__("fusion", FusionParameters, **options)
        settings = self.settings
        self._fusion = Fusion(
            FusionSettings.aboard(
                load_vessel(settings.vessel),
                accuracy=settings.sensors,
                own_mmsi=settings.own_mmsi,
                variation_deg=None if settings.variation_deg == "" else settings.variation_deg,
                links=split_urls(settings.nmea),
            )
        )
        self._lock = threading.Lock()  # Links call in on their own threads, so that a heading never waits in a queue.
        self._journal = msg.Sentences()
        self._tick, self._picture_s = -1, -math.inf
        self._inputs: LiveInputs | None = None
        self._alerted: tuple[int, ...] = ()
        self._distress: tuple[str, ...] = ()
        self._links_down: list[str] = []
        self._own_ship, self._traffic = self.publisher(topics.OWN_SHIP), self.publisher(topics.TRAFFIC)
        self._odometry, self._fixes = self.publisher(topics.ODOMETRY), self.publisher(topics.FIX)
        self._consumed, self._health = self.publisher(topics.CONSUMED), self.publisher(topics.HEALTH)
        self._transforms = Transforms(self) if settings.tf else None
        self._live = settings.live or bool(settings.nmea)
        if not self._live:
            self.listen(topics.INSTRUMENTS, self._follow)

    def start(self) -> None:
        files = {"vessel": resources.find("vessel", self.settings.vessel)}
        fusion = self._fusion.settings.model_dump(mode="json")
        self.send_setup(self.now_s() if self._live else 0.0, 0, files, fusion=fusion)
        if self._live:
            warm_up()
            self._inputs = LiveInputs(self, self._fusion, self._hear)
            self.create_clock_timer(_HEALTH_PERIOD_S, self._keep_time)

    def close(self) -> None:
        if self._inputs:
            self._inputs.close()

    def _follow(self, batch: msg.Sentences) -> None:
        for line, time_s, link in zip(batch.lines, batch.times_s, batch.links, strict=False):
            self._consume(line, time_s, link)
        if batch.picture:
            self._send_picture(batch.time_s)
            if self._health.get_subscription_count():
                self._send_health(batch.time_s)
        self._send_own(batch.time_s)

    def _hear(self, line: str, link: str) -> None:
        with self._lock:
            time_s, readings = self.now_s(), self._fusion.own_readings
            self._consume(line, time_s, link)
            if self._fusion.own_readings != readings:
                self._send_own(time_s)
            elif "HTD," in line:  # The helm must know of an override at once.
                self._send_health(time_s)

    def _keep_time(self) -> None:
        with self._lock:
            time_s = self.now_s()
            self._send_health(time_s)
        # The timer's jitter must not make a picture a whole period late.
        since_s = time_s - self._picture_s
        if not -_HEALTH_PERIOD_S < since_s < 1 - _HEALTH_PERIOD_S / 2:
            self._picture_s = self._picture_s + 1 if 0 < since_s < 1.5 else time_s
            self._send_picture(None)

    def _consume(self, line: str, time_s: float, link: str) -> None:
        self._fusion.consume(line, time_s, link)
        self._journal.lines.append(line)
        self._journal.times_s.append(time_s)
        self._journal.links.append(link)

    def _send_own(self, time_s: float) -> None:
        own, frame = self._fusion.own(time_s), self._fusion.frame
        if own is None or frame is None:
            return
        origin = msg.Origin(lat_deg=frame.lat, lon_deg=frame.lon)
        message = msg.OwnShip(tick=max(self._tick, 0), origin=origin, state=to_message(msg.OwnState, own))
        self.send(self._own_ship, message, time_s)
        if self._odometry.get_subscription_count():
            self._odometry.publish(to_odometry(own))
        if self._transforms:
            self._transforms.send(own)
        if self._fixes.get_subscription_count():
            self._fixes.publish(to_fix(own, frame))

    def _send_health(self, time_s: float) -> None:
        health = self._fusion.health(time_s)
        message = msg.Health(**{name: getattr(health, name) for name in _HEALTH_FIELDS})
        message.links = [msg.LinkHealth(**vars(link)) for link in health.links]
        self.send(self._health, message, time_s)

    def _send_picture(self, due_s: float | None) -> None:
        """Make the picture for `due_s`, or for now."""
        with self._lock:
            time_s = self.now_s() if due_s is None else due_s
            self._tick += 1
            picture, health = self._fusion.picture(time_s), self._fusion.health(time_s)
            journal, self._journal = self._journal, msg.Sentences()
        if picture.own is not None and picture.frame is not None:
            traffic = msg.Traffic(
                tick=self._tick,
                origin=msg.Origin(lat_deg=picture.frame.lat, lon_deg=picture.frame.lon),
                own=to_message(msg.OwnState, picture.own),
                tracks=to_tracks(picture.tracks, picture.identities, picture.reported),
            )
            self.send(self._traffic, traffic, time_s)
        journal.time_s, journal.picture, journal.tick = time_s, True, self._tick
        self.send(self._consumed, journal, time_s)
        self._tell(time_s, health, picture)

    def _tell(self, time_s: float, health: Health, picture: Picture) -> None:
        """Diagnose, and log distress calls. Live, also log links that go down or come up, and targets lost nearby."""
        problems, skipped = health.problems(), health.skipped
        if self._inputs:
            down, skipped = self._inputs.problems(), skipped | self._inputs.skipped
            if down != self._links_down:
                self.get_logger().warning("; ".join(down) or "all links are up")
            if newly_lost := set(health.lost_ids) - set(self._alerted):
                self.get_logger().warning(f"lost, may come near, and still avoided: track {sorted(newly_lost)[:10]}")
            self._links_down, self._alerted, problems = down, health.lost_ids, down + problems
        for alarm in sorted(set(picture.distress) - set(self._distress)):
            self.get_logger().error(f"ALARM: {alarm}")
        self._distress = picture.distress
        level = DiagnosticStatus.WARN if problems else DiagnosticStatus.OK
        if picture.distress:
            level = DiagnosticStatus.ERROR
        summary = "; ".join([*picture.distress, *problems]) or f"{len(picture.tracks)} targets"
        self.diagnose(time_s, summary, level, traffic=health.traffic, skipped=skipped)
