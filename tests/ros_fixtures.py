"""Fixtures for tests of running graphs. Each test gets a DDS domain of its own, on this machine only."""

import os
import signal
import subprocess
import sys
import time

import pytest

DEADLINE_S = 120


@pytest.fixture
def domain(monkeypatch):
    """A free domain id, which the processes that the test starts inherit."""
    pytest.importorskip("rlca_interfaces.msg", reason="needs the ROS workspace: use ./run test")
    import domain_coordinator

    from rlca_ros.dds import loopback_environment

    with domain_coordinator.domain_id() as domain_id:
        monkeypatch.setenv("ROS_DOMAIN_ID", str(domain_id))
        for name, value in loopback_environment().items():
            monkeypatch.setenv(name, value)
        yield domain_id


class Started(subprocess.Popen):
    """A process in a session of its own, with its output in a file."""

    def __init__(self, command, log):
        self.log = log
        with log.open("w") as output:
            super().__init__(command, stdout=output, stderr=subprocess.STDOUT, cwd=log.parent, start_new_session=True)

    @property
    def output(self):
        return self.log.read_text()

    def finish(self, status=0):
        """Wait for it to end with `status`, and return its output."""
        assert self.wait(DEADLINE_S) == status, self.output
        return self.output

    def interrupt(self):
        """Press Ctrl-C."""
        os.killpg(self.pid, signal.SIGINT)

    def nodes(self):
        """The processes of a graph's nodes, by name."""
        import psutil

        commands = {child: " ".join(child.cmdline()).split() for child in psutil.Process(self.pid).children()}
        return {words[words.index("rlca_ros") + 1]: child for child, words in commands.items() if "rlca_ros" in words}


@pytest.fixture
def start(domain, tmp_path):
    """`start(module, *words)` runs a Python module until the test ends."""
    started = []

    def start(module, *words):
        started.append(Started([sys.executable, "-m", module, *map(str, words)], tmp_path / f"{len(started)}.log"))
        return started[-1]

    yield start
    for process in started:
        process.terminate()
    for process in started:
        try:
            process.wait(DEADLINE_S)
        finally:
            process.kill()
            print(process.output)


@pytest.fixture
def start_graph(start):
    """`start_graph("sim", "--separate", scenario="head_on")` is `./run sim --separate scenario:=head_on`."""
    return lambda name, *flags, **given: start("rlca_bringup", name, *flags, *(f"{k}:={v}" for k, v in given.items()))


@pytest.fixture
def probe(domain):
    """A plain rclpy node. It spins only inside `until` and `call`."""
    import rclpy
    from rclpy.executors import SingleThreadedExecutor
    from rclpy.node import Node

    class Probe(Node):
        def collect(self, topic, namespace=""):
            """A list that gains each message of a `rlca_ros.topics.Topic`."""
            messages = []
            name = topic.name if topic.name.startswith("/") else f"{namespace}/{topic.name}"
            self.create_subscription(topic.type, name, messages.append, topic.qos)
            return messages

        def until(self, condition, deadline_s=DEADLINE_S):
            """Spin until `condition()` is true, and return it."""
            end = time.monotonic() + deadline_s
            while not (result := condition()):
                assert time.monotonic() < end, f"still waiting after {deadline_s} s"
                executor.spin_once(timeout_sec=0.05)
            return result

        def call(self, service_type, name, **fields):
            """Wait for a service, call it, and return its response."""
            client = self.create_client(service_type, name)
            self.until(client.service_is_ready)
            future = client.call_async(service_type.Request(**fields))
            self.until(future.done)
            self.destroy_client(client)
            return future.result()

    context = rclpy.Context()
    context.init(args=[], domain_id=domain)
    node, executor = Probe("probe", context=context), SingleThreadedExecutor(context=context)
    executor.add_node(node)
    yield node
    executor.shutdown()
    node.destroy_node()
    context.shutdown()
