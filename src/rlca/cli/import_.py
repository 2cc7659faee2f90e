"""`rlca import`: recorded AIS traffic in, scenarios out."""

import argparse
import itertools
from pathlib import Path

import numpy as np
from rich.console import Console
from rich.progress import Progress

from rlca.cli.options import within
from rlca.errors import InputError
from rlca.history import sources
from rlca.history.archive import HOUR_S, Archive, temporary_archive
from rlca.history.charted import on_the_chart
from rlca.history.staging import stage
from rlca.history.traffic import ENCOUNTER, find_encounters, load_hour
from rlca.navigation.chart import Chart
from rlca.navigation.chart_file import load_chart
from rlca.simulation.scenarios import save_scenario
from rlca.state import Records


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="AIS CSV or an NMEA log, plain or packed")
    parser.add_argument("--out", type=Path, default=Path("encounters"), metavar="DIR", help="default: %(default)s")
    parser.add_argument(
        "--within",
        type=within(float, 1, 5000),
        default=500,
        metavar="M",
        help="how close a pass counts (default: %(default)s m)",
    )
    parser.add_argument(
        "--most",
        type=within(int, 1, 10**6),
        default=1000,
        metavar="N",
        help="take only the closest N passes (default: %(default)s)",
    )
    parser.add_argument("--chart", type=Path, metavar="PATH", help="tie the scenarios to these S-57 cells or GeoJSON")
    parser.add_argument("--dates", choices=("day-first", "month-first"), help="how to read a date such as 01/02/2024")


def run(args: argparse.Namespace) -> None:
    if args.out.is_file():
        raise InputError(f"{args.out}: is a file, and --out takes a folder")
    chart = load_chart(args.chart.expanduser().resolve()) if args.chart else None
    console = Console(stderr=True)
    with (
        temporary_archive() as archive,
        Progress(console=console, transient=True, disable=not console.is_terminal) as bar,
    ):
        for path in args.files:
            sources.read(path, archive, bar, args.dates)
        found, closest = 0, np.zeros(0, ENCOUNTER)
        for hour in bar.track(sorted(archive.hours), description="Finding encounters"):
            encounters = find_encounters(traffic := load_hour(archive, hour), args.within)
            encounters = on_the_chart(encounters, traffic, chart) if chart else encounters
            found += len(encounters)
            closest = np.sort(np.concatenate([closest, encounters]), order="distance_m")[: args.most]
        written = _write(closest, archive, args.out, bar, chart)
    print(f"Read {archive.reports:,} positions of {len(archive.vessels):,} vessels.")
    for reason, count in archive.skipped.most_common():
        print(f"Skipped {count:,}: {reason} (first in {archive.first_skipped[reason]})")
    taken = f", and took the closest {len(closest):,} (--most)" if found > len(closest) else ""
    print(f"Found {found:,} encounters within {args.within:g} m{' on the chart' if chart else ''}{taken}.")
    if written < len(closest):
        afloat = " Ends must lie in the chart's safe water, with a way between them." if chart else ""
        left = len(closest) - written
        print(f"Left out {left:,} with too little track on either side, or no room at its ends.{afloat}")
    if written:
        print(f"Wrote {written:,} scenarios. Next: rlca eval {args.out}")


def _write(encounters: Records, archive: Archive, folder: Path, bar: Progress, chart: Chart | None) -> int:
    written = 0
    in_order = bar.track(np.sort(encounters, order="time_s"), description="Writing scenarios")
    for hour, group in itertools.groupby(in_order, lambda encounter: int(encounter["time_s"] // HOUR_S)):
        traffic = load_hour(archive, hour)
        for scenario in filter(None, (stage(encounter, traffic, archive, chart) for encounter in group)):
            folder.mkdir(parents=True, exist_ok=True)
            save_scenario(scenario, folder / f"{scenario.name}.yaml")
            written += 1
    return written
