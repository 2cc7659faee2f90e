"""The two planners of colregs-planner 0.1.3, steering our hull through our scenarios.

They see every ship's true position and velocity once a second, and order a heading and a speed through our own heading
controller. Each takes one passing distance for all ships, so D is the largest safe distance among the pressing
contacts, and τ is D over the cruise speed. Their frame is north, east and compass radians.
"""

import math
import time
from dataclasses import dataclass
from types import SimpleNamespace
from typing import NamedTuple

import numba
import numpy as np
from colregs_planner.colregs_graph.colregs_classifier import ColregsClassifier
from colregs_planner.colregs_graph.colregs_graph import ColregsGraph
from colregs_planner.planner_api import manoeuvre_search as search
from colregs_planner.policies.vo_common import RolePassDistances
from colregs_planner.prediction.vo_rollout import VOAgentConfig, make_vo_policy
from colregs_planner.vessel.state import Intent, VesselState

from rlca.defaults import SAFE_DISTANCE_M
from rlca.evaluation.scoring import true_fixes
from rlca.geometry import closest_within, wrap
from rlca.risk.index import safe_distance
from rlca.simulation.fleet import Voyage
from rlca.simulation.scenario import ARRIVAL_RADIUS_M, Scenario
from rlca.state import ORDER, Floats, Record, blank
from rlca.units import compass_from_yaw, yaw_from_compass
from rlca.vessel import hull
from rlca.vessel.description import Vessel
from rlca.vessel.heading_control import rudder_for, tuning


@dataclass(frozen=True)
class Kuwata:
    """Distances are in D and times in τ."""

    give_way: float = 8.0
    otherwise: float = 1.5
    horizon: float = 14.0
    gate: float = 2.0
    widest_turn_deg: float = 90.0


@dataclass(frozen=True)
class Search:
    """Distances are in D and times in τ."""

    passing: float = 2.0
    collision: float = 1.2
    horizon: float = 10.0
    contacts: int = 8
    gate: float = 2.0
    edge: float = 1.0
    step: float = 0.5
    replan: float = 1.0


class Contact(NamedTuple):
    id: int
    state: VesselState
    safe_distance_m: float


def pressing(
    own: VesselState, goal_rad: float, cruise_mps: float, contacts: list[Contact], horizon: float
) -> list[Contact]:
    """The contacts that come within 5 D within the horizon, on our heading or on the route; the closest pass first."""
    ours = (own.ve, own.vn), (cruise_mps * math.sin(goal_rad), cruise_mps * math.cos(goal_rad))
    passes = []
    for contact in contacts:
        ship, distance_m = contact.state, contact.safe_distance_m
        east_m, north_m, ve, vn = ship.east - own.east, ship.north - own.north, ship.ve, ship.vn
        span_s = horizon * distance_m / cruise_mps
        miss_m = min(closest_within(east_m, north_m, ve - e, vn - n, span_s)[0] for e, n in ours)
        if miss_m < 5 * distance_m:
            passes.append((miss_m / distance_m, contact.id, contact))
    return [contact for _, _, contact in sorted(passes)]


class _Helm:
    """`cpu_s` counts only the planner's own classifier and search, none of the code around them."""

    def __init__(self, cruise_mps: float) -> None:
        self.cruise_mps, self.cpu_s, self.plans = cruise_mps, 0.0, 0
        self._classifiers: dict[int, ColregsClassifier] = {}

    def _roles(self, own: VesselState, contacts: list[Contact], gate: float) -> ColregsGraph:
        """Pairs with the boat only: classifying every pair of targets would cost the planner time for nothing."""
        graph = ColregsGraph()
        for number, state, distance_m in contacts:
            if number not in self._classifiers:
                self._classifiers[number] = ColregsClassifier(dcpa_max=gate * distance_m, d_a=1e5, d_u=distance_m)
            graph.edges += self._classifiers[number].update({0: own, number: state}).edges
        return graph


