"""The decision stage for one boat."""

import math
from typing import TYPE_CHECKING

import numpy as np
import numpy.typing as npt

from rlca.colregs.duties import ACTIONS
from rlca.decision import paper_observation
from rlca.decision.answers import Decision, Readiness
from rlca.decision.choice import DECISION_STATE, after_policy, before_policy, start_decisions
from rlca.decision.own_planner import OwnPlanner
from rlca.decision.reasons import explain
from rlca.decision.settings import StackSettings
from rlca.errors import InputError
from rlca.navigation.itinerary import Itinerary
from rlca.navigation.legs import as_legs, places
from rlca.navigation.mission import Mission
from rlca.navigation.path_following import alarm_for
from rlca.navigation.planning import PLANNING, SLICE
from rlca.navigation.progress import Progress, Task
from rlca.navigation.route_preview import NOT_SHOWN, RoutePreview, warm_preview
from rlca.navigation.shore import NO_SHORES, OPEN_SEA
from rlca.sensing.frame import LocalFrame
from rlca.state import ENCOUNTER, ORDER, OWN, TRACK, Record, Records, Steering, blank

if TYPE_CHECKING:
    from rlca.navigation.area import Area

_UNASKED = np.zeros(0, np.float32)


def configure(states: Records | Record, settings: StackSettings) -> None:
    """Write the settings into one DECISION_STATE, or into many."""
    policy = settings.policy
    states["hull"], states["by_rudder"] = settings.vessel.hull(), policy.by_rudder
    states["has_guard"], states["is_blind"] = settings.guard and policy.avoids, not policy.avoids
    states["in_fog"] = settings.conduct.visibility == "restricted"
    actions, places = policy.wiring
    outputs = np.full(ACTIONS, -1)
    outputs[actions] = range(len(actions))
    states["throttle"], states["inputs"], states["output_of"] = settings.throttle, len(places), outputs
    states["input_places"][..., : len(places)] = places


