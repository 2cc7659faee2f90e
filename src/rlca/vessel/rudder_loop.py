"""From an order to the rudder angle sent to the gear."""

import math

from rlca.geometry import clamp, wrap
from rlca.state import ORDER, Record, Steering, blank
from rlca.vessel.description import Vessel
from rlca.vessel.heading_control import rudder_for, tuning, water_speed

_TRIM_TIME_S = 60.0
_TRIM_LIMIT_RAD = math.radians(5.0)
_TRIM_BAND_RAD = math.radians(10.0)
_STEERAGE_MPS = 0.5
_AMIDSHIPS = blank(ORDER, steering=Steering.RUDDER)


class RudderLoop:
    """Steers within the vessel's angle and rate limits, and trims out a steady push such as the wind's."""

    def __init__(self, vessel: Vessel) -> None:
        self._hull = vessel.hull()
        self._limit_rad = math.radians(vessel.rudder_limit_deg)
        self._rate_radps = math.radians(vessel.rudder_rate_degps)
        self.reset()

    def reset(self, rudder_rad: float = 0.0) -> None:
        """Take over with the rudder at `rudder_rad`."""
        self._rudder_rad = rudder_rad
        self._trim_rad = 0.0

    def steer(self, own: Record, order: Record, dt_s: float) -> float:
        """The rudder order, `dt_s` after the last one."""
        if not math.isfinite(order["yaw_rad" if order["steering"] == Steering.HEADING else "rudder_rad"]):
            order = _AMIDSHIPS
        speed_mps = water_speed(own)
        wanted_rad = rudder_for(order, self._hull, tuning(self._hull, speed_mps), own["yaw_rad"], own["yaw_rate_radps"])
        if order["steering"] == Steering.HEADING:
            if speed_mps > _STEERAGE_MPS and abs(wrap(order["yaw_rad"] - own["yaw_rad"])) < _TRIM_BAND_RAD:
                gained_rad = (wanted_rad - self._hull["rudder_offset_rad"]) * dt_s / _TRIM_TIME_S
                self._trim_rad = clamp(self._trim_rad + gained_rad, -_TRIM_LIMIT_RAD, _TRIM_LIMIT_RAD)
            wanted_rad = clamp(wanted_rad + self._trim_rad, -self._limit_rad, self._limit_rad)
        most_rad = self._rate_radps * dt_s
        self._rudder_rad += clamp(wanted_rad - self._rudder_rad, -most_rad, most_rad)
        return self._rudder_rad
