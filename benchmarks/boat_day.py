"""Memory over a simulated day: fusion, risk, decision and helm in one process, engaged, meeting a ship every 10 min.

./run python benchmarks/boat_day.py [--hours N]
"""

import argparse
import math
import tempfile
import time
from pathlib import Path

import psutil

from rlca.decision.policy import load_policy
from rlca.helm.planner import Orders, Planner
from rlca.helm.settings import HelmSettings
from rlca.rig.boat import Rig
from rlca.rig.rehearsal import Rehearsal
from rlca.rig.wiring import write_passage
from rlca.sensing.routes import load_route
from rlca.simulation.scenario import OwnShip, Scenario, Target, Waypoint
from rlca.vessel.description import load_vessel

SPEED_MPS = 2.5


def passage(hours: int) -> Scenario:
    targets = []
    for number in range(1, 6 * hours + 1):
        time_s, course = 600.0 * number, 2.4 * number
        run = 1500 * math.sin(course), 1500 * math.cos(course)
        track = [(time_s + 400 * side, side * run[0], SPEED_MPS * time_s + side * run[1]) for side in (-1, 1)]
        targets.append(Target(id=number, track=track, length_m=(7, 25, 60)[number % 3]))
    own = OwnShip(east_m=0, north_m=0, heading_deg=0, speed_mps=SPEED_MPS)
    return Scenario(own=own, route=[Waypoint(east_m=0, north_m=SPEED_MPS * 3700 * hours)], targets=targets)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hours", type=int, default=24)
    hours, vessel = parser.parse_args().hours, load_vessel("lanxin")
    rig = Rig(passage(hours), vessel, sensors="realistic")
    with tempfile.TemporaryDirectory() as folder:
        route, area = write_passage(rig, Path(folder))
        orders = Orders(load_policy("default"), vessel, SPEED_MPS, load_route(route), str(area), throttle=False)
        boat = Rehearsal(rig, Planner(orders.checked()), HelmSettings(throttle="manual", speed_mps=SPEED_MPS))
        boat.run(5)
    if refusals := boat.helm.engage(boat.now_s):
        raise SystemExit("; ".join(refusals))
    for hour in range(1, hours + 1):
        boat.run(3600)
        rig.simulator._tracks[0].clear()  # The simulator's own record of the voyage is no part of the boat.
        resident_mb, helm = psutil.Process().memory_info().rss / 1e6, boat.helm
        print(f"hour {hour:2}: {resident_mb:.1f} MB, {time.process_time():.0f} s of CPU, {helm.mode}: {helm.reason}")


if __name__ == "__main__":
    main()
