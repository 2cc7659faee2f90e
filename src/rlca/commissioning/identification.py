"""Fitting the Norrbin hull and its gear to a trial.

This is an output-error fit: the hull is driven by the measured rudder, and its heading compared with the compass.
Nothing is differentiated, so compass noise does not bias T. Headings are compared within short windows, each less
its own mean, so that a gust early in the trial does not spoil the rest.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import numpy.typing as npt
from scipy.ndimage import uniform_filter1d
from scipy.optimize import least_squares

from rlca.compiled import kernel
from rlca.errors import InputError
from rlca.state import Floats, Record, blank
from rlca.vessel.description import Vessel
from rlca.vessel.hull import MOTION, respond

LONGEST_S = 4 * 3600.0
_STEP_S = 0.02
_WINDOW_S = 20.0
_GAP_S = 3.0
_LEAST_SPEED_MPS = 0.8
_LEAST_SWING_DEG = 8.0
_LEAST_EXPLAINED = 0.8
_LONG_T_S = 5.0
_MOST_ERROR = {"K": 0.1, "T": 0.25}


class Series(NamedTuple):
    """Values at rising times."""

    time_s: Floats
    value: Floats


NO_READINGS = Series(np.empty(0), np.empty(0))


@dataclass(frozen=True)
class TrialLog:
    """Yaw is ENU and need not be unwrapped. Its zero may be anywhere, for each series. The orders may be empty."""

    source: str
    yaw_rad: Series
    rudder_rad: Series
    speed_mps: Series
    order_rad: Series
    yaw_order_rad: Series = NO_READINGS


@dataclass(frozen=True)
class Fit:
    """`errors` are relative standard errors. The series are what was fitted, and the model's answer to it."""

    vessel: Vessel
    errors: dict[str, float]
    rms_deg: float
    gear_fitted: bool
    yaw_rad: Series
    fitted_yaw_rad: Floats


class _Stretch:
    """A part of the trial with the boat under way and no gap in any instrument."""

    def __init__(self, log: TrialLog, time_s: Floats, yaw_rad: Floats) -> None:
        self.time_s, self.yaw_rad = time_s, np.unwrap(yaw_rad)
        self.grid_s = np.arange(time_s[0], time_s[-1] + _STEP_S, _STEP_S)
        self.rudder_rad = np.interp(self.grid_s + _STEP_S / 2, *log.rudder_rad)
        self.speed_mps = uniform_filter1d(np.interp(self.grid_s, *log.speed_mps), round(3 / _STEP_S), mode="nearest")
        count = max(round((time_s[-1] - time_s[0]) / _WINDOW_S), 1)
        self._window = np.arange(len(time_s)) * count // len(time_s)
        opening = time_s <= time_s[0] + _GAP_S
        self._first_rate_radps = np.polyfit(time_s[opening] - time_s[0], self.yaw_rad[opening], 1)[0]

    def less_means(self, values: Floats) -> Floats:
        return values - (np.bincount(self._window, values) / np.bincount(self._window))[self._window]

    def misfit_rad(self, hull: Record) -> Floats:
        yaw_rad = np.empty_like(self.grid_s)
        motion = blank(MOTION, yaw_rate_radps=self._first_rate_radps)
        yaw_response(motion, hull, self.rudder_rad, self.speed_mps, _STEP_S, yaw_rad)
        return self.less_means(np.interp(self.time_s, self.grid_s, yaw_rad) - self.yaw_rad)


