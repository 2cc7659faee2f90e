"""Our own state, from whichever instruments are speaking."""

import math
from collections import deque
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from rlca.sensing import accuracy, heading_filter, own_filter
from rlca.sensing.frame import LocalFrame
from rlca.sensing.picture import Readings
from rlca.sensing.reports import Fix, Heading, Skipped
from rlca.sensing.settings import FusionSettings
from rlca.state import OWN, Record, blank
from rlca.units import KNOT_MPS, compass_from_yaw, yaw_from_compass
from rlca.vessel.description import HULL

HeadingSource: TypeAlias = Literal["compass", "course over ground", "none"]

STALE_S = 3.0
"""How long an instrument may be silent before another takes over."""

DEAD_RECKONING_S = 60.0
"""How long after the last fix our position and course still serve to place radar plots."""

BY_INSTRUMENT, BY_DRIVER, BY_AIS = 0, 2, 4
"""Ranks. For our position and heading, instruments come first, then ROS drivers, and our own transponder last."""

UNDER_WAY_MPS = 1 * KNOT_MPS
FRAME_REACH_M = 1e6
_BASELINE_S = 3.0
_SAME_FIX_M = 3.0
_VARIATION_HOLDS_S, _ZERO_WAITS_S = 60.0, 5.0
_JUMP_M, _FASTEST_MPS, _CONFIRMING_FIXES = 40.0, 30.0, 3


@dataclass
class Instrument:
    """A quantity that several instruments may give. A mixture would jitter, so one is followed at a time."""

    source: str = ""
    rank: int = 0
    time_s: float = -math.inf
    count: int = 0
    stale_s: float = STALE_S

    def offer(self, source: str, rank: int, time_s: float) -> bool:
        """Whether to use this source now. A lower rank takes over at once."""
        return source == self.source or rank < self.rank or time_s - self.time_s > self.stale_s

    def used(self, source: str, rank: int, time_s: float) -> None:
        self.source, self.rank, self.time_s = source, rank, time_s
        self.count += 1


def _hull(settings: FusionSettings) -> Record:
    """As much of a HULL as says what a measured rudder angle does."""
    turning = settings.model_dump(include=set(HULL.names or ()))
    return blank(HULL, **({} if None in turning.values() else turning))


