import pytest
from shapely import box

from rlca.cli import main
from rlca.navigation.chart_geojson import as_geojson
from rlca.simulation.scenarios import load_scenario
from rlca.simulation.waters import plane_at, water_of

# The wall to starboard leaves the launch to be passed on the other side. The ship at rest would close open water.
BESIDE_A_WALL = """
origin: {lat: 60, lon: 5}
chart: wall.geojson
own: {east_m: 1000, north_m: 0, heading_deg: 0, speed_mps: 5.6}
route: [{east_m: 1000, north_m: 400}]
targets:
- {id: 1, name: Launch, east_m: 1000, north_m: 400, course_deg: 180, speed_mps: 3}
- {id: 2, east_m: 820, north_m: 200, length_m: 150, heading_deg: 30}
"""


def test_a_bag_holds_the_water_that_steered_and_a_what_if_sails_in_it(start_graph, tmp_path, capsys):
    shapes = [(box(0, -500, 1100, 900), {"role": "water"}), (box(1025, -500, 1100, 900), {"role": "land"})]
    (tmp_path / "wall.geojson").write_text(as_geojson(shapes, plane_at(60, 5), "").text)
    (tmp_path / "wall.yaml").write_text(BESIDE_A_WALL)
    start_graph("sim", scenario=tmp_path / "wall.yaml", policy="vo", record="true", out=tmp_path).finish()
    assert main(["sim", str(tmp_path / "wall.yaml"), "--policy", "vo", "--out", str(tmp_path / "alone")]) == 0
    assert (tmp_path / "own.csv").read_text() == (tmp_path / "alone/own.csv").read_text()

    (tmp_path / "wall.geojson").unlink()
    bag, out = tmp_path / "bag", tmp_path / "again"
    assert main(["replay", str(bag), "--check", "--what-if", "Launch", "--out", str(out)]) == 0
    assert "no difference" in capsys.readouterr().out
    assert "wall.geojson" in (out / "report.html").read_text()
    assert "no difference" in start_graph("replay", bag=bag, out=tmp_path / "graph").finish()
    water = water_of(what_if := load_scenario(out / "what_if/scenario.yaml"))
    assert [target.heading_deg for target in what_if.targets if target.length_m > 100] == [pytest.approx(30, abs=1)]
    assert [water.objection(east_m, 100) for east_m in (23, 27)] == ["", "on land"]
