"""The boat graph, each node in its own process, against the rig in real time.

Graphs are shared between tests, and the two encounters sail in the background while the faults are tried. The
passage over UDP has the shipped limits. No test tries again.
The times that faults take are checked on simulated time, in test_failsafes.py.
"""

import contextlib
import math
import os
import re
import signal
import socket
import sys
import threading
import time

import pytest
import yaml
from ros_fixtures import DEADLINE_S, Started

from rlca.evaluation.scoring import score
from rlca.simulation.rig.boat import Fault, Rig, TimedFault
from rlca.simulation.rig.wiring import Wiring
from rlca.simulation.scenario import Scenario
from rlca.vessel.description import load_vessel

pytest.importorskip("rlca_interfaces.msg", reason="needs the ROS workspace: use ./run test")

# Steering straight would pass within 10 m of each.
THREE_SHIPS = Scenario(
    own={"east_m": 0, "north_m": 0, "heading_deg": 0, "speed_mps": 5.6},
    route=[{"east_m": 0, "north_m": 370}],
    targets=[
        {"id": 1, "east_m": 0, "north_m": 330, "course_deg": 180, "speed_mps": 5},
        {"id": 2, "east_m": 204, "north_m": 190, "course_deg": 270, "speed_mps": 6},
        {"id": 3, "east_m": -5, "north_m": 200, "course_deg": 0, "speed_mps": 0.5},
    ],
)
# A ship is being overtaken for many minutes, so that every fault comes in mid-encounter.
LONG_ENCOUNTER = Scenario(
    own={"east_m": 0, "north_m": 0, "heading_deg": 0, "speed_mps": 3},
    route=[{"east_m": 0, "north_m": 9000}],
    targets=[{"id": 1, "east_m": 0, "north_m": 130, "course_deg": 0, "speed_mps": 2.3}],
)
PATIENT = dict.fromkeys((f"{name}_timeout_s" for name in ("fix", "heading", "rudder", "order")), 10) | {
    "least_rate_hz": 0,
    "least_heading_rate_hz": 0,
    "rudder_patience_s": 10,
}


def free_udp():
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.bind(("127.0.0.1", 0))
        return f"udp://127.0.0.1:{probe.getsockname()[1]}"


class Boat:
    """A boat graph, the rig at its far end, and an operator's client. The rig starts once the graph is up."""

    def __init__(self, stack, folder, scenario, links, limits, **arguments):
        from rlca_ros import topics
        from rlca_ros.helm_client import HelmClient

        self.folder, self.rig, self.orders = folder, Rig(scenario, load_vessel("lanxin")), []
        self.wiring = stack.enter_context(contextlib.closing(Wiring(self.rig, folder, *links)))
        self.wiring.on_order = self.orders.append
        self.arguments = self.wiring.boat_arguments() | {"vessel": "lanxin", "namespace": folder.name, "out": folder}
        if limits:
            (folder / "limits.yaml").write_text(yaml.safe_dump({"helm": {"ros__parameters": limits}}))
            self.arguments["params_file"] = folder / "limits.yaml"
        self.arguments |= {"record": "false", **arguments}
        self.graph = self.launch("graph.log")
        stack.callback(self._stop_graph)
        self.client = HelmClient(folder.name, DEADLINE_S)
        stack.callback(self.client.destroy_node)
        self.status = self.stop_signal = self.decision = self.assessment = None
        for name, topic in {
            "status": topics.HELM_STATUS,
            "stop_signal": topics.STOP,
            "decision": topics.DECISION,
            "assessment": topics.ASSESSMENT,
        }.items():
            self.client.create_subscription(topic.type, topic.name, lambda m, n=name: setattr(self, n, m), 1)
        self._ending = threading.Event()
        self._thread = threading.Thread(target=self.wiring.run, args=(lambda: True, self._ending))
        stack.callback(self._stop_rig)

    def launch(self, log):
        words = [f"{name}:={value}" for name, value in self.arguments.items()]
        return Started([sys.executable, "-m", "rlca_bringup", "boat", *words], self.folder / log)

    def cast_off(self):
        self.until(lambda: self.status and not any(" node" in why for why in self.status.refusals))
        self._thread.start()
        return self

    def until(self, condition):
        assert self.client.spin(condition, DEADLINE_S), f"{self.status}\n{self.graph.output}"

    def engage(self):
        """Mend every fault, engage, and see orders arrive."""
        self.rig.timed_faults.clear()
        self.status = None
        self.until(lambda: self.status and not self.status.refusals)
        assert self.client.command("engage") == (True, "engaged: following the route")
        orders = len(self.orders)
        self.until(lambda: self.status.mode == "engaged" and len(self.orders) > orders)

    def provoke(self, cause, mode, reason, mend=lambda: None):
        """Engage, cause something, and see the helm end in `mode` for a reason that matches the pattern."""
        self.engage()
        try:
            cause()
            self.until(lambda: self.status.mode != "engaged")
        finally:
            mend()
        assert self.status.mode == mode, self.graph.output
        assert re.search(reason, self.status.reason), self.graph.output

    def inject(self, fault):
        self.rig.timed_faults.append(TimedFault(fault, 0))

    def assert_made_safe(self):
        orders = len(self.orders)
        self.until(lambda: len(self.orders) > orders + 3 and self.orders[-3:] == [0, 0, 0] and self.stop_signal.data)
        assert (self.status.rudder_order_rad, self.status.speed_order_mps) == (0, 0)

    def assert_silent(self):
        """Three status messages span four of the link's periods."""
        counts = []
        for _ in range(5):
            self.status = None
            self.until(lambda: self.status)
            counts.append(len(self.orders))
        assert (self.status.mode, counts[-1]) == ("standby", counts[2])
        self.until(lambda: not self.stop_signal.data)

    def _stop_rig(self):
        self._ending.set()
        if self._thread.is_alive():
            self._thread.join()

    def _stop_graph(self):
        self.graph.terminate()
        self.graph.wait(DEADLINE_S)


