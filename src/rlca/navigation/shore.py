"""The edge of the water that the boat may use, in a form that kernels read: the distance to it from any point.

A grid covers the edge. A cell near it lists the segments that are within reach, so distances there are exact however
large the water is. Every other cell holds a lower bound.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rlca.compiled import kernel
from rlca.geometry import closest_within, norm
from rlca.state import Floats, Record, Records, layout

GRID = layout(
    "west_m south_m cell_m reach_m flow_rad ample_m",
    **dict.fromkeys(("columns", "rows", "first_cell", "first_zone", "end_zone"), "i8"),
    is_bounded="?",
    is_zone="?",
)
"""One water's grid. Beyond it lies open sea, unless the water `is_bounded`.

Its fairways and lanes are grids too, from `first_zone` to `end_zone`. A lane has a `flow_rad`; a fairway's is NaN.
A straight leg that keeps `ample_m` from the edge is sailed as it was drawn.
"""

CELL = np.dtype([("bound_m", "f4"), ("first", "i4"), ("end", "i4")])
"""`bound_m` is negative if the centre is not in the water. `first` and `end` span the cell's `members`."""

OPEN_SEA = -1
"""In place of a water's index."""

_REACH_M = 30.0
_MOST_CELLS = 1_000_000
_LEAST_STEP_M = 3.0


class Shores(NamedTuple):
    """The edges of any number of waters. `segments` has rows of east, north, east, north."""

    grids: Records
    cells: Records
    members: Records
    segments: Floats


NO_SHORES = Shores(np.zeros(0, GRID), np.zeros(0, CELL), np.zeros(0, np.int32), np.zeros((0, 4)))


def make_shore(segments: Floats, is_bounded: bool, reach_m: float = _REACH_M) -> Shores:
    """The one water that lies inside closed rings of `segments` if it `is_bounded`, and else outside them."""
    from scipy.ndimage import distance_transform_cdt

    segments = np.ascontiguousarray(segments, float)
    low, high = segments.reshape(-1, 2).min(0), segments.reshape(-1, 2).max(0)
    cell_m = max(0.5 * reach_m, math.sqrt(np.prod(high - low) / _MOST_CELLS), (high - low).max() / 20_000)
    reach_m = max(reach_m, cell_m)
    border_m = reach_m + 2.0137 * cell_m  # The odd part keeps edges at round numbers off the cells' centres.
    columns, rows = np.ceil((high - low + 2 * border_m) / cell_m).astype(int)
    grids = np.array([(*(low - border_m), cell_m, reach_m, 0.0, 0.0, columns, rows, 0, 0, 0, is_bounded, False)], GRID)

    cells, crossings = np.zeros(columns * rows, CELL), np.zeros((rows, columns), np.uint8)
    _enrol(grids[0], segments, cells, np.zeros(0, np.int32))
    counts = cells["end"].copy()
    cells["first"] = cells["end"] = counts.cumsum() - counts
    members = np.empty(counts.sum(), np.int32)
    _enrol(grids[0], segments, cells, members)
    _mark_crossings(grids[0], segments, crossings)
    is_wet = (crossings.cumsum(1, dtype=np.uint8) % 2 == 1) == is_bounded
    clear_cells = np.maximum(distance_transform_cdt(counts.reshape(rows, columns) == 0) - 1, 0)
    cells["bound_m"] = (np.where(is_wet, 1, -1) * (reach_m + clear_cells * cell_m)).ravel()
    return Shores(grids, cells, members, segments)


def join_shores(shores: Sequence[Shores]) -> Shores:
    """All the waters of several, numbered in order. Their zones come after them."""
    joined = Shores(*(np.concatenate(parts, dtype=parts[0].dtype) for parts in zip(NO_SHORES, *shores, strict=True)))
    grid = cell = member = segment = 0
    zone = (~joined.grids["is_zone"]).sum()
    for each in shores:
        grids = joined.grids[grid : (grid := grid + len(each.grids))]
        grids["first_cell"] += cell
        for name in "first_zone", "end_zone":
            grids[name] += zone - (~grids["is_zone"]).sum()
        zone += grids["is_zone"].sum()
        moved = joined.cells[cell : (cell := cell + len(each.cells))]
        moved["first"] += member
        moved["end"] += member
        joined.members[member : (member := member + len(each.members))] += segment
        segment += len(each.segments)
    return joined._replace(grids=joined.grids[np.argsort(joined.grids["is_zone"], kind="stable")])


