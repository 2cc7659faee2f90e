"""The helm: who steers, what may change that, and what is sent to the gear in each mode."""

import math
from collections.abc import Callable, Sequence
from enum import StrEnum
from typing import TYPE_CHECKING

from rlca.helm.control import Control
from rlca.helm.gear.link import SAFE, Command, Gear, Takes
from rlca.helm.inputs import Inputs
from rlca.helm.settings import SEND_PERIOD_S, HelmSettings
from rlca.helm.takeover import HOLDS_S, Takeover
from rlca.helm.tasks import CIRCLING, Tasking
from rlca.helm.trials import Trial, TrialError, make_trial
from rlca.navigation.progress import Task
from rlca.state import ORDER, Record, Steering, blank
from rlca.vessel.description import Vessel

if TYPE_CHECKING:
    from rlca.sensing.health import Health


class Mode(StrEnum):
    STANDBY = "standby"  # Nothing is sent.
    ENGAGED = "engaged"  # The decision node's orders are sent.
    HOLDING = "holding"  # So are they here, to keep station and keep clear.
    TRIAL = "trial"  # A commissioning trial's are.
    STOPPED = "stopped"  # Rudder amidships, or the heading held, and speed zero, as asked.
    FAULT = "fault"  # The same, unasked, with an alarm.


ON_MISSION = Mode.ENGAGED, Mode.HOLDING
_STEERING, _HALTED = (*ON_MISSION, Mode.TRIAL), (Mode.STOPPED, Mode.FAULT)
_ARRIVED = "arrived at the route's end"


