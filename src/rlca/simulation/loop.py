"""The closed loop in one process: the stages of the ROS graph, called in the order that its lock-step enforces."""

from collections.abc import Iterator

from rlca.decision.settings import StackSettings
from rlca.navigation.mission import Mission
from rlca.pipeline import Cycle, Pipeline
from rlca.simulation.simulator import LINK, Heard, Simulator
from rlca.vessel.hull import STEP_S
from rlca.vessel.rudder_loop import RudderLoop


class Stack:
    """The pipeline and the rudder loop of one boat. Call it with what was heard to get a rudder angle and a speed."""

    def __init__(self, settings: StackSettings, mission: Mission) -> None:
        self._pipeline, self._rudder = Pipeline(settings, mission), RudderLoop(settings.vessel)

    def __call__(self, heard: Heard) -> tuple[float, float]:
        fusion = self._pipeline.fusion
        for line, time_s in zip(heard.lines, heard.times_s, strict=True):
            fusion.consume(line, time_s, LINK)
        if heard.picture:
            self.cycle: Cycle = self._pipeline.cycle(heard.time_s)
        assert self.cycle.decision is not None
        order = self.cycle.decision.order
        return self._rudder.steer(fusion.own(heard.time_s), order, STEP_S), order["speed_mps"]


def sail_through_nmea(simulator: Simulator, settings: StackSettings) -> Iterator[Cycle]:
    """Sail to the end, yielding each second."""
    stack = Stack(settings, simulator.mission)
    while True:
        orders = stack(simulator.readings)
        if simulator.readings.picture:
            simulator.has_arrived = bool(stack.cycle.decision and stack.cycle.decision.arrived)
            yield stack.cycle
        if simulator.finished:
            return
        simulator.step(*orders)
