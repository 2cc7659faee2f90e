"""The boat's whole stack against a rig, in one process and on simulated time: a day at sea takes minutes."""

import math
from collections.abc import Callable

from rlca.decision.policies.policy import Policy
from rlca.decision.settings import StackSettings
from rlca.helm.boat_stack import BoatStack
from rlca.helm.gear.link import Command, Gear
from rlca.helm.heartbeat import wants_stop
from rlca.helm.settings import BOAT_SAFE_DISTANCE_M, MAVLINK_PREFIX, HelmSettings
from rlca.navigation.mission import Mission
from rlca.simulation.rig.boat import Fault, Rig
from rlca.simulation.simulator import STEPS_A_SECOND
from rlca.vessel.description import Vessel


class _DirectGear(Gear):
    def __init__(self, rig: Rig, carries_speed: bool) -> None:
        self._rig, self.carries_speed = rig, carries_speed

    def send(self, command: Command, speed_mps: float) -> bytes:
        if not self._rig.has(Fault.LINK_DOWN):
            self._rig.order(command.rudder_rad, command.speed_mps if self.carries_speed else None)
        return b""

    def problem(self, now_s: float) -> str:
        return "steering link down" if self._rig.has(Fault.LINK_DOWN) else ""


class _MavlinkWire:
    """A link with the rig's ArduPilot boat at its far end. Like UDP, it gives no sign of being cut."""

    connected, problem, refused_s = True, "", -math.inf

    def __init__(self, rig: Rig, receive: Callable[[bytes], object]) -> None:
        from rlca.simulation.rig.ardupilot import GuidedBoat

        self._rig, self._receive, self._boat = rig, receive, GuidedBoat(rig, rig.order)

    def step(self) -> None:
        if (beat := self._boat.step()) and not self._rig.has(Fault.LINK_DOWN):
            self._receive(beat)

    def write(self, data: bytes) -> bool:
        if not self._rig.has(Fault.LINK_DOWN):
            self._boat.hear(data)
        return True

    def close(self) -> None:
        """There is nothing to release."""


class Rehearsal(BoatStack):
    """Each `step` is one of the rig's. If `settings.steering` is MAVLink, the rig plays an ArduPilot boat."""

    def __init__(
        self, rig: Rig, policy: Policy, mission: Mission, settings: HelmSettings, vessel: Vessel | None = None
    ) -> None:
        """`vessel` is the file that the stack is given, where that is not the rig's true hull."""
        self.rig, self._steps, vessel = rig, 0, vessel or rig.vessel
        self.lines: list[str] = []
        self._wire: _MavlinkWire | None = None
        gear: Gear = _DirectGear(rig, settings.throttle_link)
        if settings.steering.startswith(MAVLINK_PREFIX):
            from rlca.helm.gear.mavlink import MavlinkGear

            gear = MavlinkGear(self._connect, vessel)
        boat = StackSettings(vessel, policy, True, settings.throttle_link, "realistic", BOAT_SAFE_DISTANCE_M)
        super().__init__(gear, boat, mission.checked(), settings)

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

    def _connect(self, receive: Callable[[bytes], object]) -> _MavlinkWire:
        self._wire = _MavlinkWire(self.rig, receive)
        return self._wire
