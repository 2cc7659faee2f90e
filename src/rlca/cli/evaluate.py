"""`rlca eval`: sail suites of scenarios under one or more policies, and score them."""

import argparse
import shutil
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from rlca import defaults
from rlca.cli import options
from rlca.errors import InputError

if TYPE_CHECKING:
    from rlca.decision.policies.policy import Policy
    from rlca.evaluation.runner import Case
    from rlca.evaluation.sources import Suite
    from rlca.vessel.description import Vessel

_LISTED_FAULTS = 5


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "sources",
        nargs="+",
        metavar="PATH",
        help="a scenario file or name, a folder, a built-in suite (classic, imazu, imazu_ships, clock), or KIND:COUNT "
        "random scenarios (mixed, turning, helmsmen, weekend, regatta, close_quarters, ships, convergent, passage, "
        "harbour, anchorage, shore, coast, survey, station, swap), such as mixed:1000",
    )
    options.add_sailing_arguments(parser, several_policies=True)
    parser.add_argument("--strict", action="store_true", help="judge by the strict reading of the rules")
    output = parser.add_argument_group("output")
    output.add_argument(
        "--out",
        type=Path,
        metavar="DIR",
        help="write report.html, summary.json, runs.csv and the worst cases here; an interrupted run resumes from it",
    )
    output.add_argument(
        "--worst",
        type=options.within(int, 0, 999),
        default=10,
        metavar="N",
        help="how many of each policy's worst cases go to --out (default: %(default)s)",
    )
    output.add_argument("--tracks", type=Path, metavar="DIR", help="write each track as DIR/[POLICY/]STEM.csv")
    output.add_argument("--save-scenarios", type=Path, metavar="DIR", help="write each scenario as DIR/STEM.yaml")
    output.add_argument("--json", action="store_true", help="print the summary as JSON")
    options.add_parallel_arguments(parser)


