import json
import random
import zipfile
from pathlib import Path

import numpy as np
import pytest
import shapely
from pytest import approx

from rlca.errors import InputError
from rlca.navigation.area_file import load_area
from rlca.navigation.fences import fenced
from rlca.navigation.geojson import GeoJson
from rlca.navigation.route_file import read_route
from rlca.navigation.survey_lines import survey_lines
from rlca.sensing.frame import LocalFrame

CASES = Path(__file__).parents[3] / "shared/cases/input"
FRAME = LocalFrame(55, 11)
KML = """<kml xmlns="http://www.opengis.net/kml/2.2"><Document><Folder>
<Placemark><name>A pin</name><Point><coordinates>12,56</coordinates></Point></Placemark>
<Placemark><name>Out</name><LineString><coordinates>
  11,55,0   11.02, 55.01
</coordinates></LineString></Placemark></Folder></Document></kml>"""
RTZ = """<route xmlns="http://www.cirm.org/RTZ/1/0"><waypoints><defaultWaypoint><leg speedMax="6"/></defaultWaypoint>
<waypoint id="7"><position lat="55" lon="11"/></waypoint>
<waypoint id="8"><position lat="55.01" lon="11"/><leg speedMax="3"/></waypoint>
<waypoint id="9"><position lat="55.02" lon="11"/></waypoint></waypoints>
<schedules><schedule id="1"><manual><sheduleElement waypointId="8" speed="5"/><sheduleElement waypointId="9" speed="4"/>
</manual></schedule></schedules></route>"""


def read(tmp_path, name, content):
    (tmp_path / name).write_text(content if isinstance(content, str) else json.dumps(content))
    return read_route(tmp_path / name)


def item(command, *params, lat=0, lon=0, frame=3):
    return {
        "type": "SimpleItem",
        "command": command,
        "frame": frame,
        "params": [*(*params, 0, 0, 0)[:3], None, lat, lon, 0],
    }


def plan(*items, **more):
    return {"fileType": "Plan", "mission": {"items": items, "plannedHomePosition": [54, 10, 0]}, **more}


def table(*items):
    rows = [
        (number, 0, each["frame"], each["command"], *(value or 0 for value in each["params"]), 1)
        for number, each in enumerate([item(16, lat=54, lon=10), *items])
    ]
    return "QGC WPL 110\r\n" + "".join("\t".join(map(str, row)) + "\r\n" for row in rows)


@pytest.mark.skipif(not CASES.is_dir(), reason="needs the shared cases")
@pytest.mark.parametrize(("suffix", "count"), [("kml", 2), ("rtz", 2), ("plan", 1), ("waypoints", 1)])
def test_the_shared_routes(suffix, count):
    points = read_route(CASES / f"route.{suffix}").points_deg.tolist()
    assert (len(points), points[-1]) == (count, [55.01, 11])


