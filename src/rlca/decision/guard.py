"""The guard: a deterministic check, outside the network, that rolls the hull forward before an action is ordered."""

import math

from rlca.colregs import roles
from rlca.colregs.duties import ACTIONS, FOLLOW
from rlca.compiled import kernel
from rlca.decision.actions import HARD_TURN, follows, in_force
from rlca.decision.rollout import PATH_POINTS, look_ahead, path_velocity, reckoning_error, roll_out
from rlca.decision.sea_room import sea_room
from rlca.geometry import closest_within, nearest_offset, norm, wrap
from rlca.navigation.shore import Shores
from rlca.navigation.stationary_targets import at_rest
from rlca.risk.encounter import sigma_after
from rlca.risk.prediction import binds_for, likely_velocity
from rlca.state import Record, Records
from rlca.vessel.heading_control import turning_radius, water_speed

_TURNING_LAGS = 2.0
_MARGIN_SIGMAS = 2.0
_MOST_DOUBT_DISTANCES = 2.0
_MARGIN_M = 0.5
_STEADY_MARGINS = 0.04
_BREACH_MARGINS = 0.02
_BREACH_VALUE = 1e6
_HOLDING_TIMES = 2.0
_HEMMED_IN = 0.995  # Unsafe, since she cannot go astern; but better than coming too close.


@kernel
def guard(state: Record, own: Record, tracks: Records, encounters: Records, shores: Shores, proposed: int) -> int:
    """`proposed` if it is safe, else the safe action of highest value, else the one with most clearance.

    Actions that break the rules come after the rest. So does a barred turn to port that a policy was free to propose.
    If anything is not finite, nothing is safe, and the clearance is NaN.
    """
    rollout, candidates, duties = state.rollout, state.candidates, state.outcomes.duties
    for action in range(ACTIONS):
        rollout.tried[action] = not candidates.possible[action]
    rollout.threat_row, rollout.was_barred = -1, duties.port_turn[proposed] > 0.0 and not _is_vetted(state)
    action = best = _best_untried(state) if rollout.was_barred else proposed
    most, rollout.clearance = -math.inf, math.nan
    if not _is_finite(own, tracks, encounters):
        return proposed
    while action >= 0:
        rollout.tried[action] = True
        clearance, escape, row = _clearance(state, own, tracks, encounters, action)
        if clearance < 1.0 and rollout.threat_row < 0 and (action == proposed or rollout.was_barred):
            rollout.threat_row = row
        clearance = min(clearance, sea_room(state, own, shores, action))
        if clearance >= 1.0:
            rollout.clearance = clearance
            return action
        # Once inside a margin, every action starts as close as any other, so how fast it opens the range decides.
        # Between near equals, the rules do.
        merit = clearance + 0.05 * min(escape, 2.0) - _BREACH_MARGINS * min(duties.breach[action], 2.0)
        # Swinging from one side to the other gains nothing, so a change must be clearly better.
        is_swinging_back = wrap(candidates.yaw_rad[action] - own.yaw_rad) * own.yaw_rate_radps < -0.02
        merit += _STEADY_MARGINS * ((action == in_force(state.intent)) + 0.5 * (action == proposed) - is_swinging_back)
        if merit > most:
            best, most, rollout.clearance = action, merit, clearance
        action = _best_untried(state)
    return best


@kernel
def is_safe(state: Record, own: Record, tracks: Records, encounters: Records, shores: Shores, action: int) -> bool:
    """Whether the order in force may stand."""
    if not _is_finite(own, tracks, encounters):
        return False
    state.rollout.clearance = min(
        _clearance(state, own, tracks, encounters, action)[0], sea_room(state, own, shores, action)
    )
    return state.rollout.clearance >= 1.0


@kernel
def _is_vetted(state: Record) -> bool:
    """Whether the proposal was chosen among the actions that the rules allow."""
    return state.inputs > 0 and not state.by_rudder


@kernel
def _is_finite(own: Record, tracks: Records, encounters: Records) -> bool:
    total = own.east_m + own.north_m + own.yaw_rad + own.yaw_rate_radps + own.rudder_rad
    total += own.fix_age_s + water_speed(own)
    for row in range(len(tracks)):
        track, encounter = tracks[row], encounters[row]
        total += track.east_m + track.north_m + track.v_east_mps + track.v_north_mps + track.length_m
        total += track.position_sigma_m + track.velocity_sigma_mps + encounter.range_m + encounter.safe_distance_m
    return math.isfinite(total)


@kernel
def _best_untried(state: Record) -> int:
    """The next action to try, or −1."""
    best, most = -1, -math.inf
    for action in range(ACTIONS):
        value = state.candidates.value[action] - _BREACH_VALUE * round(state.outcomes.duties.breach[action], 1)
        if not state.rollout.tried[action] and (best < 0 or value > most):
            best, most = action, value
    return best


