"""A run as a still picture for papers: the chart, beside the paper's distance, course and relative bearing."""

import functools
import math
from datetime import UTC, datetime
from pathlib import Path

import numpy as np
from matplotlib import patheffects
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Circle, Polygon
from matplotlib.ticker import FuncFormatter, MaxNLocator
from mpl_toolkits.axes_grid1.anchored_artists import AnchoredSizeBar

from rlca import wording
from rlca.assessment import pages
from rlca.assessment.drawn_waters import draw_waters
from rlca.assessment.logbook import Logbook, by_target
from rlca.assessment.passages import Passage, featured, is_marked, passages
from rlca.assessment.verdicts import outcome
from rlca.state import Records, Role

_HULL = np.array([1, 0.35 + 0.28j, -1 + 0.28j, -1 - 0.28j, 0.35 - 0.28j]) / 2
_time_ticks = functools.partial(MaxNLocator, 6, steps=[1, 1.2, 1.8, 3, 6, 10])


def write_figure(book: Logbook, path: Path | str) -> Path:
    """Write the picture to `path`, as PNG, or as PDF or SVG by its suffix."""
    colours, entries, ranked = pages.day_colours(), book.entries(), passages(book)
    targets = by_target(book.sightings())
    shown = [(each, targets[each.id], colours[f"t{rank}"]) for rank, each in enumerate(featured(ranked))]
    figure = Figure(figsize=(12.5, 6.4), dpi=130, layout="constrained")
    axes = figure.subplot_mosaic("cd;ch;cb", width_ratios=(2.1, 1))
    chart = axes["c"]
    chart.set_facecolor(colours["water"])
    chart.set_title(f"{book.title} · {outcome(book, ranked)[0]}", loc="left", weight="bold", parse_math=False)
    if book.utc and len(entries):
        start = f"from {datetime.fromtimestamp(entries['time_s'][0], UTC):%Y-%m-%d %H:%M:%S} UTC"
        axes["d"].set_title(start, loc="right", size=10)
    _draw_route(chart, book, entries, colours)
    has_own = np.isfinite(entries["east_m"]).any()
    for key, rows in targets.items():
        if all(key != each.id for each, _, _ in shown):
            chart.plot(rows["east_m"], rows["north_m"], ".-", color=colours["other"], lw=0.6, markevery=[-1], ms=4)
    span_m = _frame(chart, book, entries, shown) if has_own else 0.0
    if has_own:
        draw_waters(chart, book.area, np.column_stack([entries["east_m"], entries["north_m"]]))
    stamps_s = np.array(_time_ticks().tick_values(0, entries["elapsed_s"].max(initial=1)))
    if has_own:
        _draw_own(chart, book, entries, stamps_s, span_m, colours)
    is_charted = bool(book.area and book.area.chart)
    for rank, (passage, rows, colour) in enumerate(shown):
        _draw_target(chart, passage, rows, entries["elapsed_s"][rows["entry"]], stamps_s, span_m, colour)
        if not rank or is_marked(passage):
            _draw_pass(chart, passage, colour, with_domains=not is_charted)
    draw_furniture(chart, colours)
    chart.grid(not is_charted)
    _draw_panels([axes[name] for name in "dhb"], entries, shown, colours)
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path, format=path.suffix[1:].lower() if path.suffix.lower() in (".pdf", ".svg") else "png")
    return path


def _positions(rows: Records) -> Records:
    return rows["east_m"] + 1j * rows["north_m"]


def _draw_route(chart: Axes, book: Logbook, entries: Records, colours: dict[str, str]) -> None:
    if book.route is not None and len(entries):
        east_m, north_m = zip((entries["east_m"][0], entries["north_m"][0]), *book.route, strict=True)
        style = "o" if book.planned_routes else "--o"
        chart.plot(east_m, north_m, style, color=colours["route"], lw=1, mfc="none", markevery=slice(1, None))
    for spans, colour, alpha in ((book.work.runs, "good", 0.4), (book.gaps(), "danger", 0.85)):
        for _, _, *ends in spans:
            chart.plot(ends[::2], ends[1::2], color=colours[colour], alpha=alpha, lw=5, solid_capstyle="butt")
    for _, planned in book.planned_routes[:1]:
        chart.plot(*planned.T, "--", color=colours["route"], lw=1.2, label="Planned route")


