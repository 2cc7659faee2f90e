"""Fusion, replay and import: `python benchmarks/sensing.py [matching] [targets] [node] [replay] [import] [--full]`.

`--full` adds the runs at ten times the size, and a day's table of 10 million rows (1 GB of temporary disk).
"""

import argparse
import cmath
import importlib.util
import math
import random
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from measuring import RLCA, measure

from rlca.sensing.frame import LocalFrame
from rlca.sensing.fusion import Fusion, FusionSettings
from rlca.sensing.nmea import encode
from rlca.sensing.nmea.log import Log
from rlca.simulation.generate import generate
from rlca.simulation.plane import compass, towards
from rlca.simulation.scenario import Scenario, Target
from rlca.units import KNOT_MPS, NAUTICAL_MILE_M

FRAME, START_S, MMSI = LocalFrame(55, 11), 1781524800, 200_000_000
LONG_LOG = Path(__file__).resolve().parents[2] / "shared/data/nmea/avnav_20130801.nmea"
LISTENING_S = 60


def geodetic(point: complex) -> tuple[float, float]:
    return FRAME.to_geodetic(point.real, point.imag)


def truth(target: Target, time_s: float) -> complex | None:
    if not target.track:
        return complex(target.east_m, target.north_m) + towards(target.course_deg, target.speed_mps) * time_s
    times_s, east_m, north_m = zip(*target.track, strict=True)
    point = complex(*(np.interp(time_s, times_s, axis, np.nan, np.nan) for axis in (east_m, north_m)))
    return None if cmath.isnan(point) else point


def instruments(scenario: Scenario, rng: random.Random) -> Iterator[tuple[float, list[tuple[str, str]], dict]]:
    """Each half second's (sensor, line)s with the `realistic` noise, and where the ships in radar range truly are."""

    def scattered(point: complex, sigma_m: float) -> tuple[float, float]:
        return geodetic(point + complex(rng.gauss(0, sigma_m), rng.gauss(0, sigma_m)))

    own, due_s = scenario.own, [rng.uniform(0, 30) - LISTENING_S for _ in scenario.targets]
    for half in range(-2 * LISTENING_S, 2 * int(min(scenario.direct_time_s, 300))):
        time_s, ships = half / 2, {}
        here = complex(own.east_m, own.north_m) + towards(own.heading_deg, own.speed_mps) * time_s
        lines = [("own", encode.hdt(rng.gauss(own.heading_deg, 0.5)))]
        if half % 2 == 0:
            motion = rng.gauss(own.speed_mps, 0.1), rng.gauss(own.heading_deg, math.degrees(0.1 / own.speed_mps))
            lines.append(("own", encode.rmc(START_S + time_s, *scattered(here, 1.5), *motion)))
        for number, target in enumerate(scenario.targets):
            small = target.length_m < 20
            if half == -2 * LISTENING_S:
                lines += [
                    ("ais", line) for line in encode.vdm_static(MMSI + number, "", target.length_m, class_b=small)
                ]
            point, later = truth(target, time_s), truth(target, time_s + 0.1)
            if point is None or later is None:
                continue
            speed_mps = abs(later - point) * 10
            if time_s >= due_s[number]:
                knots = speed_mps / KNOT_MPS
                due_s[number] = time_s + ((180 if knots < 2 else 30) if small else 6 if knots > 14 else 10)
                if rng.random() > 0.1:
                    motion = max(rng.gauss(speed_mps, 0.1), 0), rng.gauss(compass(later - point), 2)
                    lines.append(
                        ("ais", encode.vdm_position(MMSI + number, *scattered(point, 5), *motion, class_b=small))
                    )
            if abs(point - here) < 3 * NAUTICAL_MILE_M:
                ships[number] = point
                if (half + number) % 5 == 0 and rng.random() > 0.1:
                    sight = abs(rng.gauss(abs(point - here), 5)), rng.gauss(compass(point - here), 1)
                    lines.append(("radar", encode.ttm(number, *sight)))
        yield time_s, lines, ships


