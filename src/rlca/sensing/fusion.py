"""Lines from instruments in; own-ship state, target tracks and health out."""

import math
from collections import Counter

from rlca.sensing import accuracy
from rlca.sensing.frame import LocalFrame
from rlca.sensing.health import Health, LinkHealth
from rlca.sensing.nmea import ais, proprietary
from rlca.sensing.nmea import decode as nmea
from rlca.sensing.nmea.sentences import Sentence, find_sentence
from rlca.sensing.nmea.timekeeper import GNSS
from rlca.sensing.own_ship import BY_AIS, BY_DRIVER, BY_INSTRUMENT, Instrument, OwnTracker
from rlca.sensing.picture import Picture
from rlca.sensing.reports import (
    AisPosition,
    AisStatic,
    AutopilotStatus,
    Beacon,
    Date,
    Fix,
    Heading,
    Kind,
    Listening,
    Plot,
    Report,
    Rudder,
    Skipped,
    TurnRate,
    Variation,
    WaterSpeed,
)
from rlca.sensing.settings import FusionSettings
from rlca.sensing.tracking.beacons import Beacons
from rlca.sensing.tracking.roll_call import RollCall
from rlca.sensing.tracking.table import AIS
from rlca.sensing.tracking.targets import Targets
from rlca.sensing.transponder import Transponder
from rlca.state import Record
from rlca.units import DAY_S, UNIX_TIME_S

__all__ = ["Fusion", "FusionSettings", "Health", "Picture"]

_JITTER_S = 0.25  # A longer step back is a jump of the clock.
_GNSS_STEP_S = 5.0
_GNSS_HOLDS_S = 600.0
_UNSURVEYED_S = 2.0
_MAX_LINKS = 256
_ANY, _TARGET, _RECEIVER = range(3)


