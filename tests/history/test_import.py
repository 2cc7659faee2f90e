import math
import zipfile
from datetime import UTC, datetime

import numpy as np
import pytest
from pytest import approx
from rich.progress import Progress
from sea import MMSI, NOON_S, at

from rlca.cli import main
from rlca.errors import InputError
from rlca.history import sources, tables
from rlca.history.archive import temporary_archive
from rlca.sensing.nmea import encode
from rlca.simulation.scenarios import load_scenario

AMERICAN = "MMSI,BaseDateTime,LAT,LON,SOG,COG,Heading,VesselName,Status,Length"
ROWS = [
    "200000016,2020-06-30T13:00:05,40.6,-74.0,10.0,-139.6,270,ONE,7,25",
    "200000017,2020-06-30T13:00:05,40.6,-74.1,0.0,-49.6,511,,,",
]


def read(path, text=None, date_order=None):
    if text is not None:
        path.write_text(text, "utf-8")
    with temporary_archive() as archive:
        sources.read(path, archive, Progress(disable=True), date_order)
        return archive, archive.between(min(archive.hours) * 3600, max(archive.hours) * 3600 + 3600)


def table(*rows):
    return "\n".join([AMERICAN, *rows])


@pytest.mark.parametrize(
    "text",
    [
        table(*ROWS),
        "\ufeffMy export, by MMSI\r\n\r\n" + table(ROWS[0], "", ",,,", ROWS[1], "").lower().replace("\n", "\r\n"),
        table(*ROWS).replace(",", ";").replace(".", ",").replace("2020-06-30T", "30.06.2020 "),
        table(*ROWS).replace(",", "\t").replace("2020-06-30T13:00:05", "6/30/20 1:00:05 PM"),
        table(*ROWS).replace("13:00:05", "15:00:05+02:00").replace("16,", "16.0,"),
        '"' + table(*ROWS).replace(",", '","').replace("\n", '"\n"').replace(":05", ":05.000Z") + '"',
        table(*ROWS).replace("ONE", '"ONE').replace("270", '"2,\n70"'),
        table(*ROWS).replace("ONE", 'ONE"').replace("511,", '511,A "B'),
        table(*ROWS).replace("BaseDateTime,LAT,LON", "base_date_time,latitude,longitude").replace("0T1", "0 1"),
        "# Timestamp,Type of mobile,MMSI,Latitude,Longitude,Navigational status,SOG,COG,Name,Length\n"
        "30/06/2020 13:00:05,Class A,200000016,40.6,-74.0,Engaged in fishing,10.0,270.0,ONE,25\n"
        "30/06/2020 13:00:05,Class B,200000017,40.6,-74.1,Unknown value,0.0,,,",
    ],
    ids=range(10),
)
def test_a_table_however_it_is_saved_and_its_negative_courses(tmp_path, text):
    archive, reports = read(tmp_path / "a.csv", text.replace("30t13", "30T13"))
    time_s = datetime(2020, 6, 30, 13, 0, 5, tzinfo=UTC).timestamp()
    assert reports["time_s"].tolist() == [time_s, time_s]
    assert reports[0].item()[1:] == approx((40.6, -74.0, 5.1444, 270.0, 200000016, 2), abs=1e-4)
    assert math.isnan(reports["cog_deg"][1])
    assert (archive.names[200000016].upper(), archive.lengths_m, archive.skipped) == ("ONE", {200000016: 25}, {})


def test_an_ambiguous_date_is_not_guessed(tmp_path):
    text = table(*ROWS).replace("2020-06-30T", "06/07/2020 ")
    with pytest.raises(InputError, match="'06/07/2020 13:00:05' is ambiguous: give --dates"):
        read(tmp_path / "a.csv", text)
    _, reports = read(tmp_path / "a.csv", text, "month-first")
    assert datetime.fromtimestamp(reports["time_s"][0], UTC).month == 6


def test_bad_rows_are_counted_with_their_lines_across_blocks(tmp_path, monkeypatch):
    monkeypatch.setattr(tables, "_BLOCK_BYTES", 100)
    bad = [ROWS[0].replace(*change) for change in (("40.6", "91"), ("T13", "T31"), ("200000016", "2190064"))]
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as bundle:
        bundle.writestr("readme.txt", "hello")
        bundle.writestr("a.csv", table(*ROWS, "", *ROWS, *bad))
    archive, reports = read(tmp_path / "a.zip")
    places = {reason: place.split(": ", 1)[1] for reason, place in archive.first_skipped.items()}
    assert len(reports) == 4
    assert places == {
        "position not available": "a.csv: line 7",
        "unreadable time": "a.csv: line 8",
        "not a vessel": "a.csv: line 9",
    }


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "neither an NMEA log"),
        (table(*ROWS).replace("LAT", "Y"), "line 1: no column named lat or latitude"),
        (table(ROWS[0].replace("2020", "MMXX")), "no usable rows: unreadable time at .* line 2"),
        (encode.vdm_position(MMSI, 55, 11, 0, 0), "the log has no times"),
    ],
)
def test_a_useless_file_is_refused(tmp_path, text, cause):
    with pytest.raises(InputError, match=rf"a\.csv: {cause}"):
        read(tmp_path / "a.csv", text)


