"""Running a line from end to end: the lead-in, holding it, and going back for what was missed.

One number says how far the work has come: the line is done, or given up as a gap, as far as `done_m`.
"""

import math

from rlca.colregs.roles import CLEAR_DISTANCES
from rlca.compiled import kernel
from rlca.geometry import clamp, norm, wrap
from rlca.navigation.legs import LINE_RADIUS_M, Activity
from rlca.navigation.shore import Shores, clearance_at, free_run
from rlca.navigation.stationary_targets import at_rest
from rlca.navigation.turning_circles import circle_radius, course_round
from rlca.state import Record, Records, Role, layout
from rlca.vessel.heading_control import tuning

KEPT_GAPS = 8
GAP = layout("from_m to_m", row="i8")
"""A part of the line in `row` of the route that was given up, in metres from its start."""

LINE_RUN = layout(
    "east_m north_m x y length_m end_m done_m along_m off_m within_m radius_m lead_m side trim_rad patience_s calm_s"
    " ship_along_m ship_off_m ship_m round_along_m round_off_m round_m",
    row="i8",
    tries="i8",
    returns="i8",
    slips="i8",
    is_skipping="?",
    gap_count="i8",
    gaps=(GAP, (KEPT_GAPS,)),
)
"""The line starts at `east_m`, `north_m` and runs along the unit vector (x, y). The boat is `along_m` along it, and
`off_m` to starboard. The shore lets her run it as far as `end_m`.

Her lead-in is a circle of `radius_m`, on `side` of the line (+1: port), and then `lead_m` of straight run. She has gone
back `tries` times for the same place, and may do so `returns` more times on this line. While she `is_skipping`, she
takes up the line wherever she can. The next ship at rest closes a circle of `ship_m`, and she is going round one of
`round_m`, unless that is 0. Each of her `slips`, a lead-in that left her off the line, lengthens those that follow. Gap
n is at `gaps[n % KEPT_GAPS]`.
"""

_SETTLED = 0.4  # Of the line's radius. A line is taken up again from where she was last so near it.
_SETTLED_MPS = 0.6
_LEAD_RADII, _MOST_SLIPS = 1.6, 2
_WIDE = 1.1  # She goes round a little outside the circle that she steers for.
_TRIES, _RETURN_EVERY_M = 2, 200.0
_SHORE_M = 12.0
_STEP_M = 10.0
_SIGHT_LAGS, _FORESIGHT_LAGS, _TRIM_TIME_S = 2.0, 0.5, 50.0
_STEEPEST_RAD, _MOST_TRIM_RAD = math.radians(45.0), math.radians(12.0)
_ALIGNED_RAD, _JOINED_RAD = math.radians(35.0), math.radians(50.0)
_CALM_S, _PRESSING_S = 5.0, 120.0
_PATIENCE_S = 600.0


@kernel
def start_line(
    line: Record, guidance: Record, own: Record, hull: Record, leg: Record, shores: Shores, water: int
) -> None:
    """Begin the line from the start of the guidance's leg to `leg`."""
    line.east_m, line.north_m, line.row = guidance.leg_east_m, guidance.leg_north_m, guidance.waypoint
    x_m, y_m = leg.east_m - line.east_m + 1e-9, leg.north_m - line.north_m
    line.length_m, line.done_m, line.within_m = norm(x_m, y_m), 0.0, leg.radius_m or LINE_RADIUS_M
    line.x, line.y = x_m / line.length_m, y_m / line.length_m
    line.tries, line.returns, line.is_skipping = 0, _TRIES + int(line.length_m / _RETURN_EVERY_M), False
    turn_m = circle_radius(own, hull, guidance.wanted_mps)
    beyond_m = free_run(shores, water, leg.east_m, leg.north_m, line.x, line.y, turn_m, 0.5 * _SHORE_M)
    line.end_m = line.length_m - (turn_m - beyond_m)
    _locate(line, own)
    _lead_in(line, guidance, own, hull, shores, water)


