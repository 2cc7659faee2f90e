"""How each target was passed: our role, the closest point and a verdict."""

from __future__ import annotations

import math
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Literal

import numpy as np

from rlca import wording
from rlca.assessment.logbook import FAR_STRIDE, Logbook, by_target
from rlca.colregs.roles import UNDER_WAY_MPS
from rlca.state import Records, Role

if TYPE_CHECKING:
    from rlca.evaluation.duties import Owed
    from rlca.evaluation.scoring import TargetVerdict

Grade = Literal["good", "warning", "danger", "unknown"]
_NOWHERE = (math.nan, math.nan)
_MARKED_DISTANCES = 8.0
_LOOMING_S = 1200.0
_MADE_UP_MMSIS = range(200_000_000, 201_000_000)  # The simulator's. No country has this prefix.
FEATURED = 6
"""How many targets get a colour of their own and a line in the panels."""


@dataclass(frozen=True)
class Passage:
    """One target over the whole run. Distances are NaN where there was no own ship to measure from."""

    id: int
    label: str
    mmsi: int | None = None
    length_m: float = math.nan
    length_assumed: bool = False
    role: Role = Role.NONE
    safe_distance_m: float = math.nan
    advice: str = ""
    """The first decision that served this target, in words."""
    closest_m: float = math.nan
    closest_s: float = math.nan
    closest_elapsed_s: float = math.nan
    own_at_closest: tuple[float, float] = _NOWHERE
    target_at_closest: tuple[float, float] = _NOWHERE
    side: str = ""
    is_under_way: bool = False
    still_closing: bool = False
    """She was nearest when last seen, so her closest point is unknown."""
    on_collision_course: bool = False
    """She was still closing, and soon to pass too close."""
    duties: dict[str, bool] = field(default_factory=dict)
    unjudged: str = ""

    @property
    def is_measured(self) -> bool:
        return math.isfinite(self.closest_m / self.safe_distance_m)

    @property
    def broken_rules(self) -> list[str]:
        return [duty for duty, held in self.duties.items() if not held]

    @property
    def grade(self) -> Grade:
        if self.closest_m < self.safe_distance_m:
            return "danger"
        if self.broken_rules or self.on_collision_course:
            return "warning"
        return "good" if self.is_measured and not self.still_closing else "unknown"

    @property
    def verdict(self) -> str:
        if not self.is_measured:
            return "not judged"
        words = f"too close{' for the assumed length' * self.length_assumed}" if self.grade == "danger" else "clear"
        if words == "clear" and self.still_closing:
            words = (
                "on a collision course when last seen" if self.on_collision_course else "still closing when last seen"
            )
        return wording.fault_words(words, *self.broken_rules)

    @property
    def role_words(self) -> str:
        """The boat may act for a target before any rule gives her a role."""
        return "no role: keep clear" if self.advice and self.role is Role.NONE else wording.role_words(self.role)

    @property
    def duty_words(self) -> str:
        held = wording.rule_words(*(duty for duty, held in self.duties.items() if held))
        return f"{held} held" if held else f"not judged: {self.unjudged}" if self.unjudged else ""


def passages(book: Logbook) -> list[Passage]:
    """Every target: any that came too close first, and then the nearest first."""
    entries, targets = book.entries(), by_target(book.sightings())
    labels = wording.labels({key: bool(rows["ghost"].any()) for key, rows in targets.items()}, book.identities)
    # Of those that served her, the first that ordered something new; failing that, the first.
    weakest_first = sorted(book.intents, key=lambda each: (each.is_news, "watch" not in each.words, -each.entry))
    advice = {each.target_id: "guard: " * each.guarded + each.words for each in weakest_first}
    found = {}
    for key, rows in targets.items():
        identity = book.identities.get(key)
        mmsi = identity and identity.mmsi
        known = Passage(
            key,
            labels[key],
            None if book.verdict and mmsi and mmsi in _MADE_UP_MMSIS else mmsi,
            float(rows["length_m"][-1]),
            bool(identity and identity.length_assumed),
            advice=advice.get(key, ""),
        )
        found[key] = _measured(known, entries, rows)
    for key, owed in (book.owed or {}).items():
        found[key] = _with_duties(found[key], owed)
    unmatched = dict(targets)
    for judged in sorted(book.verdict.targets if book.verdict else [], key=lambda judged: judged.closest_m):
        track_id = _track_of(judged, entries, unmatched)
        if track_id is not None and math.isfinite(judged.closest_m):
            del unmatched[track_id]
            found[track_id] = _with_duties(_as_judged(found[track_id], judged, entries), judged)
    if book.area and book.area.chart:
        found = {key: replace(each, unjudged="on a chart" * bool(each.unjudged)) for key, each in found.items()}
    return sorted(
        found.values(), key=lambda each: (each.grade != "danger", each.closest_m if each.is_measured else math.inf)
    )


