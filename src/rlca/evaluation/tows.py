"""Judging whether the boat passed between a tug and her tow."""

from collections.abc import Sequence

import numpy as np

from rlca.simulation.scenario import Target
from rlca.state import Floats, Records

_UNSEEN_TOW_M = 200.0
_LONGEST_TOW_M = 800.0
_WAKE_RAD = 0.2
_SAME_VELOCITY_MPS = 0.5


def crossed_a_tow(samples: Records, targets: Sequence[Target], fixes: Sequence[Floats]) -> bool:
    """Whether she crossed the wake of a towing or restricted vessel, ahead of whatever keeps station in it."""
    for tug, tug_fixes in zip(targets, fixes, strict=True):
        if tug.status not in ("towing", "restricted"):
            continue
        place, velocity = _motion(tug_fixes, samples["time_s"])
        aft = velocity * (-1 / np.maximum(np.abs(velocity), 1e-9))  # A complex division would warn of NaN.
        ours = (samples["position"] - place) * aft.conjugate()
        for at in np.flatnonzero((ours.imag[:-1] * ours.imag[1:] < 0) & (ours.real[1:] > 0)):
            tow_m = _UNSEEN_TOW_M * (tug.status == "towing")
            for other_fixes in fixes:
                other, other_velocity = _motion(other_fixes, samples["time_s"][at])
                astern = (other - place[at]) * aft[at].conjugate()
                in_wake = abs(np.angle(astern)) < _WAKE_RAD and abs(other_velocity - velocity[at]) < _SAME_VELOCITY_MPS
                tow_m = max(tow_m, astern.real) if in_wake and astern.real < _LONGEST_TOW_M else tow_m
            if ours.real[at] < tow_m:
                return True
    return False


def _motion(fixes: Floats, times_s: Floats) -> tuple[Records, Records]:
    """Positions and velocities as complex numbers, NaN while she is absent."""
    places = fixes[:, 1] + 1j * fixes[:, 2]
    now, soon = (np.interp(times_s + ahead_s, fixes[:, 0], places, np.nan, np.nan) for ahead_s in (0, 1))
    return now, soon - now
