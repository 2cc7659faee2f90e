"""The route planner beside scikit-fmm and extremitypathfinder, on the routes of scenarios that have a chart.

    pip install --no-deps --target runs/peers scikit-fmm extremitypathfinder networkx
    PYTHONPATH=runs/peers ./run python benchmarks/planning.py FOLDER… [--most-corners N]

They are in no extra, because one needs a compiler and the other asks for NumPy 1.

Each folder's scenarios share one chart. All find a way that keeps 15 m off every danger. The boat's own also keeps more
room and Rules 9 and 10. Times are CPU time. What each prepares once for a chart is counted apart from the routes.
"""

import argparse
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import shapely
import skfmm
from extremitypathfinder import PolygonEnvironment

from rlca import wording
from rlca.navigation.area import Area
from rlca.navigation.planner import plan_route, shortest_way
from rlca.navigation.route_cost import ROOM_M
from rlca.simulation.scenarios import load_suite
from rlca.simulation.waters import water_of
from rlca.state import Floats
from rlca.vessel.description import load_vessel

Planner = Callable[[Floats, Floats], Floats | None]
_MARGIN_M, _CELL_M, _DETAIL_M = 1000.0, 10.0, 5.0
_VESSEL = load_vessel("lanxin")


def ours(area: Area, ends: Floats) -> Planner:
    _ = area.shore, area.edge
    return lambda start, goal: plan_route(area, [start, goal], _VESSEL, 4.0).points


def our_shortest(area: Area, ends: Floats) -> Planner:
    """The job that the others do."""
    _ = area.shore
    return lambda start, goal: shortest_way(area, start, goal)


def fast_marching(area: Area, ends: Floats) -> Planner:
    """On a 10 m grid, in a window 1 km wider than each route, and then down the field."""
    low, high = ends.min(0) - _MARGIN_M, ends.max(0) + _MARGIN_M
    places = np.meshgrid(*map(np.arange, low, high, [_CELL_M] * 2), indexing="ij")
    closed = ~shapely.contains_xy(_inner(area, ends), *places)

    def plan(start: Floats, goal: Floats) -> Floats:
        first = ((np.minimum(start, goal) - _MARGIN_M - low) / _CELL_M).astype(int)
        last = ((np.maximum(start, goal) + _MARGIN_M - low) / _CELL_M).astype(int)
        window, corner = closed[first[0] : last[0], first[1] : last[1]], low + first * _CELL_M
        source, at = np.ones(window.shape), np.rint((start - corner) / _CELL_M).astype(int)
        source[tuple(np.rint((goal - corner) / _CELL_M).astype(int))] = -1
        field = np.pad(skfmm.distance(np.ma.MaskedArray(source, window)).filled(np.inf), 1, constant_values=np.inf)
        cells = [at]
        while 0 < field[tuple(at + 1)] < np.inf:
            at = at + divmod(field[at[0] : at[0] + 3, at[1] : at[1] + 3].argmin(), 3) - 1
            cells.append(at)
        return corner + _CELL_M * np.array(cells) if len(cells) > 1 else np.zeros((0, 2))

    return plan


def visibility_graph(area: Area, ends: Floats) -> Planner:
    water = max(shapely.get_parts(_inner(area, ends)), key=lambda part: shapely.contains_xy(part, *ends.T).sum())
    water, graph = shapely.orient_polygons(water), PolygonEnvironment()
    graph.store(water.exterior.coords[:-1], [hole.coords[:-1] for hole in water.interiors])
    return lambda start, goal: np.array(graph.find_shortest_path(tuple(start), tuple(goal), verify=False)[0])


def _inner(area: Area, ends: Floats) -> shapely.Geometry:
    """The water near the routes that is 15 m from all else, drawn to 5 m."""
    window = shapely.box(*ends.min(0) - _MARGIN_M, *ends.max(0) + _MARGIN_M)
    inner = (area.water & window).buffer(-ROOM_M, join_style="mitre", mitre_limit=1.5).simplify(_DETAIL_M)
    shapely.prepare(inner)
    return inner


def measure(prepare: Callable[[Area, Floats], Planner], area: Area, routes: Floats) -> list[str]:
    started_s = time.process_time()
    plan = prepare(area, routes.reshape(-1, 2))
    prepared_s, times_ms, lengths_m = time.process_time() - started_s, [], []
    for start, goal in routes:
        started_s = time.process_time()
        points = plan(start, goal)
        times_ms.append(1000 * (time.process_time() - started_s))
        lengths_m += [shapely.LineString(points).length] if points is not None and len(points) else []
    figures = f"{prepared_s:.2f}", f"{np.mean(times_ms):.1f}", f"{max(times_ms):.1f}", f"{np.mean(lengths_m):.0f}"
    return [f"{len(lengths_m)}/{len(routes)}", *figures]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", nargs="+", type=Path, metavar="FOLDER")
    parser.add_argument("--most-corners", type=int, default=2000, help="beyond it, the visibility graph takes minutes")
    args = parser.parse_args()
    planners = {
        "RLCA": ours,
        "RLCA, shortest only": our_shortest,
        "scikit-fmm": fast_marching,
        "extremitypathfinder": visibility_graph,
    }
    pond = Area([shapely.box(-300, -300, 300, 300)], [shapely.box(-50, -50, 50, 50)])
    for prepare in planners.values():  # Compiling is not counted.
        measure(prepare, pond, np.array([[(-200.0, 0.0), (200.0, 0.0)]]))
    rows = [["chart", "planner", "found", "preparing, s", "mean, ms", "slowest, ms", "mean length, m"]]
    for folder in args.folders:
        scenarios = load_suite(str(folder))
        routes = np.array([[(end.east_m, end.north_m) for end in (each.own, each.route[-1])] for each in scenarios])
        if (water := water_of(scenarios[0])) is None:
            sys.exit(f"{folder}: its scenarios have no chart")
        corners = shapely.get_num_coordinates(_inner(water, routes.reshape(-1, 2)))
        for name, prepare in planners.items():
            area = Area([], [], water.name, water.chart)  # With nothing worked out yet.
            if prepare is visibility_graph and corners > args.most_corners:
                rows.append([folder.name, name, f"not run: {corners} corners", "", "", "", ""])
            else:
                rows.append([folder.name, name, *measure(prepare, area, routes)])
    print(wording.table(rows, "<<>>>>>"))


if __name__ == "__main__":
    main()
