"""The time and memory of `rlca eval` as a user runs it, on a small and a tenfold suite, drawn and read from files.

python benchmarks/evaluation.py [--encounters 10000]
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from rlca.simulation.generate import generate
from rlca.simulation.scenarios import save_scenario


def measure(*words: object) -> tuple[float, float, float]:
    """Wall seconds, CPU seconds with the workers', and the largest process's peak memory in MB."""
    started_s = time.perf_counter()
    process = subprocess.Popen([sys.executable, "-m", "rlca", "eval", *map(str, words)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"rlca eval {' '.join(map(str, words))} failed")
    return time.perf_counter() - started_s, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--encounters", type=int, default=10_000)
    many = parser.parse_args().encounters
    measure("head_on")  # Compiles the kernels if need be.
    print("| Evaluation | Wall, s | CPU, s | Largest process, MB |\n| --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as folder:
        for scenario in generate("mixed", many, seed=1, for_testing=True):
            save_scenario(scenario, Path(folder, f"{scenario.name}.yaml"))
        trials: dict[str, list[object]] = {
            "One scenario": ["head_on"],
            f"{many // 10:,} mixed": [f"mixed:{many // 10}"],
            f"{many:,} mixed": [f"mixed:{many}"],
            f"{many:,} mixed from files, writing tracks": [folder, "--tracks", Path(folder, "tracks")],
        }
        for label, words in trials.items():
            print("| {} | {:.1f} | {:.1f} | {:.0f} |".format(label, *measure(*words)), flush=True)


if __name__ == "__main__":
    main()