class KuwataHelm(_Helm):
    def __init__(self, settings: Kuwata, cruise_mps: float) -> None:
        super().__init__(cruise_mps)
        self._settings, self._built_for = settings, (math.inf, 0.0)

    def decide(self, time_s: float, own: VesselState, goal_rad: float, contacts: list[Contact]) -> tuple[float, float]:
        settings = self._settings
        near = pressing(own, goal_rad, self.cruise_mps, contacts, settings.horizon)
        distance_m = max((contact.safe_distance_m for contact in near), default=SAFE_DISTANCE_M)
        # Its track line is fixed when it is built, so a new one is aimed at the waypoint when the old one strays.
        if distance_m != self._built_for[1] or abs(wrap(goal_rad - self._built_for[0])) > math.radians(3):
            wide_m, narrow_m = settings.give_way * distance_m, settings.otherwise * distance_m
            self._config = VOAgentConfig(
                policy_type="vo_kuwata",
                tcpa_threshold=settings.horizon * distance_m / self.cruise_mps,
                d_pass=wide_m,
                d_coll=narrow_m,
                d_pass_roles=RolePassDistances(wide_m, wide_m, wide_m, narrow_m, narrow_m),
                max_heading_change=math.radians(settings.widest_turn_deg),
                head_on_rvo_weight=0.0,
                los_lookahead=1e5,
                nominal_psi=goal_rad,
                ref_speed=self.cruise_mps,
            )
            self._numbers: list[int] = []
            self._policy = make_vo_policy(self._config, other_vessel_indices=self._numbers)
            self._built_for = goal_rad, distance_m
        self._numbers[:] = [contact.id for contact in near]
        started_s = time.process_time()
        self._policy.set_colregs_graph(self._roles(own, near, settings.gate))
        action = self._policy.select_action(own, [contact.state for contact in near])
        self.cpu_s, self.plans = self.cpu_s + time.process_time() - started_s, self.plans + 1
        return (action.heading if action.speed else own.psi) if near else goal_rad, action.speed


class SearchHelm(_Helm):
    def __init__(self, settings: Search, cruise_mps: float) -> None:
        super().__init__(cruise_mps)
        self._settings, self._next_plan_s, self._action = settings, 0.0, search.DEFAULT_ACTIONS[0]
        self._planner = search.ManoeuvreSearchPlanner("0", {}, {})

    def decide(self, time_s: float, own: VesselState, goal_rad: float, contacts: list[Contact]) -> tuple[float, float]:
        settings = self._settings
        near = pressing(own, goal_rad, self.cruise_mps, contacts, settings.horizon)[: settings.contacts]
        if not near:
            self._planner.reset()
            self._next_plan_s, self._action = time_s, search.DEFAULT_ACTIONS[0]
            return goal_rad, self.cruise_mps
        started_s = time.process_time()
        graph = self._roles(own, near, settings.gate)
        if time_s >= self._next_plan_s:
            self._plan(time_s, own, goal_rad, near, graph)
        self.cpu_s += time.process_time() - started_s
        return goal_rad + math.radians(self._action.course_offset), self.cruise_mps * self._action.speed_factor

    def _plan(self, time_s: float, own: VesselState, goal_rad: float, near: list[Contact], graph: ColregsGraph) -> None:
        settings, planner = self._settings, self._planner
        distance_m = max(contact.safe_distance_m for contact in near)
        tau_s = distance_m / self.cruise_mps
        step_s, edge_s = settings.step * tau_s, settings.edge * tau_s

        def steady(state: VesselState, course_rad: float, speed_mps: float) -> VOAgentConfig:
            return VOAgentConfig(
                tcpa_threshold=settings.horizon * tau_s,
                d_pass=settings.passing * distance_m,
                d_coll=settings.collision * distance_m,
                k_psi=min(0.3, 1 / step_s),
                tau_speed=8.0,
                nominal_psi=course_rad,
                ref_speed=max(speed_mps, 0.05),
                origin_north=state.north,
                origin_east=state.east,
            )

        states = {"0": own} | {str(contact.id): contact.state for contact in near}
        planner.configs = {name: steady(state, state.psi, state.speed) for name, state in states.items()}
        planner.configs["0"] = steady(own, goal_rad, self.cruise_mps)
        planner.index_map = {name: int(name) for name in states}
        planner.cfg = search.SearchConfig(
            edge_s=edge_s,
            plan_dt=step_s,
            horizon_s=settings.horizon * tau_s,
            actions=tuple(action for action in search.DEFAULT_ACTIONS if action.course_offset >= 0),
            weights=search.SearchWeights(time_ref_s=2 * edge_s, effort_ref_s=2 * edge_s),
        )
        # It is told the truth, that no target gives way, which it would otherwise have to learn by watching them.
        result = planner.plan(states, graph, time_s, intents=dict.fromkeys(states, Intent.NON_RESPONSIVE))
        self._action, self._next_plan_s = result.best.actions[0], time_s + settings.replan * tau_s
        self.plans += 1