def identify(log: TrialLog, base: Vessel) -> Fit:
    """`base` with its hull, and its gear where orders were logged, fitted to the trial at the trial's own speed."""
    stretches = [_Stretch(log, *part) for part in under_way(log, "rudder angle", log.rudder_rad)]
    rudder_deg = np.degrees(np.concatenate([stretch.rudder_rad for stretch in stretches]))
    swing_deg = np.ptp(uniform_filter1d(rudder_deg, round(1 / _STEP_S)))
    if swing_deg < _LEAST_SWING_DEG:
        raise InputError(f"{log.source}: too little steering: the rudder moves {swing_deg:.1f}°, and 8° is the least")
    speed_mps = round(float(np.median(np.concatenate([stretch.speed_mps for stretch in stretches]))), 2)
    hull = base.hull()
    hull["reference_speed_mps"], hull["rudder_limit_rad"] = speed_mps, math.pi

    def misfit_rad(guess: Floats) -> Floats:
        hull["k_per_s"], hull["t_s"], hull["alpha_s2_per_rad2"], hull["rudder_offset_rad"] = guess
        return np.concatenate([stretch.misfit_rad(hull) for stretch in stretches])

    # The cubic term shows only in hard turns. Where the trial has none, this faint pull keeps it near zero.
    def with_prior(guess: Floats) -> Floats:
        return np.append(misfit_rad(guess), 0.005 * guess[2] * (guess[0] * math.radians(swing_deg) / 2) ** 2)

    offset_rad = math.radians(15)
    bounds = ([-20, 0.02, 0, -offset_rad], [20, 200, 1e5, offset_rad])
    starts = ([0.3, t_s, 0.1, 0.0] for t_s in (0.5, 5.0))
    options = {"bounds": bounds, "x_scale": "jac", "loss": "soft_l1", "f_scale": math.radians(2), "max_nfev": 60}
    best = min((least_squares(with_prior, start, **options) for start in starts), key=lambda result: result.cost)

    misfit = misfit_rad(best.x)
    turning = np.concatenate([stretch.less_means(stretch.yaw_rad) for stretch in stretches])
    if np.sum(misfit**2) >= (1 - _LEAST_EXPLAINED) * np.sum(turning**2):
        raise InputError(f"{log.source}: too little steering: the rudder explains too little of the heading")
    if best.x[0] <= 0:
        raise InputError(f"{log.source}: the boat turns to port on starboard rudder: the feedback's sign is reversed")
    errors = dict(zip(_MOST_ERROR, standard_errors(best.jac, misfit)[:2] / best.x[:2], strict=True))
    for name, error in errors.items():
        if not (error <= _MOST_ERROR[name] or _ratio_suffices(best.x, best.jac, misfit)):
            raise InputError(f"{log.source}: too little steering: {name} is known only to ±{error:.0%}")

    gear = _fit_gear(log, base)
    fitted = {"k_per_s": best.x[0], "t_s": best.x[1], "alpha_s2_per_rad2": best.x[2], **gear}
    fitted["rudder_offset_deg"] = math.degrees(best.x[3])
    rounded = {name: float(f"{round(value, 4):.3g}") for name, value in fitted.items()}
    vessel = base.model_copy(update={**rounded, "reference_speed_mps": speed_mps, "identified": True})
    yaw = Series(*np.concatenate([(stretch.time_s, stretch.yaw_rad) for stretch in stretches], axis=1))
    return Fit(vessel, errors, math.degrees(np.sqrt(np.mean(misfit**2))), bool(gear), yaw, yaw.value + misfit)


def _ratio_suffices(fitted: Floats, jacobian: Floats, misfit: Floats) -> bool:
    """A hull that hardly resists a turn never reaches a steady one. A trial shows only K/T, which is enough."""
    k_per_s, t_s = fitted[:2]
    by_ratio = jacobian.copy()
    by_ratio[:, 0], by_ratio[:, 1] = jacobian[:, 0] * k_per_s, jacobian[:, 0] * k_per_s + jacobian[:, 1] * t_s
    ratio_error, t_error = standard_errors(by_ratio, misfit)[:2]
    return bool(t_s > _LONG_T_S * (1 + 2 * t_error) and ratio_error <= _MOST_ERROR["K"])


def under_way(log: TrialLog, steering: str, angle_rad: Series) -> list[tuple[Floats, Floats]]:
    """The times and yaws of each part with the boat under way, and no gap in the readings or in what steers her."""
    for name, series in (("heading", log.yaw_rad), (steering, angle_rad), ("speed", log.speed_mps)):
        if len(series.time_s) < 2:
            raise InputError(f"{log.source}: no {name} in it")
    time_s, yaw_rad = log.yaw_rad
    usable = np.interp(time_s, *log.speed_mps) >= _LEAST_SPEED_MPS
    usable &= _covers(angle_rad, time_s) & _covers(log.speed_mps, time_s)
    time_s, yaw_rad = time_s[usable], yaw_rad[usable]
    cuts = np.flatnonzero(np.diff(time_s) > _GAP_S) + 1
    parts = zip(np.split(time_s, cuts), np.split(yaw_rad, cuts), strict=True)
    kept = [(times, yaws) for times, yaws in parts if len(times) > 10 and np.ptp(times) >= _WINDOW_S / 2]
    if not kept:
        raise InputError(f"{log.source}: no 10 s under way with heading, {steering} and speed, each at most 3 s apart")
    if sum(np.ptp(times) for times, _ in kept) > LONGEST_S:
        raise InputError(
            f"{log.source}: more than {LONGEST_S / 3600:g} h under way: pick the trial with --from and --to"
        )
    return kept


