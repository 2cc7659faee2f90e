import cmath
import math

import numpy as np
import pytest
from pytest import approx

from rlca.sensing import own_filter
from rlca.sensing.accuracy import REALISTIC
from rlca.state import OWN, blank
from rlca.vessel.description import load_vessel
from rlca.vessel.hull import MOTION, respond

HULL = load_vessel("lanxin").hull()
UNLIKE_HER_FILE = load_vessel("lanxin").model_copy(update={"k_per_s": 0.6, "t_s": 0.5}).hull()


def believe(seconds, *, turns=(), waves=(0, 4), hz=10, rot=True, rsa=True, current=lambda _: 0j, bias_deg=0, **gear):
    """Each tenth of a second's OWN, and the true yaw, eastwards at 4 m/s. Each turn is 6 s of 20° of rudder."""
    random, state, motion = np.random.default_rng(1), blank(own_filter.OWN_FILTER), blank(MOTION, speed_mps=4)
    owns, yaws_rad, place = np.zeros(10 * seconds, OWN), np.zeros(10 * seconds), 0j
    frequencies = math.tau / waves[1] * np.array([0.8, 0.93, 1.05, 1.25])
    turn_s = gear.get("turn_s", 6)
    height_rad, late = math.radians(waves[0]) / math.sqrt(2), round(10 * gear.get("late_s", 0))
    own_filter.reset(state)
    for step, time_s in enumerate(np.arange(10 * seconds) / 10):
        rudder_deg = sum(math.copysign(20, start_s) for start_s in turns if 0 <= time_s - abs(start_s) < turn_s)
        respond(motion, UNLIKE_HER_FILE, math.radians(rudder_deg), 4.0, 0.1)
        yaws_rad[step], phases = motion["yaw_rad"], frequencies * time_s + np.arange(4) ** 2
        place += (cmath.rect(4, yaws_rad[step]) + current(time_s)) / 10
        if step % 10 == 0:
            velocity = cmath.rect(4, yaws_rad[max(step - late, 0)]) + current(time_s)
            if "log_mps" in gear:
                own_filter.update_log(state, time_s, gear["log_mps"])
            fix = np.array([place.real, place.imag, velocity.real, velocity.imag])
            fix += random.normal(0, [1.5, 1.5, 0.1, 0.1])
        if step % (10 // hz) == 0:
            if rot:
                swing_radps = height_rad * frequencies @ np.cos(phases)
                own_filter.update_yaw_rate(state, time_s, motion["yaw_rate_radps"] + swing_radps)
            error_rad = height_rad * np.sin(phases).sum() + math.radians(bias_deg + random.normal(0, 0.5))
            own_filter.update_heading(state, time_s, yaws_rad[step] + error_rad, REALISTIC)
            if rsa:
                own_filter.update_rudder(state, time_s, motion["rudder_rad"], HULL)
        if step % 10 == 0:
            own_filter.update_fix(state, time_s, *fix, REALISTIC)
        own_filter.estimate(state, time_s, owns[step])
    return owns, yaws_rad


def errors_deg(owns, yaws_rad):
    return np.abs(np.degrees(np.angle(np.exp(1j * (owns["yaw_rad"] - yaws_rad)))))


def drifts(owns):
    return owns["drift_east_mps"] + 1j * owns["drift_north_mps"]


@pytest.mark.parametrize(("hz", "rot"), [(10, True), (2, False)])
@pytest.mark.parametrize("period_s", [2, 4, 8])
def test_waves_are_kept_out_of_the_heading_and_a_turn_is_not(period_s, hz, rot):
    owns, yaws_rad = believe(150, turns=[120], waves=(4, period_s), hz=hz, rot=rot)
    assert errors_deg(owns, yaws_rad)[600:1200].mean() < 1
    assert np.degrees(owns["yaw_rate_radps"][600:1200]).std() < 0.3
    assert errors_deg(owns, yaws_rad)[1200:].max() < 7
    assert math.degrees(yaws_rad[-1]) < -40


def test_without_a_rudder_angle_a_turn_in_waves_is_followed_within_two_seconds():
    owns, yaws_rad = believe(150, turns=[120], waves=(4, 4), rsa=False)
    assert errors_deg(owns, yaws_rad)[600:1200].mean() < 1.5
    assert errors_deg(owns, yaws_rad)[1200:].max() < 2 * math.degrees(np.abs(np.diff(yaws_rad)).max() * 10)


@pytest.mark.parametrize(("hz", "rot", "most_deg"), [(10, True, 1), (10, False, 2.5), (2, False, 3.5)])
def test_in_calm_water_the_compass_is_followed_closely(hz, rot, most_deg):
    owns, yaws_rad = believe(90, turns=[30, -42, 60], hz=hz, rot=rot, rsa=False)
    assert errors_deg(owns, yaws_rad)[20:].max() < most_deg


@pytest.mark.parametrize("waves", [(0, 4), (5, 4)])
def test_the_drift_across_the_track_is_learnt_soon_and_again_when_it_changes(waves):
    owns, _ = believe(180, waves=waves, bias_deg=3, current=lambda time_s: 0.6j if time_s < 120 else -0.2j)
    assert owns["v_north_mps"][300:1200] == approx(0.6, abs=0.15)
    assert owns["v_north_mps"][1400:] == approx(-0.2, abs=0.15)
    assert np.abs(owns["drift_east_mps"][300:]).max() < 0.3


@pytest.mark.parametrize("late_s", [0, 0.8])
def test_alterations_tell_the_current_from_the_compass_error(late_s):
    owns, yaws_rad = believe(
        260, turns=[40, 80, 120, 160, 200], bias_deg=3, current=lambda _: 0.6 - 0.3j, late_s=late_s
    )
    aside = cmath.rect(4, yaws_rad[-1]) - cmath.rect(4, owns["yaw_rad"][-1])
    assert drifts(owns)[-1] == approx(0.6 - 0.3j + aside, abs=0.15)
    assert np.abs(drifts(owns)).max() < 1.3


@pytest.mark.parametrize(("log_mps", "tide_mps"), [(4.0, 0.8), (0.0, 0.0), (0.8, 0.0)])
def test_a_speed_log_shows_a_tide_from_astern_unless_it_is_fouled(log_mps, tide_mps):
    owns, _ = believe(30, current=lambda _: 0.8 + 0j, log_mps=log_mps)
    assert drifts(owns)[-1] == approx(tide_mps, abs=0.2)


@pytest.mark.parametrize("fix_first", [True, False])
@pytest.mark.parametrize("step_deg", [8, 20, 90])
def test_a_sudden_turn_seen_once_a_second_leaves_no_drift(step_deg, fix_first):
    state, own, place = blank(own_filter.OWN_FILTER), blank(OWN), 0j
    own_filter.reset(state)
    own_filter.update_heading(state, 0.0, 0.0, REALISTIC)
    for time_s in np.arange(1.0, 200):
        velocity = cmath.rect(5, math.radians(step_deg) * (time_s >= 130))
        place += velocity
        readings = [
            (own_filter.update_heading, cmath.phase(velocity)),
            (own_filter.update_fix, place.real, place.imag, velocity.real, velocity.imag),
        ]
        for update, *values in readings[:: -1 if fix_first else 1]:
            update(state, time_s, *values, REALISTIC)
        own_filter.estimate(state, time_s, own)
        assert abs(drifts(own)) < 0.3
    assert complex(own["east_m"], own["north_m"]) == approx(place, abs=0.1)


def test_the_heading_settles_as_soon_as_the_waves_are_measured():
    owns, yaws_rad = believe(60, waves=(4, 4))
    assert errors_deg(owns, yaws_rad)[150:].max() < 3


def test_a_quick_zigzag_is_not_taken_for_waves():
    owns, yaws_rad = believe(60, turns=[10, -14, 18, -22, 26, -30, 34, -38, 42], turn_s=4)
    assert np.degrees(np.ptp(yaws_rad[250:400])) > 10
    assert errors_deg(owns, yaws_rad)[20:].max() < 1
