"""The risk node: answers each picture with DCPA, TCPA, the risk index and our role for every target."""

from typing import Any

from rlca.colregs.conduct import Conduct
from rlca.risk.assessor import Assessor
from rlca.state import OWN, TRACK, Role
from rlca.vessel.description import load_vessel
from rlca_interfaces.msg import Assessment, Encounter, Traffic
from rlca_ros import topics
from rlca_ros.convert import to_messages, to_record, to_records
from rlca_ros.parameters import RiskParameters
from rlca_ros.stage import Stage


class RiskNode(Stage[RiskParameters]):
    def __init__(self, **options: Any) -> None:
        super().__init__("risk", RiskParameters, **options)
        settings, conduct = self.settings, Conduct().changed(dict(self.settings))
        length_m = load_vessel(settings.vessel).length_m
        self._assessor = Assessor(settings.safe_distance_m, length_m, conduct, settings.confined)
        self._last: Traffic | None = None
        self._assessments = self.publisher(topics.ASSESSMENT)
        self.listen(topics.TRAFFIC, self._assess)

    def _assess(self, traffic: Traffic) -> None:
        time_s = traffic.own.time_s
        if self._last is None or traffic.tick < self._last.tick or traffic.origin != self._last.origin:
            # Fusion has started again, and its track ids and frame mean something else now.
            self._assessor.reset()
            self.send_setup(time_s, traffic.tick, {})
        self._last = traffic
        encounters = self._assessor.assess(to_record(OWN, traffic.own), to_records(TRACK, traffic.tracks))
        self.send(self._assessments, Assessment(traffic=traffic, encounters=to_messages(Encounter, encounters)), time_s)
        with_role = int((encounters["role"] != Role.NONE).sum())
        self.diagnose(time_s, f"{with_role} encounters", tick=traffic.tick, risk=encounters["risk"].max(initial=0))
