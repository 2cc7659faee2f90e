import math
from pathlib import Path

import numpy as np
import pytest
import shapely
from rehearsing import LANXIN
from stages import decider

from rlca.decision.policies.policy import load_policy
from rlca.errors import InputError
from rlca.navigation.area import Area
from rlca.risk.assessor import Assessor
from rlca.state import OWN, TRACK, blank
from rlca.units import compass_from_yaw

EXAMPLE = f"{Path(__file__).parents[2]}/examples/own_planner.py:PotentialField"
NORTHBOUND = blank(OWN, yaw_rad=math.pi / 2, v_north_mps=5.0)


def planner(folder, body, more=""):
    file = folder / "mine.py"
    file.write_text(f"class Mine:\n    def decide(self, own, targets, route, water):\n        {body}\n    {more}\n")
    return f"{file}:Mine"


def decide(stage, north_m=None):
    tracks = np.zeros(1 if north_m else 0, TRACK)
    tracks["id"], tracks["north_m"], tracks["v_north_mps"], tracks["length_m"] = 7, north_m or 0, -4.0, 7.0
    return stage.decide(NORTHBOUND, tracks, Assessor().assess(NORTHBOUND, tracks))


def test_it_is_told_the_situation_and_its_answer_is_the_order(tmp_path):
    policy = load_policy(planner(tmp_path, "Mine.seen = own, targets, route, water; return 33, 2"))
    area = Area([shapely.box(-20, -500, 900, 3000)], [])
    decision = decide(decider(policy, LANXIN, [(0, 2000), (500, 2000)], 5.0, area), 900)
    own, (target,), route, water = policy.planner.seen
    assert (own.heading_deg, own.speed_mps) == pytest.approx((0, 5))
    assert (target.id, target.north_m, target.tcpa_s, target.safe_distance_m) == pytest.approx((7, 900, 100, 30))
    assert (target.status, target.role) == ("power", "head_on")
    assert route == ([(0, 2000), (500, 2000)], pytest.approx(0), 5)
    assert (water.clearance_m(0, 0), water.clearance_m(-25, 0)) == pytest.approx((20, -5))
    assert (compass_from_yaw(decision.order["yaw_rad"]), decision.order["speed_mps"]) == pytest.approx((33, 2))
    assert not decision.guarded


@pytest.mark.parametrize(("heading_deg", "north_m"), [(0, 120), (300, 400)], ids=["collides", "turns to port"])
@pytest.mark.parametrize("guard", [True, False])
def test_the_guard_overrules_it_unless_that_is_off(tmp_path, heading_deg, north_m, guard):
    policy = load_policy(planner(tmp_path, f"return {heading_deg}, 99"))
    decision = decide(decider(policy, LANXIN, [(0, 2000)], 5.0, guard=guard), north_m)
    ordered_deg = compass_from_yaw(decision.order["yaw_rad"])
    assert decision.guarded == guard
    assert ordered_deg < 180 if guard else ordered_deg == pytest.approx(heading_deg)
    assert decision.order["speed_mps"] <= 5


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("return 1 / 0", "raised ZeroDivisionError at line 3 of mine.py: division by zero"),
        ("raise SystemExit('a\\nb')", "raised SystemExit at line 3 of mine.py: a b"),
        ("pass", "returned None, not a heading"),
        ("return float('nan'), 1", "returned (nan, 1)"),
        ("return '12'", "returned '12'"),
        ("return 0, -1", "returned (0, -1)"),
        ("while True: pass", "took more than 0.3 s"),
    ],
)
def test_a_failure_stops_the_boat_until_the_policy_is_changed(tmp_path, body, words):
    stage = decider(load_policy(planner(tmp_path, body, "time_limit_s = 0.3")), LANXIN, [(0, 2000)], 5.0)
    for decision in decide(stage), decide(stage):
        assert decision.reason.startswith(f"the planner Mine {words}")
        assert math.isnan(decision.order["rudder_rad"])
        assert decision.order["speed_mps"] == 0
    assert decision.reason in stage.readiness(has_picture=True).objections
    stage.change(decider(load_policy(EXAMPLE), LANXIN, [(0, 1)], 5.0).settings)
    assert decide(stage.follow([(0, 2000)], 5.0)).reason == "follow the route"


def test_an_endless_loop_is_ended(tmp_path):
    body = "import threading; Mine.thread = threading.current_thread()\n        while True: pass"
    policy = load_policy(planner(tmp_path, body, "time_limit_s = 0.2"))
    decide(decider(policy, LANXIN, [(0, 2000)], 5.0))
    policy.planner.thread.join(5)
    assert not policy.planner.thread.is_alive()


@pytest.mark.parametrize(
    ("text", "name", "words"),
    [
        ("", "mine.py", "name the planner's class too"),
        ("", "other.py:Mine", "no such file"),
        ("class Mine: pass\nclass Yours: decide = 1", "mine.py:Mine", "no class Mine with decide.*it has Yours"),
        ("\nimport not_there", "mine.py:Mine", "ModuleNotFoundError at line 2"),
        ("class Mine(", "mine.py:Mine", r"SyntaxError.*line 1"),
    ],
)
def test_a_bad_file_is_refused_in_a_line(tmp_path, text, name, words):
    (tmp_path / "mine.py").write_text(text)
    with pytest.raises(InputError, match=words):
        load_policy(tmp_path / name)
