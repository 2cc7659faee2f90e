"""NMEA 0183 sentences from numbers, as instruments would send them. None has a line ending."""

import math
from datetime import UTC, datetime
from typing import Any

from pyais import encode_dict
from pynmeagps import calc_checksum

from rlca.sensing.nmea.ais import DISTRESS, NAVIGATION_STATUS, SHIP_TYPE
from rlca.state import Status
from rlca.units import KNOT_MPS, NAUTICAL_MILE_M


def sentence(address: str, *fields: object) -> str:
    """Any `$` sentence with its checksum. `address` is the talker and the type, such as `HEHDT`."""
    content = ",".join((address, *map(str, fields)))
    return f"${content}*{calc_checksum(content)}"


def rmc(utc_s: float, lat: float, lon: float, sog_mps: float, cog_deg: float) -> str:
    """A valid fix at a Unix time."""
    moment = datetime.fromtimestamp(round(utc_s, 2), UTC)
    position = (*_degrees_minutes(lat, 2, "NS"), *_degrees_minutes(lon, 3, "EW"))
    velocity = (f"{sog_mps / KNOT_MPS:.3f}", direction(cog_deg))
    return sentence("GPRMC", f"{moment:%H%M%S.%f}"[:-4], "A", *position, *velocity, f"{moment:%d%m%y}", "", "", "A")


def hdt(heading_deg: float) -> str:
    """True heading."""
    return sentence("HEHDT", direction(heading_deg), "T")


def rot(yaw_rate_radps: float) -> str:
    """Rate of turn, from an ENU yaw rate. The sentence has degrees a minute, positive to starboard."""
    return sentence("HEROT", f"{-60 * math.degrees(yaw_rate_radps):z.1f}", "A")


def rsa(rudder_deg: float) -> str:
    """The angle of a single rudder, positive to starboard."""
    return sentence("AGRSA", f"{rudder_deg:z.2f}", "A", "", "V")


def ttm(
    number: int, range_m: float, bearing_deg: float, sog_mps: float | None = None, cog_deg: float | None = None
) -> str:
    """A tracked radar target on a true bearing, with its true motion if the radar has worked that out."""
    motion = ("", "") if sog_mps is None or cog_deg is None else (f"{sog_mps / KNOT_MPS:.2f}", direction(cog_deg))
    place = (f"{range_m / NAUTICAL_MILE_M:.4f}", direction(bearing_deg), "T")
    return sentence("RATTM", f"{number:02d}", *place, *motion, "T", "", "", "N", "", "T", "", "", "A")


def ttm_lost(number: int) -> str:
    """A radar's word that it has lost a target."""
    return sentence("RATTM", f"{number:02d}", "", "", "T", "", "", "T", "", "", "N", "", "L", "", "", "A")


def vdm_position(
    mmsi: int,
    lat: float,
    lon: float,
    sog_mps: float,
    cog_deg: float,
    *,
    heading_deg: float | None = None,
    status: int = Status.POWER,
    class_b: bool = False,
    own: bool = False,
    utc_s: float | None = None,
) -> str:
    """An AIS position report: type 1, or 18 for Class B, whose status travels in `vdm_static`. `own` makes it VDO.

    `utc_s` is when it was made. A person's is that of an active beacon.
    """
    fields: dict[str, Any] = {
        "type": 18 if class_b else 1,
        "mmsi": mmsi,
        "status": DISTRESS if status == Status.PERSON else _code(NAVIGATION_STATUS, status),
        "turn": -128,
        "lat": lat,
        "lon": lon,
        "speed": min(round(sog_mps / KNOT_MPS, 1), 102.2),
        "course": round(cog_deg * 10) % 3600 / 10,
        "heading": 511 if heading_deg is None else round(heading_deg) % 360,
        "second": 60 if utc_s is None else round(utc_s) % 60,
    }
    return encode_dict(fields, sentence_type="VDO" if own else "VDM")[0]


def vdm_static(
    mmsi: int, name: str, length_m: float, *, status: int = Status.POWER, class_b: bool = False
) -> list[str]:
    """A ship's name and length, with her antenna amidships: type 5, or both parts of type 24 for Class B."""
    fields = _with_size(length_m, mmsi=mmsi, shipname=_ais_text(name), ship_type=_code(SHIP_TYPE, status))
    parts = [{"type": 24, "partno": 0}, {"type": 24, "partno": 1}] if class_b else [{"type": 5}]
    return [line for part in parts for line in encode_dict({**fields, **part}, sentence_type="VDM")]


def vdm_aid(mmsi: int, name: str, lat: float, lon: float, length_m: float) -> list[str]:
    """A buoy or a beacon that is really there: type 21."""
    fields = _with_size(length_m, type=21, mmsi=mmsi, name=_ais_text(name), lat=lat, lon=lon, second=60)
    return encode_dict(fields, sentence_type="VDM")


def direction(compass_deg: float) -> str:
    """A direction as a field, from 0.00 to 359.99."""
    return f"{round(compass_deg, 2) % 360:.2f}"


def _degrees_minutes(angle_deg: float, digits: int, hemispheres: str) -> tuple[str, str]:
    degrees, microminutes = divmod(round(abs(angle_deg) * 60e6), 60_000_000)
    return f"{degrees:0{digits}d}{microminutes / 1e6:09.6f}", hemispheres[int(angle_deg < 0)]


def _ais_text(text: str) -> str:
    return "".join(letter if " " <= letter <= "_" else "?" for letter in text.upper()[:20])


def _with_size(length_m: float, **fields: Any) -> dict[str, Any]:
    length = min(max(round(length_m), 2), 1022)
    return {"to_bow": length - length // 2, "to_stern": length // 2, **fields}


def _code(meanings: dict[int, Status], status: int) -> int:
    return next((code for code, meaning in meanings.items() if meaning == status), 0)
