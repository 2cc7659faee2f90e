import re

from rlca.cli import main
from rlca.recording.recorded_run import RecordedRun

SHORT = """
own: {east_m: 0, north_m: 0, heading_deg: 0, speed_mps: 5.6}
route: [{east_m: 0, north_m: 120}]
targets: [{id: 1, east_m: -20, north_m: 600, course_deg: 180, speed_mps: 5}]
"""
PLANNER = """
import pathlib
pathlib.Path(__file__).with_name("ran").touch()

class Mine:
    def decide(self, own, targets, route, water):
        return route.heading_deg + 7, route.speed_mps
"""


def test_a_bag_keeps_the_conduct_and_names_the_planner_but_runs_no_code(start_graph, tmp_path, capsys):
    (tmp_path / "mine.py").write_text(PLANNER)
    (tmp_path / "short.yaml").write_text(SHORT)
    policy, bag = f"{tmp_path}/mine.py:Mine", tmp_path / "bag"
    conduct = {"visibility": "restricted", "ship_distance_m": 300}
    start_graph("sim", scenario=tmp_path / "short.yaml", policy=policy, record="true", out=tmp_path, **conduct).finish()
    (tmp_path / "ran").unlink()
    run = RecordedRun(bag)
    assert run.conduct.model_dump(include=set(conduct)) == conduct
    assert next(run.ticks()).decision.order["speed_mps"] < 0.7 * 5.6

    assert main(["replay", str(bag), "--out", str(tmp_path / "again")]) == 0
    assert f"steered by the planner {policy}" in capsys.readouterr().out
    assert main(["replay", str(bag), "--check"]) == 2
    assert not (tmp_path / "ran").exists()

    assert main(["replay", str(bag), "--check", "--policy", policy]) == 0
    assert "no difference" in start_graph("replay", bag=bag, policy=policy, out=tmp_path / "graph").finish()
    assert main(["replay", str(bag), "--policy", policy, "--visibility", "good"]) == 0
    assert re.search(r"(\d+) of \1 decisions differ", capsys.readouterr().out)
