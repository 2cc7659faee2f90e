"""How each target was passed: our role, the closest point and a verdict."""

from __future__ import annotations

import csv
import io
import math
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal

import numpy as np

from rlca import wording
from rlca.assessment.logbook import FAR_STRIDE, Logbook, by_target
from rlca.state import Records, Role

if TYPE_CHECKING:
    from rlca.evaluation.scoring import TargetVerdict

Grade = Literal["good", "warning", "danger", "unknown"]
_NOWHERE = (math.nan, math.nan)
FEATURED = 6
"""How many targets get a colour of their own and a line in the panels."""


@dataclass(frozen=True)
class Passage:
    """One target over the whole run. Distances are NaN where there was no own ship to measure from."""

    id: int
    label: str
    mmsi: int | None
    role: Role
    safe_distance_m: float
    advice: str
    """The first decision that served this target, in words."""
    closest_m: float = math.nan
    closest_s: float = math.nan
    closest_elapsed_s: float = math.nan
    own_at_closest: tuple[float, float] = _NOWHERE
    target_at_closest: tuple[float, float] = _NOWHERE
    side: str = ""
    broken_rules: tuple[str, ...] = ()

    @property
    def margin(self) -> float:
        """The closest distance, in safe distances."""
        ratio = self.closest_m / self.safe_distance_m
        return ratio if math.isfinite(ratio) else math.inf

    @property
    def grade(self) -> Grade:
        if math.isinf(self.margin):
            return "unknown"
        return "danger" if self.margin < 1 else "warning" if self.broken_rules else "good"

    @property
    def verdict(self) -> str:
        if self.grade == "unknown":
            return "not judged"
        return wording.fault_words("too_close" if self.margin < 1 else "clear", *self.broken_rules)


def passages(book: Logbook) -> list[Passage]:
    """Every target: the nearest first, in safe distances."""
    entries, targets = book.entries(), by_target(book.sightings())
    # Of those that served her, the first that ordered something new; failing that, the first.
    weakest_first = sorted(book.intents, key=lambda each: (each.is_news, "watch" not in each.words, -each.entry))
    advice = {each.target_id: "guard: " * each.guarded + each.words for each in weakest_first}
    found = {key: _passage(book, entries, rows, advice.get(key, "")) for key, rows in targets.items()}
    unmatched = dict(targets)
    for judged in sorted(book.verdict.targets if book.verdict else [], key=lambda judged: judged.closest_m):
        key = _track_of(judged, entries, unmatched)
        if key is not None and math.isfinite(judged.closest_m):
            del unmatched[key]
            found[key] = _as_judged(found[key], judged, entries)
    return sorted(found.values(), key=lambda each: each.margin)


def featured(ranked: list[Passage]) -> list[Passage]:
    """The few targets that a reader should look at first."""
    return [each for each in ranked if each.grade != "unknown"][:FEATURED]


def _passage(book: Logbook, entries: Records, rows: Records, advice: str) -> Passage:
    key = int(rows["id"][0])
    identity = book.identities.get(key)
    passage = Passage(
        id=key,
        label=wording.label(key, identity, bool(rows["ghost"].any())),
        mmsi=identity.mmsi if identity is not None else None,
        role=Role.NONE,
        safe_distance_m=math.nan,
        advice=advice,
    )
    own = entries[rows["entry"]]
    # Where a lost target might have been is no evidence of how close she came.
    usable = np.flatnonzero(np.isfinite(own["east_m"] + rows["east_m"]) & ~rows["lost"])
    if not len(usable):
        return passage
    own, seen = own[usable], rows[usable]
    offset = (seen["east_m"] - own["east_m"]) + 1j * (seen["north_m"] - own["north_m"])
    # The closest point mostly lies between two sightings, on the straight line that joins them.
    leg = np.append(np.diff(offset) * (np.diff(usable) == 1) * (np.diff(own["elapsed_s"]) <= FAR_STRIDE + 1), 0)
    along = np.clip(-(offset * leg.conj()).real / np.maximum(np.abs(leg) ** 2, 1e-9), 0, 1)
    closest = offset + along * leg
    at = int(np.abs(closest).argmin())

    def then(name: str) -> float:
        return float(own[name][at] + along[at] * (own[name][min(at + 1, len(own) - 1)] - own[name][at]))

    elapsed_s, east_m, north_m = then("elapsed_s"), then("east_m"), then("north_m")
    to_port = (closest[at] * np.exp(-1j * own["yaw_rad"][at])).imag
    roles = rows["role"][rows["role"] != Role.NONE]
    return replace(
        passage,
        role=Role(roles[0]) if len(roles) else Role.NONE,
        # Her length may only be learned after the closest point; until then it is a cautious guess.
        safe_distance_m=float(seen["safe_distance_m"][-1]),
        closest_m=float(abs(closest[at])),
        closest_s=float(own["time_s"][at] + elapsed_s - own["elapsed_s"][at]),
        closest_elapsed_s=elapsed_s,
        own_at_closest=(east_m, north_m),
        target_at_closest=(east_m + float(closest[at].real), north_m + float(closest[at].imag)),
        side="port" if to_port > 0 else "starboard" if to_port < 0 else "",
    )


