"""What instruments really send: other clocks, placeholders, odd letters and signs."""

import math
import queue
import socket
import time

import pytest
from pytest import approx
from sea import MMSI, NOON_S, at, fused, replayed, shown, signed

from rlca.sensing.frame import LocalFrame
from rlca.sensing.nmea import encode
from rlca.sensing.nmea.links import Link, by_line
from rlca.sensing.nmea.proprietary import to_line
from rlca.sensing.reports import Fix

PLACE = "5500.0,N,01100.0,E"


def rmc(time_s, variation=",", place=PLACE):
    return signed(f"$GPRMC,{time.strftime('%H%M%S', time.gmtime(NOON_S + time_s))},A,{place},0,0,150626,{variation},A")


def other_clock(form, time_s):
    return signed(form.format(time.strftime("%H%M%S", time.gmtime(NOON_S + time_s))))


CLOCKS = (
    f"$GPGLL,{PLACE},{{}},A",
    f"$GPGGA,{{}},{PLACE},1,8,1,,,,,,",
    "$GPZDA,{},15,06,2026,,",
    f"$IIRMC,{{}},A,{PLACE},0,0,150626,,",
)


@pytest.mark.parametrize("form", CLOCKS)
@pytest.mark.parametrize("lead_s", [3600, -3600, 19800, 18, -18])
@pytest.mark.parametrize("order", [1, -1])
def test_one_source_keeps_the_clock(tmp_path, form, lead_s, order):
    seconds = [[rmc(time_s), other_clock(form, time_s + lead_s)][::order] for time_s in range(10)]
    pictures, _ = replayed(tmp_path, [rmc(0), *(line for lines in seconds for line in lines)])
    assert [picture["time"] for picture in pictures] == [f"2026-06-15T12:00:0{n}Z" for n in range(10)]
    live = fused()
    for time_s, lines in enumerate(seconds):
        fused(*lines, time_s=time_s, fusion=live)
    assert (live.health(9).clock_jumps, live.health(9).fix_age_s) == (0, 0)


def test_a_clock_in_local_time_carries_on_when_the_keeper_stops(tmp_path):
    log = [line for n in range(10) for line in (other_clock(CLOCKS[0], n + 3600), *[rmc(n)] * (n < 4))]
    pictures, _ = replayed(tmp_path, log)
    assert (len(pictures), pictures[-1]["time"]) == (10, "2026-06-15T12:00:09Z")


def test_a_second_receiver_under_the_same_talker_moves_no_log(tmp_path):
    pictures, _ = replayed(tmp_path, [rmc(n + lead_s) for n in range(10) for lead_s in (0, 1800)])
    assert (len(pictures), pictures[-1]["time"]) == (10, "2026-06-15T12:00:09Z")


def test_a_frozen_receiver_with_two_clocks_goes_stale():
    fusion = fused()
    for time_s in range(6):
        fused(rmc(0), other_clock(CLOCKS[0], 3600), time_s=time_s, fusion=fusion)
    assert fusion.health(5).fix_age_s == 5


@pytest.mark.parametrize(
    ("by_receiver", "by_compass", "setting", "headings"),
    [
        ("0.0,E", "15.0,W", None, [None] + [85] * 7),
        ("3.0,E", "15.0,W", None, [103] + [85] * 7),
        ("15.0,W", "0.0,E", None, [85] * 8),
        ("0.0,E", ",", None, [None] * 5 + [100] * 3),
        ("0.0,E", "15.0,W", -4, [96] * 8),
        ("-15.0,W", ",", None, [85] * 8),
        ("-15.0,", ",", None, [85] * 8),
    ],
)
def test_one_variation_is_followed(by_receiver, by_compass, setting, headings):
    fusion, found = fused(variation_deg=setting), []
    for time_s in range(8):
        compass = [signed(f"$IIHDG,100.0,,,{by_compass}")] * (time_s % 2)
        fused(rmc(time_s, by_receiver), *compass, signed("$HCHDM,100.0,M"), time_s=time_s, fusion=fusion)
        found.append(fusion.picture(time_s).readings.heading_deg)
    assert found == headings