@kernel
def run_line(
    line: Record,
    guidance: Record,
    own: Record,
    hull: Record,
    shores: Shores,
    water: int,
    tracks: Records,
    encounters: Records,
    is_following: bool,
    dt_s: float,
) -> bool:
    """Set the guidance, or return True at the line's end. She `is_following` unless she has altered course."""
    _locate(line, own)
    line.patience_s -= dt_s
    line.calm_s = line.calm_s + dt_s if is_following and not _is_pressed(encounters) else 0.0
    stop_m, clear_m = _next_obstruction(line, tracks, encounters)
    is_settled = abs(line.off_m) <= _SETTLED * line.within_m
    if guidance.activity == Activity.LINE and line.along_m > line.done_m:
        if line.is_skipping:
            across_mps = abs(own.v_east_mps * line.y - own.v_north_mps * line.x)
            if (is_settled and across_mps < _SETTLED_MPS) or line.along_m >= stop_m:
                _give_up(line, line.along_m)
                line.is_skipping, line.tries = False, 0
        elif abs(line.off_m) > line.within_m:
            guidance.activity, line.calm_s = Activity.OFF_LINE.value, 0.0
            line.slips += is_following and line.done_m < line.lead_m
        elif is_settled or line.along_m >= stop_m:
            if int(line.along_m / line.radius_m) > int(line.done_m / line.radius_m):
                line.tries = 0
            line.done_m, line.patience_s = min(line.along_m, line.length_m), _PATIENCE_S

    if line.done_m >= stop_m:
        _give_up(line, clear_m)
        _go_round(line, guidance, shores, water)
    elif line.patience_s < 0.0:  # Something that she cannot name keeps her from the line.
        if line.is_skipping:
            _give_up(line, line.length_m)
        guidance.activity, line.is_skipping = Activity.LINE.value, True
        line.patience_s = _PATIENCE_S + _time_to(line, guidance, line.end_m)
    elif guidance.activity == Activity.OFF_LINE and (line.calm_s >= _CALM_S or line.along_m >= stop_m):
        if line.tries < _TRIES and line.returns > 0:
            line.tries, line.returns = line.tries + 1, line.returns - 1
            _lead_in(line, guidance, own, hull, shores, water)
        else:
            guidance.activity, line.is_skipping = Activity.LINE.value, True
    if line.done_m >= line.end_m:
        _give_up(line, line.length_m)
        return True
    _steer(line, guidance, own, hull, max(stop_m, line.done_m), is_following, dt_s)
    return False


