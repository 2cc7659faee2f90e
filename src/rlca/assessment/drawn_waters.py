"""A chart and an operating area on Matplotlib axes, in the colours of the pages."""

from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D
from matplotlib.patches import PathPatch, Polygon
from matplotlib.path import Path

from rlca.assessment import pages, waters
from rlca.state import Floats

if TYPE_CHECKING:
    from rlca.navigation.area import Area

_STYLES = {
    # layer: (fill, its opacity, edge, dashes)
    "shallows": ("shallows", 1.0, "", "-"),
    "water": ("deep", 1.0, "", "-"),
    "fairways": ("fairway", 0.07, "fairway", "--"),
    "lanes": ("limit", 0.08, "limit", "--"),
    "land": ("land", 1.0, "coast", "-"),
}
_MARKERS = {"port": "s", "starboard": "^"}


def draw_waters(axes: Axes, area: "Area | None", about: Floats) -> None:
    """Draw what lies round the points `about`, under all else and without widening the frame."""
    colours = pages.day_colours()
    if layers := waters.chart_layers(area, waters.window_about(about)):
        axes.set_facecolor(colours["uncharted"])
        for name, rings in layers["rings"].items():
            fill, opacity, edge, dashes = _STYLES[name]
            path = Path.make_compound_path(*(Path(ring, closed=True) for ring in rings))
            face = to_rgba(colours[fill], opacity)
            axes.add_artist(PathPatch(path, fc=face, ec=colours.get(edge, "none"), lw=0.6, ls=dashes, zorder=0.2))
        for east_m, north_m, yaw_rad in layers["arrows"]:
            arrow = Path(np.array([(-1, 0.6), (1, 0), (-1, -0.6), (-0.4, 0), (-1, 0.6)]) @ _rotation(yaw_rad))
            axes.add_artist(
                Line2D([east_m], [north_m], marker=arrow, ms=11, mfc="none", mec=colours["limit"], alpha=0.5)
            )
        for mark in layers["marks"]:
            look: dict[str, Any] = {
                "marker": _MARKERS.get(mark.kind, "D"),
                "mfc": colours[f"mark-{mark.colour}"],
                "mec": colours["muted"],
            }
            axes.add_artist(Line2D([mark.east_m], [mark.north_m], ms=5, mew=0.5, zorder=1, **look))
    for ring in area.outline if area else ():
        axes.add_artist(Polygon(ring, fill=False, color=colours["limit"], ls="--"))
    for ring in area.keep_out if area else ():
        axes.add_artist(Polygon(ring, color=colours["limit"], alpha=0.2))


def _rotation(yaw_rad: float) -> Floats:
    return np.array([(np.cos(yaw_rad), np.sin(yaw_rad)), (-np.sin(yaw_rad), np.cos(yaw_rad))])
