"""An hour's reports as unbroken runs of each vessel, and the close encounters among them."""

from typing import NamedTuple

import numpy as np
import pyproj
from scipy.spatial import KDTree

from rlca.history.archive import HOUR_S, Archive
from rlca.state import Floats, Records

MARGIN_S = 1200
"""Runs reach this far outside their hour, which a scenario needs on either side of its encounter."""

_STEP_S = 30
_LONGEST_GAP_S = 400  # One missed report at the slowest rate.
_SAME_BERTH_M = 100.0
_FASTEST_MPS, _JITTER_M = 50.0, 100.0
_UNDER_WAY_MPS = 1.0
_APART_S = 300  # Two ships that part for this long meet anew.

ENCOUNTER = np.dtype([("time_s", "f8"), ("distance_m", "f8"), ("first", "i8"), ("second", "i8")])
"""The closest point of two runs."""

_EARTH_CENTRED = pyproj.Transformer.from_pipeline("+proj=cart +ellps=WGS84")


class Traffic(NamedTuple):
    """Run `k` is `reports[starts[k]:starts[k + 1]]`. `places` are Earth-centred, so no meridian is a seam."""

    hour: int
    reports: Records
    places: Floats
    starts: Records

    def run(self, index: int) -> Records:
        return self.reports[self.starts[index] : self.starts[index + 1]]


def load_hour(archive: Archive, hour: int) -> Traffic:
    """Repeats and lone wild positions are dropped. A run ends at a long silence or an impossible leap."""
    reports = archive.between(hour * HOUR_S - MARGIN_S, (hour + 1) * HOUR_S + MARGIN_S)
    reports = reports.take(np.lexsort((reports["time_s"], reports["mmsi"])))
    reports = reports.compress(np.append(True, (np.diff(reports["mmsi"]) != 0) | (np.diff(reports["time_s"]) > 0)))
    places = np.column_stack(_EARTH_CENTRED.transform(reports["lon"], reports["lat"], np.zeros(len(reports))))

    def steps() -> tuple[Records, Records, Records]:
        same, dt_s = np.diff(reports["mmsi"]) == 0, np.diff(reports["time_s"])
        step_m = np.linalg.norm(np.diff(places, axis=0), axis=1)
        leap = same & (step_m > _JITTER_M + _FASTEST_MPS * dt_s)
        return same, leap, (dt_s > _LONGEST_GAP_S) & (step_m > _SAME_BERTH_M)

    _, leap, _ = steps()
    wild = np.append(False, leap) & np.append(leap, False)
    reports, places = reports.compress(~wild), places[~wild]
    same, leap, gap = steps()
    return Traffic(hour, reports, places, np.flatnonzero(np.concatenate([[True], ~same | leap | gap, [True]])))


def find_encounters(traffic: Traffic, within_m: float) -> Records:
    """Each time in the hour that two vessels, both under way and not in company, pass within `within_m`."""
    start_s = traffic.hour * HOUR_S
    grid_s = np.arange(start_s - _APART_S, start_s + HOUR_S + _APART_S + 1, _STEP_S, dtype=float)
    runs, places = _sample(traffic, grid_s)
    found = [np.zeros(0, ENCOUNTER)]
    for step, time_s in enumerate(grid_s[:-1]):
        moves = places[step + 1] - places[step]
        lengths_m = np.linalg.norm(moves, axis=1)
        moving = np.flatnonzero(lengths_m >= _UNDER_WAY_MPS * _STEP_S)
        if len(moving) < 2:
            continue
        here, moves = places[step, moving], moves[moving]
        pairs = KDTree(here + moves / 2).query_pairs(within_m + lengths_m[moving].max(), output_type="ndarray")
        apart, closing = (values[pairs[:, 1]] - values[pairs[:, 0]] for values in (here, moves))
        closing_m2 = (closing**2).sum(axis=1)
        share = np.clip(-(apart * closing).sum(axis=1) / (closing_m2 + 1e-9), 0, 1)
        distance_m = np.linalg.norm(apart + share[:, None] * closing, axis=1)
        close = (distance_m <= within_m) & (closing_m2 >= (_UNDER_WAY_MPS * _STEP_S) ** 2)
        columns = (time_s + _STEP_S * share[close], distance_m[close], *runs[moving[pairs[close]]].T)
        found.append(np.rec.fromarrays(columns, dtype=ENCOUNTER))
    closest = _closest_of_each_meeting(np.concatenate(found))
    return closest[closest["time_s"] // HOUR_S == traffic.hour]


def _sample(traffic: Traffic, grid_s: Floats) -> tuple[Records, Floats]:
    """The runs that get anywhere, and their places by [time, run]: NaN outside each one's span."""
    firsts, times_s = traffic.starts[:-1], np.ascontiguousarray(traffic.reports["time_s"])
    extent_m = np.maximum.reduceat(traffic.places, firsts) - np.minimum.reduceat(traffic.places, firsts)
    runs = np.flatnonzero(np.linalg.norm(extent_m, axis=1) > _SAME_BERTH_M)
    places = np.empty((len(grid_s), len(runs), 3))
    for column, run in enumerate(runs):
        span = slice(traffic.starts[run], traffic.starts[run + 1])
        for axis in range(3):
            places[:, column, axis] = np.interp(grid_s, times_s[span], traffic.places[span, axis], np.nan, np.nan)
    return runs, places


def _closest_of_each_meeting(events: Records) -> Records:
    if not len(events):
        return events
    events = events[np.lexsort((events["time_s"], events["second"], events["first"]))]
    anew = (np.diff(events["first"]) != 0) | (np.diff(events["second"]) != 0) | (np.diff(events["time_s"]) > _APART_S)
    starts = np.append(True, anew)
    return events[np.lexsort((events["distance_m"], np.cumsum(starts)))[starts]]
