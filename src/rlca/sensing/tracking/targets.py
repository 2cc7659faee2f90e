"""Decoded AIS reports and plots, laid in the frame and given to the tracker with what is known of each ship."""

import math

from rlca.sensing.frame import LocalFrame
from rlca.sensing.nmea.ais import UNSET_MMSIS, is_aid
from rlca.sensing.reports import AisPosition, AisStatic, Beacon, Kind, Plot, Skipped
from rlca.sensing.tracking import measurements
from rlca.sensing.tracking.beacons import BEACONS, Beacons
from rlca.sensing.tracking.copies import Heard
from rlca.sensing.tracking.table import AIS
from rlca.sensing.tracking.tracker import MAX_CONTACTS, MAX_SOURCES, Particulars, Tracker
from rlca.state import Record, Status
from rlca.units import yaw_from_compass

_FARTHEST_M = 1e8  # Only the origin's antipode lies beyond.


class Targets:
    """Feeds a tracker."""

    def __init__(self, accuracy: Record) -> None:
        self.tracker = Tracker(accuracy)
        self._statics: dict[int, AisStatic] = {}
        self.heard: dict[int, Heard] = {}
        self.beacons = Beacons()
        self._sources: dict[str, int] = {}

    def clear(self) -> None:
        """Forget where everyone was. Ships' particulars still hold."""
        self.tracker.clear()
        self.heard.clear()

    def take_static(self, report: AisStatic) -> None:
        """Keep a ship's particulars, which may come in parts, and before her first position."""
        known = self._statics.pop(report.mmsi, report)
        known.name = report.name or known.name
        known.status = known.status if report.status is None else report.status
        if report.length_m is not None and (report.length_m != known.length_m or report.ahead_m or report.starboard_m):
            known.length_m, known.ahead_m, known.starboard_m = report.length_m, report.ahead_m, report.starboard_m
        _remember(self._statics, report.mmsi, known)
        if self._is_ship(report.mmsi):
            self.beacons.forget(report.mmsi)
        self._describe(report.mmsi)

    def take_beacon(self, report: Beacon, time_s: float) -> None:
        if not self._is_ship(report.mmsi):
            self.beacons.take(report, time_s)
            self._describe(report.mmsi)

    def take_position(self, report: AisPosition, time_s: float, frame: LocalFrame, utc_s: float | None) -> None:
        """`utc_s` is the second of the day by GNSS, if that is known."""
        east_m, north_m, north_rad = _place(frame, report.lat, report.lon)
        place, heard = complex(east_m, north_m), None if report.mmsi in UNSET_MMSIS else self.heard.get(report.mmsi)
        if heard:
            heard.vet(report, time_s, place, north_rad)
        if report.mmsi // 1_000_000 not in BEACONS and not self.beacons.heard_at(report.mmsi, time_s):
            self.beacons.forget(report.mmsi)  # A ship that has put her status right.
        kind = heard.kind if heard and report.kind == Kind.LONG_RANGE else report.kind
        heard = heard or Heard(report, time_s, place)
        motion = (
            math.nan if report.sog_mps is None else float(report.sog_mps),
            _yaw(report.cog_deg, north_rad),
            _yaw(report.heading_deg, north_rad),
            math.nan if report.yaw_rate_radps is None else report.yaw_rate_radps,
        )
        table, late_s = self.tracker.table, heard.late_s(report, time_s, place, utc_s)
        is_beacon = self.beacons.name(report.mmsi) is not None
        measurements.measure_ais(
            table, time_s, late_s, (east_m, north_m), motion, int(report.kind), report.anchored, is_beacon
        )
        self.tracker.update((AIS, report.mmsi), self._particulars(report, kind))
        heard.add(report, time_s, place)
        _remember(self.heard, report.mmsi, heard)

    def take_plot(
        self,
        plot: Plot,
        sensor: str,
        time_s: float,
        frame: LocalFrame | None,
        own: Record | None,
        bow_rad: float | None,
    ) -> None:
        """`own` is None without a fresh fix, and `bow_rad` without a heading."""
        if sensor not in self._sources and len(self._sources) >= MAX_SOURCES:
            raise Skipped("too many radars")
        key = (self._sources.setdefault(sensor, len(self._sources) + 1), plot.number)
        if plot.lost:
            self.tracker.lose(key, time_s)
            return
        east_m, north_m, north_rad = _locate(plot, frame, own, bow_rad)
        speed_mps, course_rad = map(float, _motion(plot, east_m, north_m, north_rad, own, bow_rad))
        place, sigma_m = (float(east_m), float(north_m)), float(plot.sigma_m or 0)
        ours = (math.nan, math.nan) if own is None else (float(own["east_m"]), float(own["north_m"]))
        measurements.measure_plot(self.tracker.table, key[0], time_s, place, (speed_mps, course_rad), ours, sigma_m)
        length_m = plot.length_m or measurements.PLOT_LENGTH_M
        particulars = Particulars(length_m, plot.status, plot.name, ghost=plot.ghost, length_assumed=not plot.length_m)
        self.tracker.update(key, particulars)

    def _is_ship(self, mmsi: int) -> bool:
        """No beacon sends a ship's particulars."""
        return mmsi in self._statics and mmsi // 1_000_000 not in BEACONS

    def _describe(self, mmsi: int) -> None:
        if heard := self.heard.get(mmsi):
            self.tracker.describe((AIS, mmsi), self._particulars(heard.latest, heard.kind))

    def _particulars(self, report: AisPosition, kind: Kind) -> Particulars:
        if name := self.beacons.name(report.mmsi):
            in_distress = self.beacons.is_active(report.mmsi)
            return Particulars(measurements.BEACON_LENGTH_M, Status.PERSON if in_distress else Status.POWER, name)
        static = self._statics.get(report.mmsi) or AisStatic(report.mmsi)
        status = static.status or Status.POWER if report.status is None else report.status
        # Tugs seldom set the status for towing: most show "under way" or "restricted".
        if static.status == Status.TOWING and status in (Status.POWER, Status.RESTRICTED) and not _lies_still(report):
            status = Status.TOWING
        # A number that only aids should have is no proof: one that makes way is a vessel.
        if kind == Kind.AID or (is_aid(report.mmsi) and (report.sog_mps or 0) <= measurements.SLOW_MPS):
            status, kind = Status.MARK, Kind.AID
        length_m = static.length_m or measurements.ASSUMED_LENGTH_M[kind]
        return Particulars(
            length_m, status, static.name, static.ahead_m, static.starboard_m, False, not static.length_m
        )


