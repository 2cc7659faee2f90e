"""A simulated boat with instruments, steering gear and faults.

Like the worst real gear, this holds its last order for ever.
"""

import math
import random
import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from functools import cache

from rlca.errors import InputError
from rlca.helm import heartbeat
from rlca.helm.gear.htc import MANUAL_MODE, RUDDER_MODE
from rlca.sensing.nmea import encode
from rlca.sensing.nmea.decode import decode
from rlca.sensing.nmea.sentences import find_sentence
from rlca.sensing.reports import Report, Skipped
from rlca.simulation.scenario import Scenario
from rlca.simulation.simulator import START_UTC_S, STEPS_A_SECOND, Simulator
from rlca.state import blank
from rlca.units import KNOT_MPS, yaw_from_compass
from rlca.vessel import hull
from rlca.vessel.description import Autopilot, Vessel

# A transponder reports its own ship each second, which shows it alive in an empty sea. This one has no GNSS.
_OWN_REPORT = encode.vdm_position(200_999_999, 91, 181, 0, 0, class_b=True, own=True)
_PARTICULARS = re.compile(r"!..VDM,(2|1,1,,.?,H)")  # Type 5 takes two sentences, and type 24 starts with H.
_CLOCK_JUMP_S = -3600.0
_SWEEP_DEG_PER_S = 3.5e-4  # Of longitude: about 20 m/s.


class Fault(StrEnum):
    FIX_LOST = "fix_lost"
    FIX_INVALID = "fix_invalid"
    HEADING_LOST = "heading_lost"
    HEADING_SLOW = "heading_slow"
    TRAFFIC_SILENT = "traffic_silent"
    FEEDBACK_LOST = "feedback_lost"
    RUDDER_STUCK = "rudder_stuck"
    SPEED_IGNORED = "speed_ignored"
    RUNAWAY = "runaway"
    LINK_DOWN = "link_down"
    CLOCK_JUMP = "clock_jump"
    SWEPT_AWAY = "swept_away"
    HEARTBEAT_LOST = "heartbeat_lost"
    REMOTE_STOP = "remote_stop"
    OVERRIDE = "override"
    MANUAL_MODE = "manual_mode"
    AUTOPILOT_FAILSAFE = "autopilot_failsafe"


_DEAF = Fault.RUDDER_STUCK, Fault.OVERRIDE, Fault.MANUAL_MODE, Fault.AUTOPILOT_FAILSAFE
_OWN_KINDS = "RMC", "HDT", "ROT"
_SILENCES = {
    "RMC": Fault.FIX_LOST,
    "HDT": Fault.HEADING_LOST,
    "RSA": Fault.FEEDBACK_LOST,
    "VDM": Fault.TRAFFIC_SILENT,
    "VDO": Fault.TRAFFIC_SILENT,
    "TTM": Fault.TRAFFIC_SILENT,
}


@dataclass(frozen=True)
class TimedFault:
    """A fault between two times of the scenario."""

    fault: Fault
    start_s: float
    end_s: float = math.inf


@dataclass(frozen=True)
class Conditions:
    """What is no fault. `loss` is the share of all sentences, heartbeats and orders lost, in runs of `burst` on
    average. Waves swing the heading and the speed that the instruments show, by these amplitudes."""

    loss: float = 0.0
    burst: float = 1.0
    yaw_deg: float = 0.0
    surge_mps: float = 0.0
    wave_period_s: float = 6.0
    transponder: bool = True
    """Whether the AIS speaks of itself, or only receives."""


CALM = Conditions()


@cache
def _htd(override: bool, mode: str) -> str:
    return encode.sentence("AGHTD", "VA"[override], "", "", mode, *[""] * 13)


def _reports(line: str) -> list[Report]:
    try:
        return decode(find_sentence(line))
    except Skipped:
        return []


def parse_timed_fault(text: str) -> TimedFault:
    """`NAME@START` or `NAME@START+DURATION`, in seconds."""
    parts = re.fullmatch(r"(\w+)@(\d+\.?\d*)(?:\+(\d+\.?\d*))?", text)
    if not parts or parts[1] not in list(Fault):
        raise InputError(f"{text}: a fault is NAME@START or NAME@START+DURATION, and NAME one of {', '.join(Fault)}")
    return TimedFault(Fault(parts[1]), float(parts[2]), float(parts[2]) + float(parts[3] or math.inf))


