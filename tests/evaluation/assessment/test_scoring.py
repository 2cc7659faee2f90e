import json
import math
import random
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest

from rlca.evaluation.duties import (
    CROSSING,
    EARLY_ACTION,
    HEAD_ON,
    HOLD,
    NO_PORT_TURN,
    SAFE_SPEED,
    TOO_EARLY,
    TURN_IN_FOG,
)
from rlca.evaluation.reading import STRICT, USUAL
from rlca.evaluation.scoring import score
from rlca.evaluation.track_file import write_track
from rlca.simulation.generate import generate
from rlca.simulation.plane import compass, place, towards
from rlca.simulation.scenario import Scenario
from rlca.simulation.scenarios import load_scenario, save_scenario
from rlca.state import Role


def sail(scenario, *alterations):
    """A simple boat that follows her route but for each (from_s, until_s, degrees to starboard, share of speed)."""
    own, route = scenario.own, [complex(corner.east_m, corner.north_m) for corner in scenario.route]
    drift = towards(scenario.current.towards_deg, scenario.current.speed_mps) if scenario.current else 0
    here, heading, speed, rudder, rows = complex(own.east_m, own.north_m), own.heading_deg, own.speed_mps, 0.0, []
    for time_s in range(int(scenario.time_limit_s) + 1):
        rows.append((time_s, here.real, here.imag, heading % 360, speed, rudder))
        if abs(route[0] - here) <= 30:
            route.pop(0)
            if not route:
                break
        turn, share = next(((t, s) for start, end, t, s in alterations if start <= time_s < end), (0, 1))
        bearing = compass(route[0] - here)
        crab = math.degrees(math.asin(max(-0.8, min(0.8, (drift / towards(bearing)).imag / speed))))
        error = (bearing + crab + turn - heading + 180) % 360 - 180
        rudder += max(-10, min(10, max(-20, min(20, 0.5 * error)) - rudder))
        turned, gained = 0.7 * rudder, (share * own.speed_mps - speed) / 8
        here += towards(heading + turned / 2, speed + gained / 2) + drift
        heading, speed = heading + turned, speed + gained
    return SimpleNamespace(track=np.array(rows), peers={})


def with_target(name, **changes):
    scenario = load_scenario(name)
    return scenario.model_copy(update={"targets": [scenario.targets[0].model_copy(update=changes)]})


@pytest.mark.parametrize(
    ("name", "alteration", "faults"),
    [
        ("head_on", (40, 100, 30, 1), set()),
        ("head_on", (0, 0, 0, 1), {"too_close", EARLY_ACTION, HEAD_ON}),
        ("head_on", (40, 100, -30, 1), {HEAD_ON}),
        ("head_on", (110, 145, 30, 1), {EARLY_ACTION}),
        ("head_on", (20, 140, 10, 1), {EARLY_ACTION}),
        ("crossing_give_way", (40, 110, 35, 1), set()),
        ("crossing_give_way", (40, 90, 0, 0.5), set()),
        ("crossing_give_way", (40, 140, -45, 1), {CROSSING}),
        ("crossing_stand_on", (105, 150, 0, 0.2), set()),
        ("crossing_stand_on", (40, 90, 0, 0.5), {HOLD}),
        ("crossing_stand_on", (102, 150, -50, 1), {NO_PORT_TURN}),
        ("overtaking", (30, 70, -30, 1), set()),
        ("overtaken", (105, 140, 40, 1), set()),
        ("overtaken", (20, 60, 40, 1), {HOLD}),
        ("overtaking", (0, 999, 0, 0.3), {"not_arrived"}),
    ],
)
def test_each_duty_is_judged(name, alteration, faults):
    scenario = load_scenario(name)
    verdict = score(scenario, sail(scenario, alteration))
    assert set(verdict.faults) == faults
    assert verdict.targets[0].role is Role[name.upper()]


def test_measures_of_a_straight_run():
    scenario = with_target("head_on", east_m=45.0)
    verdict = score(scenario, sail(scenario))
    (target,) = verdict.targets
    assert verdict.clean
    assert (target.role, target.duties) == (Role.NONE, {})
    assert (target.closest_m, target.closest_s, target.north_m) == pytest.approx((45, 1600 / 11.2, 800), abs=0.5)
    assert (verdict.margin, verdict.time_ratio, verdict.distance_ratio) == pytest.approx((1.5, 1, 1), abs=0.005)
    assert verdict.rudder_deg_per_min == pytest.approx(0, abs=1e-9)
    assert "too_close" in score(scenario, sail(scenario), safe_distance_m=50).faults


@pytest.mark.parametrize("status", ["sailing", "fishing", "restricted"])
def test_a_privileged_vessel_to_port_must_be_given_way_to(status):
    scenario = with_target("crossing_stand_on", status=status)
    assert score(scenario, sail(scenario, (40, 90, 0, 0.5))).clean
    assert score(scenario, sail(scenario, (105, 150, 0, 0.2))).faults == (EARLY_ACTION,)


