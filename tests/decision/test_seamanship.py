"""One bold alteration at the right time, at the boat's own speed and distance."""

import itertools
import json
import math

import numpy as np
import pytest

from rlca.colregs.conduct import Conduct
from rlca.decision.policies.policy import load_policy
from rlca.decision.settings import StackSettings
from rlca.evaluation.scoring import score
from rlca.simulation.fleet import sail
from rlca.simulation.scenario import Scenario
from rlca.simulation.scenarios import load_scenario
from rlca.simulation.waters import with_chart
from rlca.units import NAUTICAL_MILE_M
from rlca.vessel.description import load_vessel

pytestmark = pytest.mark.parametrize("policy", ["default", "vo"])


def sailed(policy, target, north_m=3000, throttle=True, scenario=None, **conduct):
    """Her track, with headings from −180° to 180°, and the target's range at each second."""
    own = {"east_m": 0, "north_m": 0, "heading_deg": 0, "speed_mps": 2.5}
    fields = {"own": own, "route": [{"east_m": 0, "north_m": north_m}], "targets": [{"id": 1, **target}]}
    vessel = load_vessel("lanxin")
    settings = StackSettings(vessel, load_policy(policy), True, throttle, "ideal", 50, Conduct(**conduct))
    track = sail([Scenario.model_validate(fields | (scenario or {}))], settings)[0].track
    track[:, 3] = (track[:, 3] + 180) % 360 - 180
    if "track" in target:
        times_s, east_m, north_m = np.transpose(target["track"])
        place = np.interp(track[:, 0], times_s, east_m + 1j * north_m)
    else:
        velocity = target["speed_mps"] * np.exp(1j * math.radians(90 - target["course_deg"]))
        place = target["east_m"] + 1j * target["north_m"] + velocity * track[:, 0]
    return track, np.abs(place - track[:, 1] - 1j * track[:, 2])


def acting(track):
    return (np.abs(track[:, 3]) > 10) | (track[:, 4] < 0.85 * track[:, 4].max())


def alterations(track, side):
    """How many times she turns more than 30° from her first course, to starboard (1) or to port (−1)."""
    return sum(is_off for is_off, _ in itertools.groupby(side * track[:, 3] > 30))


def ship(east_m, north_m, course_deg, speed_mps, length_m):
    return locals()


@pytest.mark.parametrize("throttle", [True, False])
def test_she_acts_for_a_tanker_within_five_miles_boldly_and_to_starboard(policy, throttle):
    track, ranges_m = sailed(policy, ship(0, 14_000, 180, 7, 200), 8000, throttle)
    assert 3 * NAUTICAL_MILE_M < ranges_m[acting(track).argmax()] < 5 * NAUTICAL_MILE_M
    assert alterations(track[: ranges_m.argmin()], 1) == 1
    assert track[:, 1].min() > -1
    assert ranges_m.min() > 425


def test_the_operator_sets_the_range_at_which_she_acts(policy):
    track, ranges_m = sailed(policy, ship(0, 9000, 180, 5, 40), 6000, action_range_m=1500)
    assert ranges_m[acting(track).argmax()] < 1.4 * 1500
    assert ranges_m.min() > 105


@pytest.mark.parametrize("times", [4, 9])
def test_she_stands_on_for_as_long_as_the_operator_says(policy, times):
    track, ranges_m = sailed(policy, ship(-2000, 1000, 90, 5, 10), stand_on_times=times)
    assert acting(track).argmax() >= 400 - times * 20
    assert track[: ranges_m.argmin(), 1].min() > -1
    assert ranges_m.min() > 50


def test_she_stands_on_for_a_large_ship_until_four_miles(policy):
    track, ranges_m = sailed(policy, ship(-9000, 2800, 90, 8, 300), 6000)
    assert ranges_m[acting(track).argmax()] < 4 * NAUTICAL_MILE_M
    assert ranges_m.min() > 625


@pytest.mark.parametrize("east_m", [155, 165, 180])
def test_she_does_not_turn_to_port_for_a_ship_that_is_nearly_head_on(policy, east_m):
    track, ranges_m = sailed(policy, ship(east_m, 3000, 180, 5, 60))
    assert track[:, 1].min() > -1
    assert ranges_m.min() > 145


