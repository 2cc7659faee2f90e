"""What the helm needs of a steering link, whatever it speaks."""

from dataclasses import dataclass

from rlca.state import Record


@dataclass(frozen=True)
class Command:
    """Starboard rudder is positive. `stop` asks for the engine to be stopped."""

    rudder_rad: float
    speed_mps: float
    stop: bool = False


SAFE = Command(0.0, 0.0, stop=True)


class Gear:
    """A steering link. By itself it is no link at all: subclasses speak a protocol. No method may block."""

    steers_by_turn_rate = False
    """Whether the far end picks the rudder angle itself, so that the boat's turn is the feedback."""
    carries_speed = False
    """Whether speed orders go this way too."""
    overridden = False
    """Whether the far end says that a person has the helm."""

    def send(self, command: Command, speed_mps: float) -> bytes:
        """Pass on a command to a boat now making `speed_mps`, and return the bytes that went out."""
        return b""

    def poll(self, now_s: float) -> list[str]:
        """Read what came back, and return the NMEA sentences among it."""
        return []

    def problem(self, now_s: float) -> str:
        """Why commands would not arrive, or ""."""
        return "no steering link"

    def feedback_rad(self, own: Record) -> float:
        """The rudder angle that the boat shows."""
        return float(own["rudder_rad"])

    def close(self) -> None:
        """Release the link."""
