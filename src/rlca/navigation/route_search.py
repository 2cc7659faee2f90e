"""The search for a way through the water: A* with steps as long as the water round them is clear.

Nothing is prepared beforehand. A step may end anywhere, and of those that end in one square only the best is kept.
Squares are large in open water and small by the shore, so a long passage and a narrow gap cost little alike.
"""

import math

from rlca.compiled import kernel
from rlca.geometry import norm
from rlca.navigation.route_cost import cost_at, least_room
from rlca.navigation.shore import Shores, clearance_at, free_run, nearest_edge
from rlca.state import Record, layout

MOST_NODES = 1 << 19
_SLOTS = 2 * MOST_NODES

TREE = layout(
    "",
    nodes=("f8", (MOST_NODES, 7)),
    links=("i8", (MOST_NODES, 3)),
    heap=("i4", (MOST_NODES,)),
    table=("i4", (_SLOTS,)),
    **dict.fromkeys(("count", "waiting", "nearest"), "i8"),
)
"""A search's working. `heap` orders the nodes that are `waiting`. `table` holds the best node of each square, from 1,
and negated once it is closed. `nearest` is the node that has come nearest the goal."""

EAST, NORTH, _COST, _PROMISE, _CLEAR, _SPACING, _RATE = range(7)
PARENT, _SQUARE, _SLOT = range(3)
SEARCHING, FOUND, NO_WAY, TOO_LARGE = range(4)

_HASTE, _PLAIN_HASTE = 1.15, 1.04  # How much the distance still to go is overrated, to search less widely.
_TIGHT_RATE = 40.0
_DIRECTIONS = 8
_DIAGONAL = math.sqrt(0.5)


@kernel
def start_tree(tree: Record, terms: Record, shores: Shores) -> None:
    for node in range(tree.count):
        tree.table[tree.links[node, _SLOT]] = 0
    tree.count = tree.waiting = tree.nearest = 0
    if terms.ends[0, 2] > 0.0:
        _add(tree, terms, shores, -1, terms.ends[0, 0], terms.ends[0, 1], terms.ends[0, 2])


@kernel
def grow(tree: Record, terms: Record, shores: Shores) -> int:
    """Step on from the most promising node. Once FOUND, the way leads back from `nearest`."""
    if not tree.waiting:
        return NO_WAY
    if tree.count + _DIRECTIONS > MOST_NODES:
        return TOO_LARGE
    node = _pop(tree)
    slot, nodes = tree.links[node, _SLOT], tree.nodes
    if tree.table[slot] != node + 1:
        return SEARCHING
    tree.table[slot] = -node - 1
    east_m, north_m, step_m = nodes[node, EAST], nodes[node, NORTH], max(nodes[node, _SPACING], 2.0)
    goal_x, goal_y, goal_clear_m = terms.ends[1, 0], terms.ends[1, 1], terms.ends[1, 2]
    to_go_m = norm(goal_x - east_m, goal_y - north_m)
    if to_go_m < norm(goal_x - nodes[tree.nearest, EAST], goal_y - nodes[tree.nearest, NORTH]):
        tree.nearest = node
    if goal_clear_m <= 0.0:  # As near as the water goes.
        is_there = to_go_m < 1.5 * terms.room_m - goal_clear_m
    else:
        is_there = to_go_m <= 1.5 * step_m + 5.0 and _is_in_sight(terms, shores, east_m, north_m)
    if is_there:
        tree.nearest = node
        return FOUND

    axis_rad, is_lane = _axis(terms, shores, east_m, north_m, step_m)
    x, y, parent = math.cos(axis_rad), math.sin(axis_rad), tree.links[node, PARENT]
    back_x, back_y = nodes[max(parent, 0), EAST] - east_m, nodes[max(parent, 0), NORTH] - north_m
    for _ in range(_DIRECTIONS):
        x, y = _DIAGONAL * (x - y), _DIAGONAL * (x + y)
        if x * back_x + y * back_y > 0.5 * norm(back_x, back_y):
            continue
        # In a lane the directions are headings, which the tide sets aside.
        way_x = x + is_lane * terms.drift_east_mps / terms.speed_mps
        way_y = y + is_lane * terms.drift_north_mps / terms.speed_mps
        scale = step_m / (norm(way_x, way_y) + 1e-9)
        end_x, end_y, clear_m = _stand_off(terms, shores, east_m + way_x * scale, north_m + way_y * scale)
        between_m = _least_between(nodes[node, _CLEAR], clear_m, norm(end_x - east_m, end_y - north_m))
        if between_m >= min(least_room(terms, end_x, end_y), least_room(terms, east_m, north_m)):
            _add(tree, terms, shores, node, end_x, end_y, clear_m)
    return SEARCHING


@kernel
def _is_in_sight(terms: Record, shores: Shores, east_m: float, north_m: float) -> bool:
    """Whether the straight way to the goal has the usual room, or about as much as its ends have."""
    x_m, y_m = terms.ends[1, 0] - east_m, terms.ends[1, 1] - north_m
    room_m = min(terms.room_m, 0.95 * clearance_at(shores, terms.water, east_m, north_m), 0.95 * terms.ends[1, 2])
    run_m = norm(x_m, y_m) + 1e-9
    return free_run(shores, terms.water, east_m, north_m, x_m / run_m, y_m / run_m, run_m, room_m) >= run_m


