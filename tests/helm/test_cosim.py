import io
import json
import math
import random
import subprocess
import sys
from pathlib import Path

import pytest
from rehearsing import CATAMARAN, LANXIN, empty_sea

from rlca.decision.policies.policy import load_policy
from rlca.decision.settings import StackSettings
from rlca.helm.cosim import Cosim, read_lines
from rlca.navigation.mission import Mission
from rlca.navigation.route_file import load_route
from rlca.simulation.rig.boat import Fault, Rig, TimedFault
from rlca.simulation.rig.wiring import write_passage

EXAMPLE = Path(__file__).parents[2] / "examples/own_simulator.py"


class Outsider:
    """The rig as somebody else's simulator. It never sends the sentences that it `lacks`."""

    def __init__(self, folder, route=(3000, 3000), start_s=0.0, lacks=(), vessel=LANXIN, by_heading=False):
        self.rig, self.by_heading = Rig(empty_sea(route), vessel), by_heading
        route_file, area = write_passage(self.rig, folder)
        settings = StackSettings(vessel, load_policy("vo"), sensors="realistic")
        self.cosim = Cosim(settings, Mission(load_route(route_file), 5.6, str(area), join=True))
        self.start_s, self.lacks, self.steps, self.answers = start_s, lacks, 0, []

    def run(self, seconds, *more, uneven=None):
        for line in more:
            self.cosim.take(line)
        for _ in range(round(10 * seconds)):
            self.steps += 1
            for line in self.rig.step():
                if line[3:6] not in self.lacks:
                    assert self.cosim.take(line) is None
            if uneven and self.steps % 2 and uneven.random() < 0.5:
                continue
            late_s = uneven.uniform(0, 0.05) if uneven else 0
            answer = json.loads(self.cosim.take(f"STEP {self.start_s + self.steps / 10 + late_s:.3f}"))
            self.answers.append(answer)
            if self.by_heading and answer["heading_deg"] is not None:
                self.rig.order_heading(math.radians(90 - answer["heading_deg"]), answer["speed_mps"])
            elif answer["rudder_deg"] is not None:
                self.rig.order(math.radians(answer["rudder_deg"]), answer["speed_mps"])
        return self.answers[-1]


def test_there_are_no_orders_until_it_is_engaged(tmp_path):
    outsider = Outsider(tmp_path)
    orders = dict.fromkeys(("rudder_deg", "speed_mps", "heading_deg"))
    assert outsider.run(20) == {"mode": "standby", "reason": "started", "stop": False, **orders}
    answer = outsider.run(0.1, "ENGAGE")
    assert (answer["mode"], answer["speed_mps"]) == ("engaged", 5.6)
    assert answer["rudder_deg"] > 0
    # The leg starts 112 m north of the start, so there is no track to rejoin.
    assert answer["heading_deg"] == pytest.approx(math.degrees(math.atan2(3000, 3000 - 112)), abs=0.3)
    assert outsider.run(40)["heading_deg"] == pytest.approx(answer["heading_deg"], abs=3)


@pytest.mark.parametrize("lacks", [(), ("VDO", "HTD", "ROT"), ("VDO", "HTD", "RSA")])
def test_an_early_engage_waits_for_whatever_instruments_there_are(tmp_path, lacks):
    outsider = Outsider(tmp_path, lacks=lacks)
    assert "cannot engage yet: no fix" in outsider.run(0.1, "ENGAGE")["reason"]
    answer = outsider.run(40, uneven=random.Random(1))
    assert (answer["mode"], answer["reason"]) == ("engaged", "following the route")
    assert outsider.rig.simulator.voyage(0, 0).track[-1, 3] == pytest.approx(45, abs=5)


@pytest.mark.parametrize("vessel", [LANXIN, CATAMARAN], ids=["ordinary file", "autopilot's file"])
@pytest.mark.parametrize("listens", [True, False])
def test_a_hull_with_its_own_autopilot_a_slow_compass_and_no_rsa_is_steered_and_watched(tmp_path, vessel, listens):
    outsider = Outsider(tmp_path, lacks=("RSA", "HTD", "ROT"), vessel=vessel, by_heading=True)
    outsider.rig.compass_steps = 6
    outsider.rig.timed_faults = [] if listens else [TimedFault(Fault.RUDDER_STUCK, 0)]
    outsider.run(4)
    answer = outsider.run(15, "ENGAGE", uneven=random.Random(1))
    assert answer["reason"] == ("following the route" if listens else "heading not following its order")
    assert (answer["rudder_deg"] is None) == (vessel is CATAMARAN)
    outsider.run(45)  # She first rejoins the track.
    assert outsider.rig.simulator.voyage(0, 0).track[-1, 3] == pytest.approx(45 * listens, abs=8)


