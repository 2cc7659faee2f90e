"""As much of an ArduPilot boat as the rig needs: its heartbeat, its streams, and Guided mode."""

import math
from typing import Any

from pymavlink.dialects.v20 import ardupilotmega as mavlink

from rlca.sensing.reports import Fix, Heading, TurnRate
from rlca.simulation.rig.autopilot import FarEnd
from rlca.simulation.rig.boat import Fault, Rig
from rlca.units import yaw_from_compass
from rlca.vessel.hull import STEP_S

_TIDE_TIME_S = 5.0


class GuidedBoat(FarEnd):
    """Armed and in Guided mode. Its compass and GNSS speak only on this link, and only once they are asked to.

    ArduPilot's speeds are over ground, so the throttle makes up for the tide.
    """

    def __init__(self, rig: Rig) -> None:
        super().__init__(rig)
        self._codec = mavlink.MAVLink(None, srcSystem=1, srcComponent=mavlink.MAV_COMP_ID_AUTOPILOT1)
        self._codec.robust_parsing = True
        self._water_mps, self._tide_mps, self._steps = rig.speed_order_mps, 0.0, 0
        self._streams: set[int] = set()
        self._rate_radps = 0.0
        rig.reports_rudder, rig.steering_mode, rig.keeps_own_reports = False, "", True

    def step(self) -> bytes:
        rig = self.rig
        if not rig.moored:
            self._water_mps += (rig.speed_order_mps - self._water_mps) * STEP_S / (STEP_S + rig.vessel.speed_lag_s)
            self._tide_mps += (rig.sog_mps - self._water_mps - self._tide_mps) * STEP_S / _TIDE_TIME_S
        self._steps += 1
        messages = [message for message in self._state() if message.get_msgId() in self._streams]
        if self._steps % 10 == 1 and not rig.loses("HEARTBEAT"):
            messages.append(self._heartbeat())
        return b"".join(message.pack(self._codec) for message in messages)

    def hear(self, data: bytes) -> None:
        for message in self._codec.parse_buffer(data) or ():
            if message.get_type() == "COMMAND_LONG" and message.command == mavlink.MAV_CMD_SET_MESSAGE_INTERVAL:
                self._streams.add(round(message.param1))
            elif message.get_type() == "SET_POSITION_TARGET_LOCAL_NED":
                speed_mps = max(message.vx - self._tide_mps, 0.0) if message.vx else 0.0
                if message.type_mask & mavlink.POSITION_TARGET_TYPEMASK_YAW_IGNORE:
                    angle_rad = self.rig.vessel.rudder_for_turn_rad(message.yaw_rate, self._water_mps)
                    self.rig.order(angle_rad, speed_mps)
                else:
                    angle_rad = yaw_from_compass(math.degrees(message.yaw))
                    self.rig.order_heading(angle_rad, speed_mps)
                self.on_order(angle_rad)

    def _state(self) -> list[Any]:
        codec, messages, boot_ms = self._codec, [], self._steps * 100
        reports = self.rig.own_reports
        self._rate_radps = next((-r.yaw_rate_radps for r in reports if isinstance(r, TurnRate)), self._rate_radps)
        for report in reports:
            if isinstance(report, Heading):
                heading_rad = math.remainder(math.radians(report.degrees), math.tau)
                messages.append(codec.attitude_encode(boot_ms, 0, 0, heading_rad, 0, 0, self._rate_radps))
            elif isinstance(report, Fix) and report.lat is not None and report.lon is not None:
                place = round(report.lat * 1e7), round(report.lon * 1e7)
                course_rad, speed_cmps = math.radians(report.cog_deg or 0.0), 100 * (report.sog_mps or 0.0)
                velocity = round(speed_cmps * math.cos(course_rad)), round(speed_cmps * math.sin(course_rad))
                messages.append(codec.gps_raw_int_encode(0, mavlink.GPS_FIX_TYPE_3D_FIX, *place, 0, 0, 0, 0, 0, 12))
                messages.append(codec.global_position_int_encode(boot_ms, *place, 0, 0, *velocity, 0, 65535))
        return messages

    def _heartbeat(self) -> Any:
        mode, state = mavlink.ROVER_MODE_GUIDED, mavlink.MAV_STATE_ACTIVE
        if self.rig.has(Fault.AUTOPILOT_FAILSAFE):
            mode, state = mavlink.ROVER_MODE_HOLD, mavlink.MAV_STATE_CRITICAL
        elif self.rig.has(Fault.OVERRIDE) or self.rig.has(Fault.MANUAL_MODE):
            mode = mavlink.ROVER_MODE_MANUAL
        flags = mavlink.MAV_MODE_FLAG_CUSTOM_MODE_ENABLED | mavlink.MAV_MODE_FLAG_SAFETY_ARMED
        kind = mavlink.MAV_TYPE_SURFACE_BOAT, mavlink.MAV_AUTOPILOT_ARDUPILOTMEGA
        return self._codec.heartbeat_encode(*kind, flags, mode, state)
