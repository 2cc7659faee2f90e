"""The `clearance` observation: what each action would lead to, the boat's own state, and the most pressing targets.

Its size is fixed, whatever the number of targets, because each action keeps only the worst that any target does to it.
Distances are in each target's safe distance D, and times in τ = D / cruise speed, so one policy serves every scale.
"""

import math

from rlca.colregs import roles
from rlca.colregs.roles import CLEAR_DISTANCES
from rlca.compiled import kernel
from rlca.decision.actions import ACTIONS, FOLLOW, KEEP, carries_on
from rlca.defaults import SAFE_DISTANCE_M
from rlca.geometry import clamp, closest_within, nearest_part, norm, time_to_cpa, wrap
from rlca.navigation.route_following import speed_at
from rlca.navigation.stationary_targets import at_rest, effective_miss, room_gain
from rlca.risk.domain import nearest_offset
from rlca.risk.encounter import APPARENT_FOR_S, is_apparent, may_bar_port_turn, owes_action
from rlca.state import Floats, Record, Records, Role, layout
from rlca.vessel.heading_control import water_speed

ACTION_FEATURES = (
    "closeness",  # How far within 3 D the closest pass is.
    "danger",  # Closeness, widened by uncertainty and weighted by urgency.
    "intrusion",  # The urgency of first coming within the safe distance.
    "wrong_side",  # Passing a head-on ship to starboard, or crossing ahead.
    "side_gap",  # How far the pass falls short of being clear on the proper side.
    "resume_gap",  # The same, for resuming the route after holding this action for a while.
    "shows_action",  # It shows an apparent action to a ship that is owed one.
    "action_owed",  # The urgency of an apparent action that it leaves owing.
    "port_turn",  # It turns to port where the rules bar that.
    "breaks_hold",  # It alters while we should stand on.
    "delay",  # The share of our progress that it gives up.
    "change",  # It changes the present order.
    "turn",  # From the present heading, and
    "offset",  # from the route: radians to starboard, halved.
    "slowing",
)
OWN_FEATURES = ("ahead", "athwart", "slowed", "following", "throttle", "lag", "arrival", "hold", "hold_end", "cruise")
TARGET_FEATURES = (
    *("ahead", "athwart", "nearness", "v_ahead", "v_athwart", "route_miss", "route_urgency", "miss", "urgency"),
    *("sided", "stand_on", "owed", "shown", "doubt", "size"),
)
TARGETS = 4

CLOSENESS, DANGER, INTRUSION, WRONG_SIDE, SIDE_GAP, RESUME_GAP, SHOWS_ACTION, ACTION_OWED = range(8)
PORT_TURN, BREAKS_HOLD, DELAY, CHANGE, TURN, OFFSET, SLOWING = range(8, 15)
_ACTION_WIDTH, _TARGET_WIDTH = len(ACTION_FEATURES), len(TARGET_FEATURES)
OWN_START = ACTIONS * _ACTION_WIDTH
TARGETS_START = OWN_START + len(OWN_FEATURES)
SIZE = TARGETS_START + TARGETS * _TARGET_WIDTH

OUTCOMES = layout(
    "", features=("f8", (_ACTION_WIDTH, ACTIONS)), threat=("f8", (TARGETS,)), row=("i8", (TARGETS,)), forced="i8"
)
"""Each action's features, and the rows of the most pressing targets (−1: none), most pressing first.

`forced` is the only action allowed when the policy has no choice to make, and else −1.
"""

AHEAD_DISTANCES = roles.AHEAD_DISTANCES + 1.0
_IGNORED_DISTANCES = 3.0
_URGENT_TIMES = 4.0
_RESUME_TIMES = 5.0
_PORT_TURN_RAD = roles.PORT_TURN_RAD - math.radians(2.0)
_LESSER_DUTY = 0.3
_URGENT_INTRUSION = 0.8  # Coming within the safe distance in 6 τ.
_FREE_DISTANCES = roles.CLOSE_QUARTERS_DISTANCES - 0.2


