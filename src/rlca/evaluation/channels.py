"""The scorer's reading of Rule 9, for fairways, and of Rule 10, for traffic lanes. Tracks have the file's columns."""

from collections.abc import Sequence

import numpy as np
import shapely

from rlca.navigation.chart import Lane
from rlca.simulation.scenario import Target
from rlca.state import Floats, Records

NARROW_M = (60.0, 600.0)
"""The widths of a fairway that has two sides to keep to."""
SHIP_M, SHIP_DUE_S = 50.0, 90.0
WITH_THE_FLOW_DEG, ACROSS_THE_FLOW_DEG = 25.0, 20.0

_MIDDLE_M = 10.0
_SIGHT_M = 2000.0
_STRIDE = 3
_ROWS_AT_ONCE = 100


def on_the_port_side_s(fairways: shapely.Geometry, track: Floats) -> float:
    """Rule 9(a): the time spent running along a narrow fairway, to port of its middle."""
    rows = np.column_stack([track[::_STRIDE], _spans_s(track[::_STRIDE])])
    rows = rows[shapely.contains_xy(fairways, rows[:, 1], rows[:, 2])]
    if not len(rows):
        return 0.0
    corners, ring = shapely.get_coordinates(shapely.get_rings(shapely.get_parts(fairways)), return_index=True)
    points, is_edge = corners @ np.array([1, 1j]), ring[:-1] == ring[1:]
    total_s = 0.0
    for part in np.split(rows, range(_ROWS_AT_ONCE, len(rows), _ROWS_AT_ONCE)):
        seen = (points - (part[:, 1] + 1j * part[:, 2])[:, None]) / np.exp(1j * _yaws_rad(part))[:, None]
        (ahead_m, astern_m), (port_m, starboard_m) = _reaches_m(seen, is_edge), _reaches_m(seen / 1j, is_edge)
        width_m = port_m + starboard_m
        is_along = (width_m >= NARROW_M[0]) & (width_m <= NARROW_M[1]) & (ahead_m + astern_m > 3 * width_m)
        total_s += part[is_along & (port_m < width_m / 2 - _MIDDLE_M), -1].sum()
    return float(total_s)


def _reaches_m(corners: Records, is_edge: Records) -> tuple[Floats, Floats]:
    """For each row of corners, how far off the nearest edge cuts the real axis, on either side of 0."""
    starts, ends = corners[:, :-1], corners[:, 1:]
    cuts = is_edge & ((starts.imag > 0) != (ends.imag > 0))
    at_m = starts.real + (ends.real - starts.real) * starts.imag / np.where(cuts, starts.imag - ends.imag, 1.0)
    return at_m.min(1, where=cuts & (at_m >= 0), initial=_SIGHT_M), (-at_m).min(
        1, where=cuts & (at_m < 0), initial=_SIGHT_M
    )


def impeded(fairways: shapely.Geometry, track: Floats, targets: Sequence[Target], fixes: Sequence[Floats]) -> bool:
    """Rule 9(b) and (d): whether the boat was in a fairway, on a spot that a ship under way was about to pass over."""
    rows = track[shapely.contains_xy(fairways, track[:, 1], track[:, 2])]
    times_s, here = rows[:, :1] + np.arange(0.0, SHIP_DUE_S + 1, 2.0), rows[:, 1:2] + 1j * rows[:, 2:3]
    for target, hers in zip(targets, fixes, strict=True):
        if target.length_m >= SHIP_M and np.ptp(hers[:, 1:], axis=0).any():
            there = np.interp(times_s, hers[:, 0], hers[:, 1] + 1j * hers[:, 2], np.nan, np.nan)
            if (np.abs(there - here) < 15 + target.length_m / 4).any():
                return True
    return False


def against_a_lane_s(lanes: Sequence[Lane], track: Floats) -> float:
    """Rule 10(b) and (c): the time spent in a lane, heading neither with its flow nor at right angles to it."""
    is_wrong = np.zeros(len(track), bool)
    for lane in lanes:
        off_deg = np.abs(np.angle(np.exp(1j * (_yaws_rad(track) - lane.flow_rad)), deg=True))
        is_askew = (off_deg > WITH_THE_FLOW_DEG) & (np.abs(off_deg - 90) > ACROSS_THE_FLOW_DEG)
        is_wrong |= is_askew & shapely.contains_xy(lane.shape, track[:, 1], track[:, 2])
    return float(_spans_s(track)[is_wrong].sum())


def _yaws_rad(track: Floats) -> Floats:
    return np.radians(90.0 - track[:, 3])


def _spans_s(track: Floats) -> Floats:
    return np.diff(track[:, 0], append=track[-1, 0])