@kernel
def _steer(
    line: Record, guidance: Record, own: Record, hull: Record, stop_m: float, is_following: bool, dt_s: float
) -> None:
    yaw_rad = guidance.leg_yaw_rad = guidance.next_yaw_rad = math.atan2(line.y, line.x)
    guidance.goal_east_m, guidance.goal_north_m = _point(line, stop_m, 0.0)
    x_m, y_m = guidance.goal_east_m - own.east_m, guidance.goal_north_m - own.north_m
    guidance.course_rad, guidance.to_go_m, guidance.turn_m = math.atan2(y_m, x_m), norm(x_m, y_m), 0.0
    if guidance.activity == Activity.LEAD_IN:
        along_m, off_m, radius_m = line.done_m - line.lead_m, -line.side * _WIDE * line.radius_m, line.radius_m
        is_joined = (
            norm(line.along_m - along_m, line.off_m) < radius_m and abs(wrap(own.yaw_rad - yaw_rad)) < _JOINED_RAD
        )
        if line.round_m:
            along_m, off_m, radius_m = line.round_along_m, line.round_off_m, line.round_m
            is_joined = line.along_m > along_m + radius_m * math.sin(_STEEPEST_RAD) or (
                line.along_m > along_m and abs(line.off_m) < line.within_m
            )
        east_m, north_m = _point(line, along_m, off_m)
        course_rad, run_m = course_round(own, east_m, north_m, radius_m, line.side)
        if is_joined:
            guidance.activity = Activity.LINE.value
        else:
            guidance.course_rad, guidance.to_go_m = wrap(course_rad), max(run_m, _STEP_M)
            guidance.goal_east_m = own.east_m + guidance.to_go_m * math.cos(course_rad)
            guidance.goal_north_m = own.north_m + guidance.to_go_m * math.sin(course_rad)
    guidance.holds_line = guidance.activity == Activity.LINE
    if guidance.holds_line:
        _, _, bandwidth_per_s, _ = tuning(hull, guidance.wanted_mps)
        sight_m = _SIGHT_LAGS / bandwidth_per_s * max(norm(own.v_east_mps, own.v_north_mps), 0.6 * guidance.wanted_mps)
        soon_m = line.off_m + _FORESIGHT_LAGS / bandwidth_per_s * (own.v_east_mps * line.y - own.v_north_mps * line.x)
        back_rad = clamp(math.atan(soon_m / sight_m), -_STEEPEST_RAD, _STEEPEST_RAD)
        # The trim takes out whatever set the crab angle does not know of.
        if is_following and abs(line.off_m) < 2.0 * line.within_m and line.along_m > line.done_m - 0.6 * line.lead_m:
            line.trim_rad = clamp(line.trim_rad + back_rad * dt_s / _TRIM_TIME_S, -_MOST_TRIM_RAD, _MOST_TRIM_RAD)
        guidance.course_rad = wrap(yaw_rad + back_rad + line.trim_rad)


@kernel
def _lead_in(line: Record, guidance: Record, own: Record, hull: Record, shores: Shores, water: int) -> None:
    """Choose how to come on to the line at `done_m`. Where the shore leaves no room for that, she joins further on."""
    line.radius_m, line.trim_rad, line.round_m = circle_radius(own, hull, guidance.wanted_mps), 0.0, 0.0
    line.lead_m = (_LEAD_RADII + min(line.slips, _MOST_SLIPS)) * line.radius_m
    line.side = 1.0 if line.off_m < 0.0 else -1.0
    line.patience_s = _PATIENCE_S + _time_to(line, guidance, line.done_m)
    short_m = line.done_m - line.along_m
    is_aligned = abs(wrap(own.yaw_rad - math.atan2(line.y, line.x))) < _ALIGNED_RAD
    is_on_it = abs(line.off_m) <= _SETTLED * line.within_m + clamp(0.25 * short_m, 0.0, line.radius_m)
    if is_aligned and is_on_it and short_m > -2.0 * guidance.wanted_mps:
        guidance.activity = Activity.LINE.value
        return
    guidance.activity, join_m = Activity.LEAD_IN.value, line.done_m - line.lead_m
    while join_m < line.end_m and not _has_room(line, shores, water, join_m):
        line.side = -line.side
        if not _has_room(line, shores, water, join_m):
            line.side, join_m = -line.side, join_m + _STEP_M
    line.lead_m = max(line.done_m - join_m, 0.5 * _LEAD_RADII * line.radius_m)
    _give_up(line, join_m + line.lead_m)


@kernel
def _go_round(line: Record, guidance: Record, shores: Shores, water: int) -> None:
    """Pass the next ship at rest on the side that is nearer the line, if there is water there."""
    line.round_along_m, line.round_off_m, line.round_m = line.ship_along_m, line.ship_off_m, line.ship_m + _STEP_M
    line.side = 1.0 if line.ship_off_m <= 0.0 else -1.0
    east_m, north_m = _point(line, line.round_along_m, line.round_off_m + line.side * line.round_m)
    line.side *= 1.0 if clearance_at(shores, water, east_m, north_m) > _SHORE_M else -1.0
    line.patience_s, line.is_skipping = _PATIENCE_S + _time_to(line, guidance, line.done_m), True
    guidance.activity = Activity.LEAD_IN.value


