"""Finding when a duty arises, and when it ends.

It arises from a real and steady risk of collision, with time to meet it, while the boat follows her route. It is cut
short if the target alters, or the route turns, before they have passed.
"""

import math
from enum import IntEnum

from rlca.compiled import kernel
from rlca.evaluation.reading import UNDER_WAY_MPS, Reading, role_of
from rlca.evaluation.sampling import SAMPLE_S, approach, compass_deg, motion, square, turn_deg, unit
from rlca.state import Floats, Record, Records, Role, layout

TERMS = layout(" ".join(Reading._fields), in_fog="?", is_fixed="?")
"""A reading, as kernels take it. With `is_fixed`, the geometry at time 0 fixes the duties for the whole run."""

LEG = layout("from_s speed_mps course_deg beyond_m", goal="c16")
"""What the boat steers for from `from_s` on. The route runs straight on for `beyond_m` past the goal."""

MOMENT = layout("wanted_deg straight_s", wanted="c16", leg="i8", settled="?", pressed="?", free="?")
"""Each second: the heading and velocity that follow the route, and the time to its next turn. `pressed`: a target
with no duty towards it may make the boat act. `free`: something frees her from standing on."""
SAMPLES_A_MOMENT = round(1 / SAMPLE_S)

ENCOUNTER = layout(
    "from_s to_s cut_s tcpa_s action_s bearing_deg heading_deg first_deg speed_mps",
    position="c16",
    velocity="c16",
    leg="i8",
    role="i8",
)
"""One risk of collision, and the boat as it arose. `cut_s` is infinite if it ran to its end. `heading_deg` is the
heading that she was to hold, and `first_deg` the one that she had: at time 0 she has yet to allow for the current."""

TURN_DEG = 5.0
"""Legs that differ by less are one straight run."""
_OPENING_DISTANCES = 0.8  # Short of the 1 that cuts a duty, so that a marginal risk does not come and go.
_FARTHEST_M = 11_000.0
_STEADY_SHARE, _STEADY_MPS = 0.18, 0.3  # About 10° of course.
_START_DEG = 30.0
_PRESSING_DISTANCES, _PRESSING_ACTIONS = 2.0, 2.0
_REAL_RISK_S = 5


class Unjudged(IntEnum):
    """Why a risk of collision had no duty judged."""

    NO = 0
    SUDDEN = 1
    MANOEUVRING = 2
    DOUBTFUL = 3
    CROWDED = 4


@kernel
def route_heading_deg(now: Record, leg: Record, speed_mps: float) -> float:
    """The heading that makes good the goal's bearing at this speed, within half a turn of the boat's."""
    bearing_deg = compass_deg(leg.goal - now.position)
    to_port = (now.drift * unit(bearing_deg).conjugate()).imag / max(speed_mps, 1e-9)
    heading_deg = bearing_deg + math.degrees(math.asin(min(max(to_port, -0.8), 0.8)))
    return float(now.heading_deg + turn_deg(now.heading_deg, heading_deg))


@kernel
def follow(samples: Records, legs: Records, terms: Record, moments: Records) -> None:
    """Fill in what the route asks at each moment, and whether the boat has settled on it."""
    number, off_s = 0, 0.0
    for index in range(len(moments)):
        now, moment = samples[index * SAMPLES_A_MOMENT], moments[index]
        while number + 1 < len(legs) and legs[number + 1].from_s <= now.time_s:
            number += 1
        leg = legs[number]
        moment.leg, moment.wanted_deg = number, route_heading_deg(now, leg, leg.speed_mps)
        moment.wanted = unit(moment.wanted_deg) * leg.speed_mps + now.drift
        moment.straight_s = (abs(leg.goal - now.position) + leg.beyond_m) / max(abs(moment.wanted), 1e-9)
        off_deg = abs(now.heading_deg - moment.wanted_deg)
        has_way = now.speed_mps >= (1 - 2 * terms.holding_slowing) * leg.speed_mps
        if off_deg > terms.holding_turn_deg or not has_way:
            off_s = now.time_s
        moment.settled = now.time_s - off_s >= terms.settling_s if index else has_way and off_deg <= _START_DEG


