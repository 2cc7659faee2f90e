"""Counterparts of the paper's Figures 14 to 22."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle

from rlca.simulation.plane import towards
from rlca.simulation.scenario import ARRIVAL_RADIUS_M, Scenario, Target
from rlca.state import Floats

BLOCK_EPISODES = 40
_OWN_COLOUR, _TARGET_COLOURS, _TERMINAL_COLOUR = "tab:red", ("tab:blue", "tab:purple"), "gold"


def stages(episodes: Mapping[int, tuple[Scenario, Floats]], title: str) -> Figure:
    """Figures 14 and 15: episodes from the course of one training run."""
    figure = _figure(title, 10, 8)
    for place, (number, (scenario, track)) in enumerate(episodes.items(), 1):
        axes = figure.add_subplot(3, 4, place, title=f"Episode {number}")
        _chart(axes, scenario, track)
        axes.label_outer()
    return figure


def block_means(returns: Floats) -> tuple[Floats, Floats]:
    """The last episode of each block of 40, and each seed's mean return in it, from returns [seeds, episodes]."""
    starts = np.arange(0, returns.shape[1], BLOCK_EPISODES)
    ends = np.minimum(starts + BLOCK_EPISODES, returns.shape[1])
    return ends, np.add.reduceat(returns, starts, axis=1) / (ends - starts)


def learning_curves(returns: Mapping[str, Floats], title: str) -> Figure:
    """Figure 16: the first algorithm with the range of its seeds, and then the mean of each."""
    figure = _figure(title, 11, 4.2)
    alone, together = figure.subplots(1, 2, sharey=True)
    for index, (label, seeds) in enumerate(returns.items()):
        episodes, means = block_means(seeds)
        for axes in (together,) if index else (alone, together):
            axes.plot(episodes, means.mean(axis=0), label=label, color=f"C{index}")
        if not index:
            alone.fill_between(episodes, means.min(axis=0), means.max(axis=0), alpha=0.25, label="Range of the seeds")
    alone.set_ylabel(f"Mean return of {BLOCK_EPISODES} episodes")
    for axes in alone, together:
        axes.set_xlabel("Episode")
        axes.legend(loc="lower right")
        axes.grid(alpha=0.3)
    return figure


def single_encounter(scenario: Scenario, track: Floats, title: str) -> Figure:
    """Figures 17 to 20: the tracks, the distance, the boat's course and the obstacle's bearing off its bow."""
    figure = _figure(title, 10, 5.2)
    panels = figure.subplot_mosaic([["chart", "distance"], ["chart", "course"], ["chart", "bearing"]])
    _chart(panels["chart"], scenario, track)
    times_s, sight = track[:, 0], _sight(scenario.targets[0], track)
    course_deg = np.unwrap(track[:, 3], period=360.0)
    bearing_deg = (np.degrees(np.arctan2(sight.real, sight.imag)) - course_deg + 180.0) % 360.0 - 180.0
    for name, label, values in (
        ("distance", "Distance (m)", np.abs(sight)),
        ("course", "Course (°)", course_deg),
        ("bearing", "Relative bearing (°)", bearing_deg),
    ):
        panels[name].plot(times_s, values, color=_OWN_COLOUR)
        panels[name].set_ylabel(label)
        panels[name].grid(alpha=0.3)
    panels["distance"].set_ylim(bottom=0)
    panels["bearing"].set_xlabel("Time (s)")
    return figure


def double_encounter(scenario: Scenario, track: Floats, title: str) -> Figure:
    """Figures 21 and 22: the tracks after each quarter of the run."""
    figure = _figure(title, 12, 3.7)
    for quarter, axes in enumerate(figure.subplots(1, 4), 1):
        row = (len(track) - 1) * quarter // 4
        _chart(axes, scenario, track[: row + 1])
        axes.set_title(f"{track[row, 0]:.0f} s")
        axes.label_outer()
    return figure


def _figure(title: str, width: float, height: float) -> Figure:
    figure = Figure(figsize=(width, height), dpi=90, layout="constrained")
    figure.suptitle(title)
    return figure


def _places(target: Target, times_s: Floats) -> Any:
    return complex(target.east_m, target.north_m) + towards(target.course_deg, target.speed_mps) * times_s


def _sight(target: Target, track: Floats) -> Any:
    """From the boat to the target at each row, with east real and north imaginary."""
    return _places(target, track[:, 0]) - (track[:, 1] + 1j * track[:, 2])


def _chart(axes: Axes, scenario: Scenario, track: Floats) -> None:
    """The arena. Rings mark the starts and dots the ends; a black line joins two boats at their closest."""
    terminal = scenario.route[-1]
    axes.add_patch(Circle((terminal.east_m, terminal.north_m), ARRIVAL_RADIUS_M, color=_TERMINAL_COLOUR))
    own = track[:, 1] + 1j * track[:, 2]
    paths = [(own, _OWN_COLOUR)]
    for target, colour in zip(scenario.targets, _TARGET_COLOURS, strict=False):
        path = _places(target, track[:, 0])
        paths.append((path, colour))
        closest = np.abs(path - own).argmin()
        if 0 < closest < len(own) - 1:
            pair = np.array([own[closest], path[closest]])
            axes.plot(pair.real, pair.imag, color="black", linewidth=1, zorder=3)
    for path, colour in paths:
        axes.plot(path.real, path.imag, color=colour, linewidth=1.2, marker="o", markersize=4, markevery=[-1])
        axes.plot(path[0].real, path[0].imag, "o", color=colour, markerfacecolor="white", markersize=5)
    side_m = (0.0, scenario.own.east_m + terminal.east_m)
    axes.set(xlim=side_m, ylim=side_m, xlabel="East (m)", ylabel="North (m)", aspect="equal")
