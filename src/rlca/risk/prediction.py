"""Where each target may go: a few weighted paths, from her recent turning, her class and her size.

The likely path finishes the turn that she is in, and then holds. Each other path leaves it by one turn, small or large,
to port or to starboard, soon or later. How often she turns is a rate, estimated from a prior for her size and from the
turns that she has been seen to make.
"""

import math

from rlca.colregs.roles import UNDER_WAY_MPS
from rlca.compiled import kernel
from rlca.geometry import clamp, norm
from rlca.state import Record, Records, Status, layout

TURNS = 8
"""The paths besides the likely one. The first half turn soon."""

PATHS = layout(
    "v_east_mps v_north_mps weight",
    **dict.fromkeys(("turn_s", "turned_east_mps", "turned_north_mps", "turn_weight", "spread_m"), ("f8", (TURNS,))),
)
"""The likely velocity and its weight; then for each other path, when it turns, its velocity after that, its weight,
and how widely the paths that it stands for are spread at the turn. They then fan out by SPREAD of her speed."""

SPREAD = 0.3
NIMBLE_M = 20.0

_MEMORY_S = 240.0
_PRIOR_S = 120.0  # A small craft that has not been watched yet is taken to turn once in this time.
_NOTICED = 0.07  # The least change of velocity that counts, over her speed: about 4°.
_NOISE_SIGMAS = 3.5
_SAME_TURN_S = 5.0
_FINISHING_S, _MOST_FINISHING_RAD = 3.0, math.radians(25.0)
_SOON_S, _LATER_S = 15.0, 45.0
_SMALL_RAD, _LARGE_RAD = math.radians(25.0), math.radians(72.0)
_TACK_RAD = math.radians(55.0)
_RESTLESS_TURNS, _SEVERAL = 0.15, 3
_TRUSTED_S, _TRUSTED_IN_A_TURN_S = 25.0, 12.0
_AT_REST_S = 35.0
_UNFINISHED = 0.8
_MORE_RAD, _MORE_SHARES = (0.0, math.radians(40.0), math.radians(60.0), math.radians(85.0)), (0.35, 0.3, 0.22, 0.13)


@kernel
def slowness(track: Record) -> float:
    """How many times longer than a dinghy she takes over any manoeuvre."""
    return math.sqrt(max(track.length_m / 12.0, 1.0))


@kernel
def start_history(encounter: Record, track: Record, time_s: float) -> None:
    encounter.seen_s, encounter.turned_s = time_s, -1e9
    encounter.turn_radps = encounter.last_turn_rad = encounter.earlier_turn_rad = encounter.turns = 0.0
    _steady(encounter, track, time_s)


@kernel
def note_turning(encounter: Record, track: Record, time_s: float, dt_s: float) -> None:
    """Keep her recent track. Only a change that stands out of her track's noise counts."""
    encounter.turns *= max(1.0 - dt_s / _MEMORY_S, 0.0)
    x0, y0, x, y = encounter.steady_v_east_mps, encounter.steady_v_north_mps, track.v_east_mps, track.v_north_mps
    before_mps, now_mps, change_mps = norm(x0, y0), norm(x, y), norm(x - x0, y - y0)
    speed_mps, steady_for_s = max(before_mps, now_mps, 2.0), max(time_s - encounter.steady_s, 1.0)
    noise_mps = _NOISE_SIGMAS * norm(track.velocity_sigma_mps, encounter.steady_sigma_mps)
    if change_mps > _NOTICED * speed_mps + noise_mps:
        turn_rad = math.atan2(x0 * y - y0 * x, x0 * x + y0 * y) if min(before_mps, now_mps) > UNDER_WAY_MPS else 0.0
        pause_s = _SAME_TURN_S * slowness(track) * (1.0 + noise_mps)
        if turn_rad * encounter.last_turn_rad > 0.0 and time_s - encounter.turned_s < pause_s:
            encounter.last_turn_rad += turn_rad
            encounter.turn_radps = turn_rad / steady_for_s
        else:
            encounter.earlier_turn_rad, encounter.last_turn_rad = encounter.last_turn_rad, turn_rad
            encounter.turn_radps = turn_rad / min(steady_for_s + 1.0, pause_s)
        encounter.turns, encounter.turned_s = encounter.turns + change_mps / speed_mps, time_s
        _steady(encounter, track, time_s)
    elif track.velocity_sigma_mps < 0.5 * encounter.steady_sigma_mps:
        _steady(encounter, track, time_s)
    elif abs(encounter.turn_radps) * steady_for_s > 2.0 * (_NOTICED + noise_mps / speed_mps) and steady_for_s > 2.0:
        encounter.turn_radps = 0.0


@kernel
def is_restless(encounter: Record) -> bool:
    """Whether she has lately shown that she does not hold her course."""
    return encounter.turns > _RESTLESS_TURNS


@kernel
def are_several_turning(tracks: Records, encounters: Records) -> bool:
    """Whether several small craft are turning, as on a summer weekend or round a race course."""
    turning = 0
    for row in range(len(tracks)):
        turning += is_restless(encounters[row]) and tracks[row].length_m < NIMBLE_M
    return turning >= _SEVERAL


@kernel
def is_erratic(encounter: Record, track: Record, is_one_of_several: bool) -> bool:
    """Whether she is a small craft that keeps turning. No course of hers lasts long enough to take sides by.

    One turn alone may be a plain alteration of course.
    """
    keeps_on = is_one_of_several or encounter.earlier_turn_rad != 0.0
    return is_restless(encounter) and track.length_m < NIMBLE_M and keeps_on


