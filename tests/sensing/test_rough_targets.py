"""False echoes, a biased radar, sudden turns, late AIS and moored ships."""

import cmath
import math
import random

import pytest
from pyais import encode_dict
from pytest import approx
from sea import MMSI, NOON_S, at, echo, fused, tick

from rlca.sensing.nmea import encode
from rlca.state import Status


def noisy_echo(rng, number, place, bias_deg=0.0):
    """With each degree of bias come 2 m in range."""
    bearing_deg = 90 - math.degrees(cmath.phase(place)) + bias_deg
    return encode.ttm(number, rng.gauss(abs(place) + 2 * bias_deg, 5), rng.gauss(bearing_deg, 1))


def velocity(track):
    return complex(track["v_east_mps"], track["v_north_mps"])


@pytest.mark.parametrize(("said_lost", "gone_s"), [(True, 11), (False, 22)])
def test_a_blip_is_tentative_and_goes_with_its_plots_raising_no_alert(said_lost, gone_s):
    fusion = fused()
    for time_s in range(60):
        lines = [echo(4, 0, 400 - 5 * time_s)] * (time_s in (0, 3, 6)) + [encode.ttm_lost(4)] * (
            said_lost and time_s == 9
        )
        tracks = tick(fusion, time_s, *lines).tracks
        assert tracks["tentative"].tolist() == [True] * (time_s < gone_s)
        assert tracks["lost"].all() or time_s < 11
        assert fusion.health(time_s).problems() == []


@pytest.mark.parametrize(("false_life_s", "trusted_s"), [(10, 40), (60, 76)])
def test_a_radar_track_is_trusted_once_it_outlasts_the_false_ones(false_life_s, trusted_s):
    fusion = fused()
    for time_s in range(0, 100, 2):
        tick(fusion, time_s, echo(1, 500, 0) if time_s <= false_life_s else encode.ttm_lost(1))
    ages_s = [
        age_s for age_s in range(0, 120, 2) if not tick(fusion, 100 + age_s, echo(2, 0, 900)).tracks["tentative"][-1]
    ]
    assert ages_s[0] == approx(trusted_s, abs=3)


@pytest.mark.parametrize(("tracked_s", "coasts_s"), [(50, 10), (430, 200)])
def test_a_lost_radar_track_coasts_for_longer_the_longer_it_was_known(tracked_s, coasts_s):
    fusion = fused()
    for time_s in range(-tracked_s, 1, 2):
        tick(fusion, time_s, echo(1, 0, 2000 - 2 * time_s))
    tick(fusion, 1, encode.ttm_lost(1))
    assert tick(fusion, coasts_s).tracks[["lost", "tentative"]].tolist() == [(True, False)]
    assert len(tick(fusion, coasts_s + 2).tracks) == 0


@pytest.mark.parametrize("bias_deg", [-5, 3])
def test_a_biased_radar_makes_no_second_ship_and_is_put_right(bias_deg):
    rng, fusion = random.Random(2), fused(*encode.vdm_static(MMSI, "", 40))
    for time_s in range(180):
        ship, boat = complex(-500 + 5 * time_s, 4000), complex(1500, 600 - 3 * time_s)
        lines = [encode.vdm_position(MMSI, *at(ship.real, ship.imag), 5, 90)] * (time_s % 10 == 0)
        if time_s % 5 in (0, 3):
            lines += noisy_echo(rng, 1, ship, bias_deg), noisy_echo(rng, 2, boat, bias_deg)
        tracks = tick(fusion, time_s, *lines).tracks
        assert len(tracks) == 2
        assert abs(velocity(tracks[0]) - 5) < 0.3
    assert tracks[["east_m", "north_m"]].tolist() == [approx((each.real, each.imag), abs=20) for each in (ship, boat)]
    assert abs(velocity(tracks[1]) + 3j) < 0.3


@pytest.mark.parametrize("apart_m", [40, 400])
def test_two_boats_keep_their_tracks_when_the_radar_swaps_their_numbers(apart_m):
    rng, fusion = random.Random(3), fused()
    for time_s in range(0, 120, 2):
        boats = complex(3 * time_s - 240, 500), complex(240 - 3 * time_s, 500 + apart_m)
        numbers = (2, 1) if time_s >= 80 else (1, 2)
        picture = tick(fusion, time_s, *(noisy_echo(rng, *each) for each in zip(numbers, boats, strict=True)))
        assert time_s < 60 or list(map(velocity, picture.tracks)) == approx([3, -3], abs=0.5)
    assert {track_id: who.radar_id for track_id, who in picture.identities.items()} == {1: 2, 2: 1}


