import numpy as np
import pytest
import shapely

from rlca.geometry import closest_within, nearest_part
from rlca.navigation.area import Area
from rlca.navigation.shore import clearance_at, free_run, join_shores


def blobs(random, count, span_m):
    corners = random.uniform(-span_m, span_m, (count, 1, 2)) + random.normal(0, span_m / 8, (count, 5, 2))
    return list(shapely.convex_hull(shapely.multipoints(corners)))


@pytest.mark.parametrize(("seed", "span_m"), enumerate([200, 1000, 3000, 40_000]))
def test_clearance_is_exact_near_the_edge_and_never_too_large(seed, span_m):
    random = np.random.default_rng(seed)
    sea, islands = shapely.box(-span_m, -span_m, span_m, span_m), blobs(random, 8, span_m)
    shores = join_shores([Area([sea], islands).shore, Area([], islands).shore])
    land = shapely.union_all(islands)
    for index, water in enumerate([sea - land, shapely.box(-1e7, -1e7, 1e7, 1e7) - land]):
        on_edge = shapely.get_coordinates(land.boundary.interpolate(random.random(300), normalized=True))
        points = np.vstack([on_edge + random.normal(0, 15, (300, 2)), random.uniform(-2, 2, (300, 2)) * span_m])
        truth = water.boundary.distance(shapely.points(points)) * np.where(shapely.contains_xy(water, *points.T), 1, -1)
        found = np.array([clearance_at(shores, index, *point) for point in points])
        near = np.abs(truth) < 30
        assert found[near] == pytest.approx(truth[near], abs=1e-4)
        assert (np.sign(found) == np.sign(truth)).all()
        assert (np.abs(found) <= np.abs(truth) + 1e-2).all()


def test_a_free_run_ends_at_the_margin_of_a_thin_pier():
    shores = Area([], [shapely.box(500, -50, 500.5, 50)]).shore
    assert free_run(shores, 0, 0.0, 0.0, 1.0, 0.0, 900.0, 10.0) == pytest.approx(491.5, abs=1.5)
    assert free_run(shores, 0, 0.0, 61.0, 1.0, 0.0, 900.0, 10.0) == 900


def test_the_nearest_part_of_a_moving_line_is_found():
    random = np.random.default_rng(0)
    for start, long, velocity in random.normal(0, [[300], [200], [5]], (200, 3, 2)):
        swept = shapely.MultiPoint([start, start + long, start + 60 * velocity, start + long + 60 * velocity])
        found_m, _ = closest_within(*nearest_part(*start, *long, *velocity, 60.0), *velocity, 60.0)
        assert found_m == pytest.approx(swept.convex_hull.distance(shapely.Point(0, 0)), abs=1e-3)
