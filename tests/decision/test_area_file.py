import json

import pytest

from rlca.errors import InputError
from rlca.navigation.area_file import load_area
from rlca.sensing.frame import LocalFrame


def box(west, south, east, north):
    return [[west, south], [east, south], [east, north], [west, north], [west, south]]


def water(tmp_path, polygons, *points):
    """Whether each (longitude, latitude) is in the area."""
    (tmp_path / "a.geojson").write_text(json.dumps({"type": "MultiPolygon", "coordinates": polygons}))
    frame = LocalFrame(*points[0][::-1])
    area = load_area(tmp_path / "a.geojson", frame.to_local)
    assert len(area.outline) == 1
    return [area.contains(*frame.to_local(lat, lon)) for lon, lat in points]


@pytest.mark.parametrize(
    "polygons",
    [
        [[box(179.9, 50, 180, 50.1)], [box(-180, 50.01, -179.9, 50.09)]],
        [[box(179.9, 50, -179.9, 50.1)]],
        [[box(179.9, 50, 180.1, 50.1)]],
        [[box(-180.1, 50, -179.9, 50.1)]],
        [[box(179.9, 50, 180.05, 50.1)], [box(179.99, 50, 180.1, 50.1)]],
    ],
    ids=["cut", "uncut", "past 180", "past -180", "overlapping"],
)
def test_an_area_across_the_antimeridian_is_one_water(tmp_path, polygons):
    points = (179.95, 50.05), (180, 50.05), (-179.95, 50.05), (-179.8, 50.05)
    assert water(tmp_path, polygons, *points) == [True, True, True, False]


@pytest.mark.parametrize("tip_lat", [60, 60.00001, 59.99])
def test_a_hole_may_reach_the_edge(tmp_path, tip_lat):
    hole = [[5, tip_lat], [4.98, 60.02], [5.02, 60.02], [5, tip_lat]]
    points = (5, 60.05), (5, 60.01), (4.9, 60.01), (5, 59.995)
    assert water(tmp_path, [[box(4.8, 60, 5.2, 60.1), hole]], *points) == [True, False, True, False]


@pytest.mark.parametrize(
    ("rings", "cause"),
    [
        ([[[4, 60], [5, 61], [5, 60], [4, 61], [4, 60]]], "self-intersection at latitude 60.500000, longitude 4.5000"),
        ([box(4, 60, 5, 61), box(6, 60, 7, 61)], "the hole at latitude 60.000000, longitude 6.000000 is not inside"),
        ([[[4, 60], [4, 60], [4, 60], [4, 60]]], "too few points .* at latitude 60"),
        ([box(4, 60, 10**400, 61)], "not a GeoJSON geometry"),
    ],
)
def test_a_bad_ring_is_refused_with_its_position(tmp_path, rings, cause):
    with pytest.raises(InputError, match=cause):
        water(tmp_path, [rings], (4, 60))
