"""No stream of bytes stops fusion or makes its picture anything but finite."""

import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from sea import GEOD, MMSI, NOON_S, at, fused, replayed, shown, signed

from rlca.sensing.frame import LocalFrame
from rlca.sensing.nmea import encode
from rlca.sensing.nmea.links import by_line
from rlca.sensing.nmea.proprietary import to_line
from rlca.sensing.reports import Fix, Heading, Plot

GOOD = [
    encode.rmc(NOON_S, 55, 11, 4, 90),
    encode.hdt(90),
    encode.rot(0.1),
    encode.rsa(3),
    encode.vdm_position(MMSI, *at(0, 500), 5, 180),
    encode.vdm_position(MMSI + 1, *at(9, 500), 5, 180, class_b=True),
    encode.vdm_position(MMSI + 2, 55, 11, 4, 90, heading_deg=90, own=True),
    *encode.vdm_static(MMSI, "ONE", 90),
    *encode.vdm_static(MMSI + 1, "TWO", 9, class_b=True),
    encode.ttm(1, 500, 0, 5, 180),
    encode.ttm(2, 510, 1),
    to_line(Fix(55.0, 11.0)),
    to_line(Heading(3.0, magnetic=True)),
    to_line(Plot(1, range_m=500, bearing_deg=270, bearing_off_bow=True, sigma_m=2, length_m=5)),
    *map(
        signed,
        (
            "$GPGGA,120001,5500.0,N,01100.0,E,1,8,1,0,M,,M,,",
            "$GPGLL,5500.0,N,01100.0,E,120002,A,A",
            "$GPVTG,90.0,T,,M,7.7,N,14.4,K,A",
            "$GPZDA,120000,15,06,2026,,",
            "$HCHDG,4.0,2.0,W,8.0,W",
            "$HETHS,30.0,A",
            "$AGHTD,V,5.0,R,S,,,,,,,,,T,,,,",
            "$RATTM,01,0.27,270.0,R,14.1,135.0,R,0.7,3.0,N,X,T,,120000,A",
            "$RATTM,02,,,T,,,T,,,N,,L,,,A",
            "$IITLL,02,5500.27,N,01100.0,E,X,120000.00,T,",
            "$PGHP,1,2026,6,15,12,0,0,390,219,,,1,2B",
        ),
    ),
]
ODD = ("", " ", "0", "-1", "1e308", "nan", "inf", "9" * 40, "360", "9000.0", "18000.0", "S", "W", "R", "L", "1_0", ".")
ARMOUR = "0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVW`abcdefghijklmnopqrstuvw"


def mangled(rng):
    """A sentence with a right checksum and wrong contents, which noise alone would hardly ever make."""
    fields = rng.choice(GOOD)[:-3].split(",")
    index = rng.randrange(1, len(fields))
    match rng.randrange(6):
        case 0:
            fields[index] = fields[index][: fields[index].find("=") + 1] + rng.choice(ODD)
        case 1:
            del fields[index + 1 :]
        case 2:
            fields = [
                "!AIVDM",
                "1",
                "1",
                "",
                "A",
                "".join(rng.choices(ARMOUR, k=rng.choice((1, 16, 23, 28, 28, 28, 52, 71)))),
                "0",
            ]
        case 3:
            fields[index] = "".join(rng.choice(ARMOUR[:10]) if rng.random() < 0.2 else c for c in fields[index])
    return signed(",".join(fields))


def assert_sound(picture):
    values = [picture.tracks[name] for name in picture.tracks.dtype.names] + [picture.own.item() if picture.own else 0]
    assert all(np.isfinite(value).all() for value in values)
    assert sorted(picture.tracks["id"]) == sorted(picture.identities)
    assert len(shown(picture)["targets"]) == len(picture.tracks)


@pytest.mark.parametrize("seed", range(4))
def test_mangled_sentences_on_a_wild_clock(seed):
    rng, time_s, twins = random.Random(seed), 1e5, (fused(), fused())
    for _ in range(150):
        time_s += rng.choice((0, 0.1, 1, 1, 1, 1, 7, 40, 400, -3))
        for line, link in [(mangled(rng), rng.choice("ab")) for _ in range(15)]:
            for fusion in twins:
                fusion.consume(line, time_s, link)
            twins[0].own(time_s + 5), twins[0].health(time_s + 5).problems()
        first, second = (fusion.picture(time_s) for fusion in twins)
        assert_sound(first)
        assert shown(first) == shown(second), "asking for own state or health must change nothing"


def test_a_log_of_mangled_sentences(tmp_path):
    rng = random.Random(0)
    stamps = (f"{NOON_S + 1} ", "2026-13-45 99:99:99 ", "\\c:nan\\", "\\c:1e300\\", "", "", "", "", "", "", "", "")
    lines = [rng.choice(stamps) + mangled(rng) for _ in range(400)]
    pictures, _ = replayed(tmp_path, [line for line in lines if "ZDA" not in line and "GHP" not in line])
    assert pictures[0]["time"].startswith("2026-06-15")


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.lists(st.binary(max_size=300) | st.sampled_from([line.encode() for line in GOOD]), max_size=20))
def test_any_bytes_and_then_a_good_sentence(chunks):
    fusion = fused()
    receive = by_line(lambda line: fusion.consume(line, 0.0))
    for chunk in (*chunks, b"\r\n", encode.vdm_position(MMSI + 9, 55, 11, 0, 0).encode()):
        receive(chunk)
    picture = fusion.picture(0.0)
    assert_sound(picture)
    assert MMSI + 9 in [identity.mmsi for identity in picture.identities.values()]


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.floats(-85, 85), st.floats(-180, 180), st.floats(0, 360), st.floats(0, 360))
def test_the_frame_keeps_distances_and_directions_100_miles_out(lat, lon, out_deg, on_deg):
    frame = LocalFrame(lat, lon)
    here_lon, here_lat, _ = GEOD.fwd(lon, lat, out_deg, 185_200)
    there_lon, there_lat, _ = GEOD.fwd(here_lon, here_lat, on_deg, 1000)
    here, there = complex(*frame.to_local(here_lat, here_lon)), complex(*frame.to_local(there_lat, there_lon))
    assert there - here == approx(1000 * np.exp(1j * frame.yaw(on_deg, here_lat, here_lon)), abs=0.35)
    back_lat, back_lon = frame.to_geodetic(here.real, here.imag)
    assert GEOD.inv(back_lon, back_lat, here_lon, here_lat)[2] < 0.01
