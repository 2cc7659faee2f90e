"""Steering by NMEA 0183 HTC, the heading and track control command of IEC 61162-1, in rudder mode."""

import math

from rlca.helm.gear.link import Command
from rlca.helm.gear.wire import NmeaGear
from rlca.sensing.nmea.encode import sentence
from rlca.sensing.nmea.sentences import Sentence

RUDDER_MODE, MANUAL_MODE, HEADING_MODE, TRACK_MODE = "R", "M", "H", "T"


def htc(rudder_rad: float) -> str:
    """No override, the angle and its side, rudder mode, turn not controlled, true reference, and `C` for command.

    The limits, heading and track stay empty: a zero there would be an order.
    """
    degrees = round(math.degrees(rudder_rad), 1)
    side = "L" if degrees < 0 else "R"
    return sentence("INHTC", "V", f"{abs(degrees):.1f}", side, RUDDER_MODE, "N", *[""] * 7, "T", "C")


def ordered_rad(found: Sentence) -> float | None:
    """The rudder angle in an HTC command or an autopilot's HTD, if it has one."""
    if found.kind not in ("HTC", "HTD") or len(found.fields) < 4 or found.fields[2] not in ("L", "R"):
        return None
    try:
        degrees = float(found.fields[1])
    except ValueError:
        return None
    return math.radians(-degrees if found.fields[2] == "L" else degrees) if 0 <= degrees <= 90 else None


class HtcGear(NmeaGear):
    def send(self, command: Command) -> bytes:
        return self.say(htc(command.rudder_rad))