def _frame(chart: Axes, book: Logbook, entries: Records, shown: list[tuple[Passage, Records, str]]) -> float:
    """Limit the chart to our track, the route and the passes. Returns the longer side in metres."""
    passes = [each.target_at_closest for rank, (each, _, _) in enumerate(shown) if not rank or each.role != Role.NONE]
    points = np.array([*entries[["east_m", "north_m"]].tolist(), *([] if book.route is None else book.route), *passes])
    low, high = np.nanmin(points, axis=0), np.nanmax(points, axis=0)
    span_m = max(float((high - low).max()), 200.0)
    chart.ignore_existing_data_limits = True
    chart.update_datalim([low - 0.03 * span_m, high + 0.03 * span_m])
    chart.autoscale_view()
    return span_m


def _draw_hull(chart: Axes, at: complex, yaw_rad: float, length_m: float, colour: str, alpha: float) -> None:
    corners = at + length_m * _HULL * np.exp(1j * np.nan_to_num(yaw_rad))
    chart.add_artist(Polygon(np.column_stack([corners.real, corners.imag]), color=colour, alpha=alpha, lw=0, zorder=3))


def _write(chart: Axes, at: complex, text: str, colour: str, offset: tuple[int, int], bold: bool = False) -> None:
    chart.annotate(
        text,
        (at.real, at.imag),
        offset,
        textcoords="offset points",
        ha="left" if offset[0] > 0 else "right",
        va="center",
        color=colour,
        size=10 if bold else 7.5,
        weight="bold" if bold else "normal",
        path_effects=[patheffects.withStroke(linewidth=3, foreground="white")],
        zorder=5,
        in_layout=False,
    )


def _draw_own(
    chart: Axes, book: Logbook, entries: Records, stamps_s: Records, span_m: float, colours: dict[str, str]
) -> None:
    chart.plot(entries["east_m"], entries["north_m"], color=colours["own"], lw=2, label="Own ship", zorder=3)
    for row in entries[np.searchsorted(entries["elapsed_s"], stamps_s[stamps_s <= entries["elapsed_s"][-1]])]:
        at = complex(row["east_m"], row["north_m"])
        _draw_hull(chart, at, row["yaw_rad"], max(book.own_length_m, span_m / 34), colours["own"], 1)
        _write(chart, at, wording.duration(row["elapsed_s"]), colours["own"], (9, -6))


def _draw_target(
    chart: Axes, passage: Passage, rows: Records, elapsed_s: Records, stamps_s: Records, span_m: float, colour: str
) -> None:
    """Her track, and her hull at the same times as ours, while she moves."""
    name = passage.label + f", {wording.ROLES[passage.role][0]}" * bool(passage.role)
    # Added as an artist, so that a long track does not widen the frame.
    chart.add_artist(Line2D(rows["east_m"], rows["north_m"], color=colour, lw=1.4, label=name))
    last = complex(math.inf)
    for number, stamp_s in enumerate(stamps_s[(stamps_s >= elapsed_s[0]) & (stamps_s <= elapsed_s[-1])]):
        row = rows[np.searchsorted(elapsed_s, stamp_s)]
        at, velocity = complex(row["east_m"], row["north_m"]), complex(row["v_east_mps"], row["v_north_mps"])
        yaw_rad = (
            row["yaw_rad"]
            if math.isfinite(row["yaw_rad"])
            else np.angle(velocity if abs(velocity) > 0.1 else at - last)
        )
        length_m = max(0.0 if passage.length_assumed else float(row["length_m"]), span_m / 30)
        if abs(at - last) > length_m:
            _draw_hull(chart, at, yaw_rad, length_m, colour, 0.55 if number else 1)
            if not number and passage.is_under_way:
                _write(chart, at, wording.duration(stamp_s), colour, (-7, 9))
            last = at


