"""The console node: listens to the graph, and serves what it hears as a read-only page on 127.0.0.1."""

from typing import Any

from diagnostic_msgs.msg import DiagnosticArray
from std_msgs.msg import String

from rlca.assessment.console import Console
from rlca.errors import InputError
from rlca.navigation.chart_file import load_chart
from rlca.navigation.mission import Mission
from rlca.recording.decisions import to_decision
from rlca.recording.setup import Setup
from rlca.sensing.frame import LocalFrame
from rlca.state import ENCOUNTER, OWN, TRACK
from rlca.vessel.description import load_vessel
from rlca_interfaces import msg
from rlca_ros import topics
from rlca_ros.convert import to_identities, to_record, to_records
from rlca_ros.parameters import ConsoleParameters
from rlca_ros.stage import Stage


class ConsoleNode(Stage[ConsoleParameters]):
    def __init__(self, **options: Any) -> None:
        super().__init__("console", ConsoleParameters, **options)
        self._console = Console(f"Console {self.get_namespace()}", self.settings.console_port, self.settings.run_id)
        self._mission: Mission | None = None
        self._origin: tuple[float, float] | None = None
        self._tick = self._starts = 0
        self.listen(topics.Topic(self.pulse.name, String, topics.RELIABLE), self._hear_pulse)
        self._watch(topics.ASSESSMENT, self._show_picture)
        self._watch(topics.DECISION, self._show_intent)
        self._watch(topics.HELM_STATUS, self._show_helm)
        self._watch(topics.HEALTH, self._console.show_sensors)
        self._watch(topics.DIAGNOSTICS, self._show_health)
        self.listen(topics.SETUP, self._take_mission)
        print(f"Console at {self._console.url}", flush=True)

    def close(self) -> None:
        self._console.close()

    def _watch(self, topic: topics.Topic, callback: Any) -> None:
        """With a short queue, so that a console that falls behind skips to the present."""
        self.listen(topics.Topic(topic.name, topic.type, topics.LATEST), callback)

    def _hear_pulse(self, beat: String) -> None:
        name, _, process = beat.data.partition(" ")
        self._console.nodes.hear(name, int(process))

    def _show_picture(self, assessment: msg.Assessment) -> None:
        traffic = assessment.traffic
        origin = traffic.origin.lat_deg, traffic.origin.lon_deg
        self._starts, self._tick = self._starts + (traffic.tick < self._tick), traffic.tick
        if origin != self._origin:
            is_new_frame, self._origin = self._origin is not None, origin
            self._lay_waters(is_new_frame)
        tracks, encounters = to_records(TRACK, traffic.tracks), to_records(ENCOUNTER, assessment.encounters)
        identities, ages_s = to_identities(traffic.tracks), [track.age_s for track in traffic.tracks]
        frame = f"{origin} {self._starts}"
        self._console.show_picture(to_record(OWN, traffic.own), tracks, encounters, identities, ages_s, frame)

    def _show_intent(self, decision: msg.Decision) -> None:
        self._console.show_intent(to_decision(decision))

    def _show_helm(self, status: msg.HelmStatus) -> None:
        self._console.show_helm(status.mode, status.reason, status.alarm, status.refusals)

    def _show_health(self, diagnostics: DiagnosticArray) -> None:
        for status in diagnostics.status:
            if status.hardware_id == self.settings.run_id:
                self._console.show_health(status.name.rpartition("/")[2], ord(status.level), status.message)

    def _take_mission(self, message: msg.Setup) -> None:
        if message.node == "decision":
            self._setup_in_use = Setup.of(message)  # Its files last as long as it does.
            self._mission = self._setup_in_use.mission()
            self._lay_waters()

    def _without_a_route(self) -> Mission:
        """Until a route is followed, the decision node tells of no water, so the console reads the same files."""
        settings = self.settings
        chart = load_chart(settings.chart, load_vessel(settings.vessel)) if settings.chart else None
        return Mission(None, 1.0, settings.area, chart=chart)

    def _lay_waters(self, is_new_frame: bool = False) -> None:
        if self._origin is None:
            return
        frame = LocalFrame(*self._origin)
        route = area = None
        try:
            mission = self._mission or self._without_a_route()
            route, area = None if mission.route_deg is None else mission.route(frame), mission.area(frame)
        except InputError as error:
            self._console.show_health("console", 1, f"the water is not drawn: {error}")
        self._console.show_waters(route, area, is_new_frame=is_new_frame)
