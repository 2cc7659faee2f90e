"""`format_1` is a bag that the sim graph recorded: `hold` runs down a launch, head-on. Never record it again."""

import json
from pathlib import Path

import pytest
from rosbags.highlevel import AnyReader
from rosbags.rosbag2 import Writer

from rlca.cli import main
from rlca.simulation.scenarios import load_scenario

STORED = Path(__file__).with_name("format_1")


def replay(capsys, *words):
    assert main(["replay", *map(str, words)]) == 0
    return capsys.readouterr().out


def copy_as_sqlite(folder, keep=lambda topic, message: True):
    with AnyReader([STORED]) as reader, Writer(folder, version=9) as writer:
        topics = {
            each.id: writer.add_connection(each.topic, each.msgtype, typestore=reader.typestore)
            for each in reader.connections
        }
        for each, time_ns, data in reader.messages():
            if keep(each.topic, reader.deserialize(data, each.msgtype)):
                writer.write(topics[each.id], time_ns, data)
    return folder


def test_the_stored_bag_replays_without_a_difference(capsys, tmp_path):
    printed = replay(capsys, STORED, "--check", "--out", tmp_path, "--picture", tmp_path / "picture.jsonl")
    assert "no difference in 41 decisions" in printed
    assert "LAUNCH  200000001  00:30     10 m  head-on: give way" in printed
    assert "1 target inside the safe distance" in (tmp_path / "report.html").read_text()
    first = json.loads((tmp_path / "picture.jsonl").read_text().splitlines()[0])
    assert first["targets"][0]["range_m"] == pytest.approx(290, abs=1)


def test_another_policy_differs_from_the_start(capsys):
    with pytest.raises(SystemExit, match="1"):
        main(["replay", str(STORED), "--policy", "vo", "--check"])
    printed = capsys.readouterr().out
    assert "of 41 decisions differ" in printed and "00:00 to" in printed and "to starboard" in printed


def test_a_what_if_repeats_the_recorded_policys_pass_and_lets_another_do_better(capsys, tmp_path):
    same = replay(capsys, STORED, "--what-if", "--out", tmp_path / "same").partition("Sailed again")[2]
    assert "10 m 00:30 30 m too close" in " ".join(same.split())
    other = replay(capsys, STORED, "--what-if", "launch", "--policy", "vo", "--out", tmp_path / "other")
    assert "Result: clean" in other
    scenario = load_scenario(tmp_path / "other" / "what_if" / "scenario.yaml")
    assert scenario.own.speed_mps == 5.6
    assert scenario.targets[0].track[0] == pytest.approx((0, -10, 290), abs=1)


def test_a_what_if_with_an_unknown_ship_lists_the_known(capsys):
    assert main(["replay", str(STORED), "--what-if", "ferry"]) == 2
    assert "no encounter with ferry; the closest are: LAUNCH" in capsys.readouterr().err


def test_a_sqlite_bag_replays_and_a_gap_is_pointed_out(capsys, tmp_path):
    assert "no difference in 41" in replay(capsys, copy_as_sqlite(tmp_path / "whole"))
    gap = copy_as_sqlite(tmp_path / "gap", lambda topic, message: "consumed" not in topic or message.tick != 9)
    assert "Warning: the inputs before tick 10 are missing" in replay(capsys, gap)


def test_a_bag_without_our_topics_is_told_what_it_has(capsys, tmp_path):
    assert main(["replay", str(copy_as_sqlite(tmp_path / "bag", lambda topic, _: "odometry" in topic))]) == 2
    assert "needs messages on fusion/consumed and setup; it has /sim/odometry (nav_msgs" in capsys.readouterr().err


def test_a_land_robots_bag_is_told_what_it_has(capsys, shared):
    assert main(["replay", str(shared / "data" / "bags" / "husky_mcap")]) == 2
    assert "/imu/data (sensor_msgs/msg/Imu)" in capsys.readouterr().err


def test_a_damaged_bag_fails_the_check_even_where_no_decision_differs(capsys, tmp_path):
    (tmp_path / "torn.mcap").write_bytes((STORED / "bag_0.mcap").read_bytes()[:-20])
    with pytest.raises(SystemExit, match="1"):
        main(["replay", str(tmp_path / "torn.mcap"), "--check"])
    printed = capsys.readouterr().out
    assert "Warning: torn.mcap is damaged" in printed and "no difference in 41" in printed