@pytest.mark.parametrize(("span_s", "closest_m"), [((0, 300), 0), ((0, 100), 240), ((400, 500), math.inf)])
def test_a_timed_track_counts_only_within_its_span(span_s, closest_m):
    scenario = with_target("head_on", track=[(float(time_s), 0.0, 800.0) for time_s in span_s])
    assert score(scenario, sail(scenario)).targets[0].closest_m == pytest.approx(closest_m, abs=0.6)


def test_skipping_a_waypoint_is_not_arriving():
    direct = load_scenario("head_on").model_dump(exclude={"targets"})
    dog_leg = Scenario(**direct | {"route": [{"east_m": 800, "north_m": 800}, *direct["route"]]})
    assert score(dog_leg, sail(dog_leg)).clean
    assert score(dog_leg, sail(Scenario(**direct))).faults == ("not_arrived",)


def test_steered_targets_are_judged_on_their_own_tracks():
    scenario = load_scenario("circle_swap")
    voyage = sail(scenario, (0, 150, 60, 1))
    for peer in scenario.targets:
        own = {"east_m": peer.east_m, "north_m": peer.north_m, "heading_deg": peer.course_deg, "speed_mps": 5.6}
        voyage.peers[peer.id] = sail(Scenario(own=own, route=peer.route)).track
    assert score(scenario, voyage).faults == ("peer_too_close",)
    voyage.peers[1] = voyage.peers[1][:50]
    assert "peer_not_arrived" in score(scenario, voyage).faults


def test_a_reading_sets_each_threshold():
    scenario = load_scenario("head_on")
    voyage = sail(scenario, (40, 100, 25, 1))
    assert score(scenario, voyage).clean
    assert score(scenario, voyage, reading=STRICT).faults == (EARLY_ACTION,)
    assert score(scenario, voyage, reading=STRICT._replace(apparent_turn_deg=22)).clean


def test_the_strict_reading_faults_an_action_for_a_ship_eight_miles_off():
    scenario = Scenario(**with_target("head_on", north_m=15_000.0).model_dump() | {"route": [place(12_000j)]})
    assert score(scenario, sail(scenario, (900, 1000, 40, 1)), reading=STRICT).clean
    assert score(scenario, sail(scenario, (60, 160, 40, 1)), reading=STRICT).faults == (TOO_EARLY,)


def second_leg(track):
    """East for 100 s and then north. Holding on, she is at (560, 1120) after about 295 s."""
    own = {"east_m": 0, "north_m": 0, "heading_deg": 90, "speed_mps": 5.6}
    return Scenario(own=own, route=[place(560), place(560 + 2200j)], targets=[{"id": 1, "track": track}])


MEETING = [(0, 560, 2600), (600, 560, -400)]
FROM_STARBOARD = [(0, 2045, 1120), (600, -955, 1120)]
FROM_PORT = [(0, -925, 1120), (600, 2075, 1120)]


@pytest.mark.parametrize(
    ("track", "alteration", "duties"),
    [
        (MEETING, (190, 250, 30, 1), {EARLY_ACTION: True, HEAD_ON: True}),
        (MEETING, (190, 250, -30, 1), {EARLY_ACTION: True, HEAD_ON: False}),
        (MEETING, (268, 300, 40, 1), {EARLY_ACTION: False, HEAD_ON: True}),
        (FROM_STARBOARD, (190, 260, 35, 1), {EARLY_ACTION: True, CROSSING: True}),
        (FROM_STARBOARD, (190, 290, -45, 1), {EARLY_ACTION: True, CROSSING: False}),
        (FROM_PORT, (260, 305, 0, 0.2), {HOLD: True, NO_PORT_TURN: True}),
        (FROM_PORT, (190, 240, 0, 0.5), {HOLD: False, NO_PORT_TURN: True}),
    ],
)
def test_a_duty_arises_on_a_later_leg(track, alteration, duties):
    scenario = second_leg(track)
    assert score(scenario, sail(scenario, alteration)).targets[0].duties == duties


@pytest.mark.parametrize(("turn_deg", "faults"), [(35, ()), (-35, (HEAD_ON,))])
def test_allowing_for_a_current_is_no_turn_to_port(turn_deg, faults):
    scenario = Scenario(**with_target("head_on").model_dump() | {"current": {"towards_deg": 90, "speed_mps": 0.5}})
    verdict = score(scenario, sail(scenario, (40, 100, turn_deg, 1)))
    assert (verdict.faults, verdict.targets[0].role) == (faults, Role.HEAD_ON)
    scenario = Scenario(**with_target("overtaken").model_dump() | {"current": {"towards_deg": 90, "speed_mps": 0.7}})
    assert score(scenario, sail(scenario)).targets[0].duties == {HOLD: True}


def test_a_craft_that_swerves_at_the_boat_brings_no_duty_and_the_verdict_says_so():
    scenario = second_leg([(0, 700, 2600), (267, 700, 1260), (327, 420, 980)])
    verdict = score(scenario, sail(scenario, (280, 300, -60, 1)))
    assert (verdict.duties, verdict.unjudged) == ([], 1)
    assert "sudden" in verdict.targets[0].unjudged


