"""Judging the duties of a recorded run, by the scorer's own rules, on the tracker's estimates."""

import itertools
from collections.abc import Iterator

import numpy as np

from rlca.assessment.logbook import FAR_STRIDE, Logbook, by_target
from rlca.evaluation.duties import Judge, Leg, Owed, Ship
from rlca.evaluation.pilotage import has_room_along
from rlca.evaluation.reading import USUAL
from rlca.evaluation.sampling import samples_of
from rlca.state import Floats, Records, Role, Status

# A tracker's estimate wanders about a straight track by this much, and more at a radar's longer ranges.
_WANDER_M, _WANDER_SHARE = 10.0, 0.015
_LEAST_ENTRIES = 30
_LONGEST_GAP_S = 3.0


def judge_recorded(book: Logbook, *, in_fog: bool) -> dict[int, Owed]:
    """What was owed to each target, by id, while the helm steered along a route."""
    entries, targets, owed = book.entries(), by_target(book.sightings()), dict[int, Owed]()
    for first, end, route in _stretches(book, entries):
        own = entries[first:end]
        seen = [(key, ship) for key, rows in targets.items() for ship in _ships(rows, own, first)]
        samples, legs = samples_of(_track(own), smoothed=True), _legs(book, own, first, route)
        judge = Judge(samples, legs, [ship for _, ship in seen], USUAL, in_fog=in_fog)
        way = [own[["east_m", "north_m"]][0].item(), *((leg.goal.real, leg.goal.imag) for leg in legs)]
        for (key, ship), now in zip(seen, judge.owed(), strict=True):
            if now.duties and book.area and not has_room_along(way, book.area, ship.safe_distance_m):
                now = Owed(now.role, {}, "there was no sea room")
            before = owed.get(key, Owed(Role.NONE, {}, ""))
            duties = before.duties | {duty: held and before.duties.get(duty, True) for duty, held in now.duties.items()}
            unjudged = "" if duties else before.unjudged or now.unjudged
            owed[key] = Owed(before.role if before.duties else now.role, duties, unjudged)
    return owed


def _stretches(book: Logbook, entries: Records) -> Iterator[tuple[int, int, Floats]]:
    """Each unbroken run of entries in which the helm followed one route."""
    is_usable = book.steered() & np.isfinite(entries["east_m"] + entries["yaw_rad"]) & (entries["order_speed_mps"] >= 0)
    is_break = (np.diff(is_usable) != 0) | (np.abs(np.diff(entries["time_s"])) > _LONGEST_GAP_S)
    plans = book.plans()
    cuts = {0, len(entries), *(np.flatnonzero(is_break) + 1).tolist(), *(plan.entry for plan in plans)}
    for first, end in itertools.pairwise(sorted(cuts)):
        route = [None, *(plan.route for plan in plans if plan.entry <= first)][-1]
        if route is not None and end - first >= _LEAST_ENTRIES and entries["order_speed_mps"][first:end].max() > 0:
            yield from [(first, end, route)] * bool(is_usable[first])


def _track(own: Records) -> Floats:
    """As the rows of a track file."""
    speed_mps = np.hypot(own["v_east_mps"] - own["drift_east_mps"], own["v_north_mps"] - own["drift_north_mps"])
    times_s, heading_deg = own["elapsed_s"] - own["elapsed_s"][0], 90 - np.degrees(own["yaw_rad"])
    return np.column_stack([times_s, own["east_m"], own["north_m"], heading_deg, speed_mps])


def _legs(book: Logbook, own: Records, first: int, route: Floats) -> list[Leg]:
    """A leg's speed is the highest that was ordered on it."""
    turns = {max(each.entry - first, 0): each.waypoint for each in book.intents if each.entry < first + len(own)}
    starts = [next(group) for _, group in itertools.groupby(turns.items(), lambda turn: turn[1])]
    legs = []
    for (start, waypoint), (end, _) in itertools.pairwise([*starts, (len(own), 0)]):
        speed_mps = own["order_speed_mps"][start:end].max() or own["order_speed_mps"].max()
        goal = complex(*route[min(waypoint, len(route) - 1)])
        legs.append(Leg(float(own["elapsed_s"][start] - own["elapsed_s"][0]), goal, float(speed_mps)))
    return legs


def _ships(rows: Records, own: Records, first: int) -> Iterator[Ship]:
    """A target, once for each time that she was tracked without a break."""
    rows = rows[(rows["entry"] >= first) & (rows["entry"] < first + len(own)) & ~rows["lost"]]
    for part in np.split(rows, np.flatnonzero(np.diff(rows["entry"]) > FAR_STRIDE) + 1):
        if len(part) > 1 and np.isfinite(part["safe_distance_m"][-1]):
            boat = own[part["entry"] - first]
            times_s, places = (
                boat["elapsed_s"] - own["elapsed_s"][0],
                part["east_m"].astype(float) + 1j * part["north_m"],
            )
            ranges_m = np.abs(places - (boat["east_m"] + 1j * boat["north_m"]))
            kept = _corners(times_s, places, np.maximum(_WANDER_M, _WANDER_SHARE * ranges_m))
            fixes = np.column_stack([times_s[kept], places[kept].real, places[kept].imag])
            yield Ship(fixes, float(part["safe_distance_m"][-1]), bool(part["status"][-1] != Status.POWER))


def _corners(times_s: Floats, places: Records, tolerances_m: Floats) -> list[int]:
    """The few rows between which she ran straight at a steady speed (Douglas–Peucker, in time as well as space)."""
    kept, spans = [0], [(0, len(times_s) - 1)]
    while spans:
        start, end = spans.pop()
        span = slice(start, end + 1)
        errors = np.abs(places[span] - np.interp(times_s[span], times_s[[start, end]], places[[start, end]]))
        worst = start + int((errors / tolerances_m[span]).argmax())
        if errors[worst - start] > tolerances_m[worst]:
            spans += [(worst, end), (start, worst)]
        else:
            kept.append(end)
    return kept
