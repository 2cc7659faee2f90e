"""Navigation and radar sentences (NMEA 0183) as reports.

Fields are read one by one, so that rubbish in a field that matters little does not cost the fix beside it.
"""

import math
from collections.abc import Callable
from datetime import UTC, date, datetime, time

from pynmeagps import date2utc, time2utc

from rlca.sensing.nmea.sentences import Sentence
from rlca.sensing.reports import (
    AutopilotStatus,
    Date,
    Fix,
    Heading,
    Plot,
    Report,
    Rudder,
    Skipped,
    TurnRate,
    Variation,
    WaterSpeed,
)
from rlca.units import KNOT_MPS, NAUTICAL_MILE_M

# Autonomous, differential, precise, and RTK fixed and float. Some receivers give these as the status too.
_MEASURED = ("A", "D", "P", "R", "F")
_NOT_MEASURED = ("V", "N", "E", "M", "S")  # Void, no fix, estimated, entered by hand, simulated.
_MEASURED_QUALITIES = (1, 2, 3, 4, 5, 9)
_DISTANCE_UNITS_M = {"N": NAUTICAL_MILE_M, "K": 1000.0, "S": 1609.344}
_MAX_KNOTS = 200.0
_MOST_FIELDS = 15


def decode(sentence: Sentence) -> list[Report]:
    """The reports in a sentence."""
    decoder = _DECODERS.get(sentence.kind) if sentence.talker != "P" else None
    if decoder is None:
        raise Skipped("unused sentence type")
    if (sentence.talker, sentence.kind) == ("AP", "ROT"):  # Read as the standard says, it would be 60 times too slow.
        raise Skipped("pypilot's rate of turn, which is in degrees a second")
    fields = [field.strip() for field in sentence.fields]
    # Older instruments leave off the last fields, and some write their letters small.
    fields = [field.upper() if len(field) == 1 else field for field in fields] + [""] * (_MOST_FIELDS - len(fields))
    try:
        return decoder(fields)
    except (ValueError, OverflowError) as error:
        raise Skipped(f"malformed {sentence.kind}") from error


def second_of_day(text: str) -> float | None:
    """Seconds since midnight of a time field."""
    moment = time2utc(text.strip())
    if not isinstance(moment, time):
        return None
    return moment.hour * 3600 + moment.minute * 60 + moment.second + moment.microsecond / 1e6


def utc_date(kind: str, fields: list[str]) -> date | None:
    """The date in a ZDA, or in an RMC that has a fix."""
    try:
        if kind == "ZDA":
            day, month, year = map(int, fields[1:4])
            return date(year + 2000 if year < 100 else year, month, day)  # Some plotters write two digits.
        found = date2utc(fields[8]) if kind == "RMC" and fields[1].upper() in _MEASURED else None
    except (ValueError, IndexError, OverflowError):
        return None
    return found if isinstance(found, date) else None


def _number(text: str, least: float, most: float, scale: float = 1.0) -> float | None:
    """None for a blank field. A value out of range spoils the sentence."""
    if not text:
        return None
    if not least <= (value := float(text)) <= most:
        raise ValueError(text)
    return value * scale


def _if_known(text: str, least: float, most: float, scale: float = 1.0) -> float | None:
    """For a field that the sentence can do without. Instruments write such things as 999.9 or --.- for unknown."""
    try:
        return _number(text, least, most, scale)
    except ValueError:
        return None


def _course(text: str) -> float | None:
    """Some instruments count from -180 to 180."""
    degrees = _if_known(text, -180, 360)
    return degrees and degrees % 360


def _signed(value: float, side: str, sides: tuple[str, str]) -> float:
    """A minus sign means south or west, with or without the letter that says the same."""
    return value if value <= 0 else value * (1, -1)[sides.index(side)]


def _position(fields: list[str]) -> tuple[float, float]:
    lat, lon = _angle(fields[0], fields[1], ("N", "S"), 90), _angle(fields[2], fields[3], ("E", "W"), 360)
    if lat is None or lon is None or not (lat or lon):
        raise Skipped("position not available")
    return lat, math.remainder(lon, 360)