@pytest.mark.parametrize(
    "lines",
    [
        ["$03RMC,120000,A,3330.0,S,07145.0,W,7.775,270.0,150626,,,A"],
        ["$GNRMC,120000,D,3330.0,S,07145.0,W,7.775,270.0,150626,,,R,V"],
        ["$YDRMC,120000,A,3330.0,S,07145.0,W,7.775,-90.0,150626,4.3,E,A,C"],
        ["$GPRMC,,a,3330.0,s,07145.0,w, 7.775,+270,01014294967283,999.9,E"],
        ["$GPRMC,120000,A,-3330.0,S,-07145.0,W,7.775,270.0"],
        ["$GPRMC,120000,A,3330.0,S,28815.0,E,7.775,270.0,150626,,"],
        ["$GPVTG,270.0,265.0,7.775,14.4", "$GPGLL,3330.0,S,07145.0,W,120000,D"],
        ["$GPVTG,270.0,T,,,7.775,N", "$GNGNS,120000,3330.0,S,07145.0,W,NR,9,1,,,,"],
        [to_line(Fix(-33.5, 288.25, 4.0, 270.0))[:-3]],
    ],
)
def test_a_fix_in_an_unusual_form(lines):
    own = shown(fused(*map(signed, lines)).picture(0))["own"]
    assert (own["lat"], own["lon"], own["cog_deg"], own["sog_mps"]) == approx((-33.5, -71.75, 270, 4), abs=0.01)


@pytest.mark.parametrize("speed", ["nan", "999.9", "-1", "--.-"])
def test_an_unknown_speed_does_not_cost_the_position(speed):
    own = shown(fused(signed(f"$GPRMC,120000,A,{PLACE},{speed},511,150626,,")).picture(0))["own"]
    assert (own["lat"], own["sog_mps"], own["cog_deg"]) == (55, None, None)


@pytest.mark.parametrize(
    "line", ["$24HDT,182.1,T", "$HEHDT,-177.9,T", "$HEHDT,182.1", "$HETHS,182.1,D", "$HCHDG,180.1", "$HCHDG,181.1,-1,"]
)
def test_a_heading_in_an_unusual_form(line):
    assert fused(signed(line), variation_deg=2).picture(0).readings.heading_deg == approx(182.1)


def test_rudder_and_turn_rate_without_a_status():
    own = fused(rmc(0), encode.hdt(0), signed("$TIROT,-60.0,"), signed("$IIRSA,-5.0,,,")).own(0)
    assert (math.degrees(own["yaw_rate_radps"]), math.degrees(own["rudder_rad"])) == approx((1, -5))


def test_a_radar_with_signed_directions():
    (target,) = shown(fused(rmc(0), signed("$RATTM,7,1.0,-90,T,10,-45,T,-.-,-.-,n")).picture(0))["targets"]
    assert (target["range_m"], target["bearing_deg"], target["cog_deg"]) == approx((1852, 270, 315), abs=0.2)


def test_longitudes_past_180_wrap():
    assert LocalFrame(-17, 180.5).lon == fused(origin=(-17, 180.5)).frame.lon == -179.5
    ship, plot = encode.vdm_position(MMSI, -17, 180.02, 0, 0), signed("$RATLL,1,1700.0,S,18003.0,E,,,T,")
    picture = shown(fused(rmc(0, place="1700.0,S,18000.6,E"), ship, plot).picture(0))
    assert [each["lon"] for each in (picture["own"], *picture["targets"])] == approx([-179.99, -179.98, -179.95])


def test_two_senders_on_one_port_mix_neither_half_sentences_nor_ais_fragments():
    heard, one, two = queue.Queue(), encode.hdt(1), encode.rmc(NOON_S, *at(0, 0), 0, 0)
    alpha, bravo = encode.vdm_static(MMSI, "ALPHA", 30), encode.vdm_static(MMSI + 1, "BRAVO", 90)
    with socket.socket(type=socket.SOCK_DGRAM) as spare:
        spare.bind(("127.0.0.1", 0))
        where = spare.getsockname()
    with (
        Link(f"udp://127.0.0.1:{where[1]}", by_line(heard.put)) as link,
        socket.socket(type=socket.SOCK_DGRAM) as first,
        socket.socket(type=socket.SOCK_DGRAM) as second,
    ):
        deadline_s = time.monotonic() + 30
        while not link.connected and time.monotonic() < deadline_s:
            time.sleep(0.01)
        for pair in ((one[:8], two[:8]), (one[8:], two[8:]), *zip(alpha, bravo, strict=True)):
            for sender, text in zip((first, second), pair, strict=True):
                sender.sendto(text.encode(), where)
        assert [heard.get(timeout=30) for _ in range(6)] == [one, two, *alpha, *bravo]


def test_a_sender_that_opens_a_socket_for_each_fragment():
    lines, heard = encode.vdm_static(MMSI, "ALPHA", 30), []
    receive = by_line(heard.append)
    for port, line in enumerate(lines):
        receive(line.encode(), ("127.0.0.1", port))
    assert heard == lines