def crossing(origin):
    """A launch passes 100 m astern of a ship at midnight. A barge is towed, and a yacht is moored."""
    for time_s in range(-600, 601, 60):
        wild_m = 90_000 * (time_s == -120)
        for mmsi, place, sog_mps, cog_deg, length_m in (
            (MMSI, (0, 4 * time_s), 4, 0, 9),
            (MMSI + 1, (-80 - 3 * time_s, 60 + wild_m), 3, 270, 40),
            (MMSI + 2, (3000 + 2 * time_s, 3000), 2, 90, 30),
            (MMSI + 3, (2900 + 2 * time_s, 3000), 2, 90, 60),
            (MMSI + 4, (300, 0), 0, 0, 12),
        ):
            yield NOON_S + 43200 + time_s, mmsi, *at(*place, origin), sog_mps, cog_deg, length_m


@pytest.mark.parametrize(("form", "origin"), [("csv", (55, 11)), ("csv", (-17, 180)), ("nmea", (55, 11))])
def test_an_encounter_becomes_a_scenario(tmp_path, capsys, form, origin):
    lines = []
    for time_s, mmsi, lat, lon, sog_mps, cog_deg, length_m in crossing(origin):
        if form == "csv":
            moment = datetime.fromtimestamp(time_s, UTC).isoformat()
            lines.append(f"{mmsi},{moment},{lat},{lon},{sog_mps * 1.944},{cog_deg},511,=A: [b,0,{length_m}")
        else:
            sentences = (
                *encode.vdm_static(mmsi, "=A: [B", length_m),
                encode.vdm_position(mmsi, lat, lon, sog_mps, cog_deg),
            )
            lines += [f"{time_s} {sentence}" for sentence in sentences]
    (path := tmp_path / "day").write_text(table(*lines[::-1]) if form == "csv" else "\n".join(lines))
    assert main(["import", str(path), "--out", str(tmp_path / "out")]) == 0
    assert "Found 1 encounters" in capsys.readouterr().out
    (written,) = (tmp_path / "out").iterdir()
    scenario = load_scenario(written)
    ship, yacht = scenario.targets
    assert (written.stem, scenario.own.speed_mps) == (f"20260616_000000_{MMSI}_{MMSI + 1}", approx(4, abs=0.01))
    assert (ship.id, ship.length_m, ship.name.upper(), yacht.id) == (MMSI + 1, 40, "=A: [B", MMSI + 4)
    times_s, track = np.arange(480.0), np.array(ship.track)
    east_m, north_m = (np.interp(times_s, track[:, 0], track[:, axis]) for axis in (1, 2))
    apart_m = np.hypot(east_m - scenario.own.east_m, north_m - scenario.own.north_m - 4 * times_s)
    assert (apart_m.min(), apart_m.argmin()) == approx((100, 300), abs=1)


@pytest.mark.parametrize(("name", "rows", "vessels"), [("noaa_nyharbor_20200630", 8689, 295), ("dma_ferry", 735, 1)])
def test_real_tables(shared, name, rows, vessels):
    archive, reports = read(shared / "data/csv" / f"{name}.csv")
    assert (len(reports), len(archive.vessels), archive.skipped) == (rows, vessels, {})
    assert 0 <= np.nanmin(reports["cog_deg"]) <= np.nanmax(reports["cog_deg"]) < 360


def test_an_odd_mmsi_is_a_vessel_and_an_aircraft_a_station_or_a_mark_is_not(tmp_path):
    vessels, others = {0, 9100001, 1193046, 111111111, 999999999}, {111219501, 2190064, 992191234}
    rows = [ROWS[0].replace("200000016", f"{mmsi:09}") for mmsi in vessels | others]
    archive, _ = read(tmp_path / "a.csv", table(*rows, ROWS[0].replace("10.0", "140")))
    assert (archive.vessels, archive.skipped) == (vessels, {"not a vessel": 4})
    kinds = {200000001: "SAR Airborne", 200000002: "Base Station", 200000003: "AtoN", 2190064: "Class B"}
    rows = [f"30/06/2020 13:00:05,{kind},{mmsi},55,11" for mmsi, kind in kinds.items()]
    archive, _ = read(tmp_path / "a.csv", "\n".join(["Timestamp,Type of mobile,MMSI,Latitude,Longitude", *rows]))
    assert archive.vessels == {2190064}


def test_longitudes_past_180_wrap_but_181_means_unknown(tmp_path):
    archive, reports = read(tmp_path / "a.csv", table(*(ROWS[0].replace("-74.0", x) for x in ("286", "-190", "181"))))
    assert (reports["lon"].tolist(), archive.skipped) == ([-74, 170], {"position not available": 1})


def test_an_odd_mmsi_in_a_log_is_a_vessel_too(tmp_path):
    archive, _ = read(tmp_path / "a.nmea", f"{NOON_S} {encode.vdm_position(9100001, 55, 11, 0, 0)}")
    assert archive.vessels == {9100001}


@pytest.mark.parametrize("stranger_first", [True, False])
def test_a_strangers_vdo_in_a_log_is_another_vessel(tmp_path, stranger_first):
    lines = []
    for time_s in range(5):
        ours = [encode.rmc(NOON_S + time_s, 55, 11, 0, 0), encode.vdm_position(MMSI, 55, 11, 0, 0, own=True)]
        stranger = [encode.vdm_position(MMSI + 1, *at(0, 2000), 0, 0, own=True)]
        lines += [f"{NOON_S + time_s} {line}" for line in (stranger + ours if stranger_first else ours + stranger)]
    _, reports = read(tmp_path / "a.nmea", "\n".join(lines))
    found = sorted(zip(reports["mmsi"].tolist(), reports["lat"].round(2).tolist(), strict=True))
    assert found == [(sources.RECORDER, 55)] * 5 + [(MMSI + 1, 55.02)] * 5
