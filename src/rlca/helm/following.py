"""Whether the boat does as she is told. Tide, waves and a hull unlike her file must not look like a failure."""

import math
from collections import deque
from statistics import fmean
from typing import NamedTuple

from rlca.state import Record
from rlca.vessel.description import Vessel

HEADING_ASTRAY = "heading not following its order"
RUDDER_ASTRAY = "rudder not following its order"
OVERDUE_FIX_S = 1.5
"""Past this age a fix at 1 Hz has been missed."""


class RudderWatch:
    """The rudder's angle must lie among the orders given since a little before it was read, or be on its way."""

    _MEMORY_S = 12.0

    def __init__(self, vessel: Vessel, tolerance_rad: float, patience_s: float) -> None:
        # Orders never outrun the gear's rate, so the rudder trails them only by its lag and its sensor's delay.
        self._delay_s = 1.2 + 2 * vessel.rudder_lag_s
        self._tolerance_rad, self._patience_s = tolerance_rad, patience_s
        self.reset()

    def reset(self) -> None:
        self._orders: deque[tuple[float, float]] = deque()
        self._astray_since_s, self._astray_rad = math.inf, 0.0

    def hear(self, now_s: float, order_rad: float, rudder_rad: float, read_s: float) -> None:
        self._orders.append((now_s, order_rad))
        while now_s - self._orders[0][0] > self._delay_s + self._MEMORY_S:
            self._orders.popleft()
        if not self._is_astray(order_rad, rudder_rad, min(read_s, now_s)):
            self._astray_since_s = math.inf
            return
        gained_rad = math.copysign(1, order_rad - rudder_rad) * (rudder_rad - self._astray_rad)
        if self._astray_since_s > now_s or gained_rad > self._tolerance_rad / 2:
            self._astray_since_s, self._astray_rad = now_s, rudder_rad

    def problem(self, now_s: float) -> str:
        return RUDDER_ASTRAY if now_s - self._astray_since_s >= self._patience_s else ""

    def _is_astray(self, order_rad: float, rudder_rad: float, read_s: float) -> bool:
        if abs(rudder_rad - order_rad) <= self._tolerance_rad or read_s < self._orders[0][0]:
            return False
        orders = [angle for time_s, angle in self._orders if time_s >= read_s - self._delay_s]
        return not min(orders) - self._tolerance_rad <= rudder_rad <= max(orders) + self._tolerance_rad


class TurnWatch:
    """For gear that takes a rate of turn: the heading must change as those orders add up.

    Waves swing the rate of turn as much as the rudder does, but their yaw comes back, so it adds up to little.
    """

    _LEAST_TURN_RAD, _LEAST_SHARE = math.radians(30), 0.2

    def __init__(self, vessel: Vessel, cruise_mps: float, patience_s: float) -> None:
        self._vessel, self._patience_s = vessel, patience_s
        self._steerage_mps = max(1.0, 0.7 * cruise_mps)  # Any slower, and a fair tide could be all of her speed.
        self._lag_s = 1.0 + vessel.rudder_lag_s + vessel.t_s * vessel.reference_speed_mps / cruise_mps
        self.reset()

    def reset(self) -> None:
        self._turns: deque[tuple[float, float, float]] = deque()  # Times, with the turn due and made until then.
        self._rate_radps, self._yaw_rad, self._astray_since_s = 0.0, 0.0, math.inf

    def hear(self, now_s: float, order_rad: float, yaw_rad: float, speed_mps: float) -> None:
        if speed_mps < self._steerage_mps:
            return self.reset()
        turns = self._turns
        last_s, due_rad, made_rad = turns[-1] if turns else (now_s, 0.0, 0.0)
        ordered_radps, dt_s = -self._vessel.steady_turn_radps(order_rad, speed_mps), now_s - last_s
        self._rate_radps += (ordered_radps - self._rate_radps) * dt_s / (dt_s + self._lag_s)
        due_rad += self._rate_radps * dt_s
        made_rad += math.remainder(yaw_rad - self._yaw_rad, math.tau)
        self._yaw_rad = yaw_rad
        turns.append((now_s, due_rad, made_rad))
        while now_s - turns[0][0] > 10.0 + 4 * self._lag_s:
            turns.popleft()
        due_rad, made_rad = due_rad - turns[0][1], made_rad - turns[0][2]
        astray = abs(due_rad) > self._LEAST_TURN_RAD and made_rad / due_rad < self._LEAST_SHARE
        self._astray_since_s = min(self._astray_since_s, now_s) if astray else math.inf

    def problem(self, now_s: float) -> str:
        return HEADING_ASTRAY if now_s - self._astray_since_s >= self._patience_s else ""


