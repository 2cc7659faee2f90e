"""What all nodes share: typed parameters, messages kept to their own run, diagnostics and the roll call."""

import json
import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Generic, TypeVar

from builtin_interfaces.msg import Time
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rcl_interfaces.msg import FloatingPointRange, IntegerRange, ParameterDescriptor
from rclpy.clock import Clock, ClockType
from rclpy.node import Node
from rclpy.publisher import Publisher
from rclpy.subscription import Subscription
from std_msgs.msg import Header, String

from rlca import __version__, documents, packed
from rlca_interfaces.msg import File, Setup
from rlca_ros import topics
from rlca_ros.parameters import Parameters
from rlca_ros.topics import Topic

Settings = TypeVar("Settings", bound=Parameters)

_ROLL_CALL_PERIOD_S = 0.02
_PULSE_PERIOD_S = 0.25


def stamp(time_s: float) -> Time:
    seconds, nanoseconds = divmod(round(time_s * 1e9), 10**9)
    return Time(sec=seconds, nanosec=nanoseconds)


def seconds(time: Time) -> float:
    return float(time.sec + time.nanosec / 1e9)


def header(time_s: float) -> Header:
    return Header(stamp=stamp(time_s), frame_id=topics.FRAME)


class Stage(Node, Generic[Settings]):
    """A node whose read-only parameters are the fields of `settings`. Override `start` and `close` as needed."""

    def __init__(self, name: str, parameters: type[Settings], **options: Any) -> None:
        Node.__init__(self, name, **options)
        self.settings = self._declare(parameters)
        self.is_simulated = bool(self.get_parameter("use_sim_time").value)
        self.finished = False
        """Set this to end the process, with status 0."""
        self._diagnostics = self.publisher(topics.DIAGNOSTICS)
        self._setup = self.publisher(topics.SETUP)
        self.pulse = Topic(f"_pulse/run_{self.settings.run_id}", String, topics.LATEST)
        """Each node that has started says its name and process id here, for a console that listens."""

    def start(self) -> None:
        """Called once, when all `peers` hear each other; at once if there are none."""

    def close(self) -> None:
        """Called once as the process ends, also on Ctrl-C and SIGTERM, while publishing still works."""

    def now_s(self) -> float:
        """The node's clock: the wall's, or /clock with use_sim_time."""
        return self.get_clock().now().nanoseconds / 1e9

    def publisher(self, topic: Topic) -> Publisher:
        return self.create_publisher(topic.type, topic.name, topic.qos)

    def listen(self, topic: Topic, callback: Callable[[Any], object]) -> Subscription:
        """Subscribe, dropping what another run sent: a simulation or a played bag must not reach a boat."""
        accepted = ("", self.settings.run_id)

        def receive(message: Any) -> None:
            if getattr(message, "run_id", "") in accepted:
                callback(message)

        return self.create_subscription(topic.type, topic.name, receive, topic.qos)

    def send(self, publisher: Publisher, message: Any, time_s: float) -> None:
        """Publish one of our own messages, stamped with `time_s` and this run."""
        message.header.stamp, message.header.frame_id = stamp(time_s), topics.FRAME
        message.run_id = self.settings.run_id
        publisher.publish(message)

    def diagnose(self, time_s: float, summary: str, level: bytes = DiagnosticStatus.OK, **values: object) -> None:
        """Say how this node is doing, on /diagnostics."""
        if self._diagnostics.get_subscription_count():
            status = DiagnosticStatus(
                level=level,
                name=self.get_fully_qualified_name(),
                message=summary,
                hardware_id=self.settings.run_id,
                values=[KeyValue(key=key, value=str(value)) for key, value in values.items()],
            )
            self._diagnostics.publish(DiagnosticArray(header=header(time_s), status=[status]))

    def send_setup(self, time_s: float, tick: int, files: Mapping[str, Path | bytes | None], **more: object) -> None:
        """Tell recorders the parameters, `more` settings and files (by kind) that hold from `tick` on."""
        message = Setup(node=self.get_name(), version=__version__, tick=tick)
        message.settings = json.dumps(self.settings.model_dump(mode="json") | more)
        for kind, path in files.items():
            if isinstance(path, bytes):
                message.files.append(File(kind=kind, name=kind))
                message.files[-1].content.frombytes(path)
            elif path is not None:
                file = File(kind=kind, name=packed.name(path).name)
                with packed.open_file(path) as content:
                    file.content.frombytes(content.read())
                message.files.append(file)
        self.send(self._setup, message, time_s)

    def call_roll(self) -> None:
        """Call `start` once every peer has discovered every other, so that the first message cannot be lost.

        DDS announces a node's subscriptions in the order that they were made, and the roll call's is made last. So
        a node that sees all its peers' roll-call subscriptions has matched the rest too, and only then answers.
        """
        peers = set(filter(None, self.settings.peers.split(",")))
        if not peers:
            self._begin()
            return
        topic = Topic(f"_roll_call/run_{self.settings.run_id}", String, topics.LATCHED)
        publisher, missing = self.publisher(topic), set(peers)

        def hear(name: String) -> None:
            if name.data in missing:
                missing.remove(name.data)
                if not missing:
                    self._begin()

        def answer() -> None:
            if publisher.get_subscription_count() >= len(peers):
                timer.cancel()
                publisher.publish(String(data=self.get_name()))

        self.listen(topic, hear)
        timer = self.create_wall_timer(_ROLL_CALL_PERIOD_S, answer)

    def create_wall_timer(self, period_s: float, callback: Callable[[], None]) -> Any:
        """A timer on the monotonic clock, which runs whatever /clock and the system's date do."""
        return self.create_timer(period_s, callback, clock=Clock(clock_type=ClockType.STEADY_TIME))

    def create_clock_timer(self, period_s: float, callback: Callable[[], None]) -> Any:
        """A timer for work that keeps pace with the boat: on /clock with use_sim_time, and else a wall timer."""
        return (self.create_timer if self.is_simulated else self.create_wall_timer)(period_s, callback)

    def _begin(self) -> None:
        self.start()
        publisher, beat = self.publisher(self.pulse), String(data=f"{self.get_name()} {os.getpid()}")

        def show_life() -> None:
            if publisher.get_subscription_count():
                publisher.publish(beat)

        self.create_wall_timer(_PULSE_PERIOD_S, show_life)

    def _declare(self, parameters: type[Settings]) -> Settings:
        """Declare each field. Given values are read loosely first, so that `speedup: 5` does for 5.0."""
        given = {}
        for name in parameters.model_fields:
            value = self.declare_parameter(name, None, ParameterDescriptor(dynamic_typing=True)).value
            self.undeclare_parameter(name)
            if value is not None:
                given[name] = value
        settings = documents.validate(parameters, given, f"{self.get_name()} parameters")
        schemas = parameters.model_json_schema()["properties"]
        for name, value in settings.model_dump(mode="json").items():
            self.declare_parameter(name, value, _descriptor(schemas[name]), ignore_override=True)
        return settings


def _descriptor(schema: dict[str, Any]) -> ParameterDescriptor:
    """A parameter's description and range, from its field's JSON schema."""
    descriptor = ParameterDescriptor(description=schema.get("description", ""), read_only=True)
    low = schema.get("minimum", schema.get("exclusiveMinimum"))
    high = schema.get("maximum", schema.get("exclusiveMaximum"))
    if low is not None and high is not None:
        if schema["type"] == "integer":
            descriptor.integer_range = [IntegerRange(from_value=low, to_value=high)]
        else:
            descriptor.floating_point_range = [FloatingPointRange(from_value=float(low), to_value=float(high))]
    if "enum" in schema:
        descriptor.additional_constraints = f"one of {', '.join(schema['enum'])}"
    return descriptor