def matching(_: bool) -> None:
    """Per ship and second: is she one track that no other ship shares, and how far off is it?"""
    for kind, count in (("mixed", 20), ("turning", 20), ("harbour", 4)):
        single = total = 0
        errors_m: list[list[float]] = []
        for seed, scenario in enumerate(generate(kind, count, 71)):
            fusions = {sensors: Fusion(FusionSettings(origin=(55, 11))) for sensors in ("ais radar", "ais", "radar")}
            for time_s, lines, ships in instruments(scenario, random.Random(seed)):
                found = []
                for sensors, fusion in fusions.items():
                    for sensor, line in lines:
                        if sensor == "own" or sensor in sensors:
                            fusion.consume(line, time_s)
                    if time_s % 1 == 0:
                        found.append(tracks_by_ship(fusion, time_s))
                for number, point in ships.items() if found and time_s >= 0 else ():
                    both, *alone = (tracks.get(number, []) for tracks in found)
                    total += bool(both)
                    single += len(both) == 1 and not both[0][1]
                    if both and all(alone):
                        errors_m.append([max(abs(place - point) for place, _ in each) for each in (both, *alone)])
        rms = "fused {:.1f} m, AIS alone {:.1f} m, radar alone {:.1f} m".format(
            *np.sqrt(np.mean(np.square(errors_m), 0))
        )
        print(f"{kind}: one track in {single / total:.2%} of {total:,} ship-seconds; RMS error {rms}")


def tracks_by_ship(fusion: Fusion, time_s: float) -> dict[int, list[tuple[complex, bool]]]:
    """Each track that holds a ship's reports: its place, and whether it holds another's too."""
    picture = fusion.picture(time_s)
    found: dict[int, list[tuple[complex, bool]]] = {}
    for track_id, east_m, north_m in picture.tracks[["id", "east_m", "north_m"]].tolist():
        mmsi, radar_id, *_ = picture.identities[track_id]
        ships = {None if mmsi is None else mmsi - MMSI, radar_id} - {None}
        for ship in ships:
            found.setdefault(ship, []).append((complex(east_m, north_m), len(ships) > 1))
    return found


def targets(full: bool) -> None:
    """Class A ships reporting every 10 s, a tenth of them on radar every 2.5 s too, and a picture each second."""
    for count in (20, 200, 2000, 20_000)[: 3 + full]:
        rng, fusion, used_s = random.Random(count), Fusion(), 0.0
        reach_m = 500 * math.sqrt(count)
        ships = [
            (towards(rng.uniform(0, 360), reach_m * math.sqrt(n / count) + 50), towards(rng.uniform(0, 360), 5))
            for n in range(count)
        ]
        for time_s in range(40):
            lines = [encode.rmc(START_S + time_s, 55, 11, 0, 0), *[encode.hdt(0), encode.rot(0), encode.rsa(0)] * 10]
            for n, (start, velocity) in enumerate(ships):
                point = start + velocity * time_s
                if (time_s + n) % 10 == 0:
                    lines.append(encode.vdm_position(MMSI + n, *geodetic(point), 5, compass(velocity)))
                if n < count / 10 and (time_s + n) % 5 in (0, 2):
                    lines.append(encode.ttm(n, abs(point), compass(point)))
            before_s = time.process_time()
            for line in lines:
                fusion.consume(line, time_s)
            picture = fusion.picture(time_s)
            used_s += (time.process_time() - before_s) * (time_s >= 20)
        print(f"{count:,} ships, {len(picture.tracks):,} tracks: {used_s / 20:.1%} of a core")


