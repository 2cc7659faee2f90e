import math
import random

import numpy as np
import pytest
from pyais import encode_dict
from pytest import approx
from sea import MMSI, at, echo, fused, shown, tick

from rlca.sensing.nmea import encode
from rlca.sensing.nmea.proprietary import to_line
from rlca.sensing.reports import Plot
from rlca.sensing.tracking import tracker
from rlca.state import Status
from rlca.units import KNOT_MPS


def ais(**fields):
    return encode_dict({"mmsi": MMSI, "lat": 55.0, "lon": 11.0, "heading": 511} | fields, sentence_type="VDM")


@pytest.mark.parametrize(
    ("fields", "lost_after_s", "length_m"),
    [
        ({"type": 1, "speed": 10}, 60, 150),
        ({"type": 2, "speed": 102.3}, 60, 150),
        ({"type": 3, "speed": 2.5, "status": 1}, 1080, 150),
        ({"type": 1, "speed": 12, "status": 5}, 60, 150),  # She left without changing her status.
        ({"type": 18, "speed": 6}, 180, 20),
        ({"type": 18, "speed": 1}, 1080, 20),
        ({"type": 19, "speed": 6, "to_bow": 9, "to_stern": 3}, 180, 12),
        ({"type": 21}, 1080, 5),
        ({"type": 27, "speed": 12}, 1080, 150),
    ],
)
def test_loss_and_assumed_size_by_class(fields, lost_after_s, length_m):
    fusion = fused(*ais(**fields))
    assert fusion.picture(lost_after_s - 1).tracks[["lost", "length_m"]].tolist() == [(False, length_m)]
    assert fusion.picture(lost_after_s + 1).tracks["lost"].all()


def test_a_lost_target_raises_an_alert_and_stays_while_she_could_come_near():
    fusion = fused()
    closing, leaving = (encode.vdm_position(MMSI + n, *at(0, 4000), 5, course) for n, course in enumerate((180, 0)))
    tick(fusion, 0, closing, leaving)
    early = tick(fusion, 100).tracks
    assert (early["lost"].tolist(), fusion.health(100).lost_ids) == ([True, True], (1,))
    (late,) = tick(fusion, 700).tracks
    assert (late["id"], late["north_m"]) == approx((1, 500), abs=15)
    assert late["position_sigma_m"] > 5 * early["position_sigma_m"][0]
    assert (len(tick(fusion, 1500).tracks), fusion.health(1500).lost_ids) == (0, ())


def test_an_impossible_jump_moves_a_track_only_once_confirmed():
    fusion = fused(origin=(55, 11))

    def east_after(time_s, east_m):
        line = encode.vdm_position(MMSI, *at(east_m, 5 * time_s), 5, 0)
        (track,) = fused(line, line, time_s=time_s, fusion=fusion).picture(time_s).tracks  # Heard twice, on two links.
        assert track["id"] == 1
        return round(track["east_m"], -1)

    east = [east_after(10 * n, east_m) for n, east_m in enumerate((0, 0, 600, 0, 3000, 3000, 3000))]
    assert east == [0, 0, 0, 0, 0, 3000, 3000]


def test_two_ships_that_share_an_mmsi_are_two_tracks():
    fusion = fused(origin=(55, 11))
    for time_s in range(0, 60, 5):
        fused(encode.vdm_position(MMSI, *at(time_s % 2 * 9000, 5 * time_s), 5, 0), time_s=time_s, fusion=fusion)
    picture = fusion.picture(60)
    assert picture.tracks[["east_m", "north_m"]].tolist() == [approx((0, 300), abs=2), approx((9000, 300), abs=2)]
    assert [identity.mmsi for identity in picture.identities.values()] == [MMSI, MMSI]


def test_a_hard_turn_between_slow_reports_is_no_jump():
    fusion = fused(encode.vdm_position(MMSI, 55, 11, 12, 0, class_b=True))
    fused(encode.vdm_position(MMSI, *at(20, -300), 12, 180, class_b=True), time_s=30, fusion=fusion)
    (track,) = fusion.picture(30).tracks
    assert (track["north_m"], track["v_north_mps"]) == approx((-300, -12), rel=0.02)


def test_size_and_antenna_offset_apply_whenever_the_static_report_comes():
    static = ais(type=5, shipname="LONG ONE", to_bow=180, to_stern=20, to_port=5, to_starboard=25)
    position = ais(type=1, heading=90, speed=0)
    for lines in (static + position, position + static):
        picture = fused(*lines).picture(0)
        assert picture.tracks[["east_m", "north_m", "length_m"]].tolist() == [approx((80, -10, 200), abs=0.01)]
        assert picture.identities[1].name == "LONG ONE"


