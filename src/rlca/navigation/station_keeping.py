"""Holding station: lying near a point, stemming the weather, and standing aside for ships that come through."""

import math

from rlca.colregs.roles import CLEAR_DISTANCES
from rlca.compiled import kernel
from rlca.geometry import clamp, closest_within, nearest_offset, norm, wrap
from rlca.navigation.legs import Activity
from rlca.navigation.shore import Shores, clearance_at, free_run
from rlca.navigation.stationary_targets import at_rest
from rlca.navigation.turning_circles import circle_radius, course_round
from rlca.state import Record, Records, layout
from rlca.vessel.heading_control import turning_radius, water_speed

STATION = layout(
    "east_m north_m aim_east_m aim_north_m set_east_mps set_north_mps held_s", is_returning="?", is_stemming="?"
)
"""The boat lies at the aim, which is the station unless a ship or the shore is in the way.

The set is all of her motion that her orders do not explain. Unlike the drift, it is known along her heading too.
"""

_SET_TIME_S = 30.0
_STEM_MPS, _LIE_MPS = 0.15, 0.06  # She stems a set above the first, until it falls below the second.
_CLOSING_PER_S, _SLOWING_S = 0.025, 20.0
_STEERAGE_MPS = 1.0
_MOST_SHEER_RAD, _FALLEN_OFF_RAD = math.radians(40.0), math.radians(30.0)
_NEAR_RADII, _FAR_RADII, _CIRCLE_RADII = 0.8, 1.4, 1.15
_SPARE_DISTANCES = 0.4
_NOTICE_S, _NOTICE_ESCAPES = 20.0, 3.0
_NEW_S = 60.0  # A false track seldom lives so long. Until then, she gives one only the time and the room that she must.
_AMPLE = 1.15  # She moves only to a place with this much more room than she leaves one for.
_DIRECTIONS, _RINGS = 16, (0.35, 0.7, 1.0, 1.3, 1.7, 2.4)
_SHORE_M = 15.0


@kernel
def start_station(station: Record, guidance: Record, own: Record, leg: Record) -> None:
    station.east_m, station.north_m = station.aim_east_m, station.aim_north_m = leg.east_m, leg.north_m
    station.set_east_mps, station.set_north_mps = own.drift_east_mps, own.drift_north_mps
    station.held_s, station.is_returning, station.is_stemming = 0.0, False, False
    guidance.activity, guidance.holds_line, guidance.stays = Activity.HOLDING.value, False, True


@kernel
def keep_station(
    station: Record,
    guidance: Record,
    own: Record,
    hull: Record,
    shores: Shores,
    water: int,
    tracks: Records,
    encounters: Records,
    expected_mps: float,
    dt_s: float,
) -> None:
    """Set the guidance. `expected_mps` is the speed that her orders explain, or NaN with a hand on the throttle."""
    station.held_s += dt_s
    is_manual = math.isnan(expected_mps)
    speed_mps = water_speed(own) if is_manual else guidance.cruise_mps
    if is_manual:
        radius_m = _CIRCLE_RADII * circle_radius(own, hull, speed_mps)
    else:
        radius_m = turning_radius(hull, 0.4 * hull.reference_speed_mps)
    _choose_aim(station, own, shores, water, tracks, encounters, max(speed_mps, _STEERAGE_MPS), radius_m)
    guidance.goal_east_m, guidance.goal_north_m = station.aim_east_m, station.aim_north_m
    if is_manual:
        course_rad, guidance.to_go_m = course_round(own, station.aim_east_m, station.aim_north_m, radius_m, -1.0)
        guidance.course_rad = _heading(course_rad, own.drift_east_mps, own.drift_north_mps, speed_mps)
    else:
        _learn_set(station, own, expected_mps, dt_s)
        _lie_at_aim(station, guidance, own, radius_m)
    guidance.next_yaw_rad = guidance.leg_yaw_rad = guidance.course_rad
    guidance.last_leg, guidance.turn_m = True, 0.0