@kernel
def clearance_at(shores: Shores, water: int, east_m: float, north_m: float) -> float:
    """The distance to the edge, negative outside the water. Up to 30 m it is exact, and then a lower bound."""
    if water == OPEN_SEA:
        return math.inf
    grid = shores.grids[water]
    x, y = (east_m - grid.west_m) / grid.cell_m, (north_m - grid.south_m) / grid.cell_m
    if not (0.0 <= x < grid.columns and 0.0 <= y < grid.rows):
        beyond_m = grid.reach_m + grid.cell_m * norm(max(-x, x - grid.columns, 0.0), max(-y, y - grid.rows, 0.0))
        return -beyond_m if grid.is_bounded else beyond_m
    cell = shores.cells[grid.first_cell + int(y) * grid.columns + int(x)]
    # The point is on the same side as the cell's centre, unless the edge runs between them.
    centre_x, centre_y = (int(x) + 0.5 - x) * grid.cell_m, (int(y) + 0.5 - y) * grid.cell_m
    least_m, is_wet = float(abs(cell.bound_m)), cell.bound_m > 0.0
    for member in range(cell.first, cell.end):
        segment = shores.segments[shores.members[member]]
        ax, ay, bx, by = segment[0] - east_m, segment[1] - north_m, segment[2] - east_m, segment[3] - north_m
        least_m = min(least_m, closest_within(ax, ay, bx - ax, by - ay, 1.0)[0])
        if (centre_x * ay > centre_y * ax) != (centre_x * by > centre_y * bx):
            is_wet ^= (ax * by > ay * bx) != ((ax - centre_x) * (by - centre_y) > (ay - centre_y) * (bx - centre_x))
    return least_m if is_wet else -least_m


@kernel
def members_at(shores: Shores, water: int, east_m: float, north_m: float) -> tuple[int, int]:
    """The span of `members` that are within reach of a place."""
    grid = shores.grids[water]
    x, y = (east_m - grid.west_m) / grid.cell_m, (north_m - grid.south_m) / grid.cell_m
    if not (0.0 <= x < grid.columns and 0.0 <= y < grid.rows):
        return 0, 0
    cell = shores.cells[grid.first_cell + int(y) * grid.columns + int(x)]
    return cell.first, cell.end


@kernel
def nearest_edge(shores: Shores, water: int, east_m: float, north_m: float) -> tuple[float, float]:
    """The way east and north to the nearest point of the edge; zero if none is within reach."""
    (first, end), least_m, x_m, y_m = members_at(shores, water, east_m, north_m), math.inf, 0.0, 0.0
    for member in range(first, end):
        segment = shores.segments[shores.members[member]]
        ax, ay, x, y = segment[0] - east_m, segment[1] - north_m, segment[2] - segment[0], segment[3] - segment[1]
        distance_m, share = closest_within(ax, ay, x, y, 1.0)
        if distance_m < least_m:
            least_m, x_m, y_m = distance_m, ax + x * share, ay + y * share
    return x_m, y_m


@kernel
def free_run(
    shores: Shores, water: int, east_m: float, north_m: float, x: float, y: float, most_m: float, margin_m: float
) -> float:
    """How far one can go along the unit vector (x, y), up to `most_m`, before coming within `margin_m` of the edge."""
    run_m = 0.0
    while True:
        room_m = clearance_at(shores, water, east_m + x * run_m, north_m + y * run_m) - margin_m
        if not room_m >= 0.0:
            return run_m
        if run_m >= most_m:
            return most_m
        run_m = min(run_m + max(room_m, min(_LEAST_STEP_M, margin_m + 0.5)), most_m)


@kernel
def _enrol(grid: Record, segments: Floats, cells: Records, members: Records) -> None:
    """List each segment in the cells that it is within reach of. With no `members` to fill, only count."""
    reach = grid.reach_m / grid.cell_m + 0.71
    for index in range(len(segments)):
        ax, ay, bx, by = _in_cells(grid, segments[index])
        for row in range(max(int(min(ay, by) - reach), 0), min(int(max(ay, by) + reach) + 1, grid.rows)):
            low, high = min(ax, bx), max(ax, bx)
            if abs(by - ay) > 1.0:  # Only this part of a long, slanting segment is near the row.
                slope = (bx - ax) / (by - ay)
                middle = ax + slope * (row + 0.5 - ay)
                low, high = max(low, middle - abs(slope) * reach), min(high, middle + abs(slope) * reach)
            for column in range(max(int(low - reach), 0), min(int(high + reach) + 1, grid.columns)):
                if closest_within(ax - column - 0.5, ay - row - 0.5, bx - ax, by - ay, 1.0)[0] <= reach:
                    cell = cells[row * grid.columns + column]
                    if len(members):
                        members[cell.end] = index
                    cell.end += 1


@kernel
def _mark_crossings(grid: Record, segments: Floats, crossings: Records) -> None:
    """Count, in each row, the segments that pass just west of each cell's centre."""
    for index in range(len(segments)):
        ax, ay, bx, by = _in_cells(grid, segments[index])
        for row in range(math.ceil(min(ay, by) - 0.5), math.ceil(max(ay, by) - 0.5)):
            crossings[row, math.ceil(ax + (bx - ax) * (row + 0.5 - ay) / (by - ay) - 0.5)] += 1


@kernel
def _in_cells(grid: Record, segment: Floats) -> tuple[float, float, float, float]:
    ax, bx = (segment[0] - grid.west_m) / grid.cell_m, (segment[2] - grid.west_m) / grid.cell_m
    return ax, (segment[1] - grid.south_m) / grid.cell_m, bx, (segment[3] - grid.south_m) / grid.cell_m
