"""Follows a small craft's sudden turns by her radar plots.

Beside the steady filter run two that suppose a hard turn, to port and to starboard, which may begin at any plot. Each
plot weighs the three. They mix as in an interacting multiple model filter, except that the steady one takes from the
others only once a turn is the likelier. A target that holds her course so keeps a quiet track.
"""

import math

from rlca.compiled import kernel
from rlca.sensing.tracking import track_filter
from rlca.sensing.tracking.track_filter import FILTER
from rlca.state import Record, layout

TURNING = layout("to_port to_starboard turned_s", steady=FILTER, port=FILTER, starboard=FILTER)
"""`steady` is the track. `to_port` and `to_starboard` are the chances of a turn, and she last turned at `turned_s`."""

TURN_RADPS = math.radians(7.5)
_TURN_DOUBT_RADPS = math.radians(3.5)
_SPEED_DOUBT_MPS2 = 0.25
_DOUBT_S = 2.5
_TURN_S = 8.0
_LONGEST_ARC_S = 6.0
_STEADY_S, _RESTLESS_S, _MEMORY_S = 300.0, 60.0, 180.0  # She turns once in the first, or the second if she lately has.
_SUSPECTED, _LIKELY = 0.1, 0.5


@kernel
def start(state: Record, steady: Record) -> None:
    """Begin from a plain filter."""
    track_filter.copy(state.steady, steady)
    state.to_port, state.to_starboard, state.turned_s = 0.0, 0.0, -math.inf


@kernel
def settle(state: Record) -> None:
    """Call when the steady filter alone has taken a report. Only a turn that was likely is still supposed."""
    if is_turning(state):
        track_filter.copy(state.port, state.steady)
        track_filter.copy(state.starboard, state.steady)
    else:
        state.to_port = state.to_starboard = 0.0


@kernel
def is_turning(state: Record) -> bool:
    return state.to_port + state.to_starboard > _LIKELY


@kernel
def suspicion(state: Record) -> float:
    """The variance that a turn adds to each axis of her velocity, while it is suspected but not yet followed."""
    if not _SUSPECTED < state.to_port + state.to_starboard <= _LIKELY:
        return 0.0
    variance, mean = 0.0, state.steady.mean
    for turn, chance in ((state.port, state.to_port), (state.starboard, state.to_starboard)):
        variance += 0.5 * chance * ((turn.mean[2] - mean[2]) ** 2 + (turn.mean[3] - mean[3]) ** 2)
    return variance


@kernel
def update(
    state: Record, time_s: float, east_m: float, north_m: float, along_m: float, across_m: float, axis_rad: float
) -> None:
    """Take in a position."""
    steady, dt_s = state.steady, max(time_s - state.steady.time_s, 0.0)
    between_s = _RESTLESS_S if time_s - state.turned_s < _MEMORY_S else _STEADY_S
    begins = (1.0 - state.to_port - state.to_starboard) * 0.5 * (dt_s + 1e-3) / (dt_s + between_s)
    goes_on = math.exp(-dt_s / _TURN_S)
    port = _suppose(state.port, steady, state.to_port * goes_on, begins, TURN_RADPS)
    starboard = _suppose(state.starboard, steady, state.to_starboard * goes_on, begins, -TURN_RADPS)
    straight = max(1.0 - port - starboard, 1e-6)
    straight *= track_filter.update_position(steady, time_s, east_m, north_m, along_m, across_m, axis_rad)
    port *= track_filter.update_position(state.port, time_s, east_m, north_m, along_m, across_m, axis_rad)
    starboard *= track_filter.update_position(state.starboard, time_s, east_m, north_m, along_m, across_m, axis_rad)
    total = straight + port + starboard
    state.to_port, state.to_starboard = port / total, starboard / total
    if is_turning(state):
        state.turned_s = time_s
        track_filter.blend(steady, state.port, port / (straight + port))
        track_filter.blend(steady, state.starboard, state.to_starboard)


@kernel
def _suppose(turn: Record, steady: Record, goes_on: float, begins: float, turn_radps: float) -> float:
    """Ready a turn's filter for the next plot, from the chances that it goes on or begins. Returns their sum."""
    if goes_on > 0.0:
        track_filter.blend(turn, steady, begins / (goes_on + begins))
    else:
        track_filter.copy(turn, steady)
    turn.turn_radps, turn.turn_ends_s = turn_radps, turn.time_s + _LONGEST_ARC_S
    speed_m2ps2 = turn.mean[2] ** 2 + turn.mean[3] ** 2
    turn.unrest_m2_per_s3 = (speed_m2ps2 * _TURN_DOUBT_RADPS**2 + _SPEED_DOUBT_MPS2**2) * _DOUBT_S
    return goes_on + begins
