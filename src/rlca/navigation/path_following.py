"""Finding and following the boat's own way to the goal that the route sets, and noticing when she gets no nearer."""

import math

from rlca.colregs.duties import FOLLOW
from rlca.compiled import kernel
from rlca.geometry import norm, wrap
from rlca.navigation.legs import Activity
from rlca.navigation.path import adopt, aim_at_corner, blockers, note_ships, rejoin
from rlca.navigation.planning import plan_on, start_plan
from rlca.navigation.route_cost import set_terms
from rlca.navigation.route_smoothing import towards
from rlca.navigation.shore import OPEN_SEA, Shores, clearance_at
from rlca.state import Record, Records
from rlca.vessel.heading_control import turning_radius

STALLED_S, PROGRESS_M = 300.0, 25.0
"""A boat that has not come this much nearer her waypoint in this time is stalled."""

_NEW_GOAL_M = 20.0
_WARY_ROOM_M = 22.0  # With this, she goes far round to avoid narrows.
_AT_LEG_START_M = 60.0
_REVIEW_S, _REPLAN_S, _RETRY_S = 4.0, 12.0, 60.0
_NEW_TIDE = 0.12  # Of the boat's speed: it turns her heading by 7°.


@kernel
def start_path(path: Record) -> None:
    path.goal_east_m = path.goal_north_m = path.left_m = math.nan
    path.count = path.next = 0
    path.is_planning = path.has_no_way = path.is_stalled = path.is_refused = False
    path.is_narrow = True


@kernel
def follow_path(
    state: Record, own: Record, tracks: Records, encounters: Records, shores: Shores, planning: Record
) -> None:
    """Call it after `follow_mission`. Where the way to the goal is not straight, the guidance then leads to its next
    corner, so avoidance treats that like any waypoint."""
    path, guidance, plans = state.path, state.guidance, state.path.plans
    is_new = not norm(guidance.goal_east_m - path.goal_east_m, guidance.goal_north_m - path.goal_north_m) < _NEW_GOAL_M
    is_new |= guidance.activity != Activity.TRANSIT  # Lines and stations have their own ways, and their own patience.
    if is_new:
        start_path(path)
        path.goal_east_m, path.goal_north_m, path.review_s = guidance.goal_east_m, guidance.goal_north_m, -math.inf
    beyond_m = guidance.onward_m = 0.0
    if state.water != OPEN_SEA and not guidance.arrived and guidance.activity == Activity.TRANSIT:
        _keep_planned(state, own, tracks, encounters, shores, planning)
        beyond_m = _guide(path, guidance, own)
    left_m = guidance.to_go_m + beyond_m
    if path.plans == plans:  # A new plan has another length, which is neither gain nor loss.
        path.behind_m += left_m - path.left_m
    if is_new or guidance.arrived or path.behind_m < -PROGRESS_M:
        path.behind_m, path.progress_s = 0.0, own.time_s
    path.left_m, path.is_stalled = left_m, own.time_s - path.progress_s > STALLED_S


def alarm_for(path: Record) -> str:
    """What a person must know of the way, or nothing."""
    if path["has_no_way"]:
        return "no route to the next waypoint"
    return f"no progress towards the next waypoint for {STALLED_S / 60:g} minutes" if path["is_stalled"] else ""


@kernel
def _keep_planned(
    state: Record, own: Record, tracks: Records, encounters: Records, shores: Shores, planning: Record
) -> None:
    path, guidance, terms = state.path, state.guidance, state.path.terms
    if path.count:
        is_shore_in_the_way = state.guarded and state.proposed == FOLLOW and state.rollout.threat_row < 0
        path.is_refused |= path.is_narrow and is_shore_in_the_way
        path.points[path.count - 1, 0], path.points[path.count - 1, 1] = guidance.goal_east_m, guidance.goal_north_m
        _pass_corners(path, own)
    if not path.is_planning and own.time_s >= path.review_s:
        path.review_s = own.time_s + _REVIEW_S
        note_ships(terms, own, tracks, encounters)
        if not path.count or _is_outdated(path, own, tracks, encounters, shores):
            east_m, north_m = guidance.leg_east_m, guidance.leg_north_m
            # From the waypoint, the way is the one that was shown before engaging.
            is_there = not path.count and norm(east_m - own.east_m, north_m - own.north_m) < _AT_LEG_START_M
            if not (is_there and clearance_at(shores, state.water, east_m, north_m) > 0.0):
                east_m, north_m = own.east_m, own.north_m
            speed_mps = guidance.wanted_mps or guidance.cruise_mps
            set_terms(terms, state.water, turning_radius(state.hull, speed_mps), speed_mps)
            terms.room_m = _WARY_ROOM_M if path.is_refused else terms.room_m
            terms.drift_east_mps, terms.drift_north_mps = own.drift_east_mps, own.drift_north_mps
            start_plan(planning, terms, shores, east_m, north_m, guidance.goal_east_m, guidance.goal_north_m)
            path.is_planning, path.planned_s = True, own.time_s
            path.waiting_rad = math.atan2(own.v_north_mps, own.v_east_mps)
    if path.is_planning and plan_on(planning, terms, shores):
        adopt(path, planning, shores)
        rejoin(path, own, encounters, shores)
        path.blockers = blockers(path, own, tracks, encounters)


