"""Judging a voyage against its scenario, from true tracks alone. docs/evaluation.md defines each verdict."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol

import numpy as np

from rlca.defaults import SAFE_DISTANCE_M
from rlca.evaluation import pilotage, sampling
from rlca.evaluation.duties import HOLD, SAFE_SPEED, TOO_EARLY, Judge, Leg, Ship
from rlca.evaluation.mission_verdicts import LineVerdict, has_work, judge_lines, mission_faults
from rlca.evaluation.reading import USUAL, Reading, required_distance
from rlca.evaluation.tows import crossed_a_tow
from rlca.simulation.helmsman import HELMSMAN, retrace, take_the_helm
from rlca.simulation.plane import towards
from rlca.simulation.scenario import ARRIVAL_RADIUS_M, Place, Scenario, Target, Waypoint
from rlca.simulation.waters import water_of
from rlca.state import Floats, Records, Role, blank

_FOG_SPEED_SHARE = 2 / 3
_SLOWING_DOWN_S = 30.0
_ARRIVAL_SLACK_M = 0.5
_MISSED_WAYPOINT_M = 2 * ARRIVAL_RADIUS_M


class Sailed(Protocol):
    """What is judged of a voyage: the true tracks of the boat and of each steered target, by id."""

    @property
    def track(self) -> Floats: ...

    @property
    def peers(self) -> Mapping[int, Floats]: ...


@dataclass(frozen=True)
class TargetVerdict:
    """One passing. The position is hers at the closest point, which is at infinity if she never came."""

    id: int
    role: Role
    safe_distance_m: float
    closest_m: float
    closest_s: float
    east_m: float
    north_m: float
    duties: dict[str, bool]
    unjudged: str = ""
    """Why no duty was judged, although there was a risk of collision."""


@dataclass(frozen=True)
class Verdict:
    """The ratios are to the direct route's time and distance, and are None unless the boat arrived."""

    faults: tuple[str, ...]
    targets: list[TargetVerdict]
    time_ratio: float | None
    distance_ratio: float | None
    rudder_deg_per_min: float
    general_duties: dict[str, bool] = field(default_factory=dict)
    """Those that are owed to no one ship."""
    lines: Sequence[LineVerdict] = ()

    @property
    def clean(self) -> bool:
        return not self.faults

    @property
    def arrived(self) -> bool:
        return "not_arrived" not in self.faults

    @property
    def margin(self) -> float:
        """The closest approach of all, in safe distances."""
        return min((target.closest_m / target.safe_distance_m for target in self.targets), default=math.inf)

    @property
    def duties(self) -> list[tuple[str, bool]]:
        """Each duty and whether it was held. Holding course is one duty, however many ships it is owed to."""
        owed = [duty for target in self.targets for duty in target.duties.items()] + list(self.general_duties.items())
        holds = [held for duty, held in owed if duty == HOLD]
        return [duty for duty in owed if duty[0] != HOLD] + [(HOLD, all(holds))] * bool(holds)

    @property
    def unjudged(self) -> int:
        """How many targets brought a risk of collision but no duty that could fairly be judged."""
        return sum(bool(target.unjudged) for target in self.targets)


