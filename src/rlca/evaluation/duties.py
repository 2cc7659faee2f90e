"""Judging the boat's duties, encounter by encounter. docs/evaluation.md defines each."""

import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from rlca.evaluation import conduct, encounters
from rlca.evaluation.encounters import Unjudged
from rlca.evaluation.reading import Reading
from rlca.evaluation.sampling import first_within
from rlca.simulation.plane import compass
from rlca.state import Floats, Record, Records, Role, blank

EARLY_ACTION = "8_16_early_and_apparent"
HEAD_ON = "14_starboard_and_port_to_port"
CROSSING = "15_astern_and_not_to_port"
HOLD = "17a_hold"
NO_PORT_TURN = "17c_no_port_turn"
SAFE_SPEED = "19b_safe_speed"
TURN_IN_FOG = "19d_turn_away"
TOO_EARLY = "too_early"
DUTIES = (EARLY_ACTION, HEAD_ON, CROSSING, HOLD, NO_PORT_TURN, SAFE_SPEED, TURN_IN_FOG, TOO_EARLY)

_STAND_ON = {Role.CROSSING_STAND_ON, Role.OVERTAKEN}
_WHY_UNJUDGED = {
    Unjudged.NO: "",
    Unjudged.SUDDEN: "the risk was sudden or did not last",
    Unjudged.MANOEUVRING: "the risk arose while the boat was manoeuvring",
    Unjudged.DOUBTFUL: "the roles were in doubt",
    Unjudged.CROWDED: "another target pressed the boat",
}


class Leg(NamedTuple):
    """From `from_s` on, the boat should make for `goal` at this speed through the water."""

    from_s: float
    goal: complex
    speed_mps: float


class Ship(NamedTuple):
    """`fixes` are rows of time, east and north. A privileged ship has the right of way by Rule 18."""

    fixes: Floats
    safe_distance_m: float
    is_privileged: bool


class Owed(NamedTuple):
    """The boat's role towards one ship, and whether she held each duty. `unjudged` says why a risk brought none."""

    role: Role
    duties: dict[str, bool]
    unjudged: str