def test_sentences_and_steps_that_come_twice_at_one_time_do_no_harm(tmp_path):
    outsider = Outsider(tmp_path)
    take = outsider.cosim.take
    outsider.cosim.take = lambda line: (take(line), take(line))[1]
    assert outsider.run(40, "ENGAGE")["mode"] == "engaged"
    assert outsider.rig.simulator.voyage(0, 0).track[-1, 3] == pytest.approx(45, abs=5)


def test_a_refused_engage_does_not_move_the_rudder_later(tmp_path):
    outsider = Outsider(tmp_path, lacks=("HDT",))
    outsider.run(11, "ENGAGE")
    outsider.lacks = ()
    answer = outsider.run(5)
    assert (answer["mode"], answer["reason"]) == ("standby", "started; ENGAGE was refused: no heading")
    assert outsider.run(0.1, "ENGAGE")["reason"] == "following the route"


@pytest.mark.parametrize(("lost", "reason"), [("RSA", "rudder feedback lost"), ("HDT", "heading lost")])
def test_the_watchdog_runs_and_a_spare_engage_does_not_clear_its_fault(tmp_path, lost, reason):
    outsider = Outsider(tmp_path)
    outsider.run(5, "ENGAGE")
    outsider.lacks = (lost,)
    outsider.run(5, "ENGAGE")
    outsider.lacks = ()
    held_deg = outsider.answers[-1]["heading_deg"]
    assert 5 < held_deg < 50
    orders = {"rudder_deg": 0.0, "speed_mps": 0.0, "heading_deg": held_deg}
    assert outsider.run(4) == {"mode": "fault", "reason": reason, "stop": True, **orders}


def test_neither_junk_nor_the_start_time_changes_an_answer(tmp_path):
    chance = random.Random(0)
    junk = b"\xff\xfe\x00\n\n$GPRMC,,\nENGAGED\n" + b"x" * 2048 + b"STEP 99\n" + chance.randbytes(20_000)
    plain, *others = (Outsider(tmp_path, start_s=start_s) for start_s in (0, -500.3, 1.8e9))
    plain.run(10, "ENGAGE")
    for other in others:
        other.run(5, *read_lines(io.BytesIO(b"\xef\xbb\xbf engage\r\n")))
        for step in ("STEP", "STEP nan", "STEP soon", "STEP 1 2", "STEP 1e999"):
            assert json.loads(other.cosim.take(step))["reason"].endswith("STEP needs a time in seconds")
        other.run(5, *read_lines(io.BytesIO(junk)))
        assert other.answers == plain.answers


@pytest.mark.parametrize("step", ["STEP 1e308", "STEP -1e308", "STEP 0"])
def test_a_jump_of_the_clock_is_a_fault_that_engage_ends(tmp_path, step):
    outsider = Outsider(tmp_path)
    outsider.run(5, "ENGAGE")
    assert outsider.run(1, step)["reason"] == "clock jumped"
    assert outsider.run(3, "ENGAGE")["mode"] == "engaged"


def test_a_closed_pipe_ends_the_command_quietly(tmp_path):
    route, area = write_passage(Rig(empty_sea(), LANXIN), tmp_path)
    command = [sys.executable, "-m", "rlca", "cosim", "--vessel=lanxin", f"--route={route}", f"--area={area}"]
    with subprocess.Popen([*command, "--policy=vo"], stdin=-1, stdout=-1, stderr=-1) as process:
        process.stdout.close()
        assert process.communicate(b"STEP 0\nSTEP 0.1\n")[1] == b""
    assert process.returncode == 0


def test_the_example_simulator_arrives_clear():
    said = subprocess.run([sys.executable, EXAMPLE, "--policy=vo"], capture_output=True, text=True, check=True).stdout
    assert "5.0 s: engaged" in said
    assert "the route's end" in said
    assert float(said.split()[-2]) > 50
