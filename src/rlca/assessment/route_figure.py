"""A planned route as a picture, on its chart."""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from rlca import wording
from rlca.assessment import pages
from rlca.assessment.drawn_waters import draw_waters
from rlca.assessment.figure import draw_furniture
from rlca.navigation.area import Area
from rlca.navigation.planner import PlannedRoute

_LEAST_MARGIN_M = 200.0


def write_route_figure(area: Area, route: PlannedRoute, title: str, path: Path) -> Path:
    """Waypoints are numbered as in the route's file. Those that the user gave are filled."""
    colours, points = pages.day_colours(), route.points
    figure = Figure(figsize=(9, 8), dpi=130, layout="constrained")
    axes = figure.add_subplot(facecolor=colours["water"])
    words = f"{wording.printable(title)} · {wording.distance(route.length_m)}"
    axes.set_title(words, loc="left", weight="bold", parse_math=False)
    axes.plot(*points.T, "-o", color=colours["own"], lw=1.6, ms=5, mfc="white")
    axes.plot(*points[route.given].T, "o", color=colours["own"], ms=7)
    for number, point in enumerate(points, 1):
        axes.annotate(str(number), point, (6, 6), textcoords="offset points", color=colours["ink"], size=9)
    margin_m = max(0.1 * np.ptp(points, axis=0).max(), _LEAST_MARGIN_M)
    axes.update_datalim([points.min(0) - margin_m, points.max(0) + margin_m])
    axes.autoscale_view()
    draw_waters(axes, area, points)
    draw_furniture(axes, colours)
    figure.savefig(path)
    return path
