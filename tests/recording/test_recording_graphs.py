import json
import re
import shlex
import socket
import urllib.request

import pytest
from rosbags.highlevel import AnyReader

from rlca.cli import main

# Ten seconds long, with a launch ahead.
SHORT = """
own: {east_m: 0, north_m: 0, heading_deg: 0, speed_mps: 5.6}
route: [{east_m: 0, north_m: 80}]
targets: [{id: 1, name: Launch, east_m: -20, north_m: 600, course_deg: 180, speed_mps: 5}]
"""
# So that a loaded machine causes no fault of its own.
PATIENT = {f"{name}_timeout_s": 10 for name in ("fix", "heading", "rudder", "order")}
PATIENT |= {"least_rate_hz": 0, "least_heading_rate_hz": 0, "rudder_patience_s": 10}


def short_scenario(folder):
    (folder / "short.yaml").write_text(SHORT)
    return folder / "short.yaml"


def console_state(graph, part="state"):
    if url := re.search(r"Console at (\S+)", graph.output):
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(f"{url[1]}{part}", timeout=60) as answer:
            return json.load(answer)
    return {"health": []}


def test_a_run_recorded_in_real_time_across_processes_replays_exactly(start_graph, probe, tmp_path, capsys):
    settings = {"scenario": short_scenario(tmp_path), "sensors": "realistic", "speedup": 1, "out": tmp_path}
    graph = start_graph("sim", "--separate", record="true", console="true", console_port=0, **settings)
    state = probe.until(lambda: {"picture", "intent"} <= (state := console_state(graph)).keys() and state)
    assert [target["label"] for target in state["picture"]["targets"]] == ["LAUNCH"]
    probe.until(lambda: len(console_state(graph, "waters")["route"]) == 1)
    graph.finish()

    with AnyReader([tmp_path / "bag"]) as reader:
        found = {each.topic: [] for each in reader.connections}
        for each, _, data in reader.messages():
            found[each.topic].append(reader.deserialize(data, each.msgtype))
    stages = ("instruments", "fusion/consumed", "own_ship", "traffic", "assessment", "decision", "simulator/gear")
    assert all(found[f"/sim/{name}"] for name in (*stages, "mission", "odometry", "markers"))
    decisions = found["/sim/decision"]
    assert [each.tick for each in decisions] == list(range(len(found["/sim/traffic"])))
    assert all(bool(len(each.observation)) == (len(each.q_values) == len(each.mask) > 0) for each in decisions)
    assert {file.kind for setup in found["/sim/setup"] for file in setup.files} >= {"model", "vessel"}

    exact = f"Regression check: no difference in {len(decisions)} decisions\n"
    assert main(["replay", str(tmp_path / "bag"), "--check"]) == 0
    assert exact in capsys.readouterr().out
    assert exact in start_graph("replay", bag=tmp_path / "bag", out=tmp_path / "again").finish()
    assert (tmp_path / "again" / "report.html").is_file()


def test_a_replay_has_no_node_that_steers_and_no_run_that_a_boat_would_heed(start_graph, tmp_path):
    from rlca_bringup.graphs.replay import GRAPH

    assert {member.name for member in GRAPH.members} == {"player", "fusion", "risk", "decision", "markers", "console"}
    assert "a replay always takes a new one" in start_graph("replay", bag=tmp_path, run_id="boats").finish(2)


@pytest.fixture
def start_boat(start, start_graph, probe, tmp_path):
    """`start_boat(**recorder_parameters)` engages a boat graph against `rlca hil`, and waits until it steers."""
    from rlca_ros import topics

    def start_boat(**recorder):
        with socket.socket(type=socket.SOCK_DGRAM) as one, socket.socket(type=socket.SOCK_DGRAM) as other:
            for each in (one, other):
                each.bind(("127.0.0.1", 0))
            nmea, steering = (f"udp://127.0.0.1:{each.getsockname()[1]}" for each in (one, other))
        rig = start("rlca", "hil", "--nmea", nmea, "--steering", steering, "--start", "now", "--out", tmp_path / "rig")
        words = probe.until(lambda: re.search(r"\./run boat (.*)\n", rig.output))[1]
        parameters = {"helm": {"ros__parameters": PATIENT}, "recorder": {"ros__parameters": recorder}}
        (tmp_path / "parameters.yaml").write_text(json.dumps(parameters))
        arguments = dict(word.split(":=") for word in shlex.split(words))
        boat = start_graph("boat", engage="true", out=tmp_path, params_file=tmp_path / "parameters.yaml", **arguments)
        decisions, orders = probe.collect(topics.DECISION, "/boat"), probe.collect(topics.HELM_ORDER, "/boat")
        probe.until(lambda: decisions and any(order.speed_mps > 0 and order.sent for order in orders))
        return boat, decisions, orders

    return start_boat


def test_a_boats_bag_outlives_its_recorder_and_replays_across_crashes(start_boat, probe, tmp_path, capsys):
    boat, decisions, _ = start_boat()
    probe.until(lambda: (tmp_path / "bag" / "metadata.yaml").exists() and len(decisions) > 2)
    boat.nodes()["recorder"].kill()
    probe.until((tmp_path / "bag" / "bag_1.mcap").exists)
    before = len(decisions)
    probe.until(lambda: len(decisions) > before + 1)
    boat.nodes()["fusion"].kill()
    probe.until(lambda: sum(each.origin != decisions[0].origin for each in decisions) > 2)
    boat.interrupt()
    boat.finish()

    with AnyReader([tmp_path / "bag"]) as reader:
        found = [(each.topic, reader.deserialize(data, each.msgtype)) for each, _, data in reader.messages()]
    assert any(topic == "/boat/helm/order" and b"HTC" in bytes(message.sent) for topic, message in found)
    assert not {"/boat/gear/command", "/boat/helm/stop"} & {topic for topic, _ in found}
    assert main(["replay", str(tmp_path / "bag"), "--out", str(tmp_path)]) == 0
    printed = capsys.readouterr().out
    assert "no difference" in printed and "Warning" not in printed
    assert "the fusion node started again" in (tmp_path / "report.html").read_text()


def test_on_a_full_disk_the_alarm_is_raised_and_the_boat_steers_on(start_boat, probe):
    from rlca_ros import topics

    diagnostics = probe.collect(topics.DIAGNOSTICS)
    boat, _, orders = start_boat(reserve_mb=10**9)
    alarm = (b"\2", "/boat/recorder", "not recording: the disk is full")
    probe.until(
        lambda: alarm in [(each.level, each.name, each.message) for many in diagnostics for each in many.status]
    )
    orders.clear()
    probe.until(lambda: any(order.speed_mps > 0 and order.sent for order in orders))
    assert alarm[2] in boat.output
