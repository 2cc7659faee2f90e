"""Commissioning trials: bounded programmes of orders that the helm runs in place of the policy."""

import math
from abc import ABC, abstractmethod

import numpy as np

from rlca.errors import InputError
from rlca.state import Record
from rlca.vessel.description import Vessel

LONGEST_S = 300.0
_DEFAULT_ANGLE_DEG = 15.0
_LEAST_ANGLE_DEG = 5.0
_STRAIGHT_RUN_S = 5.0


class TrialError(Exception):
    """A trial found something wrong with the boat, or could not be finished."""


class Trial(ABC):
    """`order` gives the rudder angle wanted now, or the yaw if `by_heading`, until `result` says how the trial went."""

    name: str
    dockside = by_heading = False

    def __init__(self, vessel: Vessel, angle_rad: float) -> None:
        self.vessel, self.angle_rad = vessel, angle_rad
        self.result = ""
        self._start_s = math.nan

    def order(self, own: Record, now_s: float) -> float:
        if math.isnan(self._start_s):
            self._start_s = now_s
        if now_s - self._start_s > LONGEST_S:
            raise TrialError(f"not finished within {LONGEST_S:.0f} s")
        return self._order(own, now_s - self._start_s)

    @abstractmethod
    def _order(self, own: Record, elapsed_s: float) -> float: ...


class Sweep(Trial):
    """At the dock: starboard, port and amidships. The swing from one side to the other gives the gear's rate."""

    name = "sweep"
    dockside = True
    _ARRIVED_RAD = math.radians(2.0)
    _LEAST_RATE_SHARE = 0.8

    def __init__(self, vessel: Vessel, angle_rad: float) -> None:
        super().__init__(vessel, angle_rad)
        self._goals = [0.0, angle_rad, -angle_rad, 0.0]
        self._leg_start_s = 0.0
        self._swing: list[tuple[float, float]] = []

    def _order(self, own: Record, elapsed_s: float) -> float:
        goal, rudder = self._goals[0], float(own["rudder_rad"])
        if goal > 0 and rudder < -self.angle_rad / 2:
            raise TrialError("the rudder's feedback moves to port on a starboard order")
        if goal < 0 and abs(rudder) < 0.85 * self.angle_rad and (not self._swing or rudder != self._swing[-1][1]):
            self._swing.append((elapsed_s, rudder))
        if abs(rudder - goal) < self._ARRIVED_RAD:
            self._leg_start_s = elapsed_s
            del self._goals[0]
            if not self._goals:
                self.result = self._verdict()
        elif elapsed_s - self._leg_start_s > 3 + 4 * self.vessel.rudder_limit_deg / self.vessel.rudder_rate_degps:
            raise TrialError(f"the rudder reads {math.degrees(rudder):.0f}° on an order of {math.degrees(goal):.0f}°")
        return goal

    def _verdict(self) -> str:
        if len(self._swing) < 2:
            raise TrialError("too little feedback in the swing to time it: use a larger angle")
        times_s, angles_rad = np.transpose(self._swing)
        rate_degps, stated = -math.degrees(np.polyfit(times_s, angles_rad, 1)[0]), self.vessel.rudder_rate_degps
        if rate_degps < self._LEAST_RATE_SHARE * stated:
            raise TrialError(f"the rudder moves at {rate_degps:.1f}°/s, and the vessel file says {stated:g}°/s")
        return f"the feedback has the order's sign, and the rudder moves at {rate_degps:.1f}°/s"


class _Manoeuvre(Trial):
    """A straight run, then legs at a fixed rudder angle, each ending at a heading."""

    def __init__(self, vessel: Vessel, angle_rad: float) -> None:
        super().__init__(vessel, angle_rad)
        self._legs = self.legs()
        self._yaw_rad = math.nan
        self._turned_rad = 0.0  # To starboard, since the end of the straight run.

    @abstractmethod
    def legs(self) -> list[tuple[float, float]]:
        """Each leg's rudder angle, and the turn from the first heading at which it ends."""

    def _order(self, own: Record, elapsed_s: float) -> float:
        last_yaw_rad, self._yaw_rad = self._yaw_rad, float(own["yaw_rad"])
        if elapsed_s < _STRAIGHT_RUN_S:
            return 0.0
        self._turned_rad -= math.remainder(self._yaw_rad - last_yaw_rad, math.tau)
        rudder_rad, end_rad = self._legs[0]
        if self._turned_rad < -math.pi / 2:
            raise TrialError("the boat turns to port on starboard rudder, or does not answer it")
        if (self._turned_rad - end_rad) * rudder_rad >= 0:
            del self._legs[0]
            if not self._legs:
                self.result = f"done in {elapsed_s:.0f} s"
        return rudder_rad


class ZigZag(_Manoeuvre):
    """Kempf's zig-zag: the rudder is reversed whenever the heading is off by the rudder's own angle."""

    name = "zigzag"
    _REVERSALS = 8

    def legs(self) -> list[tuple[float, float]]:
        # A second, smaller angle tells the cubic term from K.
        angles = [self.angle_rad] * self._REVERSALS + [self.angle_rad / 2] * (self._REVERSALS // 2)
        return [((-1) ** leg * angle, (-1) ** leg * angle) for leg, angle in enumerate(angles)]


class TurningCircles(_Manoeuvre):
    """A full circle to starboard, then one to port. One side alone cannot tell K from the rudder's offset."""

    name = "turn"

    def legs(self) -> list[tuple[float, float]]:
        return [(self.angle_rad, math.tau), (-self.angle_rad, math.pi), (-self.angle_rad / 2, 0.0)]


class Steps(Trial):
    """For a boat with an autopilot: small changes of heading show its lag, and large ones its fastest turn."""

    name = "steps"
    by_heading = True
    _HEADINGS_DEG = (0, 20, -10, 10, 100, 10, -80, 0)  # To starboard of the first.
    _HOLD_S = 30.0

    def __init__(self, vessel: Vessel, angle_rad: float) -> None:
        super().__init__(vessel, angle_rad)
        self._first_rad = math.nan

    def _order(self, own: Record, elapsed_s: float) -> float:
        if math.isnan(self._first_rad):
            self._first_rad = float(own["yaw_rad"])
        leg = math.ceil((elapsed_s - _STRAIGHT_RUN_S) / self._HOLD_S)
        if leg >= len(self._HEADINGS_DEG):
            self.result, leg = f"done in {elapsed_s:.0f} s", -1
        return self._first_rad - math.radians(self._HEADINGS_DEG[leg])


TRIALS: dict[str, type[Trial]] = {trial.name: trial for trial in (Sweep, ZigZag, TurningCircles, Steps)}


def make_trial(name: str, vessel: Vessel, angle_deg: float) -> Trial:
    """The named trial, at a rudder angle within the vessel's limit; 0 is the default angle."""
    angle_deg = angle_deg or min(_DEFAULT_ANGLE_DEG, vessel.rudder_limit_deg)
    if name not in TRIALS:
        raise InputError(f"no trial called {name!r} ({', '.join(TRIALS)})")
    if not _LEAST_ANGLE_DEG <= angle_deg <= vessel.rudder_limit_deg:
        raise InputError(f"a trial's rudder angle is from {_LEAST_ANGLE_DEG:g}° to {vessel.rudder_limit_deg:g}°")
    return TRIALS[name](vessel, math.radians(angle_deg))
