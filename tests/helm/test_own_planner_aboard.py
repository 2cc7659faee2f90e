from pathlib import Path

import numpy as np
from rehearsing import assert_keeps_sending_the_safe_order, empty_sea, engaged, until_it_leaves

from rlca.helm.modes import Mode

EXAMPLE = f"{Path(__file__).parents[2]}/examples/own_planner.py:PotentialField"


def test_the_example_steers_a_rehearsal_past_a_launch(boat):
    launch = {"id": 1, "east_m": 0, "north_m": 700, "course_deg": 180, "speed_mps": 4}
    rehearsal = engaged(boat(empty_sea((0, 800), targets=[launch]), policy=EXAMPLE, throttle="ros"))
    until_it_leaves(rehearsal)
    assert "the route's end" in rehearsal.helm.reason
    time_s, east_m, north_m = rehearsal.rig.simulator.voyage(0, 0).track.T[:3]
    ranges_m = np.hypot(east_m, north_m - (700 - 4 * time_s))
    assert ranges_m.min() > 50
    assert east_m[ranges_m.argmin()] > 0


def test_a_planner_that_raises_is_a_fault_that_names_it(boat, tmp_path):
    file = tmp_path / "mine.py"
    file.write_text("class Mine:\n def decide(self, own, *_):\n  assert own.time_s < 9, 'late'\n  return 0, 3")
    rehearsal = engaged(boat(policy=f"{file}:Mine"))
    assert until_it_leaves(rehearsal) < 4.2
    reason = "the planner Mine raised AssertionError at line 3 of mine.py: late"
    assert (rehearsal.helm.mode, rehearsal.helm.reason) == (Mode.FAULT, reason)
    assert_keeps_sending_the_safe_order(rehearsal)
    assert reason in rehearsal.helm.engage(rehearsal.now_s)


def test_a_rehearsal_in_fog_is_sailed_at_a_safe_speed(boat):
    rehearsal = engaged(boat(empty_sea(speed_mps=6, visibility="restricted"), policy=EXAMPLE, throttle="ros"))
    assert rehearsal.helm.command.speed_mps == 4
