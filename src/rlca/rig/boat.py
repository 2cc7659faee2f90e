"""A simulated boat with instruments, steering gear and faults.

Like the worst real gear, this holds its last order for ever.
"""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from rlca.errors import InputError
from rlca.helm import heartbeat
from rlca.helm.htc import RUDDER_MODE
from rlca.sensing import encode
from rlca.sensing.sentences import find_sentence
from rlca.simulation.scenario import Scenario
from rlca.simulation.simulator import START_UTC_S, STEPS_A_SECOND, Simulator
from rlca.state import blank
from rlca.vessel import hull
from rlca.vessel.description import Vessel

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
    LINK_DOWN = "link_down"
    CLOCK_JUMP = "clock_jump"
    SWEPT_AWAY = "swept_away"
    HEARTBEAT_LOST = "heartbeat_lost"
    REMOTE_STOP = "remote_stop"
    OVERRIDE = "override"
    MANUAL_MODE = "manual_mode"


_SILENCES = {
    "RMC": Fault.FIX_LOST,
    "HDT": Fault.HEADING_LOST,
    "RSA": Fault.FEEDBACK_LOST,
    "VDM": Fault.TRAFFIC_SILENT,
    "VDO": Fault.TRAFFIC_SILENT,
    "TTM": Fault.TRAFFIC_SILENT,
}


@dataclass(frozen=True)
class Spell:
    """A fault between two times of the scenario."""

    fault: Fault
    start_s: float
    end_s: float = math.inf


def parse_spell(text: str) -> Spell:
    """`NAME@START` or `NAME@START+DURATION`, in seconds."""
    parts = re.fullmatch(r"(\w+)@(\d+\.?\d*)(?:\+(\d+\.?\d*))?", text)
    if not parts or parts[1] not in list(Fault):
        raise InputError(f"{text}: a fault is NAME@START or NAME@START+DURATION, and NAME one of {', '.join(Fault)}")
    return Spell(Fault(parts[1]), float(parts[2]), float(parts[2]) + float(parts[3] or math.inf))


class Rig:
    """Call `step` ten times a second. While `moored`, the boat lies still in an empty sea and the scenario waits."""

    def __init__(
        self,
        scenario: Scenario,
        vessel: Vessel,
        spells: Iterable[Spell] = (),
        *,
        sensors: str = "ideal",
        seed: int = 0,
        moored: bool = False,
        utc_s: float = START_UTC_S,
    ) -> None:
        self.scenario, self.vessel, self.spells, self.moored = scenario, vessel, list(spells), moored
        self.simulator = Simulator(scenario, vessel, sensors=sensors, seed=seed)
        self.rudder_order_rad, self.speed_order_mps = 0.0, scenario.own.speed_mps
        self.orders = 0
        self._steps, self._utc_s = 0, utc_s
        # Of what the simulator says before time 0, only the ships' particulars are still true when the rig starts.
        self._particulars = [line for line in self.simulator.readings.lines if _PARTICULARS.match(line)]
        self._swept_s = 0.0
        self._hull, self._at_dock = vessel.hull(), blank(hull.MOTION)
        self._place = self.simulator.chart.to_geodetic(scenario.own.east_m, scenario.own.north_m)

    def has(self, fault: Fault) -> bool:
        time_s = self.simulator.time_s
        return any(spell.fault is fault and spell.start_s <= time_s < spell.end_s for spell in self.spells)

    def order(self, rudder_rad: float, speed_mps: float | None = None) -> None:
        """An order reaches the gear. HTC has no speed, so the throttle stays where it is."""
        self.orders += 1
        if not any(map(self.has, (Fault.RUDDER_STUCK, Fault.OVERRIDE, Fault.MANUAL_MODE))):
            self.rudder_order_rad = rudder_rad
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
            self.simulator.step(self.rudder_order_rad, self.speed_order_mps)
            lines, self._particulars = [*parting, *self._particulars, *self.simulator.readings.lines], []
        if whole_second:
            lines.append(_OWN_REPORT)
        if self._steps % 2 == 0:
            mode = "M" if self.has(Fault.MANUAL_MODE) else RUDDER_MODE
            lines.append(encode.sentence("AGHTD", "VA"[self.has(Fault.OVERRIDE)], "", "", mode, *[""] * 13))
        return [spoilt for line in lines if (spoilt := self._spoil(line, whole_second))]

    def heartbeat(self) -> str:
        """What a chase boat sends in this step, if anything."""
        if self._steps % 2 or self.has(Fault.HEARTBEAT_LOST):
            return ""
        return heartbeat.hbt(self._steps // 2, stop=self.has(Fault.REMOTE_STOP))

    def _lie_still(self, whole_second: bool) -> list[str]:
        hull.respond(self._at_dock, self._hull, self.rudder_order_rad, 0.0, hull.STEP_S)
        compass = encode.hdt(self.scenario.own.heading_deg - self.vessel.compass_offset_deg)
        fixes = [self._fix_at_dock()] if whole_second else []
        return [compass, encode.rsa(math.degrees(self._at_dock["rudder_rad"])), *fixes]

    def _fix_at_dock(self) -> str:
        return encode.rmc(START_UTC_S, *self._place, 0.0, self.scenario.own.heading_deg)

    def _spoil(self, line: str, whole_second: bool) -> str:
        kind = line[3:6]
        if kind in _SILENCES and self.has(_SILENCES[kind]):
            return ""
        if kind == "HDT" and self.has(Fault.HEADING_SLOW) and not whole_second:
            return ""
        return self._fix(find_sentence(line).fields) if kind == "RMC" else line

    def _fix(self, fields: list[str]) -> str:
        """The same fix by the rig's own clock, which runs while the boat is moored too."""
        utc_s = self._utc_s + self._steps / STEPS_A_SECOND + _CLOCK_JUMP_S * self.has(Fault.CLOCK_JUMP)
        degrees, minutes = divmod(float(fields[4]), 100)
        lon = degrees + minutes / 60 + self._swept_s * _SWEEP_DEG_PER_S
        moved = find_sentence(encode.rmc(utc_s, 0.0, lon, 0.0, 0.0)).fields
        fields[0], fields[4], fields[8] = moved[0], moved[4], moved[8]
        fields[1] = "V" if self.has(Fault.FIX_INVALID) else "A"
        return encode.sentence("GPRMC", *fields)
