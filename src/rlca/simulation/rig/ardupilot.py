"""As much of an ArduPilot boat as the rig needs: its heartbeat, and Guided mode's rate of turn and speed."""

from collections.abc import Callable

from pymavlink.dialects.v20 import ardupilotmega as mavlink

from rlca.simulation.rig.boat import Fault, Rig
from rlca.vessel.hull import STEP_S

_TIDE_TIME_S = 5.0


class GuidedBoat:
    """Armed and in Guided mode. `order` gets the rudder angle and the speed that each target comes to.

    ArduPilot's speeds are over ground, so the throttle makes up for the tide.
    """

    def __init__(self, rig: Rig, order: Callable[[float, float], None]) -> None:
        self._rig, self._order = rig, order
        self._codec = mavlink.MAVLink(None, srcSystem=1, srcComponent=mavlink.MAV_COMP_ID_AUTOPILOT1)
        self._codec.robust_parsing = True
        self._water_mps, self._tide_mps, self._steps = rig.speed_order_mps, 0.0, 0
        rig.has_nmea_gear = False

    def step(self) -> bytes:
        """Follow a step of the rig, and return the heartbeat if one is due."""
        rig = self._rig
        if not rig.moored:
            self._water_mps += (rig.speed_order_mps - self._water_mps) * STEP_S / (STEP_S + rig.vessel.speed_lag_s)
            self._tide_mps += (rig.sog_mps - self._water_mps - self._tide_mps) * STEP_S / _TIDE_TIME_S
        self._steps += 1
        if self._steps % 10 or rig.loses("HEARTBEAT"):
            return b""
        mode, state = mavlink.ROVER_MODE_GUIDED, mavlink.MAV_STATE_ACTIVE
        if rig.has(Fault.AUTOPILOT_FAILSAFE):
            mode, state = mavlink.ROVER_MODE_HOLD, mavlink.MAV_STATE_CRITICAL
        elif rig.has(Fault.OVERRIDE) or rig.has(Fault.MANUAL_MODE):
            mode = mavlink.ROVER_MODE_MANUAL
        flags = mavlink.MAV_MODE_FLAG_CUSTOM_MODE_ENABLED | mavlink.MAV_MODE_FLAG_SAFETY_ARMED
        kind = mavlink.MAV_TYPE_SURFACE_BOAT, mavlink.MAV_AUTOPILOT_ARDUPILOTMEGA
        return bytes(self._codec.heartbeat_encode(*kind, flags, mode, state).pack(self._codec))

    def hear(self, data: bytes) -> None:
        for message in self._codec.parse_buffer(data) or ():
            if message.get_type() != "SET_POSITION_TARGET_LOCAL_NED":
                continue
            if message.vx:
                rudder_rad = self._rig.vessel.rudder_for_turn_rad(message.yaw_rate, self._water_mps)
                self._order(rudder_rad, max(message.vx - self._tide_mps, 0.0))
            else:
                self._order(0.0, 0.0)