@pytest.fixture(scope="module")
def make_boat(tmp_path_factory):
    import domain_coordinator
    import rclpy

    from rlca_ros.dds import loopback_environment

    with contextlib.ExitStack() as stack:
        environment = stack.enter_context(pytest.MonkeyPatch.context())
        environment.setenv("ROS_DOMAIN_ID", str(stack.enter_context(domain_coordinator.domain_id())))
        environment.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
        for name, value in loopback_environment().items():
            environment.setenv(name, value)
        rclpy.init(args=[], signal_handler_options=rclpy.SignalHandlerOptions.NO)
        environment.setenv("ROS_AUTOMATIC_DISCOVERY_RANGE", "LOCALHOST")  # The boats must confine themselves.
        stack.callback(rclpy.shutdown)
        yield lambda name, *setting, **arguments: Boat(stack, tmp_path_factory.mktemp(name), *setting, **arguments)


@pytest.fixture(scope="module")
def boat(make_boat):
    links = free_udp(), free_udp(), free_udp()
    limits = {"fix_timeout_s": 3.5, "traffic_timeout_s": 4.5}  # Shorter waits.
    return make_boat("faults", LONG_ENCOUNTER, links, limits).cast_off()


@pytest.fixture(scope="module")
def encounters(make_boat):
    links = {"udp": (free_udp(), free_udp()), "pty": ("pty", "pty")}
    limits = {"udp": {}, "pty": PATIENT}
    boats = {
        name: make_boat(name, THREE_SHIPS, links[name], limits[name], engage="true", at_end="stop") for name in links
    }
    return {name: boat.cast_off() for name, boat in boats.items()}


@pytest.mark.usefixtures("encounters")  # Sets them sailing.
def test_it_starts_in_standby_and_sends_nothing(boat):
    boat.until(lambda: not boat.status.refusals and math.isfinite(boat.status.rudder_order_rad))
    boat.assert_silent()
    assert boat.orders == []
    command = [sys.executable, "-m", "rlca", "helm", "status", "--namespace", boat.folder.name, "--timeout", "100"]
    assert "standby: started\nwould order: rudder" in Started(command, boat.folder / "status.log").finish()


def test_its_nodes_listen_on_loopback_only_and_load_no_torch(boat):
    for node in boat.graph.nodes().values():
        assert {each.laddr.ip for each in node.net_connections() if each.laddr} == {"127.0.0.1"}
        assert not any("libtorch" in each.path for each in node.memory_maps())


def test_a_second_boat_in_the_same_place_is_refused(boat):
    assert "a boat is already running" in boat.launch("second.log").finish(2)


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        (Fault.FIX_LOST, "fix lost"),
        (Fault.HEADING_LOST, "heading lost"),
        (Fault.TRAFFIC_SILENT, "traffic link silent"),
        (Fault.LINK_DOWN, "steering link down"),
        (Fault.CLOCK_JUMP, "clock jumped"),
        (Fault.HEARTBEAT_LOST, "operator's heartbeat lost"),
    ],
)
def test_a_fault_on_a_link_makes_the_boat_safe(boat, fault, reason):
    boat.provoke(lambda: boat.inject(fault), "fault", reason, boat.rig.timed_faults.clear)
    assert boat.status.alarm
    mended_s = boat.rig.simulator.time_s
    boat.assert_made_safe()
    if fault is Fault.CLOCK_JUMP:  # It jumps back at the next fix, which the next test must not meet.
        boat.until(lambda: boat.rig.simulator.time_s > mended_s + 2.5)