@pytest.mark.parametrize("with_ais", [False, True])
def test_a_fast_craft_is_one_track_through_a_hard_turn_and_is_soon_followed(with_ais):
    errors_mps = []
    for seed in range(8):
        rng, fusion = random.Random(seed), fused(*encode.vdm_static(MMSI, "", 8, class_b=True))
        place, way = complex(-750, 300), 12 + 0j
        for time_s in range(100):
            lines = [noisy_echo(rng, 1, place)] * (time_s % 5 in (0, 3))
            if with_ais and time_s % 30 == 0:
                course_deg = 90 - math.degrees(cmath.phase(way))
                lines.append(encode.vdm_position(MMSI, *at(place.real, place.imag), 12, course_deg, class_b=True))
            (track,) = tick(fusion, time_s, *lines).tracks
            assert track["id"] == 1
            if time_s == 74:
                errors_mps.append(abs(velocity(track) - way))
                assert errors_mps[-1] < 4 * track["velocity_sigma_mps"]
            half = cmath.rect(1, math.radians(5 if seed % 2 else -5) * (62 <= time_s < 71))
            place, way = place + way * half, way * half**2
    assert sum(errors_mps) / 8 < 3.5  # Of a change of 17 m/s, three seconds after the turn.


@pytest.mark.parametrize("late_s", [0, 4, 25])
def test_a_late_report_is_carried_on_by_its_stamp(late_s):
    fusion = fused()
    for time_s in range(31, 100, 10):
        made_s = time_s - late_s
        line = encode.vdm_position(MMSI, *at(10 * made_s, 900), 10, 90, utc_s=NOON_S + made_s)
        assert tick(fusion, time_s, line).tracks["east_m"] == approx([10 * time_s], abs=2)


@pytest.mark.parametrize("truly_late_s", [0, 15])
def test_a_stamp_that_jumps_is_believed_only_if_her_position_agrees(truly_late_s):
    fusion = fused()
    for time_s, made_s, stamp_s in ((1, 1, 1), (31, 31, 31), (61, 61 - truly_late_s, 46)):
        line = encode.vdm_position(MMSI, *at(10 * made_s, 900), 10, 90, class_b=True, utc_s=stamp_s)
        assert tick(fusion, time_s, line).tracks["east_m"] == approx([10 * time_s], abs=2)


def test_a_stamp_that_never_changes_is_not_believed():
    fusion = fused()
    for time_s in range(11, 100, 10):
        line = encode.vdm_position(MMSI, *at(10 * time_s, 900), 10, 90, utc_s=0)
        assert tick(fusion, time_s, line).tracks["east_m"] == approx([10 * time_s], abs=2)


@pytest.mark.parametrize(("turn", "turned_deg"), [(60, 10), (-60, -10), (4, 0), (700, 0), (127, 0), (-128, 0)])
def test_a_ship_goes_on_turning_at_her_reported_rate(turn, turned_deg):
    fields = {"type": 1, "mmsi": MMSI, "lat": 55, "lon": 11, "speed": 12, "course": 0, "turn": turn}
    (track,) = fused(*encode_dict(fields, sentence_type="VDM")).picture(10).tracks
    assert 90 - math.degrees(cmath.phase(velocity(track))) == approx(turned_deg, abs=0.5)
    assert track["east_m"] == approx(0.54 * turned_deg, abs=0.3)


@pytest.mark.parametrize("period_s", [10, 180])
def test_a_moored_ships_jitter_is_not_motion_but_a_slow_drift_is(period_s):
    rng, fusion, moving = random.Random(5), fused(origin=(55, 11)), []
    for time_s in range(0, 100 * period_s, period_s):
        moored = at(rng.gauss(0, 8), rng.gauss(0, 8)), abs(rng.gauss(0, 0.2)), rng.uniform(0, 360)
        drifting = at(rng.gauss(0.42 * time_s, 5), rng.gauss(900, 5)), 0.42, 90
        for number, (place, *motion) in enumerate((moored, drifting)):
            fused(encode.vdm_position(MMSI + number, *place, *motion), time_s=time_s, fusion=fusion)
        tracks = fusion.picture(time_s + period_s - 1).tracks
        moving.append([abs(velocity(track)) > 0 for track in tracks])
        assert math.hypot(tracks[0]["east_m"], tracks[0]["north_m"]) < 30 or moving[-1][0]
    assert sum(moored for moored, _ in moving) <= 2
    assert sum(drifting for _, drifting in moving) >= 80


@pytest.mark.parametrize(
    ("fields", "statuses"),
    [
        ({"type": 21, "mmsi": 992191234}, [Status.MARK]),
        ({"type": 21, "mmsi": MMSI}, [Status.MARK]),
        ({"type": 21, "mmsi": 992196234, "virtual_aid": True}, []),
        ({"type": 18, "mmsi": 992191234, "speed": 0.2}, [Status.MARK]),
        ({"type": 18, "mmsi": 992191234, "speed": 9}, [Status.POWER]),
        ({"type": 1, "mmsi": 999999999}, [Status.POWER]),
    ],
)
def test_marks(fields, statuses):
    lines = encode_dict({"lat": 55, "lon": 11, **fields}, sentence_type="VDM")
    assert fused(*lines).picture(0).tracks["status"].tolist() == statuses