class Helm:
    """Only the operator's commands end a stop or a fault. A takeover does not.

    The operator's commands return the reasons for refusing, none when they were carried out. The first of `links`
    steers, and all must be up. `on_change` may be slow: it is called before the first order that steers, but after
    the first safe one.
    """

    def __init__(
        self,
        links: Sequence[Gear],
        vessel: Vessel | None,
        settings: HelmSettings,
        *,
        on_change: Callable[[Mode, str], None] = lambda mode, reason: None,
        on_send: Callable[[Command, bytes], None] = lambda command, sent: None,
    ) -> None:
        self.gear, self.inputs = links[0], Inputs(links, settings)
        self._vessel, self._cruise_mps = vessel, settings.speed_mps
        self._unnamed = [] if vessel else ["no vessel file (vessel:=NAME_OR_FILE)"]
        has_throttle = settings.throttle or settings.throttle_link
        self._lacking = self._unnamed + ([] if has_throttle else ["no throttle link (or say throttle:=manual)"])
        self._stop_held, self._remote_stop_s = False, -math.inf
        self._on_change, self._on_send = on_change, on_send
        self.mode, self.reason = Mode.STANDBY, "started"
        self.command: Command | None = None
        """What was last sent, or in standby what would have been."""
        self._trial: Trial | None = None
        self._tasking, self._is_manual = Tasking(), not settings.throttle_link
        self._takeover = Takeover(self.gear.takes)
        self._prompted_s = self._due_s = self._dropped_out_s = -math.inf
        self._alarms: list[str] = []
        self._control = Control(self.gear, self.inputs, vessel, settings) if vessel else None

    @property
    def task(self) -> Task:
        """What the decision stage is to do."""
        return self._tasking.task

    @property
    def wants_stop(self) -> bool:
        """Whether a kill relay should stop the engine."""
        return self.command is not None and self.command.stop

    @property
    def alarm(self) -> bool:
        """Whether a person must look at once."""
        return self.mode is Mode.FAULT or bool(self._alarms)

    @property
    def account(self) -> str:
        """The reason for the mode, then any alarms and warnings."""
        warnings = self.inputs.warnings() if self.mode in _STEERING else []
        return "; ".join((self.reason, *self._alarms, *warnings))

    def refusals(self, now_s: float) -> list[str]:
        """Why `engage` would be refused."""
        finished = ["the route is finished: load one to go on"] if self.inputs.arrived else []
        return [*self._unready(now_s), *finished]

    def engage(self, now_s: float) -> list[str]:
        return self._assign(Task.ROUTE, self.refusals(now_s), now_s)

    def resume(self, now_s: float) -> list[str]:
        """The same, but after a restart it goes on from where the mission was left, and not from its start."""
        unbegun = [] if self.inputs.can_resume else ["this mission has not been begun: engage starts it"]
        return self._assign(Task.RESUME, self.refusals(now_s) or unbegun, now_s)

    def hold(self, now_s: float) -> list[str]:
        """Like `home`, it is never refused while the boat is on her mission."""
        return self._assign(Task.HOLD, [] if self.mode in ON_MISSION else self._unready(now_s), now_s)

    def home(self, now_s: float) -> list[str]:
        return self._assign(Task.HOME, [] if self.mode in ON_MISSION else self._unready(now_s), now_s)

    def start_trial(self, now_s: float, name: str, rudder_deg: float = 0.0) -> list[str]:
        if self._vessel is None:
            return self._unnamed
        trial = make_trial(name, self._vessel, rudder_deg)
        busy = [f"the helm is in {self.mode} mode"] if self.mode in _STEERING else []
        lacking = [] if trial.dockside else self._lacking
        problems = [*self._trial_problems(trial, now_s), *self.inputs.doubts(now_s)]
        # A rate of turn stands in for a rudder angle under way, and a heading stands in for neither.
        takes = self.inputs.takes
        if takes is not Takes.RUDDER and (trial.dockside or (takes is Takes.HEADING and not trial.by_heading)):
            problems.append("this link cannot order a rudder angle: use the trial steps")
        refusals = [*busy, *lacking, *self._barred(now_s), *problems]
        if not refusals:
            self._trial = trial
            self._enter(Mode.TRIAL, name, now_s)
        return refusals

    def standby(self, now_s: float, reason: str = "by the operator") -> list[str]:
        if self._stop_held and now_s - self._remote_stop_s < HOLDS_S:
            return ["the remote stop is held"]
        self._enter(Mode.STANDBY, reason, now_s)
        return []

    def stop(self, now_s: float, reason: str = "by the operator") -> list[str]:
        """Never refused."""
        if self.mode not in _HALTED:
            self._enter(Mode.STOPPED, reason, now_s)
        return []

    def fault(self, now_s: float, reason: str) -> None:
        self._enter(Mode.FAULT, reason, now_s)

    def see_override(self, source: str, active: bool, now_s: float) -> None:
        """A person has taken the helm, or let it go. Taking it ends our steering; letting go changes nothing."""
        self._takeover.see_override(source, active, now_s)
        if active and self.mode in _STEERING:
            self._enter(Mode.STANDBY, f"manual takeover: {source}", now_s)

    def see_heartbeat(self, stop: bool, now_s: float) -> None:
        """The operator's heartbeat. Its remote stop acts in any mode, and bars engaging until it is let go."""
        self.inputs.see_heartbeat(now_s)
        self._stop_held = stop
        if stop:
            self._remote_stop_s = now_s
            self.stop(now_s, "by the remote stop")

    def see_health(self, health: "Health", made_s: float, now_s: float) -> None:
        """Fusion's account of the instruments, with what an NMEA autopilot says of itself in HTD."""
        if not self.inputs.see_health(health, made_s, now_s) or health.autopilot_age_s > HOLDS_S:
            return
        said_s = made_s - health.autopilot_age_s
        self.see_override("the autopilot's override", health.autopilot_override, now_s)
        self._takeover.see_mode(health.autopilot_mode, said_s)
        if self.mode in _STEERING and self._takeover.out_of_mode(now_s):
            problem = self.gear.problem(now_s)
            if problem or not self._takeover.switched_by_hand(now_s):
                self.fault(now_s, problem or self._takeover.dropped_out)
            else:
                self._enter(Mode.STANDBY, f"manual takeover: {self._takeover.dropped_out}", now_s)
                self._dropped_out_s = now_s

    def see_own(self, own: Record, made_s: float, now_s: float) -> None:
        """Answer a new heading at once, up to the rate of the link."""
        if self.inputs.see_own(own, made_s, now_s) and now_s >= self._due_s - SEND_PERIOD_S / 2:
            self._due_s, self._prompted_s = max(self._due_s, now_s - SEND_PERIOD_S / 4) + SEND_PERIOD_S, now_s
            self._act(now_s)

    def tick(self, now_s: float, wall_s: float) -> None:
        """The watchdog, to be called every SEND_PERIOD_S. It sends too, unless headings are prompting that."""
        self.inputs.see_clocks(now_s, wall_s)
        self.see_override("the autopilot's mode", self.gear.overridden, now_s)
        if now_s - self._prompted_s > 1.2 * SEND_PERIOD_S:
            self._act(now_s)
        else:
            self._check(now_s)
        self._alarms = self._steering_alarms(now_s) if self.mode in _STEERING else self._stopping_alarms(now_s)

    def _unready(self, now_s: float) -> list[str]:
        return [*self._lacking, *self._barred(now_s), *self.inputs.route_problems(now_s), *self.inputs.doubts(now_s)]

    def _assign(self, task: Task, refusals: list[str], now_s: float) -> list[str]:
        is_in_hand = self.mode in ON_MISSION and (task is self.task or (task.is_route and self.task.is_route))
        if not (refusals or is_in_hand):
            self._tasking.assign(task)
            self._enter_task(now_s, is_holding=task is Task.HOLD)
        return refusals

    def _enter_task(self, now_s: float, *, is_holding: bool) -> None:
        self._enter(Mode.HOLDING if is_holding else Mode.ENGAGED, self._tasking.reason(is_holding=is_holding), now_s)

    def _follow_task(self, losses: dict[str, tuple[str, Task]], now_s: float) -> None:
        """Bring the mode into line with what has been lost, and with what the decision stage is doing."""
        tasking, progress = self._tasking, self.inputs.progress
        if tasking.see_losses(losses):
            self._enter_task(now_s, is_holding=self.task is Task.HOLD)
        elif not tasking.is_answered(progress):
            return
        elif self.task.is_route and self.inputs.arrived and not progress.is_holding:
            self._enter(Mode.STOPPED, _ARRIVED, now_s)
        elif self.task.is_route and self.inputs.arrived:
            tasking.assign(Task.HOLD, _ARRIVED)  # So that loading another route does not set her off.
            self._enter_task(now_s, is_holding=True)
        elif self.task is not Task.HOLD and progress.is_holding != (self.mode is Mode.HOLDING):
            self._enter_task(now_s, is_holding=progress.is_holding)

    def _steering_alarms(self, now_s: float) -> list[str]:
        lost = [f"the {lost} is still lost" for lost in self.inputs.losses(now_s)]
        return [*self.inputs.alarms(), *lost, *[CIRCLING] * (self.mode is Mode.HOLDING and self._is_manual)]

    def _act(self, now_s: float) -> None:
        mode = self.mode
        self._check(now_s)
        if self.mode is Mode.TRIAL:
            self._run_trial(now_s)
        elif self.mode in (Mode.STANDBY, *ON_MISSION):
            order = self.inputs.order
            self.command = None if order is None else self._steer(order, now_s)
        else:
            self.command = self._safe(now_s)
        if (
            self.mode is mode and mode is not Mode.STANDBY
        ) or self.mode in ON_MISSION:  # Entering a halt has sent its order already.
            self._send(self.command or SAFE, now_s)

    def _check(self, now_s: float) -> None:
        losses = self.inputs.losses(now_s)
        if self.mode in ON_MISSION:
            ridden = [problem for problem, _ in losses.values()]
            problems = [problem for problem in self.inputs.route_problems(now_s) if problem not in ridden]
        elif self._trial:
            problems = self._trial_problems(self._trial, now_s)
        else:
            # Gear can notice a dead link sooner than we do, and then what looked like a takeover was none.
            if now_s - self._dropped_out_s < HOLDS_S and (problem := self.gear.problem(now_s)):
                self.fault(now_s, problem)
            return
        problems += self._control.problems(now_s) if self._control else []
        if problems:
            self.fault(now_s, problems[0])
        elif self.mode in ON_MISSION:
            self._follow_task(losses, now_s)

    def _stopping_alarms(self, now_s: float) -> list[str]:
        """An order of zero is not the last word: a throttle stick beats it, and a kill relay can fail."""
        keeps_going = self.mode is not Mode.STANDBY and self._control and self._control.keeps_going(now_s)
        return ["the boat is not slowing"] if keeps_going else []

    def _run_trial(self, now_s: float) -> None:
        trial = self._trial
        assert trial is not None
        try:
            angle_rad = trial.order(self.inputs.own, now_s)
        except TrialError as error:
            return self.fault(now_s, f"{trial.name}: {error}")
        if trial.result:
            self._enter(Mode.STOPPED, f"{trial.name}: {trial.result}", now_s)
        elif trial.dockside:
            self.command = Command(angle_rad, 0.0, stop=True)  # A step, so that the gear shows its own rate.
        elif trial.by_heading:
            self.command = self._steer(blank(ORDER, yaw_rad=angle_rad, speed_mps=self._cruise_mps), now_s)
        else:
            order = blank(ORDER, rudder_rad=angle_rad, speed_mps=self._cruise_mps, steering=Steering.RUDDER)
            self.command = self._steer(order, now_s)

    def _steer(self, order: Record, now_s: float) -> Command | None:
        return self._control.steer(order, now_s, is_sent=self.mode is not Mode.STANDBY) if self._control else None

    def _safe(self, now_s: float) -> Command:
        return self._control.safe(now_s) if self._control else SAFE

    def _send(self, command: Command, now_s: float) -> None:
        if not math.isfinite(command.rudder_rad + command.yaw_rate_radps + (command.yaw_rad or 0.0)):
            return self.fault(now_s, "rudder order not finite")
        takeover = self._takeover
        takeover.note_order(now_s)
        # A person may steer a boat that is being stopped. Only a link that also stops her goes on ordering.
        taken = self.mode in _HALTED and (takeover.overrides(now_s) or takeover.out_of_mode(now_s))
        if taken and not self.gear.carries_speed:
            self._on_send(command, b"")
        else:
            self._on_send(command, self.gear.send(command))

    def _enter(self, mode: Mode, reason: str, now_s: float) -> None:
        if mode is Mode.STANDBY or (mode in _STEERING and self.mode in _HALTED):
            self._takeover.stop_sending()
        if mode is not Mode.TRIAL:
            self._trial = None
        if mode in ON_MISSION and self.mode in ON_MISSION:  # The same orders go on, under the same watch.
            self.mode, self.reason = mode, reason
            self._on_change(mode, reason)
            return
        self._tasking.see_losses({})
        if self._control:
            self._control.reset(now_s)
            if mode in _STEERING and self.mode not in _STEERING:
                self._control.take_over()
        self.mode, self.reason, self._alarms, self._dropped_out_s = mode, reason, [], -math.inf
        self.command = self._safe(now_s) if mode in _HALTED else None
        if self.command:
            self._send(self.command, now_s)
        self._on_change(mode, reason)

    def _trial_problems(self, trial: Trial, now_s: float) -> list[str]:
        return self.inputs.dockside_problems(now_s) if trial.dockside else self.inputs.trial_problems(now_s)

    def _barred(self, now_s: float) -> list[str]:
        taken = [f"a person has the helm ({source})" for source in self._takeover.overrides(now_s)]
        return taken + (["the remote stop is held"] if self._stop_held else [])
