"""One ship's recent AIS reports, by which a late or poorer copy is known.

Repeaters, shore feeds and satellites pass reports on with a delay. Taken as new, one would drag her track astern.
"""

import cmath
import math
from collections import deque

from rlca.sensing.reports import AisPosition, Kind, Skipped
from rlca.units import KNOT_MPS, yaw_from_compass

_MOVING_MPS = 1 * KNOT_MPS
_LONGEST_DELAY_S = 300.0
_SAME_REPORT_S = 30.0  # A transponder that stays on one position for longer is stuck, and still to be heard.
_REMEMBERED = 32
# How long an exact report stays better than a long-range one, which is good to 185 m.
_BETTER_MOVING_S, _BETTER_AT_REST_S = 60.0, 400.0
_NOISE_M = 40.0
_STAMP_SLACK_S = 5.0
_SAME_COURSE_DEG = 30.0
_LATEST_S = 45.0  # A stamp that seems older than this is from a clock that runs a little ahead of ours.


class Heard:
    """`latest` is her last report that was taken, and `kind` is that of her last exact one, if there was any."""

    def __init__(self, report: AisPosition, time_s: float, place: complex) -> None:
        self._earlier: deque[tuple[float, complex]] = deque(maxlen=_REMEMBERED)
        self.kind, self._keeps_time, self._late_s = report.kind, False, 0.0
        self.latest, self._time_s, self._place = report, time_s, place

    def add(self, report: AisPosition, time_s: float, place: complex) -> None:
        if place != self._place:
            self._earlier.append((self._time_s, self._place))
        self.kind = self.kind if report.kind == Kind.LONG_RANGE else report.kind
        self.latest, self._time_s, self._place = report, time_s, place

    def late_s(self, report: AisPosition, time_s: float, place: complex, utc_s: float | None) -> float:
        """How long ago a report was made, by its stamp. Some senders fill that with 0, or with any fixed number."""
        if report.second is None or utc_s is None:
            return 0.0
        self._keeps_time |= self.latest.second not in (None, report.second)
        is_believed = self._keeps_time or (report is self.latest and report.second != 0)
        late_s = (utc_s - report.second) % 60
        late_s = late_s if is_believed and late_s <= _LATEST_S else 0.0
        before_s, self._late_s = self._late_s, late_s
        if late_s - before_s > _STAMP_SLACK_S and report is not self.latest:
            # A report that is suddenly much later must also show that she ran for that much less time.
            run_s = time_s - self._time_s - 0.5 * (late_s - before_s)
            if abs(place - self._place) > (report.sog_mps or 0) * run_s:
                return before_s
        return late_s

    def vet(self, report: AisPosition, time_s: float, place: complex, north_rad: float) -> None:
        """Refuse a report that is worse than what we have, or fill in what it lacks. `place` is east + j north."""
        last, elapsed_s = self.latest, time_s - self._time_s
        moving = (last.sog_mps or 0) >= _MOVING_MPS
        if report.kind == Kind.LONG_RANGE and last.kind != Kind.LONG_RANGE:
            at_rest = not moving and (report.sog_mps or 0) <= 2 * _MOVING_MPS
            if elapsed_s < (_BETTER_AT_REST_S if at_rest else _BETTER_MOVING_S):
                raise Skipped("long-range report of a ship heard better")
        elif place == self._place and elapsed_s < _SAME_REPORT_S:
            if moving and last.cog_deg is not None and (report.sog_mps is None or report.sog_mps == last.sog_mps):
                last.heading_deg = report.heading_deg if last.heading_deg is None else last.heading_deg
                if report.status in (None, last.status):
                    raise Skipped("copy of an earlier AIS report")
            report.heading_deg = last.heading_deg if report.heading_deg is None else report.heading_deg
        elif elapsed_s < _LONGEST_DELAY_S and self._is_older(report, time_s, place, north_rad):
            raise Skipped("copy of an earlier AIS report")
        if report.kind == Kind.LONG_RANGE and self.kind == Kind.CLASS_B:
            report.status = None  # She has none to give.
        elif report.status is None and report.kind != Kind.CLASS_B:
            report.status = last.status

    def _is_older(self, report: AisPosition, time_s: float, place: complex, north_rad: float) -> bool:
        last, elapsed_s = self.latest, time_s - self._time_s
        speed_mps = max(last.sog_mps or 0, report.sog_mps or 0)
        if speed_mps >= _MOVING_MPS and any(
            place == earlier and time_s - then_s < _LONGEST_DELAY_S for then_s, earlier in self._earlier
        ):
            return True
        # The stamp is the second of the minute, so one that is further on than time allows is from before.
        stamped_before = (
            report.second is not None
            and last.second is not None
            and (report.second - last.second) % 60 > elapsed_s + _STAMP_SLACK_S
        )
        if stamped_before and report.repeated:
            return True
        if (last.sog_mps or 0) < _MOVING_MPS or last.cog_deg is None or elapsed_s > _BETTER_MOVING_S:
            return False
        step = (place - self._place) / cmath.rect(1, yaw_from_compass(last.cog_deg) + north_rad)
        if step.real >= 0 or abs(step) > speed_mps * _LONGEST_DELAY_S:
            return False
        if stamped_before or (report.repeated and not last.repeated and elapsed_s < _SAME_REPORT_S):
            return True
        # With nothing else to go by: she cannot be back in her own wake and still on the same course.
        turned_deg = 180 if report.cog_deg is None else abs(math.remainder(report.cog_deg - last.cog_deg, 360))
        return turned_deg < _SAME_COURSE_DEG and -step.real > _NOISE_M + 2 * abs(step.imag)
