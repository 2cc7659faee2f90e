"""NMEA logs as timed lines. Few logs time every line, so the clock is rebuilt from what the log does hold."""

import io
import itertools
import math
import re
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from pynmeagps import calc_checksum

from rlca import packed
from rlca.sensing.nmea.ais import Assembler
from rlca.sensing.nmea.decode import second_of_day, utc_date
from rlca.sensing.nmea.sentences import MAX_LINE, Sentence, find_sentence
from rlca.sensing.nmea.timekeeper import DISORDER_S, GNSS, LOOK_AHEAD_LINES, Reading, choose_keeper, kept_by
from rlca.sensing.reports import Skipped
from rlca.units import DAY_S

LONGEST_GAP_S = 3600
"""A longer step forward is a jump of the clock, not a silence."""

_FEED_DISORDER_S = 60  # How far out of order a feed merged from many stations may be. A longer step back is a jump.
_SAME_EPOCH_S = 0.01
_TAG_BLOCK = re.compile(r"\\([^\\*]*)(?:\*([0-9A-Fa-f]{2}))?\\")
_UNIX = re.compile(r"(?<![\w.])(\d{9,10}(?:\.\d+)?|\d{13})(?![\w.])")
_CALENDAR = re.compile(r"(\d{4})[-/.]?(\d\d)[-/.]?(\d\d)[T _-]*(\d\d:?\d\d:?\d\d(?:[.,]\d+)?)\s?([+-]\d\d:?\d\d)?")
_TIME_OF_DAY = re.compile(r"(?<!\d)(\d\d?):(\d\d):(\d\d(?:\.\d+)?)")
# Where each sentence has its time of day.
_TIME_FIELD = {"RMC": 0, "ZDA": 0, "GGA": 0, "GNS": 0, "GLL": 4, "TLL": 6, "TTM": 13}
# Lines with text before or after the sentence, and sentences that tell the time.
_WORTH_A_LOOK = re.compile(r"^[^$!]|[^*]..$|^\$(?:PGHP|..(?:RMC|ZDA|GGA|GNS|GLL|TLL|TTM))|,[AB12]?,4")


class Log:
    """Iterates as (Unix time, line), in constant memory. Time runs back only where the log's own clock clearly does.

    The clock is the logger's stamps if most sentences have one, else GNSS time, else any stamps, else radar or AIS
    base stations' times. `timed` is False if there is none of these. Times of day alone count from 1970-01-01.
    """

    def __init__(self, path: Path, member: Path | None = None) -> None:
        self.path, self._member = path, member
        self.skipped: Counter[str] = Counter()
        self._rest = self._read()
        self._head: list[tuple[str, Reading | None]] = []
        sentences = 0
        for line, reading in itertools.islice(self._rest, LOOK_AHEAD_LINES):
            self._head.append((line, reading))
            sentences += "*" in line
        self.has_sentences = any(_is_sentence(line) for line, _ in self._head)
        readings = [reading for _, reading in self._head if reading]
        counts = Counter(reading.source for reading in readings)
        choices = [("stamp",)] * (3 * counts["stamp"] > sentences) + [GNSS, ("stamp",), ("TLL", "TTM"), ("station",)]
        self._sources = next((sources for sources in choices if any(counts[source] for source in sources)), ())
        self._longest_step_s = LONGEST_GAP_S
        if self._sources == GNSS:
            keeper = choose_keeper(reading for reading in readings if reading.source in GNSS)
            self._rest = kept_by(keeper, itertools.chain(self._head, self._rest))
            self._head = list(itertools.islice(self._rest, len(self._head)))
            readings = [reading for _, reading in self._head if reading]
            self._longest_step_s = DISORDER_S  # Two receivers may share a talker.
        # Instruments disagree about the date, after a week rollover above all, so only one is asked.
        self._calendar = next((s for s in self._sources if any(r.dated and r.source == s for r in readings)), None)
        self._disorder_s = DISORDER_S if self._sources == GNSS else _FEED_DISORDER_S
        self.timed = bool(self._sources)
        usable = [reading for reading in readings if reading.source in self._sources]
        dated = next((r.seconds for r in usable if r.dated and r.source == self._calendar), None)
        self._start_s = self._resolve(usable[0], usable[0].seconds if dated is None else dated) if usable else 0.0

    def __iter__(self) -> Iterator[tuple[float, str]]:
        now_s = jump_s = self._start_s
        held: list[str] = []  # Lines since a jump, which one wrong time must not be able to cause.
        wild_s = math.inf  # The last step that proved false.
        head, self._head = self._head, []
        for line, found in itertools.chain(head, self._rest):
            reading = found if found and found.source in self._sources else None
            if held:
                undecided = reading is None or abs(self._resolve(reading, jump_s) - jump_s) < _SAME_EPOCH_S
                if undecided and len(held) < LOOK_AHEAD_LINES:
                    held.append(line)
                    continue
                if reading is None or self._confirms(reading, now_s, jump_s):
                    now_s = jump_s
                elif reading.source == "stamp":
                    self.skipped["stamped far out of order"] += len(held)
                    held = []
                else:
                    wild_s = jump_s - now_s
                yield from ((now_s, waiting) for waiting in held)
                held = []
            if reading is not None:
                read_s = self._resolve(reading, now_s)
                if not -self._disorder_s <= read_s - now_s <= self._longest_step_s:
                    jump_s, held = read_s, [line]
                    continue
                now_s = max(now_s, read_s)
            yield now_s, line
        end_s = now_s if abs(jump_s - now_s - wild_s) <= DISORDER_S else jump_s
        yield from ((end_s, waiting) for waiting in held)

    def _confirms(self, reading: Reading, now_s: float, jump_s: float) -> bool:
        """Whether the next time goes on from the jump, and not from where the clock was before it."""
        if not 0 < jump_s - now_s <= LONGEST_GAP_S and (
            -self._disorder_s
            <= self._resolve(reading, now_s) - now_s
            <= (LONGEST_GAP_S if reading.dated else _FEED_DISORDER_S)
        ):
            return False
        return self._resolve(reading, jump_s) >= jump_s - self._disorder_s

    def _resolve(self, reading: Reading, near_s: float) -> float:
        if reading.dated and reading.source == self._calendar:
            return reading.seconds
        return reading.seconds + round((near_s - reading.seconds) / DAY_S) * DAY_S

    def _read(self) -> Iterator[tuple[str, Reading | None]]:
        with (
            packed.open_file(self.path, self._member) as stream,
            io.TextIOWrapper(stream, "utf-8-sig", "replace") as file,
        ):
            while raw := file.readline(2 * MAX_LINE):
                if (line := raw.strip()) and not line.startswith("#"):
                    yield line, _reading(line)


