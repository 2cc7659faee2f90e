"""The helm: who steers, what may change that, and what is sent to the gear in each mode."""

import math
from collections.abc import Callable, Sequence
from enum import StrEnum
from typing import TYPE_CHECKING

from rlca.helm.gear import SAFE, Command, Gear
from rlca.helm.htc import RUDDER_MODE
from rlca.helm.inputs import Inputs
from rlca.helm.settings import SEND_PERIOD_S, HelmSettings
from rlca.helm.trials import Trial, TrialError, make_trial
from rlca.helm.watchdog import Follower, rudder_follower, speed_follower
from rlca.state import ORDER, Record, Steering, blank
from rlca.vessel.autopilot import Autopilot
from rlca.vessel.description import Vessel
from rlca.vessel.heading_control import water_speed

if TYPE_CHECKING:
    from rlca.sensing.health import Health

_OVERRIDE_HOLDS_S = 3.0
_MODE_CHANGE_S = 1.5  # For an autopilot to take our first order and report its new mode.
_STEERAGE_MPS = 1.0
_OBEYING = (RUDDER_MODE, "")


class Mode(StrEnum):
    STANDBY = "standby"  # Nothing is sent.
    ENGAGED = "engaged"  # The decision node's orders are sent.
    TRIAL = "trial"  # A commissioning trial's are.
    STOPPED = "stopped"  # Rudder amidships and speed zero, as asked.
    FAULT = "fault"  # The same, unasked, with an alarm.


