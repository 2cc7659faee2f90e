"""The boat's whole stack against a rig, in one process and on simulated time: a day at sea takes minutes."""

import math
from collections.abc import Callable
from typing import Self

from rlca.decision.policies.policy import Policy
from rlca.decision.settings import StackSettings
from rlca.helm.boat_stack import BoatStack
from rlca.helm.gear.link import Command, Gear, Takes
from rlca.helm.gear.opening import make_gear
from rlca.helm.heartbeat import wants_stop
from rlca.helm.settings import BOAT_SAFE_DISTANCE_M, HTC, TOPIC_LINKS, HelmSettings, split_steering
from rlca.navigation.mission import Mission
from rlca.simulation.rig.autopilot import FarEnd, far_end
from rlca.simulation.rig.boat import Fault, Rig
from rlca.simulation.simulator import STEPS_A_SECOND
from rlca.vessel.description import Vessel


class _DirectGear(Gear):
    """A driver that is wired straight to the rig."""

    def __init__(self, rig: Rig, takes: Takes, carries_speed: bool) -> None:
        self._rig, self.takes, self.carries_speed = rig, takes, carries_speed
        if takes is not Takes.RUDDER:
            rig.reports_rudder, rig.steering_mode = False, ""

    def send(self, command: Command) -> bytes:
        rig, speed_mps = self._rig, command.speed_mps if self.carries_speed else None
        if rig.has(Fault.LINK_DOWN):
            return b""
        if command.yaw_rad is not None:
            rig.order_heading(command.yaw_rad, speed_mps)
        elif self.takes is Takes.TURN_RATE:
            rig.order(rig.vessel.rudder_for_turn_rad(-command.yaw_rate_radps, rig.sog_mps), speed_mps)
        else:
            rig.order(command.rudder_rad, speed_mps)
        return b""

    def problem(self, now_s: float) -> str:
        return "steering link down" if self._rig.has(Fault.LINK_DOWN) else ""


class _Wire:
    """A link with one of the rig's autopilots at its far end. Like UDP, it gives no sign of being cut."""

    connected, problem, refused_s = True, "", -math.inf

    def __init__(self, far: FarEnd) -> None:
        self._far = far
        self._receive: Callable[[bytes], object] | None = None

    def connect(self, receive: Callable[[bytes], object] | None) -> Self:
        self._receive = receive
        return self

    def step(self) -> None:
        if (data := self._far.step()) and self._receive and not self._far.rig.has(Fault.LINK_DOWN):
            self._receive(data)

    def write(self, data: bytes) -> bool:
        if not self._far.rig.has(Fault.LINK_DOWN):
            self._far.hear(data)
        return True

    def close(self) -> None:
        """There is nothing to release."""


class Rehearsal(BoatStack):
    """Each `step` is one of the rig's. It plays the autopilot that `settings.steering` names, such as `apb+rig`."""

    def __init__(
        self, rig: Rig, policy: Policy, mission: Mission, settings: HelmSettings, vessel: Vessel | None = None
    ) -> None:
        """`vessel` is the file that the stack is given, where that is not the rig's true hull."""
        self.rig, self._steps, vessel = rig, 0, vessel or rig.vessel
        self.lines: list[str] = []
        protocol, _ = split_steering(settings.steering)
        self._wire = None if protocol == HTC else _Wire(far_end(protocol, rig))
        if self._wire:
            gear = make_gear(protocol, self._wire.connect)
        else:
            gear = _DirectGear(rig, TOPIC_LINKS.get(settings.steering, Takes.RUDDER), settings.throttle_link)
        boat = StackSettings(vessel, policy, True, settings.throttle_link, "realistic", BOAT_SAFE_DISTANCE_M)
        super().__init__(gear, boat.in_visibility(rig.scenario.visibility), mission.checked(), settings)

    @property
    def now_s(self) -> float:
        return self._steps / STEPS_A_SECOND

    def step(self) -> None:
        self._steps += 1
        self.lines = self.rig.step()
        if self._wire:
            self._wire.step()
        if (beat := self.rig.heartbeat()) and (stop := wants_stop(beat)) is not None:
            self.helm.see_heartbeat(stop, self.now_s)
        self.advance(self.lines, self.now_s)

    def run(self, seconds: float) -> None:
        for _ in range(math.ceil(seconds * STEPS_A_SECOND)):
            self.step()
