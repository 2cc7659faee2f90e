import json
import math

import numpy as np
import pytest
from stages import AMIDSHIPS, decider

from rlca.decision.actions import ACTIONS, ALTERATIONS, FOLLOW
from rlca.decision.policies.policy import Policy, load_policy
from rlca.errors import InputError
from rlca.navigation.area_file import load_area
from rlca.risk.assessor import Assessor
from rlca.state import OWN, TRACK, Steering, blank
from rlca.vessel.description import load_vessel
from rlca.vessel.hull import MOTION, STEP_S, step
from rlca.vessel.rudder_loop import RudderLoop

LANXIN = load_vessel("lanxin")
BLIND = Policy("blind", load_policy("hold").q_values)  # Never avoids anything, but may be guarded.


def ships(*rows, **more):
    tracks = np.zeros(len(rows), TRACK)
    for column, name in enumerate(["east_m", "north_m", "v_east_mps", "v_north_mps"]):
        tracks[name] = [row[column] for row in rows]
    tracks["id"], tracks["length_m"] = np.arange(len(rows)) + 11, 7.0
    for name, value in more.items():
        tracks[name] = value
    return tracks


def decide(policy, tracks, **options):
    own = blank(OWN, v_east_mps=5.0)
    stage = decider(policy, LANXIN, [(2000, 0)], 5.0, **options)
    return stage.decide(own, tracks, Assessor().assess(own, tracks))


def sail(policy, route, tracks, seconds, **options):
    """Eastwards from the origin. Returns the positions and the decisions."""
    stage, assessor, autopilot = decider(policy, LANXIN, route, 5.0, **options), Assessor(), RudderLoop(LANXIN)
    motion, hull, path, decisions = blank(MOTION, speed_mps=5.0), LANXIN.hull(), [], []
    for tick in range(seconds * 10):
        east, north, yaw, rate, rudder, speed = motion.item()
        own = np.array(
            [(tick / 10, east, north, yaw, rate, rudder, speed * math.cos(yaw), speed * math.sin(yaw), 0, 0, 0)], OWN
        )[0]
        if tick % 10 == 0:
            decisions.append(stage.decide(own, tracks, assessor.assess(own, tracks)))
            path.append((east, north))
            if decisions[-1].arrived:
                break
            tracks["east_m"] += tracks["v_east_mps"]
            tracks["north_m"] += tracks["v_north_mps"]
        order = decisions[-1].order
        step(motion, hull, autopilot.steer(own, order, STEP_S), order["speed_mps"], 0.0, 0.0, STEP_S)
    return np.array(path), decisions


def test_open_water_follows_the_route_whatever_the_network_says():
    wild = Policy("wild", lambda observations: np.arange(ACTIONS, dtype=np.float32)[None])
    decision = decide(wild, ships((0, 3000, 0, 5)))
    assert (decision.action, decision.order["yaw_rad"], decision.order["speed_mps"]) == (FOLLOW, 0, 5)
    assert (decision.reason, decision.target_id, decision.rule) == ("follow the route", 0, "")


def test_a_decision_names_its_target_and_rule():
    decision = decide(load_policy("vo"), ships((0, 3000, 0, 5), (500, -500, 0, 5)))
    assert (decision.target_id, decision.rule, decision.guarded) == (12, "15", False)
    assert decision.reason == "give way, 40° to starboard, Rule 15"
    assert decide(load_policy("vo"), ships((500, 500, 0, -5))).reason == "stand on, follow the route, Rule 17"


def test_a_young_track_ahead_bars_a_turn_to_port():
    fine_to_starboard = (400, -20, -5, 0)
    decision = decide(load_policy("default"), ships(fine_to_starboard, velocity_sigma_mps=2.0))
    assert decision.order["yaw_rad"] <= 0
    assert decision.mask.any()
    assert not any(allowed and offset < 0 for allowed, (offset, _) in zip(decision.mask, ALTERATIONS, strict=False))


def test_without_a_throttle_no_speed_is_ordered():
    slower = Policy("slower", lambda _: np.array([[-share for _, share in ALTERATIONS]], np.float32))
    assert decide(slower, ships((500, -500, 0, 5))).order["speed_mps"] == 0
    assert decide(slower, ships((500, -500, 0, 5)), throttle=False).order["speed_mps"] == 5