def test_a_person_takes_over_by_the_autopilot_or_by_the_topic(boat):
    from rlca_ros import topics

    boat.provoke(lambda: boat.inject(Fault.OVERRIDE), "standby", "the autopilot's override")
    assert boat.client.command("engage") == (False, "a person has the helm (the autopilot's override)")
    boat.assert_silent()
    switch = boat.client.create_publisher(topics.TAKEOVER.type, topics.TAKEOVER.name, 1)
    boat.until(switch.get_subscription_count)
    taking = boat.client.create_timer(0.1, lambda: switch.publish(topics.TAKEOVER.type(data=True)), autostart=False)
    boat.provoke(taking.reset, "standby", "manual takeover", taking.cancel)
    switch.publish(topics.TAKEOVER.type(data=False))
    boat.assert_silent()


def test_orders_of_a_played_bag_or_a_simulation_are_ignored_and_a_non_finite_one_is_a_fault(boat):
    from rlca_interfaces.msg import Decision, Order
    from rlca_ros import topics
    from rlca_ros.stage import header

    decisions = boat.client.create_publisher(Decision, topics.DECISION.name, 10)
    boat.until(lambda: decisions.get_subscription_count() >= 2)

    def publish(age_s, run_id):
        decisions.publish(Decision(header=header(time.time() - age_s), run_id=run_id, order=Order(yaw_rad=math.nan)))

    boat.engage()
    rejected = boat.status.rejected
    publish(0, "another_run")
    publish(60, "")
    boat.until(lambda: boat.status.rejected > rejected)
    assert "not finite" not in boat.status.reason
    boat.provoke(lambda: publish(0, ""), "fault", "decision not finite")
    boat.assert_made_safe()


def test_a_late_or_deactivated_decision_node_is_a_fault(boat):
    from lifecycle_msgs.msg import Transition
    from lifecycle_msgs.srv import ChangeState

    def change(transition):
        request = ChangeState.Request(transition=Transition(id=transition))
        assert boat.client.ask(ChangeState, "decision/change_state", request).success

    node = boat.graph.nodes()["decision"]
    boat.provoke(node.suspend, "fault", "^decision (node )?lost", node.resume)
    activate = lambda: change(Transition.TRANSITION_ACTIVATE)  # noqa: E731
    boat.provoke(lambda: change(Transition.TRANSITION_DEACTIVATE), "fault", "not active", activate)
    boat.assert_made_safe()


def test_a_bad_swap_leaves_the_old_route_and_policy_and_a_good_one_is_followed(boat):
    def route(name, east_m, north_m):
        lat, lon = boat.rig.simulator.placement.to_geodetic(east_m, north_m)
        (boat.folder / name).write_text(f'<gpx><rte><rtept lat="{lat}" lon="{lon}"/></rte></gpx>')
        return str(boat.folder / name)

    boat.engage()
    (boat.folder / "torn.onnx").write_text("not a model")
    for what, name, cause in (
        ("route", route("ashore.gpx", 5000, 0), "outside the operating area"),
        ("route", "/no/such.gpx", "No such file"),
        ("policy", str(boat.folder / "torn.onnx"), "not a usable ONNX model"),
        ("policy", "paper", "trained"),  # For one speed, which is not this boat's.
    ):
        done, answer = boat.client.command(what, name=name)
        assert not done
        assert cause in answer
        assert answer.endswith(f"the old {what} stays")
    assert boat.client.command("policy", name="vo")[0]

    def turn_about_with_a_stuck_rudder():
        boat.inject(Fault.RUDDER_STUCK)
        assert boat.client.command("route", name=route("astern.gpx", 0, -900))[0]

    boat.provoke(turn_about_with_a_stuck_rudder, "fault", "rudder not following its order")
    assert math.sin(boat.decision.order.yaw_rad) < -0.5
    assert boat.client.command("route", name=route("ahead.gpx", 0, 8000))[0]


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        # The last order is older than the last word of the node that died, so it may be missed first.
        ("fusion", "^(fusion node lost|heading (lost|only just heard)|no assessment of the traffic|decision lost)"),
        ("risk", "^(no assessment of the traffic|decision lost)"),
        ("decision", "^decision (node )?lost"),
        ("helm", "the rudder node restarted in engaged mode"),
    ],
)
def test_a_killed_node_comes_back_and_the_boat_stays_safe_until_engaged(boat, name, reason):
    killed = []

    def kill():
        killed.append(boat.graph.nodes()[name].pid)
        os.kill(killed[-1], signal.SIGKILL)

    boat.until(lambda: boat.assessment and boat.assessment.encounters)
    boat.provoke(kill, "fault", reason)
    boat.assert_made_safe()
    boat.until(lambda: not boat.status.refusals)
    assert boat.graph.nodes()[name].pid not in killed
    assert boat.status.mode == "fault"


