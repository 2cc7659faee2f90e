"""The simulation graph on plain rclpy."""

import math
import time

import psutil
import pytest

pytest.importorskip("rlca_interfaces.msg", reason="needs the ROS workspace: use ./run test")

from rcl_interfaces.srv import DescribeParameters, GetParameters

from rlca_interfaces import msg
from rlca_ros import topics

STAGES = {"simulator", "fusion", "risk", "decision", "rudder"}


def test_two_graphs_on_the_same_topics_each_sail_the_track_of_rlca_sim(
    start_graph, meeting, track_without_ros, tmp_path
):
    together = start_graph("sim", scenario=meeting, out=tmp_path / "one process")
    options = {"sensors": "realistic", "seed": 3, "policy": "vo", "safe_distance_m": 40}
    apart = start_graph("sim", "--separate", scenario=meeting, out=tmp_path / "apart", **options)
    said = together.finish()
    apart.finish()
    assert "TERN" in said and "head-on" in said and "one process/report.html" in said
    assert (tmp_path / "one process/own.csv").read_text() == track_without_ros()
    same = "--sensors", "realistic", "--seed", "3", "--policy", "vo", "--safe-distance", "40"
    assert (tmp_path / "apart/own.csv").read_text() == track_without_ros(*same)


def test_a_paced_graph_keeps_ros_habits_and_stops_on_ctrl_c(start_graph, probe, meeting, tmp_path):
    (tmp_path / "p.yaml").write_text("risk: {ros__parameters: {safe_distance_m: 45}}")
    wanted = topics.ODOMETRY, topics.FIX, topics.MARKERS, topics.ASSESSMENT, topics.CLOCK, topics.DIAGNOSTICS
    heard = odometry, fixes, markers, assessments, clock, diagnostics = [probe.collect(t, "/fleet/a") for t in wanted]
    started_s = time.monotonic()
    graph = start_graph(
        "sim",
        "--separate",
        scenario=meeting,
        policy="vo",
        speedup=2,
        namespace="fleet/a",
        params_file=tmp_path / "p.yaml",
    )

    def reporting():
        return {status.name.removeprefix("/fleet/a/") for array in diagnostics for status in array.status}

    probe.until(lambda: all(heard) and reporting() >= STAGES and clock[-1].clock.sec >= 2)
    assert clock[-1].clock.sec <= 2 * (time.monotonic() - started_s)
    assert assessments[0].encounters[0].safe_distance_m == 45
    pose, twist = odometry[0].pose.pose, odometry[0].twist.twist
    assert 2 * math.atan2(pose.orientation.z, pose.orientation.w) == pytest.approx(math.pi / 2, abs=0.8)
    assert twist.linear.x == pytest.approx(5.6, abs=0.5)
    assert (fixes[0].latitude, fixes[0].longitude) == pytest.approx((56, 4), abs=0.01)
    assert any("TERN" in marker.text for marker in markers[-1].markers)

    names = ["safe_distance_m", "use_sim_time"]
    distance, sim_time = probe.call(GetParameters, "/fleet/a/risk/get_parameters", names=names).values
    (described,) = probe.call(DescribeParameters, "/fleet/a/risk/describe_parameters", names=names[:1]).descriptors
    assert distance.double_value == 45 and sim_time.bool_value
    assert described.read_only and described.description and described.floating_point_range[0].from_value == 1

    nodes = graph.nodes()
    assert set(nodes) >= STAGES
    graph.interrupt()
    assert "Traceback" not in graph.finish()
    assert "Stopped" in graph.output and list(tmp_path.glob("runs/meeting-*/report.html"))
    assert not any(node.is_running() for node in nodes.values())


def test_the_graph_ends_with_a_failure_when_a_node_dies(start_graph, probe):
    graph = start_graph("sim", "--separate", speedup=1)
    probe.until(lambda: graph.nodes().get("risk")).kill()
    assert "the risk node died" in graph.finish(status=1)


def test_no_node_outlives_a_killed_launcher(start_graph, probe):
    graph = start_graph("sim", "--separate", speedup=1)
    probe.until(lambda: set(graph.nodes()) >= STAGES)
    nodes = graph.nodes().values()
    graph.kill()

    def alive(node):
        try:
            return node.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    probe.until(lambda: not any(map(alive, nodes)))


def test_a_file_that_is_no_model_is_refused_in_one_line(start_graph, tmp_path):
    (tmp_path / "notes.onnx").write_text("not a model")
    (line,) = start_graph("sim", policy=tmp_path / "notes.onnx").finish(status=2).splitlines()
    assert "notes.onnx" in line
    assert not (tmp_path / "runs").exists()


def test_a_node_alone_answers_a_plain_publisher_and_ignores_other_runs(start, probe):
    answers = probe.collect(topics.ASSESSMENT)
    publisher = probe.create_publisher(msg.Traffic, "traffic", 10)
    start("rlca_ros", "risk", "--ros-args", "-p", "safe_distance_m:=40")
    own, ahead = msg.OwnState(v_east_mps=5.0), msg.Track(id=4, east_m=500.0, v_east_mps=-5.0, length_m=7.0)

    def publish():
        publisher.publish(msg.Traffic(run_id="a_simulation", tick=1, own=own))
        publisher.publish(msg.Traffic(tick=2, own=own, tracks=[ahead]))

    probe.create_timer(0.2, publish)
    probe.until(lambda: len(answers) >= 3)
    assert {answer.traffic.tick for answer in answers} == {2}
    (encounter,) = answers[-1].encounters
    assert (encounter.id, encounter.role, encounter.safe_distance_m) == (4, msg.Encounter.HEAD_ON, 40)
    assert (encounter.dcpa_m, encounter.tcpa_s) == pytest.approx((0, 50), abs=1e-6)


@pytest.mark.parametrize(
    ("words", "discovery"),
    [(("rlca_bringup", "sim", "speedup:=1"), "SUBNET"), (("rlca_ros", "risk"), "LOCALHOST")],
)
def test_dds_listens_on_loopback_only(start, probe, monkeypatch, words, discovery):
    monkeypatch.setenv("ROS_AUTOMATIC_DISCOVERY_RANGE", discovery)
    monkeypatch.delenv("FASTRTPS_DEFAULT_PROFILES_FILE")
    process = psutil.Process(start(*words).pid)
    probe.until(lambda: "risk" in probe.get_node_names())
    assert {each.laddr.ip for each in process.net_connections() if each.laddr} == {"127.0.0.1"}
