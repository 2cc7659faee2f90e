"""The prediction of targets' paths against real AIS tracks, beside constant velocity. Nothing was fitted to them.

    python benchmarks/prediction.py [LOG…]

A log goes through fusion and the risk stage. Each vessel under way is predicted at a fresh report, and the prediction
is compared with the first report that comes a minute later.
"""

import argparse
import cmath
import math
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np

from rlca.history.shadow import pictures
from rlca.risk.assessor import Assessor
from rlca.risk.prediction import PATHS, SPREAD, predict
from rlca.sensing.fusion import Fusion
from rlca.sensing.nmea.log import Log
from rlca.state import OWN, blank
from rlca.wording import table

LOGS = [Path(__file__).resolve().parents[2] / f"shared/data/nmea/avnav_{day}.nmea" for day in (20160815, 20130801)]
AHEAD_S, SLACK_S, EVERY_S, LEAST_MPS = 60.0, 15.0, 20.0, 1.0
TURN_RAD = math.radians(12.0)
STEADY_SIGMA = 0.03  # Of the distance run, about a path that does not turn.


class Report(NamedTuple):
    time_s: float
    place: complex
    velocity: complex
    paths: np.void


def reports(path: Path) -> list[list[Report]]:
    """Each track at the moments when she has just been heard."""
    found, assessor = defaultdict(list), Assessor()
    for picture in pictures(Log(path), Fusion()):
        encounters = assessor.assess(blank(OWN, time_s=picture.time_s), picture.tracks)
        for row in np.flatnonzero(picture.reported["age_s"] < 1.0):
            track, paths = picture.tracks[row], blank(PATHS)
            predict(paths, encounters[row], track, picture.time_s)
            motion = complex(track["east_m"], track["north_m"]), complex(track["v_east_mps"], track["v_north_mps"])
            found[track["id"]].append(Report(picture.time_s, *motion, paths))
    return list(found.values())


def compare(then: Report, now: Report) -> tuple[float, ...]:
    """Two errors, two log densities, the chance given to a turn, and whether she turned."""
    paths, span_s, run = then.paths, now.time_s - then.time_s, now.place - then.place
    likely = complex(paths["v_east_mps"], paths["v_north_mps"])
    after_s = np.maximum(span_s - paths["turn_s"], 0.0)
    ends = likely * (span_s - after_s) + (paths["turned_east_mps"] + 1j * paths["turned_north_mps"]) * after_s
    steady_m = 5.0 + STEADY_SIGMA * abs(likely) * span_s
    spreads_m = steady_m + (after_s > 0) * 0.5 * (paths["spread_m"] + SPREAD * abs(likely) * after_s)
    mixture = paths["weight"] * density(abs(run - likely * span_s), steady_m)
    mixture += paths["turn_weight"] @ density(np.abs(run - ends), spreads_m)
    errors_m = abs(run - then.velocity * span_s), abs(run - likely * span_s)
    turned = abs(cmath.phase(now.velocity * likely.conjugate())) > TURN_RAD
    chance = paths["turn_weight"][after_s > 0].sum()
    return *errors_m, math.log(density(errors_m[0], steady_m)), math.log(mixture), chance, turned


def density(error_m: np.ndarray | float, sigma_m: np.ndarray | float) -> np.ndarray:
    """Student's t in the plane, with 4 degrees of freedom, so that one wild report does not decide the mean."""
    return (1 + (error_m / sigma_m) ** 2 / 4) ** -3 / (math.tau * sigma_m**2)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("logs", nargs="*", type=Path, default=LOGS)
    rows = []
    for track in (track for path in parser.parse_args().logs for track in reports(path)):
        times_s, last_s = [report.time_s for report in track], -math.inf
        for then, later in zip(track, np.searchsorted(times_s, np.add(times_s, AHEAD_S)), strict=True):
            is_due = then.time_s >= last_s + EVERY_S and abs(then.velocity) > LEAST_MPS
            if is_due and later < len(track) and times_s[later] < then.time_s + AHEAD_S + SLACK_S:
                rows.append(compare(then, track[later]))
                last_s = then.time_s
    *figures, chance, turned = np.array(rows).T
    lines = [[f"{len(rows):,} predictions", "Mean error, m", "95th percentile, m", "Mean log density"]]
    for name, error, logs in zip(("Constant velocity", "Paths"), figures[:2], figures[2:], strict=True):
        lines.append([name, f"{error.mean():.1f}", f"{np.percentile(error, 95):.0f}", f"{logs.mean():.2f}"])
    print(table(lines, "<>>>"), end="\n\n")
    lines, bins = (
        [["Chance given to a turn", "Turned by over 12°", "Predictions"]],
        np.digitize(chance, (0.05, 0.1, 0.2, 0.4)),
    )
    for within in (bins == each for each in np.unique(bins)):
        lines.append([f"{chance[within].mean():.0%}", f"{turned[within].mean():.0%}", f"{within.sum():,}"])
    print(table(lines, ">>>"))


if __name__ == "__main__":
    main()
