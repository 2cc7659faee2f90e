import json
import math

import numpy as np
import pytest
import shapely

from rlca.errors import InputError
from rlca.navigation.chart import Chart
from rlca.navigation.chart_file import load_chart
from rlca.navigation.chart_geojson import as_geojson, chart_as_geojson
from rlca.navigation.geojson import GeoJson
from rlca.navigation.mission import Mission
from rlca.navigation.shore import clearance_at
from rlca.sensing.frame import LocalFrame

FRAME = LocalFrame(60, 5)
BAY = [
    (shapely.box(-1000, -1000, 1000, 1000), {"role": "water"}),
    (shapely.box(600, -1200, 1200, 1200), {"Role": "Land"}),
    (shapely.LineString([(600, 0), (300, 0)]), {"role": "land"}),
    (shapely.box(-900, 700, -700, 900), {"role": "shallows"}),
    (shapely.box(-100, -1000, 100, 1000), {"role": "fairway"}),
    (shapely.box(-600, -1000, -400, 500), {"role": "Traffic lane", "FLOW_DEG": "180"}),
    (shapely.Point(100, 200), {"role": "mark", "kind": "starboard", "name": "No. 1"}),
    (shapely.box(200, 500, 400, 700), {"role": "keep_out"}),
]


def bay(shapes=BAY, frame=FRAME):
    return load_chart(as_geojson(shapes, frame, "bay.geojson"))


@pytest.mark.parametrize("frame", [FRAME, LocalFrame(-17, 179.999)], ids=["north", "across 180"])
def test_each_role_takes_its_place(frame):
    area = Mission(None, 2.5, chart=bay(frame=frame)).area(frame)
    places = [(0, 0), (800, 0), (400, 0), (-800, 800), (100, 200), (300, 600), (0, 1500)]
    expected = ["", "on land", "on land", "too shallow", "on a danger", "keep-out", "off the chart"]
    for place, words in zip(places, expected, strict=True):
        assert words in area.objection(*place) and area.contains(*place) == (not words)
    assert area.is_bounded and area.is_charted
    assert (area.fairways.area, area.shallows.area) == pytest.approx((400_000, 40_000), rel=1e-3)
    assert math.degrees(area.lanes[0].flow_rad) == pytest.approx(-90, abs=0.05)
    assert area.marks[0][:2] == pytest.approx((100, 200), abs=0.02)
    assert area.marks[0][2:] == ("starboard", "green", "No. 1")
    assert clearance_at(area.shore, 0, 400.0, 20.0) == pytest.approx(19.25, abs=0.02)


def test_a_chart_and_an_area_intersect():
    operating = as_geojson([(shapely.box(0, -500, 2000, 400), {})], FRAME, "area")
    area = Mission(None, 2.5, operating, chart=bay()).area(FRAME)
    assert area.water.bounds == pytest.approx((0, -500, 600, 400), abs=0.05)
    elsewhere = as_geojson([(shapely.box(3000, 0, 4000, 400), {})], FRAME, "area")
    with pytest.raises(InputError, match="none of the operating area is safe water"):
        Mission(None, 2.5, elsewhere, chart=bay()).checked()


def test_a_leg_may_cross_a_pier_but_a_waypoint_may_not_lie_ashore():
    def mission(*route):
        return Mission(np.column_stack(FRAME.to_geodetic(*np.array(route, float).T)), 2.5, chart=bay())

    mission((450, -200), (450, 200)).checked()
    with pytest.raises(InputError, match="waypoint 2 is on land"):
        mission((450, -200), (700, 200)).checked()


def test_a_chart_comes_back_from_bytes_and_from_geojson():
    chart = bay()
    stored = Chart.from_bytes(chart.to_bytes(), "bag")
    assert (stored.water, stored.lanes, stored.marks) == (chart.water, chart.lanes, chart.marks)
    with pytest.raises(InputError, match="bag: the stored chart is damaged"):
        Chart.from_bytes(chart.to_bytes()[:-9], "bag")
    laid = chart.laid(FRAME.to_local)
    again = load_chart(chart_as_geojson(laid, FRAME)).laid(FRAME.to_local)
    assert (again.water ^ laid.water).area < 100
    assert again.lanes[0].flow_rad == pytest.approx(laid.lanes[0].flow_rad, abs=1e-3)


@pytest.mark.parametrize(
    ("index", "properties", "cause"),
    [
        (0, {"role": "fairway"}, "needs a polygon whose role is water"),
        (5, {"role": "traffic_lane"}, r"features\[5\]: a traffic lane needs flow_deg"),
        (6, {"role": "mark", "kind": "red"}, "kind 'red' is not one of port, starboard"),
        (3, {"role": "mark"}, "a Polygon, but a mark needs a Point"),
        (2, {"role": "fairway"}, "a LineString, but an area needs a Polygon"),
        (3, {"role": "reef"}, "role 'reef' is not one of water, land"),
        (3, {}, "needs a 'role' property"),
    ],
)
def test_a_bad_feature_is_named(index, properties, cause):
    content = json.loads(as_geojson(BAY, FRAME, "").text)
    content["features"][index]["properties"] = properties
    with pytest.raises(InputError, match=cause):
        load_chart(GeoJson.holding(content, "bad.geojson"))
