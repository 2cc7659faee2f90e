"""Navigation and radar sentences (NMEA 0183) as reports."""

import math
from collections.abc import Callable
from datetime import UTC, date, datetime, time
from typing import Any

from pynmeagps import GET, VALNONE, NMEAMessage, NMEAMessageError, NMEATypeError

from rlca.sensing.reports import Autopilot, Date, Fix, Heading, Plot, Report, Rudder, Skipped, TurnRate, Variation
from rlca.sensing.sentences import Sentence
from rlca.units import KNOT_MPS, NAUTICAL_MILE_M

# Modes in which a receiver is not measuring: no fix, estimated, entered by hand, simulated.
_NOT_MEASURED = ("N", "E", "M", "S")
_MEASURED_QUALITIES = (1, 2, 3, 4, 5, 9)
_DISTANCE_UNITS_M = {"N": NAUTICAL_MILE_M, "K": 1000.0, "S": 1609.344}
_MAX_KNOTS = 200.0


def decode(sentence: Sentence) -> list[Report]:
    """The reports in a sentence."""
    decoder = _DECODERS.get(sentence.kind) if sentence.talker != "P" else None
    if decoder is None:
        raise Skipped("unused sentence type")
    try:
        message = NMEAMessage("GP", sentence.kind, GET, validate=VALNONE, checksum="", payload=sentence.fields)
        return decoder(message)
    # A sentence with too few fields lacks the attributes.
    except (NMEAMessageError, NMEATypeError, AttributeError, IndexError, ValueError, OverflowError) as error:
        raise Skipped(f"malformed {sentence.kind}") from error


def second_of_day(moment: Any) -> float | None:
    """Seconds since midnight of a time field, which pynmeagps leaves as an empty string if it is blank."""
    if not isinstance(moment, time):
        return None
    return moment.hour * 3600 + moment.minute * 60 + moment.second + moment.microsecond / 1e6


def zda_date(day: int, month: int, year: int) -> date:
    """Some plotters write the year with two digits."""
    return date(year + 2000 if year < 100 else year, month, day)


def _number(value: Any, least: float, most: float, scale: float = 1.0) -> float | None:
    """None for a blank field. A value out of range spoils the sentence."""
    if value == "":
        return None
    if not least <= value <= most:
        raise ValueError(value)
    return value * scale


def _direction(value: Any) -> float | None:
    return _number(value, 0, 360)


def _signed(value: Any, side: str, sides: tuple[str, str], most: float) -> float | None:
    size = _number(value, 0, most)
    if not size:
        return size
    return size * (1, -1)[sides.index(side)]


def _position(fields: list[str]) -> tuple[float, float]:
    """Read from the fields themselves: pynmeagps drops TLL's signs, and whole minutes that have no decimal point."""
    lat, lon = _angle(fields[0], fields[1], ("N", "S"), 90), _angle(fields[2], fields[3], ("E", "W"), 180)
    if lat is None or lon is None or not (lat or lon):
        raise Skipped("position not available")
    return lat, lon


def _angle(text: str, side: str, sides: tuple[str, str], most: float) -> float | None:
    if not text:
        return None
    degrees, minutes = divmod(float(text), 100)
    if minutes > 60:
        raise ValueError(text)
    return _signed(degrees + minutes / 60, side, sides, most)


def _require_fix(valid: bool, message: Any) -> None:
    if not valid or getattr(message, "posMode", "") in _NOT_MEASURED:
        raise Skipped("no GNSS fix")


def _date(day: Any, moment: Any) -> list[Report]:
    if not (isinstance(day, date) and isinstance(moment, time)):
        return []
    return [Date(datetime.combine(day, moment, UTC).timestamp())]


def _variation(value: Any, side: str) -> list[Report]:
    # Instruments that know no variation often send a side alone, or a zero alone.
    east_deg = _signed(value, side, ("E", "W"), 180) if side in ("E", "W") else None
    return [] if east_deg is None else [Variation(east_deg)]


def _rmc(message: Any) -> list[Report]:
    _require_fix(message.status == "A", message)
    velocity = _number(message.spd, 0, _MAX_KNOTS, KNOT_MPS), _direction(message.cog)
    fix = Fix(*_position(message.payload[2:6]), *velocity, second_of_day(message.time))
    variation = _variation(getattr(message, "mv", ""), getattr(message, "mvEW", ""))
    return [fix, *_date(message.date, message.time), *variation]


def _gga(message: Any) -> list[Report]:
    _require_fix(message.quality in _MEASURED_QUALITIES, message)
    return [Fix(*_position(message.payload[1:5]), second_of_day=second_of_day(message.time))]


