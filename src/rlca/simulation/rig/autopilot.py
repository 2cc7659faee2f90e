"""The far end of a steering link, as the rig plays it: gear that takes HTC, or an autopilot that takes APB."""

import contextlib
import math
from collections.abc import Callable

from rlca.helm.gear.apb import ordered_yaw_rad
from rlca.helm.gear.htc import HEADING_MODE, ordered_rad
from rlca.helm.settings import HTC, MAVLINK, PYPILOT
from rlca.sensing.nmea.links import by_line
from rlca.sensing.nmea.sentences import find_sentence
from rlca.sensing.reports import Skipped
from rlca.simulation.rig.boat import Rig
from rlca.vessel.hull import STEP_S


class FarEnd:
    """Gear that takes HTC. `hear` gets what the boat sends, and `on_order` is told of each order's angle."""

    def __init__(self, rig: Rig) -> None:
        self.rig = rig
        self.on_order: Callable[[float], None] = lambda angle_rad: None
        self._by_line = by_line(self._hear_line)

    def hear(self, data: bytes) -> None:
        self._by_line(data)

    def step(self) -> bytes:
        """Follow a step of the rig, and return what goes back on the link."""
        return b""

    def _hear_line(self, line: str) -> None:
        with contextlib.suppress(Skipped):
            self._hear_sentence(line)

    def _hear_sentence(self, line: str) -> None:
        if (rudder_rad := ordered_rad(find_sentence(line))) is not None:
            self.rig.order(rudder_rad, None)
            self.on_order(rudder_rad)


class ApbAutopilot(FarEnd):
    """Holds the last heading that it was sent, and sends no RSA."""

    def __init__(self, rig: Rig) -> None:
        super().__init__(rig)
        rig.reports_rudder, rig.steering_mode = False, HEADING_MODE

    def _hear_sentence(self, line: str) -> None:
        if (yaw_rad := ordered_yaw_rad(find_sentence(line))) is not None:
            self._take(yaw_rad)

    def _take(self, yaw_rad: float) -> None:
        self.rig.order_heading(yaw_rad)
        self.on_order(yaw_rad)


class Pypilot(ApbAutopilot):
    """As pypilot in its nav mode. It takes two orders a second at most, holds each as a course over ground, and says
    nothing of its mode. Its compass speaks every 0.6 s."""

    _OFFSET_TIME_S, _LEAST_SPEED_MPS = 6.0, 0.5

    def __init__(self, rig: Rig) -> None:
        super().__init__(rig)
        rig.steering_mode, rig.compass_steps = "", 6
        self._waited_s = math.inf

    def step(self) -> bytes:
        rig = self.rig
        self._waited_s += STEP_S
        if rig.sog_mps > self._LEAST_SPEED_MPS and not rig.moored:
            error_rad = math.remainder(rig.course_rad - rig.yaw_rad - rig.autopilot_offset_rad, math.tau)
            rig.autopilot_offset_rad += error_rad * STEP_S / self._OFFSET_TIME_S
        return b""

    def _take(self, yaw_rad: float) -> None:
        if self._waited_s >= 0.5:
            self._waited_s = 0.0
            super()._take(yaw_rad)


def far_end(protocol: str, rig: Rig) -> FarEnd:
    if protocol == MAVLINK:
        from rlca.simulation.rig.ardupilot import GuidedBoat

        return GuidedBoat(rig)
    return {HTC: FarEnd, PYPILOT: Pypilot}.get(protocol, ApbAutopilot)(rig)
