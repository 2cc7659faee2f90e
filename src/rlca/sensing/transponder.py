"""Which AIS station is ours. VDO should say so, but gateways and shared networks pass on other ships' VDO too."""

import cmath
import math

from rlca.sensing.nmea.ais import UNSET_MMSIS, is_vessel
from rlca.sensing.own_ship import OwnTracker
from rlca.sensing.reports import AisPosition, Kind
from rlca.units import yaw_from_compass

_ABOARD_M = 50.0
_SAME_HULL_M, _SAME_MOTION_MPS = 250.0, 2.0  # A ship's antennas may be far apart, but they move together.
_ASTRAY_MPS = 5.0  # How fast dead reckoning may go wrong.
_CLEARLY_NEARER_M = 10.0
_GRACE_S = 10.0
_RUN_TO_TAKE_OVER = 3
_MAX_STRANGERS = 1000


class Transponder:
    """`mmsi` is the given one; else the VDO that agrees best with our fix; else, with no fix, the VDO that is heard."""

    def __init__(self, given_mmsi: int) -> None:
        self.mmsi = given_mmsi or None
        self._given = bool(given_mmsi)
        self._gap_m, self._agreed_s = math.inf, -math.inf
        self._strangers: set[int] = set()
        self._rival, self._run = 0, 0

    def hear_of(self, mmsi: int) -> None:
        """Take in a VDO that there is no means to check."""
        self._rival, self._run = mmsi, self._run + 1 if mmsi == self._rival else 1
        if self._given or mmsi in self._strangers or not (is_vessel(mmsi) or mmsi in UNSET_MMSIS):
            return
        if self.mmsi is None or (math.isinf(self._gap_m) and self._run >= _RUN_TO_TAKE_OVER):
            self.mmsi = mmsi

    def sent(self, report: AisPosition, as_vdo: bool, own: OwnTracker, time_s: float) -> bool:
        """Whether a report is ours. It may change `mmsi`."""
        mmsi = report.mmsi
        if self._given or not (as_vdo or mmsi == self.mmsi) or report.kind in (Kind.AID, Kind.LONG_RANGE):
            return mmsi == self.mmsi
        gap_m = _gap_m(report, own, time_s)
        if gap_m is None:
            if as_vdo:
                self.hear_of(mmsi)
            return mmsi == self.mmsi and (as_vdo or mmsi not in UNSET_MMSIS)
        if math.isfinite(gap_m):
            if mmsi == self.mmsi or gap_m < self._gap_m - _CLEARLY_NEARER_M:
                self.mmsi, self._gap_m, self._agreed_s = mmsi, gap_m, time_s
                self._strangers.discard(mmsi)
            return mmsi == self.mmsi
        if mmsi == self.mmsi:
            if mmsi in UNSET_MMSIS and not as_vdo:
                return False
            if time_s - self._agreed_s < _GRACE_S or (report.repeated and math.isfinite(self._gap_m)):
                return True  # One wild position, or a late echo.
            self.mmsi, self._gap_m, self._agreed_s = None, math.inf, -math.inf
        if len(self._strangers) < _MAX_STRANGERS:
            self._strangers.add(mmsi)
        return False


def _gap_m(report: AisPosition, ship: OwnTracker, time_s: float) -> float | None:
    """How far a report is from us: infinite if it cannot be ours, and None without a fix of our own to tell by."""
    own = ship.estimate(time_s)
    if own is None or ship.frame is None or ship.fix_is_by_ais or not ship.has_fix(time_s):
        return None
    gap_m = abs(complex(*ship.frame.to_local(report.lat, report.lon)) - complex(own["east_m"], own["north_m"]))
    beyond_m, ours = gap_m - _ASTRAY_MPS * float(own["fix_age_s"]), ship.readings(time_s)
    hers = cmath.rect(report.sog_mps or 0, yaw_from_compass(report.cog_deg or 0))
    apart_mps = abs(hers - cmath.rect(ours.sog_mps or 0, yaw_from_compass(ours.cog_deg or 0)))
    return gap_m if beyond_m < (_SAME_HULL_M if apart_mps < _SAME_MOTION_MPS else _ABOARD_M) else math.inf
