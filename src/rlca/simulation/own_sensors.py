"""What a boat's compass and GNSS report of her, as numbers."""

from rlca.compiled import kernel
from rlca.simulation.chance import noise, uniform, wander
from rlca.simulation.world import ground_velocity
from rlca.state import Record

_WANDER_TIME_S = 60.0


@kernel
def is_lost(boat: Record, accuracy: Record) -> bool:
    """Whether the next sentence of our own instruments goes missing."""
    return accuracy.lost_share > 0.0 and uniform(boat) < accuracy.lost_share


@kernel
def read_compass(boat: Record, motion: Record, accuracy: Record) -> tuple[float, float]:
    """The yaw and its rate, with the waves' swing."""
    error_rad = boat.compass_bias_rad + noise(boat, accuracy.compass_rad)
    return motion.yaw_rad + boat.sea.swing_rad + error_rad, motion.yaw_rate_radps + boat.sea.swing_radps


@kernel
def read_fix(boat: Record, motion: Record, accuracy: Record) -> tuple[float, float, float, float]:
    """East, north, and the velocity over ground. Ask once a second."""
    boat.wander_east_m = wander(boat, boat.wander_east_m, accuracy.fix_wander_m, 1.0 / _WANDER_TIME_S)
    boat.wander_north_m = wander(boat, boat.wander_north_m, accuracy.fix_wander_m, 1.0 / _WANDER_TIME_S)
    v_east_mps, v_north_mps = ground_velocity(boat, motion)
    return (
        motion.east_m + boat.wander_east_m + noise(boat, accuracy.fix_m),
        motion.north_m + boat.wander_north_m + noise(boat, accuracy.fix_m),
        v_east_mps + noise(boat, accuracy.fix_mps),
        v_north_mps + noise(boat, accuracy.fix_mps),
    )
