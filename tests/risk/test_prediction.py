import math

import numpy as np
import pytest

from rlca.colregs.conduct import Conduct
from rlca.risk.assessor import Assessor
from rlca.risk.prediction import PATHS, predict
from rlca.state import OWN, TRACK, Status, blank


def watched(courses_deg, noise_mps=0.0, **fields):
    """Her paths, after a second on each of these courses at 4 m/s."""
    assessor, paths, random = Assessor(), blank(PATHS), np.random.default_rng(0)
    for second, course_deg in enumerate(courses_deg):
        velocity = 4 * np.exp(1j * math.radians(course_deg)) + complex(*random.normal(0, noise_mps, 2))
        motion = {"v_east_mps": velocity.real, "v_north_mps": velocity.imag, "velocity_sigma_mps": noise_mps}
        tracks = np.array([blank(TRACK, **{"id": 1, "east_m": 900, "length_m": 7} | motion | fields)])
        (encounter,) = assessor.assess(blank(OWN, time_s=second), tracks)
    predict(paths, encounter, tracks[0], float(second))
    return paths


def courses_deg(paths):
    return np.degrees(np.arctan2(paths["turned_north_mps"], paths["turned_east_mps"]))


@pytest.mark.parametrize("seed", range(8))
def test_the_weights_sum_to_one_and_every_path_keeps_her_speed(seed):
    random = np.random.default_rng(seed)
    paths = watched(np.cumsum(random.choice([0, 0, 0, 9, -9], 60)), length_m=random.uniform(4, 300))
    assert paths["weight"] + paths["turn_weight"].sum() == pytest.approx(1)
    assert np.hypot(paths["turned_east_mps"], paths["turned_north_mps"]) == pytest.approx(4)


def test_a_tanker_turns_less_often_later_and_by_less_than_a_dinghy():
    dinghy, tanker = watched([0]), watched([0], length_m=300)
    assert dinghy["weight"] == pytest.approx(math.exp(-45 / 120))
    assert tanker["weight"] == pytest.approx(math.exp(-45 * 5 / 120 / 25))
    assert tanker["turn_s"] == pytest.approx(5 * dinghy["turn_s"])
    assert courses_deg(tanker).max() < courses_deg(dinghy).max() / 2


def test_a_boat_that_has_tacked_twice_will_tack_back():
    tack = list(np.linspace(45, -45, 10))
    paths = watched([45] * 30 + tack + [-45] * 30 + tack[::-1] + [45] * 20, status=Status.SAILING)
    back = np.abs(courses_deg(paths) + 45) < 10
    assert paths["turn_weight"][back].sum() > 0.7 * (1 - paths["weight"]) > 0.25


def test_a_turn_under_way_is_expected_to_go_on():
    paths = watched([0] * 20 + [8, 16, 24])
    assert math.degrees(math.atan2(paths["v_north_mps"], paths["v_east_mps"])) == pytest.approx(48, abs=1)


def test_noise_is_not_taken_for_turning():
    assert watched([0] * 200, noise_mps=0.3)["weight"] == pytest.approx(watched([0] * 200)["weight"])


@pytest.mark.parametrize(
    ("fields", "distance_m"),
    [({}, 30), ({"status": Status.SAILING}, 80), ({"status": Status.TOWING}, 120), ({"length_m": 50}, 400)],
)
def test_the_operator_sets_passing_distances_by_class(fields, distance_m):
    assessor = Assessor(conduct=Conduct(ship_distance_m=400, sailing_distance_m=80, fishing_distance_m=120))
    tracks = np.array([blank(TRACK, **{"id": 1, "east_m": 900, "length_m": 7} | fields)])
    assert assessor.assess(blank(OWN), tracks)["safe_distance_m"] == [distance_m]


def test_in_confined_water_the_distance_is_kept_from_a_moored_ships_hull():
    tanker = np.array([blank(TRACK, id=1, east_m=500, north_m=80, length_m=240, has_heading=True)])
    (encounter,) = Assessor(is_confined=True).assess(blank(OWN, v_east_mps=3), tanker)
    assert encounter[["safe_distance_m", "dcpa_m", "long_east_m", "role"]].item() == pytest.approx((40, 80, -240, 0))
