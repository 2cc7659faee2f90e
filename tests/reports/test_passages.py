import csv
import io
import math
from types import SimpleNamespace

import numpy as np
import pytest

from rlca import wording
from rlca.assessment.logbook import Logbook
from rlca.assessment.passages import outcome, passages, passages_csv, print_passages
from rlca.assessment.timeline import timeline
from rlca.state import ORDER, Role, blank

# Closing at 10 m/s from 605 m, she passes 20 m to port at 60.5 s: between two entries.
HEAD_ON = ("ALPHA", -20, 605, 0, -5)
FAR_ABEAM = ("BRAVO", 5000, 0, 0, 5)


def test_the_closest_point_is_found_between_entries(logbook_of):
    near, far = passages(logbook_of([FAR_ABEAM, HEAD_ON]))
    assert (near.label, near.role, near.side, near.verdict) == ("ALPHA", Role.HEAD_ON, "port", "too close")
    assert (near.closest_m, near.closest_s) == pytest.approx((20, 60.5))
    assert near.target_at_closest == pytest.approx((-20, 302.5))
    assert (far.role, far.side, far.verdict, far.closest_m) == (Role.NONE, "starboard", "clear", 5000)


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
    assert first.text.startswith("head-on: give way (CPA 20 m in 0")
    assert (fault.elapsed_s, fault.kind, fault.text) == (pytest.approx(30.2), "fault", "compass silent")
    assert closest.text == "closest point, 20 m to port: too close"


def test_time_keeps_rising_when_the_clock_jumps_back(pictures):
    book = Logbook("loop")
    for start_s in (100.0, 50.0):
        for own, tracks, encounters, _ in pictures([], 2, start_s):
            book.add(own, tracks, encounters)
    assert np.array_equal(book.entries()["elapsed_s"], range(6))
    assert [event.text for event in timeline(book, [])] == ["the clock jumps back by 00:52"]


def test_names_stay_text_in_csv_and_terminals(logbook_of, capsys):
    book = logbook_of([("=1+1", *HEAD_ON[1:]), ("\x1b[2J[red]", *FAR_ABEAM[1:])])
    rows = list(csv.DictReader(io.StringIO(passages_csv(passages(book)))))
    assert (rows[0]["target"], rows[0]["closest_m"]) == ("'=1+1", "20.0")
    print_passages(book)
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


def test_the_timeline_tells_alterations_and_sums_up_chatter(pictures):
    book = Logbook("orders")
    for own, tracks, encounters, identities in pictures([FAR_ABEAM], 100):
        second = int(own["time_s"])
        guarded = 60 <= second < 70 and second % 2 == 0
        # The reason's angle drifts each second while the order stands.
        yaw_rad, reason = (1.0, f"give way, {second}° to starboard") if second >= 30 else (1.57, "follow the route")
        decision = SimpleNamespace(
            order=blank(ORDER, yaw_rad=0.0 if guarded else yaw_rad, speed_mps=5.0),
            reason="guard: hard to starboard" if guarded else reason,
            **{"target_id": 1, "guarded": guarded, "waypoint": 0, "arrived": second == 100},
        )
        book.add(own, tracks, encounters, decision, identities)
    assert [(event.time_s, event.kind, event.text) for event in timeline(book, passages(book))] == [
        (0, "order", "follow the route"),
        (30, "order", "give way, 30° to starboard"),
        (60, "guard", "hard to starboard"),
        (61, "guard", "8 quick changes of order, 4 by the guard"),
        (69, "order", "give way, 69° to starboard"),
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
