"""How a radar track earns trust, and how long a lost track is kept.

A false echo looks like a boat in all but this: it does not last. So a radar track is tentative until it has outlasted
the false ones that this radar has lately shown. AIS and a user's detector are believed at once.
"""

import math

from rlca.compiled import kernel
from rlca.geometry import clamp
from rlca.sensing.tracking.table import AIS
from rlca.state import Record

LEAST_PROOF_S, MOST_PROOF_S = 40.0, 100.0
LEAST_COAST_S, LONGEST_COAST_S = 300.0, 1800.0
_LEAST_PLOTS = 6
_OUTLASTS = 1.3
_CLUTTER_MEMORY_S = 1200.0
_MISSED_PLOTS, _LEAST_SILENCE_S = 4.5, 8.0
_BLIP_PLOTS, _BLIP_MISSED, _TENTATIVE_MISSED = 3, 1.5, 2.5
_UNEARNED_S = 30.0
_COAST_SHARE = 0.5
_HANDOVER_S = 20.0
_SAME_PLOT_S = 0.3


@kernel
def count_report(contact: Record, source: Record, report: Record) -> None:
    """Credit a contact with a report, and set when it will be lost."""
    gap_s, lost_after_s = report.time_s - contact.heard_s, report.lost_after_s
    contact.heard_s = report.time_s
    contact.reports += 1
    if not report.by_radar:
        contact.trusted = True
    else:
        if gap_s > _SAME_PLOT_S:
            source.periods += 1
            source.period_s += (min(gap_s, 2.0 * source.period_s) - source.period_s) / min(source.periods, 20)
        proof_s = clamp(_OUTLASTS * source.false_life_s, LEAST_PROOF_S, MOST_PROOF_S)
        contact.trusted |= contact.reports >= _LEAST_PLOTS and report.time_s - contact.known_s >= proof_s
        silence_s = max(_MISSED_PLOTS * source.period_s, _LEAST_SILENCE_S) + 0.5 * _COAST_SHARE * _earned_s(contact)
        lost_after_s = min(lost_after_s, silence_s)
    contact.lost_s = report.time_s + lost_after_s


@kernel
def is_overdue(contact: Record, source: Record, time_s: float) -> bool:
    """Whether a tentative track's plots seem to have stopped."""
    missed = _BLIP_MISSED if contact.reports <= _BLIP_PLOTS else _TENTATIVE_MISSED
    return time_s - contact.fused.steady.time_s > missed * source.period_s


@kernel
def coast_s(contact: Record, pressing: bool) -> float:
    """For how long a lost track is kept. A tentative one is kept out of sight, in case the radar finds her again."""
    most_s = LONGEST_COAST_S if pressing else LEAST_COAST_S
    if contact.source == AIS:
        return most_s
    return min(_COAST_SHARE * _earned_s(contact), most_s) if contact.trusted else _HANDOVER_S


@kernel
def note_end(contact: Record, source: Record) -> None:
    """A radar track has ended with none to take over. If it was short, it shows how long false tracks last."""
    life_s = contact.heard_s - contact.born_s
    if life_s < MOST_PROOF_S:
        source.false_life_s = max(source.false_life_s, life_s)


@kernel
def fade_clutter(source: Record, dt_s: float) -> None:
    source.false_life_s *= math.exp(-dt_s / _CLUTTER_MEMORY_S)


@kernel
def _earned_s(contact: Record) -> float:
    if not contact.trusted:
        return 0.0
    # A detector's track had nothing to prove.
    unearned_s = _UNEARNED_S if contact.by_radar else 0.0
    return max(contact.heard_s - contact.known_s - unearned_s, 0.0)
