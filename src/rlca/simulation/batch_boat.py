"""Our own boat in the batched world: her rudder loop, her hull and her own instruments, a second at a time."""

from rlca.compiled import kernel
from rlca.geometry import wrap
from rlca.sensing import own_filter
from rlca.sensing.heading_filter import heading_at
from rlca.simulation import own_sensors
from rlca.simulation.weather import swing_at
from rlca.simulation.world import ground_velocity, step_hull
from rlca.state import Record, Steering
from rlca.vessel.heading_control import water_speed
from rlca.vessel.hull import STEP_S, respond, travel
from rlca.vessel.rudder_loop import rudder_order

_STEPS = round(1.0 / STEP_S)
_SETTLED = 1e-4


@kernel
def sail_second(
    boat: Record,
    motion: Record,
    hull: Record,
    accuracy: Record,
    believed: Record,
    own: Record,
    loop: Record,
    order: Record,
) -> None:
    """Sail one second under an order. `believed` is her OWN_FILTER."""
    yaw_rad, speed_mps, is_outboard = motion.yaw_rad, motion.speed_mps, boat.sea.weather.outboard
    # Most seconds are spent running straight, and then there is nothing to integrate.
    if _is_filtered(boat) or not _is_settled(motion, hull, order):
        yaw_rad, speed_mps, seen_mps = 0.5 * yaw_rad, 0.5 * speed_mps, water_speed(own)
        for step in range(1, _STEPS + 1):
            seen_rad, seen_radps = motion.yaw_rad, motion.yaw_rate_radps
            if _is_filtered(boat):
                seen_rad, seen_radps = heading_at(believed.heading, boat.time_s + (step - 1) * STEP_S)
            rudder_rad = rudder_order(loop, hull, order, seen_rad, seen_radps, seen_mps, STEP_S)
            if is_outboard:
                step_hull(boat, motion, hull, rudder_rad, order.speed_mps)
            else:
                respond(motion, hull, rudder_rad, order.speed_mps, STEP_S)
            yaw_rad, speed_mps = yaw_rad + motion.yaw_rad, speed_mps + motion.speed_mps
            if _is_filtered(boat):
                own_filter.update_rudder(believed, boat.time_s + step * STEP_S, motion.rudder_rad, hull)
            if _is_filtered(boat) and step < _STEPS:
                _read_heading(believed, boat, motion, accuracy, boat.time_s + step * STEP_S)
        yaw_rad, speed_mps = (yaw_rad - 0.5 * motion.yaw_rad) / _STEPS, (speed_mps - 0.5 * motion.speed_mps) / _STEPS
    if not is_outboard:
        travel(motion, yaw_rad, speed_mps, boat.current_east_mps, boat.current_north_mps)
    boat.time_s += 1.0


@kernel
def sense_own(boat: Record, motion: Record, accuracy: Record, believed: Record, own: Record) -> None:
    """Read her own instruments on a whole second, and write what she then believes into `own`."""
    if _is_filtered(boat):
        if boat.time_s <= 0.0 and boat.sea.weather.wave_yaw_rad > 0.0:  # The filter learns the waves in the lead-in.
            for step in range(1 - _STEPS, 0):
                swing_at(boat.sea, boat.time_s + step * STEP_S)
                _read_heading(believed, boat, motion, accuracy, boat.sea.time_s)
            swing_at(boat.sea, boat.time_s)
        _read_heading(believed, boat, motion, accuracy, boat.time_s)
        east_m, north_m, v_east_mps, v_north_mps = own_sensors.read_fix(boat, motion, accuracy)
        if boat.time_s <= 0.0 or not own_sensors.is_lost(boat, accuracy):
            own_filter.update_fix(believed, boat.time_s, east_m, north_m, v_east_mps, v_north_mps, accuracy)
        own_filter.estimate(believed, boat.time_s, own)
    else:
        own.time_s, own.east_m, own.north_m, own.fix_age_s = boat.time_s, motion.east_m, motion.north_m, 0.0
        own.yaw_rad, own.yaw_rate_radps = wrap(motion.yaw_rad), motion.yaw_rate_radps
        own.v_east_mps, own.v_north_mps = ground_velocity(boat, motion)
        own.drift_east_mps, own.drift_north_mps = boat.current_east_mps, boat.current_north_mps
    own.rudder_rad = motion.rudder_rad


@kernel
def _is_filtered(boat: Record) -> bool:
    """Even exact instruments leave the waves and the leeway for the filter to find."""
    return boat.realistic or boat.sea.weather.outboard


@kernel
def _is_settled(motion: Record, hull: Record, order: Record) -> bool:
    turning = abs(wrap(order.yaw_rad - motion.yaw_rad)) + abs(motion.yaw_rate_radps)
    unrest = turning + abs(motion.rudder_rad - hull.rudder_offset_rad) + abs(order.speed_mps - motion.speed_mps)
    return order.steering == Steering.HEADING and unrest <= _SETTLED


@kernel
def _read_heading(believed: Record, boat: Record, motion: Record, accuracy: Record, time_s: float) -> None:
    yaw_rad, yaw_rate_radps = own_sensors.read_compass(boat, motion, accuracy)
    if time_s <= 0.0 or not own_sensors.is_lost(boat, accuracy):
        own_filter.update_yaw_rate(believed, time_s, yaw_rate_radps)
        own_filter.update_heading(believed, time_s, yaw_rad, accuracy)
