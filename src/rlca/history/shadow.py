"""Shadow mode: a log through fusion, risk and decision. The decisions steer nothing."""

import math
from collections.abc import Iterable, Iterator

from rlca.geometry import wrap
from rlca.pipeline import Cycle, Pipeline
from rlca.sensing.fusion import Fusion
from rlca.sensing.nmea.log import LONGEST_GAP_S
from rlca.sensing.own_ship import DEAD_RECKONING_S, UNDER_WAY_MPS
from rlca.sensing.picture import Picture
from rlca.state import Record

_LEG_M = 50_000.0
# How far the recorded boat may stray from the assumed leg before a new one is laid: in open water, and among traffic.
_STRAY_RAD, _STRAY_IN_TRAFFIC_RAD = math.radians(3), math.radians(30)
_SPEED_CHANGE = 0.3


def pictures(lines: Iterable[tuple[float, str]], fusion: Fusion) -> Iterator[Picture]:
    """A picture for each whole second, from the lines up to it, and one at the end. A jump of the clock is skipped."""
    due_s = last_s = None
    for time_s, line in lines:
        if last_s is None or not 0 <= time_s - last_s <= LONGEST_GAP_S:
            if last_s is not None:
                yield fusion.picture(last_s)
            due_s = math.ceil(time_s)
        while due_s is not None and due_s < time_s:
            yield fusion.picture(float(due_s))
            due_s += 1
        fusion.consume(line, time_s)
        last_s = time_s
    if last_s is not None:
        yield fusion.picture(last_s)


class Shadow:
    """A log holds no route, so the boat is taken to mean to keep the course and speed that she has."""

    def __init__(self, pipeline: Pipeline) -> None:
        self._pipeline, self._is_laid, self._in_traffic = pipeline, False, False
        self._course_rad = self._speed_mps = self._laid_s = 0.0

    def step(self, picture: Picture) -> Cycle:
        own, is_reckoned = picture.own, (picture.readings.fix_age_s or 0) <= DEAD_RECKONING_S
        if own is None or not is_reckoned or (picture.readings.sog_mps or 0) < UNDER_WAY_MPS:
            self._is_laid = False
            self._pipeline.decider.start_leg()
        else:
            self._keep_leg(own)
        cycle = self._pipeline.answer(picture)
        self._in_traffic = cycle.encounters is not None and bool(cycle.encounters["role"].any())
        return cycle if is_reckoned else Cycle(picture, None, None)

    def _keep_leg(self, own: Record) -> None:
        velocity = complex(own["v_east_mps"], own["v_north_mps"])
        speed_mps, course_rad = max(abs(velocity), UNDER_WAY_MPS), math.atan2(velocity.imag, velocity.real)
        if (
            not self._is_laid
            or abs(wrap(course_rad - self._course_rad)) > (_STRAY_IN_TRAFFIC_RAD if self._in_traffic else _STRAY_RAD)
            or abs(speed_mps / self._speed_mps - 1) > _SPEED_CHANGE
            or not 0 <= (own["time_s"] - self._laid_s) * speed_mps < _LEG_M / 2
        ):
            self._course_rad, self._speed_mps, self._laid_s = course_rad, speed_mps, float(own["time_s"])
            ahead = own["east_m"] + _LEG_M * math.cos(course_rad), own["north_m"] + _LEG_M * math.sin(course_rad)
            self._is_laid = True
            self._pipeline.decider.follow([ahead], speed_mps)