def _is_sentence(line: str) -> bool:
    try:
        return bool(find_sentence(line))
    except Skipped:
        return False


def _reading(line: str) -> Reading | None:
    if not _WORTH_A_LOOK.search(line):
        return None
    try:
        sentence = find_sentence(line)
        reading = _stamp(sentence.before) or _stamp(sentence.after) or _content(sentence)
    except (Skipped, ValueError, IndexError, OverflowError):
        return None
    return reading if reading and 0 <= reading.seconds < 1e10 else None


def _stamp(text: str) -> Reading | None:
    """The time that a logger wrote beside a sentence: a tag block's, a date and time, Unix time, or a time of day."""
    if not text:
        return None
    for content, checksum in _TAG_BLOCK.findall(text):
        tags = dict(tag.partition(":")[::2] for tag in content.split(","))
        if "c" in tags and checksum.upper() in ("", calc_checksum(content)):
            return _unix(tags["c"])
    text = _TAG_BLOCK.sub("", text)
    if found := _CALENDAR.search(text):
        moment = datetime.fromisoformat("{}-{}-{}T{}{}".format(*found.groups("Z")))
        return Reading("stamp", moment.timestamp(), dated=True)
    if numbers := _UNIX.findall(text):
        return _unix(numbers[-1])  # A station's MMSI may come first.
    if found := _TIME_OF_DAY.search(text):
        return Reading("stamp", int(found[1]) * 3600 + int(found[2]) * 60 + float(found[3]), dated=False)
    return None


def _unix(text: str) -> Reading:
    seconds = float(text)
    return Reading("stamp", seconds / 1000 if seconds > 1e11 else seconds, dated=True)


def _content(sentence: Sentence) -> Reading | None:
    kind, fields = sentence.kind, sentence.fields
    if (sentence.talker, kind) == ("P", "GHP") and fields[0] == "1":  # Gatehouse's stamp for the next sentence.
        return Reading("stamp", _utc(*map(int, fields[1:7])) + int(fields[7]) / 1000, dated=True)
    if kind in ("VDM", "VDO") and fields[0] == "1" and fields[4].startswith("4"):
        station = Assembler(Counter()).add(sentence, 0.0)
        parts = (station.year, station.month, station.day, station.hour, station.minute, station.second)
        return Reading("station", _utc(*parts), dated=True)
    if kind not in _TIME_FIELD or (seconds := second_of_day(fields[_TIME_FIELD[kind]])) is None:
        return None
    if day := utc_date(kind, fields):
        return Reading(kind, _utc(day.year, day.month, day.day) + seconds, dated=True, talker=sentence.talker)
    return Reading(kind, seconds, dated=False, talker=sentence.talker)


def _utc(*parts: Any) -> float:
    return datetime(*parts).replace(tzinfo=UTC).timestamp()
