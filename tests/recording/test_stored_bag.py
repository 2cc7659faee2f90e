"""`release_0_2_0` is a bag of 0.2.0's boat graph, and the pictures that 0.2.0 replayed. Never make it again.

The default network steers past a launch, with realistic sensors and the area's edge 55 m to starboard. Decisions may
change in later releases, so today's orders are not held to the recorded ones.
"""

import json
import lzma
from pathlib import Path

import numpy as np
import pytest
import yaml
from pytest import approx

from rlca.cli import main
from rlca.decision.policies.policy import load_policy
from rlca.recording.bag_reader import Bag
from rlca.recording.recorded_run import RecordedRun
from rlca.recording.replay import replay
from rlca.sensing.frame import LocalFrame

STORED = Path(__file__).with_name("release_0_2_0")


@pytest.fixture(scope="module")
def run():
    return RecordedRun(STORED)


def test_every_message_of_every_topic_is_read():
    described = yaml.safe_load((STORED / "bag/metadata.yaml").read_text())["rosbag2_bagfile_information"]
    counts = {each["topic_metadata"]["name"]: each["message_count"] for each in described["topics_with_message_count"]}
    bag = Bag(STORED, counts)
    assert {name: len(list(bag.messages(name))) for name in bag.topics} == counts
    assert len(counts) == 13 and not bag.warnings


def test_its_settings_route_area_and_notes_are_read(run):
    mission, frame = run.setups["decision"][-1].mission(), LocalFrame(56, 4)
    route, area = mission.route(frame), mission.area(frame)
    assert route[-1] == approx((0, 380), abs=0.1)
    assert area.contains(53, 200) and not area.contains(57, 200)
    assert (run.safe_distance_m, run.own_length_m) == (50, 7.02)
    assert "helm stopped: arrived at the route's end" in [note.text for note in run.notes()]


def test_its_own_model_gives_the_recorded_values_for_the_recorded_observations(run):
    decisions = [tick.decision for tick in run.ticks() if tick.decision]
    assert (len(decisions), sum(each.guarded for each in decisions)) == (124, 12)
    values = load_policy(run.setups["decision"][0].policy).q_values(np.array([each.observation for each in decisions]))
    assert values == approx(np.array([each.q_values for each in decisions]), abs=1e-3)


def test_it_replays_through_the_network_and_the_guard(run):
    today = [step.decision for tick, step in replay(run, {}) if tick.decision]
    model = load_policy(run.setups["decision"][0].policy)
    today = [each for each in today if len(each.observation)]
    values = model.q_values(np.array([each.observation for each in today]))
    assert values == approx(np.array([each.q_values for each in today]), abs=1e-3)
    assert any(each.mask.sum() > 1 for each in today) and any(each.guarded for each in today)


def test_the_pictures_and_the_report_are_those_of_the_release(tmp_path, capsys):
    assert main(["replay", str(STORED), "--out", str(tmp_path), "--picture", str(tmp_path / "picture.jsonl")]) == 0
    printed = capsys.readouterr().out
    (row,) = (line.split() for line in printed.splitlines() if line.startswith("LAUNCH"))
    assert row[1] == "200000001" and float(row[3]) == approx(74, abs=5)
    assert "124 decisions" in printed and "Warning" not in printed
    page = (tmp_path / "report.html").read_text()
    assert "RLCA 0.2.0" in page and "the proposal does not keep to the area" in page
    then = map(json.loads, lzma.decompress((STORED / "picture.jsonl.xz").read_bytes()).splitlines())
    now = map(json.loads, (tmp_path / "picture.jsonl").read_text().splitlines())
    for old, new in zip(then, now, strict=True):
        assert new["time"] == old["time"]
        assert [each["mmsi"] for each in new["targets"]] == [each["mmsi"] for each in old["targets"]]
        for was, today in zip([old["own"], *old["targets"]], [new["own"], *new["targets"]], strict=True):
            if was and was["lat"]:  # 10 m leaves room for better filters.
                assert LocalFrame(was["lat"], was["lon"]).to_local(today["lat"], today["lon"]) == approx((0, 0), abs=10)