def node(_: bool) -> None:
    """The live ROS node with 2,000 ships on loopback UDP, each reporting every 10 s. Start it with ./run python."""
    if not importlib.util.find_spec("rlca_interfaces"):
        print("node: needs ./run python benchmarks/sensing.py node")
        return
    import psutil

    with socket.socket(type=socket.SOCK_DGRAM) as instruments:
        with socket.socket(type=socket.SOCK_DGRAM) as spare:
            spare.bind(("127.0.0.1", 0))
            where = spare.getsockname()
        words = f"-m rlca_ros fusion --ros-args -p sensors:=realistic -p nmea:=udp://127.0.0.1:{where[1]}".split()
        child = psutil.Popen([sys.executable, *words], stderr=subprocess.DEVNULL)
        try:
            while not any(each.laddr.port == where[1] for each in child.net_connections("udp")):
                time.sleep(0.2)
            start_s = time.monotonic()
            for tenth in range(250):
                time.sleep(max(start_s + tenth / 10 - time.monotonic(), 0))
                if tenth == 100:
                    before_s = sum(child.cpu_times()[:2])
                lines = [encode.hdt(0), encode.rot(0), encode.rsa(0), encode.rmc(int(time.time()), 55, 11, 0, 0)]
                for n in range(tenth % 100, 2000, 100):
                    point = towards(n, 300 + 10 * n + tenth / 2)
                    lines.append(encode.vdm_position(MMSI + n, *geodetic(point), 5, n))
                for line in lines:
                    instruments.sendto(line.encode(), where)
            share = (sum(child.cpu_times()[:2]) - before_s) / (time.monotonic() - start_s - 10)
            print(f"node, 2,000 ships: {share:.1%} of a core, {child.memory_info().rss >> 20} MB")
        finally:
            child.terminate()
            child.wait()


def timed(label: str, *words: object) -> None:
    print(f"{label}: {measure(*RLCA, *words)}")


def replay(full: bool) -> None:
    if not LONG_LOG.exists():
        print(f"replay: needs {LONG_LOG}")
        return
    with tempfile.TemporaryDirectory() as folder:
        timed("3.7 h log", "replay", LONG_LOG)
        timed("3.7 h log with --picture", "replay", LONG_LOG, "--picture", f"{folder}/picture.jsonl")
        if full:
            # The same voyage ten times over, a day apart.
            with Path(folder, "long.nmea").open("w") as file:
                for day in range(10):
                    for time_s, line in Log(LONG_LOG):
                        print(f"{time_s + 86400 * day:.0f} {line}", file=file)
            timed("37 h log", "replay", file.name)


def write_day(path: Path, vessels: int) -> int:
    """A day in MarineCadastre's layout, a row a minute: 40 vessels to each waterway, a quarter of them under way."""
    import polars as pl

    rng, number = np.random.default_rng(0), np.arange(vessels)
    home = 30 + (number // 40 % 30) * 0.5 + 1j * (-120 + number // 1200 * 0.5)
    reach_deg = rng.uniform(0.01, 0.05, vessels) * np.exp(1j * rng.uniform(0, 7, vessels))
    rate = np.where(number % 4 == 0, rng.uniform(3, 8, vessels) / 111e3 / np.abs(reach_deg), 0)
    phase = rng.uniform(0, 7, vessels)
    with path.open("wb") as file:
        for hour in range(24):
            times_s = 3600 * hour + np.arange(0, 3600, 60)[:, None] + number % 60
            turn = rate * times_s + phase
            places = home + 0.01 * np.exp(1j * phase) + reach_deg * (np.sin(turn) + 0.3j * np.cos(turn))
            table = pl.DataFrame({"n": np.tile(number, 60), "t": times_s.ravel() + START_S - 43200}).select(
                MMSI=pl.col("n") + MMSI,
                BaseDateTime=pl.from_epoch("t").dt.strftime("%Y-%m-%dT%H:%M:%S"),
                LAT=places.real.ravel().round(5),
                LON=places.imag.ravel().round(5),
                **{"SOG": 0.0, "COG": -49.6, "Heading": 511, "VesselName": pl.format("VESSEL NUMBER {}", "n")},
                **{"IMO": 1234567, "VesselType": 60, "Status": 0, "Length": pl.col("n") % 40 + 10, "Draft": 2.5},
            )
            table.write_csv(file, include_header=hour == 0)
    return vessels * 1440


def import_(full: bool) -> None:
    for vessels in (700, 7000)[: 1 + full]:
        with tempfile.TemporaryDirectory() as folder:
            rows = write_day(Path(folder, "day.csv"), vessels)
            timed(f"{rows:,} rows", "import", f"{folder}/day.csv", "--out", f"{folder}/out")


if __name__ == "__main__":
    parts = {"matching": matching, "targets": targets, "node": node, "replay": replay, "import": import_}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--full", action="store_true")
    args = parser.parse_args()
    for part in args.parts:
        parts[part](args.full)