def _lies_still(report: AisPosition) -> bool:
    """At anchor or moored, unless her speed shows that she left without changing her status."""
    return report.anchored and (report.sog_mps or 0) <= measurements.SLOW_AT_ANCHOR_MPS


def _remember(memory: dict, mmsi: int, value: object) -> None:
    """The ships longest unheard are forgotten first."""
    memory.pop(mmsi, None)
    memory[mmsi] = value
    if len(memory) > 2 * MAX_CONTACTS:
        for old in list(memory)[: MAX_CONTACTS // 2]:
            del memory[old]


def _place(frame: LocalFrame, lat: float, lon: float) -> tuple[float, float, float]:
    east_m, north_m = frame.to_local(lat, lon)
    if not math.hypot(east_m, north_m) < _FARTHEST_M:
        raise Skipped("on the far side of the Earth")
    return east_m, north_m, float(frame.true_north_rad(lat, lon))


def _yaw(compass_deg: float | None, north_rad: float) -> float:
    return math.nan if compass_deg is None else yaw_from_compass(compass_deg) + north_rad


def _locate(
    plot: Plot, frame: LocalFrame | None, own: Record | None, bow_rad: float | None
) -> tuple[float, float, float]:
    if frame is not None and plot.lat is not None and plot.lon is not None:
        return _place(frame, plot.lat, plot.lon)
    if plot.range_m is None or plot.bearing_deg is None:
        raise Skipped("position not available")
    if frame is None or own is None:
        raise Skipped("range and bearing without our own position")
    north_rad = float(frame.true_north_rad(*frame.to_geodetic(own["east_m"], own["north_m"])))
    if not plot.bearing_off_bow:
        sight_rad = _yaw(plot.bearing_deg, north_rad)
    elif bow_rad is None:
        raise Skipped("relative bearing without our own heading")
    else:
        sight_rad = bow_rad - math.radians(plot.bearing_deg)
    east_m, north_m = plot.range_m * math.cos(sight_rad), plot.range_m * math.sin(sight_rad)
    return own["east_m"] + east_m, own["north_m"] + north_m, north_rad


def _motion(
    plot: Plot, east_m: float, north_m: float, north_rad: float, own: Record | None, bow_rad: float | None
) -> tuple[float, float]:
    """Speed and course over ground, or NaN."""
    speed_mps = math.nan if plot.speed_mps is None else plot.speed_mps
    course_rad = _yaw(plot.course_deg, north_rad)
    if not (plot.relative_motion or plot.course_off_bow):
        return speed_mps, course_rad
    if speed_mps == 0:
        course_rad = 0.0
    if own is None or math.isnan(speed_mps + course_rad) or (plot.course_off_bow and bow_rad is None):
        return math.nan, math.nan
    if bow_rad is not None and plot.course_deg is not None:
        readings = [course_rad, bow_rad - math.radians(plot.course_deg)]
        course_rad = readings.pop(plot.course_off_bow)
        # Radars differ on whether a relative course counts from north or from the bow. Their own TCPA tells which.
        if plot.tcpa_s:
            x, y, run_m = east_m - own["east_m"], north_m - own["north_m"], plot.tcpa_s * speed_mps
            misfit_m, other_m = (abs(x * math.cos(rad) + y * math.sin(rad) + run_m) for rad in (course_rad, *readings))
            if other_m + 0.1 * math.hypot(x, y) < misfit_m / 2:
                course_rad = readings[0]
    if not plot.relative_motion:
        return speed_mps, course_rad
    east_mps = own["v_east_mps"] + speed_mps * math.cos(course_rad)
    north_mps = own["v_north_mps"] + speed_mps * math.sin(course_rad)
    return math.hypot(east_mps, north_mps), math.atan2(north_mps, east_mps)