def test_a_kml_path_plain_or_packed_with_its_icons(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.kmz", "w") as bundle:
        bundle.writestr("files/pin.png", "")
        bundle.writestr("doc.kml", KML)
    for route in read(tmp_path, "a.kml", KML), read_route(tmp_path / "a.kmz"):
        assert route.points_deg.tolist() == [[55, 11], [55.01, 11.02]]


def test_an_rtz_speed_is_the_schedules_within_the_legs_limit(tmp_path):
    knots = [each.speed_mps * 3600 / 1852 for each in read(tmp_path, "a.rtz", RTZ).options]
    assert knots == approx([6, 3, 4])


@pytest.mark.parametrize(("name", "write"), [("a.plan", plan), ("a.waypoints", table)])
def test_speeds_radii_holds_and_the_return_are_carried_out(tmp_path, name, write):
    commands = (
        item(16, 0, 8, lat=55, lon=11),
        item(178, 1, 1.5, -1),
        item(16, lat=55.01, lon=11),
        item(19, 90),
        item(20),
    )
    route = read(tmp_path, name, write(*commands))
    assert route.points_deg.tolist() == [[55, 11], [55.01, 11], [55.01, 11]]
    assert [(each.speed_mps, each.radius_m, each.hold_s) for each in route.options] == [
        (None, 8, None),
        (1.5, None, None),
        (1.5, None, 90),
    ]
    assert (route.returns_home, route.home_mps, route.home_deg) == (True, 1.5, None)


@pytest.mark.parametrize(("name", "write"), [("a.plan", plan), ("a.waypoints", table)])
@pytest.mark.parametrize(
    ("commands", "cause"),
    [
        ([item(183, 9, 1900)], "cannot carry out MAV_CMD_DO_SET_SERVO"),
        ([item(206, 10)], "cannot carry out MAV_CMD_DO_SET_CAM_TRIGG_DIST"),
        ([item(31010)], "cannot carry out MAV_CMD 31010"),
        ([item(20), item(16, lat=55, lon=12)], "never be reached"),
        ([item(16, lat=5, lon=5, frame=1)], "MAV_FRAME 1"),
        ([item(178, 1, -1, 50)], "not a share of the throttle"),
    ],
)
def test_what_cannot_be_carried_out_is_refused_by_name(tmp_path, name, write, commands, cause):
    with pytest.raises(InputError, match=rf"{name}: (line \d|mission.items\[\d\]): .*{cause}"):
        read(tmp_path, name, write(item(16, lat=55, lon=11), *commands))


@pytest.mark.parametrize(("turnaround_m", "lines"), [(0, [1, 3, 5, 7]), (10, [2, 6])])
def test_a_survey_pattern_gives_its_lines(tmp_path, turnaround_m, lines):
    items = [item(16, lat=55 + row / 100, lon=11) for row in range(8)]
    pattern = {"TurnAroundDistance": turnaround_m, "Items": [*items[:2], item(206, 25), *items[2:], item(206, 0)]}
    survey = {"type": "ComplexItem", "complexItemType": "survey", "TransectStyleComplexItem": pattern}
    assert [row for row, each in enumerate(read(tmp_path, "a.plan", plan(survey)).options) if each.line] == lines
    with pytest.raises(InputError, match="'StructureScan' pattern"):
        read(tmp_path, "a.plan", plan(survey | {"complexItemType": "StructureScan"}))


def test_fences_narrow_the_operating_area(tmp_path):
    square = [FRAME.to_geodetic(*corner) for corner in ((-500, -500), (500, -500), (500, 500), (-500, 500))]
    fence = {
        "polygons": [{"inclusion": True, "polygon": square}],
        "circles": [{"inclusion": False, "circle": {"center": FRAME.to_geodetic(0, 200), "radius": 50}}],
    }
    listed = [item(5001, 4, lat=lat, lon=lon) for lat, lon in square]
    listed.append(item(5004, 50, lat=FRAME.to_geodetic(0, 200)[0], lon=11))
    east_half = GeoJson.holding(shapely.geometry.mapping(shapely.box(10.999, 54, 12, 56)), "area")
    waypoint = item(16, lat=55, lon=11)
    for name, content in ("a.plan", plan(waypoint, geoFence=fence)), ("a.waypoints", table(waypoint, *listed)):
        area = load_area(fenced(east_half, read(tmp_path, name, content).fences), FRAME.to_local)
        places = (0, 0), (0, 149), (3, 150.2), (510, 0), (-200, 0)
        assert [area.contains(*place) for place in places] == [True, True, False, False, False]


def test_a_mission_file_makes_lines_of_a_polygon(tmp_path):
    corners = [FRAME.to_geodetic(*corner) for corner in ((0, 0), (90, 0), (90, 400), (0, 400))]
    text = f"""
format: 1
home: {{lat: 54.99, lon: 11}}
legs:
- {{lat: 55.01, lon: 11.01, hold_s: 60}}
- survey: {{corners: {json.dumps([{"lat": lat, "lon": lon} for lat, lon in corners])}, spacing_m: 30}}
  speed_mps: 2
"""
    route = read(tmp_path, "a.yaml", text)
    ends = np.column_stack(FRAME.to_local(*route.points_deg[1:].T))
    assert ends == approx(np.array([(75, 400), (75, 0), (45, 0), (45, 400), (15, 400), (15, 0)]), abs=0.01)
    assert [(each.line, each.speed_mps) for each in route.options[1:3]] == [(False, 2), (True, 2)]
    assert (route.options[0].hold_s, route.home_deg) == (60, (54.99, 11))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("format: 2\nlegs: [{lat: 55, lon: 11}]", "format"),
        ("legs: [{lat: 55}]", r"legs\[0\]: needs lat and lon"),
        ("legs: [{lat: 55, lon: 11, lines: true}]", r"legs\[0\].lines: is not a known field"),
        ("legs: [{lat: 55, lon: 11, line: true, hold_s: 5}]", "not both"),
        ("legs: [survey: {spacing_m: 9, corners: [&a {lat: 5, lon: 5}, *a, *a]}]", "must go round an area"),
    ],
)
def test_a_bad_mission_is_named(tmp_path, text, cause):
    with pytest.raises(InputError, match=f"a.yaml: .*{cause}"):
        read(tmp_path, "a.yaml", text)


def test_the_lines_of_any_polygon_lie_in_it_and_sweep_its_area():
    rng = random.Random(1)
    for _ in range(30):
        star = [rng.uniform(200, 600) * np.exp(1j * turn) for turn in np.linspace(0, 6.28, 8, endpoint=False)]
        corners, spacing_m = np.column_stack([np.real(star), np.imag(star)]), rng.uniform(10, 40)
        lines = shapely.linestrings(survey_lines(corners, spacing_m, rng.uniform(-3, 3), (0, 0)).reshape(-1, 2, 2))
        polygon = shapely.Polygon(corners)
        assert shapely.covers(polygon.buffer(0.01), lines).all()
        assert shapely.length(lines).sum() * spacing_m == approx(polygon.area, rel=0.02)
