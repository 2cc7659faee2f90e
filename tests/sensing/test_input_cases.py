"""Inputs that have tripped other marine software, each with its right result."""

import math

import pytest
from pytest import approx
from sea import GEOD, MMSI, NOON_S, at, fused, replayed, shown, signed

from rlca.sensing.nmea import encode
from rlca.units import KNOT_MPS

UNDER_WAY = "$GPRMC,120000.00,A,5500.000,N,01100.000,E,6.0,0.0,150626,,,A*5D"
ALPHA = (
    "!AIVDM,2,1,3,A,52vg21P000000000001@E=B04i0P40000000000000000000000000000000,0*21",
    "!AIVDM,2,2,3,A,00000000000,2*27",
)
BRAVO = (
    "!AIVDM,2,1,3,B,52vg21h000000000001@E=B0985Ht0000000000000000000000000000000,0*1B",
    "!AIVDM,2,2,3,B,00000000000,2*24",
)
BRAVO_ON_A = tuple(signed(line[:-3].replace(",B,", ",A,")) for line in BRAVO)


def targets(*lines, **settings):
    return shown(fused(*lines, **settings).picture(0.0))["targets"]


def names(fusion, time_s=0.0):
    fused(*(encode.vdm_position(mmsi, 55, 11, 0, 0) for mmsi in (200000006, 200000007)), time_s=time_s, fusion=fusion)
    return [identity.name for identity in fusion.picture(time_s).identities.values()]


def test_heading_511_is_unknown():
    first, second = targets(
        "!AIVDM,1,1,,A,12vg20OP1T0jFb0ONq85N?v1P000,0*29", "!AIVDM,1,1,,A,12vg20gP1T0jFb0ONq85N001P000,0*48"
    )
    assert (first["heading_deg"], first["cog_deg"], second["heading_deg"]) == (None, 140, 0)


def test_course_360_is_unknown_and_widens_the_track_in_all_directions():
    fusion = fused(UNDER_WAY, "!AIVDM,1,1,,A,12vg20wP1T0jFb0ONq8>4?v1P000,0*60")
    picture = fusion.picture(20.0)
    (target,) = shown(picture)["targets"]
    assert (target["lat"], target["lon"], target["cog_deg"], target["dcpa_m"]) == (55.02, 11, None, None)
    assert target["sog_mps"] == approx(10 * KNOT_MPS, abs=0.01)
    assert picture.tracks["position_sigma_m"][0] >= 20 * 10 * KNOT_MPS


def test_speed_102_3_is_unknown():
    (target,) = shown(fused("!AIVDM,1,1,,A,12vg21?P?w0jFb0ONq8725`1P000,0*17").picture(30.0))["targets"]
    assert (target["lat"], target["sog_mps"], target["cog_deg"]) == (55.02, None, 180)


def test_latitude_91_neither_moves_a_target_nor_resets_her_age():
    fusion = fused("!AIVDM,1,1,,A,12vg21OP1T0jFb0ONq8725`1P000,0*4A")
    fused("!AIVDM,1,1,,A,12vg21OP1T<tSF0l4Q@725`1P000,0*68", time_s=1.0, fusion=fusion)
    (target,) = shown(fusion.picture(1.0))["targets"]
    assert (target["lat"], target["lon"], target["age_s"]) == approx((55.02, 11, 1), abs=1e-4)
    assert fusion.health(1.0).skipped == {"position not available": 1}


def test_fragments_interleaved_across_channels():
    assert names(fused(ALPHA[0], BRAVO[0], ALPHA[1], BRAVO[1])) == ["TEST ALPHA", "TEST BRAVO"]


def test_fragments_interleaved_across_links():
    fusion = fused()
    for line, link in zip((ALPHA[0], BRAVO_ON_A[0], ALPHA[1], BRAVO_ON_A[1]), "abab", strict=True):
        fusion.consume(line, 0.0, link)
    assert names(fusion) == ["TEST ALPHA", "TEST BRAVO"]


def test_a_sequence_number_reused_after_a_lost_fragment():
    fusion = fused(ALPHA[0], *BRAVO_ON_A)
    assert names(fusion) == [None, "TEST BRAVO"]
    assert fusion.health(0.0).skipped == {"fragment without its end": 1}


def test_an_old_first_fragment_is_not_joined_to_a_later_second():
    fusion = fused(BRAVO_ON_A[1], time_s=60.0, fusion=fused(ALPHA[0]))
    assert names(fusion, 60.0) == [None, None]
    assert fusion.health(60.0).skipped == {"fragment without its start": 1, "fragment without its end": 1}


