"""Makes up for a steady difference between the heading that an autopilot is given and the one that the boat makes."""

import math

_LIMIT_RAD = math.radians(30.0)
_SETTLED_RAD = math.radians(10.0)
_MOST_ERROR_RAD = math.radians(20.0)


class HeadingTrim:
    """The autopilot has a compass of its own, and may hold a steady push of the wind badly.

    Nothing is learnt in a turn, which is judged by how a boat with this lag and rate of turn would follow the orders.
    """

    def __init__(self, lag_s: float, turn_radps: float) -> None:
        self._lag_s, self._turn_radps, self._learning_s = lag_s, turn_radps, max(20.0, 5 * lag_s)
        self.reset()

    def reset(self) -> None:
        self.trim_rad, self._due_rad, self._settled_s = 0.0, math.nan, 0.0

    @property
    def is_spent(self) -> bool:
        return abs(self.trim_rad) >= _LIMIT_RAD

    def learn(self, order_rad: float, yaw_rad: float, dt_s: float) -> None:
        if math.isnan(self._due_rad):
            self._due_rad = yaw_rad
        to_go_rad = math.remainder(order_rad - self._due_rad, math.tau)
        self._due_rad += _within(to_go_rad / self._lag_s, self._turn_radps) * dt_s
        self._settled_s = self._settled_s + dt_s if abs(to_go_rad) < _SETTLED_RAD else 0.0
        if self._settled_s > 2 * self._lag_s:
            error_rad = _within(math.remainder(self._due_rad - yaw_rad, math.tau), _MOST_ERROR_RAD)
            self.trim_rad = _within(self.trim_rad + error_rad * dt_s / self._learning_s, _LIMIT_RAD)


def _within(value: float, limit: float) -> float:
    return min(max(value, -limit), limit)
