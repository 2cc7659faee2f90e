"""The order in force: what it is, whom it serves, how long it stands, and how well the boat's speed obeys it."""

import math

from rlca.compiled import kernel
from rlca.geometry import clamp, norm
from rlca.state import Record, Records, layout
from rlca.vessel.heading_control import water_speed

INTENT = layout(
    "time_s held_yaw_rad speed_share speed_mps turn_rad side altered_until_s committed_until_s review_s pace_s"
    " expected_mps speed_error_mps rudder_rad",
    target_id="i8",
    news="i8",
    following="?",
)
"""The boat steers for the route when `following`, and else `held_yaw_rad`, which took a turn of `turn_rad`.

`side` is that of her last alteration, +1 to port, and she last acted at `altered_until_s`. The policy is next asked at
`review_s`, or as soon as `news`, a sum over the picture, changes. `pace_s` is how long the situation takes to change
noticeably. `speed_error_mps` is how much faster she goes than her orders explain.
"""

_LEAST_SPEED_MPS = 0.5
_SPEED_ERROR_TIME_S = 10.0
_MANUAL_SPEED_TIME_S = 1.0  # With a hand on the throttle, the measured speed is all that we know.
_QUICKEST_PACE_S, _SLOWEST_PACE_S = 2.0, 30.0


@kernel
def start_intent(intent: Record) -> None:
    intent.time_s, intent.following, intent.speed_share, intent.side, intent.target_id = math.nan, True, 1.0, 0.0, 0
    intent.altered_until_s = intent.committed_until_s = intent.review_s = -math.inf


@kernel
def expected_speed(intent: Record, ordered_mps: float, cruise_mps: float) -> float:
    """The speed through the water that an order really brings."""
    if ordered_mps == 0.0 and intent.speed_error_mps < 0.3 * cruise_mps:
        return 0.0
    return max(ordered_mps + intent.speed_error_mps, _LEAST_SPEED_MPS * ordered_mps / cruise_mps)


@kernel
def keep_time(intent: Record, own: Record, hull: Record, cruise_mps: float, throttle: bool) -> None:
    """Track how the speed follows its order."""
    speed_mps = water_speed(own)
    if math.isnan(intent.time_s):
        intent.time_s, intent.rudder_rad, intent.held_yaw_rad = own.time_s, own.rudder_rad, own.yaw_rad
        intent.speed_mps, intent.expected_mps = cruise_mps, speed_mps if throttle else cruise_mps
        intent.speed_error_mps = speed_mps - intent.expected_mps
    dt_s, intent.time_s = max(own.time_s - intent.time_s, 0.0), own.time_s
    lagging_mps = intent.speed_mps - intent.expected_mps
    if throttle and abs(lagging_mps) > 1e-6:
        intent.expected_mps += lagging_mps * (1.0 - math.exp(-dt_s / hull.speed_lag_s))
    smoothing_s = _SPEED_ERROR_TIME_S if throttle else _MANUAL_SPEED_TIME_S
    intent.speed_error_mps += (speed_mps - intent.expected_mps - intent.speed_error_mps) * dt_s / (dt_s + smoothing_s)
    if not intent.following or intent.speed_share < 1.0:
        intent.altered_until_s = own.time_s


@kernel
def set_pace(intent: Record, own: Record, tracks: Records, encounters: Records, cruise_mps: float) -> None:
    """Find the pace: seconds with small craft close by, up to half a minute with ships or distant traffic."""
    pace_s = _SLOWEST_PACE_S
    for row in range(len(tracks)):
        track, encounter = tracks[row], encounters[row]
        closing_mps = norm(track.v_east_mps - own.v_east_mps, track.v_north_mps - own.v_north_mps) + cruise_mps
        range_m = encounter.range_m - norm(encounter.bow_east_m, encounter.bow_north_m)
        pace_s = min(pace_s, max(0.35 * encounter.safe_distance_m / cruise_mps, range_m / closing_mps / 12.0))
    intent.pace_s = clamp(pace_s, _QUICKEST_PACE_S, _SLOWEST_PACE_S)
