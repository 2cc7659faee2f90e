import math

import numpy as np
import pytest

from rlca.geometry import closest_within, cpa, wrap
from rlca.risk.assessor import Assessor
from rlca.risk.index import risk_index, safe_distance
from rlca.state import OWN, TRACK, Role, Status, blank
from rlca.units import yaw_from_compass


def own_at(time_s, east_m=0.0, north_m=0.0, heading_deg=0.0, speed_mps=5.0):
    yaw = yaw_from_compass(heading_deg)
    velocity = {"v_east_mps": speed_mps * math.cos(yaw), "v_north_mps": speed_mps * math.sin(yaw)}
    return blank(OWN, time_s=time_s, east_m=east_m, north_m=north_m, yaw_rad=yaw, **velocity)


def tracks(*ships, status=Status.POWER):
    result = np.zeros(len(ships), TRACK)
    for column, name in enumerate(["id", "east_m", "north_m", "v_east_mps", "v_north_mps"]):
        result[name] = [ship[column] for ship in ships]
    result["length_m"], result["status"] = 7.0, status
    return result


def test_cpa_worked_values():
    assert cpa(-100.0, 1000.0, 0.0, -10.0) == pytest.approx((100, 100))  # She passes down our port side.
    assert cpa(300.0, 400.0, 0.0, -5.0) == pytest.approx((-300, 80))
    assert cpa(-300.0, -400.0, 0.0, -5.0) == pytest.approx((300, -80))
    assert np.abs(cpa(30.0, 40.0, 0.0, 0.0)) == pytest.approx((50, 0))


def test_geometry_agrees_with_brute_force():
    random, times = np.random.default_rng(1), np.linspace(0, 100, 20001)
    for x, y, vx, vy in random.normal(size=(200, 4)) * (500, 500, 6, 6):
        assert closest_within(x, y, vx, vy, 100.0)[0] == pytest.approx(
            np.hypot(x + vx * times, y + vy * times).min(), abs=0.05
        )
        assert -math.pi <= wrap(x) < math.pi
        assert math.cos(wrap(x) - x) == pytest.approx(1)


@pytest.mark.parametrize(
    ("dcpa_m", "tcpa_s", "expected"),
    [
        (10, 20, 1.0),  # Inside the domain's radius.
        (157.5, 20, 0.5),  # Midway between r and R; u_TCPA is only 0.047.
        (240, 6, 4 / 9),  # t₁ = 0 and t₂ = 18 s, so u_TCPA = (12/18)², above u_DCPA = 0.105.
        (240, -6, 4 / 9),
        (10, 31, 0.0),  # Beyond t₂.
        (301, 0, 0.0),  # Beyond R.
    ],
)
def test_risk_index_worked_values(dcpa_m, tcpa_s, expected):
    assert risk_index(float(dcpa_m), float(tcpa_s), 10.0, 30.0) == pytest.approx(expected)
    assert risk_index(dcpa_m * 7.0, tcpa_s * 7.0, 10.0, 210.0) == pytest.approx(expected)


def test_safe_distance_grows_with_length():
    assert [safe_distance(length, 30.0, 7.0) for length in (5.0, 100.0)] == [30, 215]
    assert safe_distance(7.0, 100.0, 7.0) == 100
    assert safe_distance(100.0, 30.0, 12.0) == 224


@pytest.mark.parametrize(
    ("ship", "status", "role"),
    [
        ((0, 1000, 0, -5), Status.POWER, Role.HEAD_ON),
        ((500, 500, -5, 0), Status.POWER, Role.CROSSING_GIVE_WAY),
        ((-500, 500, 5, 0), Status.POWER, Role.CROSSING_STAND_ON),
        ((-500, 500, 5, 0), Status.SAILING, Role.PRIVILEGED),
        ((0, 300, 0, 2), Status.POWER, Role.OVERTAKING),
        ((0, -300, 0, 8), Status.SAILING, Role.OVERTAKEN),
        ((-160, 1000, 1.6, -5), Status.POWER, Role.DOUBTFUL),
        ((0, 300, 0, 0), Status.POWER, Role.STATIONARY),
        ((100, 1000, 0, -5), Status.POWER, Role.NONE),
    ],
)
def test_roles(ship, status, role):
    assert Assessor().assess(own_at(0), tracks((1, *ship), status=status))["role"][0] == role


