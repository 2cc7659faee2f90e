import csv
import json
from pathlib import Path

import numpy as np
import pytest

from rlca.cli import main

EXAMPLE = f"{Path(__file__).parents[2]}/examples/own_planner.py:PotentialField"
SCENARIO = """
own: {east_m: 0, north_m: 0, heading_deg: 0, speed_mps: 6}
route: [{east_m: 0, north_m: 900}]
targets: [{id: 1, east_m: -40, north_m: 900, course_deg: 180, speed_mps: 4, status: sailing}]
"""
PLANNERS = """
class Shy:
    def decide(self, own, targets, route, water):
        assert len(targets) < 2, "a crowd"
        return route.heading_deg, route.speed_mps

class Stuck:
    time_limit_s = 0.05

    def decide(self, *situation):
        while True:
            pass
"""


def runs_of(folder, *words):
    assert main(["eval", *map(str, words), "--out", str(folder), "--worst", "1"]) == 0
    return {(row["policy"], row["scenario"]): row for row in csv.DictReader((folder / "runs.csv").open())}


def test_the_example_is_scored_beside_default_in_one_report_on_any_number_of_workers(tmp_path):
    words = "head_on", "overtaking", "--policy", f"default,{EXAMPLE}", "--workers"
    runs = runs_of(tmp_path / "one", *words, 1)
    assert set(runs) == {(policy, name) for policy in ("default", "PotentialField") for name in words[:2]}
    assert all(row["arrived_clear"] == "1" for row in runs.values())
    assert "PotentialField" in (tmp_path / "one/report.html").read_text()
    assert runs_of(tmp_path / "two", *words, 2) == runs


def test_a_planner_that_fails_loses_that_run_alone(tmp_path, capsys):
    (tmp_path / "mine.py").write_text(PLANNERS)
    runs = runs_of(tmp_path, "head_on", "three_ships", "--policy", f"{tmp_path}/mine.py:Shy")
    assert runs["Shy", "head_on"]["arrived_clear"] == "1"
    assert {"planner_failed", "not_arrived"} <= set(runs["Shy", "three_ships"]["faults"].split())
    assert "three_ships: the planner Shy raised AssertionError at line 4 of mine.py: a crowd" in capsys.readouterr().err
    assert main(["sim", "three_ships", "--policy", f"{tmp_path}/mine.py:Shy", "--out", str(tmp_path / "sim")]) == 0
    assert "planner failed" in capsys.readouterr().out
    assert main(["eval", "imazu", "--policy", f"{tmp_path}/mine.py:Stuck"]) == 2
    assert "took more than 0.05 s, on 3 boats" in capsys.readouterr().err


def test_each_scenario_is_sailed_in_its_own_visibility_unless_the_operator_says_fog(tmp_path):
    def speed_mps(track_file):
        return np.median(np.loadtxt(tmp_path / track_file, delimiter=",", skiprows=1)[:, 4])

    (tmp_path / "clear.yaml").write_text(SCENARIO)
    (tmp_path / "fog.yaml").write_text(SCENARIO + "visibility: Restricted")
    runs_of(tmp_path / "own", tmp_path, "--policy=vo", "--tracks", tmp_path)
    assert [speed_mps("clear.csv"), speed_mps("fog.csv")] == pytest.approx([6, 4], abs=0.1)
    runs_of(tmp_path / "all", tmp_path / "clear.yaml", "--policy=vo", "--tracks", tmp_path, "--visibility=restricted")
    assert speed_mps("clear.csv") == pytest.approx(4, abs=0.1)
    assert json.loads((tmp_path / "all/summary.json").read_text())["settings"]["conduct"] == {
        "visibility": "restricted"
    }
    assert main(["sim", str(tmp_path / "fog.yaml"), "--policy=vo", "--out", str(tmp_path)]) == 0
    assert speed_mps("own.csv") == pytest.approx(4, abs=0.1)


def test_a_passing_distance_by_class_is_kept(tmp_path):
    (tmp_path / "yacht.yaml").write_text(SCENARIO)
    runs = runs_of(tmp_path / "out", tmp_path / "yacht.yaml", "--policy=vo", "--sailing-distance=150")
    assert 30 * float(runs["vo", "yacht"]["margin"]) >= 150
