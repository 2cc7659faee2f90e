"""Everything the helm listens to, and which of it each mode depends on."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from rlca.decision.answers import Readiness
from rlca.helm.following import OVERDUE_FIX_S
from rlca.helm.gear.link import Gear, Takes
from rlca.helm.settings import GHOST_LINK, MISSED_REPORTS_S, HelmSettings
from rlca.helm.watchdog import Input, JumpWatch, LinkTimes, TrafficWatch
from rlca.navigation.progress import Progress, Task
from rlca.state import OWN, Record, Steering, blank
from rlca.vessel.heading_control import water_speed

if TYPE_CHECKING:
    from rlca.sensing.health import Health

_FUTURE_S = 0.5
_DOCKSIDE_MPS = 0.7
_TRIAL_CLEARANCE = 2.0
_OWN_FIELDS = ("east_m", "north_m", "yaw_rad", "yaw_rate_radps", "v_east_mps", "v_north_mps")


class Inputs:
    """`made_s` is when a message was made, on the helm's monotonic clock.

    A message that is too old or from the future is dropped unread. So are a simulation's and a played bag's, whose
    stamps are far from the present.
    """

    def __init__(self, links: Sequence[Gear], limits: HelmSettings) -> None:
        self._links, self._gear, self._needs_heartbeat = links, links[0], bool(limits.heartbeat)
        self.own: Record = blank(OWN, rudder_rad=math.nan)
        self.order: Record | None = None
        self.arrived = self._has_own = False
        self.progress = Progress()
        self._on_loss = {"traffic": limits.on_lost_traffic, "heartbeat": limits.on_lost_heartbeat}
        self.rejected = 0
        self._wall = JumpWatch("clock", limits.clock_jump_s)
        self._gnss_time = JumpWatch("GNSS clock", 1, is_count=True)
        self._position = JumpWatch("position", 1, is_count=True)
        self._fusion = Input("fusion node", limits.heading_timeout_s)
        self._state = Input("own-ship state", limits.heading_timeout_s)
        self._fix = Input("fix", limits.fix_timeout_s, limits.least_rate_hz)
        self._heading = Input("heading", limits.heading_timeout_s, limits.least_heading_rate_hz)
        self._rudder = Input("rudder feedback", limits.rudder_timeout_s, limits.least_rate_hz)
        self._traffic = TrafficWatch(limits.traffic_timeout_s, limits.quiet_traffic_timeout_s, limits.traffic_link)
        self._decider = Input("decision node", limits.order_timeout_s)
        self._orders = Input("decision", limits.order_timeout_s)
        self._heartbeat = Input("operator's heartbeat", limits.heartbeat_timeout_s)
        self._readiness = Readiness()
        self._health_s = -math.inf

    @property
    def rudder_read_s(self) -> float:
        return self._rudder.heard_s

    @property
    def takes(self) -> Takes:
        """What steers the boat. A far end that gets both a rudder angle and a heading shows which by sending RSA."""
        if self._gear.takes is not Takes.RUDDER_OR_HEADING:
            return self._gear.takes
        return Takes.HEADING if self.rudder_read_s == -math.inf else Takes.RUDDER

    @property
    def can_resume(self) -> bool:
        return self._readiness.can_resume

    def has_heading(self, now_s: float) -> bool:
        """Whether `own` holds a heading that a compass has given lately."""
        streams = self._state, self._heading
        return self._has_own and not any(stream.problem(now_s, MISSED_REPORTS_S) for stream in streams)

    def state_is_fresh(self, now_s: float) -> bool:
        return not self._state.problem(now_s)

    def see_own(self, own: Record, made_s: float, now_s: float) -> bool:
        """Take own-ship state, and say whether it is fit to steer by."""
        if not self._accept(self._state, made_s, now_s):
            return False
        valid = all(math.isfinite(own[field]) for field in _OWN_FIELDS) and math.isfinite(water_speed(own))
        self._state.hear(made_s, flaw="" if valid else "not finite")
        if valid:
            self.own, self._has_own = own, True
        return valid

    def see_health(self, health: "Health", made_s: float, now_s: float) -> bool:
        """Take fusion's health, or a message with the same fields, and say whether it was fresh."""
        if not self._accept(self._fusion, made_s, now_s):
            return False
        self._fusion.hear(made_s)
        self._health_s = made_s
        self._fix.hear(made_s - health.fix_age_s, health.fixes)
        self._heading.hear(made_s - health.heading_age_s, health.headings)
        self._rudder.hear(made_s - health.rudder_age_s, health.rudders)
        links = [
            LinkTimes(link.name, made_s - link.age_s, made_s - link.target_age_s, made_s - link.receiver_age_s)
            for link in health.links
            if link.name != GHOST_LINK
        ]
        self._traffic.hear(links, health.silent_ships, made_s - health.ships_age_s)
        self._gnss_time.hear(now_s, health.clock_jumps)
        self._position.hear(now_s, health.position_jumps)
        return True

    def see_order(
        self, order: Record, arrived: bool, made_s: float, now_s: float, progress: Progress | None = None
    ) -> None:
        """Take an order. `made_s` is the time of the picture that it answers."""
        if self._accept(self._orders, made_s, now_s):
            obeyed = {Steering.HEADING: order["yaw_rad"], Steering.RUDDER: order["rudder_rad"]}
            valid = math.isfinite(obeyed.get(order["steering"], math.nan)) and 0 <= order["speed_mps"] < math.inf
            self._orders.hear(made_s, flaw="" if valid else "not finite, or out of range")
            self.order, self.arrived = (order if valid else None), arrived
            self.progress = progress or Progress()

    def see_readiness(self, readiness: Readiness, made_s: float, now_s: float) -> None:
        if self._accept(self._decider, made_s, now_s):
            self._decider.hear(made_s)
            self._readiness = readiness

    def see_clocks(self, now_s: float, wall_s: float) -> None:
        self._wall.hear(now_s, wall_s - now_s)

    def see_heartbeat(self, now_s: float) -> None:
        self._heartbeat.hear(now_s)

    def warnings(self) -> list[str]:
        """What the boat rides through."""
        reckoning = math.inf > self._health_s - self._fix.heard_s > OVERDUE_FIX_S
        return ["no fix: on dead reckoning"] if reckoning else []

    def alarms(self) -> list[str]:
        """What she rides through, although a person must look at once."""
        return list(filter(None, [self._traffic.alarm(), self._readiness.alarm]))

    def doubts(self, now_s: float) -> list[str]:
        """What she would ride through, but does not set out with."""
        if self._fusion.problem(now_s):
            return []
        streams = [self._fix, self._rudder] if self.takes is Takes.RUDDER else [self._fix]
        alive = [stream for stream in streams if not stream.problem(now_s)]
        return list(filter(None, (stream.problem(now_s, MISSED_REPORTS_S) or stream.slowness() for stream in alive)))

    def losses(self, now_s: float) -> dict[str, tuple[str, Task]]:
        """Those `route_problems` for which the operator has chosen another task than to stop, by what is lost."""
        heartbeat = self._heartbeat.problem(now_s) if self._needs_heartbeat else ""
        problems = {"traffic": self._traffic.problem(now_s), "heartbeat": heartbeat}
        chosen = {lost: Task(choice) for lost, choice in self._on_loss.items() if choice != "stop"}
        return {lost: (problems[lost], task) for lost, task in chosen.items() if problems[lost]}

    def route_problems(self, now_s: float) -> list[str]:
        """What stands in the way of following the route."""
        objections = self._decider.problem(now_s) or "; ".join(self._readiness.objections)
        orders = self._orders.problem(now_s)
        return self._under_way(now_s, objections or (orders and (self._blindness() or orders)))

    def trial_problems(self, now_s: float) -> list[str]:
        """The same for a trial under way. It needs no route or model, and avoids nothing, so it needs sea room."""
        crowded = "a ship is within twice her safe distance" if self._readiness.clearance < _TRIAL_CLEARANCE else ""
        outside = "" if self._readiness.inside_area else "outside the operating area, or none is set"
        return self._under_way(now_s, self._decider.problem(now_s) or self._blindness() or outside or crowded)

    def dockside_problems(self, now_s: float) -> list[str]:
        """The same for a sweep of the rudder at the dock."""
        moving = math.hypot(self.own["v_east_mps"], self.own["v_north_mps"]) > _DOCKSIDE_MPS
        return [problem for problem in (*self._always(now_s), "the boat is moving" * moving) if problem]

    def _under_way(self, now_s: float, last: str) -> list[str]:
        return [problem for problem in (*self._always(now_s), self._traffic.problem(now_s), last) if problem]

    def _blindness(self) -> str:
        return "no assessment of the traffic" if math.isnan(self._readiness.clearance) else ""

    def _always(self, now_s: float) -> list[str]:
        """Causes come before their effects, so that the first problem is the one to mend."""
        instruments = [self._fusion.problem(now_s)]
        if not instruments[0]:
            patience_s = self._heading.patience_s()
            heading = self._heading.problem(now_s, patience_s) or self._heading.slowness()
            instruments = [self._fix.problem(now_s), heading]
            if not any(instruments):
                instruments.append(self._state.problem(now_s, patience_s))  # It comes with each heading.
            if self.takes is Takes.RUDDER:
                instruments.append(self._rudder.problem(now_s))
        heartbeat = self._heartbeat.problem(now_s) if self._needs_heartbeat else ""
        watches: tuple[JumpWatch | Gear, ...] = (self._wall, self._gnss_time, self._position, *self._links)
        return [*(watch.problem(now_s) for watch in watches), *instruments, heartbeat]

    def _accept(self, stream: Input, made_s: float, now_s: float) -> bool:
        fresh = -_FUTURE_S <= now_s - made_s <= stream.timeout_s and made_s > stream.heard_s - _FUTURE_S
        self.rejected += not fresh
        return fresh
