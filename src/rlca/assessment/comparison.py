"""An evaluation's `report.html`: the policies side by side, with links to a report of each one's worst runs."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

import numpy as np

from rlca.assessment import pages
from rlca.assessment.report import write_report
from rlca.assessment.sailed_again import sail_again
from rlca.decision.settings import StackSettings
from rlca.evaluation import tables
from rlca.evaluation.runner import Case
from rlca.evaluation.scoring import score
from rlca.evaluation.summary import Summary


def write_comparison(
    summaries: Sequence[Summary],
    worst: Mapping[str, Mapping[Path, Case]],
    conditions: str,
    settings: Mapping[str, StackSettings],
    seed: int,
    path: Path,
) -> None:
    """`worst` has, for each policy, its worst cases by where to write their reports, below `path`'s folder."""
    for policy, cases in worst.items():
        for page_file, case in cases.items():
            _write_case(case, page_file, settings[policy], seed)
    suites: dict[str, list[Summary]] = {}
    for summary in summaries:
        suites.setdefault(summary.suite, []).append(summary)
    links = {
        policy: [(quote(page.relative_to(path.parent).as_posix()), case.run) for page, case in cases.items()]
        for policy, cases in worst.items()
    }
    # The total over all suites comes last from `summarise`, and belongs on top.
    names = [*list(suites)[-1:], *list(suites)[:-1]]
    page = pages.render(
        "comparison.html",
        policies=[summary.policy for summary in suites[names[0]]],
        suites=[_suite(name, suites[name]) for name in names],
        worst=links,
        conditions=conditions,
    )
    path.write_text(page, encoding="utf-8", errors="replace")


def _write_case(case: Case, path: Path, settings: StackSettings, seed: int) -> None:
    book, voyage = sail_again(case.scenario, settings, seed)
    if voyage.track.shape == case.voyage.track.shape and np.allclose(voyage.track, case.voyage.track, atol=0.1):
        book.verdict = case.verdict
    else:
        book.title += ", which went otherwise when it was sailed again"
        book.verdict = score(case.scenario, voyage, settings.safe_distance_m, settings.vessel.length_m)
    book.facts = {"Policy": case.run.policy, "Guard": f"{case.run.interventions} of {case.run.decisions} decisions"}
    write_report(book, path)


def _suite(name: str, summaries: list[Summary]) -> dict[str, Any]:
    columns = [tables.figures(summary) for summary in summaries]
    rows = {label: [column[label] for column in columns] for label in columns[0]}
    return {
        "name": name,
        "summaries": summaries,
        "rows": {label: [cell.partition(" (") for cell in row] for label, row in rows.items() if set(row) != {"-"}},
    }
