"""`report.html`: one run as a chart with play and scrub, the paper's panels, a timeline and verdicts."""

import base64
import math
import zlib
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib.recfunctions import append_fields

from rlca import wording
from rlca.assessment import pages, verdicts, waters
from rlca.assessment.logbook import FAR_STRIDE, Logbook
from rlca.assessment.passages import Passage, featured, is_marked, passages
from rlca.assessment.timeline import timeline
from rlca.state import Records

MAX_SIGHTINGS = 500_000
"""Beyond this the targets that are not featured are thinned evenly, and the page interpolates."""

# The step to which each column is rounded in the page.
_ENTRY_STEPS = {
    "time_s": 1.0,
    "elapsed_s": 0.05,
    "east_m": 0.1,
    "north_m": 0.1,
    "yaw_rad": 0.001,
    "rudder_rad": 0.001,
    "v_east_mps": 0.01,
    "v_north_mps": 0.01,
    "fix_age_s": 1.0,
    "cross_track_m": 0.1,
    "order_yaw_rad": 0.001,
    "order_rudder_rad": 0.001,
    "order_speed_mps": 0.01,
}
_SIGHTING_STEPS = {
    "entry": 1.0,
    "role": 1.0,
    "status": 1.0,
    "lost": 1.0,
    "ghost": 1.0,
    "east_m": 0.1,
    "north_m": 0.1,
    "v_east_mps": 0.01,
    "v_north_mps": 0.01,
    "length_m": 1.0,
    "yaw_rad": 0.02,
    **dict.fromkeys(("bow_east_m", "bow_north_m", "long_east_m", "long_north_m"), 1.0),
    "dcpa_m": 1.0,
    "tcpa_s": 1.0,
    "safe_distance_m": 1.0,
    "risk": 0.01,
    "urgency": 0.01,
}
_UNKNOWN = np.iinfo(np.int32).min


def write_report(book: Logbook, path: Path | str) -> Path:
    """Write the report of one run to `path`."""
    entries, ranked = book.entries(), passages(book)
    events, leading = timeline(book, ranked), featured(ranked)
    stride = max(math.ceil(len(book.sightings()) / MAX_SIGHTINGS), 1)
    sightings = _thinned(book.sightings(), stride, [each.id for each in leading])
    ids = np.ascontiguousarray(sightings["id"])
    labels, steered = {each.id: each.label for each in ranked}, book.steered()
    data = {
        "title": book.title,
        "utc": book.utc,
        "longest_gap_s": 1.5 * FAR_STRIDE * stride,
        "own_length_m": book.own_length_m,
        **_plans(book, entries),
        "steered": np.flatnonzero(np.diff(steered, prepend=False)).tolist(),
        "entries": _packed(_with_cross_track(book, entries), _ENTRY_STEPS),
        "sightings": _packed(sightings, _SIGHTING_STEPS),
        "targets": [_target(each, ids) for each in ranked],
        "featured": [each.id for each in leading],
        "intents": [
            [each.entry, wording.order_words(each.words, labels.get(each.target_id)), each.target_id, each.guarded]
            for each in book.intents
        ],
        "planned": [[entry, points.astype(float).round(1).tolist()] for entry, points in book.planned_routes],
        "work": {"runs": book.work.runs, "gaps": book.gaps()},
        "progress": _deflated(_progress_lines(book, len(entries)).encode()),
        "csv": verdicts.verdicts_csv(book, ranked),
    }
    page = pages.render(
        "report.html",
        book=book,
        facts=_facts(book, entries, ranked),
        outcome=verdicts.outcome(book, ranked),
        duties_judged=verdicts.duties_judged(book, ranked),
        headings=verdicts.headings(book),
        figures=verdicts.FIGURES,
        rows=[(each, verdicts.columns(book, each)) for each in ranked],
        labels=labels,
        events=events,
        data=data,
    )
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(page, encoding="utf-8", errors="replace")
    return path


