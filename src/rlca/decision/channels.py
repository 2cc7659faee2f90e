"""Where each candidate takes the boat among fairways and traffic lanes, for Rules 9 and 10 to judge."""

import math

from rlca.colregs import rule_9_narrow_channel, rule_10_traffic_lane
from rlca.colregs.duties import ACTIONS
from rlca.colregs.rule_9_narrow_channel import BRIEFLY_S
from rlca.compiled import kernel
from rlca.decision.actions import follows
from rlca.geometry import clamp
from rlca.navigation.shore import OPEN_SEA, Shores, clearance_at
from rlca.navigation.stationary_targets import at_rest
from rlca.navigation.zones import in_fairway, in_lane
from rlca.risk.domain import SHIP_M
from rlca.state import Record, Records, layout

CHANNELS = layout("time_s astray_s")
"""`astray_s` counts up while the boat is in a fairway's port half or against a lane, and slowly down otherwise."""

_AHEAD_S = 25.0
_FORGIVEN = 0.1
_COMING_S, _COMING_LENGTHS = 300.0, 4.0


@kernel
def keep_count(state: Record, own: Record, shores: Shores) -> None:
    """Call it each second."""
    channels = state.channels
    dt_s, channels.time_s = clamp(own.time_s - channels.time_s, 0.0, 5.0), own.time_s
    _, is_in_port_half, is_against = _place(state, shores, own.east_m, own.north_m, own.yaw_rad)
    change_s = dt_s if is_in_port_half or is_against else -_FORGIVEN * dt_s
    channels.astray_s = clamp(channels.astray_s + change_s, 0.0, 3.0 * BRIEFLY_S)


@kernel
def judge_channels(state: Record, own: Record, tracks: Records, encounters: Records, shores: Shores) -> None:
    """Add to the duties, after `weigh`."""
    if state.water == OPEN_SEA:
        return
    candidates, duties, astray_s = state.candidates, state.outcomes.duties, state.channels.astray_s
    is_ship_coming = False
    for row in range(len(tracks)):
        track, encounter = tracks[row], encounters[row]
        is_near = 0.0 < encounter.tcpa_s < _COMING_S and abs(encounter.dcpa_m) < _COMING_LENGTHS * track.length_m
        is_ship_coming |= is_near and track.length_m >= SHIP_M and at_rest(track) < 1.0
    for action in range(ACTIONS if is_ship_coming or astray_s > BRIEFLY_S else 0):
        lag_s = candidates.lag_s[action]
        east_m = own.east_m + own.v_east_mps * lag_s + candidates.v_east_mps[action] * _AHEAD_S
        north_m = own.north_m + own.v_north_mps * lag_s + candidates.v_north_mps[action] * _AHEAD_S
        is_inside, is_in_port_half, is_against = _place(state, shores, east_m, north_m, candidates.yaw_rad[action])
        rule_9_narrow_channel.wait_outside(duties, candidates, action, is_inside, is_ship_coming)
        if not follows(candidates, action):
            rule_9_narrow_channel.keep_to_starboard(duties, action, is_in_port_half, astray_s)
            rule_10_traffic_lane.keep_to_the_flow(duties, action, is_against, astray_s)


@kernel
def _place(state: Record, shores: Shores, east_m: float, north_m: float, yaw_rad: float) -> tuple[bool, bool, bool]:
    """Whether a boat is in a fairway or a lane, runs along a fairway's port half, and heads against a lane."""
    is_inside = is_in_port_half = is_against = False
    if state.water == OPEN_SEA:
        return is_inside, is_in_port_half, is_against
    for zone in range(shores.grids[state.water].first_zone, shores.grids[state.water].end_zone):
        if clearance_at(shores, zone, east_m, north_m) > 0.0:
            is_inside, flow_rad = True, shores.grids[zone].flow_rad
            if math.isnan(flow_rad):
                is_in_port_half = (
                    in_fairway(shores, zone, east_m, north_m, math.cos(yaw_rad), math.sin(yaw_rad))[1] > 0.8
                )
            else:
                is_against |= in_lane(flow_rad, yaw_rad)[1] == 1.0
    return is_inside, is_in_port_half, is_against
