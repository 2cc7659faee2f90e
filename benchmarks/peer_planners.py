"""The two planners of colregs-planner 0.1.3, as planners of one's own:

./run rlca eval imazu --no-guard --policy benchmarks/peer_planners.py:Kuwata,benchmarks/peer_planners.py:Search

Each takes one passing distance for all ships, so D is the largest safe distance among the pressing contacts, and τ is D
over the cruise speed. Their settings are in D and τ. Their frame is north, east and compass radians.
"""

import math
import time
from typing import NamedTuple

from colregs_planner.colregs_graph.colregs_classifier import ColregsClassifier
from colregs_planner.colregs_graph.colregs_graph import ColregsGraph
from colregs_planner.planner_api import manoeuvre_search as search
from colregs_planner.policies.vo_common import RolePassDistances
from colregs_planner.prediction.vo_rollout import VOAgentConfig, make_vo_policy
from colregs_planner.vessel.state import Intent, VesselState

from rlca.decision.situation import Own, Route, Target, Water
from rlca.defaults import SAFE_DISTANCE_M
from rlca.geometry import closest_within, wrap


class Contact(NamedTuple):
    id: int
    state: VesselState
    safe_distance_m: float


def _state(target: Target) -> VesselState:
    east_mps, north_mps = target.v_east_mps, target.v_north_mps
    return VesselState(target.north_m, target.east_m, math.atan2(east_mps, north_mps), math.hypot(east_mps, north_mps))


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


class _Peer:
    """`cpu_s` counts only the planner's own classifier and search, none of the code around them."""

    gate, horizon, time_limit_s = 2.0, 14.0, 60.0

    def __init__(self) -> None:
        self.cruise_mps, self.cpu_s, self.plans = 0.0, 0.0, 0
        self._classifiers: dict[int, ColregsClassifier] = {}

    def decide(self, own: Own, targets: list[Target], route: Route, water: Water) -> tuple[float, float]:
        contacts = [Contact(target.id, _state(target), target.safe_distance_m) for target in targets]
        state = VesselState(own.north_m, own.east_m, wrap(math.radians(own.heading_deg)), own.speed_mps)
        self.cruise_mps, goal_rad = route.speed_mps, wrap(math.radians(route.heading_deg))
        near = pressing(state, goal_rad, self.cruise_mps, contacts, self.horizon) if self.cruise_mps else []
        course_rad, speed_mps = self._steer(own.time_s, state, goal_rad, near)
        return math.degrees(course_rad), speed_mps

    def _steer(self, time_s: float, own: VesselState, goal_rad: float, near: list[Contact]) -> tuple[float, float]:
        raise NotImplementedError

    def _roles(self, own: VesselState, contacts: list[Contact]) -> ColregsGraph:
        """Pairs with the boat only: classifying every pair of targets would cost the planner time for nothing."""
        graph = ColregsGraph()
        for number, state, distance_m in contacts:
            if number not in self._classifiers:
                self._classifiers[number] = ColregsClassifier(dcpa_max=self.gate * distance_m, d_a=1e5, d_u=distance_m)
            graph.edges += self._classifiers[number].update({0: own, number: state}).edges
        return graph


class Kuwata(_Peer):
    give_way, otherwise, widest_turn_deg = 8.0, 1.5, 90.0
    _built_for = math.inf, 0.0

    def _steer(self, time_s: float, own: VesselState, goal_rad: float, near: list[Contact]) -> tuple[float, float]:
        distance_m = max((contact.safe_distance_m for contact in near), default=SAFE_DISTANCE_M)
        # Its track line is fixed when it is built, so a new one is aimed at the waypoint when the old one strays.
        if distance_m != self._built_for[1] or abs(wrap(goal_rad - self._built_for[0])) > math.radians(3):
            wide_m, narrow_m = self.give_way * distance_m, self.otherwise * distance_m
            self._config = VOAgentConfig(
                policy_type="vo_kuwata",
                tcpa_threshold=self.horizon * distance_m / self.cruise_mps,
                d_pass=wide_m,
                d_coll=narrow_m,
                d_pass_roles=RolePassDistances(wide_m, wide_m, wide_m, narrow_m, narrow_m),
                max_heading_change=math.radians(self.widest_turn_deg),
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
        self._policy.set_colregs_graph(self._roles(own, near))
        action = self._policy.select_action(own, [contact.state for contact in near])
        self.cpu_s, self.plans = self.cpu_s + time.process_time() - started_s, self.plans + 1
        return (action.heading if action.speed else own.psi) if near else goal_rad, action.speed


class Search(_Peer):
    passing, collision, contacts = 2.0, 1.2, 8
    horizon, edge, step, replan = 10.0, 1.0, 0.5, 1.0

    def __init__(self) -> None:
        super().__init__()
        self._next_plan_s, self._action = 0.0, search.DEFAULT_ACTIONS[0]
        self._planner = search.ManoeuvreSearchPlanner("0", {}, {})

    def _steer(self, time_s: float, own: VesselState, goal_rad: float, near: list[Contact]) -> tuple[float, float]:
        near = near[: self.contacts]
        if not near:
            self._planner.reset()
            self._next_plan_s, self._action = time_s, search.DEFAULT_ACTIONS[0]
            return goal_rad, self.cruise_mps
        started_s = time.process_time()
        graph = self._roles(own, near)
        if time_s >= self._next_plan_s:
            self._plan(time_s, own, goal_rad, near, graph)
        self.cpu_s += time.process_time() - started_s
        return goal_rad + math.radians(self._action.course_offset), self.cruise_mps * self._action.speed_factor

    def _plan(self, time_s: float, own: VesselState, goal_rad: float, near: list[Contact], graph: ColregsGraph) -> None:
        planner = self._planner
        distance_m = max(contact.safe_distance_m for contact in near)
        tau_s = distance_m / self.cruise_mps
        step_s, edge_s = self.step * tau_s, self.edge * tau_s

        def steady(state: VesselState, course_rad: float, speed_mps: float) -> VOAgentConfig:
            return VOAgentConfig(
                tcpa_threshold=self.horizon * tau_s,
                d_pass=self.passing * distance_m,
                d_coll=self.collision * distance_m,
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
            horizon_s=self.horizon * tau_s,
            actions=tuple(action for action in search.DEFAULT_ACTIONS if action.course_offset >= 0),
            weights=search.SearchWeights(time_ref_s=2 * edge_s, effort_ref_s=2 * edge_s),
        )
        # It is told the truth, that no target gives way, which it would otherwise have to learn by watching them.
        result = planner.plan(states, graph, time_s, intents=dict.fromkeys(states, Intent.NON_RESPONSIVE))
        self._action, self._next_plan_s = result.best.actions[0], time_s + self.replan * tau_s
        self.plans += 1