def _plans(book: Logbook, entries: Records) -> dict[str, Any]:
    """Each route with its area. The chart, which is large, is the last plan's, and is given once."""
    plans = [
        {"entry": plan.entry, "route": [] if plan.route is None else np.round(plan.route, 1).tolist()}
        | waters.limits(plan.area)
        for plan in book.plans()
    ]
    points = np.column_stack([entries["east_m"], entries["north_m"]])
    has_place = np.isfinite(points).any()
    return {"plans": plans, "chart": waters.packed_chart(book.area, waters.window_about(points)) if has_place else None}


def _progress_lines(book: Logbook, entries: int) -> str:
    return "\n".join(book.progress[entry].in_words() if entry in book.progress else "" for entry in range(entries))


def _with_cross_track(book: Logbook, entries: Records) -> Records:
    off_m = np.full(len(entries), np.nan)
    on_lines = {entry: each.cross_track_m for entry, each in book.progress.items() if each.activity != "lead_in"}
    off_m[list(on_lines)] = list(on_lines.values())
    return np.asarray(append_fields(entries, "cross_track_m", off_m, usemask=False))


def _facts(book: Logbook, entries: Records, ranked: list[Passage]) -> dict[str, str]:
    facts = dict(book.facts)
    if len(entries):
        if book.utc:
            facts["Start"] = f"{datetime.fromtimestamp(entries['time_s'][0], UTC):%Y-%m-%d %H:%M:%S} UTC"
        facts["Duration"] = wording.duration(entries["elapsed_s"][-1])
    if book.verdict is not None and book.verdict.arrived:
        facts["Time ratio"] = f"{book.verdict.time_ratio:.2f}"
    if book.verdict and (lines := book.verdict.lines):
        share = sum(line.covered_m for line in lines) / sum(line.length_m for line in lines)
        facts["Lines"] = f"{math.floor(100 * share + 1e-6)}% covered, by the true track"
    elif (last := next(reversed(book.progress.values()), None)) and last.lines:
        facts["Lines"] = (
            f"{last.lines_run} of {last.lines} run, {math.floor(100 * last.covered_m / last.lines_m + 1e-6)}% covered"
        )
    return facts | {"Targets": str(len(ranked))}


def _target(passage: Passage, ids: Records) -> dict[str, Any]:
    target: dict[str, Any] = {
        "id": passage.id,
        "label": passage.label,
        "known_length_m": None if passage.length_assumed else pages.finite(passage.length_m),
        "rows": np.searchsorted(ids, [passage.id, passage.id + 1]).tolist(),
    }
    if math.isfinite(passage.closest_m):
        target["closest"] = {
            "elapsed_s": pages.finite(passage.closest_elapsed_s),
            "is_marked": is_marked(passage),
            "still_closing": passage.still_closing,
            "range_m": pages.finite(passage.closest_m),
            "own": [pages.finite(value) for value in passage.own_at_closest],
            "target": [pages.finite(value) for value in passage.target_at_closest],
        }
    return target


def _thinned(sightings: Records, stride: int, whole_ids: list[int]) -> Records:
    first = np.diff(sightings["id"], prepend=-1) != 0
    ends = first | np.roll(first, -1)
    return sightings[ends | (np.arange(len(sightings)) % stride == 0) | np.isin(sightings["id"], whole_ids)]


def _packed(rows: Records, steps: dict[str, float]) -> dict[str, Any]:
    """Columns as deflated differences of whole steps: about a byte a number. `recording.js` undoes it."""
    counts = np.empty((len(steps), len(rows)), "<i4")
    for column, (name, step) in zip(counts, steps.items(), strict=True):
        values = np.clip(np.round(rows[name].astype(float) / step), _UNKNOWN + 1, -(_UNKNOWN + 1))
        column[:] = np.nan_to_num(values, nan=_UNKNOWN)
    counts[:, 1:] -= counts[:, :-1].copy()  # This wraps, and the page's sum wraps back.
    return {"steps": list(steps.items()), "deflated": _deflated(counts.tobytes())}


def _deflated(content: bytes) -> str:
    return base64.b64encode(zlib.compress(content, 4)).decode()
