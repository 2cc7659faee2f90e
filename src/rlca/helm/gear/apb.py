"""Steering a yacht's autopilot by NMEA 0183 APB, as a chart plotter does."""

from rlca.helm.gear.link import Command, Takes
from rlca.helm.gear.wire import Connect, NmeaGear
from rlca.sensing.nmea.encode import direction, sentence
from rlca.sensing.nmea.sentences import Sentence
from rlca.units import compass_from_yaw, yaw_from_compass

# Ten APB a second would overfill 4800 baud. pypilot drops any that come within 0.5 s of the last that it took.
_COMMANDS_A_SENTENCE = 3


def apb(yaw_rad: float) -> str:
    """Valid, on track and not arrived, with all three directions the same, so that any autopilot reads this heading.

    The cross-track error is zero, because an autopilot adds its own correction for one. The directions are true,
    because pypilot ignores magnetic ones.
    """
    true = direction(compass_from_yaw(yaw_rad)), "T"
    return sentence("INAPB", "A", "A", "0.00", "R", "N", "V", "V", *true, "RLCA", *true, *true, "A")


def ordered_yaw_rad(found: Sentence) -> float | None:
    """The heading to steer in an APB, if it has a true one."""
    if found.kind != "APB" or found.fields[13:14] != ["T"]:
        return None
    try:
        degrees = float(found.fields[12])
    except ValueError:
        return None
    return yaw_from_compass(degrees) if 0 <= degrees <= 360 else None


class ApbGear(NmeaGear):
    takes = Takes.HEADING

    def __init__(self, connect: Connect, *, listen: bool, over_ground: bool = False) -> None:
        super().__init__(connect, listen=listen)
        self.over_ground, self._commands, self._stop = over_ground, 0, False

    def send(self, command: Command) -> bytes:
        if command.yaw_rad is None:
            return b""
        if command.stop != self._stop:  # A stop does not wait for its turn.
            self._commands, self._stop = 0, command.stop
        is_due = self._commands % _COMMANDS_A_SENTENCE == 0
        self._commands += 1
        return self.say(apb(command.yaw_rad)) if is_due else b""