class DecisionStage:
    """Answers each picture with an order. It keeps the boat's place on the route through swaps and new frames."""

    def __init__(self, settings: StackSettings, mission: Mission | None = None, waypoint: int = 0) -> None:
        self.settings, self.mission = settings, mission
        self.itinerary = Itinerary(mission or Mission(None, 0.0), waypoint)
        self.laid: Mission | None = None
        """The legs in use: what is left of the mission, the way home, or a station."""
        self.is_newly_laid = False
        """Whether the last decision was the first along those legs."""
        self._state, self._planning = blank(DECISION_STATE), blank(PLANNING, slice=SLICE)
        self._preview: RoutePreview | None = None
        self._planner = OwnPlanner(settings.policy) if settings.policy.planner else None
        self._route: Records | None = None
        self._frame: LocalFrame | None = None
        self._area: Area | None = None
        self._shores, self._area_error, self._inside_area, self._clearance = NO_SHORES, "", True, math.nan

    @property
    def waypoint(self) -> int:
        """The mission's waypoint that is next, from 0."""
        return self.itinerary.bookmark.waypoint

    @property
    def failure(self) -> str:
        """How a planner of one's own has failed, if it has. Only a change of policy ends that."""
        return self._planner.failure if self._planner else ""

    def change(self, settings: StackSettings | None = None, mission: Mission | None = None) -> None:
        """Use these from the next decision on. A new mission starts from its beginning."""
        if mission and mission is not self.mission:
            self.mission, self._frame = mission, None
            self.itinerary.change(mission)
        if settings and settings.policy is not self.settings.policy:
            self._planner = OwnPlanner(settings.policy) if settings.policy.planner else None
        self.settings = settings or self.settings
        self.start_leg()

    def start_leg(self) -> None:
        """Make for the next waypoint from wherever the boat is now, as after a person has steered her."""
        self._route = None

    def assign(self, task: Task, *, steering: bool) -> bool:
        """Take the helm's word on the task, and on whether these decisions steer. Returns whether it is news."""
        if is_news := self.itinerary.assign(task, steering):
            self.start_leg()
        return is_news

    def follow(self, route: npt.ArrayLike, cruise_mps: float, area: "Area | None" = None) -> "DecisionStage":
        """Start on LEG records, or on waypoints that are given in metres, in the frame of the pictures."""
        legs = as_legs(route)
        waypoints = places(legs)
        if not len(waypoints) or not np.isfinite(waypoints).all():
            raise InputError("a route needs at least one waypoint, all finite")
        if area is not None:
            area.check_waypoints(waypoints)
        return self._start(legs, cruise_mps, area)

    def _start(self, legs: Records, cruise_mps: float, area: "Area | None") -> "DecisionStage":
        self._route, self._shores = legs, area.shore if area else NO_SHORES
        self._state = blank(DECISION_STATE, water=0 if area else OPEN_SEA)
        self._preview = RoutePreview(legs, self._shores) if area else None
        configure(self._state, self.settings)
        start_decisions(self._state, self.settings.safe_speed(float(cruise_mps)))
        return self

    def decide(
        self, own: Record, tracks: Records, encounters: Records, origin: tuple[float, float] | None = None
    ) -> Decision | None:
        """The order for this second, if there is a route. A mission needs the `origin` of the picture's frame."""
        if len(tracks) != len(encounters):
            raise InputError(f"{len(tracks)} tracks but {len(encounters)} encounters")
        self.is_newly_laid = False
        if self.mission and origin:
            self._survey(self.mission, origin, own)
            self._clearance = float((encounters["range_m"] / encounters["safe_distance_m"]).min(initial=math.inf))
        return None if self._route is None else self._choose(self._route, own, tracks, encounters)

    def readiness(self, *, has_picture: bool) -> Readiness:
        mission = self.mission
        if not (mission and (mission.area_file or mission.fences or mission.chart)) or (
            self._area and not self._area.is_bounded
        ):
            water = "no operating area (area:=FILE.geojson) and no chart (chart:=PATH)"
        else:
            outside = "outside the safe water of the chart" if mission.chart else "outside the operating area"
            water = self._area_error or ("" if self._inside_area else outside)
        route = "no route (route:=FILE.gpx)" if mission is None or mission.route_deg is None else ""
        policy = self.failure or (self.settings.uncovered(mission.cruise_mps) if mission else "")
        objections = tuple(filter(None, (route, water, policy)))
        clearance = self._clearance if has_picture else math.nan
        alarm = "" if self._route is None else alarm_for(self._state["path"])
        return Readiness(objections, self._inside_area, clearance, self.itinerary.can_resume, alarm)

    def _survey(self, mission: Mission, origin: tuple[float, float], own: Record) -> None:
        """Lay the area and the route in the picture's frame, when either is due."""
        try:
            if self._frame is None or origin != (self._frame.lat, self._frame.lon):
                self._frame, self._route, self._area, self._area_error = LocalFrame(*origin), None, None, ""
                self._area = mission.area(self._frame)
                if self._area and mission.route_deg is not None:
                    self._area.check_waypoints(mission.route(self._frame))
            if self._route is None and mission.route_deg is not None and not self._area_error:
                self.laid, self.is_newly_laid = self.itinerary.lay(self._frame, own), True
                self._start(self.laid.legs(self._frame), mission.cruise_mps, self._area)
        except InputError as error:  # A waypoint on a boundary can fall on its other side in another frame.
            self._area_error = str(error)
        area = self._area
        self._inside_area = area is not None and area.is_bounded and area.contains(own["east_m"], own["north_m"])

    def _choose(self, route: Records, own: Record, tracks: Records, encounters: Records) -> Decision:
        state, policy, guidance = self._state, self.settings.policy, self._state["guidance"]
        inputs, q_values = np.empty((1, policy.inputs), np.float32), _UNASKED
        before_policy(state, own, tracks, encounters, route, self._shores, self._planning, inputs[0])
        if policy.by_rudder:
            goal = guidance["goal_east_m"], guidance["goal_north_m"]
            paper_observation.observe(own, tracks, encounters, *goal, guidance["leg_yaw_rad"], inputs[0])
        if is_asked := not self._planner and (policy.by_rudder or state["forced"] < 0):
            q_values = policy.q_values(inputs)[0]
        if self._planner:
            self._planner.decide(state, own, tracks, encounters, route, self._shores)
        else:
            after_policy(state, own, tracks, encounters, self._shores, q_values)

        order, why = np.frombuffer(bytearray(state["order"].tobytes()), ORDER)[0], None
        if self.failure:
            why = self.failure, 0, ""
        elif math.isnan(state["rollout"]["clearance"]):
            why = "guard: the picture is not finite: stop", 0, ""
        elif not math.isfinite(q_values.sum()):
            why = "the policy's values are not finite: stop", 0, ""
        if why:  # An order that is not finite makes the helm stop the boat.
            order = blank(ORDER, steering=Steering.RUDDER, rudder_rad=math.nan)
        mask = np.ones(len(q_values), bool)
        if is_asked and not policy.by_rudder:
            mask = state["candidates"]["mask"][policy.wiring[0]].astype(bool)
        seen = inputs[0] if is_asked else _UNASKED
        chosen = int(state["action"]), int(state["proposed"]), q_values, mask, seen, bool(state["guarded"])
        arrived, progress = bool(guidance["arrived"]), Progress()
        if self.laid:
            progress, arrived = self.itinerary.note(state, route, own), self.itinerary.bookmark.finished
        place = int(route[guidance["waypoint"]]["number"]) - 1, arrived, int(guidance["given_up"]), progress
        planned = self._preview.news(state, own) if self._preview else NOT_SHOWN
        reason, target_id, rule = why or explain(state, encounters)
        return Decision(order, *chosen, reason, target_id, rule, *place, planned)


def warm_up(settings: StackSettings) -> StackSettings:
    """Load the compiled code and the network by making one decision. A planner that fails at it is refused."""
    stage = DecisionStage(settings).follow([(100.0, 0.0)], 5.0)
    stage.decide(blank(OWN, v_east_mps=5.0), np.zeros(0, TRACK), np.zeros(0, ENCOUNTER))
    if stage.failure:
        raise InputError(stage.failure)
    settings.policy.q_values(np.zeros((1, settings.policy.inputs), np.float32))
    warm_preview()
    return settings
