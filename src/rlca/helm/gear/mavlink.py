"""Steering an ArduPilot boat over MAVLink, by rate of turn and speed in its Guided mode.

Guided mode takes no rudder angle, so an order becomes the steady turn that the hull would make on it, and the turn
that the boat does make is read back as the feedback. The helm never arms the boat or changes its mode: the person
with the transmitter does, and takes over by selecting a mode that is steered by hand.
"""

import math
from collections import deque
from collections.abc import Callable

from pymavlink.dialects.v20 import ardupilotmega as mavlink

from rlca.helm.gear.htc import LinkGear, Wire
from rlca.helm.gear.link import Command
from rlca.helm.settings import MISSED_REPORTS_S
from rlca.state import Record
from rlca.vessel.description import Vessel
from rlca.vessel.heading_control import water_speed

_BY_HAND = {getattr(mavlink, f"ROVER_MODE_{name}") for name in ("MANUAL", "ACRO", "STEERING", "SIMPLE")}
_FAILSAFE = {mavlink.MAV_STATE_CRITICAL, mavlink.MAV_STATE_EMERGENCY, mavlink.MAV_STATE_FLIGHT_TERMINATION}
# Leaves the velocity and the yaw rate in force.
_VELOCITY_AND_YAW_RATE = sum(
    getattr(mavlink, f"POSITION_TARGET_TYPEMASK_{name}_IGNORE") for name in ("X", "Y", "Z", "AX", "AY", "AZ", "YAW")
)


class MavlinkGear(LinkGear):
    steers_by_turn_rate = carries_speed = True

    def __init__(self, connect: Callable[[Callable[[bytes], object]], Wire], vessel: Vessel) -> None:
        """`connect` opens the link, and is given the receiver of what comes back."""
        self._vessel = vessel
        self._heard: deque[bytes] = deque(maxlen=1000)
        self._codec = mavlink.MAVLink(None, srcSystem=1, srcComponent=mavlink.MAV_COMP_ID_ONBOARD_COMPUTER)
        self._codec.robust_parsing = True
        self._target: tuple[int, int] | None = None
        self._heartbeat_s = -math.inf
        self._unfit = ""
        super().__init__(connect(self._heard.append))

    def send(self, command: Command, speed_mps: float) -> bytes:
        if self._target is None:
            return b""
        rate_radps = 0.0 if command.stop else self._vessel.steady_turn_radps(command.rudder_rad, speed_mps)
        # In the body frame x is ahead, and a positive yaw rate is to starboard.
        motion = (0, 0, 0, command.speed_mps, 0, 0, 0, 0, 0, 0, rate_radps)
        message = self._codec.set_position_target_local_ned_encode(
            0, *self._target, mavlink.MAV_FRAME_BODY_NED, _VELOCITY_AND_YAW_RATE, *motion
        )
        self._codec.seq = (self._codec.seq + 1) % 256
        return self.write(message.pack(self._codec))

    def poll(self, now_s: float) -> list[str]:
        data = b"".join(self._heard.popleft() for _ in range(len(self._heard)))
        for message in self._codec.parse_buffer(data) or ():
            if message.get_type() == "HEARTBEAT" and message.autopilot == mavlink.MAV_AUTOPILOT_ARDUPILOTMEGA:
                source = message.get_srcSystem(), message.get_srcComponent()
                afloat = message.type in (mavlink.MAV_TYPE_SURFACE_BOAT, mavlink.MAV_TYPE_GROUND_ROVER)
                if afloat and self._target in (None, source):
                    self._target, self._heartbeat_s = source, now_s
                    self._codec.srcSystem = source[0]
                    self._take_state(message.base_mode, message.custom_mode, message.system_status)
        self.overridden &= now_s - self._heartbeat_s <= MISSED_REPORTS_S
        return []

    def problem(self, now_s: float) -> str:
        if now_s - self._heartbeat_s > MISSED_REPORTS_S:
            return super().problem(now_s) or "steering link down: no heartbeat from an ArduPilot boat"
        return super().problem(now_s) or self._unfit

    def feedback_rad(self, own: Record) -> float:
        return self._vessel.rudder_for_turn_rad(-float(own["yaw_rate_radps"]), water_speed(own))

    def _take_state(self, flags: int, mode: int, state: int) -> None:
        """ArduPilot enters Hold, RTL and the like by itself, so they do not show that a person has the boat."""
        self.overridden = mode in _BY_HAND and state not in _FAILSAFE
        if state in _FAILSAFE:
            self._unfit = "the autopilot is in its own failsafe"
        elif not flags & mavlink.MAV_MODE_FLAG_SAFETY_ARMED:
            self._unfit = "the autopilot is not armed"
        elif mode == mavlink.ROVER_MODE_GUIDED or self.overridden:
            self._unfit = ""
        else:
            known = mavlink.enums["ROVER_MODE"].get(mode)
            name = known.name.removeprefix("ROVER_MODE_") if known else mode
            self._unfit = f"the autopilot is in mode {name}, not Guided"
