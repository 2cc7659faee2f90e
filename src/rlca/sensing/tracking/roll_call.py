"""Notices when the ships about us all stop reporting, as when a receiver dies behind a working multiplexer."""

import math
from statistics import median_high

import numpy as np

from rlca.state import Record, Records, Status
from rlca.units import NAUTICAL_MILE_M

# Further off, or going away, a ship fades out in the ordinary course of things.
_NEAR_M, _CLOSING_M = 2 * NAUTICAL_MILE_M, 6 * NAUTICAL_MILE_M
_SLOWEST_REPORT_S = 180.0
_LEAST_SILENCE_S = 15.0
_MISSED_REPORTS = 4


class RollCall:
    """`silent_ships` are those in range that have missed reports, since `heard_s`, when any ship was last heard."""

    def __init__(self) -> None:
        self.silent_ships, self.heard_s = 0, -math.inf
        self._reports: dict[int, tuple[float, tuple[float, ...]]] = {}  # By track: the last one, and the last gaps.

    def call(self, now_s: float, own: Record | None, tracks: Records, ages_s: Records) -> None:
        self.silent_ships = 0
        # A beacon speaks in bursts, and a false echo soon falls silent.
        real = ~tracks["ghost"] & ~tracks["tentative"] & (tracks["status"] != Status.PERSON.value)
        if own is None or not real.any():
            return
        self.heard_s = max(self.heard_s, now_s - float(ages_s[real].min()))
        east_m, north_m = tracks["east_m"] - own["east_m"], tracks["north_m"] - own["north_m"]
        range_m = np.hypot(east_m, north_m)
        about, known = real & (range_m < _CLOSING_M), self._reports
        self._reports = {}
        for track_id, age_s in zip(tracks["id"][about].tolist(), ages_s[about].tolist(), strict=True):
            last_s, gaps_s = known.get(track_id, (now_s - age_s, ()))
            gap_s = now_s - age_s - last_s
            self._reports[track_id] = (now_s - age_s, (*gaps_s[-2:], gap_s)) if gap_s > 0.5 else (last_s, gaps_s)
        if now_s - self.heard_s >= _LEAST_SILENCE_S:
            opening = east_m * (tracks["v_east_mps"] - own["v_east_mps"])
            opening += north_m * (tracks["v_north_mps"] - own["v_north_mps"])
            in_range = about & ((range_m < _NEAR_M) | (opening < 0))
            missed = [self._missed(track_id, now_s) for track_id in tracks["id"][in_range].tolist()]
            self.silent_ships = sum(map(bool, missed)) if sum(missed) >= _MISSED_REPORTS else 0

    def _missed(self, track_id: int, now_s: float) -> int:
        """Her reports that fell due in this silence. One who was silent long before it is no part of it."""
        last_s, gaps_s = self._reports[track_id]
        period_s = median_high(gaps_s or [_SLOWEST_REPORT_S])
        if self.heard_s - last_s > max(_MISSED_REPORTS * period_s, _LEAST_SILENCE_S):
            return 0
        return int((now_s - last_s) / period_s) - int((self.heard_s - last_s) / period_s)
