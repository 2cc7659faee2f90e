"""The helm node, which is the boat's rudder node: modes, the watchdog and the steering link."""

import math
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from diagnostic_msgs.msg import DiagnosticStatus
from rclpy.publisher import Publisher
from std_msgs.msg import Bool
from std_srvs.srv import Trigger

from rlca.decision.answers import Readiness
from rlca.errors import InputError
from rlca.helm.gear.link import Command, Gear, Takes
from rlca.helm.gear.opening import check_simulated, check_steering, open_gear
from rlca.helm.heartbeat import HeartbeatListener
from rlca.helm.memory import HelmMemory, after_start, remember
from rlca.helm.modes import ON_MISSION, Helm, Mode
from rlca.helm.settings import ROS, SEND_PERIOD_S, TOPIC_LINKS
from rlca.navigation.progress import to_progress
from rlca.state import ORDER, OWN
from rlca.vessel.description import load_vessel
from rlca_interfaces import msg, srv
from rlca_ros import topics
from rlca_ros.convert import to_record
from rlca_ros.helm_clock import HelmClock
from rlca_ros.navigation_messages import to_twist
from rlca_ros.parameters import HelmParameters
from rlca_ros.stage import Stage, seconds

_STATUS_TICKS, _DIAGNOSIS_TICKS = 2, 10
_PARTING_ORDERS = 3
_PATIENCE_S = 5.0  # How long a reason not to engage lasts before it is logged.


class DriverGear(Gear):
    """A user's own driver, listening on a topic. The node publishes there; this only checks that somebody listens."""

    def __init__(self, takes: Takes, publishers: list[Publisher]) -> None:
        self.takes, self._publishers = takes, publishers

    def problem(self, now_s: float) -> str:
        if any(publisher.get_subscription_count() for publisher in self._publishers):
            return ""
        return f"link down: no driver listens to {' or '.join(each.topic for each in self._publishers)}"


