"""What the helm needs of a steering link, whatever it speaks."""

from dataclasses import dataclass
from enum import StrEnum


class Takes(StrEnum):
    """The part of a command that a link passes on. It decides what the watchdog takes as feedback."""

    RUDDER = "rudder"
    TURN_RATE = "turn_rate"
    HEADING = "heading"
    RUDDER_OR_HEADING = "rudder_or_heading"  # The far end gets both. It steers by the rudder if it reports one.


@dataclass(frozen=True)
class Command:
    """One order in every form. Starboard rudder is positive, yaw is ENU, and `stop` asks for the engine to be stopped.

    `yaw_rad` is None for a link that takes no heading, and in a stop before the boat's heading is known.
    """

    rudder_rad: float
    speed_mps: float
    stop: bool = False
    yaw_rate_radps: float = 0.0
    yaw_rad: float | None = None


SAFE = Command(0.0, 0.0, stop=True)


class Gear:
    """A steering link. By itself it is no link at all: subclasses speak a protocol. No method may block."""

    takes = Takes.RUDDER
    over_ground = False
    """Whether the far end holds the heading that it is given as a course over ground."""
    carries_speed = False
    """Whether speed orders go this way too."""
    overridden = False
    """Whether the far end says that a person has the helm."""

    def send(self, command: Command) -> bytes:
        """Pass on a command, and return the bytes that went out."""
        return b""

    def poll(self, now_s: float) -> list[str]:
        """Read what came back, and return what fusion should hear of it, as sentences."""
        return []

    def problem(self, now_s: float) -> str:
        """Why commands would not arrive, or ""."""
        return "no steering link"

    def close(self) -> None:
        """Release the link."""
