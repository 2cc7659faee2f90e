"""A run's verdicts in words: one table and one outcome for the page, the CSV file and the terminal."""

import csv
import io
import math
from collections import Counter
from datetime import UTC, datetime

from rlca import wording
from rlca.assessment.logbook import Logbook
from rlca.assessment.passages import Grade, Passage, passages
from rlca.simulation.scenario import ARRIVAL_RADIUS_M

FIGURES = ("Length", "Closest", "At", "Safe distance")
"""The columns that are set to the right."""
_LAST_MOMENT_S = 2.0
_PRINTED = ("Target", "Our role", "Closest", "At", "Safe distance", "Verdict", "Duties")


def columns(book: Logbook, passage: Passage) -> dict[str, str]:
    """One row of the table, by heading."""
    return {
        "Target": passage.label,
        "MMSI": f"{passage.mmsi:09d}" if passage.mmsi else "",
        "Length": wording.distance(passage.length_m) + " assumed" * passage.length_assumed,
        "Our role": passage.role_words,
        "Closest": wording.distance(passage.closest_m),
        "At": wording.clock(passage.closest_s, book.utc),
        "Side": passage.side,
        "Safe distance": wording.distance(passage.safe_distance_m),
        "Verdict": passage.verdict,
        **({"Duties": passage.duty_words} if _has_duties(book) else {}),
        "First advice" if book.advisory else "First order": passage.advice,
    }


def headings(book: Logbook) -> list[str]:
    return list(columns(book, Passage(0, "")))


def outcome(book: Logbook, ranked: list[Passage]) -> tuple[str, Grade]:
    """The whole run in a few words, and how good that is."""
    if book.verdict is not None:
        faults = book.verdict.faults
        if not faults:
            return "clean: arrived, clear of all", "good"
        return wording.fault_words(*faults), "danger" if {"too_close", "aground"}.intersection(faults) else "warning"
    too_close = sum(each.grade == "danger" for each in ranked)
    looming = sum(each.on_collision_course for each in ranked)
    words = [
        f"{wording.count(too_close, 'target')} inside the safe distance" * bool(too_close),
        _unfinished(book),
        wording.fault_words(*(rule for each in ranked for rule in each.broken_rules)),
        f"{wording.count(looming, 'target')} on a collision course when last seen" * bool(looming),
    ]
    if any(words):
        return ", ".join(filter(None, words)), "danger" if too_close else "warning"
    if any(each.is_measured for each in ranked):
        return "arrived, clear of all" if _has_arrived(book) else "no target inside the safe distance", "good"
    if _has_arrived(book):
        return "arrived, no targets", "good"
    return "no own ship to judge from" if ranked else "no targets", "unknown"


def duties_judged(book: Logbook, ranked: list[Passage]) -> str:
    """How much of the boat's conduct the outcome covers, and what it leaves out."""
    if not _has_duties(book):
        return "Duties were not judged: RLCA followed no route here."
    if book.area and book.area.chart:
        judged = "distances, grounding and Rules 9 and 10" if book.verdict else "distances"
        return f"On a chart, only {judged} are judged: the shore may force any turn."
    if book.verdict is None:
        held, left = [held for each in ranked for held in each.duties.values()], [each.unjudged for each in ranked]
    else:
        held, left = [held for _, held in book.verdict.duties], [each.unjudged for each in book.verdict.targets]
    sentences = [f"Duties held: {sum(held)} of {len(held)} judged." if held else "No duty was judged."]
    for reason, count in Counter(filter(None, left)).most_common():
        sentences.append(f"Not judged for {wording.count(count, 'target')}: {reason}.")
    if book.verdict is None and not book.steered().all():
        sentences.append("Duties are judged only while the helm was engaged.")
    return " ".join(sentences)


def _has_duties(book: Logbook) -> bool:
    return book.verdict is not None or book.owed is not None


def _has_arrived(book: Logbook) -> bool:
    intents = [each for each in book.intents if each.entry >= book.plans()[-1].entry and not book.advisory]
    if any(each.arrived for each in intents):
        return True
    if book.route is None or not intents or intents[-1].waypoint != len(book.route) - 1 or book.work.gaps:
        return False
    # A simulation ends at the arrival radius, a moment before the boat would say so herself.
    last = book.entries()[-1]
    run_m = _LAST_MOMENT_S * math.hypot(last["v_east_mps"], last["v_north_mps"])
    return math.dist((last["east_m"], last["north_m"]), book.route[-1]) <= ARRIVAL_RADIUS_M + run_m


def _unfinished(book: Logbook) -> str:
    """What is wrong with how a recorded route ended."""
    if book.advisory or book.route is None or not book.intents:
        return ""
    if not _has_arrived(book):
        return "not arrived" if book.steered().any() else "never engaged"
    left = "missed a waypoint" * any(each.given_up for each in book.intents), "left a gap" * bool(book.work.gaps)
    return ", ".join(filter(None, left))


def print_verdicts(book: Logbook, most: int = 20) -> None:
    """Print a line for each of the `most` important targets, then the outcome."""
    ranked = passages(book)
    if ranked:
        names = [name for name in headings(book) if name in _PRINTED]
        rows = [[row[name] or "–" for name in names] for row in (columns(book, each) for each in ranked[:most])]
        print(wording.table([names, *rows], "".join(">" if name in FIGURES else "<" for name in names)))
    if len(ranked) > most:
        print(f"and {len(ranked) - most} more targets, listed in the report")
    print_outcome(book, ranked)


def print_outcome(book: Logbook, ranked: list[Passage]) -> None:
    print(f"{duties_judged(book, ranked)}\nResult: {outcome(book, ranked)[0]}")


def verdicts_csv(book: Logbook, ranked: list[Passage]) -> str:
    """The page's table, then its distances as plain numbers and any date. It is safe to open in a spreadsheet."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow([*headings(book), "closest_m", "safe_distance_m", *["date_utc"] * book.utc])
    for each in ranked:
        numbers = [f"{m:.1f}" if math.isfinite(m) else "" for m in (each.closest_m, each.safe_distance_m)]
        if book.utc:
            numbers.append(f"{datetime.fromtimestamp(round(each.closest_s), UTC):%Y-%m-%d}" if each.is_measured else "")
        writer.writerow([*map(wording.cell, columns(book, each).values()), *numbers])
    return text.getvalue()
