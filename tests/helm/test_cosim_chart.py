import io
import json

from rlca.cli import main
from rlca.sensing.nmea import encode
from rlca.simulation.scenarios import load_scenario
from rlca.simulation.waters import plane_at


def answers(monkeypatch, capsys, tmp_path, east_m, north_m):
    """Through ten seconds at rest in the built-in harbour, with a route to the eastern bay and no area."""
    plane, lines = plane_at(56, 4), ["ENGAGE"]
    route = {"type": "LineString", "coordinates": [plane.to_geodetic(east, 300)[::-1] for east in (1400, 1500)]}
    (tmp_path / "route.geojson").write_text(json.dumps(route))
    for step in range(100):
        lines += [encode.rmc(1.8e9 + step / 10, *plane.to_geodetic(east_m, north_m), 0, 0)] * (step % 10 == 0)
        lines += [encode.hdt(180), encode.rsa(0), f"STEP {step / 10}"]
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO("\n".join([*lines, ""]).encode())))
    chart = load_scenario("harbour").chart.name
    main(["cosim", "--vessel", "lanxin", "--route", str(tmp_path / "route.geojson"), "--chart", chart])
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


def test_a_chart_serves_as_the_operating_area(monkeypatch, capsys, tmp_path):
    assert "engaged" in {answer["mode"] for answer in answers(monkeypatch, capsys, tmp_path, -280, 300)}
    ashore = answers(monkeypatch, capsys, tmp_path, 700, 400)
    assert {answer["mode"] for answer in ashore} == {"standby"}
    assert "outside the safe water of the chart" in ashore[-1]["reason"]