class Rig:
    """Call `step` ten times a second. While `moored`, the boat lies still in an empty sea and the scenario waits."""

    def __init__(
        self,
        scenario: Scenario,
        vessel: Vessel,
        timed_faults: Iterable[TimedFault] = (),
        *,
        sensors: str = "ideal",
        seed: int = 0,
        moored: bool = False,
        utc_s: float = START_UTC_S,
        conditions: Conditions = CALM,
    ) -> None:
        self.scenario, self.vessel, self.timed_faults, self.moored = scenario, vessel, list(timed_faults), moored
        self.simulator = Simulator(scenario, vessel, sensors=sensors, seed=seed)
        self.rudder_order_rad, self.speed_order_mps = 0.0, scenario.own.speed_mps
        self.orders, self.conditions = 0, conditions
        self.yaw_order_rad: float | None = None
        """The heading that the boat's own autopilot holds, if it is steering."""
        self.autopilot_offset_rad = 0.0
        """The yaw that the autopilot believes, less the boat's."""
        self.reports_rudder, self.steering_mode = vessel.autopilot is None, RUDDER_MODE
        """Whether RSA is sent, and the mode in HTD. With no mode there is no HTD."""
        self.compass_steps = 1
        self.keeps_own_reports = False
        """Whether the compass and the GNSS are the autopilot's, and go to `own_reports` in place of the sentences."""
        self.own_reports: list[Report] = []
        self.sog_mps = scenario.own.speed_mps
        self.yaw_rad = self.course_rad = yaw_from_compass(scenario.own.heading_deg)
        self._rate_radps = 0.0
        # The autopilot's lag and rate of turn are the vessel file's, or else those of a yacht's.
        self._autopilot = vessel.autopilot or Autopilot(turn_rate_degps=8.0, lag_s=4.0)
        self._random = random.Random(seed)
        self._losing: dict[str, bool] = {}
        self._steps, self._utc_s = 0, utc_s
        # Of what the simulator says before time 0, only the ships' particulars are still true when the rig starts.
        self._particulars = [line for line in self.simulator.readings.lines if _PARTICULARS.match(line)]
        self._swept_s = 0.0
        self._hull, self._at_dock = vessel.hull(), blank(hull.MOTION)
        self._place = self.simulator.placement.to_geodetic(scenario.own.east_m, scenario.own.north_m)

    def has(self, fault: Fault) -> bool:
        if not self.timed_faults:
            return False
        time_s = self.simulator.time_s
        return any(timed.fault is fault and timed.start_s <= time_s < timed.end_s for timed in self.timed_faults)

    def loses(self, kind: str) -> bool:
        """Whether the next message of a kind is lost."""
        loss, burst = self.conditions.loss, self.conditions.burst
        if not loss:
            return False
        again = 1 - (1 - loss) / burst
        self._losing[kind] = self._random.random() < (again if self._losing.get(kind) else loss / burst)
        return self._losing[kind]

    def order(self, rudder_rad: float, speed_mps: float | None = None) -> None:
        """An order reaches the gear. HTC has no speed, so the throttle stays where it is."""
        self._take_order(rudder_rad, None, speed_mps)

    def order_heading(self, yaw_rad: float, speed_mps: float | None = None) -> None:
        """An order reaches the autopilot."""
        self._take_order(self.rudder_order_rad, yaw_rad, speed_mps)

    def _take_order(self, rudder_rad: float, yaw_rad: float | None, speed_mps: float | None) -> None:
        self.orders += 1
        if self.loses("order"):
            return
        if not any(map(self.has, _DEAF)):
            self.rudder_order_rad, self.yaw_order_rad = rudder_rad, yaw_rad
        if speed_mps is not None and not self.has(Fault.SPEED_IGNORED):
            self.speed_order_mps = speed_mps

    def step(self) -> list[str]:
        """Go on by a tenth of a second, and return what the instruments and the gear say."""
        self._steps += 1
        self._swept_s = self._swept_s + hull.STEP_S if self.has(Fault.SWEPT_AWAY) else 0.0
        whole_second = self._steps % STEPS_A_SECOND == 0
        if self.moored:
            lines = self._lie_still(whole_second)
        else:
            # The simulator's first fix is a second away, and the last at the dock may be nearly a second old.
            parting = [self._fix_at_dock()] if self._steps > 1 and self.simulator.time_s == 0 else []
            throttle_mps = 2 * self.scenario.own.speed_mps if self.has(Fault.RUNAWAY) else self.speed_order_mps
            self._hold_heading()
            self.simulator.step(self.rudder_order_rad, throttle_mps)
            self._read_compass(self.simulator.readings.lines)
            lines, self._particulars = [*parting, *self._particulars, *self.simulator.readings.lines], []
        if whole_second and self.conditions.transponder:
            lines.append(_OWN_REPORT)
        if self._steps % 2 == 0 and self.steering_mode:
            mode = MANUAL_MODE if self.has(Fault.MANUAL_MODE) else self.steering_mode
            lines.append(_htd(self.has(Fault.OVERRIDE), "S" if self.has(Fault.AUTOPILOT_FAILSAFE) else mode))
        lines = [spoilt for line in lines if (spoilt := self._spoil(line, whole_second))]
        if self.keeps_own_reports:
            self.own_reports = [report for line in lines if line[3:6] in _OWN_KINDS for report in _reports(line)]
            return [line for line in lines if line[3:6] not in _OWN_KINDS]
        return lines

    def heartbeat(self) -> str:
        """What a chase boat sends in this step, if anything."""
        if self._steps % 2 or self.has(Fault.HEARTBEAT_LOST) or self.loses("HBT"):
            return ""
        return heartbeat.hbt(self._steps // 2, stop=self.has(Fault.REMOTE_STOP))

    def _read_compass(self, lines: list[str]) -> None:
        """The autopilot has its own compass, so no fault of the instruments reaches it."""
        for line in lines:
            if line[3:6] == "HDT":
                self.yaw_rad = yaw_from_compass(float(line.split(",")[1]) + self.vessel.compass_offset_deg)
            elif line[3:6] == "ROT":
                self._rate_radps = math.radians(float(line.split(",")[1]) / 60)
            elif line[3:6] == "RMC":
                self.course_rad = yaw_from_compass(float(line.split(",")[8]))

    def _hold_heading(self) -> None:
        """Turn in proportion to the error, and damp a sluggish hull. A person who takes over holds the rudder still."""
        if self.yaw_order_rad is None or any(map(self.has, _DEAF)):
            return
        error_rad = math.remainder(self.yaw_rad + self.autopilot_offset_rad - self.yaw_order_rad, math.tau)
        most_radps = math.radians(self._autopilot.turn_rate_degps)
        rate_radps = min(max(error_rad / self._autopilot.lag_s, -most_radps), most_radps)
        rate_radps += (rate_radps - self._rate_radps) * (self.vessel.t_s > 1)
        self.rudder_order_rad = self.vessel.rudder_for_turn_rad(rate_radps, self.scenario.own.speed_mps)

    def _lie_still(self, whole_second: bool) -> list[str]:
        hull.respond(self._at_dock, self._hull, self.rudder_order_rad, 0.0, hull.STEP_S)
        compass = encode.hdt(self.scenario.own.heading_deg - self.vessel.compass_offset_deg)
        fixes = [self._fix_at_dock()] if whole_second else []
        return [compass, encode.rsa(math.degrees(self._at_dock["rudder_rad"])), *fixes]

    def _fix_at_dock(self) -> str:
        return encode.rmc(START_UTC_S, *self._place, 0.0, self.scenario.own.heading_deg)

    def _spoil(self, line: str, whole_second: bool) -> str:
        kind = line[3:6]
        if self.loses(kind) or (kind == "RSA" and not self.reports_rudder):
            return ""
        if kind in ("HDT", "ROT") and self._steps % self.compass_steps:
            return ""
        if kind in _SILENCES and self.has(_SILENCES[kind]):
            return ""
        if kind == "HDT" and self.has(Fault.HEADING_SLOW) and not whole_second:
            return ""
        if kind in ("HDT", "ROT") and self.conditions.yaw_deg:
            return self._yaw(kind, float(line.split(",")[1]))
        return self._fix(find_sentence(line).fields) if kind == "RMC" else line

    def _wave_rad(self) -> float:
        return math.tau * self._steps * hull.STEP_S / self.conditions.wave_period_s

    def _yaw(self, kind: str, value: float) -> str:
        yaw_deg, period_s = self.conditions.yaw_deg, self.conditions.wave_period_s
        if kind == "HDT":
            return encode.hdt(value + yaw_deg * math.sin(self._wave_rad()))
        return encode.rot(-math.radians(value / 60 + yaw_deg * math.tau / period_s * math.cos(self._wave_rad())))

    def _fix(self, fields: list[str]) -> str:
        """The same fix by the rig's own clock, which runs while the boat is moored too."""
        utc_s = self._utc_s + self._steps / STEPS_A_SECOND + _CLOCK_JUMP_S * self.has(Fault.CLOCK_JUMP)
        degrees, minutes = divmod(float(fields[4]), 100)
        lon = degrees + minutes / 60 + self._swept_s * _SWEEP_DEG_PER_S
        moved = find_sentence(encode.rmc(utc_s, 0.0, lon, 0.0, 0.0)).fields
        fields[0], fields[4], fields[8] = moved[0], moved[4], moved[8]
        self.sog_mps = float(fields[6]) * KNOT_MPS
        fields[6] = f"{abs(self.sog_mps + self.conditions.surge_mps * math.cos(self._wave_rad())) / KNOT_MPS:.3f}"
        fields[1] = "V" if self.has(Fault.FIX_INVALID) else "A"
        return encode.sentence("GPRMC", *fields)
