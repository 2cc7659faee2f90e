"""From an order to the command that a steering link takes, and whether the boat then follows it."""

import cmath
import math
from dataclasses import replace

from rlca.helm.following import HeadingWatch, RudderWatch, SpeedWatch, TurnWatch
from rlca.helm.gear.link import SAFE, Command, Gear, Takes
from rlca.helm.heading_trim import HeadingTrim
from rlca.helm.inputs import Inputs
from rlca.helm.settings import HelmSettings
from rlca.state import Record, Steering
from rlca.vessel.description import Vessel
from rlca.vessel.heading_control import tuning, water_speed
from rlca.vessel.rudder_loop import RudderLoop

_LONGEST_STEP_S = 0.3
_LEAST_WAY_MPS = 0.5


class Control:
    """The rudder loop always runs. For a link that takes a rate of turn, its angle becomes the steady turn on it."""

    def __init__(self, gear: Gear, inputs: Inputs, vessel: Vessel, settings: HelmSettings) -> None:
        self._gear, self._inputs, self._vessel = gear, inputs, vessel
        self._cruise_mps, self._throttle_link = settings.speed_mps, settings.throttle_link
        self._sends_heading = gear.takes in (Takes.HEADING, Takes.RUDDER_OR_HEADING)
        _, _, bandwidth_per_s, turn_radps = tuning(vessel.hull(), settings.speed_mps)
        self._lag_s = 1 / bandwidth_per_s
        self._rudder_loop, self._trim = RudderLoop(vessel), HeadingTrim(self._lag_s, turn_radps)
        tolerance_rad, patience_s = math.radians(settings.rudder_tolerance_deg), settings.rudder_patience_s
        self._rudder_watch = RudderWatch(vessel, tolerance_rad, patience_s)
        self._turn_watch = TurnWatch(vessel, settings.speed_mps, patience_s)
        self._heading_watch = HeadingWatch(self._lag_s)
        self._speed_watch = SpeedWatch(vessel, settings.speed_mps, settings.speed_tolerance_mps)
        self._watches = self._rudder_watch, self._turn_watch, self._heading_watch, self._speed_watch
        self._steered_s, self._safe = -math.inf, SAFE

    def take_over(self) -> None:
        """Start from how the boat is turning now, so that there is no jerk."""
        own = self._inputs.own
        if self._inputs.takes is Takes.RUDDER:
            rudder_rad = float(own["rudder_rad"])
        else:
            rudder_rad = self._vessel.rudder_for_turn_rad(-float(own["yaw_rate_radps"]), water_speed(own))
        self._rudder_loop.reset(rudder_rad if math.isfinite(rudder_rad) else 0.0)
        self._trim.reset()

    def reset(self, now_s: float) -> None:
        """Call at each change of mode."""
        if self._heading_watch.problem(now_s):
            self._trim.reset()  # It was learnt from an autopilot that was not listening.
        for watch in self._watches:
            watch.reset()
        self._safe = SAFE

    def steer(self, order: Record, now_s: float, *, is_sent: bool) -> Command:
        """The command for an order. The boat is held to it if it `is_sent`."""
        own = self._inputs.own
        speed_mps, speed_order_mps = water_speed(own), min(float(order["speed_mps"]), self._cruise_mps)
        dt_s, self._steered_s = min(now_s - self._steered_s, _LONGEST_STEP_S), now_s
        rudder_rad = self._rudder_loop.steer(own, order, dt_s)
        rate_radps = -self._vessel.steady_turn_radps(rudder_rad, speed_mps)
        # An autopilot turns at a rate when its heading is kept that far ahead of the bow.
        by_heading = order["steering"] == Steering.HEADING
        yaw_rad = float(order["yaw_rad"] if by_heading else own["yaw_rad"] + rate_radps * self._lag_s)
        if self._inputs.has_heading(now_s):
            self._heading_watch.see_yaw(now_s, float(own["yaw_rad"]))
        if is_sent:
            self._watch(rudder_rad, yaw_rad, speed_order_mps, now_s, dt_s)
        return Command(rudder_rad, speed_order_mps, False, rate_radps, self._for_autopilot(yaw_rad))

    def safe(self, now_s: float) -> Command:
        """Amidships and no speed. An autopilot cannot be told amidships, so it is to hold the heading of the moment."""
        if self._sends_heading and self._safe.yaw_rad is None and self._inputs.has_heading(now_s):
            self._safe = replace(SAFE, yaw_rad=self._for_autopilot(float(self._inputs.own["yaw_rad"])))
        return self._safe

    def problems(self, now_s: float) -> list[str]:
        return list(filter(None, [watch.problem(now_s) for watch in self._watches]))

    def keeps_going(self, now_s: float) -> bool:
        """For a boat that has been told to stop since the last `reset`."""
        if self._inputs.state_is_fresh(now_s):
            self._speed_watch.hear(now_s, 0.0, self._inputs.own)
        return self._speed_watch.keeps_going(now_s)

    def _watch(self, rudder_rad: float, yaw_rad: float, speed_order_mps: float, now_s: float, dt_s: float) -> None:
        inputs, own = self._inputs, self._inputs.own
        speed_mps, own_yaw_rad = water_speed(own), float(own["yaw_rad"])
        # With a fair tide, an autopilot that holds a lower speed over ground may have no steerage way.
        has_way = speed_order_mps >= 0.7 * self._cruise_mps and speed_mps >= max(_LEAST_WAY_MPS, 0.4 * self._cruise_mps)
        if inputs.takes is Takes.HEADING and has_way:
            self._trim.learn(yaw_rad, own_yaw_rad, dt_s)
            self._heading_watch.hear(now_s, yaw_rad, narrow=self._trim.is_spent)
        else:
            self._heading_watch.reset()
        if inputs.takes is Takes.RUDDER:
            self._rudder_watch.hear(now_s, rudder_rad, float(own["rudder_rad"]), inputs.rudder_read_s)
        elif inputs.takes is Takes.TURN_RATE:
            self._turn_watch.hear(now_s, rudder_rad, own_yaw_rad, min(speed_mps, speed_order_mps))
        if self._throttle_link:
            self._speed_watch.hear(now_s, speed_order_mps, own)

    def _for_autopilot(self, yaw_rad: float) -> float | None:
        """What the link must be told, for the boat to make this heading."""
        if not self._sends_heading:
            return None
        own = self._inputs.own
        if self._gear.over_ground:
            drift_mps = complex(own["drift_east_mps"], own["drift_north_mps"])
            speed_mps = max(water_speed(own), 1.5 * abs(drift_mps), _LEAST_WAY_MPS)  # Never a course astern.
            yaw_rad = cmath.phase(cmath.rect(speed_mps, yaw_rad) + drift_mps)
        return math.remainder(yaw_rad + self._trim.trim_rad, math.tau)
