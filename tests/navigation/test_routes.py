import json

import pytest

from rlca.errors import InputError
from rlca.navigation.route_file import load_route

ROUTE = [[55.0, 11.0], [55.5, -11.25]]
LINE = {"type": "LineString", "coordinates": [[11, 55, 0], [-11.25, 55.5, 0]]}


def gpx(body, namespace=' xmlns="http://www.topografix.com/GPX/1/1"'):
    return f'<?xml version="1.0" encoding="ISO-8859-1"?>\n<gpx{namespace}>{body}</gpx>'


def points(tag, route=ROUTE):
    return "".join(f'<{tag} lon="{lon}" lat="{lat}"><name>Ærø</name><time>soon</time></{tag}>' for lat, lon in route)


def collection(*geometries):
    features = [{"type": "Feature", "properties": None, "geometry": geometry} for geometry in geometries]
    return json.dumps({"type": "FeatureCollection", "features": features})


def load(folder, name, text, choice=""):
    (folder / name).write_text(text, "latin-1")
    return load_route(f"{folder / name}{choice}").tolist()


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.gpx", gpx(f"{points('wpt', [[1, 2]])}<rte/><rte>{points('rtept')}</rte>")),
        ("A.GPX", "\n" + gpx(f"<trk><trkseg>{points('trkpt', [ROUTE[0], *ROUTE])}</trkseg></trk>", "")),
        ("a.gpx", gpx(points("wpt", [["55,0", " 11 "], ROUTE[1]]))),
        ("a.geojson", json.dumps(LINE)),
        ("a.json", json.dumps({"type": "Feature", "geometry": LINE})),
        ("a.geojson", collection({"type": "Point", "coordinates": [1, 2]}, None, LINE)),
        ("a.geojson", collection(*({"type": "Point", "coordinates": point} for point in LINE["coordinates"]))),
    ],
)
def test_the_same_route_however_it_is_saved(tmp_path, name, text):
    assert load(tmp_path, name, text) == ROUTE


def test_a_line_cut_at_the_antimeridian_is_one_route(tmp_path):
    cut = {"type": "MultiLineString", "coordinates": [[[179, -17], [180, -17]], [[-180, -17], [-179, -17]]]}
    assert load(tmp_path, "a.geojson", json.dumps(cut)) == [[-17, 179], [-17, 180], [-17, -179]]


def test_one_of_several_routes_must_be_chosen(tmp_path):
    both = gpx(
        f"<rte><name>Out</name>{points('rtept')}</rte><rte><name>Home</name>{points('rtept', ROUTE[::-1])}</rte>"
    )
    with pytest.raises(InputError, match="1 'Out', 2 'Home'"):
        load(tmp_path, "a.gpx", both)
    assert (load(tmp_path, "a.gpx", both, "#1"), load(tmp_path, "a.gpx", both, "#home")) == (ROUTE, ROUTE[::-1])


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.gpx", gpx(""), "holds no route"),
        ("a.gpx", gpx("<rte>"), "not well-formed XML: mismatched tag: line 2"),
        ("a.gpx", gpx(points("wpt", [[55, 11], [95, 11]])), "waypoint 2: latitude '95'"),
        ("a.gpx", gpx('<wpt lat="nan"/>'), "waypoint 1"),
        ("a.gpx", gpx("<a>" * 20_000 + "</a>" * 20_000), "holds no route"),
        ("a.geojson", "[1, 2]", "not GeoJSON"),
        ("a.geojson", json.dumps(LINE | {"coordinates": ["11", "55"]}), "not GeoJSON"),
        ("a.geojson", json.dumps(LINE | {"crs": {"properties": {"name": "EPSG:3857"}}}), "WGS 84"),
        ("a.geojson", json.dumps({"type": "Polygon", "coordinates": [LINE["coordinates"]]}), "holds no route"),
        ("a.shp", "", "a route is a .gpx, .geojson"),
    ],
    ids=range(10),
)
def test_a_bad_route_is_named(tmp_path, name, text, cause):
    with pytest.raises(InputError, match=f"{name}: .*{cause}"):
        load(tmp_path, name, text)


def test_garmins_bends_are_waypoints(tmp_path):
    bends = '<x:rpt lat="55" lon="11"/><x:rpt lat="55" lon="12"/><x:rpt lat="56" lon="12"/>'
    first = f'<extensions><x:RoutePointExtension xmlns:x="garmin">{bends}</x:RoutePointExtension></extensions>'
    text = gpx(f'<rte><rtept lat="55" lon="11">{first}</rtept><rtept lat="56" lon="11"/></rte>')
    assert load(tmp_path, "a.gpx", text) == [[55, 11], [55, 12], [56, 12], [56, 11]]


@pytest.mark.parametrize("encoding", ["Shift_JIS", "EUC-KR", "GB2312", "Big5", "UTF-16", "UTF-8"])
def test_a_gpx_file_is_read_in_the_encoding_that_it_declares(tmp_path, encoding):
    body = f'<rte><name>港</name><rtept lat="35" lon="139"/></rte><rte>{points("rtept")}</rte>'
    (tmp_path / "a.gpx").write_text(gpx(body).replace("ISO-8859-1", encoding), encoding, "xmlcharrefreplace")
    assert load_route(f"{tmp_path}/a.gpx#港").tolist() == [[35, 139]]


def test_longitudes_past_180_wrap(tmp_path):
    assert load(tmp_path, "a.gpx", gpx(points("wpt", [[1, 181], [2, -190]]))) == [[1, -179], [2, 170]]
    assert load(tmp_path, "a.json", json.dumps(LINE | {"coordinates": [[11, 55], [348.75, 55.5]]})) == ROUTE
