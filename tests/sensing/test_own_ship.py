import math

import pytest
from pytest import approx
from sea import MMSI, NOON_S, at, fused, shown, signed

from rlca.sensing.nmea import encode
from rlca.sensing.nmea.proprietary import to_line
from rlca.sensing.reports import Fix, Heading, Listening, TurnRate

FIX = encode.rmc(NOON_S, 55, 11, 4, 90)


def fix(time_s, east_m, north_m=0.0, sog_mps=4):
    return encode.rmc(NOON_S + time_s, *at(east_m, north_m), sog_mps, 90)


@pytest.mark.parametrize(
    "lines",
    [
        ["$GNRMC,120000,A,3330.0,S,07145.0,W,7.775,90.0,150626,,"],
        ["$IIGGA,120000,3330,S,07145,W,2,,,,,,,", "$IIVTG,90.0,T,,M,,N,14.4,K"],
        ["$GPVTG,90.0,T,,M,7.775,N,,K,D", "$GPGLL,3330.000,S,07145.000,W,120000,A,D"],
        [to_line(Fix(-33.5, -71.75))[:-3], to_line(Fix(sog_mps=4.0, cog_deg=90.0))[:-3]],
        [encode.vdm_position(MMSI, -33.5, -71.75, 4, 90, own=True)[:-3]],
    ],
)
def test_a_fix_from_any_source(lines):
    picture = fused(*map(signed, lines)).picture(0)
    own = shown(picture)["own"]
    assert (own["lat"], own["lon"], own["cog_deg"], own["sog_mps"]) == approx((-33.5, -71.75, 90, 4), abs=0.02)
    assert (picture.own["v_east_mps"], picture.own["v_north_mps"]) == approx((4, 0), abs=0.02)


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        (FIX.replace("5500", "5600"), "bad checksum"),
        (FIX[:-3], "no checksum"),
        ("x" * 2000 + FIX, "line too long"),
        (signed("$GPRMC,120000,V,5500.0,N,01100.0,E,6,0,150626,,"), "no GNSS fix"),
        (signed("$GPRMC,120000,A,5500.0,N,01100.0,E,6,0,150626,,,E"), "no GNSS fix"),
        (signed("$GPGGA,120000,5500.0,N,01100.0,E,0,,,,,,,"), "no GNSS fix"),
        (signed("$GPRMC,120000,A,0000.0,N,00000.0,E,0,0,150626,,"), "position not available"),
        (signed("$GPRMC,120000,A,9500.0,N,01100.0,E,6,0,150626,,"), "malformed RMC"),
        (signed("$GPRMC,120000,A,5500.0,,01100.0,E,6,0,150626,,"), "malformed RMC"),
        (signed("$HEHDT,,T"), "heading not available"),
        (signed("$HEHDT,511.0,T"), "malformed HDT"),
        (signed("$HETHS,30.0,V"), "heading not available"),
        (signed("$HEROT,5.0,V"), "rate of turn not available"),
        (signed("$VWVHW,90.0,T,,M,,N,,K"), "speed through the water not available"),
        (signed("$VDVBW,6.0,0.1,V,7.0,0.0,A"), "speed through the water not available"),
        (signed("$AGRSA,5.0,V,,V"), "rudder angle not available"),
        (signed("!AIVDM,1,1,,A,12vg22gP1T0jFb0ON,0"), "AIS message of the wrong length"),
        (signed("$HETHS,30.0,E"), "heading not available"),
        (encode.ttm(1, 500, 0), "range and bearing without our own position"),
        (to_line(Fix(math.nan, 11.0)), "malformed Fix"),
    ],
)
def test_a_bad_line_is_counted_and_changes_nothing(line, reason):
    fusion = fused(line)
    health, picture = fusion.health(0), fusion.picture(0)
    assert health.skipped == {reason: 1}
    assert (health.fixes, health.headings, health.rudders, picture.own, len(picture.tracks)) == (0, 0, 0, None, 0)


@pytest.mark.parametrize(
    "lines",
    [
        [signed("$HETHS,30.0,A"), signed("$TIROT,-60.0,A"), signed("$IIRSA,,V,-5.0,A")],
        [to_line(Heading(30.0)), to_line(TurnRate(math.radians(1))), encode.rsa(-5)],
    ],
)
def test_turn_rate_and_rudder_have_the_right_signs(lines):
    own = fused(FIX, *lines).own(0)
    assert [math.degrees(own[name]) for name in ("yaw_rad", "yaw_rate_radps", "rudder_rad")] == approx([60, 1, -5])


@pytest.mark.parametrize("log", ["$VWVHW,,T,,M,6.22,N,11.5,K", "$IIVHW,0.0,T,,,,,11.52,K", "$VDVBW,6.22,0.1,A,,,V"])
def test_a_speed_log_tells_a_fair_tide_from_our_own_way(log):
    fusion = fused()
    for time_s in range(20):
        fused(encode.hdt(90), signed(log), fix(time_s, 4 * time_s), time_s=time_s, fusion=fusion)
    own = fusion.own(19)
    assert (own["v_east_mps"], own["drift_east_mps"]) == approx((4, 0.75), abs=0.1)


