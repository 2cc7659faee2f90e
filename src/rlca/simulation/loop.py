"""The closed loop in one process: the stages of the ROS graph, called in the order that its lock-step enforces."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from rlca.decision.navigator import Decision, Navigator
from rlca.decision.policy import Policy
from rlca.defaults import SAFE_DISTANCE_M
from rlca.risk.assessor import Assessor
from rlca.sensing.fusion import Fusion, Picture
from rlca.sensing.settings import FusionSettings
from rlca.simulation.simulator import LINK, Mission, Readings, Simulator
from rlca.state import Records
from rlca.vessel.autopilot import Autopilot
from rlca.vessel.description import Vessel
from rlca.vessel.hull import STEP_S


@dataclass(frozen=True)
class Outfit:
    """What a simulated boat is sailed with."""

    vessel: Vessel
    policy: Policy
    guard: bool = True
    throttle: bool = True
    sensors: str = "ideal"
    safe_distance_m: float = SAFE_DISTANCE_M

    def crew(self, mission: Mission) -> "Stack":
        """A stack that sails `mission`."""
        return Stack(self, mission)


class Tick(NamedTuple):
    """One picture, and what came of it."""

    picture: Picture
    encounters: Records
    decision: Decision


class Stack:
    """Fusion, risk, decision and rudder for one boat. Call it with readings to get a rudder angle and a speed."""

    tick: Tick

    def __init__(self, outfit: Outfit, mission: Mission) -> None:
        self._outfit, self._mission = outfit, mission
        self._fusion = Fusion(FusionSettings.aboard(outfit.vessel, accuracy=outfit.sensors))
        self._assessor = Assessor(outfit.safe_distance_m, outfit.vessel.length_m)
        self._navigator: Navigator | None = None
        self._autopilot = Autopilot(outfit.vessel)

    def __call__(self, readings: Readings) -> tuple[float, float]:
        for line, time_s in zip(readings.lines, readings.times_s, strict=True):
            self._fusion.consume(line, time_s, LINK)
        own = self._fusion.own(readings.time_s)
        if readings.picture:
            picture = self._fusion.picture(readings.time_s)
            encounters = self._assessor.assess(picture.own, picture.tracks)
            self._navigator = self._navigator or self._make_navigator()
            self.tick = Tick(picture, encounters, self._navigator.decide(picture.own, picture.tracks, encounters))
        order = self.tick.decision.order
        return self._autopilot.steer(own, order, STEP_S), order["speed_mps"]

    def _make_navigator(self) -> Navigator:
        """The route can be laid down only once the first fix has set fusion's frame."""
        outfit, (route_deg, speed_mps), frame = self._outfit, self._mission, self._fusion.frame
        assert frame is not None
        route = np.column_stack(frame.to_local(*route_deg.T))
        return Navigator(outfit.policy, outfit.vessel, route, speed_mps, guard=outfit.guard, throttle=outfit.throttle)


def sail_through_nmea(simulator: Simulator, outfit: Outfit) -> Iterator[Tick]:
    """Sail to the end, yielding each second."""
    stack = outfit.crew(simulator.mission)
    while True:
        orders = stack(simulator.readings)
        if simulator.readings.picture:
            yield stack.tick
        if simulator.finished:
            return
        simulator.step(*orders)
