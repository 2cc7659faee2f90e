"""AIS tables in the layouts of MarineCadastre and the Danish Maritime Authority, read a block at a time."""

import csv
import io
import re
from dataclasses import dataclass
from typing import IO, Literal, TypeAlias

import numpy as np
import polars as pl

from rlca.errors import InputError
from rlca.history.archive import REPORT, Archive
from rlca.sensing.nmea.ais import NAVIGATION_STATUS
from rlca.units import KNOT_MPS, wrap_longitude

DateOrder: TypeAlias = Literal["day-first", "month-first"]

_BLOCK_BYTES = 16 << 20
_LONGEST_ROW = 1 << 16
_TITLE_LINES = 50
# Headers are compared in lower case, less all but their letters.
_HEADERS = {
    "time": ("basedatetime", "timestamp"),
    "mmsi": ("mmsi",),
    "lat": ("lat", "latitude"),
    "lon": ("lon", "longitude"),
    "sog": ("sog",),
    "cog": ("cog",),
    "status": ("status", "navigationalstatus"),
    "name": ("vesselname", "name"),
    "length": ("length",),
    "station": ("typeofmobile",),
}
_REQUIRED = ("time", "mmsi", "lat", "lon")
_DANISH_STATUS = {
    "not under command": 2,
    "restricted maneuverability": 3,
    "constrained by her draught": 4,
    "engaged in fishing": 7,
    "under way sailing": 8,
}
_STATUS = {
    text: int(NAVIGATION_STATUS[code])
    for text, code in (
        *_DANISH_STATUS.items(),
        *((spelling, code) for code in NAVIGATION_STATUS for spelling in (f"{code}", f"{code}.0", f"{code},0")),
    )
}
_COG_WRAP_DEG = 409.6  # Some years' files hold AIS's 12 bits of tenths of a degree as a signed number.
_FLYING_KN = (102.35, 1022)  # A vessel's report ends at 102.2, and 102.3 is unknown. Only an aircraft's goes higher.
_NO_LONGITUDE = 181
_COUNTRY_CODES = (201, 775)
_TWO_PARTS = r"^(\d\d?)([/.-])(\d\d?)[/.-]\d"
_CLOCKS = ("%H:%M:%S%.f", "%H:%M:%S%.f%#z", "%H:%M:%S%.f %#z", "%I:%M:%S %p", "%I:%M %p", "%H:%M", "%H.%M.%S")
_NAMED_MONTHS = ("%d-%b-%y", "%d-%b-%Y", "%d %B %Y", "%B %d, %Y")


@dataclass
class Layout:
    """Where a table's columns are. `title_lines` counts the lines up to and including the header."""

    separator: str
    width: int
    columns: dict[str, int]
    title_lines: int
    date_order: DateOrder | None


def find_layout(file: IO[bytes], source: str) -> Layout | None:
    """Read up to the end of the header. None if no line near the top has an MMSI column."""
    for number in range(1, _TITLE_LINES + 1):
        line = file.readline(_LONGEST_ROW).decode("utf-8-sig", "replace").rstrip()
        if "mmsi" not in line.lower():
            continue
        if "\r" in line:
            raise InputError(f"{source}: its lines end with CR alone: save it with LF or CR LF")
        separator = max(",;\t|", key=line.count)
        headers = [re.sub("[^a-z]", "", cell.lower()) for cell in next(csv.reader([line], delimiter=separator))]
        columns = {}
        for name, spellings in _HEADERS.items():
            found = [index for index, header in enumerate(headers) if header in spellings]
            if len(found) > 1:
                raise InputError(f"{source}: line {number}: columns {found[0] + 1} and {found[1] + 1} are both {name}")
            if found:
                columns[name] = found[0]
        missing = [name for name in _REQUIRED if name not in columns]
        if not missing:
            return Layout(separator, len(headers), columns, number, "day-first" if "station" in columns else None)
        if len(columns) > 2:
            raise InputError(f"{source}: line {number}: no column named {' or '.join(_HEADERS[missing[0]])}")
    return None


def read_table(file: IO[bytes], layout: Layout, source: str, archive: Archive) -> None:
    """Add the rows after the header to `archive`."""
    line = layout.title_lines + 1
    while block := file.read(_BLOCK_BYTES):
        block += file.readline(_LONGEST_ROW)
        _take(_cells(block, layout, line, source), layout, source, archive)
        line += block.count(b"\n")


def _cells(block: bytes, layout: Layout, first_line: int, source: str) -> pl.DataFrame:
    """The wanted columns as trimmed text, with their line numbers and without blank rows."""
    header = layout.separator.join(map(str, range(layout.width))).encode() + b"\n"
    try:
        table = pl.read_csv(
            io.BytesIO(header + _without_bare_quotes(block, layout.separator)),
            separator=layout.separator,
            columns=[str(index) for index in layout.columns.values()],
            infer_schema=False,
            encoding="utf8-lossy",
            truncate_ragged_lines=True,
        )
    except pl.exceptions.PolarsError as error:
        raise InputError(f"{source}: after line {first_line}: {str(error).splitlines()[0]:.120}") from error
    cells = {name: pl.col(str(index)).str.strip_chars(" \t\r\xa0") for name, index in layout.columns.items()}
    absent = {name: pl.lit(None, pl.String) for name in _HEADERS if name not in cells}
    table = table.select(**cells, **absent).with_row_index("line", first_line)
    return table.filter(pl.any_horizontal(pl.col(_REQUIRED).fill_null("") != ""))