class Fusion:
    """Time is always passed in. The same calls of `consume` and `picture` give the same results, and no other call
    changes anything. When time runs back, tracks and ages start afresh."""

    def __init__(self, settings: FusionSettings | None = None) -> None:
        self.settings = settings or FusionSettings()
        self._transponder = Transponder(self.settings.own_mmsi)
        self._targets = Targets(accuracy.BY_NAME[self.settings.accuracy])
        self._skipped: Counter[str] = Counter()
        self._clock_jumps = 0
        self._start(LocalFrame(*self.settings.origin) if self.settings.origin else None)

    @property
    def frame(self) -> LocalFrame | None:
        """None until a position is heard, unless the settings give an origin."""
        return self._own.frame

    @property
    def own_mmsi(self) -> int:
        """0 while it is unknown."""
        return self._transponder.mmsi or 0

    @property
    def own_readings(self) -> int:
        """It changes with each heading, or each fix while there is no compass: the beat that the rudder keeps."""
        own = self._own
        return own.compass.count if own.heading_source(self._now_s) == "compass" else -own.fix.count

    def consume(self, line: str, time_s: float, link: str = "") -> None:
        """Take in one line. One that cannot be used is counted, by its reason, and skipped."""
        time_s = self._advance(time_s)
        try:
            sentence = find_sentence(line)
            if link not in self._heard and len(self._heard) >= _MAX_LINKS:
                raise Skipped("too many links")
            self._heard.setdefault(link, [-math.inf] * 3)[_ANY] = time_s
            for report in self._decode(sentence, time_s, link):
                self._take(report, sentence, time_s, link)
        except Skipped as reason:
            self._skipped[str(reason)] += 1

    def own(self, time_s: float) -> Record | None:
        """Our own state, dead-reckoned to `time_s`; None before the first fix. `health` says how old that is."""
        return self._own.estimate(time_s)

    def picture(self, time_s: float) -> Picture:
        """Everything predicted to `time_s`. Contacts are matched and dropped here, so call it about once a second."""
        now_s = self._advance(time_s)
        own = self.own(time_s)
        tracks, reported, identities = self._targets.tracker.survey(now_s, own)
        self._roll_call.call(now_s, own, tracks, reported["age_s"])
        readings, distress = self._own.readings(now_s), self._targets.beacons.alarms(now_s)
        return Picture(time_s, own, tracks, identities, self.frame, reported, readings, distress)

    def health(self, time_s: float) -> Health:
        def age(then_s: float) -> float:
            return time_s - then_s if then_s <= time_s else 0.0 if then_s <= time_s + _JITTER_S else math.inf

        own = self._own
        return Health(
            fix_age_s=age(own.fix.time_s),
            heading_age_s=age(own.compass.time_s),
            rudder_age_s=age(own.rudder.time_s),
            heading_source=own.heading_source(time_s),
            fixes=own.fix.count,
            headings=own.compass.count,
            rudders=own.rudder.count,
            clock_jumps=self._clock_jumps,
            position_jumps=own.position_jumps,
            date_error_s=self._date_error_s,
            links=tuple(LinkHealth(name, *map(age, times)) for name, times in self._heard.items()),
            autopilot_age_s=age(self._autopilot_s),
            autopilot_override=self._autopilot.override,
            autopilot_mode=self._autopilot.mode,
            lost_ids=self._targets.tracker.pressing_ids,
            skipped=dict(self._skipped),
            silent_ships=self._roll_call.silent_ships,
            ships_age_s=age(self._roll_call.heard_s),
        )

    def aid_mmsis(self) -> list[int]:
        """The aids to navigation among the targets heard so far. Not all have an MMSI that says so."""
        return [mmsi for mmsi, heard in self._targets.heard.items() if heard.kind == Kind.AID]

    def _start(self, frame: LocalFrame | None) -> None:
        self._own = OwnTracker(self.settings, frame)
        self._targets.clear()
        self._targets.beacons = Beacons()
        self._assembler = ais.Assembler(self._skipped)
        self._heard = {name: [-math.inf] * 3 for name in self.settings.links}
        self._roll_call = RollCall()
        self._now_s = self._autopilot_s = -math.inf
        self._autopilot = AutopilotStatus(override=False, mode="")
        self._gnss_clock = Instrument()
        self._gnss_second = 0.0
        self._date_error_s = 0.0

    def _advance(self, time_s: float) -> float:
        if time_s < self._now_s - _JITTER_S:
            self._clock_jumps += 1
            self._start(self.frame)
        self._now_s = max(self._now_s, float(time_s))
        return self._now_s

    def _decode(self, sentence: Sentence, time_s: float, link: str) -> list[Report]:
        if sentence.kind in ("VDM", "TTM", "TLL"):
            self._heard[link][_TARGET] = time_s
        elif sentence.kind == "VDO" or sentence.talker in ("AI", "RA"):
            self._heard[link][_RECEIVER] = time_s
        if sentence.kind in ("VDM", "VDO"):
            message = self._assembler.add(sentence, time_s, link)
            return [] if message is None else ais.decode(message)
        if sentence.kind == proprietary.KIND:
            return proprietary.decode(sentence)
        return nmea.decode(sentence)

    def _take(self, report: Report, sentence: Sentence, time_s: float, link: str) -> None:
        source = f"{link} {sentence.talker}"
        rank = BY_DRIVER if sentence.kind == proprietary.KIND else BY_INSTRUMENT
        match report:
            case Heading():
                self._own.take_heading(report, source + sentence.kind, time_s, rank)
            case AisPosition() | AisStatic():
                self._take_ais(report, sentence.kind == "VDO", time_s)
            case Beacon():
                if report.mmsi != self._transponder.mmsi:
                    self._targets.take_beacon(report, time_s)
            case Fix():
                self._take_fix(report, source, time_s, rank)
                if report.second_of_day is not None and source == self._own.fix.source:
                    self._watch_clock(report.second_of_day, source, sentence.kind, time_s)
            case TurnRate():
                self._own.take_turn_rate(report.yaw_rate_radps, source, time_s)
            case WaterSpeed():
                self._own.take_water_speed(report.ahead_mps, source + sentence.kind, time_s)
            case Rudder():
                self._own.take_rudder(report.starboard_rad, source, time_s)
            case Variation():
                self._own.take_variation(report.east_deg, source, time_s, by_compass=sentence.kind == "HDG")
            case Date():
                error_s = report.utc_s - time_s
                self._date_error_s = error_s if time_s > UNIX_TIME_S and abs(error_s) > DAY_S else 0.0
            case Plot():
                self._heard[link][_TARGET] = time_s
                self._take_plot(report, source, time_s)
            case Listening():
                self._heard[link][_RECEIVER] = time_s
            case AutopilotStatus():
                self._autopilot, self._autopilot_s = report, time_s

    def _take_fix(self, fix: Fix, source: str, time_s: float, rank: int) -> None:
        frame = self.frame
        self._own.take_fix(fix, source, time_s, rank)
        if self.frame is not frame:
            self._targets.clear()

    def _watch_clock(self, second_of_day: float, source: str, kind: str, time_s: float) -> None:
        """Count the steps of GNSS time. One sentence keeps it, since another may be in local time."""
        clock, name, rank = self._gnss_clock, source + kind, GNSS.index(kind) if kind in GNSS else len(GNSS)
        if not clock.offer(name, rank, time_s) or (name == clock.source and second_of_day == self._gnss_second):
            return
        step_s = second_of_day - self._gnss_second - (time_s - clock.time_s)
        if name == clock.source and abs(math.remainder(step_s, DAY_S)) > _GNSS_STEP_S:
            self._clock_jumps += 1
        clock.used(name, rank, time_s)
        self._gnss_second = second_of_day

    def _take_ais(self, report: AisPosition | AisStatic, as_vdo: bool, time_s: float) -> None:
        transponder, known = self._transponder, self._transponder.mmsi
        if isinstance(report, AisStatic):
            self._targets.take_static(report)
            if as_vdo and known is None and report.mmsi not in self._targets.heard:
                transponder.hear_of(report.mmsi)
        elif self._targets.beacons.name(report.mmsi) or not transponder.sent(report, as_vdo, self._own, time_s):
            since_s = time_s - self._gnss_clock.time_s
            utc_s = self._gnss_second + since_s if since_s < _GNSS_HOLDS_S else None
            self._targets.take_position(report, time_s, self._frame_near(report.lat, report.lon), utc_s)
        elif report.kind != Kind.LONG_RANGE:
            if report.heading_deg is not None:
                self._own.take_heading(Heading(report.heading_deg), "AIS", time_s, BY_AIS)
            self._take_fix(Fix(report.lat, report.lon, report.sog_mps, report.cog_deg), "AIS", time_s, BY_AIS)
        if transponder.mmsi not in (None, known) and report.mmsi not in ais.UNSET_MMSIS:
            self._targets.tracker.forget((AIS, report.mmsi))

    def _take_plot(self, plot: Plot, source: str, time_s: float) -> None:
        if plot.lat is not None and plot.lon is not None:
            self._frame_near(plot.lat, plot.lon)
        own = self.own(time_s) if self._own.has_fix(time_s) else None
        bow_rad = None if own is None or self._own.heading_source(time_s) == "none" else self._own.bow_rad(time_s)
        if (
            time_s - self._targets.tracker.surveyed_s > _UNSURVEYED_S
        ):  # Matching goes on while nobody asks for pictures.
            self._targets.tracker.survey(time_s, own)
        self._targets.take_plot(plot, source, time_s, self.frame, own, bow_rad)

    def _frame_near(self, lat: float, lon: float) -> LocalFrame:
        if self._own.frame is None:
            self._own.frame = LocalFrame(lat, lon)
        return self._own.frame
