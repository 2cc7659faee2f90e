"""`rlca identify`: a vessel file from a trial under way."""

import argparse
import math
from pathlib import Path
from typing import TYPE_CHECKING

from rlca import defaults
from rlca.cli.options import within
from rlca.errors import InputError

if TYPE_CHECKING:
    from rlca.commissioning.identification import Fit, TrialLog


def add_arguments(parser: argparse.ArgumentParser) -> None:
    seconds = within(float, 0, 1e7)
    parser.add_argument("trial", type=Path, help="an NMEA log, a CSV file or a bag")
    parser.add_argument("--out", type=Path, required=True, metavar="FILE.yaml", help="the plot goes beside it")
    parser.add_argument("--vessel", default=defaults.VESSEL, help="for what no trial shows (default: %(default)s)")
    parser.add_argument("--from", dest="start_s", type=seconds, default=0.0, metavar="S", help="seconds into the log")
    parser.add_argument("--to", dest="end_s", type=seconds, default=math.inf, metavar="S")
    parser.add_argument("--speed", type=within(float, 1, 50), metavar="MPS", help="for a trial that logged none")
    parser.add_argument("--overwrite", action="store_true", help="replace an existing vessel file and plot")


def run(args: argparse.Namespace) -> None:
    import yaml

    from rlca.commissioning.autopilot_fit import identify_autopilot
    from rlca.commissioning.identification import identify
    from rlca.commissioning.trial_log import read_trial
    from rlca.vessel.description import load_vessel

    if args.out.suffix.lower() not in (".yaml", ".yml"):
        raise InputError(f"{args.out}: a vessel file's name ends in .yaml")
    plot = args.out.with_suffix(".png")
    for path in (args.out, plot):
        if path.exists() and not args.overwrite:
            raise InputError(f"{path}: exists already: choose another name, or give --overwrite")
    base = load_vessel(args.vessel)
    log = read_trial(args.trial, args.start_s, args.end_s, args.speed)
    by_autopilot = base.autopilot or (len(log.yaw_order_rad.time_s) and not len(log.rudder_rad.time_s))
    fit = (identify_autopilot if by_autopilot else identify)(log, base)
    vessel = fit.vessel.model_copy(update={"name": args.out.stem})
    summary = [f"Fitted at {vessel.reference_speed_mps:g} m/s, to {fit.rms_deg:.2f}° RMS of heading."]
    summary += _describe(fit, base.name)
    args.out.parent.mkdir(parents=True, exist_ok=True)
    fields = yaml.safe_dump(vessel.model_dump(), sort_keys=False)
    args.out.write_text("".join(f"# {line}\n" for line in summary) + fields, encoding="utf-8")
    _plot(log, fit, summary[1], plot)
    print(*summary, f"Wrote {args.out} and {plot}", sep="\n")


def _describe(fit: "Fit", base: str) -> list[str]:
    vessel = fit.vessel
    if autopilot := vessel.autopilot:
        return [
            f"Autopilot: turns at {autopilot.turn_rate_degps:g}°/s ±{fit.errors['rate of turn']:.1%},"
            f" lag {autopilot.lag_s:g} s ±{fit.errors['lag']:.1%}.",
            f"Length, speed lag and sensor offsets are kept from {base!r}.",
        ]
    gear = f"lag {vessel.rudder_lag_s:g} s, rate {vessel.rudder_rate_degps:g}°/s"
    return [
        f"K {vessel.k_per_s:g} /s ±{fit.errors['K']:.1%}, T {vessel.t_s:g} s ±{fit.errors['T']:.1%},"
        f" α {vessel.alpha_s2_per_rad2:g} s²/rad², rudder offset {vessel.rudder_offset_deg:g}°.",
        f"Gear: {gear}" + ("." if fit.gear_fitted else f", kept from {base!r}: the trial has no rudder orders."),
        f"Length, rudder limit, speed lag and sensor offsets are kept from {base!r}.",
    ]


def _plot(log: "TrialLog", fit: "Fit", title: str, path: Path) -> None:
    import numpy as np
    from matplotlib.figure import Figure

    figure = Figure(figsize=(10, 7), layout="constrained")
    heights = (3, 1) if fit.vessel.autopilot else (3, 1, 2)
    heading, misfit, *rudders = figure.subplots(len(heights), sharex=True, height_ratios=heights)
    time_s, yaw_rad = fit.yaw_rad
    heading.plot(time_s, np.degrees(yaw_rad[0] - yaw_rad), ".", markersize=3, label="compass")
    heading.plot(time_s, np.degrees(yaw_rad[0] - fit.fitted_yaw_rad), ".", markersize=1, label="model")
    misfit.plot(time_s, np.degrees(yaw_rad - fit.fitted_yaw_rad), ".", markersize=2)
    for rudder in rudders:
        for series, label in ((log.rudder_rad, "feedback"), (log.order_rad, "order")):
            if len(series.time_s):
                rudder.plot(series.time_s, np.degrees(series.value), linewidth=1, label=label)
        rudder.set(ylabel="rudder (°)")
        rudder.legend()
    heading.set(title=title, ylabel="turn to starboard (°)", xlim=(time_s[0], time_s[-1]))
    misfit.set(ylabel="misfit (°)")
    figure.supxlabel("time (s)")
    heading.legend(markerscale=4)
    figure.savefig(path, dpi=110)
