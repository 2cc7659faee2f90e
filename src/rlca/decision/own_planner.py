"""A planner of one's own at work on one boat: asked each second, timed, checked, and put behind the guard."""

import math
import reprlib
from collections.abc import Callable
from typing import Any

from rlca.decision.choice import propose
from rlca.decision.policies.policy import Policy
from rlca.decision.policies.time_limit import OverrunError, call_within
from rlca.decision.situation import describe
from rlca.navigation.shore import Shores
from rlca.state import Record, Records, Steering
from rlca.units import yaw_from_compass

TIME_LIMIT_S = 1.0
"""For each decision, unless the class has a `time_limit_s`."""

PLANNER_FAILED = "planner_failed"
"""The fault in a verdict."""

_START_LIMIT_S = 60.0


class OwnPlanner:
    """Once it has a `failure` it is asked no more, and the order is to stop."""

    def __init__(self, policy: Policy) -> None:
        assert policy.planner and policy.planner_file
        self.policy, self._file, self.failure, self.overran = policy, policy.planner_file, "", False
        self._instance = self._call(_START_LIMIT_S, policy.planner)
        self._limit_s: float = getattr(self._instance, "time_limit_s", TIME_LIMIT_S)
        if not (isinstance(self._limit_s, int | float) and self._limit_s > 0):
            self._fail("has a time_limit_s that is no positive number")

    def decide(
        self, state: Record, own: Record, tracks: Records, encounters: Records, route: Records, shores: Shores
    ) -> None:
        """In place of `after_policy`: write the state's order."""
        if not self.failure:
            situation = describe(state, own, tracks, encounters, route, shores)
            situation[-1].clearance_m(0.0, 0.0)  # Compiling our kernel is not the planner's time.
            answer = self._call(self._limit_s, lambda: self._instance.decide(*situation))
        if not self.failure and (wanted := self._check(answer)):
            propose(state, own, tracks, encounters, shores, *wanted)
        else:
            order, state["guarded"] = state["order"], False
            order["steering"], order["rudder_rad"], order["speed_mps"] = Steering.RUDDER, 0.0, 0.0

    def _call(self, limit_s: float, job: Callable[[], Any]) -> Any:
        try:
            result, error = call_within(limit_s, job)
        except OverrunError:
            self.overran = True
            self._fail(f"took more than {limit_s:g} s")
            return None
        if error is not None:
            self._fail(self._file.blame(error))
        return result

    def _check(self, answer: Any) -> tuple[float, float] | None:
        """The yaw and the speed in an answer."""
        try:
            heading_deg, speed_mps = answer
            if math.isfinite(heading_deg) and math.isfinite(speed_mps) and speed_mps >= 0:
                return yaw_from_compass(float(heading_deg)), float(speed_mps)
        except Exception:  # It can be any object at all.
            pass
        self._fail(f"returned {' '.join(reprlib.repr(answer).split())}, not a heading and a speed of 0 or more")
        return None

    def _fail(self, what: str) -> None:
        self.failure = f"the planner {self.policy.name} {what}"
