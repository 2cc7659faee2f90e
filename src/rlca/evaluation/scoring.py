"""Judging a voyage against its scenario, from true tracks alone. docs/evaluation.md defines each verdict."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from rlca.defaults import SAFE_DISTANCE_M
from rlca.evaluation import sampling
from rlca.evaluation.reading import ACTION_DISTANCES, APPARENT_FOR_S, required_distance, role_of
from rlca.evaluation.tows import crossed_a_tow
from rlca.simulation.plane import compass, towards
from rlca.simulation.scenario import ARRIVAL_RADIUS_M, OwnShip, Scenario, Target, Waypoint
from rlca.state import Floats, Record, Records, Role

EARLY_ACTION = "8_16_early_and_apparent"
HEAD_ON = "14_starboard_and_port_to_port"
CROSSING = "15_astern_and_not_to_port"
HOLD = "17a_hold"
NO_PORT_TURN = "17c_no_port_turn"
DUTIES = (EARLY_ACTION, HEAD_ON, CROSSING, HOLD, NO_PORT_TURN)

_GIVE_WAY = {Role.HEAD_ON, Role.CROSSING_GIVE_WAY, Role.OVERTAKING, Role.PRIVILEGED}
_STAND_ON = {Role.CROSSING_STAND_ON, Role.OVERTAKEN}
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


@dataclass(frozen=True)
class Verdict:
    """The ratios are to the direct route's time and distance, and are None unless the boat arrived."""

    faults: tuple[str, ...]
    targets: list[TargetVerdict]
    time_ratio: float | None
    distance_ratio: float | None
    rudder_deg_per_min: float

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
        owed = [duty for target in self.targets for duty in target.duties.items()]
        return [duty for duty in owed if duty[0] != HOLD] + [duty for duty in owed if duty[0] == HOLD][:1]


class _Opening(NamedTuple):
    role: Role
    tcpa_s: float
    last_moment_s: float  # When the TCPA has run down to the action time.


def score(
    scenario: Scenario, voyage: Sailed, safe_distance_m: float = SAFE_DISTANCE_M, own_length_m: float = 0.0
) -> Verdict:
    """The verdict on a voyage, with `safe_distance_m` as the safe distance between small craft."""
    sizes_m = float(safe_distance_m), float(own_length_m)
    own, track = scenario.own, np.ascontiguousarray(voyage.track, np.float64)
    end_s = max(float(sailed[-1, 0]) for sailed in (track, *voyage.peers.values()))
    fixes = [true_fixes(target, voyage, end_s) for target in scenario.targets]
    distances_m = [required_distance(float(target.length_m), *sizes_m) for target in scenario.targets]
    openings = [_opening(own, *ship) for ship in zip(scenario.targets, fixes, distances_m, strict=True)]

    samples, port_turn_s, change_s = _sample(track, own.speed_mps, scenario.route)
    act_by_s = [max(opening.last_moment_s, opening.tcpa_s / 2) for opening in openings]
    passings = _watch(samples, fixes, distances_m, act_by_s)
    duties: list[dict[str, bool]] = [{} for _ in openings]
    if has_duties(scenario):
        held = _held_course(openings, passings, change_s)
        duties = [_duties(o.role, passing, port_turn_s, held) for o, passing in zip(openings, passings, strict=True)]
    targets = [
        TargetVerdict(target.id, opening.role, distance_m, closest_m, closest_s, position.real, position.imag, owed)
        for target, opening, owed, (distance_m, closest_m, closest_s, position) in zip(
            scenario.targets,
            openings,
            duties,
            passings[["safe_distance_m", "closest_m", "closest_s", "position"]].tolist(),
            strict=True,
        )
    ]

    duration_s, direct_s = float(track[-1, 0]), scenario.direct_time_s
    arrived = _followed_route(samples, own, scenario.route) and duration_s <= scenario.time_limit_s
    faults = {"too_close": _too_close(passings), "not_arrived": not arrived}
    faults["missed_a_waypoint"] = arrived and not _followed_route(samples, own, scenario.route, _MISSED_WAYPOINT_M)
    faults["crossed_a_tow"] = crossed_a_tow(samples, scenario.targets, fixes)
    faults |= {duty: True for owed in duties for duty, held in owed.items() if not held}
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
    )


def has_duties(scenario: Scenario) -> bool:
    """Whether the opening geometry fixes the boat's duties: one leg, still water, and steady targets."""
    return len(scenario.route) == 1 and not scenario.current and not any(t.track or t.route for t in scenario.targets)


def true_fixes(target: Target, voyage: Sailed, end_s: float) -> Floats:
    """A target's motion up to `end_s` as rows of time, east and north. She is absent outside their span."""
    if target.id in voyage.peers:
        return np.ascontiguousarray(voyage.peers[target.id][:, :3], np.float64)
    if target.track:
        return np.array(target.track)
    end = _point(target) + towards(target.course_deg, target.speed_mps * (end_s + 1))
    return np.array([(0.0, target.east_m, target.north_m), (end_s + 1, end.real, end.imag)])


def _point(place: Waypoint | Target) -> complex:
    return complex(place.east_m, place.north_m)