@kernel
def _learn_set(station: Record, own: Record, expected_mps: float, dt_s: float) -> None:
    gain = dt_s / (dt_s + _SET_TIME_S)
    station.set_east_mps += gain * (own.v_east_mps - expected_mps * math.cos(own.yaw_rad) - station.set_east_mps)
    station.set_north_mps += gain * (own.v_north_mps - expected_mps * math.sin(own.yaw_rad) - station.set_north_mps)
    set_mps = norm(station.set_east_mps, station.set_north_mps)
    station.is_stemming = set_mps > (_LIE_MPS if station.is_stemming else _STEM_MPS)


@kernel
def _lie_at_aim(station: Record, guidance: Record, own: Record, radius_m: float) -> None:
    """Go back to the aim if it is far. Near it, stem any set, and else lie stopped."""
    x_m, y_m = station.aim_east_m - own.east_m, station.aim_north_m - own.north_m
    range_m, set_mps = norm(x_m, y_m), norm(station.set_east_mps, station.set_north_mps)
    is_passed = x_m * own.v_east_mps + y_m * own.v_north_mps < 0.0
    if range_m > _FAR_RADII * radius_m * (1.0 + 0.3 * station.is_stemming):
        station.is_returning = True
    elif range_m < (1.2 if is_passed or station.is_stemming else _NEAR_RADII) * radius_m:
        station.is_returning = False
    turning_mps = _STEERAGE_MPS + 1.5 * set_mps
    heading_rad, speed_mps, guidance.to_go_m = own.yaw_rad, 0.0, range_m * station.is_returning
    if station.is_returning:
        speed_mps = min(max(range_m / _SLOWING_S, turning_mps), guidance.cruise_mps)
        heading_rad = _heading(math.atan2(y_m, x_m), station.set_east_mps, station.set_north_mps, speed_mps)
    elif station.is_stemming:
        x, y = -station.set_east_mps / set_mps, -station.set_north_mps / set_mps
        ahead_mps, aside_mps = set_mps + _CLOSING_PER_S * (x_m * x + y_m * y), _CLOSING_PER_S * (y_m * x - x_m * y)
        sheer_rad = clamp(math.atan2(aside_mps, max(ahead_mps, set_mps, 0.4)), -_MOST_SHEER_RAD, _MOST_SHEER_RAD)
        heading_rad = math.atan2(y, x) + sheer_rad
        # A rudder needs way on, so she gathers it as her bow falls off.
        fallen_off = clamp(abs(wrap(heading_rad - own.yaw_rad)) / _FALLEN_OFF_RAD - 1.0, 0.0, 1.0)
        speed_mps = max(ahead_mps / math.cos(sheer_rad), fallen_off * min(turning_mps, 3.0 * set_mps))
    guidance.course_rad, guidance.wanted_mps = wrap(heading_rad), min(speed_mps, guidance.cruise_mps)


@kernel
def _heading(course_rad: float, set_east_mps: float, set_north_mps: float, speed_mps: float) -> float:
    across_mps = set_north_mps * math.cos(course_rad) - set_east_mps * math.sin(course_rad)
    return wrap(course_rad - math.asin(clamp(across_mps / max(speed_mps, _STEERAGE_MPS), -0.8, 0.8)))


