"""Time a report of a small and a large run, and scrubbing through it in Chromium: python benchmarks/reports.py"""

import argparse
import math
import shutil
import statistics
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from rlca.assessment.logbook import Logbook
from rlca.assessment.report import write_report
from rlca.risk.assessor import Assessor
from rlca.state import OWN, TRACK, blank

# Reading a pixel back makes the browser finish drawing, so that a frame's whole cost is timed.
SCRUB = """() => Array.from({ length: 100 }, (_, step) => {
  const start = performance.now();
  report.seek((step * 0.37 % 1) * report.recording.duration);
  report.chart.pen.getImageData(0, 0, 1, 1);
  document.body.offsetHeight;
  return performance.now() - start;
})"""


def pictures(seconds: int, count: int) -> Iterator[tuple[Any, ...]]:
    """Noisy ships on circles that all stay near the boat, so that no sighting is thinned away."""
    random, assessor = np.random.default_rng(0), Assessor()
    centres = random.uniform(-1000, 1000, count) + 1j * random.uniform(-1000, 1000, count)
    radii = random.uniform(300, 900, count) * np.exp(1j * random.uniform(0, math.tau, count))
    rates = random.uniform(-6, 6, count) / np.abs(radii)
    for second in range(seconds):
        here = 500 * np.exp(1j * second / 100)
        velocity = 1j * here / 100
        own = blank(OWN, time_s=second, east_m=here.real, north_m=here.imag, yaw_rad=np.angle(velocity))
        own["v_east_mps"], own["v_north_mps"] = velocity.real, velocity.imag
        arms, noise = radii * np.exp(1j * rates * second), random.normal(size=(2, count, 2)) @ np.array([1, 1j])
        places, velocities = centres + arms + noise[0], 1j * rates * arms + 0.1 * noise[1]
        tracks = np.zeros(count, TRACK)
        tracks["id"], tracks["length_m"] = np.arange(count) + 1, 12
        tracks["east_m"], tracks["north_m"] = places.real, places.imag
        tracks["v_east_mps"], tracks["v_north_mps"] = velocities.real, velocities.imag
        yield own, tracks, assessor.assess(own, tracks)


def in_browser(page_file: Path) -> str:
    if not (program := shutil.which("chromium")):
        return "no chromium on PATH"
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        switches = ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND"]
        page = playwright.chromium.launch(executable_path=program, args=switches).new_page()
        page.set_viewport_size({"width": 1366, "height": 768})
        tools = page.context.new_cdp_session(page)
        tools.send("Performance.enable", {"timeDomain": "threadTicks"})

        def cpu_s() -> float:
            metrics = tools.send("Performance.getMetrics")["metrics"]
            return float(next(each["value"] for each in metrics if each["name"] == "TaskDuration"))

        start = time.perf_counter()
        page.goto(page_file.as_uri())
        page.wait_for_function("() => window.report")
        opened_s, opened_cpu_s = time.perf_counter() - start, cpu_s()
        steps_ms = page.evaluate(SCRUB)
        step_cpu_ms = 1000 * (cpu_s() - opened_cpu_s) / len(steps_ms)
    scrub = f"a scrub step takes {statistics.median(steps_ms):.0f} ms ({step_cpu_ms:.0f} ms of CPU)"
    return f"opens in {opened_s:.1f} s ({opened_cpu_s:.1f} s of CPU); {scrub}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--long", action="store_true", help="also ten hours with 100 targets")
    runs = [(300, 3), (3600, 100), *[(36_000, 100)] * parser.parse_args().long]
    for seconds, count in runs:
        book, wall_s, cpu_s = Logbook("benchmark"), 0.0, 0.0
        with tempfile.TemporaryDirectory() as folder:
            for picture in [*pictures(seconds, count), None]:
                wall_s, cpu_s = wall_s - time.perf_counter(), cpu_s - time.process_time()
                if picture:
                    book.add(*picture)
                else:
                    page_file = write_report(book, Path(folder, "report.html"))
                wall_s, cpu_s = wall_s + time.perf_counter(), cpu_s + time.process_time()
            written = f"{wall_s:.2f} s ({cpu_s:.2f} s of CPU), {page_file.stat().st_size / 1e6:.1f} MB"
            print(f"{seconds // 60} min, {count} targets: {written}; {in_browser(page_file)}")


if __name__ == "__main__":
    main()
