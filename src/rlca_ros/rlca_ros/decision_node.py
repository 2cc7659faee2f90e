"""The decision node: answers each assessment with an order, along a route from a file or from the latest mission.

It is a lifecycle node. Configuring loads and warms up everything, so that it is on time from its first answer.
"""

import time
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np
from diagnostic_msgs.msg import DiagnosticStatus
from rclpy.lifecycle import LifecycleNodeMixin, TransitionCallbackReturn

from rlca import resources
from rlca.decision.answers import Readiness
from rlca.decision.policies.policy import load_policy
from rlca.decision.settings import StackSettings
from rlca.decision.stage import DecisionStage, warm_up
from rlca.errors import InputError
from rlca.helm.memory import DecisionMemory, MissionMemory, recall_decision, recall_mission, remember
from rlca.navigation.chart import Chart
from rlca.navigation.chart_file import load_chart
from rlca.navigation.mission import Mission
from rlca.navigation.progress import Bookmark, Task
from rlca.navigation.route_file import read_route
from rlca.sensing.frame import LocalFrame
from rlca.state import ENCOUNTER, OWN, TRACK
from rlca.vessel.description import load_vessel
from rlca_interfaces import msg, srv
from rlca_ros import topics
from rlca_ros.convert import to_record, to_records
from rlca_ros.decisions import to_decision_message
from rlca_ros.parameters import DecisionParameters
from rlca_ros.slow_service import SlowServices
from rlca_ros.stage import Stage

_READINESS_PERIOD_S = 0.4
_PICTURE_TIMEOUT_S = 1.5
_InUse = tuple[StackSettings, Mission]