def _track_of(judged: TargetVerdict, entries: Records, targets: dict[int, Records]) -> int | None:
    """The track nearest to where a scenario's target truly was at her closest point."""
    best_key, best_m = None, max(judged.closest_m, judged.safe_distance_m)
    for key, rows in targets.items():
        times_s = entries["time_s"][rows["entry"]]
        if times_s[0] - 2 <= judged.closest_s <= times_s[-1] + 2:
            place = [np.interp(judged.closest_s, times_s, rows[name]) for name in ("east_m", "north_m")]
            if (miss_m := math.dist(place, (judged.east_m, judged.north_m))) < best_m:
                best_key, best_m = key, miss_m
    return best_key


def _as_judged(passage: Passage, judged: TargetVerdict, entries: Records) -> Passage:
    def then(name: str) -> float:
        return float(np.interp(judged.closest_s, entries["time_s"], entries[name]))

    return replace(
        passage,
        closest_m=judged.closest_m,
        closest_s=judged.closest_s,
        closest_elapsed_s=then("elapsed_s"),
        own_at_closest=(then("east_m"), then("north_m")),
        target_at_closest=(judged.east_m, judged.north_m),
        safe_distance_m=judged.safe_distance_m,
        broken_rules=tuple(name for name, held in judged.duties.items() if not held),
    )


def outcome(book: Logbook, ranked: list[Passage]) -> tuple[str, Grade]:
    """The whole run in a few words, and how good that is."""
    if book.verdict is not None:
        faults = book.verdict.faults
        if not faults:
            return f"clean: arrived, clear of all{', every duty held' if book.verdict.duties else ''}", "good"
        return wording.fault_words(*faults), "danger" if "too_close" in faults else "warning"
    if too_close := sum(each.grade == "danger" for each in ranked):
        return f"{too_close} target{'s' * (too_close > 1)} inside the safe distance", "danger"
    if any(each.grade == "good" for each in ranked):
        return "clear of all targets", "good"
    return "no own ship to judge from" if ranked else "no targets", "unknown"


def print_passages(book: Logbook, most: int = 20) -> None:
    """Print a line for each of the `most` important targets, then the outcome."""
    ranked = passages(book)
    table = [("Target", "Role", "Closest", "At", "Safe", "Verdict")]
    for each in ranked[:most]:
        closest, safe = wording.distance(each.closest_m), wording.distance(each.safe_distance_m)
        at = wording.clock(each.closest_s, book.utc)
        table.append((each.label, wording.role_words(each.role), closest, at, safe, each.verdict))
    if ranked:
        print(wording.table(table, "<<>>><"))
    if len(ranked) > most:
        print(f"and {len(ranked) - most} more targets, listed in the report")
    print(f"Result: {outcome(book, ranked)[0]}")


def passages_csv(ranked: list[Passage]) -> str:
    """The passages as CSV that is safe to open in a spreadsheet."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["target", "mmsi", "role", "closest_m", "closest_time_s", "safe_distance_m", "side", "verdict"])
    for each in ranked:
        figures = (each.closest_m, each.closest_s, each.safe_distance_m)
        numbers = [f"{figure:.1f}" if math.isfinite(figure) else "" for figure in figures]
        writer.writerow(
            [wording.cell(each.label), each.mmsi, each.role.name.lower(), *numbers, each.side, each.verdict]
        )
    return text.getvalue()
