import math

import numpy as np
import pytest

from rlca.state import ORDER, OWN, Steering, blank
from rlca.vessel.description import load_vessel
from rlca.vessel.hull import MOTION, STEP_S, step
from rlca.vessel.rudder_loop import RudderLoop

LANXIN = load_vessel("lanxin")


def sail(vessel, rudder_deg, seconds, speed_mps=5.6, order_mps=None, start_deg=0.0, current=(0.0, 0.0)):
    motion, hull = blank(MOTION, speed_mps=speed_mps, rudder_rad=math.radians(start_deg)), vessel.hull()
    rows = []
    for _ in range(round(seconds / STEP_S)):
        step(motion, hull, math.radians(rudder_deg), speed_mps if order_mps is None else order_mps, *current, STEP_S)
        rows.append(motion.item())
    return np.array(rows, MOTION)


@pytest.mark.parametrize("speed_mps", [2.0, 5.6, 18.0])
@pytest.mark.parametrize("rudder_deg", [5, 35])
def test_steady_turn_solves_the_norrbin_cubic(speed_mps, rudder_deg):
    roots = np.roots([1.1, 0, 1, -0.71 * speed_mps / 5.6 * math.radians(rudder_deg)])
    rate = roots[np.isreal(roots)].real[0]
    rows = sail(LANXIN, rudder_deg, 400, speed_mps)[300:]
    assert rows["yaw_rate_radps"][-1] == pytest.approx(-rate)  # Starboard rudder turns clockwise.
    assert np.ptp(rows["east_m"]) == pytest.approx(2 * speed_mps / rate, rel=2e-3)


def test_linear_hull_follows_the_nomoto_step_response():
    rows = sail(LANXIN.model_copy(update={"alpha_s2_per_rad2": 0.0, "t_s": 2.0}), 10, 12, start_deg=10)
    time_s = STEP_S * np.arange(1, len(rows) + 1)
    expected = -0.71 * math.radians(10) * (time_s - 2.0 * (1 - np.exp(-time_s / 2.0)))
    np.testing.assert_allclose(rows["yaw_rad"], expected, atol=1e-4)


def test_gear_keeps_its_rate_and_angle_limits():
    rudder_deg = np.degrees(sail(LANXIN, 90, 5)["rudder_rad"])
    assert rudder_deg[[9, 19, 49]] == pytest.approx([10, 20, 35])


def test_speed_lags_its_order_and_the_current_sets_the_boat():
    last = sail(LANXIN, 0, 8, order_mps=0.0, current=(0.0, 0.5))[-1]
    assert last["speed_mps"] == pytest.approx(5.6 / math.e, rel=1e-4)
    assert (last["east_m"], last["north_m"]) == pytest.approx((5.6 * 8 * (1 - 1 / math.e), 4.0), rel=1e-3)


def steer(believed, actual, turn_deg, seconds, speed_mps=5.6):
    autopilot, motion, hull = RudderLoop(believed), blank(MOTION, speed_mps=speed_mps), actual.hull()
    order = blank(ORDER, steering=Steering.HEADING, yaw_rad=math.radians(turn_deg))
    rows = []
    for _ in range(round(seconds / STEP_S)):
        own = blank(OWN, yaw_rad=motion["yaw_rad"], yaw_rate_radps=motion["yaw_rate_radps"], v_east_mps=speed_mps)
        rudder_rad = autopilot.steer(own, order, STEP_S)
        step(motion, hull, rudder_rad, speed_mps, 0.0, 0.0, STEP_S)
        rows.append((motion["yaw_rad"], rudder_rad))
    return np.degrees(rows).T


@pytest.mark.parametrize("speed_mps", [2.0, 5.6, 15.0])
@pytest.mark.parametrize(
    "changes", [{}, {"k_per_s": 0.355, "t_s": 1.65}, {"k_per_s": 2.0, "rudder_rate_degps": 4.0, "rudder_lag_s": 0.5}]
)
def test_autopilot_settles_without_overshoot_within_the_limits(changes, speed_mps):
    vessel = LANXIN.model_copy(update=changes)
    yaw_deg, rudder_deg = steer(vessel, vessel, 60, 60, speed_mps)
    assert yaw_deg[-1] == pytest.approx(60, abs=1)
    assert yaw_deg.max() < 64
    assert np.abs(rudder_deg).max() <= 35 + 1e-9
    assert np.abs(np.diff(rudder_deg)).max() <= vessel.rudder_rate_degps * STEP_S + 1e-9


def test_autopilot_trims_out_an_unknown_bias():
    yaw_deg, _ = steer(LANXIN, LANXIN.model_copy(update={"rudder_offset_deg": 3.0}), 0, 300)
    assert abs(yaw_deg[-1]) < 0.1


def test_a_hull_that_hardly_resists_a_turn_is_turned_briskly():
    vessel = LANXIN.model_copy(update={"k_per_s": 4.0, "t_s": 15.0, "rudder_rate_degps": 15.0})
    yaw_deg, _ = steer(vessel, vessel, 60, 60)
    assert yaw_deg[120] > 54
    assert yaw_deg.max() < 65


def test_the_rudder_limit_tightens_with_the_square_of_the_speed():
    loop, order = RudderLoop(LANXIN), blank(ORDER, steering=Steering.RUDDER, rudder_rad=1.0)
    for speed_mps, limit_deg in (7, 35), (14, 8.75):
        assert math.degrees(loop.steer(blank(OWN, v_east_mps=speed_mps), order, 10)) == pytest.approx(limit_deg)
