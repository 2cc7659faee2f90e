import gzip
from datetime import UTC, datetime

import pytest
from pyais import encode_dict
from sea import MMSI, NOON_S, replayed, signed

from rlca.errors import InputError
from rlca.sensing.nmea import encode
from rlca.sensing.nmea.log import Log

SHIP = encode.vdm_position(MMSI, 55, 11, 0, 0)


def times(folder, lines):
    (path := folder / "log.txt").write_text("\n".join(lines))
    return [round(time_s - NOON_S, 3) for time_s, _ in Log(path)]


def fix(time_s):
    return encode.rmc(NOON_S + time_s, 55, 11, 0, 0)


def tag(content):
    return f"\\{encode.sentence(content)[1:]}\\"


@pytest.mark.parametrize(
    "stamped",
    [
        lambda t: f"{tag(f's:r1,c:{t.timestamp():.0f}')}{SHIP}",
        lambda t: f"{tag('g:1-2-9')}{tag(f'c:{t.timestamp() * 1000:.0f}')}{SHIP}",
        lambda t: f"{t.timestamp():.3f} {SHIP}",
        lambda t: f"{t.timestamp() * 1000:.0f};N;{SHIP}",
        lambda t: f"{SHIP},r003669945,{t.timestamp():.0f}",
        lambda t: f"{t:%Y-%m-%dT%H:%M:%S.%fZ} {SHIP}",
        lambda t: f"[{t:%Y-%m-%d 14:%M:%S}+02:00] {SHIP}",
        lambda t: f"{t:%Y/%m/%d %H:%M:%S}\t{SHIP}",
        lambda t: f"{t:%Y%m%dT%H%M%S},{SHIP}",
        lambda t: signed(f"$PGHP,1,{t:%Y,%m,%d,%H,%M,%S},0,219,,2190064,1,5D"),
        lambda t: signed(f"$GPZDA,{t:%H%M%S,%d,%m,%y},-02,00"),
        lambda t: encode_dict(
            {"type": 4, "mmsi": 2190064, "year": 2026, "month": 6, "day": 15, "hour": 12, "second": t.second}
        )[0],
    ],
)
def test_each_way_of_telling_the_time(tmp_path, stamped):
    lines = [stamped(datetime.fromtimestamp(NOON_S + offset_s, UTC)) for offset_s in (0, 7)]
    assert times(tmp_path, ["a banner", lines[0], "", "# a comment", lines[1]]) == [0, 0, 7]


def test_a_time_of_day_takes_its_date_from_later_in_the_log(tmp_path):
    assert times(tmp_path, [SHIP, signed("$GPGGA,115958,5500.0,N,01100.0,E,1,,,,,,,"), fix(1)]) == [-2, -2, 1]


def test_one_wrong_time_moves_nothing(tmp_path):
    assert times(tmp_path, [fix(0), fix(-9e8), SHIP, fix(2), fix(9e6), fix(4), fix(3)]) == [0, 0, 0, 2, 2, 4, 4]


def test_a_second_receiver_with_a_slow_clock_moves_nothing(tmp_path):
    assert times(tmp_path, [fix(0), fix(-18), fix(-18), fix(1), fix(-17), fix(-17), fix(2)]) == [0, 0, 0, 1, 1, 1, 2]


def test_fixes_hours_apart(tmp_path):
    assert times(tmp_path, [fix(0), fix(7200), SHIP, fix(14400)]) == [0, 7200, 7200, 14400]


def test_instruments_that_disagree_about_the_date(tmp_path):
    assert times(tmp_path, [fix(0), signed("$GPZDA,120001,30,10,2006,,"), fix(2)]) == [0, 1, 2]


def test_a_report_stamped_long_ago_is_not_taken_as_new(tmp_path):
    assert times(tmp_path, [f"{NOON_S + offset_s} {SHIP}" for offset_s in (0, -900, 1)]) == [0, 1]


@pytest.mark.parametrize("jump_s", [-10, -600, 10 * 365 * 86400])
def test_logs_joined_end_to_end(tmp_path, jump_s):
    pictures, _ = replayed(tmp_path, [fix(0), SHIP, fix(2), fix(jump_s), fix(jump_s + 1)])
    assert [len(picture["targets"]) for picture in pictures] == [1, 1, 1, 0, 0]


def test_a_packed_log_and_a_broken_one(tmp_path):
    packed = gzip.compress(f"\ufeff{fix(0)}\r\n{fix(1)}\r\n".encode())
    (path := tmp_path / "log.nmea.gz").write_bytes(packed)
    assert list(Log(path)) == [(NOON_S, fix(0)), (NOON_S + 1, fix(1))]
    path.write_bytes(packed[:-12])
    with pytest.raises(InputError, match=r"log\.nmea\.gz: Compressed file ended"):
        Log(path)
