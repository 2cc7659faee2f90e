"""The recorder node: every topic of its namespace into a bag, as the bytes that were sent."""

import importlib
import re
from typing import Any

from ament_index_python import get_package_share_path
from diagnostic_msgs.msg import DiagnosticStatus
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy

from rlca.outputs import output_folder
from rlca.recording.bag_writer import Channel
from rlca.recording.recorder import Recorder
from rlca_ros import topics
from rlca_ros.parameters import RecorderParameters
from rlca_ros.stage import Stage

# Whatever a driver or the helm obeys without asking where it came from: playing a bag must never move a boat.
NEVER_RECORDED = (topics.GEAR, topics.TWIST, topics.STOP, topics.TAKEOVER, topics.HEARTBEAT)
_DEPTH = 10_000
_DISCOVERY_PERIOD_S = 2.0


class RecorderNode(Stage[RecorderParameters]):
    def __init__(self, **options: Any) -> None:
        super().__init__("recorder", RecorderParameters, **options)
        self._recorder = Recorder(
            output_folder(self.settings.out, "recording") / "bag",
            self.settings.run_id,
            split_bytes=self.settings.split_mb * 10**6,
            reserve_bytes=self.settings.reserve_mb * 10**6,
        )
        self._taps: dict[str, Any] = {self.resolve_topic_name(topic.name): None for topic in NEVER_RECORDED}
        self._problem = ""
        # Our own topics are subscribed before anything is sent; others' as they appear.
        for topic in vars(topics).values():
            if isinstance(topic, topics.Topic) and (
                topic is not topics.CLOCK or self.get_parameter("use_sim_time").value
            ):
                self._record(self.resolve_topic_name(topic.name), topic.type, [topic.qos])
        self.create_wall_timer(_DISCOVERY_PERIOD_S, self._discover)
        self.create_wall_timer(1.0, self._report)
        print(f"Recording to {self._recorder.folder}", flush=True)

    def start(self) -> None:
        self.send_setup(self.now_s(), 0, {})

    def close(self) -> None:
        for subscription in filter(None, self._taps.values()):
            with subscription.handle:
                while taken := subscription.handle.take_message(subscription.msg_type, True):
                    subscription.callback(taken[0])
        self._recorder.close()
        if self._recorder.problem or self._recorder.dropped:
            self.get_logger().error(f"{self._recorder.folder} is incomplete: {self._recorder.problem or 'it has gaps'}")

    def _record(self, name: str, message_type: Any, offers: list[QoSProfile]) -> None:
        if name in self._taps:
            return
        type_name = f"{message_type.__module__.partition('.')[0]}/msg/{message_type.__name__}"
        latched = all(offer.durability == DurabilityPolicy.TRANSIENT_LOCAL for offer in offers)
        reliable = all(offer.reliability == ReliabilityPolicy.RELIABLE for offer in offers)
        qos = QoSProfile(
            depth=_DEPTH,
            durability=DurabilityPolicy.TRANSIENT_LOCAL if latched else DurabilityPolicy.VOLATILE,
            reliability=ReliabilityPolicy.RELIABLE if reliable else ReliabilityPolicy.BEST_EFFORT,
        )
        channel, clock = Channel(name, type_name, definition(message_type), latched), self.get_clock()
        self._taps[name] = self.create_subscription(
            message_type, name, lambda data: self._recorder.put(channel, clock.now().nanoseconds, data), qos, raw=True
        )

    def _discover(self) -> None:
        prefix = f"{self.get_namespace().rstrip('/')}/"
        for name, (type_name, *_) in self.get_topic_names_and_types():
            if name.startswith(prefix) and "/_" not in name and name not in self._taps:
                offers = [publisher.qos_profile for publisher in self.get_publishers_info_by_topic(name)]
                try:
                    if offers:
                        self._record(name, _message_type(type_name), offers)
                except (ImportError, AttributeError, LookupError, OSError):
                    self._taps[name] = None
                    self.get_logger().warning(f"{name} is not recorded: {type_name} is not installed here")

    def _report(self) -> None:
        recorder = self._recorder
        if recorder.problem and recorder.problem != self._problem:
            self.get_logger().error(f"not recording: {recorder.problem}")
        self._problem = recorder.problem
        summary, level = "recording", DiagnosticStatus.OK
        if recorder.problem:
            summary, level = f"not recording: {recorder.problem}", DiagnosticStatus.ERROR
        elif recorder.dropped:
            summary, level = f"recording again, after losing {recorder.dropped} messages", DiagnosticStatus.WARN
        self.diagnose(self.now_s(), summary, level, bag=recorder.folder, stored=recorder.stored)


def _message_type(name: str) -> Any:
    """The class of `package/Name` or `package/msg/Name`."""
    return getattr(importlib.import_module(f"{name.split('/')[0]}.msg"), name.split("/")[-1])


def definition(message_type: Any) -> str:
    """A message's `.msg` text, followed by that of each type within it, as rosbag2 stores them."""
    root = f"{message_type.__module__.partition('.')[0]}/{message_type.__name__}"
    names, sections = [root], []
    for name in names:
        package, short = name.split("/")
        text = (get_package_share_path(package) / "msg" / f"{short}.msg").read_text(encoding="utf-8")
        sections.append(text if name == root else f"{'=' * 80}\nMSG: {name}\n{text}")
        fields = " ".join(_message_type(name).get_fields_and_field_types().values())
        names += [inner for inner in dict.fromkeys(re.findall(r"\w+/\w+", fields)) if inner not in names]
    return "\n".join(sections)
