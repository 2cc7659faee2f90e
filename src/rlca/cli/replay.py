"""`rlca replay`: a recording through fusion, risk and decision, open loop."""

import argparse
import contextlib
import itertools
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from rlca import defaults, wording
from rlca.assessment.logbook import Logbook
from rlca.assessment.passages import Passage, passages
from rlca.assessment.verdicts import print_outcome
from rlca.cli.options import add_conduct_arguments, within
from rlca.colregs.conduct import Conduct
from rlca.decision.policies.policy import load_policy
from rlca.decision.settings import StackSettings
from rlca.errors import InputError
from rlca.history.shadow import Shadow, pictures
from rlca.outputs import output_folder
from rlca.pipeline import Cycle, Pipeline
from rlca.recording.bag_reader import is_bag
from rlca.recording.recorded_run import RecordedRun
from rlca.recording.replay import replay, settings_of, usual_settings
from rlca.recording.review import Review
from rlca.sensing.fusion import Fusion, FusionSettings, Picture
from rlca.sensing.nmea.log import Log
from rlca.sensing.tracking.beacons import BEACONS
from rlca.units import NAUTICAL_MILE_M
from rlca.vessel.description import load_vessel

_MOST_LISTED = 100
_BATCH = 64


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("log", type=Path, metavar="LOG", help="a bag or an NMEA log, plain or packed")
    parser.add_argument(
        "--own-mmsi",
        type=within(int, 0, 999_999_999),
        default=0,
        metavar="N",
        help="never a target; in a shore feed, the vessel to see from (default: the log's VDO)",
    )
    parser.add_argument("--picture", type=Path, metavar="FILE.jsonl", help="write the picture, a line for each second")
    parser.add_argument("--out", metavar="DIR", help="write report.html here")
    parser.add_argument("--png", type=Path, metavar="FILE", help="draw the run, or the what-if, as a picture")
    changes = parser.add_argument_group("what to replay with (default: what a bag recorded; for a log, as in rlca sim)")
    changes.add_argument("--policy", help="default, paper, vo, hold, an ONNX file or FILE.py:Class")
    changes.add_argument("--vessel", help="a vessel file, for the hull; with a log, also for the instruments' offsets")
    changes.add_argument("--safe-distance", type=within(float, 1, 5000), metavar="METRES", help="from a small craft")
    add_conduct_arguments(parser)
    questions = parser.add_argument_group("questions")
    questions.add_argument("--check", action="store_true", help="exit with 1 if a bag is damaged or decides otherwise")
    questions.add_argument(
        "--what-if",
        nargs="?",
        const="",
        metavar="TARGET",
        help="cut out the encounter with this name or MMSI (default: the closest) and sail it closed loop",
    )


def run(args: argparse.Namespace) -> None:
    if args.picture and args.picture.exists() and args.picture.samefile(args.log):
        raise InputError(f"{args.picture}: is the log itself, which the picture would overwrite")
    if args.picture and args.picture.exists() and is_bag(args.picture):
        raise InputError(f"{args.picture}: is part of a bag, which the picture would overwrite")
    agrees = True
    if is_bag(args.log):
        book, settings, agrees = _replay_bag(args)
    elif args.check:
        raise InputError(f"{args.log}: --check needs a bag, since a log holds no decisions")
    else:
        book, settings = _replay_log(args)
    out = output_folder(args.out, args.log.name)
    if args.out:
        from rlca.assessment.report import write_report

        print(f"Report: {write_report(book, out / 'report.html')}")
    if args.what_if is not None:
        from rlca.recording.what_if import sail_again

        book = sail_again(book, args.what_if, settings, out / "what_if")
    if args.png:
        from rlca.assessment.figure import write_figure

        print(f"Picture: {write_figure(book, args.png)}")
    if args.check and not agrees:
        raise SystemExit(1)


def _changes(args: argparse.Namespace) -> dict[str, Any]:
    """The parts of the settings that were asked for."""
    policy, vessel = args.policy and load_policy(args.policy), args.vessel and load_vessel(args.vessel)
    changes = {"policy": policy, "vessel": vessel, "safe_distance_m": args.safe_distance}
    changes |= {name: getattr(args, name) for name in Conduct.model_fields}
    return {name: value for name, value in changes.items() if value not in (None, "")}


def _replay_bag(args: argparse.Namespace) -> tuple[Logbook, StackSettings, bool]:
    """Also returns whether the bag was whole and had decisions to compare, and all agreed."""
    recorded, changes = RecordedRun(args.log), _changes(args)
    if not args.policy and (notice := recorded.planner_notice()):
        if args.check:
            raise InputError(f"{args.log}: {notice}")
        recorded.warnings.append(f"{notice}. Today's decisions are those of {defaults.POLICY}")
    review = Review(recorded)
    follow(itertools.starmap(review.take, replay(recorded, changes, args.own_mmsi)), review.book, args.picture)
    findings = review.finish()
    print_encounters(review.book)
    print("\n".join(findings))
    agrees = bool(review.regression.compared) and not review.regression.differences and not recorded.damage
    return review.book, settings_of(recorded, recorded.setups.get("decision", [None])[-1], changes), agrees