class DecisionNode(LifecycleNodeMixin, Stage[DecisionParameters]):
    def __init__(self, **options: Any) -> None:
        Stage.__init__(self, "decision", DecisionParameters, **options)
        LifecycleNodeMixin.__init__(self)
        settings = self.settings
        self._memory_file = Path(settings.state_folder, "decision.json") if settings.state_folder else None
        recalled = self._memory_file and recall_decision(self._memory_file, settings.run_id)
        self._memory = recalled or DecisionMemory(launch=settings.run_id, route=settings.route, policy=settings.policy)
        self._decider: DecisionStage | None = None
        self._chart: Chart | None = None
        self._origin: tuple[float, float] | None = None
        self._mission: msg.Mission | None = None
        self._unanswered: msg.Assessment | None = None
        self._error: InputError | None = None
        self._active = False
        self._bookmark: Bookmark | None = None
        self._assessed_s = -np.inf
        self._decisions, self._readiness = self.publisher(topics.DECISION), self.publisher(topics.READINESS)
        if settings.autostart:
            self.trigger_configure()
            if self._decider is None:
                raise self._error or RuntimeError("the decision node could not be configured")
            self.trigger_activate()
        if settings.missions:
            self.listen(topics.MISSION, self._take_mission)
        self.listen(topics.HELM_STATUS, self._see_helm)
        self.listen(topics.ASSESSMENT, self._decide)
        self._swaps = SlowServices(self)
        self._offer_swap("route", self._with_route)
        self._offer_swap("policy", _with_policy)
        self.create_wall_timer(_READINESS_PERIOD_S, self._say_readiness)

    def close(self) -> None:
        self._swaps.close()

    def on_configure(self, state: Any) -> TransitionCallbackReturn:
        settings, memory = self.settings, self._memory
        try:
            mission = self._blank_mission(settings.speed_mps, join=True)
            mission = mission.along(read_route(memory.route)) if memory.route else mission
            vessel, policy = load_vessel(settings.vessel), load_policy(memory.policy)
            self._chart = load_chart(settings.chart, vessel) if settings.chart else None
            mission = self._on_the_chart(mission)
            stack_settings = StackSettings(vessel, policy, settings.guard, settings.throttle)
            stack_settings = warm_up(stack_settings.in_visibility(settings.visibility))
        except InputError as error:
            self._error = error
            if not settings.autostart:
                self.get_logger().error(str(error))
            return TransitionCallbackReturn.FAILURE
        is_on_route = mission.route_deg is not None and memory.waypoint < len(mission.route_deg)
        self._decider = DecisionStage(stack_settings, mission, memory.waypoint * is_on_route)
        self._decider.assign(Task.ROUTE, steering=not settings.has_helm)
        if settings.bookmark_file and (kept := recall_mission(Path(settings.bookmark_file))):
            self._bookmark = kept.bookmark
            self._decider.itinerary.recall(kept.bookmark, is_respawn=kept.launch == settings.run_id)
        if self._mission:
            self._take_mission(self._mission)
        return TransitionCallbackReturn.SUCCESS

    def on_activate(self, state: Any) -> TransitionCallbackReturn:
        self._active = True
        return TransitionCallbackReturn.SUCCESS

    def on_deactivate(self, state: Any) -> TransitionCallbackReturn:
        self._active = False
        self._say_readiness()
        return TransitionCallbackReturn.SUCCESS

    def on_cleanup(self, state: Any) -> TransitionCallbackReturn:
        self._decider, self._active = None, False
        return TransitionCallbackReturn.SUCCESS

    on_shutdown = on_cleanup

    def _blank_mission(self, cruise_mps: float, *, join: bool) -> Mission:
        settings = self.settings
        return Mission(None, cruise_mps, settings.area, join, survey=settings.survey, at_end=settings.at_end)

    def _on_the_chart(self, mission: Mission) -> Mission:
        """Checked, and with its water laid in the pictures' frame already, so that no decision waits for that."""
        mission = replace(mission, chart=self._chart and self._chart.about(mission.route_deg))
        mission.checked(load_vessel(self.settings.vessel))
        if water := mission.area(LocalFrame(*self._origin) if self._origin else None):
            water.shore  # noqa: B018
        return mission

    def _with_route(self, settings: StackSettings, mission: Mission, name: str) -> _InUse:
        return settings, self._on_the_chart(replace(mission, join=True).along(read_route(name)))

    def _take_mission(self, mission: msg.Mission) -> None:
        if self._decider is None:
            self._mission = mission
            return
        try:
            if len(mission.lat_deg) != len(mission.lon_deg):
                raise InputError("its latitudes and longitudes differ in number")
            route_deg = np.column_stack([mission.lat_deg, mission.lon_deg])
            plain = replace(self._blank_mission(mission.speed_mps, join=False), route_deg=route_deg)
            checked = self._on_the_chart(plain.with_legs(mission.legs))
        except InputError as error:
            self.get_logger().error(f"mission refused: {error}")
            return
        self._mission = mission
        self._decider.change(mission=checked)
        self._note(route="", waypoint=0)
        if self._unanswered:
            self._decide(self._unanswered)

    def _see_helm(self, status: msg.HelmStatus) -> None:
        if self._decider and status.task in ("", *Task):
            steering = status.mode in (status.ENGAGED, status.HOLDING)
            self._decider.assign(Task(status.task or Task.ROUTE), steering=steering)

    def _decide(self, assessment: msg.Assessment) -> None:
        decider, traffic = self._decider, assessment.traffic
        if decider is None or not self._active:
            return
        own, tracks = to_record(OWN, traffic.own), to_records(TRACK, traffic.tracks)
        encounters = to_records(ENCOUNTER, assessment.encounters)
        self._origin = traffic.origin.lat_deg, traffic.origin.lon_deg
        try:
            decision = decider.decide(own, tracks, encounters, self._origin)
        except InputError as error:
            self.get_logger().error(f"assessment skipped: {error}", throttle_duration_sec=10)
            return
        self._assessed_s = time.monotonic()
        if decider.is_newly_laid:
            try:
                self._send_setup(decider, traffic)
            except (OSError, InputError) as error:
                self.get_logger().error(f"a file in use is gone, so a recording will not replay from here: {error}")
        # The first assessment may overtake the mission, and in lock-step no other follows until it is answered.
        self._unanswered = None if decision else assessment
        if decision:
            if decider.failure:  # First, so that the helm's fault names the cause.
                self._say_readiness()
                self.get_logger().error(decider.failure, throttle_duration_sec=60)
            self.send(self._decisions, to_decision_message(decision, traffic), traffic.own.time_s)
            self._note(waypoint=decider.waypoint)
            self._keep(decider.itinerary.to_keep)
            self.diagnose(traffic.own.time_s, decision.reason, policy=self._memory.policy, guarded=decision.guarded)
        else:
            objections = decider.readiness(has_picture=True).objections
            self.diagnose(traffic.own.time_s, "; ".join(objections), DiagnosticStatus.WARN)
        self._say_readiness()

    def _send_setup(self, decider: DecisionStage, traffic: msg.Traffic) -> None:
        mission, model = decider.laid, decider.settings.policy.path
        assert mission is not None and mission.route_deg is not None
        # The water is recorded as it was read, whatever has become of its files.
        area, chart = mission.area_geojson, mission.chart
        water = {"area": area.text.encode() if area else None, "chart": chart.to_bytes() if chart else None}
        self.send_setup(
            traffic.own.time_s,
            traffic.tick,
            {"model": model, "vessel": resources.find("vessel", self.settings.vessel), **water},
            charts=chart.sources if chart else (),
            policy=self._memory.policy,
            route_deg=mission.route_deg.tolist(),
            legs=mission.legs_json,
            cruise_mps=mission.cruise_mps,
            origin=[traffic.origin.lat_deg, traffic.origin.lon_deg],
        )

    def _say_readiness(self) -> None:
        if self._readiness.get_subscription_count():
            readiness = Readiness(("the decision node is not active",), clearance=np.nan)
            if self._decider and self._active:
                readiness = self._decider.readiness(
                    has_picture=time.monotonic() - self._assessed_s < _PICTURE_TIMEOUT_S
                )
            self.send(self._readiness, msg.Readiness(**asdict(readiness)), self.get_clock().now().nanoseconds / 1e9)

    def _offer_swap(self, what: str, load: Callable[[StackSettings, Mission, str], _InUse]) -> None:
        def prepare(request: Any) -> tuple[DecisionStage, _InUse, _InUse]:
            if (decider := self._decider) is None or decider.mission is None:
                raise InputError("the decision node is not configured")
            before = decider.settings, decider.mission
            return decider, before, load(*before, request.name)

        def finish(request: Any, response: Any, prepared: Future[tuple[DecisionStage, _InUse, _InUse]]) -> None:
            try:
                decider, before, after = prepared.result()
                if (decider.settings, decider.mission) != before:
                    raise InputError("another swap came first")
            except Exception as error:  # No file may take the node down while it steers.
                response.message = f"{error}; the old {what} stays"
                return
            decider.change(*after)
            self._mission = None if what == "route" else self._mission
            self._note(**{what: request.name}, waypoint=decider.waypoint)
            response.success, response.message = True, f"the {what} is now {request.name}"
            self.get_logger().info(response.message)

        self._swaps.offer(srv.Load, f"decision/load_{what}", prepare, finish)

    def _keep(self, bookmark: Bookmark | None) -> None:
        if self.settings.bookmark_file and bookmark and bookmark != self._bookmark:
            self._bookmark = bookmark
            is_ours = self._decider is not None and bookmark is not self._decider.itinerary.left_off
            launch = self.settings.run_id if is_ours else ""
            remember(Path(self.settings.bookmark_file), MissionMemory(launch=launch, bookmark=bookmark))

    def _note(self, **changes: object) -> None:
        """Keep what a restart must know, or the boat would go back to the start of a route since replaced."""
        memory, self._memory = self._memory, self._memory.model_copy(update=changes)
        if self._memory_file and self._memory != memory:
            remember(self._memory_file, self._memory)


def _with_policy(settings: StackSettings, mission: Mission, name: str) -> _InUse:
    settings = replace(settings, policy=load_policy(name))
    if uncovered := settings.uncovered(mission.cruise_mps):
        raise InputError(f"{name}: {uncovered}")
    return warm_up(settings), mission
