"""How much faster than real time `rlca cosim` answers, in lock-step over pipes, among 10 targets.

A passage is sailed once in this process. The command is then timed on the same lines, and must give the same answers.

./run python benchmarks/cosim.py [--sensors ideal] [--minutes N]
"""

import argparse
import json
import math
import random
import subprocess
import tempfile
import time
from pathlib import Path

import psutil
from measuring import RLCA

from rlca.decision.policies.policy import load_policy
from rlca.decision.settings import StackSettings
from rlca.helm.cosim import Cosim
from rlca.helm.settings import BOAT_SAFE_DISTANCE_M
from rlca.navigation.mission import Mission
from rlca.navigation.route_file import load_route
from rlca.simulation.rig.boat import Rig
from rlca.simulation.rig.wiring import write_passage
from rlca.simulation.scenario import OwnShip, Scenario, Target, Waypoint
from rlca.vessel.description import load_vessel

SPEED_MPS, TARGETS = 2.5, 10


def passage(seconds: int) -> Scenario:
    """Each target crosses the route at about the time when the boat is there."""
    chance, targets = random.Random(0), []
    for number in range(1, TARGETS + 1):
        time_s, course, speed_mps = number * seconds / TARGETS, chance.uniform(0, math.tau), chance.uniform(1, 3)
        east_m, north_m = (-speed_mps * time_s * part(course) for part in (math.sin, math.cos))
        place = {"east_m": east_m, "north_m": north_m + SPEED_MPS * time_s}
        targets.append(Target(id=number, **place, course_deg=math.degrees(course), speed_mps=speed_mps))
    own = OwnShip(east_m=0, north_m=0, heading_deg=0, speed_mps=SPEED_MPS)
    return Scenario(own=own, route=[Waypoint(east_m=0, north_m=1.1 * SPEED_MPS * seconds)], targets=targets)


def sail(rig: Rig, route: Path, area: Path, seconds: int) -> list[tuple[list[str], str]]:
    """The lines of each step, and its answer."""
    settings = StackSettings(rig.vessel, load_policy("default"), True, True, "realistic", BOAT_SAFE_DISTANCE_M)
    cosim, steps = Cosim(settings, Mission(load_route(route), SPEED_MPS, str(area), join=True)), []
    for step in range(10 * seconds):
        lines = [*rig.step(), *["ENGAGE"] * (step == 0), f"STEP {step / 10}"]
        steps.append((lines, "".join(filter(None, map(cosim.take, lines)))))
        if (answer := json.loads(steps[-1][1]))["rudder_deg"] is not None:
            rig.order(math.radians(answer["rudder_deg"]), answer["speed_mps"])
    return steps


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sensors", choices=("ideal", "realistic"), default="realistic")
    parser.add_argument("--minutes", type=int, default=20)
    args = parser.parse_args()
    seconds = 60 * args.minutes
    rig = Rig(passage(seconds), load_vessel("lanxin"), sensors=args.sensors)
    with tempfile.TemporaryDirectory() as folder:
        route, area = write_passage(rig, Path(folder))
        steps, started_s = sail(rig, route, area, seconds), time.perf_counter()
        command = [*RLCA, "cosim", "--vessel=lanxin", f"--route={route}", f"--area={area}"]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
            assert process.stdin and process.stdout
            differences, cpu_s = 0, []
            for step, (lines, answer) in enumerate(steps, 1):
                process.stdin.write("\n".join(lines) + "\n")
                process.stdin.flush()
                differences += process.stdout.readline() != answer + "\n"
                if step in (100, len(steps)):
                    cpu_s.append(sum(psutil.Process(process.pid).cpu_times()[:2]))
    wall_s, engaged = time.perf_counter() - started_s, sum('"engaged"' in answer for _, answer in steps)
    print(f"{sum(len(lines) for lines, _ in steps) / seconds:.0f} lines a second, {engaged / len(steps):.0%} engaged")
    print(f"First 10 s: {cpu_s[0]:.1f} s of CPU. Then {(seconds - 10) / (cpu_s[1] - cpu_s[0]):.0f} times real time")
    print(f"In all: {seconds / cpu_s[1]:.0f} times real time by CPU, {seconds / wall_s:.0f} by the clock")
    print(f"{differences} of {len(steps)} answers differ")


if __name__ == "__main__":
    main()
