"""As much of an ArduPilot boat as the rig needs: its heartbeat, and Guided mode's rate of turn and speed."""

from collections.abc import Callable

from pymavlink.dialects.v20 import ardupilotmega as mavlink

from rlca.vessel.description import Vessel


class GuidedBoat:
    """Armed and in Guided mode. `order` gets the rudder angle and the speed that each target comes to."""

    def __init__(self, vessel: Vessel, order: Callable[[float, float], None]) -> None:
        self._vessel, self._order = vessel, order
        self._codec = mavlink.MAVLink(None, srcSystem=1, srcComponent=mavlink.MAV_COMP_ID_AUTOPILOT1)
        self._codec.robust_parsing = True

    def heartbeat(self, manual: bool) -> bytes:
        flags = mavlink.MAV_MODE_FLAG_CUSTOM_MODE_ENABLED | mavlink.MAV_MODE_FLAG_SAFETY_ARMED
        mode = mavlink.ROVER_MODE_MANUAL if manual else mavlink.ROVER_MODE_GUIDED
        kind = mavlink.MAV_TYPE_SURFACE_BOAT, mavlink.MAV_AUTOPILOT_ARDUPILOTMEGA
        return bytes(self._codec.heartbeat_encode(*kind, flags, mode, mavlink.MAV_STATE_ACTIVE).pack(self._codec))

    def hear(self, data: bytes) -> None:
        for message in self._codec.parse_buffer(data) or ():
            if message.get_type() == "SET_POSITION_TARGET_LOCAL_NED":
                rudder_rad = self._vessel.rudder_for_turn_rad(message.yaw_rate, message.vx) if message.vx else 0.0
                self._order(rudder_rad, message.vx)
