"""The track file: the boat's true state through a run, as CSV."""

from pathlib import Path

from rlca.state import Floats

COLUMNS = ("time_s", "east_m", "north_m", "heading_deg", "speed_mps", "rudder_deg")
_ROW = "%.3f,%.3f,%.3f,%.4f,%.4f,%.4f\n"


def format_track(track: Floats) -> str:
    """The file's text, from an (n, 6) array in the order of `COLUMNS`."""
    return ",".join(COLUMNS) + "\n" + (_ROW * len(track)) % tuple(track.ravel().tolist())


def write_track(track: Floats, path: Path) -> None:
    """Write a track file."""
    path.write_text(format_track(track), encoding="ascii")