@pytest.mark.parametrize("class_b", [False, True])
@pytest.mark.parametrize("status", [status for status in Status if status not in (Status.PERSON, Status.MARK)])
def test_status_for_rule_18(status, class_b):
    static = encode.vdm_static(MMSI, "x", 12, status=status, class_b=class_b)
    fusion = fused(*static, encode.vdm_position(MMSI, 55, 11, 3, 0, status=status, class_b=class_b))
    assert fusion.picture(0).tracks[["status", "length_m"]].tolist() == [(status, 12)]


def test_a_radar_track_keeps_its_id_when_ais_joins_it_and_outlives_her_transponder():
    fusion = fused()
    for time_s in range(400):
        place = (-800 + 4 * time_s, 1000)
        lines = [echo(9, *place)] * (time_s % 2 == 0)
        lines += [encode.vdm_position(MMSI, *at(*place), 4, 90)] * (time_s in (20, 30, 40))
        picture = tick(fusion, time_s, *lines)
        assert picture.tracks[["id", "lost"]].tolist() == [(1, False)]
    assert picture.identities == {1: (MMSI, 9, None, True)}
    assert picture.tracks["east_m"] == approx([place[0]], abs=5)


def test_a_wrong_match_comes_apart():
    fusion = fused()
    for time_s in range(0, 120, 2):
        ship = encode.vdm_position(MMSI, *at(4 * time_s, 1000), 4, 90)
        picture = tick(fusion, time_s, ship, echo(1, 4 * time_s, 1000 - 5 * max(time_s - 40, 0)))
        assert time_s > 40 or len(picture.tracks) == 1
    assert picture.tracks["north_m"] == approx([1000, 610], abs=15)


def test_a_target_reacquired_under_a_new_number_and_a_number_reused():
    fusion = fused()
    for time_s in range(-100, 20, 2):
        tick(fusion, time_s, echo(1, 3 * time_s, 1000))
    assert tick(fusion, 20, encode.ttm_lost(1)).tracks["lost"].tolist() == [True]
    for time_s in range(24, 40, 2):
        picture = tick(fusion, time_s, echo(2, 3 * time_s, 1000))
    assert (picture.tracks[["lost", "tentative"]].tolist(), picture.identities) == (
        [(0, 0)],
        {1: (None, 2, None, True)},
    )
    for time_s in (40, 42):
        picture = tick(fusion, time_s, echo(2, -2000, 0))
    assert picture.tracks[["lost", "tentative"]].tolist() == [(True, False), (False, True)]
    assert picture.tracks["east_m"] == approx([126, -2000], abs=10)


def test_a_ghost_is_never_merged_with_a_real_ship():
    lat, lon = at(0, 500)
    ghost = to_line(Plot(1, lat, lon, speed_mps=3, course_deg=90, sigma_m=1, length_m=9, name="a,b*$", ghost=True))
    picture = tick(fused(), 0, encode.vdm_position(MMSI, lat, lon, 3, 90), ghost)
    assert picture.tracks[["ghost", "length_m"]].tolist() == [(False, 150), (True, 9)]
    assert shown(picture)["targets"][1]["name"] == "a,b*$"


def test_ships_abreast_are_each_one_track_through_noise():
    rng, fusion, right = random.Random(1), fused(), 0
    for time_s in range(200):
        lines = []
        for ship in range(8):
            east_m, north_m = 900 + 70 * ship, 4.0 * time_s - 400
            if time_s % 10 == ship:
                lines += encode.vdm_static(MMSI + ship, "", 20)
                lines.append(encode.vdm_position(MMSI + ship, *at(rng.gauss(east_m, 5), rng.gauss(north_m, 5)), 4, 0))
            if time_s % 3 == 0:
                bearing_deg = rng.gauss(math.degrees(math.atan2(east_m, north_m)), 1)
                lines.append(encode.ttm(ship, rng.gauss(math.hypot(east_m, north_m), 5), bearing_deg))
        identities = tick(fusion, time_s, *lines).identities.values()
        right += sorted(identities, key=str) == [(MMSI + ship, ship, None, False) for ship in range(8)]
    assert right >= 190  # All but the seconds before each one's first AIS report.


def test_the_table_refuses_targets_past_its_limit_and_frees_spent_ones(monkeypatch):
    monkeypatch.setattr(tracker, "MAX_CONTACTS", 40)
    fusion = fused(*(encode.vdm_position(MMSI + n, *at(100 * n, 0), 5 * (n % 2), 0) for n in range(50)))
    assert fusion.health(0).skipped == {"too many targets": 10}
    picture = fusion.picture(400)
    assert [identity.mmsi - MMSI for identity in picture.identities.values()] == list(range(0, 40, 2))
    assert picture.tracks["east_m"] == approx(np.arange(0, 4000, 200), abs=1)
    fused(encode.vdm_position(MMSI + 38, *at(3800, 0), KNOT_MPS, 0), time_s=400, fusion=fusion)
    assert fusion.picture(400).reported["age_s"].tolist() == [400] * 19 + [0]
