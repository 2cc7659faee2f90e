import json
import math
import re

import numpy as np
import pytest

from rlca.errors import InputError
from rlca.simulation.scenarios import load_scenario
from rlca.units import KNOT_MPS


def ship(*waypoints, status="Under way using engine"):
    return {
        "initial": {"navStatus": status},
        "waypoints": [{"position": {"lat": lat, "lon": lon}, "leg": {"sog": sog}} for lat, lon, sog in waypoints],
        "static": {"name": "A", "dimensions": {"a": 30, "b": 20}},
    }


def situation(tmp_path, *targets, **more):
    own = ship((0, 179.99, 10), (0.01, 179.99, 10), (0.01, -180, 10))
    (tmp_path / "situation.json").write_text(json.dumps({"ownShip": own, "targetShips": targets} | more))
    return load_scenario(tmp_path / "situation.json")


def test_dnv_ships_lie_on_the_tangent_plane(tmp_path):
    # At the equator, 0.01° is 1113.19 m of longitude and 1105.74 m of latitude.
    scenario = situation(tmp_path, ship((0.01, -179.99, 8), (0.01, 179.99, 8), status="Engaged in fishing"))
    assert (scenario.own.heading_deg, scenario.own.speed_mps) == pytest.approx((0, 10 * KNOT_MPS))
    assert (scenario.route[1].east_m, scenario.route[1].north_m) == pytest.approx((1113.19, 1105.74), abs=0.01)
    (target,) = scenario.targets
    assert (target.east_m, target.course_deg, target.length_m) == pytest.approx((2226.39, 270, 50), abs=0.01)
    assert target.status == "fishing"


def test_a_dnv_ship_of_several_legs_sails_each_at_its_speed_and_holds_on(tmp_path):
    (target,) = situation(tmp_path, ship((0, -180, 10), (0.01, -180, 10), (0.01, 179.99, 5))).targets
    start, turn, last, onward = target.track
    assert (start[0], turn[0]) == pytest.approx((0, 1105.74 / (10 * KNOT_MPS)), abs=0.01)
    assert last[0] - turn[0] == pytest.approx(1113.19 / (5 * KNOT_MPS), abs=0.01)
    assert (onward[1] - last[1]) / (onward[0] - last[0]) == pytest.approx(-5 * KNOT_MPS)


def test_a_dnv_ship_may_have_only_an_initial_state(tmp_path):
    initial = {
        "position": {"lat": 0.01, "lon": 179.99},
        "sog": 6,
        "cog": 170,
        "navStatus": "Constrained by her draught",
    }
    (target,) = situation(tmp_path, {"initial": initial, "waypoints": None}).targets
    assert (target.course_deg, target.speed_mps, target.status) == (170, 6 * KNOT_MPS, "restricted")


@pytest.mark.parametrize(
    ("target", "message"),
    [
        (ship((91, 0, 5), (0, 0, 5)), "targetShips[0].waypoints[0].position.lat"),
        (ship((0, 180, None), (0.1, 180, None)), "targetShips[0]: needs waypoints with leg.sog"),
        (ship((0, 0, 5), (0.1, 0, 5)), "targetShips[0].waypoints: over 1,000 km"),
        ({}, "targetShips[0]: needs waypoints"),
    ],
)
def test_dnv_errors_name_the_field(tmp_path, target, message):
    with pytest.raises(InputError, match=re.escape(f"situation.json: {message}")):
        situation(tmp_path, target)


@pytest.mark.parametrize(
    ("says", "status"),
    [(0, "power"), (2, "restricted"), (4, "restricted"), (7, "fishing"), ("8", "sailing"), (12, "power")],
)
def test_a_status_may_be_its_ais_number(tmp_path, says, status):
    assert situation(tmp_path, ship((0.01, -180, 8), (0, -180, 8), status=says)).targets[0].status == status


def test_the_first_legs_speed_is_at_its_end_and_wins_over_the_initial_speed(tmp_path):
    target = ship((0.01, -180, None), (0, -180, 14.5))
    target["initial"]["sog"] = 3
    assert situation(tmp_path, target).targets[0].speed_mps == pytest.approx(14.5 * KNOT_MPS)
    target["waypoints"][1]["leg"]["data"] = {"sog": {"value": 9}}
    assert situation(tmp_path, target).targets[0].speed_mps == pytest.approx(9 * KNOT_MPS)


def test_an_initial_position_is_where_she_starts(tmp_path):
    target = ship((0.02, -180, 8), (0, -180, 8))
    target["initial"]["position"] = {"lat": 0.01, "lon": -180}
    assert situation(tmp_path, target).targets[0].north_m == pytest.approx(1105.74, abs=0.01)


def test_an_own_ship_with_no_route_and_no_company_sails_on_for_three_hours(tmp_path):
    own = {"initial": {"position": {"lat": 58, "lon": 10}, "sog": 10, "cog": 90}}
    scenario = situation(tmp_path, ownShip=own, targetShips=None)
    assert scenario.targets == []
    assert (scenario.route[0].east_m, scenario.route[0].north_m) == pytest.approx((30 * 1852, 0), abs=0.01)


def test_the_environment_gives_the_current(tmp_path):
    current = situation(tmp_path, environment={"currentSpeed": 0.5, "currentDirection": 135, "windSpeed": 9}).current
    assert (current.towards_deg, current.speed_mps) == (135, 0.5)
    with pytest.raises(InputError, match=r"environment\.currentDirection: is required"):
        situation(tmp_path, environment={"currentSpeed": 0.5})


def test_a_delayed_ship_appears_late(tmp_path):
    target = ship((0.01, -180, 8), (0, -180, 8))
    target["static"]["initDelay"] = 90
    start, end, _ = situation(tmp_path, target).targets[0].track
    assert (start[0], end[0]) == pytest.approx((90, 90 + 1105.74 / (8 * KNOT_MPS)), abs=0.01)


@pytest.mark.parametrize(("miles", "radius_m"), [(0.25, 463), (5, 1105.74 / 2)])
@pytest.mark.parametrize("side", [1, -1])
def test_a_turn_radius_rounds_the_corner_as_far_as_the_legs_allow(tmp_path, side, miles, radius_m):
    target = ship((0, 179.98, 10), (0.01, 179.98, 10), (0.01, 179.98 + side * 0.01, 10))
    target["waypoints"][1]["turnRadius"] = miles
    track = np.array(situation(tmp_path, target).targets[0].track)
    centre = np.array([-1113.19 + side * radius_m, 1105.74 - radius_m])
    assert np.hypot(*(track[1:-2, 1:] - centre).T) == pytest.approx(radius_m, abs=0.05)
    assert track[-2, 0] * 10 * KNOT_MPS == pytest.approx(1105.74 + 1113.19 + (math.pi / 2 - 2) * radius_m, abs=0.5)
    target["static"]["pathType"] = "linear"
    assert len(situation(tmp_path, target).targets[0].track) == 4
