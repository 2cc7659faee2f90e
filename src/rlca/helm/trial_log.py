"""Reading a trial for identification from an NMEA log, a CSV file or a bag."""

import csv
import itertools
import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from pathlib import Path

import numpy as np

from rlca.errors import InputError
from rlca.helm.htc import ordered_rad
from rlca.recording.bag_reader import Bag, is_bag
from rlca.sensing import nmea
from rlca.sensing.log import Log
from rlca.sensing.reports import Fix, Heading, Rudder, Skipped
from rlca.sensing.sentences import find_sentence
from rlca.units import KNOT_MPS
from rlca.vessel.identification import Series, TrialLog

MAX_SAMPLES = 5_000_000
_HEADER_WITHIN = 20
_JOURNAL, _ORDERS = "fusion/consumed", "helm/order"
_DEGREE = math.pi / 180
_YAW, _RUDDER, _SPEED, _ORDER = _CHANNELS = ("heading", "rudder", "speed", "order")
# Column names, less case and punctuation: the channel, and the factor to SI. Only changes of heading matter.
_COLUMNS = {
    **dict.fromkeys(("time", "times", "t", "timestamp", "datetime", "utc"), ("time", 1.0)),
    **dict.fromkeys(("headingdeg", "heading", "hdg", "hdt"), (_YAW, -_DEGREE)),
    **dict.fromkeys(("rudderdeg", "rudder", "rudderangle", "rudderangledeg", "rsa"), (_RUDDER, _DEGREE)),
    **dict.fromkeys(("orderdeg", "rudderorderdeg", "rudderorder"), (_ORDER, _DEGREE)),
    **dict.fromkeys(("speedmps", "speedms", "sogmps", "sogms"), (_SPEED, 1.0)),
    **dict.fromkeys(("speedkn", "speedknots", "sogkn", "sogknots"), (_SPEED, KNOT_MPS)),
}

Sample = tuple[str, float, float]
"""A channel, a time and a value."""


def read_trial(path: Path, start_s: float = 0.0, end_s: float = math.inf, speed_mps: float | None = None) -> TrialLog:
    """The part between two times, counted from the first heading. `speed_mps` replaces any speed in the file."""
    if is_bag(path):
        samples = _from_bag(path)
    elif path.suffix.lower() in (".csv", ".tsv"):
        samples = _from_table(path, needs_speed=speed_mps is None)
    else:
        log = Log(path)
        if not log.timed:
            raise InputError(f"{path}: no times in it: a log needs stamps, or GNSS sentences")
        samples = _from_lines(log)
    rows: dict[str, list[tuple[float, float]]] = defaultdict(list)
    for count, (channel, time_s, value) in enumerate(samples):
        if count >= MAX_SAMPLES:
            raise InputError(f"{path}: more than the limit of {MAX_SAMPLES:,} readings: cut the trial out of it")
        rows[channel].append((time_s, value))
    if speed_mps is not None:
        rows[_SPEED] = [(time_s, speed_mps) for time_s, _ in rows[_YAW]]
    first_s = min(rows[_YAW], default=(0.0,))[0]
    series = []
    for channel in _CHANNELS:
        times_s, values = np.array(rows[channel]).reshape(-1, 2).T
        times_s, firsts = np.unique(times_s - first_s, return_index=True)
        wanted = (start_s <= times_s) & (times_s <= end_s)
        series.append(Series(times_s[wanted], values[firsts][wanted]))
    return TrialLog(str(path), *series)


def _from_bag(path: Path) -> Iterator[Sample]:
    bag = Bag(path, (_JOURNAL, _ORDERS))
    if len(journals := bag.named(_JOURNAL)) != 1:
        raise InputError(f"{path}: needs exactly one topic {_JOURNAL}, and has {bag.contents()}")
    batches = (batch for _, batch in bag.messages(journals[0]))
    lines = itertools.chain.from_iterable(zip(batch.times_s, batch.lines, strict=False) for batch in batches)
    yield from (sample for sample in _from_lines(lines) if sample[0] != _ORDER)
    for _, order in bag.messages(journals[0].removesuffix(_JOURNAL) + _ORDERS):
        yield _ORDER, order.header.stamp.sec + order.header.stamp.nanosec / 1e9, order.rudder_rad


