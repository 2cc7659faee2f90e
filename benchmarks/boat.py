"""The boat graph as it ships, recorder included, against the rig, with a chart and 200 targets.

./run python benchmarks/boat.py [--scenario FILE] [--targets N] [--seconds N] [name:=value …]
"""

import argparse
import contextlib
import math
import os
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import psutil

from rlca.simulation.rig.boat import Fault, Rig, TimedFault
from rlca.simulation.rig.wiring import Wiring
from rlca.simulation.scenario import Scenario, Target
from rlca.simulation.scenarios import load_scenario
from rlca.simulation.waters import with_chart
from rlca.vessel.description import load_vessel


def busy_water(scenario: Scenario, count: int) -> Scenario:
    """A scenario's chart and route, among targets that report every second and close from all round."""
    random, own = np.random.default_rng(0), scenario.own
    targets = [
        Target(
            id=number,
            east_m=own.east_m
            + (range_m := random.uniform(400, 2500)) * math.sin(bearing := random.uniform(0, math.tau)),
            north_m=own.north_m + range_m * math.cos(bearing),
            course_deg=(math.degrees(bearing) + random.uniform(150, 210)) % 360,
            speed_mps=random.uniform(2, 6),
        )
        for number in range(1, count + 1)
    ]
    return scenario.model_copy(update={"targets": targets})


def free_udp() -> str:
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        probe.bind(("127.0.0.1", 0))
        return f"udp://127.0.0.1:{probe.getsockname()[1]}"


def wait(condition: Callable[[], object]) -> float:
    """The seconds until a condition holds."""
    start_s = time.monotonic()
    while not condition():
        if time.monotonic() - start_s > 120:
            sys.exit("gave up after 120 s")
        time.sleep(0.01)
    return time.monotonic() - start_s


def name(process: psutil.Process) -> str:
    words = " ".join(process.cmdline()).split()
    return words[words.index("rlca_ros") + 1] if "rlca_ros" in words else "launcher"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scenario", default="harbour", help="whose chart and route to sail")
    parser.add_argument("--targets", type=int, default=200)
    parser.add_argument("--seconds", type=float, default=40, help="for how long to measure")
    parser.add_argument("arguments", nargs="*", help="more arguments for the graph")
    args = parser.parse_args()
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        # She runs straight on 3° of rudder, so that an order of zero is always the safe one.
        vessel = load_vessel("lanxin").model_copy(update={"rudder_offset_deg": 3})
        scenario = busy_water(with_chart(load_scenario(args.scenario), vessel), args.targets)
        rig = Rig(scenario, vessel, utc_s=time.time())
        wiring = stack.enter_context(contextlib.closing(Wiring(rig, folder, free_udp(), free_udp())))
        orders: list[tuple[float, float, float]] = []  # When it came, when the last heading went, and the angle.
        wiring.on_order = lambda rudder_rad: orders.append((time.monotonic(), wiring.sent_s, rudder_rad))
        ending = threading.Event()
        thread = threading.Thread(target=wiring.run, args=(lambda: True, ending))
        thread.start()
        stack.callback(thread.join)
        stack.callback(ending.set)

        namespace = f"benchmark_{os.getpid()}"
        given = wiring.boat_arguments() | {"vessel": "lanxin", "engage": "true", "out": folder, "namespace": namespace}
        words = [*(f"{key}:={value}" for key, value in given.items()), *args.arguments]
        graph = psutil.Popen([sys.executable, "-m", "rlca_bringup", "boat", *words], stdout=subprocess.DEVNULL)
        stack.callback(graph.wait)
        stack.callback(graph.terminate)
        ready_s = wait(lambda: orders)
        processes = [graph, *graph.children()]
        print(f"start to first order: {ready_s:.1f} s, for {sum(map(cpu_s, processes)):.1f} s of CPU")
        time.sleep(3)
        measure(processes, orders, args.seconds)

        def engage() -> None:
            command = [sys.executable, "-m", "rlca", "helm", "engage", "--namespace", namespace]
            wait(lambda: subprocess.run(command, capture_output=True).returncode == 0)
            time.sleep(1)

        def amidships_after_s(since_s: float) -> float:
            """Until the first of ten orders of exactly zero."""
            wait(lambda: orders[-10][0] > since_s and not any(order[2] for order in orders[-10:]))
            return orders[-10][0] - since_s

        rig.timed_faults.append(TimedFault(Fault.FIX_LOST, 0))
        fixed_s = wiring.sent_s - rig.simulator.time_s % 1
        print(f"last fix to rudder amidships: {amidships_after_s(fixed_s):.2f} s")
        rig.timed_faults.clear()
        engage()
        next(process for process in processes if name(process) == "helm").kill()
        print(f"kill -9 of the helm node to rudder amidships: {amidships_after_s(time.monotonic()):.2f} s")


def cpu_s(process: psutil.Process) -> float:
    return float(sum(process.cpu_times()[:2]))


def measure(processes: list[psutil.Process], orders: list[tuple[float, float, float]], seconds: float) -> None:
    start_s, before = time.monotonic(), [(cpu_s(each), each.memory_info().rss) for each in processes]
    time.sleep(seconds)
    came_s, sent_s, _ = np.transpose([order for order in orders if order[1] > start_s])
    headings_s, firsts = np.unique(sent_s, return_index=True)
    latency_ms = np.percentile(came_s[firsts] - headings_s, (50, 99, 100)) * 1e3
    print("heading in to order out: median {:.1f} ms, p99 {:.1f} ms, most {:.1f} ms".format(*latency_ms))
    print(f"{len(headings_s)} of {seconds * 10:.0f} headings answered; {len(came_s) / seconds:.1f} orders a second")
    rows = {}
    for process, (used_s, resident) in zip(processes, before, strict=True):
        memory, share = process.memory_full_info(), 100 * (cpu_s(process) - used_s) / seconds
        rows[name(process)] = np.array([share, memory.pss / 1e6, memory.rss / 1e6, (memory.rss - resident) / 1e6])
    print(f"{'':10}{'% of a core':>12}{'PSS MB':>12}{'RSS MB':>12}{'growth MB':>12}")
    for label, row in {**rows, "all": sum(rows.values())}.items():
        print(f"{label:10}" + "".join(f"{value:12.1f}" for value in row))
    # RSS counts a shared page once for each process, and PSS shares a library with whatever else runs on this machine.
    maps = [each for process in processes for each in process.memory_maps()]
    libraries: dict[str, int] = {}
    for each in maps:
        libraries[each.path] = max(libraries.get(each.path, 0), each.rss - each.anonymous)
    own = sum(min(each.pss, each.anonymous) for each in maps)
    print(f"memory in all, with each shared page counted once: {(own + sum(libraries.values())) / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
