"""The decision node: answers each assessment with an order, along the route of the latest mission."""

from typing import Any

import numpy as np

from rlca import resources
from rlca.decision.navigator import Navigator
from rlca.decision.policy import load_policy
from rlca.sensing.frame import LocalFrame
from rlca.state import ENCOUNTER, OWN, TRACK
from rlca.vessel.description import load_vessel
from rlca_interfaces.msg import Assessment, Mission, Traffic
from rlca_ros import topics
from rlca_ros.convert import to_record, to_records
from rlca_ros.decisions import to_decision_message
from rlca_ros.parameters import DecisionParameters
from rlca_ros.stage import Stage


class DecisionNode(Stage[DecisionParameters]):
    def __init__(self, **options: Any) -> None:
        super().__init__("decision", DecisionParameters, **options)
        self._policy, self._vessel = load_policy(self.settings.policy), load_vessel(self.settings.vessel)
        self._mission: Mission | None = None
        self._navigator: Navigator | None = None
        self._unanswered: Assessment | None = None
        self._decisions = self.publisher(topics.DECISION)
        self.listen(topics.MISSION, self._take_mission)
        self.listen(topics.ASSESSMENT, self._decide)

    def _take_mission(self, mission: Mission) -> None:
        self._mission, self._navigator = mission, None
        if self._unanswered:
            self._decide(self._unanswered)

    def _decide(self, assessment: Assessment) -> None:
        # The first assessment may overtake the mission, and in lock-step no other follows until it is answered.
        self._unanswered = None if self._mission else assessment
        if not self._mission:
            return
        traffic = assessment.traffic
        self._navigator = self._navigator or self._lay_route(self._mission, traffic)
        own, tracks = to_record(OWN, traffic.own), to_records(TRACK, traffic.tracks)
        decision = self._navigator.decide(own, tracks, to_records(ENCOUNTER, assessment.encounters))
        self.send(self._decisions, to_decision_message(decision, traffic), traffic.own.time_s)
        self.diagnose(traffic.own.time_s, decision.reason, policy=self._policy.name, guarded=decision.guarded)

    def _lay_route(self, mission: Mission, traffic: Traffic) -> Navigator:
        settings, frame = self.settings, LocalFrame(traffic.origin.lat_deg, traffic.origin.lon_deg)
        route = np.column_stack(frame.to_local(np.array(mission.lat_deg), np.array(mission.lon_deg)))
        files = {"model": self._policy.path, "vessel": resources.find("vessel", settings.vessel)}
        self.send_setup(traffic.own.time_s, traffic.tick, files, route=route.tolist(), speed_mps=mission.speed_mps)
        switches = {"guard": settings.guard, "throttle": settings.throttle}
        return Navigator(self._policy, self._vessel, route, mission.speed_mps, **switches)
