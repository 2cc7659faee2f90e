import math

import numpy as np
import pytest

from rlca.sensing import own_filter
from rlca.sensing.accuracy import REALISTIC
from rlca.sensing.tracking import track_filter
from rlca.state import OWN, TRACK, blank


def follow(position_at, seconds):
    random, state, track = np.random.default_rng(3), blank(track_filter.FILTER), blank(TRACK)
    for time_s in np.arange(0, seconds, 2.5):
        update = track_filter.update_position if time_s else track_filter.start
        update(state, time_s, *(position_at(time_s) + random.normal(0, 5, 2)), 5.0, 5.0, 0.0)
    track_filter.estimate(state, float(seconds), track)
    return state, track


def test_steady_target_is_known_better_than_one_report():
    _, track = follow(lambda t: np.array([4 * t, 100 - 3 * t]), 120)
    assert math.hypot(track["east_m"] - 480, track["north_m"] + 260) < 3 * track["position_sigma_m"] < 10
    assert (track["v_east_mps"], track["v_north_mps"]) == pytest.approx((4, -3), abs=0.2)


def test_a_sharp_turn_is_followed_within_twenty_seconds():
    _, track = follow(lambda t: np.array([5 * min(t, 100), 5 * max(t - 100, 0)]), 120)
    assert (track["v_east_mps"], track["v_north_mps"]) == pytest.approx((0, 5), abs=1)


def test_drift_is_known_after_one_alteration():
    state, own, position = blank(own_filter.OWN_FILTER), blank(OWN), np.zeros(2)
    own_filter.reset(state)
    for time_s in np.arange(1191) / 10:
        yaw = np.clip(0.2 * (time_s - 60), 0, 1)
        velocity = np.array([5 * math.cos(yaw) + 0.6, 5 * math.sin(yaw) - 0.3])
        position += velocity / 10
        own_filter.update_yaw_rate(state, time_s, 0.2 * (60 < time_s <= 65))
        own_filter.update_heading(state, time_s, yaw, REALISTIC)
        if time_s.is_integer():
            own_filter.update_fix(state, time_s, *position, *velocity, REALISTIC)
    own_filter.estimate(state, 120.0, own)
    assert (own["drift_east_mps"], own["drift_north_mps"]) == pytest.approx((0.6, -0.3), abs=0.1)
    assert (own["east_m"], own["north_m"]) == pytest.approx(position + velocity, abs=0.1)
