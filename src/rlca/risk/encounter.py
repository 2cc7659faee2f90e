"""Keeps each encounter up to date: closest approach, risk, urgency, the target's recent track, and our role."""

import math

from rlca.colregs import roles
from rlca.colregs.conduct import CONDUCT
from rlca.compiled import kernel
from rlca.geometry import clamp, cpa, nearest_offset, norm, time_to_cpa, wrap
from rlca.risk.domain import set_domain
from rlca.risk.index import risk_index
from rlca.risk.latching import LATCH_HORIZON_S, is_at_risk, keep_role, release, take_role
from rlca.risk.prediction import likely_velocity, note_turning, start_history
from rlca.state import Record, Records, Role, layout

WATCH = layout("time_s steady_since_s steady_yaw_rad steady_speed_mps", conduct=CONDUCT)
"""The risk stage's settings, and its memory of when we last altered course or speed."""

_STEADY_RAD = math.radians(8.0)
_STEADY_SPEED = 0.15
_PRESSED_RANGES, _PRESSED_S = 1.4, 90.0  # A very large ship may need action a little beyond the action range.
_IMMEDIATE_S = 12.0
_DANGER_M, _DANGER_DISTANCES = 35.0, 0.6
_BLIP_S = 10.0  # Three plots, and the time to see that no fourth comes.
_ABREAST_S = 0.5
_URGENT_TIMES = 4.0


@kernel
def start_watch(watch: Record) -> None:
    """Begin with no memory."""
    watch.time_s = math.nan


@kernel
def assess(watch: Record, own: Record, tracks: Records, encounters: Records) -> None:
    """Update `encounters` in place, one for each track. One whose id differs from its track's starts afresh."""
    speed_mps = norm(own.v_east_mps, own.v_north_mps)
    dt_s = _keep_watch(watch, own, speed_mps)
    bow_x, bow_y = math.cos(own.yaw_rad), math.sin(own.yaw_rad)
    for index in range(len(tracks)):
        track, encounter = tracks[index], encounters[index]
        is_new = encounter.id != track.id
        if is_new:
            encounter.id = track.id
            release(encounter)
            start_history(encounter, track, own.time_s)
        was_at_risk = is_new or is_at_risk(encounter, 1.0)
        note_turning(encounter, track, own.time_s, dt_s)
        set_domain(encounter, track, tracks, watch.conduct)

        x_m, y_m = track.east_m - own.east_m, track.north_m - own.north_m
        vx_mps, vy_mps = track.v_east_mps - own.v_east_mps, track.v_north_mps - own.v_north_mps
        near_x_m, near_y_m = nearest_offset(encounter, x_m, y_m, vx_mps, vy_mps, math.inf)
        dcpa_m, tcpa_s = cpa(near_x_m, near_y_m, vx_mps, vy_mps)
        if tcpa_s < _ABREAST_S and time_to_cpa(x_m, y_m, vx_mps, vy_mps) > tcpa_s:
            # We are abreast of the water ahead of her, and she herself is still to come.
            near_x_m, near_y_m = x_m, y_m
            dcpa_m, tcpa_s = cpa(x_m, y_m, vx_mps, vy_mps)
        encounter.range_m, encounter.dcpa_m, encounter.tcpa_s = norm(x_m, y_m), abs(dcpa_m), tcpa_s
        encounter.bearing_rad = math.atan2(x_m * bow_y - y_m * bow_x, x_m * bow_x + y_m * bow_y)
        encounter.dcpa_sigma_m = sigma_after(track, clamp(tcpa_s, 0.0, LATCH_HORIZON_S))
        encounter.risk = risk_index(dcpa_m, tcpa_s, norm(vx_mps, vy_mps), encounter.safe_distance_m)

        if encounter.role != Role.NONE:
            keep_role(encounter, watch, own, track, near_x_m, near_y_m, dt_s)
        elif was_at_risk and is_at_risk(encounter, 1.0):
            take_role(encounter, watch, own, track)
        encounter.heeded = _is_heeded(encounter, track, watch.conduct, own.time_s, speed_mps)
        encounter.urgency = _urgency_of(encounter, own, track, near_x_m, near_y_m, max(speed_mps, 1.0))


@kernel
def sigma_after(track: Record, time_s: float) -> float:
    """The uncertainty of a track's position, `time_s` ahead."""
    return norm(track.position_sigma_m, track.velocity_sigma_mps * time_s)


@kernel
def nearness_in_time(time_s: float, tau_s: float) -> float:
    """1 for now, falling to a half at 4 τ, where τ is the time to sail the safe distance."""
    return _URGENT_TIMES * tau_s / (_URGENT_TIMES * tau_s + time_s)


@kernel
def _urgency_of(encounter: Record, own: Record, track: Record, x_m: float, y_m: float, speed_mps: float) -> float:
    """How close and how soon she passes, on her present or her likely path. A role and a short range add to it."""
    distance_m, urgency = encounter.safe_distance_m, 0.0
    dcpa_m, tcpa_s = encounter.dcpa_m, encounter.tcpa_s
    if encounter.turn_radps != 0.0:
        vx_mps, vy_mps = likely_velocity(encounter, track)
        turned_m, turned_s = cpa(x_m, y_m, vx_mps - own.v_east_mps, vy_mps - own.v_north_mps)
        if turned_s > 0.0 and (abs(turned_m) < dcpa_m or tcpa_s <= 0.0):
            dcpa_m, tcpa_s = abs(turned_m), turned_s
    if tcpa_s > 0.0:
        urgency = max(3.0 - dcpa_m / distance_m, 0.0) * nearness_in_time(tcpa_s, distance_m / speed_mps)
        urgency += 0.2 * (encounter.role != Role.NONE)
    return (urgency + distance_m / (distance_m + encounter.range_m)) * (1.0 if encounter.heeded else 0.1)


@kernel
def _is_heeded(encounter: Record, track: Record, conduct: Record, time_s: float, speed_mps: float) -> bool:
    if track.tentative:  # Most are false, so she counts only as an immediate danger.
        is_blip = track.lost or time_s - encounter.seen_s <= _BLIP_S
        danger_m = clamp(_DANGER_M, _DANGER_DISTANCES * encounter.safe_distance_m, encounter.safe_distance_m)
        clearing_s = (danger_m - encounter.dcpa_m) / max(speed_mps, 1.0)
        immediate_s = _IMMEDIATE_S + (0.0 if is_blip else clearing_s)
        return 0.0 < encounter.tcpa_s < immediate_s and encounter.dcpa_m < danger_m
    is_pressing = roles.gives_way(encounter.role) and (time_s > encounter.act_by_s - _PRESSED_S)
    range_m = max(conduct.action_range_m, 3.0 * encounter.safe_distance_m)
    return encounter.range_m < range_m * (_PRESSED_RANGES if is_pressing else 1.0)


@kernel
def _keep_watch(watch: Record, own: Record, speed_mps: float) -> float:
    """Note when we last altered course or speed, and return the time since the last look."""
    is_first = math.isnan(watch.time_s)
    dt_s = 0.0 if is_first else max(own.time_s - watch.time_s, 0.0)
    turned = abs(wrap(own.yaw_rad - watch.steady_yaw_rad)) > _STEADY_RAD
    if is_first or turned or abs(speed_mps - watch.steady_speed_mps) > _STEADY_SPEED * max(speed_mps, 2.0):
        watch.steady_since_s = -math.inf if is_first else own.time_s
        watch.steady_yaw_rad, watch.steady_speed_mps = own.yaw_rad, speed_mps
    watch.time_s = own.time_s
    return dt_s