@kernel
def _horizon(state: Record, own: Record, action: int, track: Record, encounter: Record) -> float:
    """For how long an action must keep clear of a target. A voyage that ends sooner is looked at only to its end."""
    candidates, horizon_s = state.candidates, look_ahead(state, encounter.safe_distance_m)
    turning_s = _TURNING_LAGS * candidates.lag_s[HARD_TURN]
    horizon_s = min(horizon_s, max(binds_for(encounter, track), turning_s))
    if not follows(candidates, action):
        return horizon_s
    if roles.stands_on(encounter.role) and own.time_s < encounter.act_by_s and state.outcomes.duties.hold_s > 0.0:
        # Rule 17(b): a stand-on vessel waits, but keeps the time for her own turn.
        horizon_s = min(horizon_s, turning_s + _HOLDING_TIMES * encounter.safe_distance_m / candidates.cruise_mps)
    # The route turns at its waypoint, but the hull needs room there to turn in.
    beyond_s = candidates.horizon_s[action] - candidates.turn_s[action]
    return min(horizon_s, candidates.horizon_s[action] - at_rest(track) * max(beyond_s - turning_s, 0.0))


@kernel
def _clearance(
    state: Record, own: Record, tracks: Records, encounters: Records, action: int
) -> tuple[float, float, int]:
    """An action's least distance in margins, the least at the end of its turn, and the row of the closest target."""
    rollout, least, escape, closest_row, is_rolled = state.rollout, math.inf, math.inf, -1, False
    fastest_mps = max(norm(own.v_east_mps, own.v_north_mps), state.candidates.speed_mps[FOLLOW])
    fastest_mps += 2.0 * norm(own.drift_east_mps, own.drift_north_mps)
    for row in range(len(tracks)):
        track, encounter = tracks[row], encounters[row]
        if not encounter.heeded:
            continue
        horizon_s = _horizon(state, own, action, track, encounter)
        reach_m = (norm(track.v_east_mps, track.v_north_mps) + fastest_mps) * horizon_s
        reach_m += norm(encounter.long_east_m, encounter.long_north_m)
        if encounter.range_m - reach_m > _margin(own, track, encounter, horizon_s):
            continue
        if not is_rolled:
            roll_out(state, own, action)
            is_rolled = True
        her_x, her_y = likely_velocity(encounter, track)
        for point in range(PATH_POINTS):
            time_s = point * rollout.step_s
            if time_s > horizon_s:
                break
            x_m = track.east_m + her_x * time_s - rollout.path[point, 0]
            y_m = track.north_m + her_y * time_s - rollout.path[point, 1]
            span_s, (vx_mps, vy_mps) = horizon_s - time_s, path_velocity(state, action, point)
            if point < PATH_POINTS - 1:
                span_s = min(span_s, rollout.step_s)
            else:
                escape = min(escape, norm(x_m, y_m) / encounter.safe_distance_m)
            closing = her_x - vx_mps, her_y - vy_mps
            x_m, y_m = nearest_offset(encounter, x_m, y_m, *closing, span_s)
            miss_m, after_s = closest_within(x_m, y_m, *closing, span_s)
            clearance = miss_m / _margin(own, track, encounter, time_s + after_s)
            if clearance < least:
                least, closest_row = clearance, row
        if least > _HEMMED_IN and _is_hemmed_in(state, own, track, encounter, action):
            least, closest_row = _HEMMED_IN, row
    return least, escape, closest_row


@kernel
def _is_hemmed_in(state: Record, own: Record, track: Record, encounter: Record, action: int) -> bool:
    """Whether slowing, as just rolled out, leaves the bow too near a ship at rest for the boat to turn away."""
    if state.candidates.speed_share[action] >= 0.5 or at_rest(track) < 1.0:
        return False
    motion, radius_m = state.rollout.motion, turning_radius(state.hull, state.candidates.cruise_mps)
    x, y = math.cos(motion.yaw_rad), math.sin(motion.yaw_rad)
    for side in -1.0, 1.0:
        x_m = track.east_m - motion.east_m - radius_m * (0.5 * x - side * y)
        y_m = track.north_m - motion.north_m - radius_m * (0.5 * y + side * x)
        if norm(*nearest_offset(encounter, x_m, y_m, 0.0, 0.0, 0.0)) > radius_m + _margin(own, track, encounter, 0.0):
            return False
    return (track.east_m - motion.east_m) * x + (track.north_m - motion.north_m) * y > 0.0


@kernel
def _margin(own: Record, track: Record, encounter: Record, time_s: float) -> float:
    """The safe distance, widened by the uncertainty of the track at that time, and of our own position."""
    doubt_m = min(_MARGIN_SIGMAS * sigma_after(track, time_s), _MOST_DOUBT_DISTANCES * encounter.safe_distance_m)
    return encounter.safe_distance_m + _MARGIN_M + doubt_m + reckoning_error(own)