@kernel
def observe(
    outcomes: Record,
    candidates: Record,
    guidance: Record,
    own: Record,
    tracks: Records,
    encounters: Records,
    out: Floats,
) -> None:
    """Fill the outlook, the policy's mask and the observation `out`, from options that have been laid out."""
    features, cruise_mps = outcomes.features, speed_at(guidance, 1.0)
    for feature in range(_ACTION_WIDTH):
        for action in range(ACTIONS):
            features[feature, action] = 0.0
    for rank in range(TARGETS):
        outcomes.threat[rank], outcomes.row[rank] = 0.0, -1

    for row in range(len(tracks)):
        track, encounter = tracks[row], encounters[row]
        reach_m = (norm(track.v_east_mps, track.v_north_mps) + cruise_mps) * candidates.horizon_s[KEEP]
        reach_m += norm(encounter.long_east_m, encounter.long_north_m)
        if encounter.role != Role.NONE or encounter.range_m - reach_m < _IGNORED_DISTANCES * encounter.safe_distance_m:
            _weigh_passes(outcomes, candidates, own, track, encounter, cruise_mps)
            _weigh_duties(outcomes, candidates, guidance, own, track, encounter, cruise_mps)
            _rank(outcomes, row, _threat(candidates, own, track, encounter, cruise_mps))

    hold_s = _hold_time(guidance, own, encounters)
    route_x, route_y = math.cos(guidance.route_yaw_rad), math.sin(guidance.route_yaw_rad)
    outcomes.forced = _forced(features, guidance)
    for action in range(ACTIONS):
        ahead_mps = (candidates.v_east_mps[action] - own.drift_east_mps) * route_x
        ahead_mps += (candidates.v_north_mps[action] - own.drift_north_mps) * route_y
        features[DELAY, action] = 1.0 - ahead_mps / cruise_mps
        features[CHANGE, action] = not carries_on(guidance, action)
        features[BREAKS_HOLD, action] = hold_s > 0.0 and action != FOLLOW
        features[TURN, action] = 0.5 * wrap(own.yaw_rad - candidates.yaw_rad[action])
        features[OFFSET, action] = 0.5 * wrap(guidance.route_yaw_rad - candidates.yaw_rad[action])
        features[SLOWING, action] = 1.0 - candidates.speed_share[action]
        candidates.mask[action] = action == outcomes.forced if outcomes.forced >= 0 else candidates.possible[action]
        for feature in range(_ACTION_WIDTH):
            out[action * _ACTION_WIDTH + feature] = features[feature, action]

    off_route_rad = guidance.route_yaw_rad - own.yaw_rad
    own_features = (
        math.cos(off_route_rad) - 1.0,
        2.0 * math.sin(off_route_rad),
        2.0 * clamp(1.0 - water_speed(own) / cruise_mps, -1.0, 1.0),
        1.0 * guidance.following,
        1.0 * guidance.throttle,
        min(candidates.lag_s[KEEP + 3] / 8.0, 3.0),
        60.0 / (60.0 + candidates.horizon_s[FOLLOW]),
        1.0 * (hold_s > 0.0),
        20.0 / (20.0 + hold_s) if hold_s > 0.0 else 0.0,
        math.log(clamp(cruise_mps, 1.0, 20.0) / 5.0),
    )
    for feature in range(len(own_features)):
        out[OWN_START + feature] = own_features[feature]
    for rank in range(TARGETS):
        row, start = outcomes.row[rank], TARGETS_START + rank * _TARGET_WIDTH
        if row < 0:
            for feature in range(_TARGET_WIDTH):
                out[start + feature] = 0.0
        else:
            _describe(candidates, own, tracks[row], encounters[row], route_x, route_y, cruise_mps, out[start:])


@kernel
def duty_weight(encounter: Record) -> float:
    """Where duties conflict, those that are in doubt or that our own avoiding action brought about yield."""
    return _LESSER_DUTY if encounter.provoked or encounter.role == Role.DOUBTFUL else 1.0


@kernel
def track_crossing(x: float, y: float, vx: float, vy: float, her_x: float, her_y: float) -> tuple[float, float]:
    """When we cross a target's track and how far ahead of her, from her relative motion and her own velocity."""
    time_s = (y * her_x - x * her_y) / (vx * her_y - vy * her_x + 1e-15)
    return time_s, -((x + vx * time_s) * her_x + (y + vy * time_s) * her_y) / (norm(her_x, her_y) + 1e-9)


