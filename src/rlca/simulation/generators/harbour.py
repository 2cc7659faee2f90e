"""A made-up harbour: moored and drifting craft, ferries on bending tracks, and ships that come and go."""

from random import Random

from rlca.simulation.generators.traffic import Fields, Mover, assemble, clearance_m, draw_own, scatter
from rlca.simulation.plane import fix, towards
from rlca.simulation.scenario import time_limit_s

Fixes = list[tuple[float, complex]]

_HISTORY_S = 120  # Tracks reach back before the start, for trackers that are already listening.


def harbour(rng: Random) -> Fields:
    """A crossing of 1.5 to 3 km among 8 to 40 vessels, of which a few are set to meet the boat."""
    own = draw_own(rng)
    duration_s = rng.uniform(1500, 3000) / own.speed_mps
    goal, end_s = own.at(duration_s), time_limit_s(duration_s)
    count = rng.randint(8, 40)
    meeting_share = rng.uniform(2, 6) / count

    def draw() -> Fields | None:
        time_s = duration_s * rng.uniform(0.2, 0.9)
        meets = rng.random() < meeting_share
        if rng.random() < (0.15 if meets else 0.5):
            length_m = rng.choice((8, 10, 12, 15, 20, 25, 30, 45, 90, 180))
            point = own.at(time_s) + scatter(rng, clearance_m(length_m) if meets else 1200)
            fixes = _lying(rng, point, end_s)
        else:
            length_m, fixes = draw_under_way(rng, own.at(time_s), time_s, 0 if meets else 1200, end_s)
        if not is_fair(fixes, own, clearance_m(length_m), goal, duration_s):
            return None
        return {"length_m": length_m, "track": [fix(*row) for row in fixes]}

    return assemble(own, [goal], count, draw)


def draw_under_way(rng: Random, near: complex, time_s: float, scatter_m: float, end_s: float) -> tuple[int, Fixes]:
    """The length and track of a vessel that is about `scatter_m` from `near` at `time_s`. With 0, she is too close."""
    length_m, slowest_mps, fastest_mps = rng.choices(
        (
            (rng.randint(20, 50), 7, 15),  # Fast ferry.
            (rng.randint(7, 18), 2, 13),  # Pleasure craft or launch.
            (rng.randint(20, 40), 2, 5),  # Tug.
            (rng.randint(60, 100), 4, 9),  # Car ferry or coaster.
            (rng.randint(120, 300), 3, 7),  # Deep-sea ship.
        ),
        weights=(35, 30, 20, 11, 4),
    )[0]
    point = near + scatter(rng, scatter_m or 0.7 * clearance_m(length_m))
    return length_m, _under_way(rng, point, time_s, rng.uniform(slowest_mps, fastest_mps), length_m, end_s)


def is_fair(fixes: Fixes, own: Mover, distance_m: float, goal: complex, duration_s: float) -> bool:
    """Whether the boat has room at the start, warning of a ship that appears, and a goal left free."""
    seen_s = max(0.0, fixes[0][0])
    if any(abs(position_at(fixes, seen_s + s) - own.at(seen_s + s)) < 3 * distance_m + 60 for s in (0, 10, 20, 30)):
        return False
    if seen_s and abs(fixes[0][1] - own.at(seen_s)) < 3 * distance_m + 400:
        return False
    return sum(abs(position_at(fixes, duration_s * share) - goal) < 2 * distance_m for share in (1.0, 1.2, 1.5)) < 2


def position_at(fixes: Fixes, time_s: float) -> complex:
    """The position at a time, or at the nearer end of the track."""
    before_s, before = fixes[0]
    for after_s, after in fixes[1:]:
        if time_s <= after_s:
            return before + (after - before) * max(0.0, time_s - before_s) / (after_s - before_s)
        before_s, before = after_s, after
    return before


def _lying(rng: Random, point: complex, end_s: float) -> Fixes:
    """Moored and swinging a little, or drifting."""
    drift = towards(rng.uniform(0, 360), rng.uniform(0.1, 0.7)) if rng.random() < 0.3 else 0j
    times_s = range(-_HISTORY_S, int(end_s) + 360, 360)
    return [(time_s, point + drift * time_s + scatter(rng, 3)) for time_s in times_s]


def _under_way(rng: Random, point: complex, time_s: float, speed_mps: float, length_m: float, end_s: float) -> Fixes:
    """A track through `point` at `time_s` that bends and changes speed. Some begin late, end early or berth."""
    course_deg, bend_deg = rng.uniform(0, 360), rng.choice((3, 10, 25)) * min(1.0, 60 / length_m)
    first_s = time_s - rng.uniform(70, 250) if rng.random() < 0.25 else -_HISTORY_S
    last_s = time_s + rng.uniform(40, 300) if rng.random() < 0.25 else end_s

    def wander(direction: int, until_s: float) -> Fixes:
        fixes: Fixes = []
        now_s, here, heading_deg, pace, rate_deg = round(time_s), point, course_deg, 1.0, 0.0
        berth_s = rng.uniform(60, 400) if rng.random() < 0.2 else end_s + _HISTORY_S
        while (until_s - now_s) * direction > 0:
            step_s = direction * rng.randint(30, 90)
            now_s, here = now_s + step_s, here + towards(heading_deg, speed_mps * pace * step_s)
            fixes.append((now_s, here))
            rate_deg = 0.5 * rate_deg + rng.gauss(0, bend_deg)
            heading_deg += rate_deg
            pace = pace * 0.3 if abs(now_s - time_s) > berth_s else min(1.2, max(0.4, pace + rng.gauss(0, 0.12)))
        return fixes

    return [*reversed(wander(-1, first_s)), (round(time_s), point), *wander(1, last_s)]
