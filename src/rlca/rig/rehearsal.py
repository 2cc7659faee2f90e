"""The boat's whole stack against a rig, in one process and on simulated time: a day at sea takes minutes."""

import math

from rlca.helm.gear import Command, Gear
from rlca.helm.heartbeat import wants_stop
from rlca.helm.modes import Helm
from rlca.helm.planner import Planner
from rlca.helm.settings import SAFE_DISTANCE_M, HelmSettings
from rlca.rig.boat import Fault, Rig
from rlca.risk.assessor import Assessor
from rlca.sensing.fusion import Fusion, FusionSettings
from rlca.simulation.simulator import LINK, STEPS_A_SECOND


class _DirectGear(Gear):
    def __init__(self, rig: Rig, carries_speed: bool) -> None:
        self._rig, self._carries_speed = rig, carries_speed

    def send(self, command: Command, speed_mps: float) -> bytes:
        if not self._rig.has(Fault.LINK_DOWN):
            self._rig.order(command.rudder_rad, command.speed_mps if self._carries_speed else None)
        return b""

    def problem(self, now_s: float) -> str:
        return "steering link down" if self._rig.has(Fault.LINK_DOWN) else ""


class Rehearsal:
    """Each `step` passes on what the boat's nodes would, at their rates. With no `planner`, no decision is heard."""

    def __init__(self, rig: Rig, planner: Planner | None, settings: HelmSettings) -> None:
        self.rig, self.planner = rig, planner
        self.helm = Helm([_DirectGear(rig, settings.throttle_link)], rig.vessel, settings)
        self.lines: list[str] = []
        self._fusion = Fusion(FusionSettings.aboard(rig.vessel))
        self._assessor = Assessor(SAFE_DISTANCE_M, rig.vessel.length_m)
        self._steps = 0

    @property
    def now_s(self) -> float:
        return self._steps / STEPS_A_SECOND

    def step(self) -> None:
        self._steps += 1
        helm, now_s = self.helm, self.now_s
        self.lines = self.rig.step()
        for line in self.lines:
            self._fusion.consume(line, now_s, LINK)
        if self._steps % 2 == 0:
            helm.see_health(self._fusion.health(now_s), now_s, now_s)
        if (stop := wants_stop(self.rig.heartbeat())) is not None:
            helm.see_heartbeat(stop, now_s)
        if self._steps % STEPS_A_SECOND == 0 and self.planner:
            self._decide(self.planner, now_s)
        if (own := self._fusion.own(now_s)) is not None:
            helm.see_own(own, now_s, now_s)
        helm.tick(now_s, now_s)

    def run(self, seconds: float) -> None:
        for _ in range(math.ceil(seconds * STEPS_A_SECOND)):
            self.step()

    def _decide(self, planner: Planner, now_s: float) -> None:
        picture = self._fusion.picture(now_s)
        if picture.own is not None and picture.frame is not None:
            encounters = self._assessor.assess(picture.own, picture.tracks)
            planner.survey((picture.frame.lat, picture.frame.lon), picture.own, picture.tracks, encounters)
            planner.lay_route(picture.own, join=True)
            if decision := planner.decide(picture.own, picture.tracks, encounters):
                self.helm.inputs.see_order(decision.order, decision.arrived, now_s, now_s)
        self.helm.inputs.see_readiness(planner.readiness(has_picture=picture.own is not None), now_s, now_s)