class Helm:
    """Only `engage` and `start_trial` lead into a mode that steers: no fault clears itself.

    The operator's commands return the reasons for refusing, none when they were carried out. The first of `links`
    steers, and all must be up. `on_change` is called before anything is sent in a new mode.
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
        self._stop_held = False
        self._on_change, self._on_send = on_change, on_send
        self.mode, self.reason = Mode.STANDBY, "started"
        self.command: Command | None = None
        """What was last sent, or in standby what would have been."""
        self._trial: Trial | None = None
        self._overrides: dict[str, float] = {}
        self._sending_since_s = math.inf
        self._autopilot_obeyed = False
        self._steered_s = self._prompted_s = self._due_s = -math.inf
        self._followers: tuple[Follower, ...] = ()
        if vessel:
            self._autopilot = Autopilot(vessel)
            extra_delay_s = 1 + 3 * vessel.t_s if self.gear.steers_by_turn_rate else 0.0
            tolerance_rad = math.radians(settings.rudder_tolerance_deg)
            self._rudder_follower = rudder_follower(vessel, tolerance_rad, settings.rudder_patience_s, extra_delay_s)
            self._speed_follower = speed_follower(vessel, settings.speed_tolerance_mps)
            self._followers = (
                (self._rudder_follower, self._speed_follower) if settings.throttle_link else (self._rudder_follower,)
            )

    @property
    def wants_stop(self) -> bool:
        """Whether a kill relay should stop the engine."""
        return self.command is not None and self.command.stop

    def refusals(self, now_s: float) -> list[str]:
        """Why `engage` would be refused."""
        finished = ["the route is finished: load one to go on"] if self.inputs.arrived else []
        return [*self._lacking, *self._barred(now_s), *self.inputs.route_problems(now_s), *finished]

    def engage(self, now_s: float) -> list[str]:
        refusals = self.refusals(now_s)
        if not refusals and self.mode is not Mode.ENGAGED:
            self._enter(Mode.ENGAGED, "following the route", now_s)
        return refusals

    def start_trial(self, now_s: float, name: str, rudder_deg: float = 0.0) -> list[str]:
        if self._vessel is None:
            return self._unnamed
        trial = make_trial(name, self._vessel, rudder_deg)
        busy = [f"the helm is in {self.mode} mode"] if self.mode in (Mode.ENGAGED, Mode.TRIAL) else []
        lacking = [] if trial.dockside else self._lacking
        refusals = [*busy, *lacking, *self._barred(now_s), *self._trial_problems(trial, now_s)]
        if not refusals:
            self._trial = trial
            self._enter(Mode.TRIAL, name, now_s)
        return refusals

    def standby(self, now_s: float, reason: str = "by the operator") -> list[str]:
        self._enter(Mode.STANDBY, reason, now_s)
        return []

    def stop(self, now_s: float, reason: str = "by the operator") -> list[str]:
        refusals = self._overridden(now_s)
        if not refusals and self.mode not in (Mode.STOPPED, Mode.FAULT):
            self._enter(Mode.STOPPED, reason, now_s)
        return refusals

    def fault(self, now_s: float, reason: str) -> None:
        self._enter(Mode.FAULT, reason, now_s)

    def see_override(self, source: str, active: bool, now_s: float) -> None:
        """A person has taken the helm, or let it go. Taking it wins over every mode; letting go changes none."""
        self._overrides[source] = now_s if active else -math.inf
        if active and self.mode is not Mode.STANDBY:
            self.standby(now_s, f"manual takeover: {source}")

    def see_heartbeat(self, stop: bool, now_s: float) -> None:
        """The operator's heartbeat. Its remote stop acts in any mode, and bars engaging until it is let go."""
        self.inputs.see_heartbeat(now_s)
        if stop and (not self._stop_held or self.mode is not Mode.STANDBY):
            self.stop(now_s, "by the remote stop")
        self._stop_held = stop

    def see_health(self, health: "Health", made_s: float, now_s: float) -> None:
        """Fusion's account of the instruments, with what an NMEA autopilot says of itself in HTD."""
        if not self.inputs.see_health(health, made_s, now_s) or health.autopilot_age_s > _OVERRIDE_HOLDS_S:
            return
        self.see_override("the autopilot's override", health.autopilot_override, now_s)
        # An autopilot may enter rudder mode only on our first order, so another mode counts only after that.
        since_s, obeying = made_s - health.autopilot_age_s - self._sending_since_s, health.autopilot_mode in _OBEYING
        if since_s > 0:
            self._autopilot_obeyed |= obeying
            if not obeying and (self._autopilot_obeyed or since_s > _MODE_CHANGE_S):
                self.standby(now_s, "manual takeover: the autopilot is not in rudder mode")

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

    def _act(self, now_s: float) -> None:
        self._check(now_s)
        if self.mode is Mode.TRIAL:
            self._run_trial(now_s)
        elif self.mode in (Mode.STANDBY, Mode.ENGAGED):
            order = self.inputs.order
            self.command = None if order is None or self._vessel is None else self._steer(order, now_s)
        if self.mode is not Mode.STANDBY:
            self._send(self.command or SAFE)

    def _check(self, now_s: float) -> None:
        if self.mode is Mode.ENGAGED:
            problems = self.inputs.route_problems(now_s)
        elif self._trial:
            problems = self._trial_problems(self._trial, now_s)
        else:
            return
        problems += filter(None, (follower.problem(now_s) for follower in self._followers))
        if problems:
            self.fault(now_s, problems[0])
        elif self.mode is Mode.ENGAGED and self.inputs.arrived:
            self._enter(Mode.STOPPED, "arrived at the route's end", now_s)

    def _run_trial(self, now_s: float) -> None:
        trial = self._trial
        assert trial is not None
        try:
            rudder_rad = trial.order(self.inputs.own, now_s)
        except TrialError as error:
            return self.fault(now_s, f"{trial.name}: {error}")
        if trial.result:
            self._enter(Mode.STOPPED, f"{trial.name}: {trial.result}", now_s)
        elif trial.dockside:
            self.command = Command(rudder_rad, 0.0, stop=True)  # A step, so that the gear shows its own rate.
        else:
            order = blank(ORDER, rudder_rad=rudder_rad, speed_mps=self._cruise_mps, steering=Steering.RUDDER)
            self.command = self._steer(order, now_s)

    def _steer(self, order: Record, now_s: float) -> Command:
        assert self._vessel is not None
        own = self.inputs.own
        speed_mps, speed_order_mps = water_speed(own), min(float(order["speed_mps"]), self._cruise_mps)
        dt_s, self._steered_s = min(now_s - self._steered_s, 2 * SEND_PERIOD_S), now_s
        rudder_rad = self._autopilot.steer(own, order, dt_s)
        limit_rad = self._vessel.rudder_limit_rad(speed_mps)
        if abs(rudder_rad) > limit_rad:
            rudder_rad = math.copysign(limit_rad, rudder_rad)
            self._autopilot.reset(rudder_rad)
        if self.mode is not Mode.STANDBY:
            adrift = self.gear.steers_by_turn_rate and speed_mps < _STEERAGE_MPS
            self._rudder_follower.hear(now_s, rudder_rad, rudder_rad if adrift else self.gear.feedback_rad(own))
            self._speed_follower.hear(now_s, speed_order_mps, speed_mps)
        return Command(rudder_rad, speed_order_mps)

    def _send(self, command: Command) -> None:
        if not math.isfinite(command.rudder_rad):
            self.fault(self._steered_s, "rudder order not finite")
            command = SAFE
        self._on_send(command, self.gear.send(command, water_speed(self.inputs.own)))

    def _enter(self, mode: Mode, reason: str, now_s: float) -> None:
        if mode is Mode.STANDBY:
            self._sending_since_s, self._autopilot_obeyed = math.inf, False
        else:
            self._sending_since_s = min(self._sending_since_s, now_s)
        if mode is not Mode.TRIAL:
            self._trial = None
        if mode in (Mode.ENGAGED, Mode.TRIAL):
            feedback_rad = self.gear.feedback_rad(self.inputs.own)
            self._autopilot.reset(feedback_rad if math.isfinite(feedback_rad) else 0.0)  # No jerk on taking over.
            for follower in self._followers:
                follower.reset()
        self.mode, self.reason = mode, reason
        self.command = SAFE if mode in (Mode.STOPPED, Mode.FAULT) else None
        self._on_change(mode, reason)

    def _trial_problems(self, trial: Trial, now_s: float) -> list[str]:
        return self.inputs.dockside_problems(now_s) if trial.dockside else self.inputs.trial_problems(now_s)

    def _overridden(self, now_s: float) -> list[str]:
        held = (source for source, seen_s in self._overrides.items() if now_s - seen_s < _OVERRIDE_HOLDS_S)
        return [f"a person has the helm ({source})" for source in held]

    def _barred(self, now_s: float) -> list[str]:
        return self._overridden(now_s) + (["the remote stop is held"] if self._stop_held else [])