def _from_lines(lines: Iterable[tuple[float, str]]) -> Iterator[Sample]:
    """Where many lines share a time, as between two fixes, the compass's steady beat spreads them out."""
    sources: dict[str, str] = {}
    waiting: list[tuple[str, float]] = []
    since_s = 0.0
    for time_s, group in itertools.groupby(lines, lambda line: line[0]):
        yield from _spread(waiting, since_s, time_s - since_s if 0 < time_s - since_s <= 3 else 0.0)
        since_s, waiting = time_s, []
        for channel, source, value in itertools.chain.from_iterable(_readings(line) for _, line in group):
            # Two compasses disagree by a few degrees, so only the first of each kind of instrument is used.
            if sources.setdefault(channel, source) == source:
                waiting.append((channel, value))


def _spread(readings: list[tuple[str, float]], start_s: float, span_s: float) -> Iterator[Sample]:
    totals = {channel: sum(name == channel for name, _ in readings) for channel in _CHANNELS}
    seen = dict.fromkeys(_CHANNELS, 0)
    for channel, value in readings:
        if totals[channel] >= totals[_YAW]:
            share = seen[channel] / totals[channel]
        else:
            share = max(seen[_YAW] - 1, 0) / totals[_YAW]
        seen[channel] += 1
        yield channel, start_s + share * span_s, value


def _readings(line: str) -> Iterator[tuple[str, str, float]]:
    """A line's readings, each with its channel and the sentence that it came in."""
    try:
        found = find_sentence(line)
        source = found.talker + found.kind
        if (order_rad := ordered_rad(found)) is not None:
            yield _ORDER, source, order_rad
            return
        for report in nmea.decode(found):
            if isinstance(report, Heading):
                yield _YAW, source, -report.degrees * _DEGREE
            elif isinstance(report, Rudder):
                yield _RUDDER, source, report.starboard_rad
            elif isinstance(report, Fix) and report.sog_mps is not None:
                yield _SPEED, source, report.sog_mps
    except Skipped:
        return


def _from_table(path: Path, *, needs_speed: bool) -> Iterator[Sample]:
    with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
        above, delimiter, columns = _header(path, file)
        if needs_speed and _SPEED not in columns:
            raise InputError(f"{path}: line {above}: no column speed_mps or speed_kn: name one so, or give --speed")
        rows = csv.reader(file, delimiter=delimiter, skipinitialspace=True)
        try:
            for row in rows:
                values = {}
                for channel, (place, factor) in columns.items():
                    if cell := "".join(row[place : place + 1]).strip():
                        values[channel] = _number(cell, channel) * factor
                time_s = values.pop("time", math.nan)
                yield from ((name, time_s, value) for name, value in values.items() if math.isfinite(time_s + value))
        except (ValueError, csv.Error) as error:
            raise InputError(f"{path}: line {above + rows.line_num}: {error}") from error


def _header(path: Path, lines: Iterable[str]) -> tuple[int, str, dict[str, tuple[int, float]]]:
    """The header's line number, the delimiter, and each channel's column and factor."""
    for number, line in enumerate(itertools.islice(lines, _HEADER_WITHIN), 1):
        for delimiter in ",;\t|":
            names = [re.sub("[^a-z]", "", name) for name in line.lower().split(delimiter)]
            known = [(_COLUMNS[name], place) for place, name in enumerate(names) if name in _COLUMNS]
            columns = {channel: (place, factor) for (channel, factor), place in reversed(known)}
            if {"time", _YAW, _RUDDER} <= columns.keys():
                return number, delimiter, columns
    raise InputError(f"{path}: no header with time_s, heading_deg and rudder_deg in the first {_HEADER_WITHIN} lines")


def _number(cell: str, channel: str) -> float:
    if cell.upper() in ("NA", "N/A", "#N/A", "NULL", "NONE", "-"):
        return math.nan
    try:
        if channel == "time" and ":" in cell:
            moment = datetime.fromisoformat(cell if "-" in cell[:5] else f"1970-01-01T{cell}")
            return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
        return float(cell.replace(",", ".").replace("−", "-"))
    except ValueError:
        wanted = "seconds or an ISO 8601 time" if channel == "time" else "a number"
        raise ValueError(f"{channel}: {cell[:40]!r} is not {wanted}") from None
