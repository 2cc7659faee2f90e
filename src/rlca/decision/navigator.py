"""The decision stage for one boat."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import numpy.typing as npt

from rlca.decision import observation, paper_observation
from rlca.decision.actions import OPTIONS
from rlca.decision.choice import CHOICE, conclude, prepare
from rlca.decision.guard import ROLLOUT
from rlca.decision.pilot import PILOT, start_pilot
from rlca.decision.policy import Policy
from rlca.decision.reasons import explain
from rlca.decision.shore import NO_SHORES, OPEN_SEA
from rlca.errors import InputError
from rlca.risk.assessor import Assessor
from rlca.risk.roles import bars_port_turn, stands_on
from rlca.state import ORDER, OWN, TRACK, Floats, Record, Records, Steering, blank
from rlca.vessel.description import Vessel

if TYPE_CHECKING:
    from rlca.decision.area import Area


@dataclass(frozen=True, slots=True)
class Decision:
    """An order, with everything that led to it. If the guard overrules a rudder policy, `action` is an alteration."""

    order: Record
    action: int
    proposed: int
    q_values: Floats
    mask: npt.NDArray[np.bool_]
    observation: Floats
    guarded: bool
    reason: str
    target_id: int
    rule: str
    waypoint: int
    arrived: bool
    given_up: int = 0


class Navigator:
    """Steers along `route`, an (n, 2) array of waypoints, keeping clear of targets and within `area`."""

    def __init__(
        self,
        policy: Policy,
        vessel: Vessel,
        route: npt.ArrayLike,
        cruise_mps: float,
        *,
        guard: bool = True,
        throttle: bool = True,
        area: "Area | None" = None,
    ) -> None:
        self._route = np.array(route, float).reshape(-1, 2)
        if not len(self._route) or not np.isfinite(self._route).all():
            raise InputError("a route needs at least one waypoint, all finite")
        if area is not None:
            area.check_route(self._route)
        self._policy, self._hull, self._shores = policy, vessel.hull(), area.shore if area else NO_SHORES
        self._cruise_mps, self._throttle, self._by_rudder = float(cruise_mps), bool(throttle), policy.by_rudder
        self._choice = blank(
            CHOICE, by_rudder=policy.by_rudder, has_guard=guard and policy.avoids, is_blind=not policy.avoids
        )
        self._outlook, self._options = blank(observation.OUTLOOK), blank(OPTIONS)
        self._rollout, self._pilot = blank(ROLLOUT, water=0 if area else OPEN_SEA), blank(PILOT)
        self.reset()

    def reset(self) -> None:
        """Start the route again, from wherever the boat is next seen."""
        start_pilot(self._pilot, self._cruise_mps, self._throttle)

    def warm_up(self) -> None:
        """Load the compiled code and the network by making one decision, then start afresh."""
        own = blank(OWN, east_m=self._route[0, 0] - 100.0, north_m=self._route[0, 1], v_east_mps=self._cruise_mps)
        tracks = np.zeros(0, TRACK)
        self.decide(own, tracks, Assessor().assess(own, tracks))
        for role_test in stands_on, bars_port_turn:  # Reasons call these from Python.
            role_test(0)
        self.reset()

    def decide(self, own: Record, tracks: Records, encounters: Records) -> Decision:
        """The order for this moment. Call it once a second, with one encounter for each track."""
        if len(tracks) != len(encounters):
            raise ValueError(f"{len(tracks)} tracks but {len(encounters)} encounters")
        choice, outlook, options, pilot, hull = self._choice, self._outlook, self._options, self._pilot, self._hull
        inputs = np.empty((1, observation.SIZE), np.float32)
        prepare(choice, outlook, options, pilot, own, hull, self._route, tracks, encounters, inputs[0])
        if self._by_rudder and self._policy.card:
            inputs = np.empty((1, self._policy.card.observation_size), np.float32)
            goal = pilot["goal_east_m"], pilot["goal_north_m"]
            paper_observation.observe(own, tracks, encounters, *goal, pilot["leg_yaw_rad"], inputs[0])
        q_values = self._policy.q_values(inputs)[0]
        order = np.zeros(1, ORDER)[0]
        rollout, shores = self._rollout, self._shores
        conclude(choice, outlook, options, rollout, pilot, own, hull, tracks, encounters, shores, q_values, order)

        proposed, action, guarded, *_ = choice.item()
        mask = np.ones(len(q_values), bool) if self._by_rudder else options["mask"].astype(bool)
        reason, target_id, rule = explain(choice, outlook, rollout, pilot, encounters, order)
        if not math.isfinite(q_values.sum()) or math.isnan(rollout["clearance"]):
            # No action may be chosen from these. An order that is not finite makes the helm stop the boat.
            order = blank(ORDER, steering=Steering.RUDDER, rudder_rad=math.nan)
            what = "guard: the picture is" if math.isnan(rollout["clearance"]) else "the policy's values are"
            reason, target_id, rule = f"{what} not finite: stop", 0, ""
        progress = int(pilot["waypoint"]), bool(pilot["arrived"]), int(pilot["given_up"])
        return Decision(order, action, proposed, q_values, mask, inputs[0], guarded, reason, target_id, rule, *progress)
