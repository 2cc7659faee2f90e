"""The lines that cover a polygon."""

import cmath
import math

import numpy as np
import shapely

from rlca.state import Floats

MAX_LINES = 5_000
_SHORTEST_M = 5.0


def survey_lines(corners: Floats, spacing_m: float, yaw_rad: float | None, near: tuple[float, float]) -> Floats:
    """The start and the end of each line in turn, as rows of east and north, beginning at the corner `near` a point.

    The lines run to and fro along `yaw_rad`, or else along the polygon's length. No part of it is further across from
    a line than half the spacing. Raises ValueError.
    """
    polygon = shapely.Polygon(corners)
    if not polygon.is_valid or polygon.area < 1.0:
        raise ValueError("the corners must go round an area, in order, with no side crossing another")
    if yaw_rad is None:
        sides = np.diff(shapely.get_coordinates(polygon.convex_hull) @ [1, 1j])
        points = corners @ [1, 1j]
        yaw_rad = cmath.phase(min(sides, key=lambda side: np.ptp((points * abs(side) / side).imag)))
    along = cmath.rect(1.0, yaw_rad)
    turned = (corners @ [1, 1j]) / along
    polygon = shapely.Polygon(np.column_stack([turned.real, turned.imag]))
    left_m, low_m, right_m, high_m = polygon.bounds
    count = max(math.ceil((high_m - low_m) / spacing_m - 0.01), 1)
    if count > MAX_LINES:
        raise ValueError(f"{count:,} lines, over the limit of {MAX_LINES:,}")
    rows = []
    for across_m in (low_m + high_m) / 2 + spacing_m * (np.arange(count) - (count - 1) / 2):
        parts = shapely.get_parts(polygon & shapely.LineString([(left_m - 1, across_m), (right_m + 1, across_m)]))
        ends_m = sorted(end_m for part in parts if part.length >= _SHORTEST_M for end_m in part.bounds[::2])
        if ends_m:
            rows.append((np.array(ends_m) + 1j * across_m) * along)
    if not rows:
        raise ValueError(f"too small for a line of {_SHORTEST_M:g} m")
    ways = (
        np.concatenate([row[:: first * (-1) ** number] for number, row in enumerate(rows[::order])])
        for order in (1, -1)
        for first in (1, -1)
    )
    best = min(ways, key=lambda way: abs(way[0] - complex(*near)))
    return np.column_stack([best.real, best.imag])
