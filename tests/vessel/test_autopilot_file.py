"""The vessel file of a boat that steers herself."""

import math

import numpy as np
import pytest
import yaml
from rehearsing import CATAMARAN, LANXIN

from rlca.cli import main
from rlca.decision.policies.policy import load_policy
from rlca.errors import InputError
from rlca.state import ORDER, blank
from rlca.vessel import hull
from rlca.vessel.description import Autopilot, Vessel, load_vessel
from rlca.vessel.heading_control import rudder_for, tuning

STATED = "name: cat\nlength_m: 4\nreference_speed_mps: 2.5\nspeed_lag_s: 4\n"


def turn_deg(vessel, order_deg):
    """The yaw in each step of a minute, as the guard predicts it."""
    form, motion = vessel.hull(), blank(hull.MOTION, speed_mps=2.5)
    order, yaws_rad = blank(ORDER, yaw_rad=math.radians(order_deg)), []
    for _ in range(600):
        rudder_rad = rudder_for(order, form, tuning(form, 2.5), motion["yaw_rad"], motion["yaw_rate_radps"])
        hull.respond(motion, form, rudder_rad, 2.5, hull.STEP_S)
        yaws_rad.append(motion["yaw_rad"])
    return np.degrees(yaws_rad)


@pytest.mark.parametrize(("rate_degps", "lag_s"), [(5, 4), (6, 5), (10, 6), (8, 10)])
def test_the_boat_is_planned_for_with_her_own_rate_of_turn_and_lag(rate_degps, lag_s):
    vessel = CATAMARAN.with_autopilot(Autopilot(turn_rate_degps=rate_degps, lag_s=lag_s))
    assert np.diff(turn_deg(vessel, 170)).max() / hull.STEP_S == pytest.approx(rate_degps, rel=0.05)
    assert np.argmax(turn_deg(vessel, 15) > 9) * hull.STEP_S == pytest.approx(lag_s, rel=0.2)
    load_policy("default").card.check_covers(vessel, 2.5)


def test_a_model_refuses_an_autopilot_far_slower_than_it_knows():
    slow = CATAMARAN.with_autopilot(Autopilot(turn_rate_degps=0.6, lag_s=5))
    with pytest.raises(InputError, match="her autopilot's turn_rate_degps"):
        load_policy("default").card.check_covers(slow, 2.5)


def test_a_file_is_written_as_it_was_stated():
    assert "k_per_s" not in CATAMARAN.model_dump()
    assert "autopilot" not in LANXIN.model_dump()
    assert Vessel.model_validate_json(CATAMARAN.model_dump_json()) == CATAMARAN


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        ("Autopilot: {Turn-Rate-Degps: 6, lag_s: 5}", None),
        ("autopilot: {turn_rate_degps: 6}", "autopilot: lag_s: is required"),
        ("autopilot: yes", "autopilot: should be a mapping"),
        (
            "autopilot: {turn_rate_degps: 6, lag_s: 5}\nRudder-Limit-Deg: 30",
            "rudder_limit_deg: a boat with an autopilot",
        ),
    ],
)
def test_a_file_states_an_autopilot_or_a_rudder(tmp_path, more, cause):
    (file := tmp_path / "cat.yaml").write_text(STATED + more)
    if cause:
        with pytest.raises(InputError, match=cause):
            load_vessel(file)
    else:
        assert load_vessel(file).autopilot == CATAMARAN.autopilot


@pytest.mark.parametrize("follows", [True, False])
def test_identify_fits_an_autopilot_from_a_table(tmp_path, capsys, follows):
    """She turns at 7°/s at most, with a lag of 4 s, across north, and her compass is 9° off the autopilot's."""
    noise, heading_deg, rate_degps = np.random.default_rng(0), 350.0, 0.0
    rows = ["time_s,heading_deg,heading_order_deg,speed_mps"]
    for step in range(2000):
        order_deg = 350 + (0, 20, -10, 10, 100, 10, -80, 0)[step // 250]
        rate_degps += (np.clip((order_deg - heading_deg) / 4, -7, 7) - rate_degps) * 0.2
        heading_deg += follows * rate_degps / 10
        rows.append(f"{step / 10},{(heading_deg + 9 + noise.normal(0, 1)) % 360:.1f},{order_deg % 360},2.4")
    (trial := tmp_path / "trial.csv").write_text("\n".join(rows))
    status = main(["identify", str(trial), "--out", str(tmp_path / "cat.yaml")])
    if not follows:
        assert status == 2
        assert "was the autopilot steering?" in capsys.readouterr().err
        return
    assert not any("rudder" in key for key in yaml.safe_load((tmp_path / "cat.yaml").read_text()))
    vessel = load_vessel(tmp_path / "cat.yaml")
    fitted = vessel.autopilot.turn_rate_degps, vessel.autopilot.lag_s, vessel.reference_speed_mps
    assert fitted == pytest.approx((7, 4, 2.4), rel=0.1)
