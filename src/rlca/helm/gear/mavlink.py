"""Steering an ArduPilot boat over MAVLink, by heading and speed in its Guided mode, and reading its own state.

The helm never arms the boat or changes its mode: the person with the transmitter does, and takes over by selecting a
mode that is steered by hand.
"""

import math
from collections import Counter, deque
from typing import Any

from pymavlink.dialects.v20 import ardupilotmega as mavlink

from rlca.helm.gear.link import Command, Takes
from rlca.helm.gear.wire import Connect, LinkGear
from rlca.helm.settings import MISSED_REPORTS_S
from rlca.sensing.nmea.proprietary import to_line
from rlca.sensing.reports import Fix, Heading, TurnRate
from rlca.units import compass_from_yaw

_BY_HAND = {getattr(mavlink, f"ROVER_MODE_{name}") for name in ("MANUAL", "ACRO", "STEERING", "SIMPLE")}
_FAILSAFE = {mavlink.MAV_STATE_CRITICAL, mavlink.MAV_STATE_EMERGENCY, mavlink.MAV_STATE_FLIGHT_TERMINATION}
_NO_PLACE = sum(
    getattr(mavlink, f"POSITION_TARGET_TYPEMASK_{axis}_IGNORE") for axis in ("X", "Y", "Z", "AX", "AY", "AZ")
)
_SPEED_AND_HEADING = _NO_PLACE | mavlink.POSITION_TARGET_TYPEMASK_YAW_RATE_IGNORE
_SPEED_AND_TURN_RATE = _NO_PLACE | mavlink.POSITION_TARGET_TYPEMASK_YAW_IGNORE
_RATES_HZ = {"ATTITUDE": 10, "GLOBAL_POSITION_INT": 2, "GPS_RAW_INT": 2}
_ASKING_PERIOD_S = 3.0


class MavlinkGear(LinkGear):
    takes, carries_speed = Takes.HEADING, True

    def __init__(self, connect: Connect) -> None:
        self._heard: deque[bytes] = deque(maxlen=1000)
        self._codec = mavlink.MAVLink(None, srcSystem=1, srcComponent=mavlink.MAV_COMP_ID_ONBOARD_COMPUTER)
        self._codec.robust_parsing = True
        self._target: tuple[int, int] | None = None
        self._heartbeat_s = self._asked_s = self._gnss_s = -math.inf
        self._counts: Counter[str] = Counter()
        self._unfit = ""
        super().__init__(connect(self._heard.append))

    def send(self, command: Command) -> bytes:
        """A stop is no turn at no speed, which holds whatever has become of the compass."""
        if self._target is None:
            return b""
        if command.stop or command.yaw_rad is None:
            mask, heading_rad = _SPEED_AND_TURN_RATE, 0.0
        else:
            mask, heading_rad = _SPEED_AND_HEADING, math.radians(compass_from_yaw(command.yaw_rad))
        # Beside a heading, Rover reads only the velocity's size, and goes astern if x is negative. So x is the speed.
        motion = (0, 0, 0, command.speed_mps, 0, 0, 0, 0, 0, heading_rad, 0)
        encode = self._codec.set_position_target_local_ned_encode
        return self._put(encode(0, *self._target, mavlink.MAV_FRAME_LOCAL_NED, mask, *motion))

    def poll(self, now_s: float) -> list[str]:
        data = b"".join(self._heard.popleft() for _ in range(len(self._heard)))
        latest = {}
        for message in self._codec.parse_buffer(data) or ():
            kind, source = message.get_type(), (message.get_srcSystem(), message.get_srcComponent())
            if kind == "HEARTBEAT" and message.autopilot == mavlink.MAV_AUTOPILOT_ARDUPILOTMEGA:
                afloat = message.type in (mavlink.MAV_TYPE_SURFACE_BOAT, mavlink.MAV_TYPE_GROUND_ROVER)
                if afloat and self._target in (None, source):
                    self._target, self._heartbeat_s = source, now_s
                    self._codec.srcSystem = source[0]
                    self._take_state(message.base_mode, message.custom_mode, message.system_status)
            elif kind in _RATES_HZ and source == self._target:
                latest[kind] = message
                self._counts[kind] += 1
        self.overridden &= now_s - self._heartbeat_s <= MISSED_REPORTS_S
        self._ask_for_streams(now_s)
        return [to_line(report) for report in self._reports(latest, now_s)]

    def problem(self, now_s: float) -> str:
        if now_s - self._heartbeat_s > MISSED_REPORTS_S:
            return super().problem(now_s) or "steering link down: no heartbeat from an ArduPilot boat"
        return super().problem(now_s) or self._unfit

    def _put(self, message: Any) -> bytes:
        self._codec.seq = (self._codec.seq + 1) % 256
        return self.write(message.pack(self._codec))

    def _ask_for_streams(self, now_s: float) -> None:
        """Ask again for any that is slow: a request can be lost, and the autopilot forgets it when it restarts."""
        if self._target is None or now_s - self._asked_s < _ASKING_PERIOD_S:
            return
        for kind, rate_hz in _RATES_HZ.items():
            if self._counts[kind] < 0.6 * rate_hz * _ASKING_PERIOD_S:
                request = getattr(mavlink, f"MAVLINK_MSG_ID_{kind}"), 1e6 / rate_hz, 0, 0, 0, 0, 0
                self._put(
                    self._codec.command_long_encode(*self._target, mavlink.MAV_CMD_SET_MESSAGE_INTERVAL, 0, *request)
                )
        self._asked_s = now_s
        self._counts.clear()

    def _reports(self, latest: dict[str, Any], now_s: float) -> list[Fix | Heading | TurnRate]:
        """The autopilot goes on giving a position when it has lost its GNSS, so that counts only beside a fix."""
        reports: list[Fix | Heading | TurnRate] = []
        if gnss := latest.get("GPS_RAW_INT"):
            self._gnss_s = now_s if gnss.fix_type >= mavlink.GPS_FIX_TYPE_3D_FIX else -math.inf
        if (pose := latest.get("ATTITUDE")) and math.isfinite(pose.roll + pose.pitch + pose.yaw):
            # The rates are about the boat's own axes, which lean as she heels.
            turn_radps = pose.pitchspeed * math.sin(pose.roll) + pose.yawspeed * math.cos(pose.roll)
            reports += [TurnRate(-turn_radps / math.cos(pose.pitch)), Heading(math.degrees(pose.yaw) % 360)]
        place = latest.get("GLOBAL_POSITION_INT")
        if place and (place.lat or place.lon) and now_s - self._gnss_s <= MISSED_REPORTS_S:
            course_deg = math.degrees(math.atan2(place.vy, place.vx)) % 360
            reports.append(Fix(place.lat / 1e7, place.lon / 1e7, math.hypot(place.vx, place.vy) / 100, course_deg))
        return reports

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
