"""Judging the work of a mission from the true track: its lines, its holds and its waypoints."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from rlca.simulation.scenario import ARRIVAL_RADIUS_M, Scenario
from rlca.state import Floats, Records

LINE_M = 5.0
"""How near to keep to a line that does not say."""
FIX_ERROR_M = 3.0
"""The boat cannot know of this much more."""
LEAST_GAP_M = 5.0

_MISSED_M = 2 * ARRIVAL_RADIUS_M
_STATION_M, _HELD_SHARE = 60.0, 0.9


class LineVerdict(NamedTuple):
    """The line to waypoint `number`, from 1. Gaps are metres along it."""

    number: int
    length_m: float
    gaps: list[tuple[float, float]]

    @property
    def covered_m(self) -> float:
        return self.length_m - sum(to_m - from_m for from_m, to_m in self.gaps)


def has_work(scenario: Scenario) -> bool:
    return not all(leg.is_plain for leg in scenario.route)


def judge_lines(scenario: Scenario, track: Floats, within_m: float | None = None) -> list[LineVerdict]:
    """What of each line the boat did not run `within_m` of, in either direction and at any time."""
    verdicts, positions = [], track[:, 1] + 1j * track[:, 2]
    for number, (leg, (start, end)) in enumerate(zip(scenario.route, pairwise(_corners(scenario)), strict=True), 1):
        if not leg.line or not (length_m := abs(end - start)):
            continue
        places = (positions - start) * length_m / (end - start)
        is_on = np.abs(places.imag) <= (within_m or (leg.radius_m or LINE_M) + FIX_ERROR_M)
        steps = np.flatnonzero(is_on[:-1] & is_on[1:])
        spans = np.sort(np.clip([places.real[steps], places.real[steps + 1]], 0.0, length_m), axis=0)
        from_m, to_m = spans[:, spans[0].argsort()]
        reached_m, next_m = np.append(0.0, np.maximum.accumulate(to_m)), np.append(from_m, length_m)
        gaps = np.column_stack([reached_m, next_m])[next_m > reached_m]
        verdicts.append(LineVerdict(number, length_m, [(low_m, high_m) for low_m, high_m in gaps.tolist()]))
    return verdicts


def mission_faults(scenario: Scenario, track: Floats, lines: list[LineVerdict]) -> dict[str, bool]:
    """In place of the faults of a plain route. The ends of a line are judged with the line."""
    route, positions, times_s = scenario.route, track[:, 1] + 1j * track[:, 2], track[:, 0]
    reached, missed, left_early = 0, False, False
    for row, (leg, corner) in enumerate(zip(route, _corners(scenario)[1:], strict=True)):
        ranges_m = np.abs(positions[reached:] - corner)
        near: Records = np.flatnonzero(ranges_m <= max(_MISSED_M, (leg.radius_m or 0.0) + ARRIVAL_RADIUS_M))
        is_of_a_line = leg.line or (not leg.hold_s and row + 1 < len(route) and route[row + 1].line)
        missed |= not (len(near) or is_of_a_line)
        if len(near) and leg.hold_s:
            # She may stand aside in between, so the hold lasts from her first visit to her last.
            there_s = times_s[reached:][ranges_m <= max(_STATION_M, ranges_m[near[0]])]
            left_early |= there_s[-1] - there_s[0] < _HELD_SHARE * leg.hold_s
        reached += int(near[0]) if len(near) and not is_of_a_line else 0
    last = route[-1]
    end_m = math.inf if last.line else max(last.radius_m or 0.0, ARRIVAL_RADIUS_M) + FIX_ERROR_M
    is_out_of_time = times_s[-1] + 1.0 > scenario.time_limit_s
    arrived = not is_out_of_time and abs(positions[-1] - corner) <= (max(end_m, _STATION_M) if last.hold_s else end_m)
    return {
        "not_arrived": not arrived,
        "missed_a_waypoint": bool(arrived and missed),
        "left_a_gap": any(to_m - from_m > LEAST_GAP_M for line in lines for from_m, to_m in line.gaps),
        "left_the_station": bool(left_early),
    }


def is_done(scenario: Scenario, track: Floats) -> bool:
    """Whether a voyage so far has done all of the work, and is at its end."""
    is_at_end = abs(complex(*track[-1, 1:3]) - _corners(scenario)[-1]) <= ARRIVAL_RADIUS_M
    return is_at_end and not any(mission_faults(scenario, track, judge_lines(scenario, track)).values())


def coverage_in_words(lines: Sequence[LineVerdict]) -> str:
    share = sum(line.covered_m for line in lines) / sum(line.length_m for line in lines)
    gaps = [
        f"{from_m:.0f} to {to_m:.0f} m along the line to waypoint {line.number}"
        for line in lines
        for from_m, to_m in line.gaps
        if to_m - from_m > LEAST_GAP_M
    ]
    listed = "; ".join(gaps[:5]) + f"; and {len(gaps) - 5} more" * (len(gaps) > 5)
    return f"Lines: {len(lines)}, {math.floor(1000 * share + 1e-6) / 10:g}% covered. Gaps: {listed or 'none'}."


def _corners(scenario: Scenario) -> list[complex]:
    return [complex(each.east_m, each.north_m) for each in (scenario.own, *scenario.route)]