def _replay_log(args: argparse.Namespace) -> tuple[Logbook, StackSettings]:
    log, settings = Log(args.log), usual_settings(_changes(args))
    if not log.has_sentences:
        raise InputError(f"{args.log}: no NMEA sentence with a right checksum at its start")
    pipeline = Pipeline(settings, sensing=FusionSettings.aboard(settings.vessel, own_mmsi=args.own_mmsi))
    fusion, shadow = pipeline.fusion, Shadow(pipeline)
    facts = {"Policy": settings.policy.name}
    book = Logbook(args.log.name, utc=True, advisory=True, facts=facts, own_length_m=settings.vessel.length_m)
    made = itertools.chain.from_iterable(_batches(_noting_faults(pictures(log, fusion), fusion, book)))
    end_s = follow(map(shadow.step, made), book, args.picture, timed=log.timed)
    health = fusion.health(end_s)
    book.unmeasured = [] if health.rudders else ["rudder_rad"]
    print_encounters(book, fusion.aid_mmsis())
    if not log.timed:
        print("The log has no times, so all of it is taken as one moment.")
    if health.fixes:
        for problem in health.problems():
            print(f"At the end, {problem}.")
    for reason, count in (Counter(health.skipped) + log.skipped).most_common():
        print(f"Skipped {count:,}: {reason}")
    return book, settings


def _noting_faults(made: Iterable[Picture], fusion: Fusion, book: Logbook) -> Iterator[Picture]:
    """Put each problem of our own instruments on the timeline as it begins."""
    known: set[str] = set()
    for picture in made:
        if picture.own is not None:
            problems = replace(fusion.health(picture.time_s), lost_ids=()).problems()
            kinds = {re.sub(r"\d+", "", problem): problem for problem in problems}
            for kind in kinds.keys() - known:
                book.note(picture.time_s, kinds[kind], "fault")
            known = set(kinds)
        yield picture


def _batches(items: Iterable[Any]) -> Iterator[list[Any]]:
    """A stage that does many seconds' work at a stretch keeps its code in the processor's cache."""
    rest = iter(items)
    return iter(lambda: list(itertools.islice(rest, _BATCH)), [])


def follow(steps: Iterable[Cycle], book: Logbook, picture_file: Path | None, *, timed: bool = True) -> float:
    """Enter each step in the logbook and in the picture file. Returns the time of the last."""
    time_s, calling = 0.0, set[str]()
    if picture_file:
        picture_file.parent.mkdir(parents=True, exist_ok=True)
    with picture_file.open("w", encoding="utf-8") if picture_file else contextlib.nullcontext() as file:
        for batch in _batches(steps):
            for picture, encounters, decision in batch:
                time_s, own = picture.time_s, None if encounters is None else picture.own
                book.add(own, picture.tracks, encounters, decision, picture.identities, time_s=time_s)
                for alarm in sorted(set(picture.distress) - calling):
                    book.note(time_s, f"ALARM: {alarm}", "fault")
                    print(f"ALARM at {wording.clock(time_s, book.utc)}: {alarm}")
                calling = set(picture.distress)
            if file:
                from rlca.sensing.picture_file import picture_lines

                file.writelines(picture_lines([(step[0], step[1]) for step in batch], timed=timed))
    return time_s


def print_encounters(book: Logbook, aid_mmsis: Iterable[int] = ()) -> None:
    """Count the targets, and list those that drew a decision or passed within a mile, closest first."""
    entries, known = book.entries(), book.identities.values()
    mmsis = {identity.mmsi for identity in known if identity.mmsi is not None}
    aids = len(mmsis.intersection(aid_mmsis))
    plots = sum(identity.mmsi is None for identity in known)
    beacons = sum(mmsi // 1_000_000 in BEACONS for mmsi in mmsis)
    others = (aids, "navigation aid"), (beacons, "distress beacon"), (plots, "radar target")
    counts = (len(mmsis) - aids - beacons, "AIS vessel"), *others
    targets = ", ".join(wording.count(count, what) for count, what in counts if count) or "no targets"
    print(f"{wording.printable(book.title)}: {wording.duration(entries['elapsed_s'][-1])}, {targets}.")
    ranked = passages(book)
    judged = [each for each in ranked if each.is_measured]
    met = [each for each in judged if each.advice or each.closest_m < NAUTICAL_MILE_M or each.grade == "warning"]
    if not met:
        print("No encounters." if judged or not known else "No own ship, so no encounters. --own-mmsi N picks one.")
    else:
        _print_table(book, met)
    if judged or book.owed is not None:
        print_outcome(book, ranked)


def _print_table(book: Logbook, met: list[Passage]) -> None:
    ordered = "RLCA would have ordered" if book.advisory else "Ordered"
    table = [("Target", "MMSI", "At", "Closest", "Our role", "Verdict", ordered)]
    for each in met[:_MOST_LISTED]:
        at, closest = wording.clock(each.closest_s, book.utc), wording.distance(each.closest_m)
        table.append(
            (each.label, str(each.mmsi or "–"), at, closest, each.role_words, each.verdict, each.advice or "–")
        )
    print(wording.table(table, "<<>><<<"))
    if len(met) > _MOST_LISTED:
        print(f"and {len(met) - _MOST_LISTED:,} more, farther off")