@kernel
def _forced(features: Floats, guidance: Record) -> int:
    """An order stands for a while unless it proves unsafe or barred. With nobody to avoid, we follow the route."""
    if guidance.time_s < guidance.committed_until_s:
        for action in range(ACTIONS):
            is_sound = features[INTRUSION, action] < _URGENT_INTRUSION and features[PORT_TURN, action] == 0.0
            if is_sound and carries_on(guidance, action):
                return action
    concern = features[CLOSENESS, FOLLOW] + features[DANGER, FOLLOW]
    return FOLLOW if concern + features[WRONG_SIDE, FOLLOW] + features[ACTION_OWED, FOLLOW] == 0.0 else -1


@kernel
def _urgency(time_s: float, tau_s: float) -> float:
    return _URGENT_TIMES * tau_s / (_URGENT_TIMES * tau_s + time_s)


@kernel
def _weigh_passes(
    outcomes: Record, candidates: Record, own: Record, track: Record, encounter: Record, cruise_mps: float
) -> None:
    """How each action would pass one target. The loop has no branches, so that it compiles to vector instructions."""
    features, scale = outcomes.features, 1.0 / encounter.safe_distance_m
    tau_s = encounter.safe_distance_m / cruise_mps
    x, y = (track.east_m - own.east_m) * scale, (track.north_m - own.north_m) * scale
    her_x, her_y = track.v_east_mps * scale, track.v_north_mps * scale
    now_x, now_y = her_x - own.v_east_mps * scale, her_y - own.v_north_mps * scale
    route_x, route_y = her_x - candidates.v_east_mps[FOLLOW] * scale, her_y - candidates.v_north_mps[FOLLOW] * scale
    bow_x, bow_y = encounter.bow_east_m * scale, encounter.bow_north_m * scale
    long_x, long_y = encounter.long_east_m * scale, encounter.long_north_m * scale
    rest, gain = at_rest(track), room_gain(track, encounter.safe_distance_m)
    route_s, now_s = candidates.horizon_s[FOLLOW] - rest * candidates.overrun_s[FOLLOW], max(encounter.tcpa_s, 0.0)
    doubt, doubt_rate = 2.0 * track.position_sigma_m * scale, 2.0 * track.velocity_sigma_mps * scale
    weight = duty_weight(encounter)
    to_port, astern = roles.passes_to_port(encounter.role), roles.passes_astern(encounter.role)
    sided = weight if to_port or encounter.role == Role.CROSSING_GIVE_WAY else 0.0

    for action in range(ACTIONS):
        lag_s = candidates.lag_s[action]
        span_s = max(candidates.horizon_s[action] - rest * candidates.overrun_s[action] - lag_s, 0.0)
        early_s = min(now_s, lag_s)
        early = norm(x + now_x * early_s, y + now_y * early_s)
        px, py = x + now_x * lag_s, y + now_y * lag_s
        vx, vy = her_x - candidates.v_east_mps[action] * scale, her_y - candidates.v_north_mps[action] * scale
        near_x, near_y = nearest_part(px + bow_x, py + bow_y, long_x, long_y, vx, vy, span_s)
        late, late_s = closest_within(near_x, near_y, vx, vy, span_s)
        closes = (late_s > 0.0) | (early_s > 0.0)
        miss = effective_miss(min(early, late), gain) if closes else 9.0
        time_s = early_s if early < late else lag_s + late_s
        urgency = _urgency(time_s, tau_s)
        inside_s = math.sqrt(max(CLEAR_DISTANCES**2 - miss * miss, 0.0) / (vx * vx + vy * vy + 1e-9))
        intrusion = _urgency(max(time_s - inside_s, 0.0), tau_s) if miss < CLEAR_DISTANCES else 0.0
        danger = clamp(2.0 - miss + min(doubt + doubt_rate * time_s, 1.5), 0.0, 2.5) * urgency

        draws_right = (px * vy - py * vx < 0.0) & (late_s > 0.0)
        crossing_s, ahead = track_crossing(px, py, vx, vy, her_x, her_y)
        crosses = (crossing_s > -lag_s) & (crossing_s < span_s) & (ahead > 0.0) & (ahead < AHEAD_DISTANCES)
        is_wrong = (to_port & draws_right) | (astern & crosses)
        side_gap = sided * clamp(1.5 + (miss if draws_right else -miss), 0.0, 6.0) / 3.0

        px, py = px + vx * _RESUME_TIMES * tau_s, py + vy * _RESUME_TIMES * tau_s
        px, py = nearest_part(px + bow_x, py + bow_y, long_x, long_y, route_x, route_y, route_s)
        resumed, resumed_s = closest_within(px, py, route_x, route_y, route_s)
        resumed = effective_miss(resumed, gain)
        resumed_wrong = (sided > 0.5) & (px * route_y - py * route_x < 0.0)
        resume_gap = clamp(2.0 + (resumed if resumed_wrong else -resumed), 0.0, 6.0) / 3.0 if resumed_s > 0.0 else 0.0

        features[CLOSENESS, action] = max(features[CLOSENESS, action], 0.5 * (_IGNORED_DISTANCES - miss))
        features[DANGER, action] = max(features[DANGER, action], danger)
        features[INTRUSION, action] = max(features[INTRUSION, action], 2.0 * intrusion)
        features[WRONG_SIDE, action] = max(features[WRONG_SIDE, action], weight * (0.5 + urgency) if is_wrong else 0.0)
        features[SIDE_GAP, action] = max(features[SIDE_GAP, action], side_gap)
        features[RESUME_GAP, action] = max(features[RESUME_GAP, action], resume_gap)


