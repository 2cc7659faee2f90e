"""Reading a trial for identification from an NMEA log, a CSV file or a bag."""

import itertools
import logging
import math
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from rlca import packed
from rlca.commissioning.identification import Series, TrialLog
from rlca.commissioning.trial_table import CHANNELS, ORDER, RUDDER, SPEED, YAW, YAW_ORDER, Sample, read_table
from rlca.errors import InputError
from rlca.helm.gear.apb import ordered_yaw_rad
from rlca.helm.gear.htc import ordered_rad
from rlca.recording.bag_reader import Bag, is_bag
from rlca.sensing.nmea import decode as nmea
from rlca.sensing.nmea import proprietary
from rlca.sensing.nmea.log import Log
from rlca.sensing.nmea.sentences import find_sentence
from rlca.sensing.reports import Fix, Heading, Rudder, Skipped

MAX_SAMPLES = 5_000_000
_JOURNAL, _ORDERS = "fusion/consumed", "helm/order"


def read_trial(path: Path, start_s: float = 0.0, end_s: float = math.inf, speed_mps: float | None = None) -> TrialLog:
    """The part between two times, counted from the first heading. `speed_mps` replaces any speed in the file."""
    if is_bag(path):
        samples = _from_bag(path)
    elif packed.name(path).suffix.lower() in (".csv", ".tsv"):
        samples = read_table(path, needs_speed=speed_mps is None)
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
        rows[SPEED] = [(time_s, speed_mps) for time_s, _ in rows[YAW]]
    first_s = min(rows[YAW], default=(0.0,))[0]
    series = []
    for channel in CHANNELS:
        times_s, values = np.array(rows[channel]).reshape(-1, 2).T
        times_s, firsts = np.unique(times_s - first_s, return_index=True)
        wanted = (start_s <= times_s) & (times_s <= end_s)
        series.append(Series(times_s[wanted], values[firsts][wanted]))
    return TrialLog(str(path), *series)


def _from_bag(path: Path) -> Iterator[Sample]:
    bag = Bag(path, (_JOURNAL, _ORDERS))
    for warning in bag.warnings:
        logging.getLogger(__name__).warning("Warning: %s", warning)
    if len(journals := bag.named(_JOURNAL)) != 1:
        raise InputError(f"{path}: needs exactly one topic {_JOURNAL}, and has {bag.contents()}")
    batches = (batch for _, batch in bag.messages(journals[0]))
    lines = itertools.chain.from_iterable(zip(batch.times_s, batch.lines, strict=False) for batch in batches)
    yield from (sample for sample in _from_lines(lines) if sample[0] not in (ORDER, YAW_ORDER))
    for _, order in bag.messages(journals[0].removesuffix(_JOURNAL) + _ORDERS):
        time_s = order.header.stamp.sec + order.header.stamp.nanosec / 1e9
        given = {ORDER: order.rudder_rad, YAW_ORDER: getattr(order, "yaw_rad", math.nan)}  # Older bags have no yaw.
        yield from ((channel, time_s, value) for channel, value in given.items() if math.isfinite(value))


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
    totals = {channel: sum(name == channel for name, _ in readings) for channel in CHANNELS}
    seen = dict.fromkeys(CHANNELS, 0)
    for channel, value in readings:
        if totals[channel] >= totals[YAW]:
            share = seen[channel] / totals[channel]
        else:
            share = max(seen[YAW] - 1, 0) / totals[YAW]
        seen[channel] += 1
        yield channel, start_s + share * span_s, value


def _readings(line: str) -> Iterator[tuple[str, str, float]]:
    """A line's readings, each with its channel and the sentence that it came in."""
    try:
        found = find_sentence(line)
        source = found.talker + found.kind
        if (order_rad := ordered_rad(found)) is not None:
            yield ORDER, source, order_rad
            return
        if (yaw_rad := ordered_yaw_rad(found)) is not None:
            yield YAW_ORDER, source, yaw_rad
            return
        for report in (proprietary if found.kind == proprietary.KIND else nmea).decode(found):
            if isinstance(report, Heading):
                yield YAW, source, -math.radians(report.degrees)
            elif isinstance(report, Rudder):
                yield RUDDER, source, report.starboard_rad
            elif isinstance(report, Fix) and report.sog_mps is not None:
                yield SPEED, source, report.sog_mps
    except Skipped:
        return
