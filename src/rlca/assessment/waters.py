"""A chart and an operating area as pages draw them: cut to the place of interest, and no finer than needed."""

from typing import TYPE_CHECKING, Any

import numpy as np

from rlca.state import Floats

if TYPE_CHECKING:
    from rlca.navigation.area import Area

STEP_M = 0.5
"""Corners are rounded to this, and given as whole steps from the corner before."""
_MOST_CORNERS = 30_000
_LEAST_MARGIN_M = 2000.0
_ARROWS_ACROSS = 24


def window_about(points: Floats) -> Floats:
    """West, south, east and north of a square that holds the finite `points`, with room to look about."""
    low, high = np.nanmin(points, axis=0), np.nanmax(points, axis=0)
    span_m = float((high - low).max())
    reach_m = span_m / 2 + max(span_m / 2, _LEAST_MARGIN_M)
    return np.concatenate([(low + high) / 2 - reach_m, (low + high) / 2 + reach_m])


def limits(area: "Area | None") -> dict[str, Any]:
    """The rings of the operating area and of what is kept out of."""
    rings = {"outline": area.outline, "keep_out": area.keep_out} if area else {"outline": [], "keep_out": []}
    return {name: [ring.round(1).tolist() for ring in each] for name, each in rings.items()}


def chart_layers(area: "Area | None", window: Floats) -> dict[str, Any] | None:
    """`rings` by layer, in the order of drawing, with outer rings anticlockwise and holes clockwise; `arrows`, as
    rows of east, north and the yaw of a lane's flow; and `marks`. What `shallows` shows is left bare by the rest."""
    if area is None or (chart := area.chart) is None:
        return None
    import shapely

    from rlca.navigation.chart import merged

    layers = {"shallows": chart.coverage, "water": chart.water, "fairways": chart.fairways}
    layers |= {"lanes": merged([lane.shape for lane in chart.lanes]), "land": chart.land}
    shapes = shapely.clip_by_rect(list(layers.values()), *window)
    for tolerance_m in STEP_M * 1.5 ** np.arange(30):
        drawn = shapely.simplify(shapes, tolerance_m, preserve_topology=False)
        if shapely.get_num_coordinates(drawn).sum() <= _MOST_CORNERS:
            break
    rings = {}
    for name, shape in zip(layers, drawn, strict=True):
        parts = [part for part in shapely.get_parts(shape) if part.geom_type == "Polygon" and not part.is_empty]
        oriented = [shapely.geometry.polygon.orient(part) for part in parts]
        rings[name] = [shapely.get_coordinates(ring) for part in oriented for ring in shapely.get_rings(part)]
    arrows = []
    east_m, north_m = np.meshgrid(*(np.linspace(window[axis], window[axis + 2], _ARROWS_ACROSS) for axis in (0, 1)))
    for lane in chart.lanes:
        inside = shapely.contains_xy(lane.shape.buffer(-50), east_m, north_m)
        spots = list(zip(east_m[inside], north_m[inside], strict=True)) or [lane.shape.point_on_surface().coords[0]]
        arrows += [[round(east), round(north), round(lane.flow_rad, 3)] for east, north in spots]
    marks = [mark for mark in chart.marks if (window[:2] <= mark[:2]).all() and (window[2:] >= mark[:2]).all()]
    return {"rings": rings, "arrows": arrows, "marks": marks}


def packed_chart(area: "Area | None", window: Floats) -> dict[str, Any] | None:
    """`chart_layers` as JSON for `waters.js`."""
    if (layers := chart_layers(area, window)) is None:
        return None
    rings = {
        name: [np.diff(np.round(ring / STEP_M).astype(int), axis=0, prepend=0).ravel().tolist() for ring in each]
        for name, each in layers["rings"].items()
    }
    marks = [[round(mark.east_m, 1), round(mark.north_m, 1), *mark[2:]] for mark in layers["marks"]]
    return layers | {"step_m": STEP_M, "rings": rings, "marks": marks}
