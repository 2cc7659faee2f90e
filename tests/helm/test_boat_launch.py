"""The real boat.launch.py, under upstream's launch_pytest."""

import contextlib
import threading
from pathlib import Path

import pytest

pytest.importorskip("launch_pytest", reason="launch_pytest comes with ROS 2 and is on no registry")

import launch_pytest
import psutil
from launch import LaunchDescription
from launch.actions import IncludeLaunchDescription

from rlca.simulation.rig.boat import Rig
from rlca.simulation.rig.wiring import Wiring
from rlca.simulation.scenarios import load_scenario
from rlca.vessel.description import load_vessel
from rlca_ros import topics


@pytest.fixture
def wiring(tmp_path):
    rig, ending = Rig(load_scenario("three_ships"), load_vessel("lanxin")), threading.Event()
    with contextlib.closing(Wiring(rig, tmp_path, "pty", "pty")) as wiring:
        thread = threading.Thread(target=wiring.run, args=(lambda: True, ending))
        thread.start()
        yield wiring
        ending.set()
        thread.join()


@launch_pytest.fixture
def boat(probe, wiring, tmp_path):
    given = wiring.boat_arguments() | {"vessel": "lanxin", "engage": "true", "out": str(tmp_path / "out")}
    include = IncludeLaunchDescription(
        str(Path(__file__).parents[2] / "launch/boat.launch.py"), launch_arguments=given.items()
    )
    return LaunchDescription([include, launch_pytest.actions.ReadyToTest()])


@pytest.mark.launch(fixture=boat)
def test_it_engages_and_a_killed_helm_comes_back_in_fault_mode(probe, wiring):
    statuses = probe.collect(topics.HELM_STATUS, "/boat")
    probe.until(lambda: statuses and wiring.rig.orders > 5)
    (helm,) = (child for child in psutil.Process().children() if any(w.endswith("/helm") for w in child.cmdline()[:2]))
    helm.kill()
    probe.until(lambda: "restarted" in statuses[-1].reason and wiring.rig.rudder_order_rad == 0)
    assert statuses[-1].mode == "fault"
