"""AIS messages (ITU-R M.1371) as reports: fragments joined, and not-available codes made unknown."""

import math
import re
from collections import Counter
from typing import Any

from pyais import bit_vector
from pyais.constants import TurnRate
from pyais.exceptions import AISBaseException
from pyais.messages import MSG_CLASS

from rlca.sensing.nmea.sentences import FRAGMENT_LIFE_S, Sentence
from rlca.sensing.reports import AisPosition, AisStatic, Beacon, Kind, Report, Skipped
from rlca.sensing.tracking.beacons import BEACONS
from rlca.state import Status
from rlca.units import KNOT_MPS

NAVIGATION_STATUS = {
    0: Status.POWER,
    3: Status.RESTRICTED,
    2: Status.RESTRICTED,  # Not under command.
    4: Status.RESTRICTED,  # Constrained by her draught.
    7: Status.FISHING,
    8: Status.SAILING,
    11: Status.TOWING,
}
SHIP_TYPE = {
    30: Status.FISHING,
    31: Status.TOWING,
    32: Status.TOWING,
    33: Status.RESTRICTED,  # Dredging.
    34: Status.RESTRICTED,  # Diving.
    36: Status.SAILING,
}
"""Class B sends no status, so she is taken to be doing what her type says."""

UNSET_MMSIS = frozenset((0, 1, 1_193_046, 111_111_111, 123_456_789, 999_999_999))
"""What transponders send until they are programmed. Any number of ships may share one."""

DISTRESS, _UNDEFINED = 14, 15  # Navigational statuses. A beacon under test sends the second.
_ADRIFT_KNOTS = 5.0
_BEACON_WORDS: dict[str, Any] = {"TEST": "test", "OFF": "off", "CANCEL": "off", "ACTIVE": "active"}
_AT_REST = (1, 5, 6)  # At anchor, moored, aground.
_KINDS = {
    1: Kind.CLASS_A,
    2: Kind.CLASS_A,
    3: Kind.CLASS_A,
    18: Kind.CLASS_B,
    19: Kind.CLASS_B,
    21: Kind.AID,
    27: Kind.LONG_RANGE,
}
# Each type's bits: up to the last field that is read here, and in all. pyais decodes any length, into wrong values.
_BITS = {
    **dict.fromkeys((1, 2, 3, 4, 18), (137, 168)),
    5: (270, 424),
    14: (40, 1008),
    19: (301, 312),
    21: (249, 360),
    24: (160, 168),
    27: (94, 168),
}
_PADDING_BITS = 12  # Some transmitters and gateways pad a message, or miscount its fill.
_PAYLOAD = re.compile(r"[0-W`-w]+")
_MAX_PENDING = 256


class Assembler:
    """Joins multi-sentence messages. Links, talkers, channels and sequence numbers each have their own buffer."""

    def __init__(self, skipped: Counter[str]) -> None:
        """Messages whose later fragments never come are counted in `skipped`."""
        self._skipped = skipped
        self._pending: dict[tuple[str, ...], tuple[float, list[str]]] = {}

    def add(self, sentence: Sentence, time_s: float, link: str = "") -> Any:
        """The pyais message that `sentence` completes, or None while fragments are missing."""
        if len(sentence.fields) < 5:
            raise Skipped("malformed AIS sentence")
        count, number, sequence, channel, payload, fill = [*sentence.fields, ""][:6]
        if not (len(count) == len(number) == 1 and "1" <= number <= count <= "9"):
            raise Skipped("impossible fragment number")
        # A message that just fills its sentences may be followed by an empty one.
        armoured = _PAYLOAD.fullmatch(payload) if payload else number != "1"
        if not (armoured and fill in ("", "0", "1", "2", "3", "4", "5")):
            raise Skipped("malformed AIS sentence")
        if count != "1":
            key = (link, sentence.talker, sentence.kind, channel, sequence, count)
            parts = self._extend(key, int(number), payload, time_s)
            if number != count:
                return None
            del self._pending[key]
            payload = "".join(parts)
        return _unpack(payload, int(fill or 0))

    def _extend(self, key: tuple[str, ...], number: int, payload: str, time_s: float) -> list[str]:
        if number == 1:
            self._abandon(key)
            if len(self._pending) >= _MAX_PENDING:
                self._abandon(next(iter(self._pending)))
            self._pending[key] = (time_s, [])
        started_s, parts = self._pending.get(key, (time_s, []))
        # Sequence numbers come round again, so an old first part must not be joined to another ship's second.
        if len(parts) != number - 1 or abs(time_s - started_s) > FRAGMENT_LIFE_S:
            self._abandon(key)
            raise Skipped("fragment without its start")
        parts.append(payload)
        return parts

    def _abandon(self, key: tuple[str, ...]) -> None:
        if self._pending.pop(key, None):
            self._skipped["fragment without its end"] += 1