def test_values_that_are_not_finite_stop_the_boat():
    decision = decide(Policy("broken", lambda _: np.full((1, ACTIONS), np.nan, np.float32)), ships((500, -500, 0, 5)))
    assert math.isnan(decision.order["rudder_rad"])
    assert decision.order["speed_mps"] == RudderLoop(LANXIN).steer(blank(OWN, v_east_mps=5), decision.order, 0.1) == 0


def test_an_alteration_stands_for_twelve_seconds():
    random = np.random.default_rng(0)
    fickle = Policy("fickle", lambda _: random.normal(size=(1, ACTIONS)).astype(np.float32))
    _, decisions = sail(fickle, [(2000, 0)], ships((500, 0, -3, 0)), 12)
    assert decisions[0].mask.sum() > 1
    assert [decision.mask.sum() for decision in decisions[1:]] == [0] * 11
    assert len({decision.reason for decision in decisions}) == 1


def test_waypoints_are_passed_in_order_and_the_boat_stops_at_the_last():
    route = [(300, 0), (300, 300), (0, 300)]
    path, decisions = sail(BLIND, route, ships(), 250)
    assert all(np.hypot(*(path - corner).T).min() < 30 for corner in route)
    assert [decisions[index].waypoint for index in (0, 80, -1)] == [0, 1, 2]
    assert decisions[-1].order.item()[1:] == (0, 0, Steering.RUDDER)


def test_the_track_is_rejoined_well_before_the_waypoint():
    path, _ = sail(load_policy("vo"), [(3000, 0)], ships((500, 0, -5, 0)), 400)
    assert np.abs(path[:, 1]).max() > 40
    assert abs(path[-1, 1]) < 3


def test_guard_overrules_says_why_and_widens_with_uncertainty():
    decision = decide(AMIDSHIPS, ships((200, 0, -5, 0)))
    assert (decision.guarded, decision.target_id) == (True, 11)
    assert decision.reason.startswith("guard: the proposal passes too close; the best safe action")
    assert not decide(AMIDSHIPS, ships((200, 0, -5, 0)), guard=False).guarded
    assert not decide(AMIDSHIPS, ships((200, 40, -5, 0))).guarded
    assert decide(AMIDSHIPS, ships((200, 40, -5, 0), position_sigma_m=10.0)).guarded


def test_a_boat_gathering_way_under_a_manual_throttle_does_not_turn_to_port():
    stage, assessor = decider(load_policy("default"), LANXIN, [(2000, 0)], 5.6, throttle=False), Assessor(50)
    for second, speed_mps in enumerate([0, 0, 2.3, 3.6, 4.4, 4.9, 5.2]):
        own, tracks = blank(OWN, time_s=second, v_east_mps=speed_mps), ships((1050 - 10 * second, -2, -5.6, 0))
        decision = stage.decide(own, tracks, assessor.assess(own, tracks))
        assert not decision.guarded
        assert decision.order["yaw_rad"] <= 0


def test_the_rules_bar_a_turn_to_port_unless_nothing_else_is_safe(tmp_path):
    to_port = Policy("to port", lambda _: np.array([[-offset for offset, _ in ALTERATIONS]], np.float32))
    for guard in True, False:
        decision = decide(to_port, ships((900, 0, -5, 0)), guard=guard)
        assert (decision.target_id, decision.rule) == (11, "14")
        assert decision.order["yaw_rad"] <= 0
    wall = area(tmp_path, box(-300, -300, 900, -12, "keep_out"))
    assert decide(to_port, ships((150, 0, -5, 0)), area=wall).order["yaw_rad"] > 0


def test_with_nothing_safe_the_guard_opens_the_range():
    decision = decide(AMIDSHIPS, ships((20, 8, 0, 0)))
    assert "nothing is safe" in decision.reason
    assert decision.order["yaw_rad"] < -1


@pytest.mark.parametrize("seed", range(12))
def test_guard_keeps_a_random_policy_clear(seed):
    random = np.random.default_rng(seed)
    policy = Policy("random", lambda _: (random.normal(size=(1, ACTIONS)) + 3 * np.eye(ACTIONS)[0]).astype(np.float32))
    velocity, meeting_s = random.uniform(-6, 6, (3, 2)), random.uniform(50, 80, (3, 1))
    start = meeting_s * ((5, 0) - velocity)
    start, velocity = (part[np.hypot(*start.T) > 100] for part in (start, velocity))
    path, _ = sail(policy, [(2000, 0)], ships(*np.hstack([start, velocity])), 120)
    others = start + velocity * np.arange(len(path))[:, None, None]
    assert np.linalg.norm(others - path[:, None], axis=2).min() >= 30


