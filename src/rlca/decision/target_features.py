"""What the network is told of one target: as the boat sees her, and as she sees the boat."""

import math

from rlca.colregs import roles, rule_8_action
from rlca.colregs.duties import FOLLOW, duty_weight
from rlca.compiled import kernel
from rlca.decision import features as seen
from rlca.defaults import SAFE_DISTANCE_M
from rlca.geometry import clamp, norm, time_to_cpa
from rlca.navigation.stationary_targets import effective_miss, room_gain
from rlca.risk.encounter import nearness_in_time
from rlca.risk.prediction import turn_rate
from rlca.state import Record

_FARTHEST_DISTANCES = 200.0
_STILL_MPS = 0.01


@kernel
def _passing(
    x_m: float, y_m: float, vx_mps: float, vy_mps: float, track: Record, distance_m: float
) -> tuple[float, float]:
    """By how much she passes, from −2 to 2 and positive if she draws left, and in how many seconds."""
    time_s = max(time_to_cpa(x_m, y_m, vx_mps, vy_mps), 0.0)
    miss = effective_miss(norm(x_m + vx_mps * time_s, y_m + vy_mps * time_s) / distance_m, room_gain(track, distance_m))
    return math.copysign(2.0 * miss / (2.0 + miss), x_m * vy_mps - y_m * vx_mps), time_s


@kernel
def describe(state: Record, own: Record, track: Record, encounter: Record, start: int) -> None:
    """Write her features from `start` on. Those not in her own frame are in one that points along the route."""
    candidates, distance_m, role = state.candidates, encounter.safe_distance_m, encounter.role
    cruise_mps, route_rad = candidates.cruise_mps, candidates.yaw_rad[FOLLOW]
    route_x, route_y, tau_s = math.cos(route_rad), math.sin(route_rad), distance_m / cruise_mps
    x_m, y_m, her_x, her_y = track.east_m - own.east_m, track.north_m - own.north_m, track.v_east_mps, track.v_north_mps
    route_miss, route_s = _passing(
        x_m, y_m, her_x - candidates.v_east_mps[FOLLOW], her_y - candidates.v_north_mps[FOLLOW], track, distance_m
    )
    now_miss, now_s = _passing(x_m, y_m, her_x - own.v_east_mps, her_y - own.v_north_mps, track, distance_m)
    range_m, weight, owed = (
        encounter.range_m + 1e-6,
        duty_weight(encounter),
        rule_8_action.owes_action(encounter, own.time_s),
    )
    values = (
        (x_m * route_x + y_m * route_y) / range_m,
        (x_m * route_y - y_m * route_x) / range_m,
        8.0 / (3.0 + effective_miss(range_m / distance_m, room_gain(track, distance_m))),
        clamp((her_x * route_x + her_y * route_y) / cruise_mps, -4.0, 4.0),
        clamp((her_x * route_y - her_y * route_x) / cruise_mps, -4.0, 4.0),
        route_miss,
        2.0 * nearness_in_time(route_s, tau_s) * (route_s > 0.0),
        now_miss,
        2.0 * nearness_in_time(now_s, tau_s) * (now_s > 0.0),
        min(encounter.dcpa_sigma_m / distance_m, 2.0),
        0.5 * math.log(distance_m / SAFE_DISTANCE_M),
        clamp(-10.0 * encounter.turn_radps, -2.0, 2.0),
        clamp(-encounter.last_turn_rad, -2.0, 2.0),
        clamp(-encounter.earlier_turn_rad, -2.0, 2.0),
        40.0 / (20.0 + own.time_s - encounter.turned_s),
        min(60.0 * turn_rate(encounter, track, own.time_s), 3.0),
        weight * (roles.passes_astern(role) or roles.passes_to_port(role)),
        weight * roles.stands_on(role),
        weight * (0.3 + rule_8_action.deadline(encounter, own.time_s, cruise_mps)) if owed else 0.0,
        encounter.shown_s / rule_8_action.APPARENT_FOR_S if owed else 0.0,
        *_from_her_bridge(own, track, encounter, route_x, route_y, cruise_mps),
    )
    for feature in range(seen.TARGET_WIDTH):
        state.outcomes.values[start + feature] = values[feature]


@kernel
def _from_her_bridge(
    own: Record, track: Record, encounter: Record, route_x: float, route_y: float, cruise_mps: float
) -> tuple[float, ...]:
    """The features of `HER_FRAME`. Her two sides are mirrored into one, so what is learnt on one holds on both."""
    x_m, y_m, range_m = own.east_m - track.east_m, own.north_m - track.north_m, encounter.range_m + 1e-6
    her_x, her_y = track.v_east_mps - own.drift_east_mps, track.v_north_mps - own.drift_north_mps
    her_mps, scale = norm(her_x, her_y), 10.0 / encounter.safe_distance_m
    along_x, along_y = (her_x / her_mps, her_y / her_mps) if her_mps > _STILL_MPS else (x_m / range_m, y_m / range_m)
    side = 1.0 if x_m * along_y - y_m * along_x >= 0.0 else -1.0
    across_x, across_y = side * along_y, -side * along_x
    cos, sin = (x_m * along_x + y_m * along_y) / range_m, (x_m * across_x + y_m * across_y) / range_m
    distances, run = min(range_m / encounter.safe_distance_m, _FARTHEST_DISTANCES), her_mps * scale
    proximity, long_m = 6.0 / (3.0 + distances), norm(encounter.long_east_m, encounter.long_north_m)
    our_x, our_y = (own.v_east_mps - own.drift_east_mps) * scale, (own.v_north_mps - own.drift_north_mps) * scale
    return (
        cos,
        sin,
        cos * (2.0 - proximity),
        sin * (2.0 - proximity),
        proximity,
        run / (1.0 + 0.3 * run),
        2.0 * run / (1.0 + run + distances),
        3.0 / (3.0 + own.time_s - encounter.turned_s),
        2.0 * long_m / (long_m + 3.0 * encounter.safe_distance_m),
        our_x * along_x + our_y * along_y,
        our_x * across_x + our_y * across_y,
        clamp(-5.0 * side * own.yaw_rate_radps, -2.0, 2.0),
        cruise_mps * scale,
        route_x * along_x + route_y * along_y,
        route_x * across_x + route_y * across_y,
        side,
        distances,
        run,
    )
