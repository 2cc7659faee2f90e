"""Taking a role when a risk of collision arises, and keeping it until the target is past and clear."""

import math

from rlca.colregs import roles
from rlca.colregs.rule_8_action import is_apparent, owes_action
from rlca.compiled import kernel
from rlca.geometry import cpa, norm, time_to_cpa, wrap
from rlca.risk.prediction import binds_for
from rlca.state import Record, Role, Status

LATCH_HORIZON_S = 3600.0

_LATCH_SIGMAS = 2.0
_PAST_DISTANCES = 2.0
_PAST_TIMES = 2.0  # In times to sail one safe distance.
_TURNING_RADPS = math.radians(2.0)
_SETTLING_S = 15.0
_MOST_CRAB_RAD = math.radians(45.0)
_LEAST_NOTICE_S = 18.0  # A stand-on boat keeps this long for her own turn, however fast she is.
_NO_RISK_DISTANCES = 1.5
_TRUSTED_TIMES = 2.0


@kernel
def is_at_risk(encounter: Record, distances: float) -> bool:
    """Rule 7: if there is any doubt, a risk of collision is deemed to exist."""
    doubt_m = min(_LATCH_SIGMAS * encounter.dcpa_sigma_m, 3.0 * encounter.safe_distance_m)
    return (
        0.0 < encounter.tcpa_s < LATCH_HORIZON_S and encounter.dcpa_m < distances * encounter.safe_distance_m + doubt_m
    )


@kernel
def take_role(encounter: Record, watch: Record, own: Record, track: Record) -> None:
    """Latch a role for a target that is a risk, unless it is too soon to tell which."""
    # A turn sweeps our bow across targets that we never mean to head for, and a first plot has no aspect.
    is_turning = abs(own.yaw_rate_radps) > _TURNING_RADPS or encounter.turn_radps != 0.0
    if is_turning or track.tentative or track.velocity_sigma_mps >= roles.KNOWN_VELOCITY_MPS:
        return
    if encounter.tcpa_s > _TRUSTED_TIMES * binds_for(encounter, track):
        return  # She will have turned again long before then.
    conduct, sight_rad = watch.conduct, own.yaw_rad - encounter.bearing_rad
    aspect_rad = wrap(_heading_of(track, own) - sight_rad - math.pi)
    her_speed_mps = norm(track.v_east_mps, track.v_north_mps)
    encounter.role = roles.classify(encounter.bearing_rad, aspect_rad, her_speed_mps, track.status, conduct.in_fog)
    encounter.provoked, encounter.shown_s = own.time_s - watch.steady_since_s < _SETTLING_S, 0.0
    encounter.opening_s, encounter.opening_bearing_rad = own.time_s, encounter.bearing_rad
    encounter.opening_yaw_rad = own.yaw_rad
    encounter.opening_v_east_mps, encounter.opening_v_north_mps = own.v_east_mps, own.v_north_mps
    tau_s = encounter.safe_distance_m / max(norm(own.v_east_mps, own.v_north_mps), roles.UNDER_WAY_MPS)
    if roles.stands_on(encounter.role):
        wait_s = encounter.tcpa_s - max(conduct.stand_on_times * tau_s, _LEAST_NOTICE_S)
    else:
        wait_s = max(encounter.tcpa_s - roles.ACTION_DISTANCES * tau_s, 0.5 * encounter.tcpa_s)
    encounter.act_by_s = own.time_s + wait_s


@kernel
def keep_role(
    encounter: Record, watch: Record, own: Record, track: Record, x_m: float, y_m: float, dt_s: float
) -> None:
    """Release or revise a role. (x, y) is the nearest part of the target."""
    is_void = _is_void(encounter, watch, track, x_m, y_m)
    is_under_way = norm(track.v_east_mps, track.v_north_mps) > 2.0 * roles.UNDER_WAY_MPS
    if is_void or _past_and_clear(encounter, track, x_m, y_m) or (encounter.role == Role.STATIONARY and is_under_way):
        release(encounter)
    elif encounter.provoked and own.time_s - watch.steady_since_s >= _SETTLING_S and is_at_risk(encounter, 1.0):
        take_role(encounter, watch, own, track)  # The new course has become our course, as after a waypoint.
    elif track.status != Status.POWER and roles.bars_port_turn(encounter.role) and not watch.conduct.in_fog:
        # These roles are between power-driven vessels, and Class B says what she is only every six minutes.
        if roles.stands_on(encounter.role):
            encounter.act_by_s = own.time_s + 0.5 * encounter.tcpa_s
        encounter.role = Role.PRIVILEGED.value
    elif roles.stands_on(encounter.role) and watch.steady_since_s < encounter.opening_s:
        # The TCPA is better known as she comes nearer.
        tau_s = encounter.safe_distance_m / max(norm(own.v_east_mps, own.v_north_mps), roles.UNDER_WAY_MPS)
        encounter.act_by_s = own.time_s + encounter.tcpa_s - max(watch.conduct.stand_on_times * tau_s, _LEAST_NOTICE_S)
    elif owes_action(encounter, own.time_s):
        clear_m = roles.CLEAR_DISTANCES * encounter.safe_distance_m + min(
            encounter.dcpa_sigma_m, encounter.safe_distance_m
        )
        is_clear = encounter.tcpa_s <= 0.0 or encounter.dcpa_m >= clear_m
        encounter.shown_s += dt_s * (
            is_clear and is_apparent(encounter, own.yaw_rad, norm(own.v_east_mps, own.v_north_mps))
        )


@kernel
def _is_void(encounter: Record, watch: Record, track: Record, x_m: float, y_m: float) -> bool:
    """Whether the risk is gone by no action of ours: her track has settled, she has turned, or it was our swing."""
    if encounter.turned_s > encounter.opening_s and encounter.tcpa_s > _TRUSTED_TIMES * binds_for(encounter, track):
        return True
    if is_at_risk(encounter, _NO_RISK_DISTANCES) or encounter.range_m < 4.0 * encounter.safe_distance_m:
        return False
    if encounter.provoked or encounter.turned_s > encounter.opening_s:
        return True
    vx_mps, vy_mps = track.v_east_mps - encounter.opening_v_east_mps, track.v_north_mps - encounter.opening_v_north_mps
    clear_m = _NO_RISK_DISTANCES * encounter.safe_distance_m + _LATCH_SIGMAS * encounter.dcpa_sigma_m
    return watch.steady_since_s < encounter.opening_s and abs(cpa(x_m, y_m, vx_mps, vy_mps)[0]) > clear_m


@kernel
def release(encounter: Record) -> None:
    encounter.role, encounter.provoked = Role.NONE.value, False
    encounter.opening_s = encounter.opening_bearing_rad = encounter.opening_yaw_rad = 0.0
    encounter.opening_v_east_mps = encounter.opening_v_north_mps = encounter.act_by_s = encounter.shown_s = 0.0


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
    is_near = encounter.range_m < roles.AHEAD_DISTANCES * encounter.safe_distance_m
    return not (roles.passes_astern(encounter.role) and we_are_ahead and is_near)
