"""Record a short and a ten times longer run, then time their replay: ./run python benchmarks/recording.py"""

import tempfile
from pathlib import Path

from measuring import RLCA, SIM_GRAPH, measure

from rlca.simulation.scenario import Scenario
from rlca.simulation.scenarios import save_scenario

SPEED_MPS = 5.6
TARGETS = 20


def convoy(minutes: int) -> Scenario:
    """Ships that keep station on both sides of the boat, so that all stay in the picture."""
    places = [((-1) ** number * (300 + 40 * number), 60 * number) for number in range(TARGETS)]
    return Scenario.model_validate(
        {
            "own": {"east_m": 0, "north_m": 0, "heading_deg": 0, "speed_mps": SPEED_MPS},
            "route": [{"east_m": 0, "north_m": 60 * minutes * SPEED_MPS}],
            "targets": [
                {"id": number, "east_m": east_m, "north_m": north_m, "speed_mps": SPEED_MPS}
                for number, (east_m, north_m) in enumerate(places, 1)
            ],
        }
    )


def main() -> None:
    for minutes in (2, 20):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            save_scenario(convoy(minutes), folder / "convoy.yaml")
            arguments = [f"scenario:={folder / 'convoy.yaml'}", f"out:={folder}", "sensors:=realistic", "record:=true"]
            recorded = measure(*SIM_GRAPH, *arguments)
            size_mb = sum(file.stat().st_size for file in (folder / "bag").iterdir()) / 1e6
            replayed = measure(*RLCA, "replay", folder / "bag", "--check", "--out", folder)
            print(f"{minutes} min, {TARGETS} targets: sailed and recorded in {recorded}, a bag of {size_mb:.1f} MB")
            print(f"    replayed with no difference, and reported, in {replayed}")


if __name__ == "__main__":
    main()