def test_fragment_count_of_zero():
    fusion = fused("!AIVDM,0,1,,A,12vg22OP1T0jFb0ONq8725`1P000,0*48", "!AIVDM,1,1,,A,12vg22gP1T0jFb0ONq8725`1P000,0*61")
    assert [identity.mmsi for identity in fusion.picture(0.0).identities.values()] == [200000010]
    assert fusion.health(0.0).skipped == {"impossible fragment number": 1}


VDO, ECHO = "!AIVDO,1,1,,A,B2vg22h0?0<UbP7oRT0000000000,0*17", "!AIVDM,1,1,,A,B2vg22h0?0<UbP7oRT0000000000,0*15"


@pytest.mark.parametrize(("lines", "own_mmsi"), [([ECHO], 200000011), ([VDO, ECHO], 0), ([ECHO, VDO], 0)])
def test_own_ship_is_never_a_target(lines, own_mmsi):
    assert targets(UNDER_WAY, *lines, own_mmsi=own_mmsi) == []


def test_cpa_from_an_old_report(tmp_path):
    log = """$GPRMC,120000.00,A,5500.000,N,01100.000,E,0.0,0.0,150626,,,A*5B
        !AIVDM,1,1,,A,B2vg2300I0<UbP7ofB1hQJ040000,0*5E
        $GPRMC,120030.00,A,5500.000,N,01100.000,E,0.0,0.0,150626,,,A*58"""
    pictures, _ = replayed(tmp_path, log)
    (first,), (last,) = pictures[0]["targets"], pictures[-1]["targets"]
    assert (len(pictures), pictures[-1]["time"]) == (31, "2026-06-15T12:00:30Z")
    assert (first["range_m"] / 1852, last["range_m"] / 1852) == approx((1.20, 1.12), abs=0.005)
    assert (last["tcpa_s"], last["dcpa_m"], last["bearing_deg"]) == approx((402, 0, 0), abs=1)


def test_each_class_has_its_own_timeout(tmp_path):
    log = f"""{UNDER_WAY}
        !AIVDM,1,1,,A,12vg23OP1T0jFb0ONq8725`1P000,0*48
        !AIVDM,1,1,,A,B2vg23P02P<VIH7ofB1hQJ040000,0*15
        $GPRMC,120250.00,A,5500.283,N,01100.000,E,6.0,0.0,150626,,,A*53"""
    assert [target["lost"] for target in replayed(tmp_path, log)[0][-1]["targets"]] == [True, False]


@pytest.mark.parametrize(
    ("lines", "heading_deg"),
    [
        (["$HCHDG,4.0,2.0,W,8.0,W*4C"], 354),
        ([UNDER_WAY, "$HCHDG,4.0,,,,*46"], None),
        ([signed("$GPRMC,120000,A,5500.0,N,01100.0,E,6,0,150626,3.5,E"), "$HCHDG,4.0,,,,*46"], 7.5),
    ],
)
def test_magnetic_versus_true(lines, heading_deg):
    assert shown(fused(*lines).picture(0.0))["own"]["heading_deg"] == heading_deg


@pytest.mark.parametrize("order", [1, -1])
def test_compass_heading_versus_enu_yaw(order):
    own = fused(*[UNDER_WAY, "$HEHDT,30.0,T*1C"][::order]).own(0.0)
    assert math.degrees(own["yaw_rad"]) == approx(60)
    assert (own["v_east_mps"], own["v_north_mps"]) == approx((0, 6 * KNOT_MPS), abs=0.1)


def test_gps_week_rollover_is_flagged_live_and_kept_in_a_log(tmp_path):
    line = "$GPRMC,120000.00,A,5500.000,N,01100.000,E,6.0,0.0,301006,,,A*5F"
    health = fused(line, time_s=NOON_S).health(NOON_S)
    assert health.fix_age_s == 0
    assert any("rollover" in problem for problem in health.problems())
    assert replayed(tmp_path, line)[0][-1]["time"] == "2006-10-30T12:00:00Z"


def test_radar_target_lost(tmp_path):
    log = "$RATLL,02,5501.000,N,00100.000,W,,120000.00,T,*39\n$RATLL,02,5501.000,N,00100.000,W,,120003.00,L,*22"
    found = [(t["radar_id"], t["lon"], t["lost"]) for picture in replayed(tmp_path, log)[0] for t in picture["targets"]]
    assert found == [(2, -1, False)] * 3 + [(2, -1, True)]


