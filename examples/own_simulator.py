"""A small simulator that drives `rlca cosim`. It imports nothing of RLCA, so yours can be in any language.

./run python examples/own_simulator.py [MORE OPTIONS FOR COSIM]
"""

import json
import math
import subprocess
import sys
import tempfile
from functools import reduce
from operator import xor
from pathlib import Path

LAT, LON, STEP_S, KNOT_MPS = 55.0, 11.0, 0.1, 1852 / 3600


def degrees(place: complex) -> tuple[float, float]:
    """Places are metres north + 1j × metres east, so that a direction's angle is its compass bearing."""
    return LAT + place.real / 111_320, LON + place.imag / 63_990


def nmea(content: str) -> str:
    return f"${content}*{reduce(xor, content.encode()):02X}"


def bearing_deg(vector: complex) -> float:
    return math.degrees(math.atan2(vector.imag, vector.real)) % 360


def fix(time_s: float, place: complex, velocity: complex) -> str:
    lat, lon = (int(angle) * 100 + angle % 1 * 60 for angle in degrees(place))
    clock = f"12{time_s // 60:02.0f}{time_s % 60:05.2f}"
    motion = f"{abs(velocity) / KNOT_MPS:.2f},{bearing_deg(velocity):.1f}"
    return nmea(f"GPRMC,{clock},A,{lat:010.5f},N,{lon:011.5f},E,{motion},150626,,,A")


def sail(stack: "subprocess.Popen[str]") -> None:
    assert stack.stdin and stack.stdout
    place, heading_rad, turn_radps, rudder_deg, speed_mps = 0j, 0.0, 0.0, 0.0, 2.5
    closest_m, mode = math.inf, ""
    for step in range(6000):
        time_s, velocity = step * STEP_S, speed_mps * complex(math.cos(heading_rad), math.sin(heading_rad))
        sight = 900 - 3.0 * time_s - place  # A launch comes straight at the boat.
        lines = [nmea(f"HEHDT,{math.degrees(heading_rad) % 360:.1f},T"), nmea(f"AGRSA,{rudder_deg:.1f},A,,V")]
        if step % 10 == 0:
            echo = f"{abs(sight) / 1852:.4f},{bearing_deg(sight):.1f},T"
            lines += [fix(time_s, place, velocity), nmea(f"RATTM,01,{echo},,,T,,,N,,T,,,A")]
        if step == 50:
            lines.append("ENGAGE")
        print(*lines, f"STEP {time_s:.1f}", sep="\n", file=stack.stdin, flush=True)
        answer = json.loads(stack.stdout.readline() or sys.exit("rlca cosim has ended"))

        if answer["mode"] != mode:
            print(f"{time_s:5.1f} s: {(mode := answer['mode'])}, {answer['reason']}")
        if mode not in ("standby", "engaged"):
            break
        if mode == "engaged":  # The gear turns at 10°/s, and the hull is Nomoto's.
            rudder_deg += max(-10 * STEP_S, min(answer["rudder_deg"] - rudder_deg, 10 * STEP_S))
            speed_mps += (answer["speed_mps"] - speed_mps) * STEP_S / 8
        turn_radps += (0.11 * speed_mps * math.radians(rudder_deg) - turn_radps) * STEP_S
        heading_rad, place = heading_rad + turn_radps * STEP_S, place + velocity * STEP_S
        closest_m = min(closest_m, abs(sight))
    print(f"The launch passed at {closest_m:.0f} m.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        route, area = Path(folder, "route.gpx"), Path(folder, "area.geojson")
        route.write_text('<gpx version="1.1"><rte><rtept lat="{}" lon="{}"/></rte></gpx>'.format(*degrees(800 + 0j)))
        ring = [degrees(corner)[::-1] for corner in (-500 - 900j, -500 + 900j, 1500 + 900j, 1500 - 900j, -500 - 900j)]
        area.write_text(json.dumps({"type": "Polygon", "coordinates": [ring]}))
        options = ["--vessel", "lanxin", "--route", str(route), "--area", str(area), "--speed", "2.5", *sys.argv[1:]]
        command = [sys.executable, "-m", "rlca", "cosim", *options]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
            sail(process)
