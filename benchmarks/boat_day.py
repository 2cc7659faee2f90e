"""Needless faults, and memory: the boat's whole stack on simulated time, with 1% of all messages lost.

Each hour is a passage around a square, meeting a ship every 10 minutes. Its link, cruise speed, tide (up to half that
speed), waves and true hull are drawn from the seed. With --one-passage the hours are a single one, for memory.

./run python benchmarks/boat_day.py [--hours N] [--seed N] [--loss SHARE] [--burst N] [--one-passage]
"""

import argparse
import math
import random
import tempfile
import time
from pathlib import Path

import psutil

from rlca.decision.policies.policy import load_policy
from rlca.helm.modes import Mode
from rlca.helm.settings import HelmSettings
from rlca.navigation.mission import Mission
from rlca.navigation.route_file import load_route
from rlca.simulation.rig.boat import Conditions, Rig
from rlca.simulation.rig.rehearsal import Rehearsal
from rlca.simulation.rig.wiring import write_passage
from rlca.simulation.scenario import Current, OwnShip, Scenario, Target, Waypoint
from rlca.vessel.description import load_vessel

LINKS = {"manual": {"throttle": "manual"}, "driver": {"throttle": "ros"}, "mavlink": {"steering": "mavlink+rig"}}
SIDE_S = 600.0


def passage(hours: int, speed_mps: float, tide: Current, chance: random.Random) -> Scenario:
    """A ship crosses the middle of each side at about the time when the boat is there."""
    corners = [speed_mps * SIDE_S * corner for corner in (0, 1j, 1 + 1j, 1)]
    targets, route = [], []
    for side in range(10 * hours):  # More than she can sail in the time.
        start, end, time_s = corners[side % 4], corners[(side + 1) % 4], (side + 0.5) * SIDE_S
        middle, course = (start + end) / 2, chance.uniform(0, math.tau)
        run = 1500 * complex(math.sin(course), math.cos(course))
        track = [(time_s + 400 * way, (middle + way * run).real, (middle + way * run).imag) for way in (-1, 1)]
        targets.append(Target(id=side + 1, track=track, length_m=(7, 25, 60)[side % 3]))
        route.append(Waypoint(east_m=end.real, north_m=end.imag))
    own = OwnShip(east_m=0, north_m=0, heading_deg=0, speed_mps=speed_mps)
    return Scenario(own=own, route=route, targets=targets, current=tide)


def set_out(hours: int, seed: int, loss: float, burst: float) -> tuple[Rehearsal, str]:
    """An engaged boat, and her circumstances in words."""
    chance, vessel, link = random.Random(seed), load_vessel("lanxin"), list(LINKS)[seed % 3]
    speed_mps, waves, coasting = chance.choice((2.5, 2.5, 4.0, 5.6)), chance.random(), chance.uniform(0.7, 3)
    tide = Current(towards_deg=chance.uniform(0, 360), speed_mps=speed_mps * min(chance.uniform(0, 0.7), 0.5))
    hull = vessel.model_copy(update={"speed_lag_s": coasting * vessel.speed_lag_s})
    sea = Conditions(loss, burst, yaw_deg=5 * waves, surge_mps=0.5 * waves, wave_period_s=chance.uniform(3, 9))
    rig = Rig(passage(hours, speed_mps, tide, chance), hull, sensors="realistic", seed=seed, conditions=sea)
    settings = HelmSettings(speed_mps=speed_mps, heartbeat="ros", **LINKS[link])
    with tempfile.TemporaryDirectory() as folder:
        route, area = write_passage(rig, Path(folder))
        mission = Mission(load_route(route), speed_mps, str(area), join=True)
        boat = Rehearsal(rig, load_policy("default"), mission, settings, vessel)
        boat.run(5)
    if refusals := boat.helm.engage(boat.now_s):
        raise SystemExit(f"seed {seed}: {'; '.join(refusals)}")
    return boat, f"seed {seed}, {link}, {speed_mps} m/s, tide {tide.speed_mps:.1f} m/s, yaw {sea.yaw_deg:.0f}°"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hours", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0, help="of the first hour")
    parser.add_argument("--loss", type=float, default=0.01)
    parser.add_argument("--burst", type=float, default=1.0, help="the mean run of lost messages of one kind")
    parser.add_argument("--one-passage", action="store_true")
    args = parser.parse_args()
    engaged_s = alarm_s = faults = 0
    for hour in range(args.hours):
        if hour == 0 or not args.one_passage:
            boat, words = set_out(args.hours if args.one_passage else 1, args.seed + hour, args.loss, args.burst)
        for _ in range(3600):
            if boat.helm.mode is Mode.ENGAGED:
                boat.run(1)
                engaged_s, alarm_s = engaged_s + 1, alarm_s + boat.helm.alarm
                faults += boat.helm.mode is Mode.FAULT
        boat.rig.simulator._tracks[0].clear()  # The simulator's own record of the voyage is no part of the boat.
        cost = f"{psutil.Process().memory_info().rss / 1e6:.0f} MB, {time.process_time():.0f} s of CPU"
        print(f"hour {hour + 1} ({words}): {cost}, {boat.helm.mode}: {boat.helm.reason}", flush=True)
    print(f"{engaged_s / 3600:.1f} hours engaged, {faults} faults, {alarm_s} s of alarm")


if __name__ == "__main__":
    main()
