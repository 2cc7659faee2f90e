import csv
import json
import shutil
import subprocess
import sys

import pytest

from rlca import resources
from rlca.cli import main
from rlca.evaluation import runner
from rlca.evaluation.duties import DUTIES
from rlca.simulation.plane import towards
from rlca.simulation.scenarios import load_scenario, save_scenario


def rlca_eval(capsys, *words):
    assert main(["eval", *map(str, words)]) == 0
    return capsys.readouterr().out


def rows(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def test_policies_stand_side_by_side(capsys):
    lines = rlca_eval(capsys, "classic", "--policy", "vo,hold").splitlines()
    assert lines[0].split() == ["classic", "vo", "hold"]
    (too_close,) = (line for line in lines if "Too close" in line)
    assert " ".join(too_close.split()) == "Too close 0/5 0.0% (0.0 to 52.2) 5/5 100.0% (47.8 to 100.0)"
    assert "assumed coefficients" in lines[-1]


def test_out_holds_the_summary_each_run_and_the_worst_cases(capsys, tmp_path):
    printed = json.loads(rlca_eval(capsys, "mixed:12", "clock", "--policy", "hold", "--out", tmp_path, "--json"))
    assert printed == json.loads((tmp_path / "summary.json").read_text())
    assert [(s["suite"], s["runs"]) for s in printed["summaries"]] == [
        ("mixed:12", 12),
        ("clock", 24),
        ("all suites", 36),
    ]
    runs = rows(tmp_path / "runs.csv")
    assert sum("too_close" in run["faults"] for run in runs) == printed["summaries"][-1]["too_close"]["count"] >= 24

    worst = sorted((tmp_path / "worst/hold").glob("*.yaml"))
    assert len(worst) == 10
    rlca_eval(capsys, worst[-1], "--policy", "hold", "--out", tmp_path, "--worst", 1)
    (again,) = rows(tmp_path / "runs.csv")
    assert float(again["margin"]) == sorted(float(run["margin"]) for run in runs)[9]
    assert len(list((tmp_path / "worst/hold").glob("*.yaml"))) == 1


def test_a_longer_boat_is_steered_and_judged_by_her_own_domain(capsys, tmp_path):
    """Twice her 40 m, and 15 m for the launch, make 95 m."""
    vessel = resources.find("vessel", "lanxin").read_text().replace("length_m: 7", "length_m: 40")
    (tmp_path / "long.yaml").write_text(vessel)
    rlca_eval(capsys, "head_on", "--vessel", tmp_path / "long.yaml", "--out", tmp_path, "--tracks", tmp_path)
    (launch,), (run,) = load_scenario("head_on").targets, rows(tmp_path / "runs.csv")
    closest_m = min(
        abs(complex(float(row["east_m"]) - launch.east_m, float(row["north_m"]) - launch.north_m) - sailed_m)
        for row in rows(tmp_path / "head_on.csv")
        for sailed_m in [towards(launch.course_deg, launch.speed_mps * float(row["time_s"]))]
    )
    assert closest_m > 95
    assert float(run["margin"]) == pytest.approx(closest_m / 95, abs=0.01)


def test_no_throttle_and_safe_distance_change_the_sailing(capsys, tmp_path):
    words = ["clock", "--policy", "vo", "--no-throttle", "--tracks", tmp_path, "--json"]
    (summary,) = json.loads(rlca_eval(capsys, *words, "--safe-distance", 45))["summaries"]
    assert {row["speed_mps"] for track in tmp_path.glob("*.csv") for row in rows(track)} == {"5.6000"}
    assert summary["least_margin"] >= 1
    assert summary["rules"].keys() <= set(DUTIES)


def test_a_model_file_sails_as_its_built_in_name_does_and_warns_of_a_strange_hull(capsys, tmp_path):
    (tmp_path / "mine").mkdir()
    copy = shutil.copy(resources.find("model", "default"), tmp_path / "mine")
    hull = resources.find("vessel", "lanxin").read_text().replace("t_s: 0.33", "t_s: 30")
    (tmp_path / "barge.yaml").write_text(hull)
    words = ["head_on", "--policy", "default", "--policy", copy, "--vessel", tmp_path / "barge.yaml", "--json"]
    assert main(["eval", *map(str, words)]) == 0
    printed, warned = capsys.readouterr()
    built_in, copied = json.loads(printed)["summaries"]
    assert copied == built_in | {"policy": "mine_default"}
    assert "warning: mine_default: the model was trained for a T of" in warned


def test_a_name_stays_text(capsys, tmp_path):
    save_scenario(load_scenario("head_on"), tmp_path / "=1+1\x1b[2J.yaml")
    assert "\x1b" not in rlca_eval(capsys, tmp_path, "--policy", "hold", "--out", tmp_path / "out")
    assert rows(tmp_path / "out/runs.csv")[0]["scenario"].startswith("'=1+1")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["nowhere"], "nowhere: no such file or folder"),
        (["mixed"], "as in mixed:1000"),
        (["mixed:0"], "from 1 to 1,000,000"),
        (["mixd:5"], "no such kind"),
        (["clock", "clock_01", "--tracks", "tracks"], "clock_01: is in both"),
        (["clock", "bad.yaml", "--tracks", "tracks"], "bad.yaml: own: is required"),
        (["clock", "--policy", "bad.yaml"], "bad.yaml: not a usable ONNX model"),
        (["clock", "--out", "bad.yaml"], "bad.yaml"),
    ],
)
def test_bad_input_is_refused_before_any_sailing(capsys, tmp_path, monkeypatch, words, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bad.yaml").write_text("route: []")
    assert main(["eval", "--policy", "hold", *words]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert [path.name for path in tmp_path.iterdir()] == ["bad.yaml"]


def test_verdicts_agree_with_the_referee(capsys, shared, tmp_path):
    sources = [shared / "scenarios/dnv/traffic_situation_07.json", "mixed:25", "imazu"]  # It judges no others' duties.
    folders = ["--tracks", tmp_path / "tracks", "--save-scenarios", tmp_path / "scenarios", "--out", tmp_path]
    rlca_eval(capsys, *sources, "--policy", "vo", "--sensors", "realistic", "--no-guard", *folders)
    (tmp_path / "scenarios/traffic_situation_07.yaml").unlink()
    (tmp_path / "scenarios" / sources[0].name).symlink_to(sources[0])
    command = [
        sys.executable,
        "-B",
        shared / "referee/referee.py",
        tmp_path / "scenarios",
        tmp_path / "tracks",
        "--json",
    ]
    theirs, _ = json.JSONDecoder().raw_decode(subprocess.run(command, capture_output=True, text=True).stdout)
    ours = {run["scenario"]: set(run["faults"].split()) for run in rows(tmp_path / "runs.csv")}
    assert ours == {name: set(verdict["faults"]) for name, verdict in theirs.items()}


def test_a_cluster_and_a_resumed_run_give_the_results_of_one_process(capsys, cluster, tmp_path, monkeypatch):
    words = ["mixed:6", "turning:4", "classic", "--policy", "vo", "--sensors", "realistic", "--seed", "3"]

    def results(name, *more):
        rlca_eval(capsys, *words, "--out", tmp_path / name, "--tracks", tmp_path / name / "tracks", *more)
        files = (path for path in (tmp_path / name).rglob("*") if path.is_file() and path.suffix != ".html")
        return {path.relative_to(tmp_path / name): path.read_bytes() for path in files}

    expected = results("alone", "--workers", 1)
    assert results("cluster", "--cluster", cluster) == expected

    sail, sailed = runner.sail, []

    def sail_until_interrupted(scenarios, *arguments, **keywords):
        sailed.append(len(scenarios))
        if len(sailed) == 2:
            raise KeyboardInterrupt
        return sail(scenarios, *arguments, **keywords)

    monkeypatch.setattr(runner, "sail", sail_until_interrupted)
    assert main(["eval", *words, "--out", f"{tmp_path}/resumed", "--tracks", f"{tmp_path}/resumed/tracks"]) == 130
    assert results("resumed") == expected
    assert sailed == [6, 4, 4, 5]


def test_it_says_when_the_boat_would_refuse_the_model_for_her_speed(capsys, tmp_path):
    scenario = load_scenario("head_on")
    fast = scenario.model_copy(update={"own": scenario.own.model_copy(update={"speed_mps": 13.0})})
    save_scenario(fast, tmp_path / "fast.yaml")
    assert main(["eval", str(tmp_path / "fast.yaml")]) == 0
    assert "and lanxin has 13, so the boat would refuse it" in capsys.readouterr().err
