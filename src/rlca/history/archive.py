"""Position reports on disk, an hour to a file, so that memory depends on the busiest hour and not on the total."""

import contextlib
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from rlca.state import Records

REPORT = np.dtype(
    [
        ("time_s", "f8"),
        ("lat", "f8"),
        ("lon", "f8"),
        ("sog_mps", "f4"),
        ("cog_deg", "f4"),
        ("mmsi", "u4"),
        ("status", "u1"),
    ]
)
"""Unknown speeds and courses are NaN."""

HOUR_S = 3600


class Archive:
    """What the readers fill. `skipped` counts rows by reason, and `first_skipped` says where each first arose."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.hours: set[int] = set()
        self.reports = 0
        self.vessels: set[int] = set()
        self.names: dict[int, str] = {}
        self.lengths_m: dict[int, float] = {}
        self.skipped: Counter[str] = Counter()
        self.first_skipped: dict[str, str] = {}

    def add(self, reports: Records) -> None:
        hours = (reports["time_s"] // HOUR_S).astype(np.int64)
        order = np.argsort(hours, kind="stable")
        found, starts = np.unique(hours[order], return_index=True)
        for hour, part in zip(found.tolist(), np.split(reports.take(order), starts[1:]), strict=False):
            with (self._folder / str(hour)).open("ab") as file:
                file.write(part.tobytes())
            self.hours.add(hour)
        self.reports += len(reports)
        self.vessels.update(np.unique(reports["mmsi"]).tolist())

    def skip(self, reason: str, place: str, count: int = 1) -> None:
        self.skipped[reason] += count
        self.first_skipped.setdefault(reason, place)

    def between(self, start_s: float, end_s: float) -> Records:
        """The reports in a span of time, in no order."""
        parts = [np.zeros(0, REPORT)]
        for hour in sorted(self.hours.intersection(range(int(start_s // HOUR_S), int(end_s // HOUR_S) + 1))):
            reports = np.fromfile(self._folder / str(hour), REPORT)
            parts.append(reports.compress((reports["time_s"] >= start_s) & (reports["time_s"] <= end_s)))
        return np.concatenate(parts)


@contextlib.contextmanager
def temporary_archive() -> Iterator[Archive]:
    with tempfile.TemporaryDirectory(prefix="rlca-import-") as folder:
        yield Archive(Path(folder))
