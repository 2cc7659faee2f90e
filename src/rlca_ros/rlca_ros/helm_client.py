"""The ROS side of `rlca helm`."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import rclpy
from rclpy.node import Node
from std_srvs.srv import Trigger

from rlca.errors import InputError
from rlca_interfaces.msg import Decision, HelmStatus
from rlca_interfaces.srv import Load, Trial
from rlca_ros import topics
from rlca_ros.dds import confine_if_local

_SERVICES = {
    **{name: (f"helm/{name}", Trigger) for name in ("engage", "hold", "home", "resume", "standby", "stop")},
    "trial": ("helm/trial", Trial),
    "route": ("decision/load_route", Load),
    "policy": ("decision/load_policy", Load),
}


class HelmClient(Node):
    def __init__(self, namespace: str, timeout_s: float) -> None:
        super().__init__(f"rlca_helm_{os.getpid()}", namespace=namespace, start_parameter_services=False)
        self._timeout_s = timeout_s
        self._asked: dict[str, Any] = {}

    def command(self, name: str, /, **fields: object) -> tuple[bool, str]:
        """Whether the command was carried out, and the answer."""
        service, kind = _SERVICES[name]
        response = self.ask(kind, service, kind.Request(**fields))
        return response.success, response.message

    def ask(self, kind: Any, service: str, request: Any) -> Any:
        """Wait for a service, and return its response."""
        if service not in self._asked:
            self._asked[service] = self.create_client(kind, service)
        self._wait(self._asked[service].service_is_ready, service)
        future = self._asked[service].call_async(request)
        self._wait(future.done, service)
        return future.result()

    def status(self) -> tuple[HelmStatus, Decision | None]:
        """The helm's status, and the decision that it is acting on, if there is one."""
        statuses: list[HelmStatus] = []
        decisions: list[Decision] = []
        for topic, heard in ((topics.HELM_STATUS, statuses), (topics.DECISION, decisions)):
            self.create_subscription(topic.type, topic.name, heard.append, topic.qos)
        self._wait(lambda: bool(statuses), topics.HELM_STATUS.name)
        self.spin(lambda: bool(decisions), 1.2)
        return statuses[-1], decisions[-1] if decisions else None

    def _wait(self, done: Callable[[], Any], name: str) -> None:
        if not self.spin(done, self._timeout_s):
            where = f"{self.get_namespace().rstrip('/')}/{name}"
            raise InputError(f"{where}: no answer in {self._timeout_s:g} s: is the boat running, on this ROS domain?")

    def spin(self, done: Callable[[], Any], timeout_s: float) -> bool:
        """Spin until `done()`, and say whether that came in time."""
        deadline_s = time.monotonic() + timeout_s
        while not done() and time.monotonic() < deadline_s:
            rclpy.spin_once(self, timeout_sec=0.02)
        return bool(done())


@contextmanager
def connect(namespace: str, timeout_s: float) -> Iterator[HelmClient]:
    confine_if_local()
    rclpy.init(args=[], signal_handler_options=rclpy.SignalHandlerOptions.NO)
    try:
        yield HelmClient(namespace, timeout_s)
    finally:
        rclpy.try_shutdown()
