"""How long a chart takes to load, at first and from the cache, and how that grows with the number of cells.

./run python benchmarks/charts.py [FOLDER_OF_CELLS]

The growth is measured on copies of those cells, laid side by side. Each load has a process of its own, and its time
and memory are what it adds to the imports. A load includes laying the chart in the boat's frame.
"""

import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import shapely

from rlca.navigation import s57_files
from rlca.navigation.area_file import lay_area
from rlca.navigation.chart_file import load_chart
from rlca.sensing.frame import LocalFrame

BOSTON = Path(__file__).parents[2] / "shared/data/charts/boston"
COPIES = 10
PER_DEGREE = 10**7


def peak_mb() -> float:
    return int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1024


def load(folder: str) -> None:
    import pyogrio  # noqa: F401

    LocalFrame(0, 0)
    before_s, before_mb = time.process_time(), peak_mb()
    chart = load_chart(folder)
    lay_area(None, chart, LocalFrame(chart.origin[0] + 0.01, chart.origin[1] + 0.01))
    print(time.process_time() - before_s, peak_mb() - before_mb, len(chart.sources))


def timed(folder: Path, cache: Path) -> np.ndarray:
    command, environment = [sys.executable, __file__, "--load", folder], os.environ | {"XDG_CACHE_HOME": str(cache)}
    return np.array(subprocess.check_output(command, env=environment).split(), float)


def moved_east(content: bytes, degrees: float) -> bytes:
    moved = bytearray()
    for number, record in enumerate(s57_files._records(content)):
        record = bytearray(record)
        for tag, start, end in s57_files._directory(bytes(record)) if number else ():
            if tag in (b"SG2D", b"SG3D"):
                points = np.frombuffer(record[start : end - 1], "<i4").reshape(-1, 2 + (tag == b"SG3D"))
                points[:, 1] += round(degrees * PER_DEGREE)
                record[start : end - 1] = points.tobytes()
        moved += record
    return bytes(moved)


def tile(source: Path, folder: Path) -> None:
    chart = load_chart(source)
    _, lon = LocalFrame(*chart.origin).to_geodetic(*shapely.get_coordinates(chart.coverage).T)
    for copy in range(COPIES):
        for file in s57_files.find_files(source):
            if file.name != "CATALOG.031":
                content = moved_east(file.read(), copy * round(np.ptp(lon), 4))
                (folder / f"X{copy}{file.name[2:]}").write_bytes(content)


def main() -> None:
    source = Path(sys.argv[1]) if sys.argv[1:] else BOSTON
    if not source.exists():
        print(f"Skipped: no cells at {source}")
        return
    with tempfile.TemporaryDirectory() as scratch:
        (many := Path(scratch, "many")).mkdir()
        tile(source, many)
        costs = []
        for folder in source, many:
            costs.append([timed(folder, Path(scratch, "cache")) for _ in range(2)])
            (first_s, first_mb, cells), (cached_s, cached_mb, _) = costs[-1]
            print(f"{cells:.0f} cells: {first_s:.2f} s of CPU and {first_mb:.0f} MB", end="; ")
            print(f"from the cache {cached_s:.2f} s and {cached_mb:.0f} MB")
        (time_ratio, memory_ratio, _), (cached_ratio, _, _) = np.divide(*costs[::-1])
        print(f"{COPIES} times the cells: {time_ratio:.1f} times the time, {memory_ratio:.1f} times the memory", end="")
        print(f"; from the cache {cached_ratio:.1f} times the time")


if __name__ == "__main__":
    load(sys.argv[2]) if sys.argv[1:2] == ["--load"] else main()
