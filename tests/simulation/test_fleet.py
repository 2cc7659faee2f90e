import numpy as np
import pytest
from stages import sail

from rlca.decision.policies.policy import load_policy
from rlca.evaluation.scoring import score
from rlca.simulation.generate import generate
from rlca.simulation.scenario import Scenario
from rlca.simulation.scenarios import load_scenario, load_suite
from rlca.vessel.description import load_vessel

LANXIN = load_vessel("lanxin")


def northwards(**more):
    own = {"east_m": 0, "north_m": 0, "heading_deg": 0, "speed_mps": 5}
    return Scenario.model_validate({"own": own, "route": [{"east_m": 0, "north_m": 1002}], **more})


def verdicts(scenarios, policy="default", vessel=LANXIN, **options):
    return list(map(score, scenarios, sail(scenarios, load_policy(policy), vessel, **options)))


def test_an_empty_sea_is_crossed_straight():
    (voyage,) = sail([northwards()], load_policy("default"), LANXIN)
    assert voyage.track[-1] == pytest.approx((195, 0, 975, 0, 5, 0), abs=1e-6)
    assert (voyage.decisions, voyage.interventions) == (195, 0)


def test_the_boat_crabs_into_a_current():
    (voyage,) = sail([northwards(current={"towards_deg": 90, "speed_mps": 1})], load_policy("default"), LANXIN)
    assert voyage.track[-1, 3] == pytest.approx(360 - np.degrees(np.arcsin(1 / 5)), abs=1)
    assert np.abs(voyage.track[:, 1]).max() < 5


def test_a_ship_is_avoided_only_while_she_is_there():
    gone = {"id": 1, "track": [[0, 0, 5000], [5, 0, 5000]]}
    appears = {"id": 2, "track": [[40, 0, 600], [400, 0, 600]]}
    scenario = northwards(targets=[gone, appears])
    (voyage,) = sail([scenario], load_policy("default"), LANXIN)
    assert np.abs(voyage.track[:41, 5]).max() < 1e-6
    assert score(scenario, voyage).clean
    assert verdicts([scenario], "hold")[0].faults == ("too_close",)


@pytest.mark.parametrize(("status", "holds_on"), [("power", True), ("sailing", False), ("fishing", False)])
def test_a_vessel_with_the_right_of_way_is_given_way_to_even_from_port(status, holds_on):
    ship = {"id": 1, "east_m": -480, "north_m": 600, "course_deg": 90, "speed_mps": 4, "status": status}
    scenario = northwards(targets=[ship])
    (voyage,) = sail([scenario], load_policy("default"), LANXIN)
    assert np.allclose(voyage.track[:60, 4:], (5, 0), atol=1e-3) == holds_on
    assert score(scenario, voyage).clean


def test_a_voyage_depends_on_the_seed_but_not_on_its_batch():
    scenarios, policy = generate("turning", 4, 5), load_policy("vo")
    together = sail(scenarios, policy, LANXIN, sensors="realistic", seed=3)[2].track
    assert np.array_equal(together, sail(scenarios[2:3], policy, LANXIN, sensors="realistic", seed=3)[0].track)
    assert not np.array_equal(together, sail(scenarios[2:3], policy, LANXIN, sensors="realistic", seed=4)[0].track)


@pytest.mark.parametrize("suite", ["imazu", "imazu_ships", "clock"])
def test_the_default_policy_is_clean_on_the_classic_suites(suite):
    assert [verdict.faults for verdict in verdicts(load_suite(suite)) if not verdict.clean] == []


@pytest.mark.parametrize("options", [{"guard": False}, {"throttle": False}, {"sensors": "realistic"}])
def test_the_default_policy_arrives_clear_in_mixed_traffic(options):
    assert all(verdict.arrived and verdict.margin >= 1 for verdict in verdicts(generate("mixed", 50, 11), **options))


@pytest.mark.parametrize("policy", ["default", "vo"])
@pytest.mark.parametrize("abeam_m", [-450, -400, -250, 250, 400, 450])
def test_a_waypoint_beside_a_large_ship_at_anchor_is_rounded(policy, abeam_m):
    route = [{"east_m": 0, "north_m": 1500}, {"east_m": 2 * abeam_m, "north_m": 2800}]
    tanker = {"id": 1, "east_m": abeam_m, "north_m": 1500, "length_m": 180}
    (verdict,) = verdicts([northwards(route=route, targets=[tanker])], policy)
    assert verdict.faults == ("missed_a_waypoint",) * (abs(abeam_m) < 375)  # It lies within her safe distance.
    assert verdict.time_ratio < 1.3


@pytest.mark.parametrize("beyond_m", [46, 50, 54])
@pytest.mark.parametrize("onward_m", [-800, 800])
def test_a_sluggish_hull_leaves_room_to_turn_at_a_waypoint_short_of_a_buoy(beyond_m, onward_m):
    sluggish = LANXIN.model_copy(update={"k_per_s": 0.32, "t_s": 2.6, "rudder_rate_degps": 4.0})
    route = [{"east_m": 0, "north_m": 900}, {"east_m": onward_m, "north_m": 1300}]
    own = {"east_m": 0, "north_m": 0, "heading_deg": 0, "speed_mps": 8}
    scenario = northwards(own=own, route=route, targets=[{"id": 1, "east_m": 0, "north_m": 900 + beyond_m}])
    assert verdicts([scenario], vessel=sluggish)[0].clean


def test_a_waypoint_under_a_ship_at_anchor_is_given_up_and_the_run_ends_at_the_last():
    route = [{"east_m": 0, "north_m": 900}, {"east_m": 0, "north_m": 2400}]
    scenario = northwards(route=route, targets=[{"id": 1, "east_m": 30, "north_m": 900, "length_m": 180}])
    (voyage,) = sail([scenario], load_policy("default"), LANXIN)
    assert score(scenario, voyage).faults == ("not_arrived",)
    assert voyage.track[-1, 1:3] == pytest.approx((0, 2400), abs=30)
    assert voyage.track[-1, 0] < 1.3 * scenario.direct_time_s
    assert verdicts([scenario], "hold")[0].targets[0].closest_m == pytest.approx(30, abs=0.1)


def test_eight_boats_swap_places():
    scenario = load_scenario("circle_swap")
    (voyage,) = sail([scenario], load_policy("default"), LANXIN)
    tracks = [voyage.track, *voyage.peers.values()]
    assert len(tracks) == 8
    for index, (track, route) in enumerate(
        zip(tracks, [scenario.route, *(t.route for t in scenario.targets)], strict=True)
    ):
        assert np.hypot(track[-1, 1] - route[-1].east_m, track[-1, 2] - route[-1].north_m) <= 30
        for other in tracks[:index]:
            both = min(len(track), len(other))
            assert np.hypot(*(track[:both, 1:3] - other[:both, 1:3]).T).min() >= 30