def box(west, south, east, north, role=None):
    ring = [[x / 1e4, y / 1e4] for x, y in [(west, south), (east, south), (east, north), (west, north), (west, south)]]
    return {"type": "Feature", "properties": {"role": role}, "geometry": {"type": "Polygon", "coordinates": [ring]}}


def area(tmp_path, *features):
    path = tmp_path / "area.geojson"
    path.write_text(json.dumps({"type": "FeatureCollection", "features": features} if features[1:] else features[0]))
    return load_area(path, lambda lat, lon: (lon * 1e4, lat * 1e4))


def test_guard_keeps_the_boat_in_its_area_while_it_avoids(tmp_path):
    water = area(tmp_path, box(-100, -400, 1300, 400, "operating_area"), box(100, -300, 900, -25, "Keep-Out"))
    free, _ = sail(load_policy("vo"), [(1200, 0)], ships((1000, 0, -5, 0)), 400)
    path, decisions = sail(load_policy("vo"), [(1200, 0)], ships((1000, 0, -5, 0)), 400, area=water)
    assert not all(water.contains(*point) for point in free)
    assert all(water.contains(*point) for point in path)
    assert np.hypot(1000 - 5 * np.arange(len(path)) - path[:, 0], path[:, 1]).min() >= 30
    assert decisions[-1].arrived


def test_a_waypoint_in_a_keep_out_area_is_refused(tmp_path):
    water = area(tmp_path, box(100, -50, 200, 50, "keep_out"))
    assert not water.is_bounded
    with pytest.raises(InputError, match="waypoint 2 is outside"):
        decider(BLIND, LANXIN, [(0, 0), (150, 0)], 5.0, area=water)


@pytest.mark.parametrize(
    ("features", "message"),
    [
        ([box(0, 0, 9, 9), box(1, 1, 2, 2)], r"features\[0\]: needs a 'role'"),
        ([box(0, 0, 9, 9, "rocks")], "role 'rocks'"),
        ([{"type": "Point", "coordinates": [0, 0]}], "a Point"),
        ([{"type": "Polygon", "coordinates": [[[0, 0], [1, 1], [1, 0], [0, 1], [0, 0]]]}], "self-intersection"),
        ([{"type": "Polygon", "coordinates": "here"}], "not a GeoJSON geometry"),
        ([box(0, 0, 9, 1e6)], "longitude, latitude"),
    ],
)
def test_bad_areas_name_the_place_and_cause(tmp_path, features, message):
    with pytest.raises(InputError, match=rf"area\.geojson: .*{message}"):
        area(tmp_path, *features)


@pytest.mark.parametrize(("speed_mps", "is_free"), [(0.0, True), (1.0, False)])
def test_a_large_ship_needs_less_spare_room_at_rest_than_under_way(speed_mps, is_free):
    """She is 480 m off the route, and her safe distance is 375 m."""
    decision = decide(load_policy("default"), ships((1000, 480, speed_mps, 0), length_m=180.0))
    assert (decision.mask.sum() == 0) == is_free


def test_an_order_names_the_ship_that_it_serves_not_one_that_we_still_stand_on_for():
    tracks = ships((500, 500, 0, -5), (1100, 12, -5, 0))
    _, decisions = sail(load_policy("vo"), [(3000, 0)], tracks, 50)
    first = next(decision for decision in decisions if decision.action != FOLLOW)
    assert (first.target_id, first.reason.split(",")[0]) == (12, "give way")


def test_a_forced_turn_to_port_does_not_cite_the_rule_that_forbids_it():
    # A 100 m ship, nearly head-on and 32 s away, will pass 45 m to starboard. There is no time to cross her bow.
    decision = decide(load_policy("vo"), ships((450, -45, -9, 0), length_m=100))
    assert "to port" in decision.reason
    assert decision.rule == "2(b)"


def test_an_alteration_names_the_target_on_the_route_and_not_one_that_the_bow_points_at():
    own, tracks = blank(OWN, v_east_mps=5.0), ships((250, 0, 0, 0), (25, 900, 0, -5))
    stage = decider(load_policy("vo"), LANXIN, [(0, 2000)], 5.0)
    encounters = Assessor().assess(own, tracks)
    encounters["role"] = 0  # As just after a turn, when no role has been taken yet.
    decision = stage.decide(own, tracks, encounters)
    assert encounters["urgency"].argmax() == 0
    assert decision.action != FOLLOW
    assert decision.target_id == 12
