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

_SERVICES = {
    **{name: (f"helm/{name}", Trigger) for name in ("engage", "standby", "stop")},
    "trial": ("helm/trial", Trial),
    "route": ("decision/load_route", Load),
    "policy": ("decision/load_policy", Load),
}


class HelmClient(Node):
    def __init__(self, namespace: str, timeout_s: float) -> None:
        super().__init__(f"rlca_helm_{os.getpid()}", namespace=namespace, start_parameter_services=False)
        self._timeout_s = timeout_s

    def command(self, name: str, **fields: object) -> tuple[bool, str]:
        """Whether the command was carried out, and the answer."""
        service, kind = _SERVICES[name]
        client = self.create_client(kind, service)
        self._wait(client.service_is_ready, service)
        future = client.call_async(kind.Request(**fields))
        self._wait(future.done, service)
        return future.result().success, future.result().message

    def status(self) -> tuple[HelmStatus, Decision | None]:
        """The helm's status, and the decision that it is acting on, if there is one."""
        statuses: list[HelmStatus] = []
        decisions: list[Decision] = []
        for topic, heard in ((topics.HELM_STATUS, statuses), (topics.DECISION, decisions)):
            self.create_subscription(topic.type, topic.name, heard.append, topic.qos)
        self._wait(lambda: bool(statuses), topics.HELM_STATUS.name)
        self._spin(lambda: bool(decisions), 1.2)
        return statuses[-1], decisions[-1] if decisions else None

    def _wait(self, done: Callable[[], Any], name: str) -> None:
        if not self._spin(done, self._timeout_s):
            where = f"{self.get_namespace().rstrip('/')}/{name}"
            raise InputError(f"{where}: no answer in {self._timeout_s:g} s: is the boat running, on this ROS domain?")

    def _spin(self, done: Callable[[], Any], timeout_s: float) -> bool:
        deadline_s = time.monotonic() + timeout_s
        while not done() and time.monotonic() < deadline_s:
            rclpy.spin_once(self, timeout_sec=0.02)
        return bool(done())


@contextmanager
def connect(namespace: str, timeout_s: float) -> Iterator[HelmClient]:
    rclpy.init(args=[], signal_handler_options=rclpy.SignalHandlerOptions.NO)
    try:
        yield HelmClient(namespace, timeout_s)
    finally:
        rclpy.try_shutdown()
