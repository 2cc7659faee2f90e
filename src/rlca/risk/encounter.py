"""Keeps each encounter up to date: closest approach, risk, and a role that is latched until past and clear."""

import math

from rlca.colregs import roles
from rlca.compiled import kernel
from rlca.geometry import cpa, norm, time_to_cpa, wrap
from rlca.risk.domain import nearest_offset, set_domain
from rlca.risk.index import risk_index
from rlca.state import Record, Records, Role, Status, layout

WATCH = layout("time_s least_distance_m own_length_m steady_since_s steady_yaw_rad steady_speed_mps")
"""The risk stage's own memory. `least_distance_m` is the safe distance between small craft."""

# We aim a little beyond each threshold of Rule 8, so that an observer with other instruments agrees.
APPARENT_TURN_RAD = roles.APPARENT_TURN_RAD + math.radians(1.5)
APPARENT_SLOWING = roles.APPARENT_SLOWING + 0.03
APPARENT_FOR_S = roles.APPARENT_FOR_S + 2.0

_LATCH_HORIZON_S = 3600.0
_LATCH_SIGMAS = 2.0
_PAST_DISTANCES = 2.0
_PAST_TIMES = 2.0  # In times to sail one safe distance.
_KNOWN_VELOCITY_MPS = 1.5
_SETTLED_VELOCITY_MPS = 0.4
_TURNING_RADPS = math.radians(2.0)
_STEADY_RAD = math.radians(6.0)
_STEADY_SPEED = 0.12
_SETTLING_S = 15.0
_MOST_CRAB_RAD = math.radians(45.0)


@kernel
def start_watch(watch: Record, least_distance_m: float, own_length_m: float) -> None:
    """Begin with no memory."""
    watch.time_s, watch.least_distance_m, watch.own_length_m = math.nan, least_distance_m, own_length_m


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
            _release(encounter)
        was_at_risk = is_new or _at_risk(encounter)

        x_m, y_m = track.east_m - own.east_m, track.north_m - own.north_m
        vx_mps, vy_mps = track.v_east_mps - own.v_east_mps, track.v_north_mps - own.v_north_mps
        set_domain(encounter, track, tracks, watch.least_distance_m, watch.own_length_m)
        near_x_m, near_y_m = nearest_offset(encounter, x_m, y_m, vx_mps, vy_mps, math.inf)
        dcpa_m, tcpa_s = cpa(near_x_m, near_y_m, vx_mps, vy_mps)
        encounter.range_m, encounter.dcpa_m, encounter.tcpa_s = norm(x_m, y_m), abs(dcpa_m), tcpa_s
        encounter.bearing_rad = math.atan2(x_m * bow_y - y_m * bow_x, x_m * bow_x + y_m * bow_y)
        encounter.dcpa_sigma_m = sigma_after(track, min(max(tcpa_s, 0.0), _LATCH_HORIZON_S))
        encounter.risk = risk_index(dcpa_m, tcpa_s, norm(vx_mps, vy_mps), encounter.safe_distance_m)

        if encounter.role == Role.NONE:
            # A turn sweeps our bow across targets that we never mean to head for, and a first plot has no aspect.
            is_clear_cut = abs(own.yaw_rate_radps) < _TURNING_RADPS and track.velocity_sigma_mps < _KNOWN_VELOCITY_MPS
            if was_at_risk and _at_risk(encounter) and is_clear_cut:
                _latch(encounter, own, track, speed_mps)
                encounter.provoked = own.time_s - watch.steady_since_s < _SETTLING_S
        elif _past_and_clear(encounter, track, near_x_m, near_y_m) or _got_under_way(encounter, track):
            _release(encounter)
        elif track.status != Status.POWER and roles.bars_port_turn(encounter.role):
            # These roles are between power-driven vessels, and Class B says what she is only every six minutes.
            if roles.stands_on(encounter.role):
                encounter.act_by_s = own.time_s + max(encounter.act_by_s - own.time_s, 0.5 * tcpa_s)
            encounter.role = Role.PRIVILEGED.value
        elif owes_action(encounter, own.time_s):
            clear = (
                tcpa_s <= 0.0
                or abs(dcpa_m) >= roles.CLEAR_DISTANCES * encounter.safe_distance_m + encounter.dcpa_sigma_m
            )
            if clear and is_apparent(encounter, own.yaw_rad, speed_mps):
                encounter.shown_s += dt_s


@kernel
def sigma_after(track: Record, time_s: float) -> float:
    """The uncertainty of a track's position, `time_s` ahead."""
    return norm(track.position_sigma_m, track.velocity_sigma_mps * time_s)


@kernel
def may_bar_port_turn(encounter: Record, track: Record) -> bool:
    """Rule 7(c): whether a target with no role yet is too little known to rule out one that bars a turn to port."""
    is_ahead = abs(encounter.bearing_rad) <= roles.ABAFT_THE_BEAM_RAD
    is_unsettled = encounter.role == Role.NONE and track.velocity_sigma_mps >= _SETTLED_VELOCITY_MPS
    may_close = encounter.tcpa_s > 0.0 and encounter.dcpa_m < encounter.safe_distance_m + 3.0 * encounter.dcpa_sigma_m
    return is_ahead and is_unsettled and (may_close or track.velocity_sigma_mps >= _KNOWN_VELOCITY_MPS)


