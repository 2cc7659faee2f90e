"""A run told in plain words."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from rlca import wording
from rlca.assessment.logbook import CLOCK_JUMP_S, Logbook, by_target
from rlca.assessment.passages import Passage
from rlca.state import Records, Role
from rlca.units import compass_from_yaw

_CHATTER_GAP_S = 10.0
_CHATTER_LEAST = 4


@dataclass(frozen=True)
class Event:
    """One line of the timeline."""

    elapsed_s: float
    time_s: float
    kind: str
    """role, order, advice, guard, passed, danger, route, or the kind of a note."""
    text: str
    target_id: int = 0
    lead: str = ""
    """A line with a target is `lead`, her name and `text`."""


def timeline(book: Logbook, ranked: list[Passage]) -> list[Event]:
    """Every event of the run, in order."""
    entries, targets = book.entries(), by_target(book.sightings())
    if not len(entries):
        return []
    events = [event for each in ranked for event in _encounter(each, targets[each.id], entries)]
    events += _without_chatter(list(_decisions(book, entries, set(targets))))
    events += _work(book, entries)
    for note in book.notes:
        nearest = entries[np.abs(entries["time_s"] - note.time_s).argmin()]
        elapsed_s = np.clip(nearest["elapsed_s"] + note.time_s - nearest["time_s"], 0, entries["elapsed_s"][-1])
        events.append(
            Event(float(elapsed_s), note.time_s or entries["time_s"][0], note.kind, wording.printable(note.text))
        )
    steps_s = np.diff(entries["time_s"])
    for entry in np.flatnonzero((steps_s < 0) | (steps_s >= CLOCK_JUMP_S)).tolist():
        jump = f"{'back' if steps_s[entry] < 0 else 'forward'} by {wording.duration(abs(steps_s[entry]))}"
        events.append(_event(entries, entry + 1, "fault", f"the clock jumps {jump}"))
    return sorted(events, key=lambda event: event.elapsed_s)


def _event(entries: Records, entry: int, kind: str, text: str, target_id: int = 0) -> Event:
    return Event(float(entries["elapsed_s"][entry]), float(entries["time_s"][entry]), kind, text, target_id)


def _encounter(passage: Passage, rows: Records, entries: Records) -> Iterator[Event]:
    engaged = rows["role"] != Role.NONE
    for row in rows[engaged & (np.diff(rows["role"], prepend=Role.NONE) != 0)]:
        _, duty, doing = wording.ROLES[Role(row["role"])]
        text = f" {doing}: we {duty}"
        if 0 < row["tcpa_s"] < math.inf:
            text += f" (CPA {wording.distance(row['dcpa_m'])} in {wording.duration(row['tcpa_s'])})"
        yield _event(entries, row["entry"], "role", text, passage.id)
    for row in rows[engaged & rows["lost"] & np.diff(rows["lost"], prepend=False)]:
        yield _event(entries, row["entry"], "fault", " is lost, and is avoided on her last known course", passage.id)
    if passage.grade == "danger" or ((engaged.any() or passage.advice) and passage.is_measured):
        side = f" to {passage.side}" if passage.side else ""
        verb = "is" if passage.still_closing else "is closest,"
        text = f" {verb} {wording.distance(passage.closest_m)}{side}: {passage.verdict}"
        kind = {"good": "passed", "unknown": "info"}.get(passage.grade, "danger")
        yield Event(passage.closest_elapsed_s, passage.closest_s, kind, text, passage.id)


def _decisions(book: Logbook, entries: Records, target_ids: set[int]) -> Iterator[Event]:
    news, steered = [intent for intent in book.intents if intent.is_news], book.steered()
    for before, intent in zip([None, *news], news, strict=False):
        if before is not None and before.arrived and intent.arrived:
            continue
        if intent.arrived:
            yield _event(entries, intent.entry, "route", "arrived at the last waypoint")
            continue
        if before is not None and intent.waypoint > before.waypoint:
            text = f"waypoint {before.waypoint + 1} reached"
            if intent.given_up > before.waypoint:
                text = f"waypoint {intent.given_up} given up: the boat could not come near it"
            yield _event(entries, intent.entry, "route", text)
        if before is None or (intent.words, intent.target_id) != (before.words, before.target_id):
            kind = "advice" if not steered[intent.entry] else "guard" if intent.guarded else "order"
            lead, text = wording.serving(intent.words) if intent.target_id in target_ids else ("", intent.words)
            if "°" in text and math.isfinite(yaw_rad := entries["order_yaw_rad"][intent.entry]):
                text += f" (steer {round(compass_from_yaw(yaw_rad)) % 360:03d}°)"
            yield replace(_event(entries, intent.entry, kind, text, intent.target_id), lead=lead)


def _work(book: Logbook, entries: Records) -> Iterator[Event]:
    """Each change of task, each line and hold as it begins, and each gap as it is given up."""
    for (task, activity, _), run in itertools.groupby(
        book.progress.items(), lambda each: (each[1].task, each[1].activity, each[1].waypoint)
    ):
        entry, progress = next(run)
        if activity not in ("transit", "lead_in") or task in ("hold", "home"):
            yield _event(entries, entry, "route", progress.in_words())
    for moment, _, *ends in book.work.gaps:
        length = wording.distance(math.dist(ends[:2], ends[2:]))
        yield _event(entries, int(moment), "danger", f"{length} of a line is blocked, and is left as a gap")


def _without_chatter(events: list[Event]) -> Iterator[Event]:
    """A quick run of orders is told by its first, a count and its last. The chart still shows each one."""
    yield from (event for event in events if event.kind == "route")
    orders = [event for event in events if event.kind != "route"]
    breaks = np.flatnonzero(np.diff([event.elapsed_s for event in orders]) > _CHATTER_GAP_S) + 1
    for start, end in itertools.pairwise([0, *breaks, len(orders)]):
        run = orders[start:end]
        if len(run) < _CHATTER_LEAST:
            yield from run
            continue
        first, *between, last = run
        guarded = sum(event.kind == "guard" for event in between)
        text = f"{len(between)} quick changes of order" + (f", {guarded} by the guard" if guarded else "")
        yield from (
            first,
            replace(between[0], kind="guard" if guarded else first.kind, text=text, target_id=0, lead=""),
            last,
        )
