"""The console node: listens to the graph, and serves what it hears as a read-only page on 127.0.0.1."""

from typing import Any

from diagnostic_msgs.msg import DiagnosticArray

from rlca.assessment.console import Console
from rlca.assessment.pages import waters
from rlca.recording.setup import Setup
from rlca.sensing.frame import LocalFrame
from rlca.state import ENCOUNTER, ORDER, OWN, TRACK
from rlca_interfaces import msg
from rlca_ros import topics
from rlca_ros.convert import to_identities, to_record, to_records
from rlca_ros.parameters import ConsoleParameters
from rlca_ros.stage import Stage


class ConsoleNode(Stage[ConsoleParameters]):
    def __init__(self, **options: Any) -> None:
        super().__init__("console", ConsoleParameters, **options)
        self._console = Console(f"Console {self.get_namespace()}", self.settings.console_port)
        self._watch(topics.ASSESSMENT, self._show_picture)
        self._watch(topics.DECISION, self._show_intent)
        self._watch(topics.HELM_STATUS, self._show_helm)
        self._watch(topics.HEALTH, self._console.show_sensors)
        self._watch(topics.DIAGNOSTICS, self._show_health)
        self.listen(topics.SETUP, self._show_waters)
        print(f"Console at {self._console.url}", flush=True)

    def close(self) -> None:
        self._console.close()

    def _watch(self, topic: topics.Topic, callback: Any) -> None:
        """With a short queue, so that a console that falls behind skips to the present."""
        self.listen(topics.Topic(topic.name, topic.type, topics.LATEST), callback)

    def _show_picture(self, assessment: msg.Assessment) -> None:
        traffic = assessment.traffic
        tracks, encounters = to_records(TRACK, traffic.tracks), to_records(ENCOUNTER, assessment.encounters)
        self._console.show_picture(to_record(OWN, traffic.own), tracks, encounters, to_identities(traffic.tracks))

    def _show_intent(self, decision: msg.Decision) -> None:
        self._console.show_intent(decision, to_record(ORDER, decision.order))

    def _show_helm(self, status: msg.HelmStatus) -> None:
        self._console.show_helm(status.mode, status.reason, status.alarm, status.refusals)

    def _show_health(self, diagnostics: DiagnosticArray) -> None:
        for status in diagnostics.status:
            if status.hardware_id == self.settings.run_id:
                self._console.show_health(status.name.rpartition("/")[2], ord(status.level), status.message)

    def _show_waters(self, message: msg.Setup) -> None:
        if message.node == "decision":
            setup = Setup.of(message)
            mission, frame = setup.mission(), LocalFrame(*setup.settings["origin"])
            self._console.show_waters(waters(mission.route(frame), mission.area(frame)))