class HeadingWatch:
    """For an autopilot: the heading must be near its order, or be on its way there, however slowly it is tuned."""

    _TOLERANCE_RAD, _NARROW_RAD, _PROGRESS_RAD = map(math.radians, (22, 10, 6))
    _WAVES_S = 2.0  # Smoothed over this time, yawing in waves is less than the progress that is asked for.

    def __init__(self, lag_s: float) -> None:
        self._patience_s = 6.0 + lag_s
        self._yaw_rad = self._time_s = math.nan
        self.reset()

    def reset(self) -> None:
        self._astray_since_s, self._astray_rad, self._side, self._was_swinging = math.inf, 0.0, 0.0, False

    def see_yaw(self, now_s: float, yaw_rad: float) -> None:
        if math.isnan(self._yaw_rad):
            self._yaw_rad, self._time_s = yaw_rad, now_s
        dt_s, self._time_s = now_s - self._time_s, now_s
        self._yaw_rad += math.remainder(yaw_rad - self._yaw_rad, math.tau) * dt_s / (dt_s + self._WAVES_S)

    def hear(self, now_s: float, order_rad: float, *, narrow: bool) -> None:
        """`narrow` is for when all has been done to bring the boat to her heading."""
        error_rad = math.remainder(order_rad - self._yaw_rad, math.tau)
        side, gained_rad = math.copysign(1, error_rad), self._side * (self._yaw_rad - self._astray_rad)
        if abs(error_rad) <= (self._NARROW_RAD if narrow else self._TOLERANCE_RAD):
            self._astray_since_s = math.inf
        elif self._astray_since_s > now_s or side != self._side or gained_rad > self._PROGRESS_RAD:
            self._astray_since_s, self._astray_rad, self._side, self._was_swinging = now_s, self._yaw_rad, side, False
        elif gained_rad < -math.pi / 2:  # In a tight circle she would be on her way again too soon.
            self._astray_since_s = -math.inf
        else:
            self._was_swinging |= gained_rad < -self._PROGRESS_RAD

    def problem(self, now_s: float) -> str:
        """A swing the other way has to be stopped first, which takes as long again."""
        patience_s = self._patience_s * (1 + self._was_swinging)
        return HEADING_ASTRAY if now_s - self._astray_since_s >= patience_s else ""


class _Way(NamedTuple):
    """One second of our way. `least_mps` is what the slowest likely hull would make on the orders so far."""

    time_s: float
    bow: complex
    ground_mps: float
    order_mps: float
    least_mps: float