def _covers(series: Series, time_s: Floats) -> npt.NDArray[np.bool_]:
    """Whether each time lies between two samples that are close together."""
    after = np.clip(np.searchsorted(series.time_s, time_s), 1, len(series.time_s) - 1)
    before_s, after_s = series.time_s[after - 1], series.time_s[after]
    return (before_s <= time_s) & (time_s <= after_s) & (after_s - before_s <= _GAP_S)


def standard_errors(jacobian: Floats, misfit: Floats) -> Floats:
    """Misfits that persist, as waves' do, carry less information than their number suggests."""
    spectrum = np.abs(np.fft.rfft(misfit, 2 * len(misfit))) ** 2
    covariances = np.fft.irfft(spectrum)[: len(misfit)] / len(misfit)
    variance = 2 * covariances[: max(int(np.argmax(covariances <= 0)), 1)].sum() - covariances[0]
    return np.sqrt(variance * np.abs(np.diag(np.linalg.pinv(jacobian.T @ jacobian, rcond=1e-15))))


def _fit_gear(log: TrialLog, base: Vessel) -> dict[str, float]:
    """The gear's lag and rate, from its orders and its feedback; nothing where the orders hardly move."""
    if len(log.order_rad.time_s) < 10 or np.ptp(log.order_rad.value) < math.radians(_LEAST_SWING_DEG):
        return {}
    ordered = _covers(log.order_rad, log.rudder_rad.time_s)
    cuts = np.flatnonzero(np.diff(log.rudder_rad.time_s[ordered]) > _GAP_S) + 1
    timed_faults = []
    for time_s, rudder_rad in zip(*(np.split(column[ordered], cuts) for column in log.rudder_rad), strict=True):
        if len(time_s) > 10:
            grid_s = np.arange(time_s[0], time_s[-1] + _STEP_S, _STEP_S)
            held = np.searchsorted(log.order_rad.time_s, grid_s + _STEP_S / 2, side="right") - 1
            timed_faults.append((time_s, rudder_rad, grid_s, log.order_rad.value[held]))
    if not timed_faults:
        return {}
    hull = base.hull()

    def misfit_rad(guess: Floats) -> Floats:
        hull["rudder_lag_s"], hull["rudder_rate_radps"] = guess[0], math.radians(guess[1])
        # Orders that keep within the file's rate say nothing of a higher one, so a faint pull holds it there.
        misfits = [np.array([0.05 * (guess[1] / base.rudder_rate_degps - 1)])]
        for time_s, rudder_rad, grid_s, order_rad in timed_faults:
            modelled_rad = np.empty_like(grid_s)
            gear_response(blank(MOTION, rudder_rad=rudder_rad[0]), hull, order_rad, _STEP_S, modelled_rad)
            misfits.append(np.interp(time_s, grid_s, modelled_rad) - rudder_rad)
        return np.concatenate(misfits)

    start = [0.3, 0.9 * base.rudder_rate_degps]
    lag_s, rate_degps = least_squares(misfit_rad, start, bounds=([0, 0.5], [10, 180]), x_scale=[0.1, 1.0]).x
    return {"rudder_lag_s": lag_s, "rudder_rate_degps": rate_degps}


@kernel
def yaw_response(motion: Record, hull: Record, rudder_rad: Floats, speed_mps: Floats, dt_s: float, yaw: Floats) -> None:
    """Fill `yaw` with the yaw at the start of each step, given the measured rudder and speed in its middle."""
    for step in range(len(yaw)):
        yaw[step] = motion.yaw_rad
        motion.rudder_rad, motion.speed_mps = rudder_rad[step], speed_mps[step]
        respond(motion, hull, rudder_rad[step], speed_mps[step], dt_s)


@kernel
def gear_response(motion: Record, hull: Record, order_rad: Floats, dt_s: float, rudder_rad: Floats) -> None:
    """Fill `rudder_rad` with the rudder's angle at the start of each step, given its orders."""
    for step in range(len(rudder_rad)):
        rudder_rad[step] = motion.rudder_rad
        respond(motion, hull, order_rad[step], 0.0, dt_s)