@kernel
def binds_for(encounter: Record, track: Record) -> float:
    """For how many seconds ahead her likely path must be kept clear of, as if nothing could be mended later."""
    if norm(track.v_east_mps, track.v_north_mps) < UNDER_WAY_MPS:
        return _AT_REST_S  # She cannot come to us, so the boat needs only the time for her own turn.
    if not is_restless(encounter):
        return math.inf
    return (_TRUSTED_S if encounter.turn_radps == 0.0 else _TRUSTED_IN_A_TURN_S) * slowness(track)


@kernel
def turn_rate(encounter: Record, track: Record, time_s: float) -> float:
    """How many turns a second to expect of her."""
    if norm(track.v_east_mps, track.v_north_mps) < UNDER_WAY_MPS:
        return 0.0
    return (1.0 / slowness(track) ** 2 + encounter.turns) / (_PRIOR_S + min(time_s - encounter.seen_s, _MEMORY_S))


@kernel
def likely_velocity(encounter: Record, track: Record) -> tuple[float, float]:
    if encounter.turn_radps == 0.0:
        return track.v_east_mps, track.v_north_mps
    turn_rad = clamp(encounter.turn_radps * _FINISHING_S * slowness(track), -_MOST_FINISHING_RAD, _MOST_FINISHING_RAD)
    return _turned(track.v_east_mps, track.v_north_mps, turn_rad)


@kernel
def predict(paths: Record, encounter: Record, track: Record, time_s: float) -> None:
    """Fill in a target's PATHS."""
    x, y = paths.v_east_mps, paths.v_north_mps = likely_velocity(encounter, track)
    slow, rate_per_s, speed_mps = slowness(track), turn_rate(encounter, track, time_s), norm(x, y)
    soon, paths.weight = 1.0 - math.exp(-rate_per_s * _SOON_S * slow), math.exp(-rate_per_s * _LATER_S * slow)
    last_rad, earlier_rad = encounter.last_turn_rad, encounter.earlier_turn_rad
    # A boat that has tacked will tack back, and all the more if she has done so before.
    has_tacked = abs(last_rad) > _TACK_RAD and encounter.turn_radps == 0.0
    zigzags = abs(earlier_rad) > _TACK_RAD and last_rad * earlier_rad < 0.0
    back = (0.4 * (track.status == Status.SAILING) + 0.3 * zigzags) * has_tacked
    for path in range(TURNS // 2):
        turn_rad, share = (_LARGE_RAD if path >= 2 else _SMALL_RAD) / math.sqrt(slow), 0.25 * (1.0 - back)
        turn_rad *= 1.0 if path % 2 else -1.0
        if back > 0.0 and path >= 2 and turn_rad * last_rad < 0.0:
            turn_rad, share = -last_rad, share + back
        turned_x, turned_y = _turned(x, y, turn_rad)
        for index, start_s, end_s, weight in (
            (path, 0.0, _SOON_S, soon),
            (path + TURNS // 2, _SOON_S, _LATER_S, 1.0 - soon - paths.weight),
        ):
            paths.turn_s[index], paths.turn_weight[index] = 0.5 * (start_s + end_s) * slow, weight * share
            paths.turned_east_mps[index], paths.turned_north_mps[index] = turned_x, turned_y
            paths.spread_m[index] = 0.29 * (end_s - start_s) * slow * speed_mps * abs(turn_rad)
    if encounter.turn_radps != 0.0:
        _end_the_turn(paths, encounter, track, slow)


@kernel
def _end_the_turn(paths: Record, encounter: Record, track: Record, slow: float) -> None:
    """In a turn, the doubt is where it will end. The paths that turn soon become its other ends."""
    side, rate_radps = math.copysign(1.0, encounter.turn_radps), max(abs(encounter.turn_radps), 0.05 / slow)
    # The further she has turned already, the less is likely to be left.
    doubt = _UNFINISHED / (1.0 + abs(encounter.last_turn_rad)) / math.sqrt(slow)
    total = paths.weight = paths.weight * (1.0 - doubt)
    for path in range(TURNS):
        if path < TURNS // 2:
            more_rad, share = _MORE_RAD[path] / math.sqrt(slow), _MORE_SHARES[path]
            turned = _turned(track.v_east_mps, track.v_north_mps, side * more_rad)
            paths.turned_east_mps[path], paths.turned_north_mps[path] = turned
            paths.turn_s[path], paths.spread_m[path] = min(0.5 * more_rad / rate_radps, _SOON_S * slow), 0.0
            paths.turn_weight[path] = doubt * share
        total += paths.turn_weight[path]
    paths.weight /= total
    for path in range(TURNS):
        paths.turn_weight[path] /= total


@kernel
def _turned(x: float, y: float, turn_rad: float) -> tuple[float, float]:
    cos, sin = math.cos(turn_rad), math.sin(turn_rad)
    return x * cos - y * sin, x * sin + y * cos


@kernel
def _steady(encounter: Record, track: Record, time_s: float) -> None:
    encounter.steady_s, encounter.steady_sigma_mps = time_s, track.velocity_sigma_mps
    encounter.steady_v_east_mps, encounter.steady_v_north_mps = track.v_east_mps, track.v_north_mps