def score(
    scenario: Scenario,
    voyage: Sailed,
    safe_distance_m: float = SAFE_DISTANCE_M,
    own_length_m: float = 0.0,
    reading: Reading = USUAL,
    *,
    throttle: bool = False,
) -> Verdict:
    """The verdict on a voyage, with `safe_distance_m` as the safe distance between small craft.

    A safe speed is asked only of a boat that is known to have a `throttle`.
    """
    sizes_m = float(safe_distance_m), float(own_length_m)
    own, track = scenario.own, np.ascontiguousarray(voyage.track, np.float64)
    end_s = max(float(sailed[-1, 0]) for sailed in (track, *voyage.peers.values()))
    fixes = [true_fixes(target, voyage, end_s) for target in scenario.targets]
    distances_m = [
        pilotage.MARK_M if target.status == "mark" else required_distance(float(target.length_m), *sizes_m)
        for target in scenario.targets
    ]
    in_fog, is_fixed = _in_fog(scenario), _opening_fixes_duties(scenario)
    samples = sampling.samples_of(track, smoothed=not is_fixed)
    passings = _watch(samples, fixes, distances_m)

    ships = list(map(Ship, fixes, distances_m, (target.status != "power" for target in scenario.targets)))
    is_slow = in_fog and _usual_top_speed_mps(track) <= reading.safe_speed_share * own.speed_mps
    legs = _legs(samples, scenario, own.speed_mps * (_FOG_SPEED_SHARE if is_slow else 1.0))
    judge = Judge(samples, legs, ships, reading, in_fog=in_fog, is_fixed=is_fixed)
    general = {SAFE_SPEED: is_slow if in_fog and throttle else None, TOO_EARLY: judge.waited()}
    general_duties = {duty: bool(held) for duty, held in general.items() if held is not None}
    targets = [
        TargetVerdict(target.id, role, safe_m, closest_m, closest_s, place.real, place.imag, duties, unjudged)
        for target, (role, duties, unjudged), (safe_m, closest_m, closest_s, place) in zip(
            scenario.targets, judge.owed(), passings.tolist(), strict=True
        )
    ]
    if water := water_of(scenario):
        for index, (target, hers, passing) in enumerate(zip(scenario.targets, fixes, targets, strict=True)):
            if passing.duties and not pilotage.has_sea_room(scenario, water, passing.safe_distance_m):
                targets[index] = passing = replace(passing, duties={}, unjudged="there was no sea room")
            if water.chart and math.isfinite(passing.closest_m) and target.status != "mark":
                margin = pilotage.confined_margin(samples, target, hers, passing.safe_distance_m, safe_distance_m)
                owed_m = passing.closest_m / margin if margin else passing.safe_distance_m
                targets[index] = replace(passing, safe_distance_m=owed_m)

    duration_s, direct_s = float(track[-1, 0]), scenario.direct_time_s
    arrived = _followed_route(samples, own, scenario.route) and duration_s <= scenario.time_limit_s
    faults = {"too_close": any(each.closest_m < each.safe_distance_m for each in targets), "not_arrived": not arrived}
    faults |= pilotage.water_faults(water, track, scenario.targets, fixes) if water else {}
    faults["missed_a_waypoint"] = arrived and not _followed_route(samples, own, scenario.route, _MISSED_WAYPOINT_M)
    lines = judge_lines(scenario, track) if has_work(scenario) else []
    if has_work(scenario):
        faults |= mission_faults(scenario, track, lines)
        arrived = not faults["not_arrived"]
    faults["crossed_a_tow"] = crossed_a_tow(samples, scenario.targets, fixes)
    for owed in (*(target.duties for target in targets), general_duties):
        faults |= {duty: True for duty, held in owed.items() if not held}
    faults |= _peer_faults(scenario, voyage, fixes, distances_m)
    steps = np.abs(track[1:] - track[:-1])
    return Verdict(
        faults=tuple(fault for fault, found in faults.items() if found),
        targets=targets,
        time_ratio=duration_s / direct_s if arrived else None,
        distance_ratio=float(np.hypot(steps[:, 1], steps[:, 2]).sum()) / (direct_s * own.speed_mps)
        if arrived
        else None,
        rudder_deg_per_min=float(steps[:, 5].sum()) * 60 / max(duration_s, 1.0),
        general_duties=general_duties,
        lines=lines,
    )


def _in_fog(scenario: Scenario) -> bool:
    return scenario.visibility == "restricted"


def _opening_fixes_duties(scenario: Scenario) -> bool:
    """With one leg, open and still water, and steady targets in sight, any later risk is of the boat's own making."""
    is_disturbed = scenario.current or scenario.wind or scenario.waves or _in_fog(scenario)
    is_open = len(scenario.route) == 1 and not scenario.chart and not has_work(scenario)
    return is_open and not is_disturbed and not any(t.track or t.route or t.helmsman for t in scenario.targets)


