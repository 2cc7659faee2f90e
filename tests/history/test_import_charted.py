from datetime import UTC, datetime

import numpy as np
from shapely import Point, box

from rlca.cli import main
from rlca.navigation.chart_geojson import as_geojson
from rlca.simulation.scenarios import load_suite
from rlca.simulation.waters import plane_at, water_of

PLANE = plane_at(50, -4)


def reports(mmsi, length_m, east_m, north_m):
    for step, place in enumerate(zip(*np.broadcast_arrays(east_m, north_m), strict=True)):
        lat, lon = PLANE.to_geodetic(*place)
        yield f"{mmsi},{datetime.fromtimestamp(1.7e9 + 10 * step, UTC):%FT%T},{lat:.6f},{lon:.6f},8,0,{length_m}"


def test_scenarios_are_tied_to_the_chart_and_keep_only_waypoints_afloat(tmp_path, capsys):
    north_m = np.arange(-1600, 1601, 40)
    # A punt that turns over a shoal, and another pair that meet far off the chart.
    rows = [*reports(211000001, 6, np.interp(north_m, [-900, -600, -300], [0, 300, 0]), north_m)]
    rows += [*reports(211000002, 30, -100, -north_m), *reports(211000003, 6, 9000, north_m)]
    rows += reports(211000004, 30, 9050, -north_m)
    (tmp_path / "ais.csv").write_text("\n".join(["MMSI,BaseDateTime,LAT,LON,SOG,COG,Length", *rows]))
    shapes = [(box(-2000, -2000, 2000, 2000), {"role": "water"}), (Point(300, -600).buffer(80), {"role": "shallows"})]
    (tmp_path / "bay.geojson").write_text(as_geojson(shapes, PLANE, "").text)

    main(
        ["import", str(tmp_path / "ais.csv"), "--out", str(tmp_path / "out"), "--chart", str(tmp_path / "bay.geojson")]
    )
    assert "Found 1 encounters within 500 m on the chart" in capsys.readouterr().out
    assert "chart: ../bay.geojson" in next((tmp_path / "out").iterdir()).read_text()
    (scenario,) = load_suite(tmp_path / "out")
    assert len(scenario.route) == 3
    assert all(water_of(scenario).contains(each.east_m, each.north_m) for each in scenario.route)
