import csv
import io
import math

import numpy as np
import pytest

from rlca import wording
from rlca.assessment.logbook import Logbook
from rlca.assessment.passages import passages
from rlca.assessment.timeline import timeline
from rlca.assessment.verdicts import duties_judged, outcome, print_verdicts, verdicts_csv
from rlca.state import Role

# Closing at 10 m/s from 605 m, she passes 20 m to port at 60.5 s: between two entries.
HEAD_ON = ("ALPHA", -20, 605, 0, -5)
FAR_ABEAM = ("BRAVO", 5000, 0, 0, 5)


def test_the_closest_point_is_found_between_entries(logbook_of):
    near, far = passages(logbook_of([FAR_ABEAM, HEAD_ON]))
    assert (near.label, near.role, near.side, near.verdict) == ("ALPHA", Role.HEAD_ON, "port", "too close")
    assert (near.closest_m, near.closest_s) == pytest.approx((20, 60.5))
    assert near.target_at_closest == pytest.approx((-20, 302.5))
    assert (far.role, far.side, far.verdict, far.closest_m) == (Role.NONE, "starboard", "clear", 5000)


def test_a_ship_still_closing_at_the_end_is_not_called_clear(logbook_of):
    book = logbook_of([HEAD_ON, ("WIDE", 300, 900, 0, -5)], seconds=30)
    ranked = passages(book)
    assert [each.verdict for each in ranked] == ["on a collision course when last seen", "still closing when last seen"]
    assert outcome(book, ranked) == ("1 target on a collision course when last seen", "warning")
    assert duties_judged(book, ranked).startswith("Duties were not judged")


def test_ships_with_one_name_are_told_apart(logbook_of):
    labels = [each.label for each in passages(logbook_of([HEAD_ON, ("ALPHA", *FAR_ABEAM[1:])]))]
    assert labels == ["ALPHA 211000001", "ALPHA 211000002"]


def test_far_targets_are_thinned_but_keep_their_ends(logbook_of):
    rows = logbook_of([FAR_ABEAM], seconds=35).sightings()
    assert rows["entry"].tolist() == [0, 10, 20, 30, 35]


def test_a_lost_targets_guessed_track_is_no_closest_point(pictures):
    book = Logbook("lost")
    for own, tracks, encounters, identities in pictures([HEAD_ON], 120):
        tracks["lost"] = own["time_s"] > 10
        book.add(own, tracks, encounters, None, identities)
    (passage,) = passages(book)
    assert passage.closest_m == pytest.approx(math.hypot(20, 505))
    assert [event.time_s for event in timeline(book, [passage]) if "lost" in event.text] == [11]


def test_a_shore_feed_has_targets_but_no_verdicts(pictures):
    book = Logbook("shore")
    for own, tracks, _, identities in pictures([HEAD_ON], 5):
        book.add(None, tracks, None, None, identities, time_s=own["time_s"])
    ranked = passages(book)
    assert [each.verdict for each in ranked] == ["not judged"]
    assert outcome(book, ranked) == ("no own ship to judge from", "unknown")


def test_the_timeline_tells_role_fault_and_closest_point_in_order(logbook_of):
    book = logbook_of([HEAD_ON])
    book.note(30.2, "compass silent", "fault")
    first, fault, closest = timeline(book, passages(book))
    assert first.text.startswith(" meets us head-on: we give way (CPA 20 m in 0")
    assert (fault.elapsed_s, fault.kind, fault.text) == (pytest.approx(30.2), "fault", "compass silent")
    assert closest.text == " is closest, 20 m to port: too close"


def test_time_keeps_rising_when_the_clock_jumps_back(pictures):
    book = Logbook("loop")
    for start_s in (100.0, 50.0):
        for own, tracks, encounters, _ in pictures([], 2, start_s):
            book.add(own, tracks, encounters)
    assert np.array_equal(book.entries()["elapsed_s"], range(6))
    assert [event.text for event in timeline(book, [])] == ["the clock jumps back by 00:52"]


def test_names_stay_text_in_csv_and_terminals(logbook_of, capsys):
    book = logbook_of([("=1+1", *HEAD_ON[1:]), ("\x1b[2J[red]", *FAR_ABEAM[1:])])
    rows = list(csv.DictReader(io.StringIO(verdicts_csv(book, passages(book)))))
    assert (rows[0]["Target"], rows[0]["closest_m"]) == ("'=1+1", "20.0")
    print_verdicts(book)
    printed = capsys.readouterr().out
    assert "\x1b" not in printed and "[red]" in printed
    assert printed.endswith("Result: 1 target inside the safe distance\n")


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ("8_16_early_and_apparent", "Rules 8 and 16 broken"),
        ("17c_no_port_turn", "Rule 17(c) broken"),
        ("too_close 15_astern 8_16_early", "too close, Rules 8, 15 and 16 broken"),
    ],
)
def test_faults_in_words(fault, words):
    assert wording.fault_words(*fault.split()) == words


def test_the_timeline_tells_alterations_and_sums_up_chatter(pictures, decision):
    book = Logbook("orders")
    for own, tracks, encounters, identities in pictures([FAR_ABEAM], 100):
        second = int(own["time_s"])
        guarded = 60 <= second < 70 and second % 2 == 0
        # The reason's angle drifts each second while the order stands.
        yaw_rad, reason = (1.0, f"give way, {second}° to starboard") if second >= 30 else (1.57, "follow the route")
        reason, yaw_rad = ("guard: hard to starboard", 0.0) if guarded else (reason, yaw_rad)
        book.add(own, tracks, encounters, decision(reason, 1, yaw_rad, guarded, second == 100), identities)
    events = timeline(book, passages(book))
    assert [(event.time_s, event.kind, event.lead + "X" * event.target_id + event.text) for event in events] == [
        (0, "passed", "X is closest, 2.70 NM to starboard: clear"),
        (0, "order", "for X: follow the route"),
        (30, "order", "give way to X: 30° to starboard (steer 033°)"),
        (60, "guard", "for X: hard to starboard"),
        (61, "guard", "8 quick changes of order, 4 by the guard"),
        (69, "order", "give way to X: 69° to starboard (steer 033°)"),
        (100, "route", "arrived at the last waypoint"),
    ]


def test_a_ship_that_is_heard_again_is_one_target_and_passes_unseen_in_between(pictures):
    book = Logbook("gap")
    for own, tracks, encounters, identities in pictures([HEAD_ON], 120):
        if not 30 < own["time_s"] < 80:
            key = tracks["id"][0] = 1 if own["time_s"] <= 30 else 2
            book.add(own, tracks, encounters, None, {key: identities[1]})
    (passage,) = passages(book)
    assert (passage.closest_s, passage.closest_m) == pytest.approx((80, math.hypot(20, 195)))