def _angle(text: str, side: str, sides: tuple[str, str], most: float) -> float | None:
    if (value := _number(text, -100 * most, 100 * most)) is None:
        return None
    degrees, minutes = divmod(abs(value), 100)
    if minutes > 60:
        raise ValueError(text)
    return _signed(math.copysign(degrees + minutes / 60, value), side, sides)


def _require_fix(valid: bool, mode: str = "") -> None:
    if not valid or mode in _NOT_MEASURED:
        raise Skipped("no GNSS fix")


def _date(kind: str, fields: list[str]) -> list[Report]:
    day, seconds = utc_date(kind, fields), second_of_day(fields[0])
    if day is None or seconds is None:
        return []
    return [Date(datetime.combine(day, time(), UTC).timestamp() + seconds)]


def _variation(text: str, side: str) -> list[Report]:
    # Instruments that know no variation often send a side alone, or a zero alone.
    value = _if_known(text, -180, 180)
    if value is None or (value >= 0 and side not in ("E", "W")):
        return []
    return [Variation(_signed(value, side, ("E", "W")))]


def _rmc(fields: list[str]) -> list[Report]:
    _require_fix((fields[1] or fields[11]) in _MEASURED, fields[11])
    velocity = _if_known(fields[6], 0, _MAX_KNOTS, KNOT_MPS), _course(fields[7])
    fix = Fix(*_position(fields[2:6]), *velocity, second_of_day(fields[0]))
    return [*_variation(*fields[9:11]), *_date("RMC", fields), fix]


def _gga(fields: list[str]) -> list[Report]:
    _require_fix(int(fields[5] or 0) in _MEASURED_QUALITIES)
    return [Fix(*_position(fields[1:5]), second_of_day=second_of_day(fields[0]))]


def _gns(fields: list[str]) -> list[Report]:
    _require_fix(any(mode in _MEASURED for mode in fields[5]))  # A letter for each constellation.
    return [Fix(*_position(fields[1:5]), second_of_day=second_of_day(fields[0]))]


def _gll(fields: list[str]) -> list[Report]:
    _require_fix(fields[5] in ("", *_MEASURED), fields[6])
    return [Fix(*_position(fields[:4]), second_of_day=second_of_day(fields[4]))]


def _vtg(fields: list[str]) -> list[Report]:
    # The oldest form has its four numbers with no letters between.
    knots, kmh = (fields[4], fields[6]) if any(fields[4:]) or fields[1] == "T" else fields[2:4]
    sog_mps = _if_known(knots, 0, _MAX_KNOTS, KNOT_MPS)
    if sog_mps is None:
        sog_mps = _if_known(kmh, 0, 2 * _MAX_KNOTS, 1 / 3.6)
    _require_fix(sog_mps is not None, fields[8])
    return [Fix(sog_mps=sog_mps, cog_deg=_course(fields[0]))]


def _zda(fields: list[str]) -> list[Report]:
    reports = _date("ZDA", fields)
    _require_fix(bool(reports))
    return reports


def _heading(text: str, *, valid: bool = True, magnetic: bool = False, deviation_deg: float = 0.0) -> list[Report]:
    degrees = _number(text, -180, 360)
    if degrees is None or not valid:
        raise Skipped("heading not available")
    return [Heading((degrees + deviation_deg) % 360, magnetic)]


def _hdg(fields: list[str]) -> list[Report]:
    deviation_deg = _signed(_if_known(fields[1], -180, 180) or 0.0, fields[2], ("E", "W"))
    return [*_variation(*fields[3:5]), *_heading(fields[0], magnetic=True, deviation_deg=deviation_deg)]


def _rot(fields: list[str]) -> list[Report]:
    yaw_rate_radps = _number(fields[0], -36000, 36000, -math.radians(1) / 60)
    if yaw_rate_radps is None or fields[1] not in ("", *_MEASURED):
        raise Skipped("rate of turn not available")
    return [TurnRate(yaw_rate_radps)]


