"""Where a live fusion node's lines come from: links, drivers' topics, a detector and other nodes."""

import functools
import itertools
from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any

from geometry_msgs.msg import TwistStamped
from sensor_msgs.msg import Imu, NavSatFix

from rlca.sensing.fusion import Fusion
from rlca.sensing.nmea.links import Link, by_line
from rlca.sensing.nmea.proprietary import to_line
from rlca.sensing.reports import Skipped
from rlca_interfaces.msg import Detections, Sentences
from rlca_ros import driver_messages, topics
from rlca_ros.parameters import FusionParameters
from rlca_ros.stage import Stage, seconds
from rlca_ros.topics import Topic

_STAMP_TOLERANCE_S = 2.0
_LEAST_PERIOD_S = 0.015  # A faster driver's messages are thinned: the rudder gains nothing from them.


class LiveInputs:
    """Calls `hear(line, link)`, from the node's thread and from each link's."""

    def __init__(self, node: Stage[FusionParameters], fusion: Fusion, hear: Callable[[str, str], None]) -> None:
        self._node, self._hear, settings = node, hear, node.settings
        self.skipped: Counter[str] = Counter()
        self._taken_s: dict[str, float] = {}
        drivers: tuple[tuple[str, Any, Callable[[Any], Iterable[Any]]], ...] = (
            (settings.fix_topic, NavSatFix, driver_messages.from_fix),
            (settings.velocity_topic, TwistStamped, driver_messages.from_velocity),
            (settings.imu_topic, Imu, functools.partial(driver_messages.from_imu, magnetic=settings.imu_magnetic)),
        )
        for name, kind, convert in drivers:
            if name:
                node.listen(Topic(name, kind, topics.SENSOR), functools.partial(self._thin, name, convert))

        def from_detections(message: Detections) -> Iterable[Any]:
            return driver_messages.from_detections(message, fusion.frame)

        node.listen(topics.DETECTIONS, functools.partial(self._take, topics.DETECTIONS.name, from_detections))
        node.listen(topics.INSTRUMENTS, self._take_sentences)
        self._links = [Link(url, by_line(functools.partial(_from_link, hear, url))) for url in fusion.settings.links]

    def problems(self) -> list[str]:
        """The links that are down. One whose thread has died ends the node, so that it is started again."""
        for link in self._links:
            link.check()
        return [f"{link.url}: {problem}" for link in self._links if (problem := link.problem)]

    def close(self) -> None:
        for link in self._links:
            link.close()

    def _is_current(self, name: str, stamp_s: float) -> bool:
        """A simulation's or a played bag's stamps are far from the present. Zero means that there is no stamp."""
        current = not stamp_s or abs(stamp_s - self._node.now_s()) <= _STAMP_TOLERANCE_S
        if not current:
            self.skipped[f"{name}: stamped far from the present"] += 1
        return current

    def _thin(self, name: str, convert: Callable[[Any], Iterable[Any]], message: Any) -> None:
        now_s = self._node.now_s()
        if not 0 <= now_s - self._taken_s.get(name, -1.0) < _LEAST_PERIOD_S and self._take(name, convert, message):
            self._taken_s[name] = now_s

    def _take(self, name: str, convert: Callable[[Any], Iterable[Any]], message: Any) -> bool:
        if not self._is_current(name, seconds(message.header.stamp)):
            return False
        try:
            for report in convert(message):
                self._hear(to_line(report), name)
        except Skipped as reason:
            self.skipped[f"{name}: {reason}"] += 1
            return False
        return True

    def _take_sentences(self, batch: Sentences) -> None:
        name = topics.INSTRUMENTS.name
        if self._is_current(name, batch.time_s or seconds(batch.header.stamp)):
            for line, link in zip(batch.lines, itertools.chain(batch.links, itertools.repeat(name)), strict=False):
                self._hear(line, link)


def _from_link(hear: Callable[[str, str], None], url: str, line: str) -> None:
    hear(line.replace("\0", "\N{REPLACEMENT CHARACTER}"), url)  # The journal's ROS strings cannot hold a NUL.