@pytest.mark.parametrize(("east_m", "north_m"), [(-250, 930), (-270, 1100), (260, 1110), (310, 980)])
def test_she_waits_for_a_ferry_to_finish_her_turn_and_does_not_flip_sides(policy, east_m, north_m):
    points, course_deg = [(0, complex(east_m, north_m + 1470)), (210, complex(east_m, north_m))], 180
    for _ in range(6):
        course_deg += math.copysign(9, east_m)
        points.append((points[-1][0] + 2, points[-1][1] + 14 * np.exp(1j * math.radians(90 - course_deg))))
    points.append((2000, points[-1][1] + 7 * 1778 * np.exp(1j * math.radians(90 - course_deg))))
    track, ranges_m = sailed(policy, {"length_m": 50, "track": [(t, p.real, p.imag) for t, p in points]})
    headings_deg = track[: ranges_m.argmin(), 3]
    assert len([side for side, _ in itertools.groupby(np.sign(headings_deg[np.abs(headings_deg) > 25]))]) <= 1
    assert ranges_m.min() > 125


@pytest.mark.parametrize("throttle", [True, False])
def test_with_no_room_to_starboard_she_goes_to_port_once(policy, throttle, tmp_path):
    """The water ends 80 m to starboard, and the ship needs 145 m."""
    ring = [[-0.015, -0.01], [0.00072, -0.01], [0.00072, 0.03], [-0.015, 0.03], [-0.015, -0.01]]
    (tmp_path / "water.geojson").write_text(json.dumps({"type": "Polygon", "coordinates": [ring]}))
    water = {"origin": {"lat": 0, "lon": 0}, "area": str(tmp_path / "water.geojson")}
    track, ranges_m = sailed(policy, ship(0, 2400, 180, 6, 60), 1000, throttle, water)
    assert track[:, 1].max() < 3
    assert alterations(track[: ranges_m.argmin()], -1) == 1
    assert ranges_m.min() > 145


def test_she_gives_way_by_the_rules_to_a_launch_that_has_altered_once(policy):
    fixes = [(0, 900, 1000), (100, 900, 500), (400, -600, 800)]
    track, ranges_m = sailed(policy, {"length_m": 8, "track": fixes})
    assert acting(track).any()
    assert track[: ranges_m.argmin(), 1].min() > -1
    assert ranges_m.min() > 50


def test_she_does_not_turn_away_from_her_goal_for_a_ship_that_comes_long_after_she_arrives(policy):
    track, _ = sailed(policy, ship(-20, 1200, 180, 5, 7), 100)
    assert not acting(track).any()


def test_off_a_planned_way_she_holds_her_alteration_for_a_ferry_that_she_would_meet_two_bends_on(policy):
    vessel = load_vessel("lanxin")
    track = sail([with_chart(load_scenario("harbour"), vessel)], StackSettings(vessel, load_policy(policy)))[0].track
    spells_s = [len(list(spell)) for is_off, spell in itertools.groupby(track[:150, 3] % 360 > 180) if is_off]
    assert len(spells_s) == 1
    assert spells_s[0] > 45


def test_she_keeps_steerage_way_in_a_tide(policy):
    tide = {"current": {"towards_deg": 90, "speed_mps": 1.0}}
    track, ranges_m = sailed(policy, ship(2000, 900, 270, 5, 60), 2000, scenario=tide)
    assert track[:, 4].min() > 0.79
    assert track[:, 1].min() > -1.5  # Heading up for a speed that she does not yet have would take her to port.
    assert ranges_m.min() > 145


def test_slowing_and_gathering_way_across_a_tide_is_no_turn_to_port(policy):
    scenario = Scenario(
        own={"east_m": 0, "north_m": 0, "heading_deg": 334, "speed_mps": 2.5},
        route=[{"east_m": 0, "north_m": 2000}],
        current={"towards_deg": 90, "speed_mps": 1.1},
        targets=[{"id": 1, **ship(2100, 950, 270, 5, 50)}, {"id": 2, **ship(-2500, 1100, 90, 5, 50)}],
    )
    verdict = score(scenario, sail([scenario], StackSettings(load_vessel("lanxin"), load_policy(policy)))[0])
    assert verdict.duties
    assert verdict.faults == ()


@pytest.mark.parametrize(
    ("target", "side"),
    [(ship(-1200, 600, 90, 3, 10), 1), (ship(-500, -300, 27, 5, 10), 1), (ship(500, -300, 333, 5, 10), -1)],
)
def test_in_fog_she_slows_nobody_stands_on_and_she_turns_only_the_way_that_rule_19_allows(policy, target, side):
    track, ranges_m = sailed(policy, target, 1500, visibility="restricted")
    assert track[60:, 4].max() < 1.7
    assert (side * track[: ranges_m.argmin(), 1]).min() > -1
    assert ranges_m.min() > 50
