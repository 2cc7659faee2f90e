"""The heading controller: the error sets a rate of turn, and the hull's K and T turn that into rudder."""

import math

from rlca.compiled import kernel
from rlca.geometry import clamp, norm, wrap
from rlca.state import Record, Steering

_FASTEST_TURN_RADPS = math.radians(12.0)
_WORKING_RUDDER = 0.95  # The share of the rudder's range that a steady turn may use.
_LEAST_PACE = 0.4  # Gains stop growing below this share of the reference speed, where the rudder has little bite.
_USUAL_BOOST = 3.0  # The rudder that starts a turn, over that which keeps it going.
_STARTING_S = 2.0  # More is used only if the gear can put it on in this time,
_MOST_RUDDER_S = 3.0  # and up to this much for each unit of the rate's error, since that is noisy.


@kernel
def rudder_limit(hull: Record, speed_mps: float) -> float:
    """The most rudder allowed at a speed. Sideways acceleration goes as speed² × angle, and this caps it."""
    return hull.rudder_limit_rad * (hull.full_rudder_speed_mps / max(speed_mps, hull.full_rudder_speed_mps)) ** 2


@kernel
def tuning(hull: Record, speed_mps: float) -> tuple[float, float, float, float]:
    """At this speed: K (1/s), the gain on the rate error, the heading bandwidth (1/s) and the fastest turn (rad/s)."""
    pace = max(speed_mps / hull.reference_speed_mps, _LEAST_PACE)
    k_per_s, t_s = hull.k_per_s * pace, hull.t_s / pace
    turn_radps = min(_FASTEST_TURN_RADPS, k_per_s * _WORKING_RUDDER * rudder_limit(hull, speed_mps))
    slew_s = turn_radps / (k_per_s * hull.rudder_rate_radps)
    # Rate feedback shortens a sluggish hull's time constant, as far as the gear can follow. A hull that hardly resists
    # a turn needs little rudder to keep one going, so it can be given many times that to start one.
    boost = max(1.0, min(_STARTING_S / slew_s, _MOST_RUDDER_S * k_per_s) / _USUAL_BOOST)
    rate_gain = clamp(t_s / (1.0 + 2.0 * hull.rudder_lag_s) - 1.0, 0.0, _USUAL_BOOST * boost - 1.0)
    slew_s *= max(1.0, (1.0 + rate_gain) / _USUAL_BOOST)
    delay_s = t_s / (1.0 + rate_gain) + hull.rudder_lag_s + 0.5 * slew_s + 0.2
    return k_per_s, rate_gain, 0.5 / delay_s, turn_radps


@kernel
def turning_radius(hull: Record, speed_mps: float) -> float:
    """The room that a right-angled turn takes under this controller, with the run before the hull answers."""
    _, _, bandwidth_per_s, turn_radps = tuning(hull, speed_mps)
    return speed_mps * (1.0 / turn_radps + 0.5 / bandwidth_per_s)


@kernel
def rudder_for(
    order: Record, hull: Record, gains: tuple[float, float, float, float], yaw_rad: float, yaw_rate_radps: float
) -> float:
    """The rudder angle that carries out `order`, within the angle limit. `gains` come from `tuning`."""
    rudder_rad = order.rudder_rad
    if order.steering == Steering.HEADING:
        k_per_s, rate_gain, bandwidth_per_s, turn_radps = gains
        wanted_radps = clamp(bandwidth_per_s * wrap(order.yaw_rad - yaw_rad), -turn_radps, turn_radps)
        rudder_rad = hull.rudder_offset_rad - (wanted_radps + rate_gain * (wanted_radps - yaw_rate_radps)) / k_per_s
    return clamp(rudder_rad, -hull.rudder_limit_rad, hull.rudder_limit_rad)


@kernel
def water_speed(own: Record) -> float:
    """Our speed through the water."""
    return norm(own.v_east_mps - own.drift_east_mps, own.v_north_mps - own.drift_north_mps)
