import gzip
import math
import pickle
import zipfile
import zlib
from pathlib import Path

import numpy as np
import pytest
from navigation.s57_cells import FRAME, cell, record, sea
from shapely import LineString, Point, box

from rlca.errors import InputError
from rlca.navigation import chart_file, s57
from rlca.navigation.chart import Chart
from rlca.navigation.chart_file import load_chart
from rlca.navigation.mission import Mission
from rlca.simulation.scenarios import load_scenario, scenario_text
from rlca.simulation.waters import water_of, with_chart
from rlca.vessel.description import load_vessel

pytest.importorskip("pyogrio")

BOSTON = Path(__file__).parents[3] / "shared/data/charts/boston"
HARBOUR = [
    ("M_COVR", box(0, 0, 1000, 1000), {"CATCOV": 1}),
    ("DEPARE", box(0, 0, 1000, 700), {"DRVAL1": 5}),
    ("DEPARE", box(0, 700, 500, 800), {"DRVAL1": 1.8}),
    ("DEPARE", box(500, 700, 1000, 800), {}),
    ("DEPARE", box(0, 800, 1000, 900), {"DRVAL1": 0}),
    ("LNDARE", box(0, 900, 1000, 1000), {}),
    ("SLCONS", LineString([(100, 900), (100, 600)]), {}),
    ("UWTROC", Point(200, 200), {}),
    ("UWTROC", Point(300, 200), {"VALSOU": 1.9}),
    ("BOYLAT", Point(400, 200), {"CATLAM": 2, "COLOUR": 3, "OBJNAM": "Two"}),
    ("BRIDGE", box(600, 0, 620, 300), {"VERCLR": 4}),
    ("BRIDGE", box(600, 300, 620, 400), {}),
    ("RESARE", box(800, 0, 900, 100), {"RESTRN": "1,7"}),
    ("RESARE", box(800, 200, 900, 300), {"RESTRN": "17"}),
    ("FAIRWY", box(0, 400, 1000, 500), {}),
    ("TSSLPT", box(0, 500, 1000, 600), {"ORIENT": 270}),
    ("TSSLPT", box(0, 0, 100, 100), {}),
]
BASE = cell("GB5HARBR.000", HARBOUR)