def test_a_bearing_off_the_bow_is_taken_from_the_swinging_bow():
    fusion = fused()
    for step in range(600):
        time_s, swing_deg = step / 10, 6 * math.sin(math.tau * step / 40)
        lines = [encode.hdt(90 + swing_deg), *[fix(time_s, 4 * time_s)] * (step % 10 == 0)]
        if step > 300 and step % 40 == 10:  # Always with the bow to starboard.
            lines.append(signed(f"$RATTM,01,{(1000 - 4 * time_s) / 1000:.3f},{-swing_deg % 360:.1f},R,,,,,,K,,T"))
        fused(*lines, time_s=time_s, fusion=fusion)
    assert fusion.picture(60).tracks["north_m"] == approx([0], abs=15)


def test_compass_and_antenna_offsets():
    own = fused(encode.hdt(85), FIX, compass_offset_deg=5, antenna_forward_m=-3, antenna_starboard_m=1).own(0)
    assert (own["yaw_rad"], own["east_m"], own["north_m"]) == approx((0, 3, 1), abs=1e-6)


def test_course_over_ground_stands_in_only_while_under_way():
    fusion = fused(encode.hdt(80), FIX)
    assert fusion.health(0).heading_source == "compass"
    health = fused(fix(5, 20), time_s=5, fusion=fusion).health(5)
    assert (health.heading_age_s, health.problems()) == (5, ["no compass: course over ground stands in"])
    assert fusion.own(5)["yaw_rad"] == approx(0, abs=1e-4)
    assert fused(fix(6, 21, sog_mps=0.1), time_s=6, fusion=fusion).health(6).heading_source == "none"


def test_velocity_comes_from_positions_when_nothing_reports_it():
    fusion = fused()
    for time_s in range(12):
        fused(to_line(Fix(*at(3 * time_s, 0))), time_s=time_s, fusion=fusion)
    own = fusion.own(11)
    assert (own["east_m"], own["v_east_mps"], own["v_north_mps"]) == approx((33, 3, 0), abs=0.2)


def test_one_compass_is_followed_until_it_falls_silent():
    fusion, found = fused(FIX), []
    for time_s in range(8):
        fused(*[encode.hdt(90)] * (time_s < 3), signed("$HCHDG,98.0,,,2.0,E"), time_s=time_s, fusion=fusion)
        found.append(fusion.picture(time_s).readings.heading_deg)
    assert found == [90] * 6 + [100] * 2


def test_a_frozen_receiver_goes_stale():
    fusion = fused()
    for time_s in range(6):
        fused(FIX, time_s=time_s, fusion=fusion)
    assert fusion.health(5).fix_age_s == 5


def test_our_own_position_jumps_only_on_the_third_fix():
    fusion, found = fused(), []
    for time_s, north_m in enumerate((0, 900, 0, 900, 900, 900)):
        found.append(fused(fix(time_s, 4 * time_s, north_m), time_s=time_s, fusion=fusion).own(time_s)["north_m"])
    assert found == approx([0, 0, 0, 0, 0, 900], abs=0.1)
    assert fusion.health(5).position_jumps == 1


def test_a_frame_laid_on_a_wild_target_moves_to_our_first_fix():
    fusion = fused(encode.vdm_position(MMSI, -40, 100, 0, 0), FIX)
    assert (fusion.frame.lat, fusion.frame.lon, len(fusion.picture(0).tracks)) == (55, 11, 0)


def test_a_step_in_gnss_time_is_counted():
    assert fused(fix(3601, 4), time_s=1, fusion=fused(FIX)).health(1).clock_jumps == 1


def test_a_silent_traffic_link_is_told_from_an_empty_sea():
    fusion = fused(links=("ais", "radar"))
    assert fusion.health(0).traffic == "silent"
    fusion.consume(encode.vdm_position(MMSI, 55, 11, 0, 0, own=True), 0, "ais")
    assert fusion.health(1).traffic == "empty sea"
    fusion.consume(encode.vdm_position(MMSI + 1, 55.1, 11, 0, 0), 2, "ais")
    assert [fusion.health(time_s).traffic for time_s in (3, 70)] == ["targets", "silent"]
    fusion.consume(to_line(Listening()), 70, "detector")
    health = fusion.health(71)
    assert (health.traffic, [link.age_s for link in health.links]) == ("empty sea", [69, math.inf, 1])


def test_the_autopilot_reports_an_override():
    health = fused(signed("$AGHTD,A,5.0,R,S,,,,,,,,,T,,,,")).health(2)
    assert (health.autopilot_age_s, health.autopilot_override, health.autopilot_mode) == (2, True, "S")