def _without_bare_quotes(block: bytes, separator: str) -> bytes:
    """A ship's name may hold a quotation mark that no one escaped, which would swallow the rows after it."""
    if b'"' not in block:
        return block
    edge = re.escape(separator) + r"\r\n"
    quoted = rf'(?<![^{edge}]")(?:[^"\n]++|"")*+(?:\n[^"{edge}]*+)?"(?![^{edge}])'
    return re.sub(f'"({quoted})?'.encode(), lambda found: found[0] if found[1] else b"", block)


def _take(table: pl.DataFrame, layout: Layout, source: str, archive: Archive) -> None:
    def number(name: str) -> pl.Expr:
        return pl.col(name).str.replace(",", ".", literal=True).cast(pl.Float64, strict=False)

    cog, sog = number("cog"), number("sog")
    cog = (cog + _COG_WRAP_DEG * (cog < 0)).round(1)
    table = table.with_columns(
        time_s=_times(table, layout, source),
        mmsi=pl.col("mmsi").str.replace(r"[.,]0+$", "").cast(pl.UInt32, strict=False),
        lat=number("lat"),
        lon=number("lon"),
        is_flying=sog.is_between(*_FLYING_KN),
        sog_mps=pl.when(sog.is_between(0, 102.25)).then(sog * KNOT_MPS),
        cog_deg=pl.when(cog.is_between(0, 360, closed="left")).then(cog),
        status=pl.col("status").str.to_lowercase().replace_strict(_STATUS, default=0, return_dtype=pl.UInt8),
        length=number("length"),
    )
    lat, lon = pl.col("lat"), pl.col("lon")
    is_on_earth = (lat.abs() <= 90) & (lon.abs() <= 360)
    for reason, good in (
        ("unreadable time", pl.col("time_s").is_between(0, 1e10)),
        ("unreadable MMSI", pl.col("mmsi") < 10**9),
        ("unreadable position", lat.is_not_null() & lon.is_not_null()),
        ("position not available", is_on_earth & (lon != _NO_LONGITUDE) & ((lat != 0) | (lon != 0))),
        ("not a vessel", _is_vessel()),
    ):
        bad = table.select("line", good=good.fill_null(False)).filter(~pl.col("good"))
        if len(bad):
            archive.skip(reason, f"{source}: line {bad['line'][0]}", len(bad))
            table = table.filter(good)
    reports = np.empty(len(table), REPORT)
    for name in REPORT.names or ():
        reports[name] = table[name].to_numpy()
    reports["lon"] = wrap_longitude(reports["lon"])
    archive.add(reports)
    named = table.filter(pl.col("name") != "").unique("mmsi", keep="last")
    archive.names.update(named.select("mmsi", pl.col("name").str.head(40)).iter_rows())
    measured = table.filter(pl.col("length").is_between(1, 1000)).unique("mmsi", keep="last")
    archive.lengths_m.update(measured.select("mmsi", "length").iter_rows())


def _is_vessel() -> pl.Expr:
    """By the kind of station where the table gives it, since transponders are often set up with a wrong MMSI.

    Else a shore station is 00MID…, an aircraft 111MID… and an aid to navigation 99MID…, where MID is a country's code.
    """
    mmsi, station = pl.col("mmsi").cast(pl.Int64), pl.col("station").str.to_lowercase()
    codes = mmsi // 10_000, (mmsi - 111_000_000) // 1000, (mmsi - 990_000_000) // 10_000
    is_other = pl.any_horizontal(code.is_between(*_COUNTRY_CODES) for code in codes) | pl.col("is_flying").fill_null(
        False
    )
    return (
        pl.when(station.str.contains("^class"))
        .then(True)
        .when(station.str.contains("air|base|aton"))
        .then(False)
        .otherwise(~is_other)
    )


def _times(table: pl.DataFrame, layout: Layout, source: str) -> pl.Series:
    """Unix times. Each spelling is tried on what the ones before could not read."""
    left = table["time"].drop_nulls().unique()
    days = ("%Y-%m-%d", "%Y/%m/%d", *_numeric_days(left, layout, source), *_NAMED_MONTHS)
    read = [pl.DataFrame(schema={"time": pl.String, "time_s": pl.Float64})]
    for form in (f"{day}{gap}{clock}" for clock in _CLOCKS for gap in "T " for day in days):
        if left.is_empty():
            break
        text = left.str.replace(r"\s*(Z|UTC)$", "")
        seconds = text.str.to_datetime(form, time_unit="ms", strict=False).dt.epoch("ms") / 1000
        fits = (seconds >= 0).fill_null(False)  # %Y would take a two-digit year for the first century.
        read.append(pl.DataFrame({"time": left, "time_s": seconds}).filter(fits))
        left = left.filter(~fits)
    return table.select("time").join(pl.concat(read), on="time", how="left", maintain_order="left")["time_s"]


def _numeric_days(times: pl.Series, layout: Layout, source: str) -> list[str]:
    """The forms of a date that ends with its year. The order of day and month is never guessed."""
    parts = times.str.extract_groups(_TWO_PARTS).struct.unnest().drop_nulls().unique()
    if parts.is_empty():
        return []
    firsts, marks, seconds = parts.get_columns()
    if layout.date_order is None:
        if (firsts.cast(int) > 12).any() or (marks == ".").any():
            layout.date_order = "day-first"
        elif (seconds.cast(int) > 12).any():
            layout.date_order = "month-first"
        elif (firsts.cast(int) != seconds.cast(int)).any():
            example = times.filter(times.str.contains(_TWO_PARTS)).min()
            raise InputError(f"{source}: the date in {example!r} is ambiguous: give --dates day-first or month-first")
    order = "%m{0}%d{0}" if layout.date_order == "month-first" else "%d{0}%m{0}"
    return [order.format(mark) + year for mark in marks.unique().sort() for year in ("%Y", "%y")]