def test_a_clock_that_jumps_back_clears_tracks_and_timers():
    fusion = fused(UNDER_WAY, encode.vdm_position(MMSI, *at(0, 900), 5, 180), time_s=100.0)
    assert [len(fusion.picture(time_s).tracks) for time_s in (100.0, 100.5, 101.0, 100.0)] == [1, 1, 1, 0]
    assert (fusion.health(100.0).fix_age_s, fusion.health(100.0).clock_jumps) == (math.inf, 1)
    fused(UNDER_WAY, encode.vdm_position(MMSI, *at(0, 900), 5, 180), time_s=100.5, fusion=fusion)
    assert fusion.picture(100.5).tracks["north_m"] == approx([900], abs=1)


@pytest.mark.parametrize("origin", [(-17.0, 179.999), (-17.0, -179.999), (-33.9, -71.7), (0.001, -0.001), (78.2, 15.6)])
def test_the_antimeridian_and_every_hemisphere(origin):
    fusion = fused()
    for time_s in range(0, 101, 10):
        own = encode.rmc(NOON_S + time_s, *at(-200 + 4 * time_s, 0, origin), 4, 90)
        fused(own, encode.vdm_position(MMSI, *at(800 - 6 * time_s, 100, origin), 6, 270), time_s=time_s, fusion=fusion)
    (target,) = shown(fusion.picture(100.0))["targets"]
    assert (target["lat"], target["lon"]) == approx(at(200, 100, origin), abs=1e-4)
    assert (target["range_m"], target["bearing_deg"] % 359) == approx((100, 0), abs=1)
    assert fusion.health(100.0).skipped == {}


def test_a_passage_of_100_miles_from_the_origin():
    here = at(185_200, 0)
    lon, lat, _ = GEOD.fwd(here[1], here[0], 45, 2000)
    lines = encode.hdt(45), encode.rmc(NOON_S, *here, 5, 45), encode.vdm_position(MMSI, lat, lon, 5, 225)
    fusion = fused(*lines, encode.ttm(1, 2000, 45), origin=(55, 11))
    (target,) = shown(fusion.picture(0.0))["targets"]
    assert (target["bearing_deg"], target["cog_deg"], target["radar_id"]) == approx((45, 225, 1), abs=0.1)
    assert (target["range_m"], target["dcpa_m"], target["tcpa_s"]) == approx((2000, 0, 200), abs=1.5)


def test_midnight(tmp_path):
    midnight_s = NOON_S + 43200
    log = [encode.rmc(midnight_s - 2, 55, 11, 0, 0), encode.vdm_position(MMSI, *at(0, 900), 5, 180)]
    log += [signed(f"$GPGGA,{time},5500.0,N,01100.0,E,1,8,1,0,M,,M,,") for time in ("235959", "000000", "000002")]
    pictures, fusion = replayed(tmp_path, log)
    assert (len(pictures), pictures[-1]["time"]) == (5, "2026-06-16T00:00:02Z")
    assert pictures[-1]["targets"][0]["range_m"] == approx(880, abs=1)
    assert fusion.health(midnight_s + 2).clock_jumps == 0


@pytest.mark.parametrize(
    "fields",
    [
        "1.0,90.0,T,10.0,180.0,T,,,N",
        "1.852,90.0,T,18.52,180.0,T,,,K",
        "1.1508,90.0,T,11.508,180.0,T,,,S",
        "1.0,0.0,R,10.0,180.0,T,,,N",
        "1.0,90.0,T,14.142,225.0,R,,,N",  # Relative motion, counted from north.
        "1.0,0.0,R,14.142,135.0,R,,,N",  # The same from the bow, as a radar with no compass gives it.
        "1.0,90.0,T,14.142,135.0,R,0.71,3.0,N",  # From the bow after all, as its TCPA shows.
    ],
)
def test_radar_in_any_unit_and_in_relative_motion(fields):
    own = encode.hdt(90), encode.rmc(NOON_S, 55, 11, 10 * KNOT_MPS, 90)
    (target,) = targets(*own, signed(f"$RATTM,07,{fields},,T,,120000.00,A"))
    assert (target["range_m"], target["bearing_deg"], target["cog_deg"]) == approx((1852, 90, 180), abs=0.2)
    assert target["sog_mps"] == approx(10 * KNOT_MPS, rel=0.08)
