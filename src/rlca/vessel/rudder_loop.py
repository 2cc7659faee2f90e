"""From an order to the rudder angle sent to the gear: one loop for the helm, the nodes and both simulators."""

import math

from rlca.compiled import kernel
from rlca.geometry import clamp
from rlca.state import Record, Steering, blank, layout
from rlca.vessel.description import Vessel
from rlca.vessel.heading_control import rudder_for, rudder_limit, tuning, water_speed

RUDDER_LOOP = layout("rudder_rad felt_rad felt_radps ordered_mps trim_rad")
"""The last angle sent; that and the rate of turn, smoothed alike; the speed lately ordered; and the angle that
cancels a steady push."""

_TRIM_TIME_S = 8.0
_TRIM_SHARE = 0.6  # Of the rudder's range.
_MOST_PUSH_RAD = math.radians(8.0)
_STRAIGHT_RAD = math.radians(3.0)
_LONGEST_LAG_S = 2.0
_STEERAGE_MPS = 0.5
_COASTING_SHARE = 0.8
_EASING_S, _SMALL_RAD = 0.6, math.radians(2.0)


@kernel
def take_over(loop: Record, rudder_rad: float) -> None:
    """Start with the rudder at `rudder_rad`."""
    loop.rudder_rad = loop.felt_rad = rudder_rad
    loop.felt_radps = loop.ordered_mps = loop.trim_rad = 0.0


@kernel
def rudder_order(
    loop: Record, hull: Record, order: Record, yaw_rad: float, yaw_rate_radps: float, speed_mps: float, dt_s: float
) -> float:
    """The angle to send, `dt_s` after the last, within the gear's rate and the limit at this speed."""
    gains = tuning(hull, speed_mps)
    wanted_rad = rudder_for(order, hull, gains, yaw_rad, yaw_rate_radps)
    if not math.isfinite(order.yaw_rad if order.steering == Steering.HEADING else order.rudder_rad):
        wanted_rad = 0.0
    elif order.steering == Steering.HEADING:
        # With the throttle closing, an outboard hardly steers, and that is no push.
        loop.ordered_mps = max(order.speed_mps, loop.ordered_mps * (1.0 - 0.5 * dt_s / (dt_s + hull.speed_lag_s)))
        if speed_mps > _STEERAGE_MPS and order.speed_mps >= _COASTING_SHARE * loop.ordered_mps:
            _learn_trim(loop, hull, gains[0], yaw_rate_radps, dt_s)
        # A small correction is mostly noise, so it is made slowly. A large one is made at once.
        change_rad = wanted_rad + loop.trim_rad - loop.rudder_rad
        easing_s = _EASING_S / (1.0 + (change_rad / _SMALL_RAD) ** 4)
        wanted_rad = loop.rudder_rad + change_rad * dt_s / (dt_s + easing_s + 1e-12)
    most_rad, limit_rad = hull.rudder_rate_radps * dt_s, rudder_limit(hull, speed_mps)
    loop.rudder_rad = clamp(
        loop.rudder_rad + clamp(wanted_rad - loop.rudder_rad, -most_rad, most_rad), -limit_rad, limit_rad
    )
    return loop.rudder_rad


@kernel
def _learn_trim(loop: Record, hull: Record, k_per_s: float, yaw_rate_radps: float, dt_s: float) -> None:
    """The trim is the rudder that makes no turn. Unlike a sum of heading errors, it does not wind up in one."""
    t_s = hull.t_s * hull.k_per_s / k_per_s
    lag_s = min(t_s, _LONGEST_LAG_S)
    loop.felt_rad += (loop.rudder_rad - loop.felt_rad) * dt_s / (dt_s + lag_s + hull.rudder_lag_s)
    loop.felt_radps += (yaw_rate_radps - loop.felt_radps) * dt_s / (dt_s + lag_s)
    drive_radps = loop.felt_radps + t_s / lag_s * (yaw_rate_radps - loop.felt_radps)
    turning_rad = (drive_radps + hull.alpha_s2_per_rad2 * loop.felt_radps**3) / k_per_s
    push_rad = loop.felt_rad - hull.rudder_offset_rad - loop.trim_rad + turning_rad
    # In a turn, an error in K would look like a push.
    weight = dt_s / _TRIM_TIME_S / (1.0 + (turning_rad / _STRAIGHT_RAD) ** 4)
    limit_rad = _TRIM_SHARE * hull.rudder_limit_rad
    loop.trim_rad += weight * clamp(push_rad, -_MOST_PUSH_RAD, _MOST_PUSH_RAD)
    loop.trim_rad = clamp(loop.trim_rad, -limit_rad, limit_rad)


class RudderLoop:
    """The loop of one boat."""

    def __init__(self, vessel: Vessel) -> None:
        self._hull, self._loop = vessel.hull(), blank(RUDDER_LOOP)
        self.reset(self._hull["rudder_offset_rad"])

    def reset(self, rudder_rad: float = 0.0) -> None:
        """Take over with the rudder at `rudder_rad`."""
        take_over(self._loop, float(rudder_rad))

    def steer(self, own: Record, order: Record, dt_s: float) -> float:
        """The rudder order, `dt_s` after the last one."""
        seen = own["yaw_rad"], own["yaw_rate_radps"], water_speed(own)
        return rudder_order(self._loop, self._hull, order, *seen, float(dt_s))