class OwnTracker:
    """Chooses among instruments, corrects their readings and feeds the filter."""

    def __init__(self, settings: FusionSettings, frame: LocalFrame | None) -> None:
        self.frame = frame
        self.fix, self.compass, self.rudder, self._velocity, self._rate, self._log = (Instrument() for _ in range(6))
        self.variation_deg = settings.variation_deg
        self._variation = Instrument(stale_s=_VARIATION_HOLDS_S)
        self._zero_since_s = math.inf
        self.position_jumps = 0
        self._settings = settings
        self._accuracy = accuracy.BY_NAME[settings.accuracy]
        self._hull = _hull(settings)
        self._filter = blank(own_filter.OWN_FILTER)
        own_filter.reset(self._filter)
        self._recent: deque[tuple[float, float, float]] = deque(maxlen=200)  # The antenna's times and places.
        self._seconds_of_day: deque[float | None] = deque(maxlen=3)  # Its sentences may keep different times.
        self._doubts = 0
        self._had_own_fix = False
        self._north_rad = 0.0
        self._heading_deg = 0.0
        self._sog_mps: float | None = None
        self._cog_deg: float | None = None
        self._course_is_heading = self._had_compass = False
        self._filtered_with: tuple[bool, bool] | None = None

    @property
    def fix_is_by_ais(self) -> bool:
        return self.fix.rank == BY_AIS

    def estimate(self, time_s: float) -> Record | None:
        """An OWN, dead-reckoned from the last fix however old that is."""
        if not self._recent:
            return None
        own = np.zeros(1, OWN)[0]
        own_filter.estimate(self._filter, time_s, own)
        return own

    def bow_rad(self, time_s: float) -> float:
        """The yaw with the waves' swing. Bearings off the bow are measured from this."""
        return heading_filter.bow_at(self._filter["heading"], time_s)

    def heading_source(self, time_s: float) -> HeadingSource:
        if time_s - self.compass.time_s <= STALE_S:
            return "compass"
        return "course over ground" if self._course_is_heading and self.has_fix(time_s) else "none"

    def has_fix(self, time_s: float) -> bool:
        return time_s - self.fix.time_s <= DEAD_RECKONING_S

    def readings(self, time_s: float) -> Readings:
        heading_deg = self._heading_deg if self.heading_source(time_s) == "compass" else None
        velocity = (self._cog_deg, self._sog_mps) if self.has_fix(time_s) else (None, None)
        return Readings(heading_deg, *velocity, time_s - self.fix.time_s if self._recent else None)

    def take_variation(self, east_deg: float, source: str, time_s: float, *, by_compass: bool) -> None:
        """The user's setting comes first, then a compass's, then a receiver's.

        Many instruments send zero for unknown. So zero replaces no real value, and a receiver's waits for a better one.
        """
        if self._settings.variation_deg is not None:
            return
        rank = (0 if by_compass else 1) if east_deg else 2
        if not east_deg:
            self._zero_since_s = min(self._zero_since_s, time_s)
            if self.variation_deg or (not by_compass and time_s - self._zero_since_s < _ZERO_WAITS_S):
                return
        if self._variation.offer(source, rank, time_s):
            self._variation.used(source, rank, time_s)
            self.variation_deg = east_deg

    def take_heading(self, report: Heading, source: str, time_s: float, rank: int) -> None:
        degrees = report.degrees + self._settings.compass_offset_deg
        if report.magnetic:
            if self.variation_deg is None:
                raise Skipped("magnetic heading without variation")
            degrees, rank = degrees + self.variation_deg, rank + 1
        if not self.compass.offer(source, rank, time_s):
            return
        returning = time_s - self.compass.time_s > STALE_S
        self.compass.used(source, rank, time_s)
        self._heading_deg = degrees % 360
        if not self._recent:
            return
        if returning:
            self._filter_fix(time_s)
        else:
            own_filter.update_heading(self._filter, time_s, self._yaw(self._heading_deg), self._accuracy)

    def take_turn_rate(self, yaw_rate_radps: float, source: str, time_s: float) -> None:
        if self._rate.offer(source, 0, time_s):
            self._rate.used(source, 0, time_s)
            own_filter.update_yaw_rate(self._filter, time_s, yaw_rate_radps)

    def take_rudder(self, starboard_rad: float, source: str, time_s: float) -> None:
        if self.rudder.offer(source, 0, time_s):
            self.rudder.used(source, 0, time_s)
            own_filter.update_rudder(self._filter, time_s, starboard_rad, self._hull)

    def take_water_speed(self, speed_mps: float, source: str, time_s: float) -> None:
        if self._log.offer(source, 0, time_s):
            self._log.used(source, 0, time_s)
            if self.heading_source(time_s) == "compass":
                own_filter.update_log(self._filter, time_s, speed_mps)

    def take_fix(self, report: Fix, source: str, time_s: float, rank: int) -> None:
        """Take in a position, a velocity or both. The first position, or one far away, may move `frame`."""
        moved = False
        if report.lat is not None and report.lon is not None and self.fix.offer(source, rank, time_s):
            if self.fix_is_by_ais and rank < BY_AIS and not self._had_own_fix:
                self._recent.clear()  # That may have been a stranger's VDO, so the step from it is no jump.
            self._had_own_fix |= rank < BY_AIS
            moved = self._take_position(report.lat, report.lon, report.second_of_day, time_s)
            if moved:
                self.fix.used(source, rank, time_s)
        if report.sog_mps is not None and self._velocity.offer(source, rank, time_s):
            self._velocity.used(source, rank, time_s)
            self._sog_mps, self._cog_deg = report.sog_mps, report.cog_deg
        elif moved and time_s - self._velocity.time_s > STALE_S:
            self._sog_mps = self._cog_deg = None
        if moved and self._cog_deg is None:
            self._derive_velocity()
        if moved or (self._recent and self._knows(time_s) != self._filtered_with):
            self._filter_fix(time_s)

    def _take_position(self, lat: float, lon: float, second_of_day: float | None, time_s: float) -> bool:
        """Whether the position is news. One fix comes in several sentences, and a frozen receiver repeats it."""
        frame = self.frame or LocalFrame(lat, lon)
        east_m, north_m = frame.to_local(lat, lon)
        if self._recent:
            last_s, last_east_m, last_north_m = self._recent[-1]
            step_m = math.hypot(east_m - last_east_m, north_m - last_north_m)
            if second_of_day is not None and second_of_day in self._seconds_of_day and step_m < _SAME_FIX_M:
                return False
            if step_m > _JUMP_M + _FASTEST_MPS * (time_s - last_s):
                self._doubts += 1
                if self._doubts < _CONFIRMING_FIXES:
                    raise Skipped("impossible jump of our own position")
                self.position_jumps += 1
                self._recent.clear()
        if not math.hypot(east_m, north_m) < FRAME_REACH_M:
            if self._settings.origin is not None:
                raise Skipped("our own position is too far from the origin")
            frame, east_m, north_m = LocalFrame(lat, lon), 0.0, 0.0
            self._recent.clear()
        if not self._recent:
            self._filtered_with = None
        self.frame, self._doubts = frame, 0
        self._seconds_of_day.append(second_of_day)
        self._north_rad = float(frame.true_north_rad(lat, lon))
        self._recent.append((time_s, east_m, north_m))
        return True

    def _derive_velocity(self) -> None:
        time_s, east_m, north_m = self._recent[-1]
        earlier = next((fix for fix in reversed(self._recent) if time_s - fix[0] >= _BASELINE_S), self._recent[0])
        if time_s - earlier[0] >= _BASELINE_S / 4 and (self._sog_mps is None or self._sog_mps >= UNDER_WAY_MPS):
            x, y = east_m - earlier[1], north_m - earlier[2]
            self._sog_mps = math.hypot(x, y) / (time_s - earlier[0])
            self._cog_deg = compass_from_yaw(math.atan2(y, x) - self._north_rad)

    def _knows(self, time_s: float) -> tuple[bool, bool]:
        return time_s - self.compass.time_s <= STALE_S, self._cog_deg is not None

    def _yaw(self, compass_deg: float) -> float:
        return yaw_from_compass(compass_deg) + self._north_rad

    def _filter_fix(self, time_s: float) -> None:
        state, (fix_s, east_m, north_m) = self._filter, self._recent[-1]
        heading, knows = state["heading"], self._knows(time_s)
        has_compass = knows[0]
        sog_mps, course_rad = (0.0, 0.0) if self._cog_deg is None else (self._sog_mps or 0.0, self._yaw(self._cog_deg))
        if knows != self._filtered_with or (has_compass and time_s - heading["heading_s"] > STALE_S):
            # The drift was measured against another heading, and the speed against another velocity.
            own_filter.forget_fixes(state)
            if has_compass and (not self._had_compass or time_s - heading["heading_s"] > STALE_S):
                heading_filter.set_heading(heading, self.compass.time_s, self._yaw(self._heading_deg))
            self._filtered_with, self._had_compass = knows, has_compass
        self._course_is_heading = not has_compass and sog_mps >= UNDER_WAY_MPS
        if not has_compass:
            held_rad = heading_filter.heading_at(heading, fix_s)[0]
            heading_filter.set_heading(heading, fix_s, course_rad if self._course_is_heading else held_rad)
        v_east_mps, v_north_mps = sog_mps * math.cos(course_rad), sog_mps * math.sin(course_rad)
        if has_compass or self._course_is_heading:
            forward_m, starboard_m = self._settings.antenna_forward_m, self._settings.antenna_starboard_m
            bow_rad, rate_radps = self.bow_rad(fix_s), heading_filter.heading_at(heading, fix_s)[1]
            x, y = math.cos(bow_rad), math.sin(bow_rad)
            arm_east_m, arm_north_m = forward_m * x + starboard_m * y, forward_m * y - starboard_m * x
            east_m, north_m = east_m - arm_east_m, north_m - arm_north_m
            v_east_mps, v_north_mps = v_east_mps + rate_radps * arm_north_m, v_north_mps - rate_radps * arm_east_m
        own_filter.update_fix(state, fix_s, east_m, north_m, v_east_mps, v_north_mps, self._accuracy)
