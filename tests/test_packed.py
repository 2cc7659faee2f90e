"""Every kind of file opens however it is packed."""

import bz2
import gzip
import io
import lzma
import random
import zipfile
from pathlib import Path

import pytest
import zstandard
from rich.progress import Progress

from rlca import packed, resources
from rlca.commissioning.trial_log import read_trial
from rlca.errors import InputError
from rlca.history import sources
from rlca.history.archive import temporary_archive
from rlca.navigation.area_file import load_area
from rlca.navigation.route_file import load_route
from rlca.recording.bag_reader import Bag, is_bag
from rlca.sensing.nmea import encode
from rlca.sensing.nmea.log import Log
from rlca.simulation.scenarios import load_suite

BAG = Path(__file__).parent / "recording/format_1"
LOG = f"1700000000 {encode.vdm_position(200000001, 55, 11, 0, 0)}\n".encode()
GPX = b'<?xml version="1.0" encoding="UTF-8"?><gpx><wpt lat="55" lon="11"/></gpx>'
AREA = b'{"type": "Polygon", "coordinates": [[[0, 0], [9, 0], [0, 9], [0, 0]]]}'


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as bundle:
        for name, content in files.items():
            bundle.writestr(name, content)
    return buffer.getvalue()


@pytest.fixture(params=["gz", "bz2", "XZ", "zst", "zip"])
def pack(request, tmp_path):
    def write(name, content):
        if request.param == "zip":
            path, content = tmp_path / "Archive.zip", zipped({"in/": "", f"in/{name}": content, "__MACOSX/._a": "x"})
        else:
            module = {"gz": gzip, "bz2": bz2, "XZ": lzma, "zst": zstandard}[request.param]
            path, content = tmp_path / f"{name}.{request.param}", module.compress(content)
        path.write_bytes(content)
        return path

    return write


def imported(path):
    with temporary_archive() as archive:
        sources.read(path, archive, Progress(disable=True))
        return archive.vessels


def test_routes_areas_and_scenarios(pack, tmp_path):
    pack("mine.yaml", resources.find("scenario", "head_on").read_bytes())
    assert [(each.name, len(each.targets)) for each in load_suite(tmp_path)] == [("mine", 1)]
    assert load_route(pack("a.gpx", GPX)).tolist() == [[55, 11]]
    assert load_area(pack("a.geojson", AREA), lambda lat, lon: (lon, lat)).contains(1, 1)


def test_logs_tables_and_trials(pack):
    log = pack("a.nmea", LOG)
    assert [time_s for time_s, _ in Log(log)] == [1_700_000_000] and imported(log) == {200000001}
    assert imported(pack("a.csv", b"mmsi,timestamp,lat,lon\n200000002,2024-01-01 00:00,55,11")) == {200000002}
    trial = read_trial(pack("a.csv", b"time_s,heading_deg,rudder_deg,speed_mps\n0,0,0,3\n1,0,0,4"))
    assert trial.speed_mps.value.tolist() == [3, 4]


def test_a_bags_lone_file(pack):
    path = pack("bag_0.mcap", (BAG / "bag_0.mcap").read_bytes())
    assert is_bag(path) and len(Bag(path, ["decision"]).topics["/sim/decision"].messages) == 41


def test_a_zip_of_several_is_read_whole_or_refused(tmp_path):
    path = tmp_path / "a.zip"
    path.write_bytes(zipped({f"bag/{file.name}": file.read_bytes() for file in BAG.iterdir()}))
    assert len(Bag(path, ["decision"]).topics["/sim/decision"].messages) == 41
    path.write_bytes(zipped({"a.gpx": GPX, "b.nmea": LOG}))
    assert imported(path) == {200000001}
    with pytest.raises(InputError, match=r"must hold one file, and holds 'a\.gpx', 'b\.nmea'"):
        load_route(path)


def test_the_limit_is_on_the_unpacked_size(pack):
    with pytest.raises(InputError, match="larger than the limit of 1 MiB"):
        packed.read(pack("a.yaml", bytes(2**21)), 2**20)


@pytest.mark.parametrize("inside", [False, True], ids=["the packing", "the text"])
def test_any_damage_gives_a_route_or_one_line(pack, inside):
    rng, refused = random.Random(1), 0
    whole = GPX if inside else pack("a.gpx", GPX).read_bytes()
    for _ in range(150):
        damaged = bytearray(whole)
        damaged[rng.randrange(len(whole))] ^= 1 << rng.randrange(8)
        path = pack("a.gpx", bytes(damaged))
        if not inside:
            path.write_bytes(damaged)
        try:
            assert load_route(path).shape == (1, 2)
        except InputError as error:
            refused += 1
            assert str(error).startswith(str(path)) and "\n" not in str(error)
    assert refused
