"""Turning the many short steps of a search into a few long legs, one small change at a time."""

import math

from rlca.compiled import kernel
from rlca.geometry import clamp, norm
from rlca.navigation.route_cost import corner_cost, leg_cost
from rlca.navigation.shore import Shores, clearance_at
from rlca.state import Floats, Record, layout

MOST_POINTS = 1 << 15

LINE = layout("", points=("f8", (MOST_POINTS, 2)), trial=("f8", (6, 2)), count="i8")
"""A polyline. `trial` is scratch, for a few points with a change made to them."""

_MISSES = 3
_LEAST_GAIN_M = 0.3


@kernel
def straighten(line: Record, terms: Record, shores: Shores, first: int) -> None:
    """Join a point to the farthest one that it pays to go straight to."""
    points, reached, misses, cost, tried = line.points, first + 1, 0, 0.0, first + 1
    for last in range(first + 1, line.count):
        cost += _leg(terms, shores, points, last - 1, last, math.inf)
        if last - first > 1.3 * (tried - first) or last == line.count - 1:
            tried, is_better = last, _leg(terms, shores, points, first, last, cost + 1.0) < math.inf
            reached, misses = (last, 0) if is_better else (reached, misses + 1)
            if misses == _MISSES:
                break
    _splice(line, first, reached, 0)


@kernel
def improve(line: Record, terms: Record, shores: Shores, index: int) -> int:
    """Drop a corner, merge it with the next, or move it and perhaps cut it off. Returns the next to look at."""
    points, trial = line.points, line.trial
    if index + 2 < line.count and _merges(line, terms, shores, index):
        return index
    trial[2, 0], trial[2, 1] = points[index, 0], points[index, 1]
    cost = _trial_cost(line, terms, shores, index - 1, index + 1, 1, math.inf)
    if _trial_cost(line, terms, shores, index - 1, index + 1, 0, cost) < math.inf:
        _splice(line, index - 1, index + 1, 0)
        return index
    cost = _move(line, terms, shores, index, cost)
    ax, ay, before_m = towards(points, index, index - 1)
    bx, by, after_m = towards(points, index, index + 1)
    cut_m = 0.7 * min(before_m, after_m)
    while cut_m > terms.least_m and line.count < MOST_POINTS:
        trial[2, 0], trial[2, 1] = points[index, 0] + ax * cut_m, points[index, 1] + ay * cut_m
        trial[3, 0], trial[3, 1] = points[index, 0] + bx * cut_m, points[index, 1] + by * cut_m
        if _trial_cost(line, terms, shores, index - 1, index + 1, 2, cost - _LEAST_GAIN_M) < math.inf:
            _splice(line, index - 1, index + 1, 2)
            return index + 2
        cut_m *= 0.4
    return index + 1


@kernel
def _move(line: Record, terms: Record, shores: Shores, index: int, cost: float) -> float:
    """Move a corner by ever smaller steps: across the turn, and along each leg, which keeps that leg's heading."""
    points, trial = line.points, line.trial
    step_m = 0.3 * min(towards(points, index, index - 1)[2], towards(points, index, index + 1)[2])
    finest_m = clamp(0.06 * clearance_at(shores, terms.water, points[index, 0], points[index, 1]), 1.0, 8.0)
    step_m = max(step_m, 4.0 * finest_m)
    for _ in range(24):
        ax, ay, _ = towards(points, index, index - 1)
        bx, by, _ = towards(points, index, index + 1)
        chord = norm(bx - ax, by - ay) + 1e-9
        has_moved = False
        for x, y in ((ay - by) / chord, (bx - ax) / chord), (ax, ay), (bx, by):
            for signed_m in step_m, -step_m:
                trial[2, 0], trial[2, 1] = points[index, 0] + x * signed_m, points[index, 1] + y * signed_m
                moved = _trial_cost(line, terms, shores, index - 1, index + 1, 1, cost - _LEAST_GAIN_M)
                if moved < math.inf:
                    cost, points[index, 0], points[index, 1], has_moved = moved, trial[2, 0], trial[2, 1], True
                    break
        step_m *= 1.0 if has_moved else 0.35
        if step_m < finest_m:
            break
    return cost


@kernel
def _merges(line: Record, terms: Record, shores: Shores, index: int) -> bool:
    """Put one corner, where the outer legs meet, in place of two, if that pays."""
    points, trial = line.points, line.trial
    ax, ay, _ = towards(points, index - 1, index)
    bx, by, _ = towards(points, index + 2, index + 1)
    x, y, apart_m = towards(points, index, index + 1)
    on_m = apart_m * (x * by - y * bx) / (ax * by - ay * bx + 1e-12)
    if not 0.0 < on_m < 2.0 * apart_m:
        return False
    for offset in range(2):
        trial[2 + offset, 0], trial[2 + offset, 1] = points[index + offset, 0], points[index + offset, 1]
    cost = _trial_cost(line, terms, shores, index - 1, index + 2, 2, math.inf)
    trial[2, 0], trial[2, 1] = points[index, 0] + ax * on_m, points[index, 1] + ay * on_m
    is_better = _trial_cost(line, terms, shores, index - 1, index + 2, 1, cost) < math.inf
    if is_better:
        _splice(line, index - 1, index + 2, 1)
    return is_better


@kernel
def _trial_cost(line: Record, terms: Record, shores: Shores, first: int, last: int, count: int, most: float) -> float:
    """The cost from `first` to `last` by way of `count` points from row 2 of the trial; infinite if over `most`."""
    points, trial, end = line.points, line.trial, count + 2
    for axis in range(2):
        trial[0, axis], trial[1, axis] = points[max(first - 1, 0), axis], points[first, axis]
        trial[end, axis], trial[end + 1, axis] = points[last, axis], points[min(last + 1, line.count - 1), axis]
    cost = 0.0
    for index in range(1, end + 1):
        cost += corner_cost(terms, shores, trial, index)
    for index in range(1, end):
        cost += towards(trial, index, index + 1)[2]
    for index in range(1, end):
        if not (cost <= most and cost < math.inf):
            return math.inf
        cost -= towards(trial, index, index + 1)[2]
        cost += _leg(terms, shores, trial, index, index + 1, most - cost)
    return cost


@kernel
def _splice(line: Record, first: int, last: int, count: int) -> None:
    """Put `count` points from row 2 of the trial in place of those between `first` and `last`."""
    points, shift, tail = line.points, first + 1 + count - last, line.count - last
    for offset in range(tail if shift else 0):
        index = last + (offset if shift < 0 else tail - 1 - offset)
        points[index + shift, 0], points[index + shift, 1] = points[index, 0], points[index, 1]
    for offset in range(count):
        points[first + 1 + offset, 0], points[first + 1 + offset, 1] = (
            line.trial[2 + offset, 0],
            line.trial[2 + offset, 1],
        )
    line.count += shift


@kernel
def _leg(terms: Record, shores: Shores, points: Floats, first: int, last: int, most: float) -> float:
    return leg_cost(terms, shores, points[first, 0], points[first, 1], points[last, 0], points[last, 1], most)


@kernel
def towards(points: Floats, first: int, last: int) -> tuple[float, float, float]:
    """The unit vector from one point to another, and their distance."""
    x_m, y_m = points[last, 0] - points[first, 0], points[last, 1] - points[first, 1]
    length_m = norm(x_m, y_m)
    return x_m / (length_m + 1e-9), y_m / (length_m + 1e-9), length_m
