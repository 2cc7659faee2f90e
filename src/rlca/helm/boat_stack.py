"""The boat's whole stack in one process, on whatever clock it is given."""

import math
from collections.abc import Iterable

from rlca.decision.settings import StackSettings
from rlca.helm.gear.link import Gear
from rlca.helm.modes import ON_MISSION, Helm, Mode
from rlca.helm.settings import HelmSettings
from rlca.navigation.mission import Mission
from rlca.pipeline import Pipeline

LINK = "instruments"
"""The name under which fusion hears the sentences."""

_HEALTH_PERIOD_S = 0.15


class BoatStack:
    """The pipeline and the helm, passing on what their nodes would. Unless it `decides`, its decision node is dead."""

    def __init__(self, gear: Gear, settings: StackSettings, mission: Mission, helm_settings: HelmSettings) -> None:
        self.pipeline = Pipeline(settings, mission)
        self.helm = Helm([gear], settings.vessel, helm_settings, on_change=self._see_mode)
        self.decides = True
        self._health_s, self._decision_due_s = -math.inf, 1.0
        self._see_mode(self.helm.mode, self.helm.reason)

    def advance(self, lines: Iterable[str], now_s: float) -> None:
        """Hear these sentences and steer. The steps may be uneven, up to a quarter of a second."""
        self.hear(lines, now_s)
        self.steer(now_s, now_s)

    def hear(self, lines: Iterable[str], now_s: float) -> None:
        """Bring all that the helm knows up to date."""
        helm, fusion = self.helm, self.pipeline.fusion
        is_due = now_s - self._health_s >= _HEALTH_PERIOD_S
        for line in (*lines, *helm.gear.poll(now_s)):
            fusion.consume(line, now_s, LINK)
            is_due |= "HTD," in line  # The helm must know of an override at once.
        if is_due:
            self._health_s = now_s
            helm.see_health(fusion.health(now_s), now_s, now_s)
        self._decide(now_s)
        if (own := fusion.own(now_s)) is not None:
            helm.inputs.see_own(own, now_s, now_s)

    def steer(self, now_s: float, wall_s: float) -> None:
        """Run the watchdog and send an order, which is a new one if the helm has just been engaged."""
        self._decide(now_s)
        self.helm.tick(now_s, wall_s)

    def _see_mode(self, mode: Mode, reason: str) -> None:
        if self.pipeline.decider.assign(self.helm.task, steering=mode in ON_MISSION):
            self._decision_due_s = -math.inf

    def _decide(self, now_s: float) -> None:
        if now_s < self._decision_due_s or not self.decides:
            return
        self._decision_due_s = math.floor(now_s) + 1.0
        picture, _, decision = self.pipeline.cycle(now_s)
        if decision:
            self.helm.inputs.see_order(decision.order, decision.arrived, now_s, now_s, decision.progress)
        self.helm.inputs.see_readiness(
            self.pipeline.decider.readiness(has_picture=picture.own is not None), now_s, now_s
        )