@kernel
def _axis(terms: Record, shores: Shores, east_m: float, north_m: float, step_m: float) -> tuple[float, bool]:
    """The direction that steps are laid off from: a lane's or a fairway's, else the goal's. And if it is a lane's."""
    axis_rad, is_lane, deepest_m = (
        math.atan2(terms.ends[1, 1] - north_m, terms.ends[1, 0] - east_m),
        False,
        -0.9 * step_m,
    )
    grid = shores.grids[terms.water]
    for zone in range(grid.first_zone, 0 if terms.length_only else grid.end_zone):
        inside_m = clearance_at(shores, zone, east_m, north_m)
        if inside_m > deepest_m:
            deepest_m, axis_rad = inside_m, shores.grids[zone].flow_rad
            is_lane = not math.isnan(axis_rad)
            if not is_lane:
                x_m, y_m = nearest_edge(shores, zone, east_m, north_m)
                axis_rad = math.atan2(y_m, x_m)
    return axis_rad, is_lane


@kernel
def _stand_off(terms: Record, shores: Shores, east_m: float, north_m: float) -> tuple[float, float, float]:
    """A place moved out from a danger that is too near, but only to the middle of a gap; and its clearance."""
    clear_m, room_m = clearance_at(shores, terms.water, east_m, north_m), terms.room_m + 2.0
    if not 0.3 * least_room(terms, east_m, north_m) < clear_m < room_m - 1.0:
        return east_m, north_m, clear_m
    x_m, y_m = nearest_edge(shores, terms.water, east_m, north_m)
    out_m = room_m - clear_m
    moved_m = clearance_at(shores, terms.water, east_m - x_m * out_m / clear_m, north_m - y_m * out_m / clear_m)
    if moved_m < room_m - 0.5:
        out_m = max(out_m - 0.5 * (room_m - moved_m), 0.0)
        moved_m = clearance_at(shores, terms.water, east_m - x_m * out_m / clear_m, north_m - y_m * out_m / clear_m)
    if moved_m < clear_m:
        return east_m, north_m, clear_m
    return east_m - x_m * out_m / clear_m, north_m - y_m * out_m / clear_m, moved_m


@kernel
def _least_between(a_m: float, b_m: float, apart_m: float) -> float:
    """The clearance that a line is sure of, from the clear circles round its ends."""
    along_m = (apart_m * apart_m + a_m * a_m - b_m * b_m) / (2.0 * apart_m + 1e-9)
    if b_m <= 0.0 or not 0.0 < along_m < apart_m:
        return min(a_m, b_m)
    return math.sqrt(max(a_m * a_m - along_m * along_m, 0.0))


@kernel
def _add(
    tree: Record, terms: Record, shores: Shores, parent: int, east_m: float, north_m: float, clear_m: float
) -> None:
    """Make a node, unless its square has a better one."""
    nodes, x_m, y_m = tree.nodes, 1e-6, 0.0
    if parent >= 0:
        x_m, y_m = east_m - nodes[parent, EAST], north_m - nodes[parent, NORTH]
    length_m = norm(x_m, y_m) + 1e-9
    rate, spacing_m = cost_at(terms, shores, east_m, north_m, clear_m, x_m / length_m, y_m / length_m)
    if clear_m < 1.1 * terms.least_m:  # Smoothing will find the last half metre.
        rate = min(rate, _TIGHT_RATE)
    cost = nodes[parent, _COST] + 0.5 * (nodes[parent, _RATE] + rate) * length_m if parent >= 0 else 0.0
    haste = _PLAIN_HASTE if terms.length_only else _HASTE
    promise = cost + haste * norm(terms.ends[1, 0] - east_m, terms.ends[1, 1] - north_m)

    level = int(math.log2(max(0.7 * spacing_m, 1.0)))
    column, row = math.floor(east_m / (1 << level)), math.floor(north_m / (1 << level))
    square = (level << 56) | ((column & 0xFFFFFFF) << 28) | (row & 0xFFFFFFF)
    slot = (column * 73_856_093 ^ row * 19_349_663 ^ level * 83_492_791) & (_SLOTS - 1)
    while tree.table[slot] and tree.links[abs(tree.table[slot]) - 1, _SQUARE] != square:
        slot = (slot + 1) & (_SLOTS - 1)
    rival = tree.table[slot]
    if rival < 0 or (rival > 0 and nodes[rival - 1, _PROMISE] <= promise):
        return
    node = tree.count
    tree.count, tree.table[slot] = node + 1, node + 1
    nodes[node, EAST], nodes[node, NORTH], nodes[node, _CLEAR], nodes[node, _SPACING] = (
        east_m,
        north_m,
        clear_m,
        spacing_m,
    )
    nodes[node, _COST], nodes[node, _PROMISE], nodes[node, _RATE] = cost, promise, rate if parent >= 0 else 1.0
    tree.links[node, PARENT], tree.links[node, _SQUARE], tree.links[node, _SLOT] = parent, square, slot
    place, tree.waiting = tree.waiting, tree.waiting + 1
    while place and nodes[tree.heap[(place - 1) // 2], _PROMISE] > promise:
        tree.heap[place], place = tree.heap[(place - 1) // 2], (place - 1) // 2
    tree.heap[place] = node


@kernel
def _pop(tree: Record) -> int:
    heap, nodes = tree.heap, tree.nodes
    tree.waiting -= 1
    best, last, place = heap[0], heap[tree.waiting], 0
    while 2 * place + 1 < tree.waiting:
        child = 2 * place + 1
        child += child + 1 < tree.waiting and nodes[heap[child + 1], _PROMISE] < nodes[heap[child], _PROMISE]
        if nodes[heap[child], _PROMISE] >= nodes[last, _PROMISE]:
            break
        heap[place], place = heap[child], child
    heap[place] = last
    return best