class Judge:
    """One track's duties. With `is_fixed`, they follow from time 0 alone, as suits one leg among steady ships."""

    def __init__(
        self,
        samples: Records,
        legs: Sequence[Leg],
        ships: Sequence[Ship],
        reading: Reading,
        *,
        in_fog: bool = False,
        is_fixed: bool = False,
    ) -> None:
        self._samples, self._ships, self._reading, self._is_fixed = samples, ships, reading, is_fixed
        self._legs, self._terms = _leg_records(samples[0]["position"], legs), _terms(reading, in_fog, is_fixed)
        self._moments = np.zeros(-(-len(samples) // encounters.SAMPLES_A_MOMENT), encounters.MOMENT)
        encounters.follow(samples, self._legs, self._terms, self._moments)
        room = np.empty(1 if is_fixed else len(self._moments), encounters.ENCOUNTER)
        self._found: list[tuple[list[Record], int]] = []
        for ship in ships:
            count, why = encounters.find(samples, self._moments, self._legs, *ship, self._terms, room)
            self._found.append((list(room[:count].copy()) if count else [], why))

    def owed(self) -> list[Owed]:
        """For each ship. A duty that was owed more than once is held only if it was held each time."""
        results = []
        for ship, (found, why) in zip(self._ships, self._found, strict=True):
            role, duties = Role.NONE, dict[str, bool]()
            for encounter in found:
                role = role if duties else Role(encounter["role"])
                if encounter["role"] == Role.DOUBTFUL:
                    why = Unjudged.DOUBTFUL
                elif encounter["role"] != Role.STATIONARY:
                    duties |= {duty: held and duties.get(duty, True) for duty, held in self._judge(ship, encounter)}
                    why = Unjudged.CROWDED if math.isinf(encounter["cut_s"]) else Unjudged.SUDDEN
            results.append(Owed(role, duties, "" if duties else _WHY_UNJUDGED[Unjudged(why)]))
        return results

    def waited(self) -> bool | None:
        """Whether she held on from the start until some ship concerned her. None where one did so at once."""
        if math.isinf(self._reading.far_m) or not self._ships or not (self._is_fixed or self._moments[0]["settled"]):
            return None
        until_s = min(first_within(self._samples, ship.fixes, float(self._reading.far_m)) for ship in self._ships)
        for each in (encounter for found, _ in self._found for encounter in found):
            until_s = min(until_s, each["from_s"] + each["tcpa_s"] - each["action_s"] - self._reading.early_s)
        if until_s <= 0:
            return None
        start = blank(encounters.ENCOUNTER)
        encounters.hold_route(start, self._samples[0], self._moments[0], self._legs[0], self._terms)
        start["to_s"] = self._legs[1]["from_s"] if len(self._legs) > 1 else math.inf
        return conduct.alterations(self._samples, self._moments, self._legs, start, self._terms)[0] >= until_s

    def _judge(self, ship: Ship, encounter: Record) -> list[tuple[str, bool]]:
        """A breach counts only once she could know of the risk, and before it was cut short or another pressed her."""
        from_s, _, cut_s, tcpa_s, action_s, bearing_deg, *_, role = encounter.item()
        act_by_s, never = from_s + max(tcpa_s - action_s, tcpa_s / 2), math.inf
        change_s, port_s, starboard_s = conduct.alterations(
            self._samples, self._moments, self._legs, encounter, self._terms
        )
        shown_s, closest_s, to_port, crossed_s = conduct.passing(
            self._samples, ship.fixes, ship.safe_distance_m, encounter, act_by_s, self._terms
        )
        if self._is_fixed and closest_s >= self._samples[-1]["time_s"]:
            cut_s = closest_s  # The run ended before they passed, so what was still to do is not known.
        pressed_s, free_s = (never, never) if self._is_fixed else conduct.interruptions(self._moments, encounter)
        notice_s = self._reading.notice_s
        known_s, until_s = from_s and from_s + notice_s / 2, min(cut_s, pressed_s - notice_s)
        port_s, starboard_s = (turn_s if turn_s < closest_s else never for turn_s in (port_s, starboard_s))

        duties, breaches = [], {}
        if role in _STAND_ON:
            free_s = self._fixed_free_s() if self._is_fixed else min(free_s, until_s)
            if not math.isnan(free_s) and (self._is_fixed or (free_s - from_s >= notice_s and change_s >= known_s)):
                duties.append((HOLD, change_s >= free_s))
        elif shown_s >= self._reading.apparent_for_s:
            duties.append((EARLY_ACTION, True))
        else:
            breaches[EARLY_ACTION] = act_by_s
        if role == Role.HEAD_ON:
            breaches[HEAD_ON] = min(port_s, never if to_port or cut_s < never else closest_s)
        elif role == Role.CROSSING_GIVE_WAY:
            breaches[CROSSING] = min(port_s, crossed_s)
        elif role == Role.CROSSING_STAND_ON:
            breaches[NO_PORT_TURN] = port_s
        elif role in (Role.UNSEEN_AHEAD, Role.UNSEEN_ABAFT):
            breaches[TURN_IN_FOG] = starboard_s if bearing_deg > 90 else port_s
        decided = {duty: at_s for duty, at_s in breaches.items() if known_s <= at_s < until_s or at_s == cut_s == never}
        return duties + [(duty, at_s == never) for duty, at_s in decided.items()]

    def _fixed_free_s(self) -> float:
        """When she may stop standing on; NaN where that is not her only role."""
        opening = [encounter for found, _ in self._found for encounter in found]
        if any(encounter["role"] not in _STAND_ON for encounter in opening):
            return math.nan
        distances = self._reading.close_quarters_distances
        return min(
            *(math.nextafter(encounters.last_moment_s(encounter, self._terms), math.inf) for encounter in opening),
            *(first_within(self._samples, ship.fixes, distances * ship.safe_distance_m) for ship in self._ships),
        )


@lru_cache(maxsize=64)
def _terms(reading: Reading, in_fog: bool, is_fixed: bool) -> Record:
    return blank(encounters.TERMS, **reading._asdict(), in_fog=in_fog, is_fixed=is_fixed)


def _leg_records(start: complex, legs: Sequence[Leg]) -> Records:
    runs = [after - before for before, after in pairwise([start, *(leg.goal for leg in legs)])]
    courses_deg, beyond_m = list(map(compass, runs)), [0.0] * len(legs)
    for number in reversed(range(1, len(legs))):
        if abs(math.remainder(courses_deg[number] - courses_deg[number - 1], 360)) <= encounters.TURN_DEG:
            beyond_m[number - 1] = abs(runs[number]) + beyond_m[number]
    rows = zip(legs, courses_deg, beyond_m, strict=True)
    return np.array([(leg.from_s, leg.speed_mps, *rest, leg.goal) for leg, *rest in rows], encounters.LEG)
