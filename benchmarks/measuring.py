"""The time and memory of a command, run as a user runs it."""

import os
import subprocess
import sys
import time
from typing import NamedTuple


class Cost(NamedTuple):
    wall_s: float
    cpu_s: float
    """With that of its children."""
    peak_mb: float
    """Of its largest process."""

    def __str__(self) -> str:
        return f"{self.wall_s:.1f} s ({self.cpu_s:.1f} s of CPU, {self.peak_mb:.0f} MB)"


def measure(*command: object) -> Cost:
    """Run a program to its end. A failure ends the benchmark."""
    words, started_s = list(map(str, command)), time.perf_counter()
    _, status, usage = os.wait4(subprocess.Popen(words, stdout=subprocess.DEVNULL).pid, 0)
    if status:
        sys.exit(f"{' '.join(words)} failed")
    return Cost(time.perf_counter() - started_s, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


RLCA = sys.executable, "-m", "rlca"
SIM_GRAPH = sys.executable, "-m", "rlca_bringup", "sim"
