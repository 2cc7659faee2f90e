"""The boat's whole stack against a rig, in one process and on simulated time: a day at sea takes minutes."""

import math
from collections.abc import Callable, Iterable

from rlca.helm.gear import Command, Gear
from rlca.helm.heartbeat import wants_stop
from rlca.helm.modes import Helm
from rlca.helm.planner import Planner
from rlca.helm.settings import MAVLINK_PREFIX, SAFE_DISTANCE_M, HelmSettings
from rlca.rig.boat import Fault, Rig
from rlca.risk.assessor import Assessor
from rlca.sensing.fusion import Fusion, FusionSettings
from rlca.simulation.simulator import LINK, STEPS_A_SECOND
from rlca.vessel.description import Vessel

_HEALTH_PERIOD_S = 0.15


class BoatStack:
    """Fusion, risk, decision and the helm, passing on what their nodes would. With no `planner`, nothing decides."""

    def __init__(self, gear: Gear, vessel: Vessel, planner: Planner | None, settings: HelmSettings) -> None:
        self.planner, self.helm = planner, Helm([gear], vessel, settings)
        self._fusion = Fusion(FusionSettings.aboard(vessel))
        self._assessor = Assessor(SAFE_DISTANCE_M, vessel.length_m)
        self._health_s, self._second = -math.inf, 0

    def advance(self, lines: Iterable[str], now_s: float) -> None:
        """Hear these sentences and steer. The steps may be uneven, up to a quarter of a second."""
        helm = self.helm
        is_due = now_s - self._health_s >= _HEALTH_PERIOD_S
        for line in (*lines, *helm.gear.poll(now_s)):
            self._fusion.consume(line, now_s, LINK)
            is_due |= "HTD," in line  # The helm must know of an override at once.
        if is_due:
            self._health_s = now_s
            helm.see_health(self._fusion.health(now_s), now_s, now_s)
        if int(now_s) != self._second and self.planner:
            self._second = int(now_s)
            self._decide(self.planner, now_s)
        if (own := self._fusion.own(now_s)) is not None:
            helm.inputs.see_own(own, now_s, now_s)
        helm.tick(now_s, now_s)

    def _decide(self, planner: Planner, now_s: float) -> None:
        picture = self._fusion.picture(now_s)
        if picture.own is not None and picture.frame is not None:
            encounters = self._assessor.assess(picture.own, picture.tracks)
            planner.survey((picture.frame.lat, picture.frame.lon), picture.own, picture.tracks, encounters)
            planner.lay_route(picture.own, join=True)
            if decision := planner.decide(picture.own, picture.tracks, encounters):
                self.helm.inputs.see_order(decision.order, decision.arrived, now_s, now_s)
        self.helm.inputs.see_readiness(planner.readiness(has_picture=picture.own is not None), now_s, now_s)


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
        from rlca.rig.ardupilot import GuidedBoat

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

    def __init__(self, rig: Rig, planner: Planner | None, settings: HelmSettings, vessel: Vessel | None = None) -> None:
        """`vessel` is the file that the stack is given, where that is not the rig's true hull."""
        self.rig, self._steps, vessel = rig, 0, vessel or rig.vessel
        self.lines: list[str] = []
        self._wire: _MavlinkWire | None = None
        gear: Gear = _DirectGear(rig, settings.throttle_link)
        if settings.steering.startswith(MAVLINK_PREFIX):
            from rlca.helm.mavlink import MavlinkGear

            gear = MavlinkGear(self._connect, vessel)
        super().__init__(gear, vessel, planner, settings)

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