def test_a_duty_ends_when_the_target_turns_away():
    scenario = second_leg([(0, 560, 2600), (200, 560, 1600), (400, -440, 1600)])
    assert score(scenario, sail(scenario)).clean


def test_a_risk_that_the_boats_own_turn_makes_brings_no_duty():
    scenario = second_leg(MEETING)
    other = {"id": 2, "track": [(0, 800, 2500), (600, 800, -500)]}
    scenario = Scenario(**scenario.model_dump() | {"targets": [scenario.targets[0], other]})
    assert score(scenario, sail(scenario, (190, 250, 30, 1))).targets[1].duties == {}


@pytest.mark.parametrize("reading", [USUAL, STRICT], ids=["usual", "strict"])
def test_verdicts_agree_with_the_referee_on_erratic_runs(shared, tmp_path, reading):
    rng, ours = random.Random(1), {}
    counts = {"mixed": 110, "convergent": 40, "ships": 20, "turning": 5, "passage": 5}
    for scenario in (drawn for kind, count in counts.items() for drawn in generate(kind, count, seed=5)):
        starts_s = sorted(rng.uniform(0, 0.7) * scenario.direct_time_s for _ in range(2))
        alterations = [
            (start_s, start_s + rng.uniform(0.05, 0.4) * scenario.direct_time_s, rng.gauss(15, 30), share)
            for start_s, share in zip(starts_s, rng.choices((1, 1, 1, 0.85, 0.4), k=2), strict=True)
        ]
        voyage = sail(scenario, *alterations, *[(starts_s[1], 1e9, 0, 0.1)] * (rng.random() < 0.05))
        save_scenario(scenario, tmp_path / f"{scenario.name}.yaml")
        write_track(voyage.track, tmp_path / f"{scenario.name}.csv")
        ours[scenario.name] = score(scenario, voyage, reading=reading)

    command = [sys.executable, "-B", shared / "referee/referee.py", tmp_path, tmp_path, "--json"]
    command += ["--strict"] * (reading is STRICT)
    theirs, _ = json.JSONDecoder().raw_decode(subprocess.run(command, capture_output=True, text=True).stdout)

    every_fault = {"too_close", "not_arrived", EARLY_ACTION, HEAD_ON, CROSSING, HOLD, NO_PORT_TURN}
    assert {fault for verdict in ours.values() for fault in verdict.faults} >= every_fault
    for name, verdict in ours.items():
        expected = theirs[name]
        if name.startswith(("turning", "passage")) and not expected["duties"]:  # The referee judges none on these.
            assert set(verdict.faults) >= set(expected["faults"]), name
        else:
            assert (set(verdict.faults), len(verdict.duties)) == (set(expected["faults"]), expected["duties"]), name
        assert min(verdict.margin, 99) == pytest.approx(expected["margin"], abs=1e-3)
        assert verdict.time_ratio == pytest.approx(expected["time_ratio"])
        assert verdict.rudder_deg_per_min == pytest.approx(expected["rudder_deg_per_min"], abs=0.01)


@pytest.mark.parametrize(
    ("name", "turn_deg", "faults"),
    [
        ("head_on", 35, ()),
        ("head_on", -35, (TURN_IN_FOG,)),
        ("crossing_stand_on", 60, ()),
        ("crossing_stand_on", -50, (TURN_IN_FOG,)),
    ],
)
def test_in_fog_nobody_stands_on_and_no_turn_is_to_port(name, turn_deg, faults):
    scenario = load_scenario(name).model_copy(update={"visibility": "restricted"})
    voyage = sail(scenario, (30, 110, turn_deg, 1))
    verdict = score(scenario, voyage)
    assert (verdict.faults, verdict.targets[0].role) == (faults, Role.UNSEEN_AHEAD)
    assert score(scenario, voyage, throttle=True).faults == (*faults, SAFE_SPEED)
    assert score(scenario, sail(scenario, (0, 999, 0, 2 / 3)), throttle=True).general_duties == {SAFE_SPEED: True}


@pytest.mark.parametrize(("turn_deg", "held"), [(-40, True), (40, False)])
def test_in_fog_no_turn_is_towards_a_vessel_abaft_the_beam(turn_deg, held):
    scenario = second_leg([(0, 1445, -1535), (600, -355, 3865)]).model_copy(update={"visibility": "restricted"})
    assert score(scenario, sail(scenario, (190, 250, turn_deg, 1))).targets[0].duties[TURN_IN_FOG] is held


@pytest.mark.parametrize(("end_s", "faults"), [(30, set()), (125, {EARLY_ACTION})])
def test_a_run_that_is_stopped_early_is_faulted_only_for_what_was_already_due(end_s, faults):
    scenario = with_target("head_on", east_m=5.0)
    stopped = SimpleNamespace(track=sail(scenario).track[:end_s], peers={})
    assert set(score(scenario, stopped).faults) == {"not_arrived", *faults}