def test_a_shutdown_leaves_the_rudder_amidships_and_no_process(boat):
    boat.engage()
    nodes, orders = boat.graph.nodes().values(), len(boat.orders)
    boat.graph.interrupt()
    assert "Traceback" not in boat.graph.finish()
    boat.until(lambda: len(boat.orders) > orders and boat.orders[-1] == 0)
    assert not any(node.is_running() for node in nodes)


def test_an_ardupilot_boat_sees_a_ghost_and_is_slowed_to_a_stop(make_boat):
    pytest.importorskip("pymavlink")
    from rlca_ros import topics

    empty_sea = LONG_ENCOUNTER.model_copy(update={"targets": []})
    links = free_udp(), f"mavlink+{free_udp()}"
    boat = make_boat("mavlink", empty_sea, links, PATIENT, ghosts="head_on").cast_off()
    pictures = []
    boat.client.create_subscription(topics.TRAFFIC.type, topics.TRAFFIC.name, pictures.append, 1)
    boat.engage()
    boat.until(lambda: pictures and pictures[-1].tracks)
    assert [(track.ghost, track.name) for track in pictures[-1].tracks] == [(True, "GHOST 1")]
    assert boat.rig.speed_order_mps > 0
    assert boat.client.command("stop")[0]
    boat.until(lambda: boat.rig.speed_order_mps == 0)
    boat.provoke(lambda: boat.inject(Fault.AUTOPILOT_FAILSAFE), "fault", "its own failsafe")
    assert boat.client.command("stop")[0]
    boat.provoke(lambda: boat.inject(Fault.MANUAL_MODE), "standby", "manual takeover")


@pytest.mark.parametrize("link", ["udp", "pty"])
def test_it_clears_three_ships_and_stops_at_the_routes_end(encounters, link):
    boat = encounters[link]
    boat.until(lambda: boat.status.mode in ("stopped", "fault"))
    assert boat.status.reason.startswith("arrived at the route's end"), boat.graph.output
    boat.assert_made_safe()
    verdict = score(THREE_SHIPS, boat.rig.simulator.voyage(0, 0))
    assert verdict.arrived
    assert all(target.closest_m > target.safe_distance_m for target in verdict.targets)


def test_it_holds_goes_home_and_resumes_a_line_after_a_restart(make_boat):
    route = [{"east_m": 0, "north_m": 30}, {"east_m": 0, "north_m": 3000, "line": True}]
    line = Scenario(own=THREE_SHIPS.own, route=route)
    boat = make_boat("mission", line, (free_udp(), free_udp()), PATIENT, policy="vo", record="true").cast_off()
    boat.engage()
    boat.until(lambda: boat.decision and boat.decision.progress.covered_m > 45)
    assert boat.client.command("hold") == (True, "holding: holding station")
    boat.until(lambda: boat.decision.progress.activity == "holding" and "circling" in boat.status.reason)
    covered_m = boat.decision.progress.covered_m
    assert boat.client.command("home") == (True, "engaged: going home")
    boat.until(lambda: boat.decision.progress.task == "home")
    boat._stop_graph()
    check = [sys.executable, "-m", "rlca", "replay", str(boat.folder / "bag"), "--check"]
    Started(check, boat.folder / "replay.log").finish()

    boat.arguments["record"], boat.status, boat.decision = "false", None, None
    boat.graph = boat.launch("again.log")
    boat.until(lambda: boat.status and boat.status.mode == "standby" and not boat.status.refusals)
    assert boat.client.command("resume") == (True, "engaged: following the route")
    boat.until(lambda: boat.decision and boat.decision.progress.task == "resume")
    assert covered_m - 20 <= boat.decision.progress.covered_m <= covered_m + 20
