"""Reading any recording of traffic into an archive: a table or an NMEA log, plain or packed."""

import contextlib
import math
from collections import Counter
from pathlib import Path

import numpy as np
from rich.progress import Progress

from rlca import packed
from rlca.errors import InputError
from rlca.history.archive import REPORT, Archive
from rlca.history.tables import DateOrder, find_layout, read_table
from rlca.sensing.nmea import ais
from rlca.sensing.nmea import decode as nmea
from rlca.sensing.nmea.log import Log
from rlca.sensing.nmea.sentences import find_sentence
from rlca.sensing.own_ship import BY_INSTRUMENT, OwnTracker
from rlca.sensing.reports import AisPosition, AisStatic, Fix, Kind, Skipped
from rlca.sensing.settings import FusionSettings
from rlca.sensing.transponder import Transponder

RECORDER = 1
"""Stands for the MMSI of the boat that made an NMEA log."""

_BATCH = 100_000


def read(path: Path, archive: Archive, progress: Progress, date_order: DateOrder | None = None) -> None:
    """Add a file's reports to `archive`. A file with none is an error."""
    reports, skipped = archive.reports, archive.skipped.copy()
    is_table = False
    members = packed.names(path)
    for member in members:
        source = f"{path}: {member}" if path.suffix.lower() == ".zip" else str(path)
        with (
            progress.open(path, "rb", description=f"Reading {path.name}") as raw,
            packed.open_file(path, member, raw) as file,
        ):
            if layout := find_layout(file, source):
                is_table, layout.date_order = True, date_order or layout.date_order
                read_table(file, layout, source, archive)
        # A zip may also hold notes, whose lines are no skipped sentences.
        if not layout and ((log := Log(path, member)).has_sentences or len(members) == 1):
            _read_log(log, archive, progress)
    if archive.reports > reports:
        return
    if not is_table:
        raise InputError(f"{path}: neither an NMEA log with positions nor UTF-8 CSV with MMSI, time, LAT and LON")
    causes = [f"{reason} at {archive.first_skipped[reason]}" for reason in archive.skipped - skipped]
    raise InputError(f"{path}: no usable rows{': ' if causes else ''}{'; '.join(causes)}")


def _read_log(log: Log, archive: Archive, progress: Progress) -> None:
    assembler, own, transponder = ais.Assembler(Counter()), OwnTracker(FusionSettings(), None), Transponder(0)
    rows, unproven = [], []  # With no fix to check a VDO by, only the log's end tells whether it was ours.
    path, task = log.path, progress.add_task("Decoding", total=None)
    for time_s, line in log:
        try:
            sentence = find_sentence(line)
            if sentence.kind in ("VDM", "VDO"):
                message = assembler.add(sentence, time_s)
                reports = [] if message is None else ais.decode(message)
            else:
                reports = nmea.decode(sentence) if sentence.kind in ("RMC", "GGA") else []
        except Skipped as reason:
            archive.skip(str(reason), str(path))
            continue
        for report in reports:
            if isinstance(report, Fix):
                rows.append(_row(time_s, report, RECORDER))
                with contextlib.suppress(Skipped):
                    own.take_fix(report, sentence.talker, time_s, BY_INSTRUMENT)
            elif isinstance(report, AisPosition | AisStatic) and _is_ship(report, sentence.kind):
                if isinstance(report, AisStatic):
                    archive.names.update({report.mmsi: report.name} if report.name else {})
                    archive.lengths_m.update({report.mmsi: min(report.length_m, 1000)} if report.length_m else {})
                elif not transponder.sent(report, sentence.kind == "VDO", own, time_s):
                    rows.append(_row(time_s, report, report.mmsi))
                elif not own.fix.count:
                    unproven.append((time_s, report))
        if (rows or unproven) and not log.timed:
            raise InputError(f"{path}: the log has no times, so its ships cannot be set against each other")
        if len(rows) >= _BATCH:
            archive.add(np.array(rows, REPORT))
            rows.clear()
    for time_s, report in unproven:
        rows.append(_row(time_s, report, RECORDER if report.mmsi == transponder.mmsi else report.mmsi))
    archive.add(np.array(rows, REPORT))
    progress.remove_task(task)


def _is_ship(report: AisPosition | AisStatic, sentence_kind: str) -> bool:
    """A ship's MMSI may be anything. Shore stations send VDO too, and only the MMSI tells theirs from our own."""
    if sentence_kind == "VDO":
        return bool(ais.is_vessel(report.mmsi))
    return isinstance(report, AisStatic) or report.kind != Kind.AID


def _row(time_s: float, report: Fix | AisPosition, mmsi: int) -> tuple[float | None, ...]:
    motion = (math.nan if value is None else value for value in (report.sog_mps, report.cog_deg))
    return time_s, report.lat, report.lon, *motion, mmsi, getattr(report, "status", None) or 0