def _draw_pass(chart: Axes, passage: Passage, colour: str, *, with_domains: bool) -> None:
    """The closest point. On a chart the domains follow the hulls, so circles would mislead."""
    ends = passage.own_at_closest, passage.target_at_closest
    radii_m = pages.OWN_DOMAIN_M, passage.safe_distance_m - pages.OWN_DOMAIN_M
    for centre, radius_m in zip(ends, radii_m, strict=True):
        chart.add_artist(Line2D(*zip(centre), marker="o", ms=3, color=colour, zorder=4))
        if with_domains:
            chart.add_artist(Circle(centre, radius_m, fc=colour + "22", ec=colour, lw=0.8))
    chart.add_artist(Polygon(ends, closed=False, fill=False, color=colour, ls=":", lw=1.4))
    side, up = (1 if hers > ours else -1 for ours, hers in zip(*ends, strict=True))
    _write(chart, complex(*ends[1]), wording.distance(passage.closest_m), colour, (7 * side, 10 * up), bold=True)


def draw_furniture(chart: Axes, colours: dict[str, str]) -> None:
    """Axes, a north arrow, a scale bar and any legend."""
    chart.set(xlabel="east, m", ylabel="north, m", axisbelow=True)
    chart.set_aspect("equal", adjustable="datalim")
    chart.grid(color=colours["grid"])
    arrow = {"arrowstyle": "<|-", "color": colours["ink"], "lw": 1.5}
    chart.annotate("N", (0.04, 0.87), (0.04, 0.95), "axes fraction", ha="center", weight="bold", arrowprops=arrow)
    bar_m = float(np.diff(MaxNLocator(6, steps=[1, 2, 5, 10]).tick_values(*chart.get_ylim()))[0])
    bar = AnchoredSizeBar(chart.transData, bar_m, f"{bar_m:.0f} m", "lower left", 0.8, size_vertical=bar_m / 50)
    bar.patch.set_visible(False)
    chart.add_artist(bar)
    if chart.get_legend_handles_labels()[0]:
        for text in chart.legend(loc="upper right", fontsize=8.5, framealpha=0.95).get_texts():
            text.set_parse_math(False)


def _draw_panels(
    panels: list[Axes], entries: Records, shown: list[tuple[Passage, Records, str]], colours: dict[str, str]
) -> None:
    distance, course, bearing = panels
    for passage, rows, colour in shown:
        own = entries[rows["entry"]]
        offset = _positions(rows) - _positions(own)
        distance.plot(own["elapsed_s"], np.abs(offset), color=colour)
        distance.plot(passage.closest_elapsed_s, passage.closest_m, "o", color=colour, ms=4)
        off_bow_deg = -np.angle(offset * np.exp(-1j * own["yaw_rad"]), deg=True)
        off_bow_deg[1:][np.abs(np.diff(off_bow_deg)) > 180] = np.nan
        bearing.plot(own["elapsed_s"], off_bow_deg, color=colour)
    steered = entries[np.isfinite(entries["yaw_rad"])]
    course.plot(steered["elapsed_s"], 90 - np.degrees(np.unwrap(steered["yaw_rad"])), color=colours["own"])
    course.yaxis.set_major_formatter(FuncFormatter(lambda angle, _: f"{round(angle) % 360:03d}"))
    course.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 1.5, 2, 3, 5, 6, 10], integer=True))
    widest_m = max([100.0, *(passage.closest_m for passage, _, _ in shown)])
    distance.set_ylim(0, min(distance.get_ylim()[1], 12 * widest_m))
    bearing.set(ylim=(-180, 180), yticks=range(-180, 181, 90), xlabel="time, min:s")
    for panel, name in zip(panels, ("distance, m", "course, °", "relative bearing, °"), strict=True):
        panel.set(ylabel=name, xlim=(0, entries["elapsed_s"].max(initial=1)))
        panel.xaxis.set_major_locator(_time_ticks())
        panel.xaxis.set_major_formatter(FuncFormatter(lambda seconds, _: wording.duration(seconds)))
        panel.grid(color=colours["grid"])
