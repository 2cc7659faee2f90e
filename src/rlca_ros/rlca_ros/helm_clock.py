"""The helm's two times: one that never runs back, for the watchdog, and that of messages' stamps."""

import time
from typing import Any

from rlca_ros.stage import Stage


class HelmClock:
    """With use_sim_time both follow /clock. When that is reset they part, which the helm takes for a jump."""

    def __init__(self, node: Stage[Any]) -> None:
        self._node, self._last_s, self._rewound_s = node, 0.0, 0.0

    def read(self) -> tuple[float, float]:
        if not self._node.is_simulated:
            return time.monotonic(), time.time()
        stamp_s = self._node.now_s()
        self._rewound_s += max(self._last_s - stamp_s, 0.0)
        self._last_s = stamp_s
        return stamp_s + self._rewound_s, stamp_s

    def now_s(self) -> float:
        return self.read()[0]

    def stamp_s(self) -> float:
        return self.read()[1]
