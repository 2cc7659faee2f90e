"""Where today's decisions differ from the recorded ones."""

import math
from dataclasses import dataclass, field

import numpy as np

from rlca import wording
from rlca.decision.answers import Decision
from rlca.state import Steering
from rlca.units import compass_from_yaw

TOLERANCE = 1e-4
"""In radians and m/s: far above another processor's rounding, and far below anything that a boat would show."""
_LISTED = 10


@dataclass
class Difference:
    """A stretch of decisions that all differ, with the first of each side in words."""

    start_s: float
    end_s: float
    count: int
    recorded: str
    today: str


def agree(recorded: Decision, today: Decision) -> bool:
    """Whether both order the same. A new wording of the reason is no difference."""
    then, now = recorded.order, today.order
    gaps = [math.remainder(then["yaw_rad"] - now["yaw_rad"], math.tau)]
    gaps += [then[name] - now[name] for name in ("rudder_rad", "speed_mps", "steering")]
    return all(abs(gap) <= TOLERANCE for gap in gaps)


def _in_figures(decision: Decision) -> str:
    order = decision.order
    steering = f"heading {compass_from_yaw(order['yaw_rad']):.2f}°"
    if order["steering"] == Steering.RUDDER:
        steering = f"rudder {abs(math.degrees(order['rudder_rad'])):.2f}°"
    return f"{steering}, {order['speed_mps']:.2f} m/s"


@dataclass
class Regression:
    compared: int = 0
    differences: list[Difference] = field(default_factory=list)
    largest_q_gap: float = 0.0
    """Between the Q-values of the two sides, where they have the same actions."""
    _differing: bool = False

    def compare(self, time_s: float, recorded: Decision | None, today: Decision | None) -> None:
        if recorded is None:
            return
        self.compared += 1
        if today is not None and recorded.q_values.shape == today.q_values.shape:
            differing = recorded.q_values != today.q_values
            gaps = np.abs(recorded.q_values[differing] - today.q_values[differing])
            self.largest_q_gap = max(self.largest_q_gap, float(gaps.max(initial=0)))
        was_differing, self._differing = self._differing, today is None or not agree(recorded, today)
        if self._differing and not was_differing:
            then, now = wording.intent(recorded), wording.intent(today) if today else "no decision"
            if today and then == now:
                then, now = f"{then} ({_in_figures(recorded)})", f"{now} ({_in_figures(today)})"
            self.differences.append(Difference(time_s, time_s, 0, then, now))
        if self._differing:
            self.differences[-1].end_s = time_s
            self.differences[-1].count += 1

    def summary(self) -> str:
        if not self.compared:
            return "the bag holds no decisions to compare with"
        if not self.differences:
            return f"no difference in {self.compared} decisions"
        return f"{sum(each.count for each in self.differences)} of {self.compared} decisions differ"

    def lines(self, utc: bool) -> list[str]:
        """The summary, and the first few differences."""
        gap = f", though Q-values differ by up to {self.largest_q_gap:.2g}" if self.largest_q_gap else ""
        gap = "" if self.differences else gap
        lines = [f"Regression check: {self.summary()}{gap}"]
        for each in self.differences[:_LISTED]:
            span = f"{wording.clock(each.start_s, utc)} to {wording.clock(each.end_s, utc)}"
            lines += [f"  {span}  recorded: {each.recorded}", f"  {'':{len(span)}}  today:    {each.today}"]
        if len(self.differences) > _LISTED:
            lines.append(f"  and {len(self.differences) - _LISTED} more stretches, on the report's timeline")
        return lines