def _opening(own: OwnShip, target: Target, fixes: Floats, distance_m: float) -> _Opening:
    """The boat's role at time 0. A ship that is not there yet, or that will pass clear, puts none on her."""
    position, velocity = _point(target), towards(target.course_deg, target.speed_mps)
    if target.track:
        leg = int(np.searchsorted(fixes[:, 0], 0.0, side="right"))
        if not 0 < leg < len(fixes):
            return _Opening(Role.NONE, 0.0, 0.0)
        (start_s, *start), (end_s, *end) = target.track[leg - 1 : leg + 1]
        velocity = (complex(*end) - complex(*start)) / (end_s - start_s)
        position = complex(*start) - velocity * start_s
    offset, closing = position - _point(own), velocity - towards(own.heading_deg, own.speed_mps)
    tcpa_s = -(offset * closing.conjugate()).real / max(abs(closing) ** 2, 1e-9)
    if tcpa_s <= 0 or abs(offset + closing * tcpa_s) >= distance_m:
        role = Role.NONE
    else:
        bearings_deg = _off_bow_deg(offset, own.heading_deg), _off_bow_deg(-offset, compass(velocity))
        role = role_of(*bearings_deg, round(abs(velocity), 9), target.status)
    return _Opening(role, tcpa_s, tcpa_s - ACTION_DISTANCES * distance_m / own.speed_mps)


def _off_bow_deg(vector: complex, heading_deg: float) -> float:
    return (compass(vector) - heading_deg + 180) % 360 - 180


def _sample(track: Floats, cruise_mps: float, route: Sequence[Waypoint]) -> tuple[Records, float, float]:
    samples = np.empty(math.ceil(track[-1, 0] / sampling.SAMPLE_S) + 1, sampling.SAMPLE)
    return samples, *sampling.sample(track, cruise_mps, _point(route[0]), samples)


def _watch(samples: Records, fixes: list[Floats], distances_m: list[float], act_by_s: list[float] | float) -> Records:
    passings = np.zeros(len(fixes), sampling.PASSING)
    passings["safe_distance_m"], passings["act_by_s"] = distances_m, act_by_s
    for rows, passing in zip(fixes, passings, strict=True):
        sampling.watch(samples, rows, passing)
    return passings


def _too_close(passings: Records) -> bool:
    return bool((passings["closest_m"] < passings["safe_distance_m"]).any())


def _held_course(openings: list[_Opening], passings: Records, change_s: float) -> bool | None:
    """Rule 17(a): whether the first change waited until the boat was free to act. None where she has other duties."""
    if {opening.role for opening in openings} - _STAND_ON - {Role.NONE}:
        return None
    last_moment_s = min((opening.last_moment_s for opening in openings if opening.role in _STAND_ON), default=0.0)
    return bool(change_s > last_moment_s or change_s >= passings["close_quarters_s"].min(initial=math.inf))


def _duties(role: Role, passing: Record, port_turn_s: float, held_course: bool | None) -> dict[str, bool]:
    kept_off_port = bool(port_turn_s >= passing["closest_s"])
    duties = {}
    if role in _GIVE_WAY:
        duties[EARLY_ACTION] = bool(passing["shown_s"] >= APPARENT_FOR_S)
    if role is Role.HEAD_ON:
        duties[HEAD_ON] = kept_off_port and bool(passing["to_port"])
    if role is Role.CROSSING_GIVE_WAY:
        duties[CROSSING] = kept_off_port and not passing["crossed_ahead"]
    if role in _STAND_ON and held_course is not None:
        duties[HOLD] = held_course
    if role is Role.CROSSING_STAND_ON:
        duties[NO_PORT_TURN] = kept_off_port
    return duties


def _followed_route(samples: Records, start: Waypoint | Target, route: Sequence[Waypoint], most_m: float = 0.0) -> bool:
    """Whether the boat came within `most_m` (or a quarter of a leg) of each waypoint, and ended at the last."""
    positions, previous, reached = samples["position"], _point(start), 0
    for corner in map(_point, route[:-1]):
        reach_m, ahead = most_m or max(ARRIVAL_RADIUS_M, abs(corner - previous) / 4), 512
        # Looking a growing way ahead keeps a long route's cost in proportion to its length.
        while not (near := np.abs(positions[reached : reached + ahead] - corner) <= reach_m).any():
            if reached + ahead >= len(positions):
                return False
            reached, ahead = reached + ahead, 2 * ahead
        previous, reached = corner, reached + int(near.argmax())
    return bool(abs(positions[-1] - _point(route[-1])) <= ARRIVAL_RADIUS_M + _ARRIVAL_SLACK_M)


def _peer_faults(scenario: Scenario, voyage: Sailed, fixes: list[Floats], distances_m: list[float]) -> dict[str, bool]:
    """Whether any steered target came too close to another target, or failed to arrive."""
    too_close = astray = False
    for index, peer in enumerate(scenario.targets):
        if peer.route and peer.id in voyage.peers:
            track = np.ascontiguousarray(voyage.peers[peer.id], np.float64)
            samples, _, _ = _sample(track, peer.speed_mps, peer.route)
            too_close |= _too_close(np.delete(_watch(samples, fixes, distances_m, 0.0), index))
            astray |= not _followed_route(samples, peer, peer.route)
    return {"peer_too_close": too_close, "peer_not_arrived": astray}
