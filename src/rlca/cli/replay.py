"""`rlca replay`: a recording through fusion, risk and decision, open loop."""

import argparse
import contextlib
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from rlca.assessment import wording
from rlca.assessment.logbook import Logbook
from rlca.assessment.passages import passages
from rlca.cli.options import within
from rlca.decision.policy import load_policy
from rlca.errors import InputError
from rlca.history.shadow import Shadow, Step, pictures
from rlca.risk.index import SAFE_DISTANCE_M
from rlca.sensing.fusion import Fusion, FusionSettings
from rlca.sensing.log import Log
from rlca.sensing.picture_file import picture_line
from rlca.units import NAUTICAL_MILE_M
from rlca.vessel.description import load_vessel

_MOST_LISTED = 100


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("log", type=Path, metavar="LOG", help="an NMEA log, plain or packed (.gz, .bz2, .xz)")
    parser.add_argument(
        "--own-mmsi",
        type=within(int, 0, 999_999_999),
        default=0,
        metavar="N",
        help="never a target; in a shore feed, the vessel to see from (default: the log's VDO)",
    )
    parser.add_argument("--picture", type=Path, metavar="FILE.jsonl", help="write the picture, a line for each second")
    parser.add_argument("--policy", default="default", help="default, paper, vo or an ONNX file")
    parser.add_argument("--vessel", default="lanxin", help="a vessel file, for the hull and the instruments' offsets")
    parser.add_argument(
        "--safe-distance", type=within(float, 1, 5000), default=SAFE_DISTANCE_M, metavar="METRES", help="as in rlca sim"
    )


def run(args: argparse.Namespace) -> None:
    if args.picture and args.picture.exists() and args.picture.samefile(args.log):
        raise InputError(f"{args.picture}: is the log itself, which the picture would overwrite")
    _replay_log(args)


def _replay_log(args: argparse.Namespace) -> None:
    log, vessel = Log(args.log), load_vessel(args.vessel)
    if not log.has_sentences:
        raise InputError(f"{args.log}: no NMEA sentence with a right checksum at its start")
    offsets = vessel.model_dump(include=set(FusionSettings.model_fields))
    fusion = Fusion(FusionSettings(own_mmsi=args.own_mmsi, **offsets))
    shadow = Shadow(load_policy(args.policy), vessel, args.safe_distance)
    book = Logbook(args.log.name, utc=True, advisory=True, facts={"Policy": args.policy}, own_length_m=vessel.length_m)
    end_s = follow(map(shadow.step, pictures(log, fusion)), book, args.picture, timed=log.timed)
    health = fusion.health(end_s)
    print_encounters(book, fusion.aid_mmsis())
    if not log.timed:
        print("The log has no times, so all of it is taken as one moment.")
    if health.fixes:
        for problem in health.problems():
            print(f"At the end, {problem}.")
    for reason, count in (Counter(health.skipped) + log.skipped).most_common():
        print(f"Skipped {count:,}: {reason}")


def follow(steps: Iterable[Step], book: Logbook, picture_file: Path | None, *, timed: bool = True) -> float:
    """Enter each step in the logbook and in the picture file. Returns the time of the last."""
    time_s = 0.0
    if picture_file:
        picture_file.parent.mkdir(parents=True, exist_ok=True)
    with picture_file.open("wb") if picture_file else contextlib.nullcontext() as file:
        for picture, encounters, decision in steps:
            time_s, own = picture.time_s, None if encounters is None else picture.own
            book.add(own, picture.tracks, encounters, decision, picture.identities, time_s=time_s)
            if file:
                file.write(picture_line(picture, encounters, timed=timed))
    return time_s


def print_encounters(book: Logbook, aid_mmsis: Iterable[int] = ()) -> None:
    """Count the targets, and list those that drew a decision or passed within a mile, closest first."""
    entries, known = book.entries(), book.identities.values()
    mmsis = {identity.mmsi for identity in known if identity.mmsi}
    aids = len(mmsis.intersection(aid_mmsis))
    plots = sum(identity.mmsi is None for identity in known)
    counts = (len(mmsis) - aids, "AIS vessels"), (aids, "aids to navigation"), (plots, "radar targets")
    targets = ", ".join(f"{count:,} {what}" for count, what in counts if count) or "no targets"
    print(f"{wording.printable(book.title)}: {wording.duration(entries['elapsed_s'][-1])}, {targets}.")
    judged = [each for each in passages(book) if each.grade != "unknown"]
    met = [each for each in judged if each.advice or each.closest_m < NAUTICAL_MILE_M]
    if not met:
        print("No encounters." if judged or not known else "No own ship, so no encounters. --own-mmsi N picks one.")
        return
    table = [("Target", "MMSI", "At", "Closest", "Role", "RLCA would have ordered")]
    for each in sorted(met, key=lambda each: each.closest_m)[:_MOST_LISTED]:
        at, closest = wording.clock(each.closest_s, book.utc), wording.distance(each.closest_m)
        table.append(
            (each.label, str(each.mmsi or "–"), at, closest, wording.role_words(each.role), each.advice or "–")
        )
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for row in table:
        print("  ".join(map("{:{}{}}".format, row, "<<>><<", widths)).rstrip())
    if len(met) > _MOST_LISTED:
        print(f"and {len(met) - _MOST_LISTED:,} more, farther off")
