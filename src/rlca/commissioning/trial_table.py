"""A trial's readings from a CSV file."""

import csv
import io
import itertools
import math
import re
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from pathlib import Path

from rlca import packed
from rlca.errors import InputError
from rlca.units import DAY_S, KNOT_MPS

YAW, RUDDER, SPEED, ORDER, YAW_ORDER = CHANNELS = ("heading", "rudder", "speed", "order", "heading order")

Sample = tuple[str, float, float]
"""A channel, a time and a value."""

_HEADER_WITHIN = 20
_DEGREE = math.pi / 180
# Column names, less case and punctuation: the channel, and the factor to SI. Only changes of heading matter.
_COLUMNS = {
    **dict.fromkeys(("time", "times", "t", "timestamp", "datetime", "utc"), ("time", 1.0)),
    **dict.fromkeys(("headingdeg", "heading", "hdg", "hdt"), (YAW, -_DEGREE)),
    **dict.fromkeys(("rudderdeg", "rudder", "rudderangle", "rudderangledeg", "rsa"), (RUDDER, _DEGREE)),
    **dict.fromkeys(("orderdeg", "rudderorderdeg", "rudderorder"), (ORDER, _DEGREE)),
    **dict.fromkeys(("headingorderdeg", "headingorder", "orderedheading", "orderedheadingdeg"), (YAW_ORDER, -_DEGREE)),
    **dict.fromkeys(("speedmps", "speedms", "sogmps", "sogms"), (SPEED, 1.0)),
    **dict.fromkeys(("speedkn", "speedknots", "sogkn", "sogknots"), (SPEED, KNOT_MPS)),
}
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:")
_CLOCK = re.compile(r"(?<![\d:])([01]?\d|2[0-3]):([0-5]\d):([0-5]\d(?:[.,]\d+)?)\s*([AP]M)?", re.IGNORECASE)
_BLANKS = ("NA", "N/A", "#N/A", "NULL", "NONE", "-")


def read_table(path: Path, *, needs_speed: bool) -> Iterator[Sample]:
    """Every reading below the header. Blank cells are left out."""
    with packed.open_file(path) as stream, io.TextIOWrapper(stream, "utf-8-sig", "replace", newline="") as file:
        above, delimiter, columns = _header(path, file)
        if needs_speed and SPEED not in columns:
            raise InputError(f"{path}: line {above}: no column speed_mps or speed_kn: name one so, or give --speed")
        rows, last_s = csv.reader(file, delimiter=delimiter, skipinitialspace=True), math.nan
        try:
            for row in rows:
                cells = {channel: "".join(row[place : place + 1]).strip() for channel, (place, _) in columns.items()}
                if math.isfinite(time_s := _seconds(cells.pop("time"), last_s)):
                    last_s = time_s
                    values = (
                        (channel, _number(cell, channel) * columns[channel][1]) for channel, cell in cells.items()
                    )
                    yield from ((channel, time_s, value) for channel, value in values if math.isfinite(value))
        except (ValueError, csv.Error) as error:
            raise InputError(f"{path}: line {above + rows.line_num}: {error}") from error


def _header(path: Path, lines: Iterable[str]) -> tuple[int, str, dict[str, tuple[int, float]]]:
    """The header's line number, the delimiter, and each channel's column and factor."""
    for number, line in enumerate(itertools.islice(lines, _HEADER_WITHIN), 1):
        for delimiter in ",;\t|":
            names = [re.sub("[^a-z]", "", name) for name in line.lower().split(delimiter)]
            known = [(_COLUMNS[name], place) for place, name in enumerate(names) if name in _COLUMNS]
            columns = {channel: (place, factor) for (channel, factor), place in reversed(known)}
            if {"time", YAW} <= columns.keys() and {RUDDER, YAW_ORDER} & columns.keys():
                return number, delimiter, columns
    wanted = "time_s, heading_deg and rudder_deg (or heading_order_deg)"
    raise InputError(f"{path}: no header with {wanted} in the first {_HEADER_WITHIN} lines")


def _seconds(cell: str, last_s: float) -> float:
    """Only differences of time matter, so a date that is not ISO 8601's is passed over, in whichever order it is."""
    if _ISO_DATE.match(cell):
        moment = datetime.fromisoformat(cell)
        return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    if clock := _CLOCK.search(cell):
        hours, minutes, seconds, half = clock.groups()
        hour = int(hours) % 12 + 12 * (half.upper() == "PM") if half else int(hours)
        of_day_s = 3600 * hour + 60 * int(minutes) + _number(seconds, "time")
        return of_day_s if math.isnan(last_s) else last_s + math.remainder(of_day_s - last_s, DAY_S)  # Over midnight.
    time_s = _number(cell, "time")
    if 20_000 < last_s < 80_000 and 0 < time_s - last_s < 1e-4:
        raise ValueError(
            f"time: {cell[:40]!r} looks like a spreadsheet's count of days: save it as a time or in seconds"
        )
    return time_s


def _number(cell: str, channel: str) -> float:
    if not cell or cell.upper() in _BLANKS:
        return math.nan
    try:
        return float(cell.replace(",", ".").replace("−", "-"))
    except ValueError:
        wanted = "seconds, or a time with its seconds" if channel == "time" else "a number"
        raise ValueError(f"{channel}: {cell[:40]!r} is not {wanted}") from None