@kernel
def _is_outdated(path: Record, own: Record, tracks: Records, encounters: Records, shores: Shores) -> bool:
    """Join the path afresh if need be, and say whether a new plan is due."""
    terms, is_joined = path.terms, rejoin(path, own, encounters, shores)
    is_adrift = path.has_no_way and terms.ends[0, 2] > 0.0
    if own.time_s < path.planned_s + (_RETRY_S if is_adrift else _REPLAN_S):
        return False
    tide_mps = norm(own.drift_east_mps - terms.drift_east_mps, own.drift_north_mps - terms.drift_north_mps)
    grid = shores.grids[terms.water]
    has_turned = grid.end_zone > grid.first_zone and tide_mps > _NEW_TIDE * terms.speed_mps
    ships = blockers(path, own, tracks, encounters)
    is_ending = path.is_cut and path.next > path.count // 2
    is_joined &= not (path.is_refused and terms.room_m < _WARY_ROOM_M)
    return not is_joined or path.has_no_way or is_ending or has_turned or (ships != 0 and ships != path.blockers)


@kernel
def _pass_corners(path: Record, own: Record) -> None:
    """Move the aim on when it is time to turn."""
    while _has_corner(path):
        x_m, y_m = path.aim_east_m - own.east_m, path.aim_north_m - own.north_m
        leg_x, leg_y, _ = towards(path.points, path.next - 1, path.next)
        is_past = x_m * leg_x + y_m * leg_y < 0.0 and norm(x_m, y_m) < 3.0 * path.terms.radius_m
        if not (is_past or norm(x_m, y_m) <= _turn_ahead(path, own)[1]):
            return
        aim_at_corner(path, path.next + (not _is_joining(path)))
    aim_at_corner(path, path.next)


@kernel
def _is_joining(path: Record) -> bool:
    apart_m = norm(path.aim_east_m - path.points[path.next, 0], path.aim_north_m - path.points[path.next, 1])
    return apart_m > path.terms.radius_m


@kernel
def _has_corner(path: Record) -> bool:
    return path.next < path.count - 1 or _is_joining(path)


@kernel
def _turn_ahead(path: Record, own: Record) -> tuple[float, float]:
    """The direction after the aim, and how far short of it the turn starts."""
    leg = path.next + (not _is_joining(path))
    return _turn_to(path, leg, path.aim_east_m - own.east_m, path.aim_north_m - own.north_m)


@kernel
def _turn_to(path: Record, leg: int, x_m: float, y_m: float) -> tuple[float, float]:
    x, y, _ = towards(path.points, leg - 1, leg)
    next_rad = math.atan2(y, x)
    turn_rad = abs(wrap(next_rad - math.atan2(y_m, x_m)))
    # A second's run is added, as that is how often she looks.
    return next_rad, path.terms.radius_m * math.tan(0.5 * min(turn_rad, 2.0)) + path.terms.speed_mps


@kernel
def course_along(path: Record, passed: int, east_m: float, north_m: float) -> tuple[float, int]:
    """For sailing the path ahead in thought: the course at a place, and how many turns have been `passed` by then."""
    corner = path.next + passed - _is_joining(path)
    x_m, y_m = path.aim_east_m - east_m, path.aim_north_m - north_m
    if passed:
        x_m, y_m = path.points[corner, 0] - east_m, path.points[corner, 1] - north_m
    is_turning = corner < path.count - 1 and norm(x_m, y_m) <= _turn_to(path, corner + 1, x_m, y_m)[1]
    return math.atan2(y_m, x_m), passed + is_turning


@kernel
def _guide(path: Record, guidance: Record, own: Record) -> float:
    """Point the guidance at the aim. Returns the length of the path beyond it."""
    if not path.count:  # For the few seconds that a long plan takes, she stands on.
        guidance.course_rad = path.waiting_rad
        return 0.0
    x_m, y_m = path.aim_east_m - own.east_m, path.aim_north_m - own.north_m
    guidance.course_rad, guidance.to_go_m = math.atan2(y_m, x_m), norm(x_m, y_m)
    if not _has_corner(path):
        return 0.0
    guidance.goal_east_m, guidance.goal_north_m = path.aim_east_m, path.aim_north_m
    guidance.next_yaw_rad, guidance.turn_m = _turn_ahead(path, own)
    guidance.last_leg, guidance.leg_yaw_rad = False, guidance.course_rad
    corner = path.points[path.next]
    guidance.onward_m = norm(corner[0] - path.aim_east_m, corner[1] - path.aim_north_m)
    x, y, _ = towards(path.points, min(path.next, path.count - 2), min(path.next + 1, path.count - 1))
    guidance.onward_yaw_rad = math.atan2(y, x)
    return path.beyond_m[path.next] + guidance.onward_m
