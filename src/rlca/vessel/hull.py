"""The Norrbin hull and its steering gear (the paper's equation 9).

    T·ṙ + r + α·r³ = K·δ,    ψ̇ = r

δ is the rudder angle (rad), r the rate of turn (rad/s), K in 1/s, T in s and α in s²/rad². K grows in proportion to
speed and T shrinks. Starboard rudder is positive while ENU yaw is anticlockwise, hence one change of sign.
"""

import math

from rlca.compiled import kernel
from rlca.geometry import clamp
from rlca.state import Record, layout

STEP_S = 0.1
"""The period of the instruments and the rudder loop."""

MOTION = layout("east_m north_m yaw_rad yaw_rate_radps rudder_rad speed_mps")
"""A hull's true state. The speed is through the water, and the yaw is not wrapped."""


@kernel
def relaxed(z: float) -> float:
    """(1 − e^−z) / z as a Padé ratio, which keeps a step longer than its time constant stable."""
    return (6.0 + z) / (6.0 + z * (4.0 + z))


@kernel
def move_rudder(motion: Record, hull: Record, rudder_order_rad: float, dt_s: float) -> float:
    """Advance the rudder by one step. Returns its mean angle meanwhile, from where she runs straight."""
    travel_rad = clamp(rudder_order_rad, -hull.rudder_limit_rad, hull.rudder_limit_rad) - motion.rudder_rad
    most_rad = hull.rudder_rate_radps * dt_s
    travel_rad = clamp(travel_rad * (dt_s / (dt_s + hull.rudder_lag_s)), -most_rad, most_rad)
    working_rad = motion.rudder_rad + 0.5 * travel_rad - hull.rudder_offset_rad
    motion.rudder_rad += travel_rad
    return working_rad


@kernel
def respond(motion: Record, hull: Record, rudder_order_rad: float, speed_order_mps: float, dt_s: float) -> None:
    """Advance the rudder, speed, rate of turn and yaw by one step."""
    working_rad = move_rudder(motion, hull, rudder_order_rad, dt_s)
    lags = dt_s / hull.speed_lag_s
    motion.speed_mps += (speed_order_mps - motion.speed_mps) * (lags * relaxed(lags))

    pace = motion.speed_mps / hull.reference_speed_mps
    # A stopped boat's turn dies away too, although T ∝ 1/speed would let her spin for ever.
    lags = max(pace, 0.05) * (dt_s / hull.t_s)
    rate = motion.yaw_rate_radps
    damping = hull.alpha_s2_per_rad2 * rate * rate
    imbalance = -hull.k_per_s * pace * working_rad - rate * (1.0 + damping)
    motion.yaw_rate_radps += imbalance * lags * relaxed(lags * (1.0 + 3.0 * damping))
    motion.yaw_rad += 0.5 * (rate + motion.yaw_rate_radps) * dt_s


@kernel
def travel(motion: Record, yaw_rad: float, run_m: float, set_east_m: float, set_north_m: float) -> None:
    """Move the hull `run_m` through the water along `yaw_rad`, while the current sets it."""
    motion.east_m += run_m * math.cos(yaw_rad) + set_east_m
    motion.north_m += run_m * math.sin(yaw_rad) + set_north_m


@kernel
def step(
    motion: Record,
    hull: Record,
    rudder_order_rad: float,
    speed_order_mps: float,
    current_east_mps: float,
    current_north_mps: float,
    dt_s: float,
) -> None:
    """Advance the whole state by one step."""
    yaw_rad, speed_mps = motion.yaw_rad, motion.speed_mps
    respond(motion, hull, rudder_order_rad, speed_order_mps, dt_s)
    run_m = 0.5 * (speed_mps + motion.speed_mps) * dt_s
    travel(motion, 0.5 * (yaw_rad + motion.yaw_rad), run_m, current_east_mps * dt_s, current_north_mps * dt_s)