def _unpack(payload: str, fill_bits: int) -> Any:
    bits = bit_vector(payload.encode(), fill_bits)
    message_type = bits.get(0, 6)
    if message_type not in _BITS:
        raise Skipped("unused AIS message type")
    least, most = _BITS[message_type]
    if not least <= len(bits) <= most + _PADDING_BITS:
        raise Skipped("AIS message of the wrong length")
    try:
        return MSG_CLASS[message_type].from_vector(bits)
    except (AISBaseException, ValueError) as error:
        raise Skipped("malformed AIS sentence") from error


def is_vessel(mmsi: Any) -> Any:
    """False for shore stations (00…), aircraft (111…) and aids to navigation (99…). It works on arrays too."""
    return (mmsi >= 10_000_000) & (mmsi < 990_000_000) & (mmsi // 1_000_000 != 111)


def is_aid(mmsi: int) -> bool:
    """Whether the number is of the kind given to aids to navigation."""
    return mmsi // 10_000_000 == 99 and mmsi not in UNSET_MMSIS


def decode(message: Any) -> list[Report]:
    """The reports in a pyais message. A ship whose MMSI is wrong or unset is still a ship."""
    if 111_200_000 <= message.mmsi < 111_800_000:  # 111, then a country's digits. Not all use the type made for them.
        raise Skipped("aircraft")
    if message.msg_type == 21 and getattr(message, "virtual_aid", False):
        raise Skipped("virtual aid to navigation")  # Nothing is there.
    reports = _beacon(message)
    if message.msg_type in (5, 19, 21, 24):
        reports.append(_static(message))
    if message.msg_type in _KINDS:
        # 91, 181 and a field full of ones mean not available. Exactly 0, 0 is what a receiver without a fix makes up.
        if abs(message.lat) <= 90 and 181 != abs(message.lon) < 223 and (message.lat or message.lon):
            reports.append(_position(message))
        elif not reports:
            raise Skipped("position not available")
    if not reports:
        raise Skipped("unused AIS message type")
    return reports


def _beacon(message: Any) -> list[Report]:
    status = getattr(message, "status", None)
    if message.mmsi // 1_000_000 not in BEACONS:
        # Early beacons have ordinary numbers, but ships also pick this status by mistake.
        is_beacon = status == DISTRESS and not _ADRIFT_KNOTS < message.speed < 102.25
        return [Beacon(message.mmsi, "active", stated=True)] if is_beacon else []
    if message.msg_type == 14:
        said = [state for word, state in _BEACON_WORDS.items() if word in (message.text or "")]
        return [Beacon(message.mmsi, state, stated=True) for state in said[:1]]
    if message.msg_type not in _KINDS:
        return []
    return [Beacon(message.mmsi, "test" if status == _UNDEFINED else "active", stated=status == DISTRESS)]


def _position(message: Any) -> AisPosition:
    report = AisPosition(message.mmsi, _KINDS[message.msg_type], message.lat, math.remainder(message.lon, 360))
    report.repeated = message.repeat > 0
    if report.kind == Kind.AID:
        report.sog_mps = 0.0
        return report
    if message.speed < (63 if report.kind == Kind.LONG_RANGE else 102.25):
        report.sog_mps = message.speed * KNOT_MPS
    if message.course < 360:
        report.cog_deg = message.course
    if report.kind != Kind.LONG_RANGE and message.heading < 360:
        report.heading_deg = float(message.heading)
    if report.kind != Kind.LONG_RANGE and message.second < 60:
        report.second = message.second
    # ±127 only says that she turns, and how fast is not known.
    if report.kind == Kind.CLASS_A and isinstance(message.turn, float) and not isinstance(message.turn, TurnRate):
        report.yaw_rate_radps = -math.radians(message.turn) / 60
    if report.kind != Kind.CLASS_B and message.status != _UNDEFINED:
        report.status = NAVIGATION_STATUS.get(message.status, Status.POWER)
        report.anchored = message.status in _AT_REST
    return report


def _static(message: Any) -> AisStatic:
    name = getattr(message, "shipname", None) or getattr(message, "name", None) or ""
    if len(name) == 20:
        name += getattr(message, "name_ext", None) or ""
    report = AisStatic(message.mmsi, name.partition("@")[0].strip() or None)
    if getattr(message, "ship_type", 0):
        report.status = SHIP_TYPE.get(message.ship_type, Status.POWER)
    # A tender's type 24 has her mother ship's MMSI in place of these.
    bow, stern, port, starboard = (
        getattr(message, f"to_{side}", 0) or 0 for side in ("bow", "stern", "port", "starboard")
    )
    if bow + stern:
        report.length_m = float(bow + stern)
        if bow or port:  # Both zero means that the size is known but the antenna's place is not.
            report.ahead_m, report.starboard_m = (bow - stern) / 2, (starboard - port) / 2
    return report
