"""Start-up times, and the closed loop's speed with and without ROS.

./run python benchmarks/graph.py
"""

import tempfile
from pathlib import Path

from measuring import RLCA, SIM_GRAPH, measure

ROOT = Path(__file__).resolve().parents[1]

# Half an hour among three ships, like one of DNV's situations.
LONG = """
own: {east_m: 0, north_m: 0, heading_deg: 0, speed_mps: 5}
route: [{east_m: 0, north_m: 9000}]
targets:
- {id: 1, east_m: 0, north_m: 9000, course_deg: 180, speed_mps: 5, length_m: 120}
- {id: 2, east_m: 6000, north_m: 6000, course_deg: 270, speed_mps: 5, length_m: 50}
- {id: 3, east_m: 0, north_m: 1500, course_deg: 0, speed_mps: 2, length_m: 30}
"""


def main() -> None:
    print(f"{'':44} {'wall s':>7} {'CPU s':>7} {'× real time, start-up included':>31}")
    for label, command in ("./run true", [str(ROOT / "run"), "true"]), ("rlca --help", [*RLCA, "--help"]):
        print("{:44} {:7.2f} {:7.2f}".format(label, *min(measure(*command) for _ in range(5))))
    with tempfile.TemporaryDirectory() as out:
        Path(out, "half_hour.yaml").write_text(LONG)
        for scenario in "three_ships", f"{out}/half_hour.yaml":
            arguments = [f"scenario:={scenario}", f"out:={out}"]
            ways = {
                "rlca sim": [*RLCA, "sim", scenario, "--out", out],
                "graph, one process": [*SIM_GRAPH, *arguments],
                "graph, a process a node": [*SIM_GRAPH, "--separate", *arguments],
            }
            tracks = set()
            for way, command in ways.items():
                wall_s, cpu_s, _ = measure(*command)
                tracks.add(track := Path(out, "own.csv").read_text())
                sailed_s = float(track.splitlines()[-1].split(",")[0])
                label = f"{Path(scenario).stem} ({sailed_s:.0f} s): {way}"
                print(f"{label:44} {wall_s:7.2f} {cpu_s:7.2f} {sailed_s / wall_s:31.0f}", flush=True)
            assert len(tracks) == 1, "the tracks differ"


if __name__ == "__main__":
    main()
