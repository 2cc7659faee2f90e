"""The fusion node: sentences in; own-ship state at the compass's rate, and a picture of the traffic each second."""

from typing import Any

from diagnostic_msgs.msg import DiagnosticStatus

from rlca.sensing.fusion import Fusion
from rlca.sensing.settings import FusionSettings
from rlca.vessel.description import load_vessel
from rlca_interfaces.msg import Origin, OwnShip, OwnState, Sentences, Traffic
from rlca_ros import topics
from rlca_ros.convert import to_message, to_tracks
from rlca_ros.navigation_messages import to_fix, to_odometry
from rlca_ros.parameters import FusionParameters
from rlca_ros.stage import Stage


class FusionNode(Stage[FusionParameters]):
    def __init__(self, **options: Any) -> None:
        super().__init__("fusion", FusionParameters, **options)
        vessel = load_vessel(self.settings.vessel)
        self._fusion = Fusion(FusionSettings.aboard(vessel, accuracy=self.settings.sensors))
        self._journal = Sentences()
        self._tick = -1
        self._own_ship, self._traffic = self.publisher(topics.OWN_SHIP), self.publisher(topics.TRAFFIC)
        self._odometry, self._fixes = self.publisher(topics.ODOMETRY), self.publisher(topics.FIX)
        self._consumed = self.publisher(topics.CONSUMED)
        self.listen(topics.INSTRUMENTS, self._consume)

    def start(self) -> None:
        self.send_setup(0.0, 0, {}, fusion=self._fusion.settings.model_dump(mode="json"))

    def _consume(self, batch: Sentences) -> None:
        for line, time_s, link in zip(batch.lines, batch.times_s, batch.links, strict=False):
            self._fusion.consume(line, time_s, link)
            self._journal.lines.append(line)
            self._journal.times_s.append(time_s)
            self._journal.links.append(link)
        if batch.picture:
            self._send_picture(batch.time_s)
        self._send_own(batch.time_s)

    def _send_own(self, time_s: float) -> None:
        own, frame = self._fusion.own(time_s), self._fusion.frame
        if own is None or frame is None:
            return
        origin = Origin(lat_deg=frame.lat, lon_deg=frame.lon)
        message = OwnShip(tick=max(self._tick, 0), origin=origin, state=to_message(OwnState, own))
        self.send(self._own_ship, message, time_s)
        if self._odometry.get_subscription_count():
            self._odometry.publish(to_odometry(own))
        if self._fixes.get_subscription_count():
            self._fixes.publish(to_fix(own, frame))

    def _send_picture(self, time_s: float) -> None:
        self._tick += 1
        picture = self._fusion.picture(time_s)
        if picture.own is not None and picture.frame is not None:
            traffic = Traffic(
                tick=self._tick,
                origin=Origin(lat_deg=picture.frame.lat, lon_deg=picture.frame.lon),
                own=to_message(OwnState, picture.own),
                tracks=to_tracks(picture.tracks, picture.identities),
            )
            self.send(self._traffic, traffic, time_s)
        journal, self._journal = self._journal, Sentences()
        journal.time_s, journal.picture, journal.tick = time_s, True, self._tick
        self.send(self._consumed, journal, time_s)
        health = self._fusion.health(time_s)
        problems = health.problems()
        level = DiagnosticStatus.WARN if problems else DiagnosticStatus.OK
        self.diagnose(time_s, "; ".join(problems) or f"{len(picture.tracks)} targets", level, skipped=health.skipped)
