"""Every benchmark, one after another, or those named. Keep the machine otherwise idle.

./run setup test && ./run python benchmarks/all.py [NAME …]
"""

import argparse
import subprocess
import sys
import time
from pathlib import Path

BENCHMARKS = {
    # These go by the clock.
    "graph": [],
    "boat": [],
    "cosim": [],
    "evaluation": [],
    "recording": [],
    "reports": ["--long"],
    "limits": [],
    "sensing": ["--full"],
    # These count CPU time or outcomes.
    "peers": ["speed"],
    "charts": [],
    "thresholds": [],
    "prediction": [],
    "missions": ["--nmea", "2"],
    "clutter": ["--runs", "6"],
    "rough_sea": ["--count", "50"],
    "agreement": ["50"],
    "boat_day": ["--hours", "20"],
    "commissioning": [],
    "training": [],
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(BENCHMARKS))
    names, failed = parser.parse_args().names or list(BENCHMARKS), []
    if unknown := [name for name in names if name not in BENCHMARKS]:
        parser.error(f"no such benchmark: {', '.join(unknown)}")
    for name in names:
        print(f"\n## {name}\n", flush=True)
        started_s = time.perf_counter()
        if subprocess.call([sys.executable, Path(__file__).with_name(f"{name}.py"), *BENCHMARKS[name]]):
            failed.append(name)
        print(f"({time.perf_counter() - started_s:.0f} s)", flush=True)
    sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main()