class HelmNode(Stage[HelmParameters]):
    def __init__(self, **options: Any) -> None:
        super().__init__("helm", HelmParameters, **options)
        settings = self.settings
        if self.is_simulated:
            check_simulated(settings.steering)
        self._helm_clock = HelmClock(self)
        self._status, self._sent = self.publisher(topics.HELM_STATUS), self.publisher(topics.HELM_ORDER)
        self._stop, self._instruments = self.publisher(topics.STOP), self.publisher(topics.INSTRUMENTS)
        has_driver = settings.steering in TOPIC_LINKS or settings.throttle == ROS
        self._driver, self._twist = self.publisher(topics.GEAR) if has_driver else None, self.publisher(topics.TWIST)
        self._memory = Path(settings.state_folder, "helm.json") if settings.state_folder else None
        self._chase_boat = HeartbeatListener(settings.heartbeat) if settings.heartbeat not in ("", ROS) else None
        self._ticks = 0
        self._logged: list[str] | None = None
        self._refusals: tuple[list[str], float] = ([], 0.0)
        self._account = ""
        self._helm = self._make_helm()
        fault, is_first = after_start(self._memory, settings.run_id) if self._memory else ("", True)
        self._engage_when_ready = settings.engage and is_first
        if fault:
            self._helm.fault(self._helm_clock.now_s(), fault)
        else:
            self._changed(self._helm.mode, self._helm.reason)

        self.listen(topics.OWN_SHIP, self._see_own)
        self.listen(topics.HEALTH, self._see_health)
        self.listen(topics.DECISION, self._see_decision)
        self.listen(topics.READINESS, self._see_readiness)
        self.listen(
            topics.TAKEOVER, lambda held: self._helm.see_override("its topic", held.data, self._helm_clock.now_s())
        )
        if settings.heartbeat == ROS:
            self.listen(topics.HEARTBEAT, lambda go: self._helm.see_heartbeat(not go.data, self._helm_clock.now_s()))
        for name in ("engage", "hold", "home", "resume", "standby", "stop"):
            self._serve(Trigger, name, getattr(self._helm, name))
        self._serve(srv.Trial, "trial", self._helm.start_trial)
        self.create_clock_timer(SEND_PERIOD_S, self._tick)

    def close(self) -> None:
        """Leave the gear with the safe order, as it may hold the last one."""
        helm = self._helm
        if helm.mode is not Mode.STANDBY:
            helm.stop(self._helm_clock.now_s(), "shutting down")
            for _ in range(_PARTING_ORDERS):
                helm.tick(*self._helm_clock.read())
                self._stop.publish(Bool(data=helm.wants_stop))
                time.sleep(SEND_PERIOD_S)
        self._remember(helm.mode, shut_down=True)
        helm.gear.close()

    def _make_helm(self) -> Helm:
        settings = self.settings
        vessel = load_vessel(settings.vessel) if settings.vessel else None
        check_steering(settings.steering, settings.nmea, vessel)
        links = [] if settings.steering in TOPIC_LINKS else [open_gear(settings.steering, settings.nmea)]
        if self._driver:
            # A twist holds a rate of turn and a speed. Whoever listens to it alone is no driver of anything else.
            takes = TOPIC_LINKS.get(settings.steering, Takes.TURN_RATE)
            links.append(DriverGear(takes, [self._driver, self._twist] if takes is Takes.TURN_RATE else [self._driver]))
        return Helm(links, vessel, settings, on_change=self._changed, on_send=self._record)

    def _times(self, message: Any) -> tuple[float, float]:
        """When a message was made, and now, both on the monotonic clock."""
        now_s, stamp_s = self._helm_clock.read()
        return now_s - (stamp_s - seconds(message.header.stamp)), now_s

    def _see_own(self, message: msg.OwnShip) -> None:
        self._helm.see_own(to_record(OWN, message.state), *self._times(message))

    def _see_health(self, message: Any) -> None:
        self._helm.see_health(message, *self._times(message))

    def _see_decision(self, message: msg.Decision) -> None:
        order, progress = to_record(ORDER, message.order), to_progress(message.progress)
        self._helm.inputs.see_order(order, message.arrived, *self._times(message), progress)

    def _see_readiness(self, message: msg.Readiness) -> None:
        readiness = Readiness(
            message.objections, message.inside_area, message.clearance, message.can_resume, message.alarm
        )
        self._helm.inputs.see_readiness(readiness, *self._times(message))

    def _tick(self) -> None:
        helm, (now_s, wall_s) = self._helm, self._helm_clock.read()
        if lines := helm.gear.poll(now_s):
            links, times_s = [self.settings.steering] * len(lines), [wall_s] * len(lines)
            self.send(
                self._instruments, msg.Sentences(time_s=wall_s, lines=lines, links=links, times_s=times_s), wall_s
            )
        for stop in self._chase_boat.poll() if self._chase_boat else ():
            helm.see_heartbeat(stop, now_s)
        helm.tick(now_s, wall_s)
        if self._engage_when_ready and helm.mode is Mode.STANDBY:
            helm.engage(now_s)
        self._stop.publish(Bool(data=helm.wants_stop))
        if helm.account != self._account:
            self._account = helm.account
            self.get_logger().warning(f"{'ALARM, ' if helm.alarm else ''}{helm.mode}: {helm.account}")
        self._ticks += 1
        if self._ticks % _STATUS_TICKS == 0:
            self._log_refusals(self._report().refusals, now_s)
        if self._ticks % _DIAGNOSIS_TICKS == 0:
            level = DiagnosticStatus.OK if helm.account == helm.reason else DiagnosticStatus.WARN
            level = DiagnosticStatus.ERROR if helm.alarm else level
            self.diagnose(wall_s, f"{helm.mode}: {helm.account}", level, stale_messages=helm.inputs.rejected)

    def _serve(self, kind: Any, name: str, act: Callable[..., list[str]]) -> None:
        """Offer a command, whose keywords are the fields of the request."""

        def answer(request: Any, response: Any) -> Any:
            self._engage_when_ready = False
            try:
                refusals = act(
                    self._helm_clock.now_s(),
                    **{key: getattr(request, key) for key in request.get_fields_and_field_types()},
                )
            except InputError as error:
                refusals = [str(error)]
            response.success = not refusals
            response.message = "; ".join(refusals) or f"{self._helm.mode}: {self._helm.reason}"
            self._report(f"{name}: {'refused: ' if refusals else ''}{response.message}")
            return response

        self.create_service(kind, f"helm/{name}", answer)

    def _changed(self, mode: Mode, reason: str) -> None:
        self._engage_when_ready &= mode is Mode.STANDBY
        self._account = reason
        self._stop.publish(Bool(data=self._helm.wants_stop))
        self._report()
        self._remember(mode)  # Last, because a disk can stall.
        if mode is Mode.FAULT:
            self.get_logger().error(f"FAULT: {reason}. Steering straight on, speed zero.")
        else:
            self.get_logger().info(f"{mode}: {reason}")

    def _remember(self, mode: Mode, *, shut_down: bool = False) -> None:
        if self._memory:
            remember(self._memory, HelmMemory(launch=self.settings.run_id, mode=mode, shut_down=shut_down))

    def _record(self, command: Command, sent: bytes) -> None:
        stamp_s, (rudder_rad, yaw_rad) = self._helm_clock.stamp_s(), self._as_taken(command)
        values = {"yaw_rad": yaw_rad, "speed_mps": command.speed_mps}
        if self._driver:
            turn = {"rudder_rad": command.rudder_rad, "yaw_rate_radps": command.yaw_rate_radps}
            self.send(self._driver, msg.GearCommand(**turn, **values), stamp_s)
        if self._twist.get_subscription_count():
            self._twist.publish(to_twist(command.speed_mps, command.yaw_rate_radps, stamp_s))
        self.send(
            self._sent, msg.HelmOrder(rudder_rad=rudder_rad, stop=command.stop, sent=list(sent), **values), stamp_s
        )

    def _as_taken(self, command: Command | None) -> tuple[float, float]:
        """The rudder angle and the yaw, each NaN unless the link takes it."""
        if command is None:
            return math.nan, math.nan
        rudder_rad = command.rudder_rad if self._helm.gear.takes is Takes.RUDDER else math.nan
        return rudder_rad, math.nan if command.yaw_rad is None else command.yaw_rad

    def _report(self, command: str = "") -> msg.HelmStatus:
        helm = self._helm
        rudder_rad, yaw_rad = self._as_taken(helm.command)
        status = msg.HelmStatus(
            mode=helm.mode.value,
            task=helm.task.value,
            reason=helm.account,
            alarm=helm.alarm,
            refusals=helm.refusals(self._helm_clock.now_s()),
            rudder_order_rad=rudder_rad,
            yaw_order_rad=yaw_rad,
            speed_order_mps=helm.command.speed_mps if helm.command else math.nan,
            command=command,
            rejected=helm.inputs.rejected,
        )
        self.send(self._status, status, self._helm_clock.stamp_s())
        return status

    def _log_refusals(self, refusals: list[str], now_s: float) -> None:
        """Say why the helm cannot engage, once the reasons have settled, and say when it can."""
        if refusals != self._refusals[0]:
            self._refusals = refusals, now_s
        settled = not refusals or now_s - self._refusals[1] > _PATIENCE_S
        if settled and refusals != self._logged and self._helm.mode not in (*ON_MISSION, Mode.TRIAL):
            self._logged = refusals
            self.get_logger().info(f"cannot engage: {'; '.join(refusals)}" if refusals else "ready to engage")