@kernel
def _weigh_duties(
    outcomes: Record,
    candidates: Record,
    guidance: Record,
    own: Record,
    track: Record,
    encounter: Record,
    cruise_mps: float,
) -> None:
    """Which actions turn to port against the rules, and which give one target the apparent action that she is owed."""
    features, weight = outcomes.features, duty_weight(encounter)
    if roles.bars_port_turn(encounter.role) or may_bar_port_turn(encounter, track):
        opening_rad = guidance.route_yaw_rad if encounter.role == Role.NONE else encounter.opening_yaw_rad
        for action in range(ACTIONS):
            yaw_rad = candidates.yaw_rad[action]
            to_port_rad = min(wrap(yaw_rad - opening_rad), wrap(yaw_rad - guidance.route_yaw_rad))
            features[PORT_TURN, action] = max(features[PORT_TURN, action], weight * (to_port_rad > _PORT_TURN_RAD))
    if owes_action(encounter, own.time_s):
        owed = weight * (0.3 + _deadline(encounter, own, cruise_mps))
        x_m, y_m = track.east_m - own.east_m, track.north_m - own.north_m
        for action in range(ACTIONS):
            vx_mps, vy_mps = candidates.v_east_mps[action], candidates.v_north_mps[action]
            closing = track.v_east_mps - vx_mps, track.v_north_mps - vy_mps
            near_x_m, near_y_m = nearest_offset(encounter, x_m, y_m, *closing, math.inf)
            miss_m, time_s = closest_within(near_x_m, near_y_m, *closing, math.inf)
            doubt_m = norm(track.position_sigma_m, track.velocity_sigma_mps * time_s)
            clear = (time_s == 0.0) | (miss_m > (CLEAR_DISTANCES + 0.1) * encounter.safe_distance_m + doubt_m)
            shows = clear & is_apparent(encounter, candidates.yaw_rad[action], norm(vx_mps, vy_mps))
            features[SHOWS_ACTION, action] = max(features[SHOWS_ACTION, action], weight if shows else 0.0)
            features[ACTION_OWED, action] = max(features[ACTION_OWED, action], 0.0 if shows else owed)


@kernel
def _deadline(encounter: Record, own: Record, cruise_mps: float) -> float:
    """The urgency of an action that is owed. Turning takes seconds at any scale, hence the fixed part."""
    scale_s = 20.0 + 2.0 * encounter.safe_distance_m / cruise_mps
    return scale_s / (scale_s + encounter.act_by_s - own.time_s)


@kernel
def _hold_time(guidance: Record, own: Record, encounters: Records) -> float:
    """Rule 17(a): for how much longer we should keep course and speed. Zero if we are free to act."""
    if not carries_on(guidance, FOLLOW):
        return 0.0
    until_s = math.inf
    for row in range(len(encounters)):
        encounter = encounters[row]
        if encounter.range_m < _FREE_DISTANCES * encounter.safe_distance_m:
            return 0.0
        if encounter.role != Role.NONE:
            if encounter.provoked or not roles.stands_on(encounter.role):
                return 0.0
            until_s = min(until_s, encounter.act_by_s)
    return max(until_s - own.time_s, 0.0) if until_s < math.inf else 0.0


