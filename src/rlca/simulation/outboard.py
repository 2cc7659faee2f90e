"""A true hull with an outboard engine, in surge, sway and yaw. The boat knows it only by her vessel file.

    u̇ = τ·cos δ − d(u) + v·r + X                   d(u) = (0.04 + 0.02·|u|)·u · 7 m/L
    v̇ = τ·sin δ − (Y₀ + |u|/ℓ + Y₂·|v|)·v − u·r + Y
    T·ṙ = −K·(0.25·p·|p| + 0.75·τ/d(U))·sin δ − (0.25 + 0.75·|p|)·(r + α·r³) + K·Y·a/d(U)

u (ahead) and v (to port) are through the water, in m/s, r is in rad/s and δ is the engine's angle. The thrust τ, the
drag d and the wind's forces X and Y are for each kilogram, in m/s². L, K, T, α and the reference speed U come from the
vessel file, and p = u/U. So at a steady U she turns much as her file says, but three quarters of her steering go when
the throttle is closed. She skids as if she turned about a point ℓ ahead of her centre. The wind's force goes with the
square of the relative wind, and its arm a is longest with the wind ahead.

The form is the usual manoeuvring model in three degrees of freedom (T. I. Fossen, Handbook of Marine Craft
Hydrodynamics and Motion Control), less its cross terms. The coefficients are ASSUMED, for a 7 m boat of 2 t with 4 m²
of windage from ahead and 8 m² from abeam.
"""

import math

from rlca.compiled import kernel
from rlca.geometry import clamp, norm
from rlca.state import Record
from rlca.vessel.hull import move_rudder, relaxed

_LENGTH_M = 7.0
_DRAG_PER_S, _DRAG_PER_M = 0.04, 0.02
_PIVOT_LENGTHS = 0.45
_SWAY_PER_S, _SWAY_PER_M = 0.05, 0.47
_AIR_AHEAD_PER_M, _AIR_ABEAM_PER_M = 0.00086, 0.00147
_ARM, _ARM_SHIFT = 0.125, 1.5  # As a share of the engine's arm. She drifts with the wind 40° abaft the beam.
_LEG_SHARE = 0.25
_GOVERNED = 0.8  # The share of an outside drag that the throttle makes up for.
_SPARE_THRUST_MPS2 = 0.15
_FOLLOWS_SWING = 0.5  # How far the track follows the bow's swing in waves.


@kernel
def respond(
    motion: Record, sea: Record, hull: Record, rudder_order_rad: float, speed_order_mps: float, dt_s: float
) -> None:
    """Advance the engine's angle, the velocities and the mean heading by one step."""
    angle_rad, size = move_rudder(motion, hull, rudder_order_rad, dt_s), _LENGTH_M / hull.length_m
    u_mps, v_mps, r_radps = motion.speed_mps, sea.sway_mps, motion.yaw_rate_radps
    ahead_mps2, abeam_mps2, arm = _wind_forces(motion, sea, size)
    drag_mps2, cruising_mps2 = size * _drag(u_mps), size * _drag(hull.reference_speed_mps)

    outside_mps2 = ahead_mps2 + v_mps * r_radps
    # The throttle is opened by degrees, and never put astern.
    spare_mps2 = min((speed_order_mps - u_mps) / hull.speed_lag_s, _SPARE_THRUST_MPS2 + abs(drag_mps2))
    thrust_mps2 = max(drag_mps2 + spare_mps2 - _GOVERNED * outside_mps2, 0.0) if speed_order_mps > 0.0 else 0.0
    motion.speed_mps += (thrust_mps2 * math.cos(angle_rad) - drag_mps2 + outside_mps2) * dt_s

    damping_per_s = _sway_damping(u_mps, v_mps, size)
    push_mps2 = thrust_mps2 * math.sin(angle_rad) - u_mps * r_radps + abeam_mps2
    sea.sway_mps += (push_mps2 - damping_per_s * v_mps) * dt_s * relaxed(damping_per_s * dt_s)

    pace = u_mps / hull.reference_speed_mps
    bite = _LEG_SHARE * pace * abs(pace) + (1.0 - _LEG_SHARE) * thrust_mps2 / cruising_mps2
    drive_radps = hull.k_per_s * (abeam_mps2 * arm / cruising_mps2 - bite * math.sin(angle_rad))
    grip, cubic, lags = 0.25 + 0.75 * abs(pace), hull.alpha_s2_per_rad2 * r_radps**2, dt_s / hull.t_s
    imbalance_radps = drive_radps - grip * r_radps * (1.0 + cubic)
    motion.yaw_rate_radps += imbalance_radps * lags * relaxed(grip * lags * (1.0 + 3.0 * cubic))
    motion.yaw_rad += 0.5 * (r_radps + motion.yaw_rate_radps) * dt_s


@kernel
def settle_leeway(motion: Record, sea: Record, hull: Record) -> None:
    """Give her the sway that the wind leads to on a steady course."""
    size = _LENGTH_M / hull.length_m
    for _ in range(4):
        sea.sway_mps = _wind_forces(motion, sea, size)[1] / _sway_damping(motion.speed_mps, sea.sway_mps, size)


@kernel
def sideways_speed(motion: Record, sea: Record) -> float:
    """Through the water, to port of the mean heading."""
    return sea.sway_mps + _FOLLOWS_SWING * motion.speed_mps * sea.swing_rad


@kernel
def _drag(speed_mps: float) -> float:
    return (_DRAG_PER_S + _DRAG_PER_M * abs(speed_mps)) * speed_mps


@kernel
def _sway_damping(u_mps: float, v_mps: float, size: float) -> float:
    return size * (_SWAY_PER_S + abs(u_mps) / (_PIVOT_LENGTHS * _LENGTH_M) + _SWAY_PER_M * abs(v_mps))


@kernel
def _wind_forces(motion: Record, sea: Record, size: float) -> tuple[float, float, float]:
    """X, Y and a. Still air is part of the drag."""
    east_mps, north_mps = (1.0 + sea.gust) * sea.weather.wind_east_mps, (1.0 + sea.gust) * sea.weather.wind_north_mps
    x, y, u_mps = math.cos(motion.yaw_rad), math.sin(motion.yaw_rad), motion.speed_mps
    ahead_mps, abeam_mps = x * east_mps + y * north_mps - u_mps, x * north_mps - y * east_mps
    air_mps = norm(ahead_mps, abeam_mps)
    return (
        size * _AIR_AHEAD_PER_M * (air_mps * ahead_mps + abs(u_mps) * u_mps),
        size * _AIR_ABEAM_PER_M * air_mps * abeam_mps,
        _ARM * (1.0 - _ARM_SHIFT * clamp(ahead_mps / (air_mps + 1e-9), -1.0, 1.0)),
    )