def make_helm(settings: Kuwata | Search, cruise_mps: float) -> KuwataHelm | SearchHelm:
    return KuwataHelm(settings, cruise_mps) if isinstance(settings, Kuwata) else SearchHelm(settings, cruise_mps)


@numba.njit
def _sail_a_second(motion: Record, boat: Record, order: Record) -> None:
    for _ in range(round(1 / hull.STEP_S)):
        rudder_rad = rudder_for(order, boat, tuning(boat, motion.speed_mps), motion.yaw_rad, motion.yaw_rate_radps)
        hull.step(motion, boat, rudder_rad, order.speed_mps, 0.0, 0.0, hull.STEP_S)


def _truth(scenario: Scenario) -> list[Floats]:
    """For each target and second: north, east, course and speed, or NaN while she is absent."""
    times_s = np.arange(int(scenario.time_limit_s) + 2.0)
    tables = []
    for target in scenario.targets:
        when_s, east_m, north_m = true_fixes(target, SimpleNamespace(peers={}), times_s[-1]).T
        place = np.interp(times_s, when_s, north_m + 1j * east_m, np.nan, np.nan)
        run = np.diff(place)
        tables.append(np.column_stack([place[:-1].real, place[:-1].imag, np.angle(run), np.abs(run)]))
    return tables


def sail_peer(job: tuple[Kuwata | Search, Scenario, Vessel]) -> tuple[Voyage, float]:
    """The voyage along one leg in still water, and the planner's CPU time."""
    settings, scenario, vessel = job
    own, (goal,), truth = scenario.own, scenario.route, _truth(scenario)
    helm, boat, order = make_helm(settings, own.speed_mps), vessel.hull(), blank(ORDER)
    start = {"east_m": own.east_m, "north_m": own.north_m, "speed_mps": own.speed_mps}
    motion = blank(hull.MOTION, yaw_rad=yaw_from_compass(own.heading_deg), **start)
    distances_m = [safe_distance(float(target.length_m), SAFE_DISTANCE_M, 0.0) for target in scenario.targets]
    rows = []
    for time_s in range(int(scenario.time_limit_s) + 1):
        east_m, north_m, yaw_rad, _, rudder_rad, speed_mps = motion.item()
        rows.append((time_s, east_m, north_m, compass_from_yaw(yaw_rad), speed_mps, math.degrees(rudder_rad)))
        to_go = complex(goal.north_m - north_m, goal.east_m - east_m)
        if abs(to_go) <= ARRIVAL_RADIUS_M:
            break
        contacts = [
            Contact(target.id, VesselState(*table[time_s].tolist()), distance_m)
            for target, table, distance_m in zip(scenario.targets, truth, distances_m, strict=True)
            if not math.isnan(table[time_s, 3])
        ]
        state = VesselState(north_m, east_m, math.pi / 2 - yaw_rad, speed_mps)
        course_rad, order["speed_mps"] = helm.decide(time_s, state, math.atan2(to_go.imag, to_go.real), contacts)
        order["yaw_rad"] = math.pi / 2 - course_rad
        _sail_a_second(motion, boat, order)
    return Voyage(np.array(rows), len(rows) - 1, 0), helm.cpu_s