def featured(ranked: list[Passage]) -> list[Passage]:
    """The few targets that a reader should look at first: those that mattered to the boat, then the nearest."""
    measured = [each for each in ranked if each.is_measured]
    chosen = {each.id for each in sorted(measured[1:], key=_is_bystander)[: FEATURED - 1]}
    return measured[:1] + [each for each in measured[1:] if each.id in chosen]


def is_marked(passage: Passage) -> bool:
    """Whether her closest point is worth a mark on the chart."""
    is_near = passage.closest_m < _MARKED_DISTANCES * passage.safe_distance_m and not passage.still_closing
    return passage.grade in ("danger", "warning") or (is_near and passage.is_under_way)


def _is_bystander(passage: Passage) -> bool:
    return (
        passage.grade not in ("danger", "warning")
        and passage.role in (Role.NONE, Role.STATIONARY)
        and not passage.advice
    )


def _with_duties(passage: Passage, owed: Owed | TargetVerdict) -> Passage:
    return replace(passage, role=owed.role if owed.duties else passage.role, duties=owed.duties, unjudged=owed.unjudged)


def _measured(passage: Passage, entries: Records, rows: Records) -> Passage:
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
    last = seen[-1]
    still_closing = bool(
        last["tcpa_s"] > 0 and abs(offset[-1]) <= 1.02 * abs(closest[at]) and abs(offset[0]) > 1.05 * abs(offset[-1])
    )
    return replace(
        passage,
        is_under_way=math.hypot(seen["v_east_mps"][at], seen["v_north_mps"][at]) >= UNDER_WAY_MPS,
        still_closing=still_closing,
        on_collision_course=still_closing
        and bool(last["dcpa_m"] < last["safe_distance_m"] and last["tcpa_s"] < _LOOMING_S),
        role=Role(roles[0]) if len(roles) else Role.NONE,
        safe_distance_m=_owed_m(seen, offset, float(abs(closest[at]))),
        closest_m=float(abs(closest[at])),
        closest_s=float(own["time_s"][at] + elapsed_s - own["elapsed_s"][at]),
        closest_elapsed_s=elapsed_s,
        own_at_closest=(east_m, north_m),
        target_at_closest=(east_m + float(closest[at].real), north_m + float(closest[at].imag)),
        side="port" if to_port > 0 else "starboard" if to_port < 0 else "",
    )


def _owed_m(seen: Records, offset: Records, closest_m: float) -> float:
    """The safe distance. It is kept from a line, along a tow or a hull in confined water, and where the boat came too
    near that, it is scaled up to be compared with `closest_m`, which is to her centre."""
    # Her length may only be learned after the closest point; until then it is a cautious guess.
    safe_m = float(seen["safe_distance_m"][-1])
    bow, long = (np.nan_to_num(seen[f"{part}_east_m"] + 1j * seen[f"{part}_north_m"]) for part in ("bow", "long"))
    if not long.any():
        return safe_m
    share = np.clip(-((offset + bow) * long.conj()).real / np.maximum(np.abs(long) ** 2, 1e-9), 0, 1)
    margins = np.abs(offset + bow + share * long) / seen["safe_distance_m"]
    margin = float(margins[seen["length_m"] == seen["length_m"][-1]].min())
    return closest_m / max(margin, 0.1) if margin < 1 else min(safe_m, closest_m)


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
    )
