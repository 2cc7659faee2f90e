"""What a boat's AIS receiver and radar report of the targets, as numbers."""

import math

from rlca.compiled import kernel
from rlca.geometry import norm
from rlca.simulation.chance import noise, uniform
from rlca.state import Record
from rlca.units import KNOT_MPS, NAUTICAL_MILE_M

CLASS_A_LENGTH_M = 20.0
_LOST = 0.1
_RADAR_PERIOD_S = 2.5
_RADAR_RANGE_M = 3 * NAUTICAL_MILE_M


@kernel
def hears_ais(boat: Record, truth: Record) -> bool:
    """Whether a target's AIS report comes in this second. Ask once a second. With ideal sensors it always does."""
    if not (truth.present and boat.realistic):
        return truth.present
    speed_kn = norm(truth.v_east_mps, truth.v_north_mps) / KNOT_MPS
    if truth.length_m >= CLASS_A_LENGTH_M:
        period_s = 6.0 if speed_kn > 14.0 else 10.0
    else:
        period_s = 180.0 if speed_kn < 2.0 else 30.0
    truth.next_ais_s, is_heard = _poll(boat, truth.next_ais_s, period_s)
    return is_heard


@kernel
def read_ais(boat: Record, truth: Record, accuracy: Record) -> tuple[float, float, float, float]:
    """A target's east, north, speed over ground, and course as a yaw."""
    return (
        truth.east_m + noise(boat, accuracy.ais_m),
        truth.north_m + noise(boat, accuracy.ais_m),
        abs(norm(truth.v_east_mps, truth.v_north_mps) + noise(boat, accuracy.ais_mps)),
        math.atan2(truth.v_north_mps, truth.v_east_mps) + noise(boat, accuracy.ais_course_rad),
    )


@kernel
def sees_echo(boat: Record, motion: Record, truth: Record) -> bool:
    """Whether the radar plots a target in this second. Ask once a second. Ideal sensors need no radar."""
    if not (truth.present and boat.realistic):
        return False
    truth.next_radar_s, is_seen = _poll(boat, truth.next_radar_s, _RADAR_PERIOD_S)
    return is_seen and norm(truth.east_m - motion.east_m, truth.north_m - motion.north_m) <= _RADAR_RANGE_M


@kernel
def read_radar(boat: Record, motion: Record, truth: Record, accuracy: Record) -> tuple[float, float]:
    """A target's range, and her true bearing as a yaw."""
    x_m, y_m = truth.east_m - motion.east_m, truth.north_m - motion.north_m
    range_m = abs(norm(x_m, y_m) + noise(boat, accuracy.radar_range_m))
    return range_m, math.atan2(y_m, x_m) + noise(boat, accuracy.radar_bearing_rad)


@kernel
def _poll(boat: Record, due_s: float, period_s: float) -> tuple[float, bool]:
    """When a periodic report is next due, and whether one gets through now. Its phase is random."""
    if math.isnan(due_s):
        due_s = boat.time_s + period_s * uniform(boat) - 1.0
    if due_s > boat.time_s:
        return min(due_s, boat.time_s + period_s), False
    return due_s + period_s, uniform(boat) >= _LOST
