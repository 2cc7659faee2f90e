"""The hull and its gear driven through a recorded trial, for identification."""

from rlca.compiled import kernel
from rlca.state import Floats, Record
from rlca.vessel.hull import respond


@kernel
def yaw_response(motion: Record, hull: Record, rudder_rad: Floats, speed_mps: Floats, dt_s: float, yaw: Floats) -> None:
    """Fill `yaw` with the yaw at the start of each step, given the measured rudder and speed in its middle."""
    for step in range(len(yaw)):
        yaw[step] = motion.yaw_rad
        motion.rudder_rad, motion.speed_mps = rudder_rad[step], speed_mps[step]
        respond(motion, hull, rudder_rad[step], speed_mps[step], dt_s)


@kernel
def gear_response(motion: Record, hull: Record, order_rad: Floats, dt_s: float, rudder_rad: Floats) -> None:
    """Fill `rudder_rad` with the rudder's angle at the start of each step, given its orders."""
    for step in range(len(rudder_rad)):
        rudder_rad[step] = motion.rudder_rad
        respond(motion, hull, order_rad[step], 0.0, dt_s)
