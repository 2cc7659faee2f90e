import json
import re
import urllib.request

from rosbags.highlevel import AnyReader

from rlca.cli import main

# Ten seconds long, with a launch near enough to call for action at once.
SHORT = """
own: {east_m: 0, north_m: 0, heading_deg: 0, speed_mps: 5.6}
route: [{east_m: 0, north_m: 80}]
targets: [{id: 1, name: Launch, east_m: -25, north_m: 260, course_deg: 180, speed_mps: 5}]
"""


def short_scenario(folder):
    (folder / "short.yaml").write_text(SHORT)
    return folder / "short.yaml"


def console_state(graph):
    if url := re.search(r"Console at (\S+)", graph.output):
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(f"{url[1]}state", timeout=60) as answer:
            return json.load(answer)
    return {"health": []}


def test_a_run_recorded_in_real_time_across_processes_replays_exactly(start_graph, probe, tmp_path, capsys):
    settings = {"scenario": short_scenario(tmp_path), "sensors": "realistic", "speedup": 1, "out": tmp_path}
    graph = start_graph("sim", "--separate", record="true", console="true", console_port=0, **settings)
    state = probe.until(lambda: {"picture", "intent", "waters"} <= (state := console_state(graph)).keys() and state)
    assert [target["label"] for target in state["picture"]["targets"]] == ["LAUNCH"]
    assert len(state["waters"]["route"]) == 1
    graph.finish()

    with AnyReader([tmp_path / "bag"]) as reader:
        found = {each.topic: [] for each in reader.connections}
        for each, _, data in reader.messages():
            found[each.topic].append(reader.deserialize(data, each.msgtype))
    stages = ("instruments", "fusion/consumed", "own_ship", "traffic", "assessment", "decision", "simulator/gear")
    assert all(found[f"/sim/{name}"] for name in (*stages, "mission", "odometry", "markers"))
    decisions = found["/sim/decision"]
    assert [each.tick for each in decisions] == list(range(len(found["/sim/traffic"])))
    assert all(len(each.observation) and len(each.q_values) == len(each.mask) > 0 for each in decisions)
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