def _water_speed(speed_mps: float | None) -> list[Report]:
    if speed_mps is None:
        raise Skipped("speed through the water not available")
    return [WaterSpeed(speed_mps)]


def _vhw(fields: list[str]) -> list[Report]:
    """Its headings are left out: they are a slow copy of some compass, or a placeholder."""
    knots_mps = _if_known(fields[4], -_MAX_KNOTS, _MAX_KNOTS, KNOT_MPS)
    return _water_speed(_if_known(fields[6], -_MAX_KNOTS, 2 * _MAX_KNOTS, 1 / 3.6) if knots_mps is None else knots_mps)


def _vbw(fields: list[str]) -> list[Report]:
    return _water_speed(_if_known(fields[0], -_MAX_KNOTS, _MAX_KNOTS, KNOT_MPS) if fields[2] in ("", "A") else None)


def _rsa(fields: list[str]) -> list[Report]:
    # A second sensor counts only if it says that it works: a single rudder's sentence may have a bare zero there.
    for angle, valid in ((fields[0], fields[1] in ("", "A")), (fields[2], fields[3] == "A")):
        if valid and (starboard_rad := _number(angle, -180, 180, math.radians(1))) is not None:
            return [Rudder(starboard_rad)]
    raise Skipped("rudder angle not available")


def _htd(fields: list[str]) -> list[Report]:
    if not (fields[0] or fields[3]):
        raise Skipped("autopilot status not available")
    return [AutopilotStatus(fields[0] == "A", fields[3])]


def _plot(number: str, name: str, status: str) -> Plot:
    if not 0 <= int(number) <= 1_000_000:
        raise ValueError(number)
    return Plot(int(number), name=name or None, lost=status == "L")


def _ttm(fields: list[str]) -> list[Report]:
    number, distance, bearing, bearing_from, speed, course, course_from, _, tcpa, unit, name, status = fields[:12]
    plot = _plot(number, name, status)
    if plot.lost:
        return [plot]
    unit_m = _DISTANCE_UNITS_M.get(unit or "N")
    if unit_m is None or bearing_from not in ("T", "R"):
        raise ValueError("unit")
    plot.range_m, plot.bearing_deg = _number(distance, 0, 500, unit_m), _number(bearing, -180, 360)
    if plot.range_m is None or plot.bearing_deg is None:
        raise Skipped("position not available")
    plot.bearing_off_bow = bearing_from == "R"
    # While it is acquiring (Q), a radar's vector means nothing yet.
    if status != "Q" and course_from in ("T", "R"):
        plot.speed_mps, plot.course_deg = _if_known(speed, 0, 2 * _MAX_KNOTS, unit_m / 3600), _course(course)
        plot.relative_motion = course_from == "R"
        plot.course_off_bow = plot.relative_motion and plot.bearing_off_bow
        plot.tcpa_s = _if_known(tcpa, -1e6, 1e6, 60)
    return [plot]


def _tll(fields: list[str]) -> list[Report]:
    plot = _plot(fields[0], fields[5], fields[7])
    if fields[1] or not plot.lost:
        plot.lat, plot.lon = _position(fields[1:5])
    return [plot]


_DECODERS: dict[str, Callable[[list[str]], list[Report]]] = {
    "RMC": _rmc,
    "GGA": _gga,
    "GNS": _gns,
    "GLL": _gll,
    "VTG": _vtg,
    "ZDA": _zda,
    "HDT": lambda fields: _heading(fields[0]),
    "THS": lambda fields: _heading(fields[0], valid=fields[1] not in _NOT_MEASURED),
    "HDG": _hdg,
    "HDM": lambda fields: _heading(fields[0], magnetic=True),
    "ROT": _rot,
    "VHW": _vhw,
    "VBW": _vbw,
    "RSA": _rsa,
    "HTD": _htd,
    "TTM": _ttm,
    "TLL": _tll,
}
