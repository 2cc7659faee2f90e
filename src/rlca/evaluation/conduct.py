"""Measuring what the boat did during one encounter. Each time is that of the first occasion, and infinite if none."""

import math

from rlca.compiled import kernel
from rlca.evaluation.encounters import SAMPLES_A_MOMENT, route_heading_deg
from rlca.evaluation.sampling import SAMPLE_S, approach, motion, square
from rlca.state import Floats, Record, Records

_CRAB_SAMPLES = round(5.0 / SAMPLE_S)


@kernel
def _span(samples: Records, encounter: Record) -> tuple[int, int]:
    return round(encounter.from_s / SAMPLE_S), round(min(encounter.to_s / SAMPLE_S, len(samples)))


@kernel
def alterations(
    samples: Records, moments: Records, legs: Records, encounter: Record, terms: Record
) -> tuple[float, float, float]:
    """When she changed course or speed at all, turned to port, and turned to starboard.

    A turn is to one side of both her opening heading and her route, so that coming back to the route is none.
    """
    change_s = port_s = starboard_s = math.inf
    low_deg, high_deg = min(encounter.heading_deg, encounter.first_deg), max(encounter.heading_deg, encounter.first_deg)
    for index in range(*_span(samples, encounter)):
        now = samples[index]
        turned_deg = now.heading_deg - min(max(now.heading_deg, low_deg), high_deg)
        if abs(turned_deg) > terms.holding_turn_deg or 1 - now.speed_mps / encounter.speed_mps > terms.holding_slowing:
            change_s = min(change_s, now.time_s)
        if abs(turned_deg) > terms.port_turn_deg and now.time_s < (port_s if turned_deg < 0 else starboard_s):
            leg = legs[moments[index // SAMPLES_A_MOMENT].leg]
            # Across a current, the route's heading changes with her speed, and she takes a moment to follow it.
            lately_mps = samples[max(index - _CRAB_SAMPLES, 0)].speed_mps
            route_deg = route_heading_deg(now, leg, now.speed_mps), route_heading_deg(now, leg, lately_mps)
            if turned_deg < 0 and now.heading_deg < min(route_deg) - terms.port_turn_deg:
                port_s = now.time_s
            elif turned_deg > 0 and now.heading_deg > max(route_deg) + terms.port_turn_deg:
                starboard_s = now.time_s
    return change_s, port_s, starboard_s


@kernel
def passing(
    samples: Records, fixes: Floats, safe_m: float, encounter: Record, act_by_s: float, terms: Record
) -> tuple[float, float, bool, float]:
    """For how long an action was shown by `act_by_s`; when they were closest, and whether the ship was then to port;
    and when the boat crossed ahead of her."""
    shown, least_square, closest_s, to_port, crossed_s = 0, math.inf, math.inf, False, math.inf
    row, side = 0, math.nan
    for index in range(*_span(samples, encounter)):
        now = samples[index]
        row, position, velocity = motion(fixes, row, now.time_s)
        offset = position - now.position
        if square(offset) < least_square:
            least_square, closest_s, to_port = square(offset), now.time_s, (offset * now.ahead.conjugate()).imag > 0
        is_apparent = abs(now.heading_deg - encounter.heading_deg) >= terms.apparent_turn_deg
        is_apparent |= 1 - now.speed_mps / encounter.speed_mps >= terms.apparent_slowing
        if is_apparent and now.time_s <= act_by_s:
            dcpa_m, tcpa_s = approach(offset, velocity - now.ahead * now.speed_mps - now.drift)
            shown += (dcpa_m**2 if tcpa_s > 0 else square(offset)) >= safe_m**2
        from_her_bridge = -offset * velocity.conjugate()
        has_crossed = side * from_her_bridge.imag <= 0 and side != from_her_bridge.imag
        if has_crossed and 0 < from_her_bridge.real < terms.ahead_distances * safe_m * abs(velocity):
            crossed_s = min(crossed_s, now.time_s)
        side = from_her_bridge.imag
    return shown * SAMPLE_S, closest_s, to_port, crossed_s


@kernel
def interruptions(moments: Records, encounter: Record) -> tuple[float, float]:
    """When another target pressed her, and when she was free to stop standing on."""
    pressed_s = free_s = math.inf
    for second in range(round(encounter.from_s), round(min(encounter.to_s, len(moments)))):
        pressed_s = min(pressed_s, second) if moments[second].pressed else pressed_s
        free_s = min(free_s, second) if moments[second].free else free_s
    return pressed_s, free_s
