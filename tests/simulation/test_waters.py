import pickle

import numpy as np
import pytest
import shapely
import yaml

from rlca.decision.policies.policy import load_policy
from rlca.decision.settings import StackSettings
from rlca.errors import InputError
from rlca.evaluation.scoring import score
from rlca.navigation.chart_geojson import as_geojson
from rlca.simulation.fleet import sail
from rlca.simulation.generate import generate
from rlca.simulation.loop import sail_through_nmea
from rlca.simulation.packing import pack
from rlca.simulation.scenarios import load_scenario, save_scenario
from rlca.simulation.simulator import Simulator
from rlca.simulation.waters import plane_at, water_of
from rlca.vessel.description import load_vessel

SETTINGS = StackSettings(load_vessel("lanxin"), load_policy("vo"))
# Far from the origin, where the boat's own frame is turned against the scenario's plane.
EAST_M = 20_000
BESIDE_A_WALL = {
    "origin": {"lat": 60, "lon": 5},
    "area": "water/wall.geojson",
    "own": {"east_m": EAST_M, "north_m": 0, "heading_deg": 0, "speed_mps": 5},
    "route": [{"east_m": EAST_M, "north_m": 900}],
    "targets": [{"id": 1, "east_m": EAST_M, "north_m": 900, "course_deg": 180, "speed_mps": 5, "length_m": 20}],
}


def written(folder, **changes):
    (folder / "water").mkdir(exist_ok=True)
    water = shapely.box(EAST_M - 500, -200, EAST_M + 25, 1100)
    (folder / "water/wall.geojson").write_text(as_geojson([(water, {})], plane_at(60, 5), "").text)
    (folder / "wall.yaml").write_text(yaml.safe_dump(BESIDE_A_WALL | changes))
    return folder / "wall.yaml"


def test_both_engines_keep_to_the_area(tmp_path):
    scenario = load_scenario(written(tmp_path))
    simulator = Simulator(scenario, SETTINGS.vessel)
    for _ in sail_through_nmea(simulator, SETTINGS):
        pass
    voyages = simulator.voyage(0, 0), *sail([scenario], SETTINGS)
    assert shapely.hausdorff_distance(*(shapely.LineString(voyage.track[:, 1:3]) for voyage in voyages)) < 5
    for voyage in voyages:
        assert score(scenario, voyage).faults == ()
        assert voyage.track[:, 1].min() < EAST_M - 50
    (unbounded,) = sail([scenario.model_copy(update={"area": None})], SETTINGS)
    assert score(scenario, unbounded).faults == ("left_the_area",)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"origin": None}, "origin: is required with an area"),
        ({"area": "nowhere.geojson"}, "area: no such file or folder"),
        ({"chart": 3}, "chart: should be a path, or GeoJSON"),
        ({"area": {"type": "Point", "coordinates": [5, 60]}}, "area: top level: a Point"),
        ({"route": [{"east_m": 0, "north_m": 0}]}, "waypoint 1 is outside the operating area"),
        ({"own": BESIDE_A_WALL["own"] | {"north_m": -300}}, "own: the boat starts outside"),
    ],
)
def test_bad_water_is_refused(tmp_path, changes, cause):
    with pytest.raises(InputError, match=f"wall.yaml: .*{cause}"):
        load_scenario(written(tmp_path, **changes))


@pytest.mark.parametrize("kind", ["shore", "coast"])
def test_a_generated_scenario_takes_its_water_along(tmp_path, kind):
    (scenario,) = generate(kind, 1, 3)
    save_scenario(scenario, tmp_path / "saved.yaml")
    for copy in load_scenario(tmp_path / "saved.yaml"), pickle.loads(pickle.dumps(scenario)):
        assert water_of(copy).water == water_of(scenario).water
        assert copy.targets == scenario.targets


def test_scenarios_share_a_few_waters():
    packed = pack(generate("shore", 30, 1) + generate("mixed", 1, 1), 7.0)
    assert packed.passages["water"].tolist() == [*range(10)] * 3 + [-1]
    assert len(packed.shores.grids) == 10


def test_a_coast_has_a_way_for_the_boat_and_its_traffic_stays_afloat():
    blocked = []
    for scenario in generate("coast", 30, 1):
        water, corners = water_of(scenario), [(each.east_m, each.north_m) for each in (scenario.own, *scenario.route)]
        roomy = shapely.get_parts(water.water.buffer(-30))
        assert shapely.covers(roomy, shapely.MultiPoint(corners)).any()
        assert 2.5 <= scenario.own.speed_mps <= 5.6
        for target in scenario.targets:
            if target.track:
                assert water.water.buffer(80).covers(path := shapely.LineString(np.array(target.track)[:, 1:]))
                assert not path.intersects(water.land)
        blocked.append(not water.water.covers(shapely.LineString(corners)))
    assert np.mean(blocked) > 0.5


def test_the_direct_time_goes_round_the_land():
    harbour = load_scenario("harbour")
    # Round the head of the eastern breakwater and the spit: 640 + 850 + 560 m, against 1,683 m straight.
    assert harbour.direct_time_s * harbour.own.speed_mps == pytest.approx(2050, abs=60)
