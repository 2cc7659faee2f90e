"""The real launch files, under upstream's launch_pytest."""

from pathlib import Path

import pytest

pytest.importorskip("launch_pytest", reason="launch_pytest comes with ROS 2 and is on no registry")

import launch_pytest
from launch import LaunchDescription
from launch.actions import IncludeLaunchDescription, RegisterEventHandler
from launch.event_handlers import OnProcessExit

from rlca_ros import topics

LAUNCH = Path(__file__).resolve().parents[2] / "launch"


@pytest.fixture
def statuses():
    """The exit status of each node that has ended."""
    return {}


def describe(name, statuses, **given):
    def note(event, _):
        statuses[Path(event.cmd[0]).name] = event.returncode

    arguments = [(key, str(value)) for key, value in given.items()]
    include = IncludeLaunchDescription(str(LAUNCH / f"{name}.launch.py"), launch_arguments=arguments)
    noting = RegisterEventHandler(OnProcessExit(on_exit=note))
    return LaunchDescription([noting, include, launch_pytest.actions.ReadyToTest()])


@launch_pytest.fixture
def sim(domain, statuses, meeting, tmp_path):
    return describe("sim", statuses, scenario=meeting, out=tmp_path / "out", namespace="usv", guard="false")


@pytest.mark.launch(fixture=sim)
def test_the_simulation_sails_the_track_of_rlca_sim_and_ends_by_itself(probe, statuses, track_without_ros, tmp_path):
    decisions = probe.collect(topics.DECISION, "/usv")
    probe.until(lambda: "simulator" in statuses)
    yield
    assert set(statuses) >= {"simulator", "fusion", "risk", "decision", "rudder"}
    assert set(statuses.values()) == {0}
    assert decisions and not any(decision.guarded for decision in decisions)
    assert (tmp_path / "out/own.csv").read_text() == track_without_ros("--no-guard")
    assert (tmp_path / "out/report.html").is_file()


@launch_pytest.fixture
def train(domain, statuses, tmp_path):
    changes = "network_settings.hidden=[16] evaluations=1"
    return describe("train", statuses, recipe="paper", steps=500, changes=changes, out=tmp_path / "out")


@pytest.mark.launch(fixture=train)
def test_training_ends_by_itself_with_a_model(probe, statuses, tmp_path):
    probe.until(lambda: statuses)
    yield
    assert statuses == {"trainer": 0}
    assert (tmp_path / "out/policy.onnx").is_file()


@launch_pytest.fixture
def replay(domain, statuses, tmp_path):
    return describe("replay", statuses, bag=LAUNCH.parent / "tests/recording/format_1", out=tmp_path / "out")


@pytest.mark.launch(fixture=replay)
def test_a_replay_finds_no_difference_and_ends_by_itself(probe, statuses, tmp_path):
    probe.until(lambda: "player" in statuses)
    yield
    assert set(statuses.values()) == {0}
    assert "no difference in 41 decisions" in (tmp_path / "out/report.html").read_text()
