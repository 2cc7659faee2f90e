"""An evaluation's results as text, JSON and CSV."""

import csv
import heapq
import json
import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from rlca import __version__
from rlca.evaluation import duties
from rlca.evaluation.summary import CONFIDENCE, Mean, Rate, Run, Summary
from rlca.vessel.description import Vessel
from rlca.wording import cell, fault_words, printable

FORMAT = 1

_RULES = {
    duties.EARLY_ACTION: "Rules 8, 16 (act early)",
    duties.HEAD_ON: "Rule 14 (head-on)",
    duties.CROSSING: "Rule 15 (pass astern)",
    duties.HOLD: "Rule 17(a) (hold on)",
    duties.NO_PORT_TURN: "Rule 17(c) (not to port)",
    duties.SAFE_SPEED: "Rule 19(b) (safe speed)",
    duties.TURN_IN_FOG: "Rule 19(d) (turn away)",
    duties.TOO_EARLY: "Not too early",
}


def _rate(rate: Rate | None) -> str:
    if rate is None:
        return "-"
    places = max(1, len(str(rate.of - 1)) - 2)  # Enough that one failure never rounds away.
    low, share, high = (f"{100 * value:.{places}f}" for value in (rate.low, rate.share, rate.high))
    return f"{rate.count}/{rate.of} {share}% ({low} to {high})"


def _mean(mean: Mean | None, places: int, scale: float = 1) -> str:
    if mean is None:
        return "-"
    value, *limits = (f"{scale * value:.{places}f}" for value in (mean.mean, mean.low, mean.high) if value is not None)
    return f"{value} ({' to '.join(limits)})" if limits else value


def figures(summary: Summary) -> dict[str, str]:
    """A summary in words: each figure by its label, with its interval in brackets."""
    return {
        "Clean": _rate(summary.clean),
        "Arrived clear": _rate(summary.arrived_clear),
        "Too close": _rate(summary.too_close),
        "Not arrived": _rate(summary.not_arrived),
        **{label: _rate(summary.rules.get(duty)) for duty, label in _RULES.items()},
        "Duties judged": str(summary.duties),
        "Risks with no duty judged": str(summary.unjudged),
        "Closest, safe distances": "-" if summary.least_margin is None else f"{summary.least_margin:.2f}",
        "Time ratio": _mean(summary.time_ratio, 3),
        "Distance ratio": _mean(summary.distance_ratio, 3),
        "Rudder, deg/min": _mean(summary.rudder_deg_per_min, 1),
        "Guard, % of decisions": _mean(summary.guard_share, 2, 100),
    }


def side_by_side(summaries: Sequence[Summary]) -> str:
    """A table for each suite with a column for each policy."""
    blocks = []
    for suite in dict.fromkeys(summary.suite for summary in summaries):
        columns = {summary.policy: figures(summary) for summary in summaries if summary.suite == suite}
        rows = [[printable(suite), *map(printable, columns)]]
        for label in next(iter(columns.values())):
            cells = [column[label] for column in columns.values()]
            if set(cells) != {"-"}:
                rows.append([f"  {label}", *cells])
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        blocks.append("\n".join("   ".join(map(str.ljust, row, widths)).rstrip() for row in rows))
    return "\n\n".join(blocks)


def worst_faults(runs: Iterable[Run], most: int) -> str:
    """The worst few runs of each policy that have a fault, and how many more there are."""
    faulty = defaultdict(list)
    for run in runs:
        if run.faults:
            faulty[run.policy].append(run)
    lines = []
    for policy, group in faulty.items():
        lines.append(f"Faults of {policy}" + (f", the worst {most} of {len(group)}" if len(group) > most else ""))
        for run in heapq.nsmallest(most, group, key=lambda run: run.rank):
            lines.append(f"  {run.scenario}: {', '.join(map(fault_words, run.faults))}")
    return "\n".join(map(printable, lines))


def conditions(
    vessel: Vessel, sensors: str, guard: bool, throttle: bool, safe_distance_m: float, sea: str | None = None
) -> str:
    """What the figures were measured under."""
    hull = printable(vessel.name) + ("" if vessel.identified else " (assumed coefficients)")
    steering = "" if guard else ", no guard"
    steering += "" if throttle else ", no throttle"
    weather = f"the outboard hull in the sea named {sea}, " if sea else ""
    return (
        f"Vessel {hull}, {sensors} sensors, {weather}safe distance {safe_distance_m:g} m{steering}. "
        f"Brackets hold {CONFIDENCE:.0%} confidence intervals."
    )


def as_json(summaries: Sequence[Summary], settings: dict[str, Any]) -> str:
    """The summaries and the settings that produced them."""
    header = {"format": FORMAT, "rlca": __version__, "confidence": CONFIDENCE, "settings": settings}
    return json.dumps(header | {"summaries": [asdict(summary) for summary in summaries]}, indent=1, allow_nan=False)


def write_runs(runs: Iterable[Run], path: Path) -> None:
    """One CSV row for each run."""
    columns: dict[str, Callable[[Run], Any]] = {
        "suite": lambda run: _name(run.suite),
        "scenario": lambda run: _name(run.scenario),
        "policy": lambda run: _name(run.policy),
        "clean": lambda run: int(not run.faults),
        "arrived_clear": lambda run: int(run.arrived_clear),
        "faults": lambda run: " ".join(run.faults),
        "duties": lambda run: len(run.duties),
        "duties_held": lambda run: run.duties_held,
        "margin": lambda run: _number(run.margin),
        "time_ratio": lambda run: _number(run.time_ratio),
        "distance_ratio": lambda run: _number(run.distance_ratio),
        "rudder_deg_per_min": lambda run: _number(run.rudder_deg_per_min),
        "decisions": lambda run: run.decisions,
        "interventions": lambda run: run.interventions,
        "unjudged": lambda run: run.unjudged,
    }
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(columns)
        writer.writerows([column(run) for column in columns.values()] for run in runs)


def _name(text: str) -> str:
    return cell(printable(text))


def _number(value: float | None) -> str:
    return "" if value is None or math.isinf(value) else f"{value:.4f}"
