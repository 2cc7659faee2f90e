"""A route at ten times the usual size, and input past each limit, under a cap on memory and time.

python benchmarks/limits.py
"""

import json
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from rlca import documents
from rlca.simulation import scenario as limits

CAP_BYTES, CAP_S = 2**30, 60


def scenario(waypoints: int = 1, targets: int = 0, leg_m: float = 200.0) -> str:
    route = [{"east_m": 50.0 * (leg % 2), "north_m": leg_m * (leg + 1)} for leg in range(waypoints)]
    buoys = [{"id": number + 1, "east_m": 500.0, "north_m": 10.0 * number} for number in range(targets)]
    own = {"east_m": 0, "north_m": 0, "heading_deg": 0, "speed_mps": 5.6}
    return json.dumps({"own": own, "route": route, "targets": buoys})


def cases() -> dict[str, tuple[str, str]]:
    """Each case's file name and content."""
    aliases = "a0: &a0 [1, 1]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 40))
    return {
        "A route of 10 waypoints": ("short.json", scenario(10, 3)),
        "A route of 100 waypoints": ("long.json", scenario(100, 3)),
        "Too many waypoints": ("route.json", scenario(limits.MAX_WAYPOINTS + 1, leg_m=10)),
        "Too many targets": ("targets.json", scenario(targets=limits.MAX_TARGETS + 1)),
        "Too long a voyage": ("voyage.json", scenario(leg_m=5e6)),
        "Too large a file": ("large.yaml", "#" * (documents.MAX_BYTES + 1)),
        "Too many values": ("values.yaml", "- 1\n" * (documents.MAX_VALUES + 1)),
        "YAML nested 100,000 deep": ("deep.yaml", "[" * 100_000 + "]" * 100_000),
        "JSON nested 100,000 deep": ("deep.json", "[" * 100_000 + "]" * 100_000),
        "YAML aliases that double 40 times": ("aliases.yaml", aliases),
    }


def main() -> None:
    print("| `rlca sim` on | Status | Wall, s | Says |\n| --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as folder:
        for number, (label, (name, content)) in enumerate(cases().items()):
            Path(folder, name).write_text(content)
            started_s = time.perf_counter()
            result = subprocess.run(
                [sys.executable, "-m", "rlca", "sim", name, "--out", str(number)],
                cwd=folder,
                capture_output=True,
                text=True,
                timeout=CAP_S,
                preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (CAP_BYTES, CAP_BYTES)),
            )
            print(
                f"| {label} | {result.returncode} | {time.perf_counter() - started_s:.1f} | {result.stderr.strip()} |"
            )


if __name__ == "__main__":
    main()
