"""The kernels of scoring: samples of the boat's track, and how she passes each ship.

Vectors are complex numbers, east real and north imaginary, so `a * b.conjugate()` holds the parts of `a` along `b`
(real) and to port of it (imaginary).
"""

import math

from rlca.compiled import kernel
from rlca.evaluation import reading
from rlca.state import Floats, Record, Records, layout

SAMPLE_S = 0.2

SAMPLE = layout("time_s speed_mps", position="c16", ahead="c16", apparent="?")
"""The boat at one moment. `ahead` is the unit vector of her heading."""

PASSING = layout(
    "safe_distance_m act_by_s closest_m closest_s close_quarters_s shown_s",
    position="c16",
    to_port="?",
    crossed_ahead="?",
)
"""One ship's passing. The first two fields are given; `position` and `to_port` are hers at the closest point."""


@kernel
def _turn_deg(from_deg: float, to_deg: float) -> float:
    return (to_deg - from_deg + 180.0) % 360.0 - 180.0


@kernel
def sample(track: Floats, cruise_mps: float, goal: complex, samples: Records) -> tuple[float, float]:
    """Fill `samples` from the rows of a track. Gives the times of the first port turn and the first change at all."""
    port_turn_s = change_s = math.inf
    row, turned_by_row_deg = 0, 0.0
    for index in range(len(samples)):
        time_s = min(index * SAMPLE_S, track[-1, 0])
        while row + 2 < len(track) and track[row + 1, 0] <= time_s:
            turned_by_row_deg += _turn_deg(track[row, 3], track[row + 1, 3])
            row += 1
        before, after = track[row], track[min(row + 1, len(track) - 1)]
        part = (time_s - before[0]) / max(after[0] - before[0], 1e-9)
        turned_deg = turned_by_row_deg + part * _turn_deg(before[3], after[3])
        heading_deg = track[0, 3] + turned_deg

        now = samples[index]
        now["time_s"] = time_s
        now["position"] = complex(before[1] + part * (after[1] - before[1]), before[2] + part * (after[2] - before[2]))
        now["ahead"] = complex(math.sin(math.radians(heading_deg)), math.cos(math.radians(heading_deg)))
        now["speed_mps"] = before[4] + part * (after[4] - before[4])
        slowing = 1.0 - now["speed_mps"] / cruise_mps
        now["apparent"] = abs(turned_deg) >= reading.APPARENT_TURN_DEG or slowing >= reading.APPARENT_SLOWING
        if abs(turned_deg) > reading.HOLDING_TURN_DEG or slowing > reading.HOLDING_SLOWING:
            change_s = min(change_s, time_s)
        if turned_deg < -reading.PORT_TURN_DEG and time_s < port_turn_s:
            to_goal = goal - now["position"]
            if _turn_deg(math.degrees(math.atan2(to_goal.real, to_goal.imag)), heading_deg) < -reading.PORT_TURN_DEG:
                port_turn_s = time_s
    return port_turn_s, change_s


@kernel
def _square(vector: complex) -> float:
    return vector.real * vector.real + vector.imag * vector.imag


@kernel
def watch(samples: Records, fixes: Floats, passing: Record) -> None:
    """Fill in `passing` for a ship that runs straight between `fixes` (time, east, north) and is absent otherwise."""
    safe_m = passing["safe_distance_m"]
    least_square = close_quarters_s = math.inf
    shown, side = 0, math.nan
    leg, start, velocity, forward = -1, 0j, 0j, 0j
    for now in samples:
        time_s = now["time_s"]
        if not fixes[0, 0] <= time_s <= fixes[-1, 0]:
            continue
        while leg < 0 or (leg + 2 < len(fixes) and fixes[leg + 1, 0] <= time_s):
            leg += 1
            end = fixes[min(leg + 1, len(fixes) - 1)]
            start = complex(fixes[leg, 1], fixes[leg, 2])
            velocity = (complex(end[1], end[2]) - start) / max(end[0] - fixes[leg, 0], 1e-9)
            forward = velocity / max(abs(velocity), 1e-9)
        position = start + velocity * (time_s - fixes[leg, 0])
        offset = position - now["position"]
        square = _square(offset)
        if square < least_square:
            least_square = square
            passing["closest_s"], passing["position"] = time_s, position
            passing["to_port"] = (offset * now["ahead"].conjugate()).imag > 0
        if square < (reading.CLOSE_QUARTERS_DISTANCES * safe_m) ** 2:
            close_quarters_s = min(close_quarters_s, time_s)
        if now["apparent"] and time_s <= passing["act_by_s"]:
            closing = velocity - now["ahead"] * now["speed_mps"]
            wait_s = max(0.0, -(offset * closing.conjugate()).real / max(_square(closing), 1e-9))
            shown += _square(offset + closing * wait_s) >= safe_m**2
        from_her_bridge = -offset * forward.conjugate()
        if side * from_her_bridge.imag <= 0 and side != from_her_bridge.imag:
            passing["crossed_ahead"] |= 0 < from_her_bridge.real < reading.AHEAD_DISTANCES * safe_m
        side = from_her_bridge.imag
    passing["closest_m"], passing["close_quarters_s"] = math.sqrt(least_square), close_quarters_s
    passing["shown_s"] = shown * SAMPLE_S
