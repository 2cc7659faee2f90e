"""Fusion → risk → decision, wired once for all that runs them in one process. The nodes hold one stage each."""

from typing import NamedTuple

from rlca.decision.answers import Decision
from rlca.decision.settings import StackSettings
from rlca.decision.stage import DecisionStage
from rlca.navigation.mission import Mission
from rlca.risk.assessor import Assessor
from rlca.sensing.fusion import Fusion, FusionSettings, Picture
from rlca.state import Records


class Cycle(NamedTuple):
    """One picture and what came of it. Encounters need our own position, and a decision needs a route too."""

    picture: Picture
    encounters: Records | None
    decision: Decision | None


class Pipeline:
    """Give lines to `fusion`, and call `cycle` once a second."""

    def __init__(
        self,
        settings: StackSettings,
        mission: Mission | None = None,
        sensing: FusionSettings | None = None,
        is_confined: bool = False,
    ) -> None:
        """A mission with a chart implies confined water."""
        self.fusion = Fusion(sensing or FusionSettings.aboard(settings.vessel, accuracy=settings.sensors))
        is_confined |= bool(mission and mission.chart)
        self.assessor = Assessor(settings.safe_distance_m, settings.vessel.length_m, settings.conduct, is_confined)
        self.decider = DecisionStage(settings, mission)

    def cycle(self, time_s: float) -> Cycle:
        return self.answer(self.fusion.picture(time_s))

    def answer(self, picture: Picture) -> Cycle:
        own, frame = picture.own, picture.frame
        if own is None or frame is None:
            return Cycle(picture, None, None)
        encounters = self.assessor.assess(own, picture.tracks)
        return Cycle(picture, encounters, self.decider.decide(own, picture.tracks, encounters, (frame.lat, frame.lon)))