def run(args: argparse.Namespace) -> None:
    from rich.console import Console
    from rich.progress import Progress

    from rlca.decision.policies.policy import load_policy
    from rlca.evaluation import tables
    from rlca.evaluation.reading import STRICT, USUAL
    from rlca.evaluation.runner import evaluate
    from rlca.evaluation.sources import open_suites
    from rlca.evaluation.summary import summarise
    from rlca.vessel.description import load_vessel
    from rlca.wording import printable

    vessel = load_vessel(args.vessel)
    policies = {label: load_policy(source) for label, source in _labelled(args.policy or [defaults.POLICY]).items()}
    suites = open_suites(args.sources, args.seed)
    _warn_of_untrained_boats(policies, vessel, suites)
    store = args.out / ".unfinished" if args.out else None
    with Progress(console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as progress:
        bar = progress.add_task("Sailing", total=len(policies) * sum(len(suite.scenarios) for suite in suites))
        results = evaluate(
            suites,
            policies,
            vessel,
            sea=args.sea,
            mission=options.mission_keywords(args),
            reading=STRICT if args.strict else USUAL,
            worst=args.worst if args.out else 0,
            tracks=args.tracks,
            scenarios=args.save_scenarios,
            workers=args.workers,
            cluster=args.cluster,
            store=store,
            on_progress=lambda runs: progress.advance(bar, runs),
            **options.sailing_keywords(args),
        )

    summaries = summarise(results.runs)
    settings = {"sources": args.sources, "vessel": vessel.model_dump(mode="json"), **options.sailing_keywords(args)}
    conduct = settings["conduct"] = settings["conduct"].model_dump(exclude_defaults=True)
    settings |= {"sea": args.sea} if args.sea else {}
    settings |= options.mission_keywords(args)
    notes = [tables.conditions(vessel, args.sensors, args.guard, args.throttle, args.safe_distance, args.sea)]
    if conduct:
        notes[0] += f" Sailed with {', '.join(f'{name} {value}' for name, value in conduct.items())}."
    for failure in results.failures.values():
        print(f"rlca: {printable(failure)}", file=sys.stderr)
    settings["reading"] = "strict" if args.strict else "usual"
    notes[0] += f" Duties are judged by the {settings['reading']} reading."
    if store:
        from rlca.assessment.comparison import write_comparison
        from rlca.decision.settings import StackSettings

        (args.out / "summary.json").write_text(tables.as_json(summaries, settings) + "\n", encoding="utf-8")
        tables.write_runs(results.runs, args.out / "runs.csv")
        saved = {label: _save_cases(cases, args.out / "worst" / label) for label, cases in results.worst.items()}
        sailing = {name: value for name, value in options.sailing_keywords(args).items() if name != "seed"}
        stacks = {label: StackSettings(vessel, policy, **sailing) for label, policy in policies.items()}
        write_comparison(summaries, saved, notes[0], stacks, args.seed, args.out / "report.html")
        shutil.rmtree(store)
    if args.json:
        print(tables.as_json(summaries, settings))
        return
    sections = [tables.side_by_side(summaries), tables.worst_faults(results.runs, _LISTED_FAULTS)]
    if args.out:
        notes.append(f"Results are in {args.out}: open {args.out / 'report.html'}")
    print("\n\n".join(filter(None, [*sections, "\n".join(notes)])))


def _warn_of_untrained_boats(policies: "dict[str, Policy]", vessel: "Vessel", suites: "list[Suite]") -> None:
    """Only the boat refuses such a model: finding out how it fares is one use of an evaluation."""
    listed = [suite.scenarios for suite in suites if isinstance(suite.scenarios, list)]
    speeds_mps = {vessel.reference_speed_mps, *(each.own.speed_mps for scenarios in listed for each in scenarios)}
    for label, policy in policies.items():
        try:
            if policy.card:
                policy.card.check_covers(vessel, max(speeds_mps))
                policy.card.check_covers(vessel, min(speeds_mps))
        except InputError as error:
            print(f"rlca: warning: {label}: {error}, so the boat would refuse it", file=sys.stderr)


def _labelled(given: list[str]) -> dict[str, str]:
    """Each policy under the shortest end of its path that tells it from the others."""
    from rlca.decision.policies.planner_file import split_name

    def is_file(source: str) -> bool:
        path, planner = split_name(source) or (Path(source), "")
        return path.is_file() and "," not in planner

    def names(source: str) -> list[str]:
        path, planner = split_name(source) or (Path(source), "")
        return [*(path.resolve().parts[1:-1] if path.is_file() else ()), path.stem, *filter(None, [planner])]

    sources = list(dict.fromkeys(part for text in given for part in ([text] if is_file(text) else text.split(","))))
    for depth in (1, 2, 3):
        labels = ["_".join(names(source)[-depth:]) for source in sources]
        if len(set(labels)) == len(sources):
            return dict(zip(labels, sources, strict=True))
    return {f"{number}_{names(source)[-1]}": source for number, source in enumerate(sources, 1)}


def _save_cases(cases: "list[Case]", folder: Path) -> "dict[Path, Case]":
    """Each case as a scenario file and a track, numbered from the worst, in place of an earlier evaluation's.

    Returns the cases by the place for their reports.
    """
    from rlca.evaluation.track_file import write_track
    from rlca.simulation.scenarios import save_scenario

    for earlier in folder.glob("[0-9][0-9][0-9]_*.csv"):
        for suffix in (".yaml", ".html", ".csv"):
            earlier.with_suffix(suffix).unlink(missing_ok=True)
    pages = {folder / f"{place:03}_{case.scenario.name}.html": case for place, case in enumerate(cases, 1)}
    for page, case in pages.items():
        folder.mkdir(parents=True, exist_ok=True)
        save_scenario(case.scenario, page.with_suffix(".yaml"))
        write_track(case.voyage.track, page.with_suffix(".csv"))
    return pages