def _gll(message: Any) -> list[Report]:
    _require_fix(getattr(message, "status", "A") == "A", message)
    return [Fix(*_position(message.payload[:4]), second_of_day=second_of_day(getattr(message, "time", "")))]


def _vtg(message: Any) -> list[Report]:
    sog_mps = _number(message.sogn, 0, _MAX_KNOTS, KNOT_MPS)
    if sog_mps is None:
        sog_mps = _number(message.sogk, 0, 2 * _MAX_KNOTS, 1 / 3.6)
    _require_fix(sog_mps is not None, message)
    return [Fix(sog_mps=sog_mps, cog_deg=_direction(message.cogt))]


def _zda(message: Any) -> list[Report]:
    if "" in (message.year, message.month, message.day):
        raise Skipped("no GNSS fix")
    return _date(zda_date(message.day, message.month, message.year), message.time)


def _heading(value: Any, *, valid: bool = True, magnetic: bool = False, deviation_deg: float = 0.0) -> list[Report]:
    degrees = _direction(value)
    if degrees is None or not valid:
        raise Skipped("heading not available")
    return [Heading((degrees + deviation_deg) % 360, magnetic)]


def _hdg(message: Any) -> list[Report]:
    deviation_deg = _signed(message.deviation, message.deviationEW, ("E", "W"), 180) or 0.0
    heading = _heading(message.headingM, magnetic=True, deviation_deg=deviation_deg)
    return [*_variation(message.variation, message.variationEW), *heading]


def _rot(message: Any) -> list[Report]:
    yaw_rate_radps = _number(message.rot, -36000, 36000, -math.radians(1) / 60)
    if yaw_rate_radps is None or message.valid != "A":
        raise Skipped("rate of turn not available")
    return [TurnRate(yaw_rate_radps)]


def _rsa(message: Any) -> list[Report]:
    sensors = (
        (message.stbdangle, message.stbdstatus),
        (getattr(message, "portangle", ""), getattr(message, "portstatus", "")),
    )
    for angle, status in sensors:
        if status == "A" and (starboard_rad := _number(angle, -180, 180, math.radians(1))) is not None:
            return [Rudder(starboard_rad)]
    raise Skipped("rudder angle not available")


def _plot(message: Any, status: str) -> Plot:
    return Plot(
        int(_number(int(message.targetnum), 0, 1e6) or 0), name=message.targetname.strip() or None, lost=status == "L"
    )


def _ttm(message: Any) -> list[Report]:
    plot = _plot(message, message.targetstatus)
    if plot.lost:
        return [plot]
    unit_m = _DISTANCE_UNITS_M.get(message.speedu or "N")
    plot.range_m = _number(message.targetdist, 0, 500, unit_m or 0)
    plot.bearing_deg = _number(message.targetbearing, -180, 360)
    if unit_m is None or message.targetbearingu not in ("T", "R"):
        raise ValueError("unit")
    if plot.range_m is None or plot.bearing_deg is None:
        raise Skipped("position not available")
    plot.bearing_off_bow = message.targetbearingu == "R"
    # While it is acquiring (Q), a radar's vector means nothing yet.
    if message.targetstatus != "Q" and message.targetcourseu in ("T", "R"):
        plot.speed_mps = _number(message.targetspeed, 0, 2 * _MAX_KNOTS, unit_m / 3600)
        plot.course_deg = _direction(message.targetcourse)
        plot.relative_motion = message.targetcourseu == "R"
        plot.course_off_bow = plot.relative_motion and plot.bearing_off_bow
        plot.tcpa_s = _number(message.timetoCPA, -1e6, 1e6, 60)
    return [plot]


def _tll(message: Any) -> list[Report]:
    plot = _plot(message, message.status)
    if message.payload[1] or not plot.lost:
        plot.lat, plot.lon = _position(message.payload[1:5])
    return [plot]


_DECODERS: dict[str, Callable[[Any], list[Report]]] = {
    "RMC": _rmc,
    "GGA": _gga,
    "GLL": _gll,
    "VTG": _vtg,
    "ZDA": _zda,
    "HDT": lambda message: _heading(message.headingT),
    "THS": lambda message: _heading(message.headt, valid=message.mi not in ("V", *_NOT_MEASURED)),
    "HDG": _hdg,
    "HDM": lambda message: _heading(message.headingM, magnetic=True),
    "ROT": _rot,
    "RSA": _rsa,
    "HTD": lambda message: [Autopilot(message.payload[0] == "A", message.payload[3])],
    "TTM": _ttm,
    "TLL": _tll,
}
