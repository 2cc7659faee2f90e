"""The time and memory of `rlca eval` as a user runs it, on a small and a tenfold suite, drawn and read from files.

python benchmarks/evaluation.py [--encounters 10000]
"""

import argparse
import tempfile
from pathlib import Path

from measuring import RLCA, measure

from rlca.simulation.generate import generate
from rlca.simulation.scenarios import save_scenario


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--encounters", type=int, default=10_000)
    many = parser.parse_args().encounters
    measure(*RLCA, "eval", "head_on")  # Compiles the kernels if need be.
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
            print("| {} | {:.1f} | {:.1f} | {:.0f} |".format(label, *measure(*RLCA, "eval", *words)), flush=True)


if __name__ == "__main__":
    main()