def true_fixes(target: Target, voyage: Sailed, end_s: float) -> Floats:
    """A target's motion up to `end_s` as rows of time, east and north. She is absent outside their span."""
    if target.id in voyage.peers:
        return np.ascontiguousarray(voyage.peers[target.id][:, :3], np.float64)
    if target.track:
        return np.array(target.track)
    if target.helmsman:
        velocity, helmsman, fixes = (
            towards(target.course_deg, target.speed_mps),
            blank(HELMSMAN),
            np.empty((len(voyage.track), 3)),
        )
        motion = target.east_m, target.north_m, velocity.real, velocity.imag
        take_the_helm(helmsman, motion, target.helmsman.habit, target.length_m)
        retrace(helmsman, np.ascontiguousarray(voyage.track, np.float64), fixes)
        return fixes
    end = _point(target) + towards(target.course_deg, target.speed_mps * (end_s + 1))
    return np.array([(0.0, target.east_m, target.north_m), (end_s + 1, end.real, end.imag)])


def _point(place: Place | Target) -> complex:
    return complex(place.east_m, place.north_m)


def _usual_top_speed_mps(track: Floats) -> float:
    """Once she has had time to slow down, and less the moments when a wave carried her."""
    speeds_mps = track[track[:, 0] >= _SLOWING_DOWN_S, 4]
    return float(np.quantile(speeds_mps, 0.9)) if len(speeds_mps) else 0.0


def _legs(samples: Records, scenario: Scenario, speed_mps: float) -> list[Leg]:
    """Each leg that she began. It begins as she comes near the waypoint before."""
    own, route = scenario.own, scenario.route
    turns = max(_turns(samples, own, route, _MISSED_WAYPOINT_M), _turns(samples, own, route), key=len)
    starts_s = [index * sampling.SAMPLE_S for index in (0, *turns)]
    begun = zip(starts_s, route, strict=False)
    return [Leg(start_s, _point(goal), min(speed_mps, goal.speed_mps or speed_mps)) for start_s, goal in begun]


def _watch(samples: Records, fixes: list[Floats], distances_m: list[float]) -> Records:
    passings = np.zeros(len(fixes), sampling.PASSING)
    passings["safe_distance_m"] = distances_m
    for rows, passing in zip(fixes, passings, strict=True):
        sampling.watch(samples, rows, passing)
    return passings


def _too_close(passings: Records) -> bool:
    return bool((passings["closest_m"] < passings["safe_distance_m"]).any())


def _turns(samples: Records, start: Place | Target, route: Sequence[Waypoint], most_m: float = 0.0) -> list[int]:
    """The sample at which she came within `most_m` (or a quarter of a leg) of each turning point, while she did."""
    positions, previous, reached, turns = samples["position"], _point(start), 0, list[int]()
    for corner in map(_point, route[:-1]):
        reach_m, ahead = most_m or max(ARRIVAL_RADIUS_M, abs(corner - previous) / 4), 512
        # Looking a growing way ahead keeps a long route's cost in proportion to its length.
        while not (near := np.abs(positions[reached : reached + ahead] - corner) <= reach_m).any():
            if reached + ahead >= len(positions):
                return turns
            reached, ahead = reached + ahead, 2 * ahead
        previous, reached = corner, reached + int(near.argmax())
        turns.append(reached)
    return turns


def _followed_route(samples: Records, start: Place | Target, route: Sequence[Waypoint], most_m: float = 0.0) -> bool:
    """Whether the boat came near each waypoint in turn, and ended at the last."""
    has_ended = abs(samples[-1]["position"] - _point(route[-1])) <= ARRIVAL_RADIUS_M + _ARRIVAL_SLACK_M
    return bool(has_ended) and len(_turns(samples, start, route, most_m)) == len(route) - 1


def _peer_faults(scenario: Scenario, voyage: Sailed, fixes: list[Floats], distances_m: list[float]) -> dict[str, bool]:
    """Whether any steered target came too close to another target, or failed to arrive."""
    too_close = astray = False
    for index, peer in enumerate(scenario.targets):
        if peer.route and peer.id in voyage.peers:
            track = np.ascontiguousarray(voyage.peers[peer.id], np.float64)
            samples = sampling.samples_of(track, smoothed=False)
            too_close |= _too_close(np.delete(_watch(samples, fixes, distances_m), index))
            astray |= not _followed_route(samples, peer, peer.route)
    return {"peer_too_close": too_close, "peer_not_arrived": astray}