@kernel
def find(
    samples: Records,
    moments: Records,
    legs: Records,
    fixes: Floats,
    safe_m: float,
    is_privileged: bool,
    terms: Record,
    found: Records,
) -> tuple[int, int]:
    """Put each ENCOUNTER with one ship in `found`, and mark the moments. Gives their count, and an `Unjudged`."""
    count, is_open, row, unjudged, risk_s = 0, False, 0, Unjudged.NO.value, 0
    steady, steady_s, least_m = 0j, -math.inf, math.inf
    for index in range(len(moments)):
        now, moment, latest = samples[index * SAMPLES_A_MOMENT], moments[index], found[max(count - 1, 0)]
        if not fixes[0, 0] <= now.time_s <= fixes[-1, 0]:
            if is_open and not terms.is_fixed:
                _close(latest, now.time_s, False)
            is_open, steady_s = False, now.time_s
            continue
        row, position, velocity = motion(fixes, row, now.time_s)
        if square(velocity - steady) > max(_STEADY_SHARE**2 * square(steady), _STEADY_MPS**2):
            steady, steady_s = velocity, now.time_s if index else -math.inf
        offset, leg = position - now.position, legs[moment.leg]
        range_m = math.sqrt(square(offset))

        if is_open and not terms.is_fixed:
            least_m = min(least_m, range_m)
            is_past = now.time_s > latest.from_s + latest.tcpa_s and range_m > least_m
            # Had the boat held on, would there still be a risk?
            held_on = latest.position + latest.velocity * (now.time_s - latest.from_s)
            is_void = steady_s > latest.from_s or approach(position - held_on, velocity - latest.velocity)[0] >= safe_m
            is_void |= has_turned(legs[latest.leg], leg) or index == len(moments) - 1
            if is_void or (is_past and range_m > least_m + 2 * safe_m):
                _close(latest, now.time_s, is_past)
                is_open, steady_s = False, now.time_s

        own_velocity = now.ahead * now.speed_mps + now.drift
        dcpa_m, tcpa_s = approach(offset, velocity - own_velocity)
        route_dcpa_m, route_tcpa_s = approach(offset, velocity - moment.wanted)
        is_steady, action_s = now.time_s - steady_s >= terms.settling_s, terms.action_distances * safe_m / leg.speed_mps
        if not is_open:
            if terms.is_fixed:
                is_open = index == 0 and dcpa_m < safe_m and tcpa_s > 0
            elif is_steady and moment.settled and route_tcpa_s < moment.straight_s:
                if index:
                    is_open = max(dcpa_m, route_dcpa_m) < _OPENING_DISTANCES * safe_m and range_m < _FARTHEST_M
                else:
                    is_open, own_velocity, tcpa_s = route_dcpa_m < safe_m, moment.wanted, route_tcpa_s
                is_open &= tcpa_s >= 2 * (terms.notice_s + terms.apparent_for_s)
            if is_open:
                latest, count, steady, least_m = found[count], count + 1, velocity, range_m
                hold_route(latest, now, moment, leg, terms)
                latest.tcpa_s, latest.action_s, latest.velocity = tcpa_s, action_s, own_velocity
                _take_role(latest, offset, velocity, now.drift, is_privileged, terms)

        is_near = range_m < terms.close_quarters_distances * safe_m
        if is_open and (latest.role == Role.CROSSING_STAND_ON or latest.role == Role.OVERTAKEN):
            moment.free |= is_near or now.time_s > last_moment_s(latest, terms)
        else:
            moment.free |= is_near or is_open
        if not is_open or latest.role == Role.STATIONARY or latest.role == Role.DOUBTFUL:
            soon_s = _PRESSING_ACTIONS * action_s
            miss_m = dcpa_m if 0 < tcpa_s < soon_s else math.inf
            miss_m = min(miss_m, route_dcpa_m) if 0 < route_tcpa_s < min(soon_s, moment.straight_s) else miss_m
            moment.pressed |= is_near or miss_m < _PRESSING_DISTANCES * safe_m
            moment.free |= route_dcpa_m < _PRESSING_DISTANCES * safe_m and 0 < route_tcpa_s < moment.straight_s
            if miss_m < safe_m and not is_open and square(velocity) >= UNDER_WAY_MPS**2:
                risk_s += 1
                if risk_s == _REAL_RISK_S:
                    is_ours = terms.is_fixed or (is_steady and not moment.settled)
                    unjudged = Unjudged.MANOEUVRING.value if is_ours else Unjudged.SUDDEN.value
    return count, unjudged


@kernel
def last_moment_s(encounter: Record, terms: Record) -> float:
    """Until when a boat that stands on is to hold her course and speed."""
    return float(
        encounter.from_s + encounter.tcpa_s - encounter.action_s * terms.stand_on_distances / terms.action_distances
    )


@kernel
def has_turned(leg: Record, later: Record) -> bool:
    return bool(abs(turn_deg(leg.course_deg, later.course_deg)) > TURN_DEG or leg.speed_mps != later.speed_mps)


@kernel
def hold_route(encounter: Record, now: Record, moment: Record, leg: Record, terms: Record) -> None:
    """Begin an encounter with the course and speed from which the boat's actions are measured."""
    encounter.from_s, encounter.to_s, encounter.cut_s = now.time_s, math.inf, math.inf
    encounter.position, encounter.leg, encounter.first_deg = now.position, moment.leg, now.heading_deg
    encounter.heading_deg = now.heading_deg if now.time_s or terms.is_fixed else moment.wanted_deg
    encounter.speed_mps = now.speed_mps if now.time_s else leg.speed_mps


@kernel
def _take_role(
    encounter: Record, offset: complex, velocity: complex, drift: complex, is_privileged: bool, terms: Record
) -> None:
    encounter.bearing_deg = turn_deg(encounter.heading_deg, compass_deg(offset))
    if abs(velocity) + 1e-9 < UNDER_WAY_MPS:
        encounter.role = Role.STATIONARY.value
        return
    # The rules go by her heading, which lies between her courses over the ground and through the water.
    back_deg = compass_deg(-offset)
    over_ground = role_of(encounter.bearing_deg, turn_deg(compass_deg(velocity), back_deg), is_privileged, terms)
    in_water = role_of(encounter.bearing_deg, turn_deg(compass_deg(velocity - drift), back_deg), is_privileged, terms)
    encounter.role = over_ground if over_ground == in_water else Role.DOUBTFUL.value


@kernel
def _close(encounter: Record, time_s: float, is_past: bool) -> None:
    encounter.to_s, encounter.cut_s = time_s, math.inf if is_past else time_s
