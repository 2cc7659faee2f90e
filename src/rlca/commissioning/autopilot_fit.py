"""Fitting the lag and the rate of turn of a boat that steers herself, from the headings ordered and those made.

    ṙ = (clamp((ψ_order − ψ) / lag, ±rate) − r) / T

T, the time that a turn takes to build up, is fitted too but is not kept. The autopilot's compass may differ from ours
by any steady angle.
"""

import math

import numpy as np
from scipy.optimize import least_squares

from rlca.commissioning.identification import Fit, Series, TrialLog, standard_errors, under_way
from rlca.compiled import kernel
from rlca.errors import InputError
from rlca.geometry import clamp, wrap
from rlca.state import Floats
from rlca.vessel.description import Autopilot, Vessel

_STEP_S = 0.05
_LEAST_STEP_DEG = 45.0
_LEAST_EXPLAINED = 0.8
_MOST_ERROR = {"rate of turn": 0.25, "lag": 0.25}


def identify_autopilot(log: TrialLog, base: Vessel) -> Fit:
    """`base` with an autopilot that is fitted to the trial, at the trial's own speed."""
    parts = [(time_s, np.unwrap(yaw_rad)) for time_s, yaw_rad in under_way(log, "heading order", log.yaw_order_rad)]
    yaw = Series(*np.concatenate(parts, axis=1))
    orders_s, orders_rad = log.yaw_order_rad
    grids_s = [np.arange(time_s[0], time_s[-1] + _STEP_S, _STEP_S) for time_s, _ in parts]
    held_rad = [orders_rad[np.searchsorted(orders_s, grid_s, side="right") - 1] for grid_s in grids_s]
    if math.degrees(max(np.ptp(np.unwrap(order_rad)) for order_rad in held_rad)) < _LEAST_STEP_DEG:
        raise InputError(f"{log.source}: too little steering: the orders must span {_LEAST_STEP_DEG:g}° or more")

    def misfit_rad(guess: Floats) -> Floats:
        answers = []
        for (time_s, yaw_rad), grid_s, order_rad in zip(parts, grids_s, held_rad, strict=True):
            answer_rad = np.empty_like(grid_s)
            heading_response(order_rad + guess[2], yaw_rad[0], math.radians(guess[0]), guess[1], guess[3], answer_rad)
            answers.append(np.interp(time_s, grid_s, answer_rad))
        return np.concatenate(answers) - yaw.value

    gaps = np.exp(1j * (yaw.value - orders_rad[np.searchsorted(orders_s, yaw.time_s, side="right") - 1]))
    starts = ([rate_degps, 3.0, np.angle(gaps.sum()), 0.8] for rate_degps in (2.0, 8.0))
    options = {
        "bounds": ([0.5, 0.3, -7, 0.05], [180, 40, 7, 20]),
        "x_scale": [1, 1, 0.02, 0.3],
        "loss": "soft_l1",
        "f_scale": 0.05,
    }
    best = min((least_squares(misfit_rad, start, **options) for start in starts), key=lambda result: result.cost)
    misfit = misfit_rad(best.x)
    if np.sum(misfit**2) >= (1 - _LEAST_EXPLAINED) * sum(len(yaw_rad) * np.var(yaw_rad) for _, yaw_rad in parts):
        raise InputError(f"{log.source}: the heading does not follow its orders: was the autopilot steering?")
    errors = dict(zip(_MOST_ERROR, standard_errors(best.jac, misfit)[:2] / best.x[:2], strict=True))
    for name, error in errors.items():
        if not error <= _MOST_ERROR[name]:
            raise InputError(f"{log.source}: too little steering: the {name} is known only to ±{error:.0%}")
    # Where no turn was large enough to reach the autopilot's limit, only the fastest one that was made is known.
    fastest_degps = math.degrees(np.abs(np.diff(yaw.value + misfit) / np.diff(yaw.time_s)).max())
    rate_degps, lag_s = (float(f"{value:.3g}") for value in (max(min(best.x[0], fastest_degps), 0.5), best.x[1]))
    speed_mps = round(float(np.median(np.interp(yaw.time_s, *log.speed_mps))), 2)
    vessel = base.with_autopilot(Autopilot(turn_rate_degps=rate_degps, lag_s=lag_s))
    vessel = vessel.model_copy(update={"reference_speed_mps": speed_mps, "identified": True})
    return Fit(vessel, errors, math.degrees(np.sqrt(np.mean(misfit**2))), False, yaw, yaw.value + misfit)


@kernel
def heading_response(
    order_rad: Floats, yaw_rad: float, turn_radps: float, lag_s: float, t_s: float, answer_rad: Floats
) -> None:
    """Fill `answer_rad` with the yaw at the start of each step, from a steady `yaw_rad`."""
    rate_radps = 0.0
    for step in range(len(answer_rad)):
        answer_rad[step] = yaw_rad
        wanted_radps = clamp(wrap(order_rad[step] - yaw_rad) / lag_s, -turn_radps, turn_radps)
        rate_radps += (wanted_radps - rate_radps) * _STEP_S / (_STEP_S + t_s)
        yaw_rad += rate_radps * _STEP_S