@kernel
def _choose_aim(
    station: Record,
    own: Record,
    shores: Shores,
    water: int,
    tracks: Records,
    encounters: Records,
    speed_mps: float,
    radius_m: float,
) -> None:
    """The station if it is clear, else the present aim if that is, else the nearest place that is."""
    traffic, boat = (tracks, encounters), (own, speed_mps, radius_m)
    is_aside = station.aim_east_m != station.east_m or station.aim_north_m != station.north_m
    shore_m = min(_SHORE_M + 0.5 * radius_m, 29.0)  # Beyond 30 m, the distance to the shore is only a bound.
    if is_aside and clearance_at(shores, water, station.east_m, station.north_m) >= shore_m:  # noqa: SIM102
        if _shortfall(traffic, boat, station.east_m, station.north_m, _AMPLE)[0] == 0.0:
            station.aim_east_m, station.aim_north_m = station.east_m, station.north_m
            return
    least, room_m = _shortfall(traffic, boat, station.aim_east_m, station.aim_north_m, 1.0)
    if not is_aside and clearance_at(shores, water, station.east_m, station.north_m) < shore_m:
        least, room_m = least + 1.0, max(room_m, shore_m)
    if least == 0.0:
        return
    # Where nowhere is clear, the present aim stands unless another is plainly better.
    least = 10.0 * (0.7 * (least + _shortfall(traffic, boat, station.aim_east_m, station.aim_north_m, _AMPLE)[0]) + 0.3)
    for ring in _RINGS:
        for direction in range(_DIRECTIONS):
            east_m = station.east_m + ring * room_m * math.cos(math.tau * direction / _DIRECTIONS)
            north_m = station.north_m + ring * room_m * math.sin(math.tau * direction / _DIRECTIONS)
            x_m, y_m = east_m - own.east_m, north_m - own.north_m
            run_m = norm(x_m, y_m) + 1e-6
            cost = 20.0 * _shortfall(traffic, boat, east_m, north_m, _AMPLE)[0] + 0.5 * (ring + run_m / room_m)
            if cost >= least or clearance_at(shores, water, east_m, north_m) < shore_m:
                continue
            if free_run(shores, water, own.east_m, own.north_m, x_m / run_m, y_m / run_m, run_m, 2.0) >= run_m:
                least, station.aim_east_m, station.aim_north_m = cost, east_m, north_m


@kernel
def _shortfall(
    traffic: tuple[Records, Records], boat: tuple[Record, float, float], east_m: float, north_m: float, ample: float
) -> tuple[float, float]:
    """How far going to a place and lying there falls short of clear, in shares of the room that each target needs;
    and the most room that any of those needs. `ample` asks for more room, for longer."""
    (tracks, encounters), (own, speed_mps, radius_m) = traffic, boat
    x_m, y_m = east_m - own.east_m, north_m - own.north_m
    run_s, shortfall, most_m = norm(x_m, y_m) / (0.8 * speed_mps) + 1e-6, 0.0, 0.0
    for row in range(len(tracks)):
        track, encounter = tracks[row], encounters[row]
        is_new = own.time_s - encounter.seen_s < _NEW_S
        if track.tentative or (is_new and track.lost) or not encounter.heeded:  # The guard still minds these.
            continue
        distance_m, vx_mps, vy_mps = encounter.safe_distance_m, track.v_east_mps, track.v_north_mps
        under_way = 1.0 - at_rest(track)
        passing_m = (CLEAR_DISTANCES + _SPARE_DISTANCES * under_way * (not is_new)) * distance_m
        room_m = passing_m + radius_m * (not is_new)
        escapes = 1.0 if is_new else _NOTICE_ESCAPES
        sight_s = under_way * ample**3 * escapes * (_NOTICE_S + room_m / speed_mps)
        her_x, her_y = track.east_m + vx_mps * run_s - east_m, track.north_m + vy_mps * run_s - north_m
        her_x, her_y = nearest_offset(encounter, her_x, her_y, vx_mps, vy_mps, sight_s)
        lying_m, after_s = closest_within(her_x, her_y, vx_mps, vy_mps, sight_s)
        doubt_m = track.position_sigma_m + track.velocity_sigma_mps * (run_s + after_s) * (not is_new)
        room_m = ample * (room_m + min(doubt_m, 0.5 * distance_m))

        closing = vx_mps - x_m / run_s, vy_mps - y_m / run_s
        her_x, her_y = track.east_m - own.east_m, track.north_m - own.north_m
        her_x, her_y = nearest_offset(encounter, her_x, her_y, closing[0], closing[1], run_s)
        going_m, after_s = closest_within(her_x, her_y, closing[0], closing[1], run_s)
        short = max(1.0 - lying_m / room_m, 0.0) + 2.0 * max(1.0 - going_m / (ample * passing_m), 0.0) * (after_s > 0.0)
        if short > 0.0:
            shortfall, most_m = shortfall + short, max(most_m, room_m)
    return shortfall, most_m
