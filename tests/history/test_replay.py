import json
import re

import pytest
from pytest import approx
from sea import MMSI, NOON_S, at

from rlca.cli import main
from rlca.sensing.nmea import encode


def replay(capsys, log, *options):
    assert main(["replay", str(log), "--policy", "vo", *map(str, options)]) == 0
    return capsys.readouterr().out


def head_on(path, *, from_shore=False):
    lines = ["not a sentence", *encode.vdm_static(MMSI, "OTHER", 12)]
    for time_s in range(0, 240, 2):
        own = *at(0, 5 * time_s), 5, 0
        lines.append(f"{NOON_S + time_s} {encode.vdm_position(MMSI + 1, *own)}")
        lines += [] if from_shore else [encode.rmc(NOON_S + time_s, *own)]
        lines.append(f"{NOON_S + time_s} {encode.vdm_position(MMSI, *at(-10, 2000 - 5 * time_s), 5, 180)}")
    path.write_text("\n".join(lines))
    return path


@pytest.mark.parametrize("from_shore", [False, True])
def test_an_encounter_is_listed_with_what_would_have_been_ordered(tmp_path, capsys, from_shore):
    log = head_on(tmp_path / "a.nmea", from_shore=from_shore)
    out = replay(capsys, log, "--own-mmsi", MMSI + 1, "--picture", tmp_path / "picture.jsonl")
    assert re.search(rf"OTHER +{MMSI} +12:03:20 +10 m +head-on: give way +.*starboard", out)
    assert "Skipped 1: not a sentence" in out
    pictures = [json.loads(line) for line in (tmp_path / "picture.jsonl").read_text().splitlines()]
    assert (len(pictures), pictures[100]["time"], pictures[100]["own"]["heading_deg"]) == (
        239,
        "2026-06-15T12:01:40Z",
        None,
    )
    (target,) = pictures[100]["targets"]
    assert [target[key] for key in ("range_m", "dcpa_m", "tcpa_s", "cog_deg")] == approx([1000, 10, 100, 180], abs=1)


def test_a_shore_feed_still_gives_its_targets(tmp_path, capsys):
    out = replay(capsys, head_on(tmp_path / "a.nmea", from_shore=True), "--picture", tmp_path / "picture.jsonl")
    last = json.loads((tmp_path / "picture.jsonl").read_text().splitlines()[-1])
    assert "2 AIS vessels" in out and "No own ship" in out
    assert (last["own"], [target["range_m"] for target in last["targets"]]) == (None, [None, None])


def test_bad_input_is_refused_and_nothing_is_lost(tmp_path, capsys):
    log, other = head_on(tmp_path / "a.nmea"), tmp_path / "notes.txt"
    before = log.read_text()
    other.write_text("notes")
    for words, cause in (
        ([log, "--picture", log], "would overwrite"),
        ([other, "--picture", log], "no NMEA sentence"),
        ([tmp_path / "absent"], "No such file"),
    ):
        assert main(["replay", *map(str, words)]) == 2
        assert cause in capsys.readouterr().err
    assert log.read_text() == before


@pytest.mark.parametrize(
    ("name", "counts", "closest"),
    [
        # Vessels that never gave a position are no targets: 1 in the first log, 8 and 5 in the shore feeds.
        # The Danish feed has one more, a station that sends position reports as VDO.
        ("avnav_20130801.nmea", "99 AIS vessels, 1 navigation aid", (231141000, "09:49:3", 664)),
        ("avnav_20160815.nmea", "102 AIS vessels, 3 navigation aids", (244615899, "12:10:", 49)),
        ("dma_shore_stream.nmea", "1,390 AIS vessels, 22 navigation aids", None),
        ("kystverket_tagblocks.nm4", "743 AIS vessels", None),
        ("signalk_gofree_merrimac.nmea", "162 AIS vessels, 3 navigation aids", None),
        ("gpsd_saab_r4.nmea", "1 AIS vessel.", None),
        ("marulc_rudder.nmea", "no targets", None),
    ],
)
def test_real_logs(shared, capsys, name, counts, closest):
    out = replay(capsys, shared / "data/nmea" / name)
    assert counts in out
    if closest:
        mmsi, time, metres = closest
        assert float(re.search(rf"{mmsi} +{time}\d+ +(\d+) m", out.splitlines()[2])[1]) == approx(metres, abs=12)