def test_role_is_latched_until_past_and_clear_while_targets_come_and_go():
    assessor = Assessor()
    (first,) = assessor.assess(own_at(0), tracks((7, 500, 500, -5, 0)))
    assert (first["range_m"], first["bearing_rad"], first["tcpa_s"]) == pytest.approx((707.107, math.pi / 4, 100))
    assert first["act_by_s"] == pytest.approx(100 - 8 * 30 / 5)
    turned = assessor.assess(own_at(1, heading_deg=60), tracks((3, 5000, 0, 5, 0), (7, 495, 500, -5, 0)))
    assert list(turned["role"]) == [Role.NONE, Role.CROSSING_GIVE_WAY]
    assert turned["shown_s"][1] == 1
    assert assessor.assess(own_at(120, 100, 560), tracks((7, -100, 500, -5, 0)))["role"][0] == Role.NONE


def test_a_role_that_bars_a_port_turn_outlasts_the_closest_point_by_two_tau():
    """Two τ are 12 s here, and the closest point comes at 100 s, 141 m off."""
    assessor = Assessor()
    assessor.assess(own_at(0), tracks((7, 500, 500, -5, 0)))
    assessor.assess(blank(OWN, time_s=20, north_m=100, v_east_mps=5), tracks((7, 400, 500, -5, 0)))  # We give way.
    roles = [
        assessor.assess(own_at(t, 100, 5 * t - 100), tracks((7, 500 - 5 * t, 500, -5, 0)))["role"][0]
        for t in (101, 111, 113)
    ]
    assert roles == [Role.CROSSING_GIVE_WAY, Role.CROSSING_GIVE_WAY, Role.NONE]


def test_slowing_does_not_release_a_role_and_a_clock_jump_does():
    assessor, ship = Assessor(), tracks((1, 0, 300, 0, 2))
    assessor.assess(own_at(10), ship)
    assert assessor.assess(own_at(11, speed_mps=1), ship)["role"][0] == Role.OVERTAKING
    assert assessor.assess(own_at(0, speed_mps=1), ship)["role"][0] == Role.NONE


@pytest.mark.parametrize(
    ("abeam_m", "tcpa_s", "age_s", "heeded"),
    [
        (0, 10, 0, True),
        (0, 16, 5, False),
        (0, 16, 20, True),
        (0, 30, 20, False),
        (30, 10, 20, True),
        (45, 10, 20, False),
    ],
)
def test_a_tentative_track_is_heeded_only_as_an_immediate_danger(abeam_m, tcpa_s, age_s, heeded):
    assessor, echo = Assessor(50.0), tracks((1, abeam_m, 5 * tcpa_s, 0, 0))
    echo["tentative"] = True
    assessor.assess(own_at(0.0), echo)
    assert assessor.assess(own_at(age_s), echo)["heeded"].tolist() == [heeded]


def test_a_large_mark_is_given_room_for_its_size():
    marks = tracks((1, 0, 500, 0, 0), (2, 0, 900, 0, 0), status=Status.MARK)
    marks["length_m"] = 3, 80
    assert Assessor().assess(own_at(0.0), marks)["safe_distance_m"].tolist() == [12, 82]


def test_in_confined_water_a_ship_is_still_to_come_when_we_are_abreast_of_the_water_ahead_of_her():
    ship = tracks((1, 30, 500, -0.1, -5))
    ship["length_m"] = 80.0
    (encounter,) = Assessor(is_confined=True).assess(own_at(0), ship)
    assert (encounter["tcpa_s"], encounter["dcpa_m"]) == pytest.approx((50, 25), abs=1)
    assert encounter["role"] == Role.HEAD_ON