@kernel
def owes_action(encounter: Record, time_s: float) -> bool:
    """Rules 8 and 16: whether we have yet to show her an apparent action, with time left to do so."""
    return roles.gives_way(encounter.role) and encounter.shown_s < APPARENT_FOR_S and time_s <= encounter.act_by_s


@kernel
def is_apparent(encounter: Record, yaw_rad: float, speed_mps: float) -> bool:
    """Rule 8(b): whether this heading or speed differs plainly from ours when the encounter began."""
    opening_mps = norm(encounter.opening_v_east_mps, encounter.opening_v_north_mps)
    turned = abs(wrap(yaw_rad - encounter.opening_yaw_rad)) >= APPARENT_TURN_RAD
    return turned | (speed_mps <= (1.0 - APPARENT_SLOWING) * opening_mps)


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


@kernel
def _at_risk(encounter: Record) -> bool:
    """Rule 7: if there is any doubt, a risk of collision is deemed to exist."""
    doubt_m = min(_LATCH_SIGMAS * encounter.dcpa_sigma_m, 3.0 * encounter.safe_distance_m)
    return 0.0 < encounter.tcpa_s < _LATCH_HORIZON_S and encounter.dcpa_m < encounter.safe_distance_m + doubt_m


@kernel
def _latch(encounter: Record, own: Record, track: Record, speed_mps: float) -> None:
    sight_rad = own.yaw_rad - encounter.bearing_rad
    aspect_rad = wrap(_heading_of(track, own) - sight_rad - math.pi)
    her_speed_mps = norm(track.v_east_mps, track.v_north_mps)
    encounter.role = roles.classify(encounter.bearing_rad, aspect_rad, her_speed_mps, track.status)
    encounter.opening_yaw_rad = own.yaw_rad
    encounter.opening_v_east_mps, encounter.opening_v_north_mps = own.v_east_mps, own.v_north_mps
    tau_s = encounter.safe_distance_m / max(speed_mps, roles.UNDER_WAY_MPS)
    wait_s = encounter.tcpa_s - roles.ACTION_DISTANCES * tau_s
    if roles.stands_on(encounter.role):
        # An uncertain TCPA must not end the duty to hold too soon.
        wait_s += min(_LATCH_SIGMAS * encounter.dcpa_sigma_m * encounter.tcpa_s / encounter.range_m, 2.0 * tau_s)
    else:
        wait_s = max(wait_s, 0.5 * encounter.tcpa_s)
    encounter.act_by_s = own.time_s + wait_s


@kernel
def _heading_of(track: Record, own: Record) -> float:
    """The rules go by heading: hers if she gives a credible one, else her course through the water that sets us too."""
    x_mps, y_mps = track.v_east_mps - own.drift_east_mps, track.v_north_mps - own.drift_north_mps
    if norm(x_mps, y_mps) < roles.UNDER_WAY_MPS:
        x_mps, y_mps = track.v_east_mps, track.v_north_mps
    course_rad = math.atan2(y_mps, x_mps)
    return track.yaw_rad if track.has_heading and abs(wrap(track.yaw_rad - course_rad)) < _MOST_CRAB_RAD else course_rad


@kernel
def _past_and_clear(encounter: Record, track: Record, x_m: float, y_m: float) -> bool:
    """Rule 8(d). She must be drawing away even if we resume the course and speed that we began with."""
    # Just after the closest point, a turn to port for another ship would bring this one nearer again.
    opening_mps = max(norm(encounter.opening_v_east_mps, encounter.opening_v_north_mps), roles.UNDER_WAY_MPS)
    past_s = _PAST_TIMES * encounter.safe_distance_m / opening_mps if roles.bars_port_turn(encounter.role) else 0.0
    if encounter.tcpa_s > -past_s or encounter.range_m < _PAST_DISTANCES * encounter.safe_distance_m:
        return False
    vx_mps, vy_mps = track.v_east_mps - encounter.opening_v_east_mps, track.v_north_mps - encounter.opening_v_north_mps
    if time_to_cpa(x_m, y_m, vx_mps, vy_mps) > 0.0:
        return False
    we_are_ahead = x_m * track.v_east_mps + y_m * track.v_north_mps < 0.0
    is_near = encounter.range_m < 1.2 * roles.AHEAD_DISTANCES * encounter.safe_distance_m
    return not (roles.passes_astern(encounter.role) and we_are_ahead and is_near)


@kernel
def _got_under_way(encounter: Record, track: Record) -> bool:
    return encounter.role == Role.STATIONARY and norm(track.v_east_mps, track.v_north_mps) > 2.0 * roles.UNDER_WAY_MPS


@kernel
def _release(encounter: Record) -> None:
    encounter.role, encounter.provoked = Role.NONE.value, False
    encounter.opening_yaw_rad = encounter.opening_v_east_mps = encounter.opening_v_north_mps = 0.0
    encounter.act_by_s = encounter.shown_s = 0.0