def update(number, edition=1):
    """It adds a rock."""
    return cell(f"GB5HARBR.{number:03}", [("UWTROC", Point(100 * number, 50), {})], edition=edition, update=number)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))

    def write(files):
        for name, content in files.items():
            (path := tmp_path / "ENC_ROOT" / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        return tmp_path / "ENC_ROOT"

    return write


def water(path, **limits):
    return Mission(None, 2.5, chart=load_chart(path, load_vessel("lanxin").model_copy(update=limits))).area(FRAME)


def test_water_is_what_the_vessel_may_use(folder):
    path = folder({"GB5HARBR.000": BASE})
    area, deep_and_tall = water(path), water(path, safety_depth_m=2.0, air_draught_m=3.5)
    for place, expected in {
        (500, 450): (True, True),
        (300, 750): (True, False),  # 1.8 m.
        (700, 750): (False, False),  # Of unknown depth.
        (300, 850): (False, False),
        (100, 650): (False, False),  # A pier.
        (200, 200): (False, False),
        (300, 200): (True, False),
        (400, 200): (False, False),  # A buoy.
        (610, 100): (True, True),
        (610, 350): (True, False),  # A span of unknown height.
        (850, 50): (False, False),  # Entry prohibited.
        (850, 250): (True, True),
        (1010, 450): (False, False),
    }.items():
        assert (area.contains(*place), deep_and_tall.contains(*place)) == expected, place
    assert not water(path, air_draught_m=4.0).contains(610, 100)
    assert [area.objection(*place) for place in [(500, 950), (500, 1100)]] == ["on land", "off the chart"]
    assert area.fairways.area == pytest.approx(100_000, rel=0.01)
    assert [abs(math.degrees(lane.flow_rad)) for lane in area.lanes] == pytest.approx([180], abs=0.1)
    assert [mark[2:] for mark in area.marks] == [("starboard", "red", "Two")]


def test_the_largest_scale_wins_and_seams_are_closed(folder):
    coast = [*sea(-2000, -2000, 3000, 3000), ("UWTROC", Point(500, 450), {}), ("UWTROC", Point(-500, 450), {})]
    files = {"GB5HARBR.000": BASE, "GB3COAST.000": cell("GB3COAST.000", coast, scale=90_000)}
    ashore = [("M_COVR", box(0, 3000, 900, 4000), {"CATCOV": 1}), ("LNDARE", box(0, 3000, 900, 4000), {})]
    files["GB5LAND0.000"] = cell("GB5LAND0.000", ashore)
    area = water(folder(files | {"GB5NEXT0.000": cell("GB5NEXT0.000", sea(1000.1, 0, 2000, 700))}))
    assert [area.contains(*place) for place in [(500, 450), (-500, 450), (300, 850)]] == [True, False, False]
    assert area.water.covers(LineString([(-400, 450), (2500, 450)]))


@pytest.mark.parametrize("form", ["cell", "folder", "zip", "gzip", "lower case", "apart"])
def test_updates_are_applied_however_the_cell_comes(folder, form):
    files = {"GB5HARBR.000": BASE, "GB5HARBR.001": update(1), "GB5HARBR.002": update(2)}
    rename = {"gzip": "{}.gz".format, "lower case": str.lower, "apart": lambda name: f"{name[-1]}/{name}"}.get(
        form, str
    )
    path = folder({rename(name): gzip.compress(data) if form == "gzip" else data for name, data in files.items()})
    if form == "zip":
        with zipfile.ZipFile(path := path.with_suffix(".zip"), "w") as bundle:
            for name, content in (files | {"README.TXT": b"", "._GB5HARBR.000": b"x"}).items():
                bundle.writestr(f"ENC_ROOT/GB5HARBR/{name}", content)
    area = water(path / "GB5HARBR.000" if form == "cell" else path)
    assert [area.contains(east_m, 50) for east_m in (100, 200, 300)] == [False, False, True]
    assert area.chart.sources == ("GB5HARBR edition 1 update 2",)


def test_a_reissue_takes_only_its_own_later_updates(folder):
    reissue = cell("GB5HARBR.000", HARBOUR, edition=2, update=2)
    left_over = {"GB5HARBR.001": update(1, edition=2), "GB5HARBR.004": update(4)}
    area = water(folder({"GB5HARBR.000": reissue, "GB5HARBR.003": update(3, edition=2)} | left_over))
    assert [area.contains(east_m, 50) for east_m in (100, 300, 400)] == [True, False, True]


def catalogue(name, content):
    entry = f"CD0000000001{name}\x1f\x1fV01X01\x1fBIN\x1f\x1f\x1f\x1f{zlib.crc32(content):08X}\x1f\x1f"
    return record([("0000", b"")], "3LE1 09{:05} ! 5504") + record([("CATD", entry.encode())])


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"GB5HARBR.002": update(2)}, r"GB5HARBR.002: the update before it, GB5HARBR.001, is missing"),
        ({"GB5HARBR.001": update(1, edition=2)}, "updates edition 2, but the cell is edition 1"),
        ({"GB5HARBR.001": update(1, edition=0)}, "its updates cancel every cell"),
        ({"GB5HARBR.001": update(1)[:-7]}, "GB5HARBR.001: damaged: it is cut short"),
        ({"GB5OTHER.001": update(1)}, "an update without its cell"),
        ({"GB5HARBR.000": BASE[:3000]}, "GB5HARBR.000: damaged: it is cut short"),
        ({"GB5HARBR.000": BASE[: BASE.rindex(b" D     ") - 5]}, r"damaged: it ends after \d+ of its \d+ records"),
        ({"GB5HARBR.000": zlib.compress(BASE)}, r"it is encrypted \(S-63\)"),
        ({"GB5HARBR.000": b""}, "it is empty"),
        ({"GB5HARBR.000": BASE.replace(b"\x6e\x01\x00\x00\x00\x01\x01\xff", b"\x6e\x63\0\0\0\1\1\xff")}, "damaged"),
        ({"GB5HARBR.000": cell("GB5HARBR.000", HARBOUR[1:])}, "does not say what it covers"),
        ({"GB5HARBR.000": cell("GB5HARBR.000", sea(0, 0, 99, 99, 1))}, "no water as deep as the safety depth of 1.5"),
        ({"CATALOG.031": catalogue("GB5HARBR\\GB5HARBR.000", BASE + b" ")}, "does not match its checksum"),
    ],
)
def test_a_chart_that_is_not_whole_is_refused_in_one_line(folder, files, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        load_chart(folder({"GB5HARBR.000": BASE} | files))
    assert "\n" not in str(refusal.value)


def test_the_cache_is_used_until_it_is_damaged_or_an_update_comes(folder, tmp_path, monkeypatch):
    reads, read_cells = [], s57.read_cells
    monkeypatch.setattr(s57, "read_cells", lambda *arguments: reads.append(1) or read_cells(*arguments))

    def load_anew():
        chart_file._read_s57.cache_clear()
        return load_chart(path).water, len(reads)

    path = folder({"GB5HARBR.000": BASE, "CATALOG.031": catalogue("GB5HARBR.000", BASE)})
    first, _ = load_anew()
    assert load_anew() == (first, 1)
    (entry,) = (tmp_path / "cache/rlca/charts").iterdir()
    entry.write_bytes(entry.read_bytes()[:-3] + b"abc")
    assert load_anew() == (first, 2)
    folder({"GB5HARBR.001": update(1)})
    assert load_chart(path).water.area < first.area


@pytest.mark.skipif(not BOSTON.exists(), reason="needs NOAA's cells")
def test_a_real_cell(folder):
    area = water(BOSTON / "US5BOSCD.000")
    assert area.chart.sources == ("US5BOSCD edition 4 update 5",)
    roads, airport = FRAME.to_local(42.335, -70.975), FRAME.to_local(42.362, -71.008)
    assert (area.objection(*roads), area.objection(*airport)) == ("", "on land")
    changed = {"US5BOSDC.000": (BOSTON / "US5BOSDC.000").read_bytes().replace(b"NOAA", b"NOAH", 1)}
    with pytest.raises(InputError, match="does not match its checksum"):
        load_chart(folder(changed | {"CATALOG.031": (BOSTON / "CATALOG.031").read_bytes()}))


def test_a_scenario_is_sailed_at_its_vessels_depth_and_needs_no_files_once_read(folder, tmp_path):
    path = folder({"GB5HARBR.000": BASE})
    own = "own: {east_m: 400, north_m: 450, heading_deg: 0, speed_mps: 3}\nroute: [{east_m: 300, north_m: 650}]"
    (tmp_path / "a.yaml").write_text(f"origin: {{lat: 50, lon: -4}}\nchart: ENC_ROOT\n{own}")
    scenario = load_scenario(tmp_path / "a.yaml")
    deep = with_chart(scenario, load_vessel("lanxin").model_copy(update={"safety_depth_m": 2.0}))
    assert water_of(scenario).contains(300, 750)
    assert "chart: ../ENC_ROOT\n" in scenario_text(deep, tmp_path / "saved")
    (path / "GB5HARBR.000").unlink()
    assert not water_of(pickle.loads(pickle.dumps(deep))).contains(300, 750)


def test_a_large_chart_is_cut_down_to_the_waters_round_the_route():
    coast = box(-90_000, -90_000, 90_000, 90_000).segmentize(2.5)
    route_deg = np.array([FRAME.to_geodetic(0, 0), FRAME.to_geodetic(2000, 0)])
    part = Chart(coast, origin=(50, -4)).about(route_deg)
    assert part.water.bounds == pytest.approx((-15_000, -15_000, 17_000, 15_000))
    assert part.about(route_deg[1:]) is part
