"""The boat's whole stack in one process, on whatever clock it is given."""

import math
from collections.abc import Iterable

from rlca.decision.settings import StackSettings
from rlca.helm.gear.link import Gear
from rlca.helm.modes import Helm
from rlca.helm.settings import HelmSettings
from rlca.navigation.mission import Mission
from rlca.pipeline import Pipeline

_HEALTH_PERIOD_S = 0.15
_LINK = "instruments"


class BoatStack:
    """The pipeline and the helm, passing on what their nodes would. Unless it `decides`, its decision node is dead."""

    def __init__(self, gear: Gear, settings: StackSettings, mission: Mission, helm_settings: HelmSettings) -> None:
        self.pipeline, self.helm = Pipeline(settings, mission), Helm([gear], settings.vessel, helm_settings)
        self.decides = True
        self._health_s, self._second = -math.inf, 0

    def advance(self, lines: Iterable[str], now_s: float) -> None:
        """Hear these sentences and steer. The steps may be uneven, up to a quarter of a second."""
        helm, fusion = self.helm, self.pipeline.fusion
        is_due = now_s - self._health_s >= _HEALTH_PERIOD_S
        for line in (*lines, *helm.gear.poll(now_s)):
            fusion.consume(line, now_s, _LINK)
            is_due |= "HTD," in line  # The helm must know of an override at once.
        if is_due:
            self._health_s = now_s
            helm.see_health(fusion.health(now_s), now_s, now_s)
        if int(now_s) != self._second and self.decides:
            self._second = int(now_s)
            self._decide(now_s)
        if (own := fusion.own(now_s)) is not None:
            helm.inputs.see_own(own, now_s, now_s)
        helm.tick(now_s, now_s)

    def _decide(self, now_s: float) -> None:
        picture, _, decision = self.pipeline.cycle(now_s)
        if decision:
            self.helm.inputs.see_order(decision.order, decision.arrived, now_s, now_s)
        self.helm.inputs.see_readiness(
            self.pipeline.decider.readiness(has_picture=picture.own is not None), now_s, now_s
        )