@kernel
def _has_room(line: Record, shores: Shores, water: int, join_m: float) -> bool:
    """Whether the half of the circle that leads to the line, and the run from there, are in the water."""
    for step in range(1, 5):
        turn_rad = 0.25 * math.pi * step
        along_m, off_m = join_m - line.radius_m * math.sin(turn_rad), line.radius_m * (math.cos(turn_rad) - 1.0)
        east_m, north_m = _point(line, along_m, line.side * off_m)
        if clearance_at(shores, water, east_m, north_m) < (_SHORE_M if step > 1 else 0.5 * _SHORE_M):
            return False
    east_m, north_m = _point(line, join_m, 0.0)
    run_m = max(line.done_m - join_m, 0.0)
    return free_run(shores, water, east_m, north_m, line.x, line.y, run_m, 0.5 * _SHORE_M) >= run_m


@kernel
def _next_obstruction(line: Record, tracks: Records, encounters: Records) -> tuple[float, float]:
    """Where the run must stop, for a ship at rest or the line's end, and where the line can be taken up again."""
    stop_m, clear_m = line.end_m, line.length_m
    for row in range(len(tracks)):
        track, encounter = tracks[row], encounters[row]
        if at_rest(track) < 1.0 or track.tentative:
            continue
        x_m = track.east_m + encounter.bow_east_m + 0.5 * encounter.long_east_m - line.east_m
        y_m = track.north_m + encounter.bow_north_m + 0.5 * encounter.long_north_m - line.north_m
        room_m = CLEAR_DISTANCES * encounter.safe_distance_m + line.within_m
        hull_m = 0.5 * norm(encounter.long_east_m, encounter.long_north_m)
        across_m = 0.5 * abs(encounter.long_east_m * line.y - encounter.long_north_m * line.x)
        along_m, off_m = x_m * line.x + y_m * line.y, x_m * line.y - y_m * line.x
        if abs(off_m) < room_m + across_m:
            half_m = math.sqrt((room_m + hull_m) ** 2 - off_m**2)
            if along_m + half_m > line.done_m and along_m - half_m - line.lead_m < stop_m:
                stop_m, clear_m = along_m - half_m - line.lead_m, along_m + half_m + _STEP_M
                line.ship_along_m, line.ship_off_m, line.ship_m = along_m, off_m, room_m + hull_m
    return stop_m, clear_m


@kernel
def _is_pressed(encounters: Records) -> bool:
    """Whether a vessel under way is soon to pass, for whom the boat must keep her course plain."""
    for encounter in encounters:
        if encounter.role != Role.NONE and encounter.role != Role.STATIONARY and encounter.tcpa_s < _PRESSING_S:
            return True
    return False


@kernel
def _give_up(line: Record, to_m: float) -> None:
    to_m = min(to_m, line.length_m)
    if to_m > line.done_m + 1e-3:
        gap = line.gaps[line.gap_count % KEPT_GAPS]
        gap.row, gap.from_m, gap.to_m = line.row, line.done_m, to_m
        line.gap_count, line.done_m = line.gap_count + 1, to_m


@kernel
def _time_to(line: Record, guidance: Record, along_m: float) -> float:
    """Ample time to sail to a point of the line."""
    return 3.0 * norm(line.along_m - along_m, line.off_m) / guidance.wanted_mps


@kernel
def _locate(line: Record, own: Record) -> None:
    x_m, y_m = own.east_m - line.east_m, own.north_m - line.north_m
    line.along_m, line.off_m = x_m * line.x + y_m * line.y, x_m * line.y - y_m * line.x


@kernel
def _point(line: Record, along_m: float, off_m: float) -> tuple[float, float]:
    return line.east_m + line.x * along_m + line.y * off_m, line.north_m + line.y * along_m - line.x * off_m
