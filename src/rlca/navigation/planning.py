"""Planning one leg, in slices of a fixed amount of work: the same on any machine, and never long."""

import math

from rlca.compiled import kernel
from rlca.geometry import norm
from rlca.navigation.route_cost import OPEN_WATER_M, leg_cost, set_end
from rlca.navigation.route_search import EAST, FOUND, NORTH, PARENT, SEARCHING, TOO_LARGE, TREE, grow, start_tree
from rlca.navigation.route_smoothing import LINE, MOST_POINTS, improve, straighten
from rlca.navigation.shore import Shores
from rlca.state import Floats, Record, layout

PLANNING = layout("", tree=TREE, line=LINE, **dict.fromkeys(("slice", "outcome", "sweep", "cursor"), "i8"))
"""The planner's working. It is large, but only the part in use takes memory, and boats in a batch share one.

A call takes about `slice` samples of the water, or as many as the plan needs if that is 0. The `line` leads to the goal
if the `outcome` is FOUND, and else as near it as the search came.
"""

SLICE = 40_000
"""The boat's: about a fiftieth of a second, and enough for a passage through a harbour."""

_SWEEPS = 4
_STRAIGHT_ENOUGH, _STRAIGHT_ENOUGH_M = 1.003, 6.0


@kernel
def start_plan(
    planning: Record, terms: Record, shores: Shores, east_m: float, north_m: float, goal_x: float, goal_y: float
) -> None:
    set_end(terms, shores, 0, east_m, north_m)
    set_end(terms, shores, 1, goal_x, goal_y)
    points, planning.line.count = planning.line.points, 2
    points[0, 0], points[0, 1], points[1, 0], points[1, 1] = east_m, north_m, goal_x, goal_y
    most = _STRAIGHT_ENOUGH * norm(goal_x - east_m, goal_y - north_m) + _STRAIGHT_ENOUGH_M
    terms.ample_m = max(shores.grids[terms.water].ample_m, terms.room_m)
    is_straight = leg_cost(terms, shores, east_m, north_m, goal_x, goal_y, most) <= most
    terms.ample_m = terms.ample_m if is_straight else OPEN_WATER_M
    if is_straight:
        planning.outcome, planning.sweep = FOUND, _SWEEPS
    else:
        planning.outcome, planning.sweep, planning.cursor = SEARCHING, 0, 0
        start_tree(planning.tree, terms, shores)


@kernel
def plan_on(planning: Record, terms: Record, shores: Shores) -> bool:
    """Do one slice of the work. Returns whether the plan is finished."""
    line, terms.samples = planning.line, 0
    while planning.sweep < _SWEEPS:
        if 0 < planning.slice < terms.samples:
            return False
        if planning.outcome == SEARCHING:
            planning.outcome = grow(planning.tree, terms, shores)
            if planning.outcome not in (SEARCHING, FOUND) and _is_afloat(line.points, terms, shores):
                planning.outcome, planning.sweep = FOUND, _SWEEPS
            elif planning.outcome != SEARCHING:
                _trace(planning, terms)
        elif planning.cursor >= line.count - 1:
            planning.sweep, planning.cursor = planning.sweep + 1, 1
        elif planning.sweep == 0:
            straighten(line, terms, shores, planning.cursor)
            planning.cursor += 1
        else:
            planning.cursor = improve(line, terms, shores, planning.cursor)
    return True


@kernel
def _is_afloat(points: Floats, terms: Record, shores: Shores) -> bool:
    """A leg that was drawn through water too narrow to plan in is left as drawn, for the guard to judge."""
    cost = leg_cost(terms, shores, points[0, 0], points[0, 1], points[1, 0], points[1, 1], math.inf)
    return cost < math.inf and not terms.length_only


@kernel
def _trace(planning: Record, terms: Record) -> None:
    """Write the way that the search found as the line."""
    tree, line = planning.tree, planning.line
    node, count = tree.nearest if tree.count else -1, 0
    while node >= 0:
        node, count = tree.links[node, PARENT], count + 1
    if count >= MOST_POINTS:
        planning.outcome, count = TOO_LARGE, 0
    node, line.count = tree.nearest, max(count, 1)
    for index in range(count - 1, -1, -1):
        line.points[index, 0], line.points[index, 1] = tree.nodes[node, EAST], tree.nodes[node, NORTH]
        node = tree.links[node, PARENT]
    if planning.outcome == FOUND and terms.ends[1, 2] > 0.0:
        line.points[count, 0], line.points[count, 1], line.count = terms.ends[1, 0], terms.ends[1, 1], count + 1