class SpeedWatch:
    """Tells a runaway from a tide, from waves, and from a boat that coasts further than her file says.

    With no speed log, a tide along the track looks like speed, so a steady excess proves little. A change proves
    more: the tide is the same before and after it. Speeds are averaged over a span that is longer than a wave, and a
    boat that is still slowing is never blamed.
    """

    _SLOWEST_HULL = 4.0  # Times the speed lag in her file.
    _PATIENCE_S = 3.0
    _SAME_HEADING = math.cos(math.radians(20))

    def __init__(self, vessel: Vessel, cruise_mps: float, tolerance_mps: float) -> None:
        self._lag_s, self._span_s = self._SLOWEST_HULL * vessel.speed_lag_s, max(10.0, 1.25 * vessel.speed_lag_s)
        self._tolerance_mps, self._tide_mps = tolerance_mps, max(1.25, cruise_mps / 2)
        self.reset()

    def reset(self) -> None:
        self._ways: deque[_Way] = deque()
        self._before: list[_Way] = []  # The span before the order to slow down.
        self._drift, self._first_mps = 0j, math.nan
        self._runaway_since_s = self._unslowed_since_s = math.inf

    def hear(self, now_s: float, order_mps: float, own: Record) -> None:
        ways = self._ways
        if (ways and now_s - ways[-1].time_s < 0.95) or own["fix_age_s"] > OVERDUE_FIX_S:
            return
        bow = complex(math.cos(own["yaw_rad"]), math.sin(own["yaw_rad"]))
        ground_mps = (complex(own["v_east_mps"], own["v_north_mps"]) / bow).real
        self._drift = complex(own["drift_east_mps"], own["drift_north_mps"])
        if ways:
            dt_s, least_mps = now_s - ways[-1].time_s, ways[-1].least_mps
            least_mps += (order_mps - least_mps) * dt_s / (dt_s + self._lag_s)
        else:
            least_mps, self._first_mps = min(order_mps, max(ground_mps - self._tide_mps, 0.0)), ground_mps
        ways.append(_Way(now_s, bow, ground_mps, order_mps, least_mps))
        while now_s - ways[0].time_s > 6 * self._span_s:
            ways.popleft()
        runaway, unslowed = self._judge(now_s)
        self._runaway_since_s = min(self._runaway_since_s, now_s) if runaway else math.inf
        self._unslowed_since_s = min(self._unslowed_since_s, now_s) if unslowed else math.inf

    def problem(self, now_s: float) -> str:
        """For a boat that is being steered."""
        return "speed not following its order" if now_s - self._runaway_since_s >= self._PATIENCE_S else ""

    def keeps_going(self, now_s: float) -> bool:
        """For a boat that has been told to stop since the last `reset`."""
        return now_s - self._unslowed_since_s >= self._PATIENCE_S

    def _judge(self, now_s: float) -> tuple[bool, bool]:
        last, tolerance_mps = self._ways[-1], self._tolerance_mps
        recent = [way for way in self._ways if now_s - way.time_s < self._span_s]
        if last.order_mps > last.least_mps - tolerance_mps / 5:
            self._before = recent
        if now_s - self._ways[0].time_s < 2 * self._span_s - 1:
            return False, False
        speed_mps = min(self._speeds(recent))
        earlier = [way for way in self._ways if 1 <= (now_s - way.time_s) / self._span_s < 2]
        asked_mps = max(way.order_mps for way in earlier + recent)
        excess_mps = speed_mps - asked_mps
        if excess_mps <= tolerance_mps or not earlier or self._fall(earlier, recent) > 0.04 * excess_mps:
            return False, False
        beyond_tide_mps = self._tide_mps + tolerance_mps / 2
        runaway = (
            excess_mps > self._tide_mps + tolerance_mps
            or self._ignored(recent, asked_mps)
            or (excess_mps > beyond_tide_mps and self._unasked_gain(recent) > beyond_tide_mps)
        )
        return runaway, speed_mps > min(0.7 * self._first_mps, beyond_tide_mps)

    def _ignored(self, recent: list[_Way], asked_mps: float) -> bool:
        """Whether a plain order to slow down has made next to no difference."""
        if not self._before:
            return False
        due_mps = min(self._before[-1].least_mps, fmean(way.order_mps for way in self._before)) - asked_mps
        return due_mps >= self._tolerance_mps and self._fall(self._before, recent) < due_mps / 8

    def _unasked_gain(self, recent: list[_Way]) -> float:
        """The speed gained on one heading, beyond what the orders explain."""
        ways = list(self._ways)
        if any((way.bow / ways[-1].bow).real < self._SAME_HEADING for way in ways):
            return 0.0
        oldest = ways[: len(recent)]
        explained_mps = max(way.order_mps for way in ways) - min(min(way.least_mps, way.order_mps) for way in oldest)
        return -self._fall(oldest, recent) - explained_mps

    def _speeds(self, ways: list[_Way]) -> tuple[float, float]:
        """Ahead, over ground and through the water. An autopilot may hold either.

        The drift is today's for old ways too, because fusion learns it late, in a turn.
        """
        ground_mps = fmean([way.ground_mps for way in ways])
        return ground_mps, ground_mps - fmean([(self._drift / way.bow).real for way in ways])

    def _fall(self, before: list[_Way], after: list[_Way]) -> float:
        return max(old - new for old, new in zip(self._speeds(before), self._speeds(after), strict=True))