@kernel
def _on_route(candidates: Record, own: Record, track: Record, distance_m: float) -> tuple[float, float]:
    """By how many safe distances following the route would pass a target (positive if she draws left), and when."""
    x_m, y_m = track.east_m - own.east_m, track.north_m - own.north_m
    vx_mps, vy_mps = (
        track.v_east_mps - candidates.v_east_mps[FOLLOW],
        track.v_north_mps - candidates.v_north_mps[FOLLOW],
    )
    span_s = candidates.horizon_s[FOLLOW] - at_rest(track) * candidates.overrun_s[FOLLOW]
    miss_m, time_s = closest_within(x_m, y_m, vx_mps, vy_mps, span_s)
    miss = effective_miss(miss_m / distance_m, room_gain(track, distance_m))
    return math.copysign(miss, x_m * vy_mps - y_m * vx_mps), time_s


@kernel
def _threat(candidates: Record, own: Record, track: Record, encounter: Record, cruise_mps: float) -> float:
    """How pressing a target is, on the route or on our present course."""
    distance_m = encounter.safe_distance_m
    miss, time_s = _on_route(candidates, own, track, distance_m)
    threat = max(3.0 - abs(miss), 0.0) * _urgency(time_s, distance_m / cruise_mps) * (time_s > 0.0)
    if encounter.tcpa_s > 0.0:
        miss = effective_miss(encounter.dcpa_m / distance_m, room_gain(track, distance_m))
        present = max(3.0 - miss, 0.0) * _urgency(encounter.tcpa_s, distance_m / cruise_mps)
        threat = max(threat, present) + 0.2 * (encounter.role != Role.NONE)
    return threat + distance_m / (distance_m + encounter.range_m)


@kernel
def _rank(outcomes: Record, row: int, threat: float) -> None:
    for rank in range(TARGETS):
        if threat > outcomes.threat[rank]:
            outcomes.threat[rank], threat = threat, outcomes.threat[rank]
            outcomes.row[rank], row = row, outcomes.row[rank]


@kernel
def _describe(
    candidates: Record,
    own: Record,
    track: Record,
    encounter: Record,
    route_x: float,
    route_y: float,
    cruise_mps: float,
    out: Floats,
) -> None:
    """One target's features, in a frame that points along the route."""
    distance_m, role = encounter.safe_distance_m, encounter.role
    tau_s = distance_m / cruise_mps
    x_m, y_m = track.east_m - own.east_m, track.north_m - own.north_m
    vx_mps, vy_mps = track.v_east_mps - own.v_east_mps, track.v_north_mps - own.v_north_mps
    gain = room_gain(track, distance_m)
    route_miss, route_s = _on_route(candidates, own, track, distance_m)
    now_miss = math.copysign(effective_miss(encounter.dcpa_m / distance_m, gain), x_m * vy_mps - y_m * vx_mps)
    now_s, owed = time_to_cpa(x_m, y_m, vx_mps, vy_mps), owes_action(encounter, own.time_s)
    range_m, weight = encounter.range_m + 1e-6, duty_weight(encounter)
    values = (
        (x_m * route_x + y_m * route_y) / range_m,
        (x_m * route_y - y_m * route_x) / range_m,
        8.0 / (3.0 + effective_miss(range_m / distance_m, gain)),
        clamp((track.v_east_mps * route_x + track.v_north_mps * route_y) / cruise_mps, -4.0, 4.0),
        clamp((track.v_east_mps * route_y - track.v_north_mps * route_x) / cruise_mps, -4.0, 4.0),
        2.0 * route_miss / (2.0 + abs(route_miss)),
        2.0 * _urgency(route_s, tau_s) * (route_s > 0.0),
        2.0 * now_miss / (2.0 + abs(now_miss)),
        2.0 * _urgency(now_s, tau_s) if now_s > 0.0 else 0.0,
        weight * (roles.passes_astern(role) or roles.passes_to_port(role)),
        weight * roles.stands_on(role),
        weight * (0.3 + _deadline(encounter, own, cruise_mps)) if owed else 0.0,
        encounter.shown_s / APPARENT_FOR_S if owed else 0.0,
        min(encounter.dcpa_sigma_m / distance_m, 2.0),
        0.5 * math.log(distance_m / SAFE_DISTANCE_M),
    )
    for feature in range(_TARGET_WIDTH):
        out[feature] = values[feature]
