"""The simulation's rudder node: turns the latest order into a rudder angle within the gear's angle and rate limits."""

import math
from typing import Any

from rlca.state import ORDER, OWN, Record
from rlca.vessel.description import load_vessel
from rlca.vessel.hull import STEP_S
from rlca.vessel.rudder_loop import RudderLoop
from rlca_interfaces.msg import Decision, GearCommand, OwnShip
from rlca_ros import topics
from rlca_ros.convert import to_record
from rlca_ros.parameters import RudderParameters
from rlca_ros.stage import Stage


class RudderNode(Stage[RudderParameters]):
    """Answers each own-ship state once, when its picture has been decided. It has no link to any real gear."""

    def __init__(self, **options: Any) -> None:
        super().__init__("rudder", RudderParameters, **options)
        self._rudder_loop = RudderLoop(load_vessel(self.settings.vessel))
        self._own: OwnShip | None = None
        self._order: Record = None
        self._order_tick = -1
        self._commands = self.publisher(topics.SIMULATED_GEAR)
        self.listen(topics.OWN_SHIP, self._take_own)
        self.listen(topics.DECISION, self._take_decision)

    def _take_own(self, own: OwnShip) -> None:
        self._own = own
        self._steer()

    def _take_decision(self, decision: Decision) -> None:
        self._order, self._order_tick = to_record(ORDER, decision.order), decision.tick
        self._steer()

    def _steer(self) -> None:
        if self._own is None or self._order_tick < self._own.tick:
            return
        state, self._own = self._own.state, None
        rudder_rad = float(self._rudder_loop.steer(to_record(OWN, state), self._order, STEP_S))
        command = GearCommand(rudder_rad=rudder_rad, speed_mps=float(self._order["speed_mps"]))
        self.send(self._commands, command, state.time_s)
        if state.time_s.is_integer():
            self.diagnose(state.time_s, f"rudder {math.degrees(rudder_rad):+.0f}°", speed_mps=command.speed_mps)
