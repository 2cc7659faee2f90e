import math
from functools import partial

import numpy as np
import pyais
import pytest
from pynmeagps import NMEAReader
from stages import sail

from rlca.cli import main
from rlca.decision.policies.policy import load_policy
from rlca.decision.settings import StackSettings
from rlca.errors import InputError
from rlca.evaluation.scoring import score
from rlca.simulation.generate import generate
from rlca.simulation.loop import Stack, sail_through_nmea
from rlca.simulation.scenario import Scenario
from rlca.simulation.simulator import Simulator
from rlca.vessel.description import load_vessel

LANXIN = load_vessel("lanxin")
HEAD_ON = {"id": 1, "east_m": 0, "north_m": 600, "course_deg": 180, "speed_mps": 5}


def northbound(*targets, east_m=0, north_m=0, leg_m=600, **more):
    own = {"east_m": east_m, "north_m": north_m, "heading_deg": 0, "speed_mps": 5}
    route = [{"east_m": east_m, "north_m": north_m + leg_m}]
    return Scenario.model_validate({"name": "test", "own": own, "route": route, "targets": targets, **more})


def sailed(scenario, policy="vo", vessel=LANXIN, sensors="ideal", seed=0):
    settings = StackSettings(vessel, load_policy(policy), sensors=sensors)
    simulator = Simulator(scenario, vessel, sensors=sensors, seed=seed, make_stack=partial(Stack, settings))
    ticks = list(sail_through_nmea(simulator, settings))
    return simulator.voyage(len(ticks), 0), ticks


def parsed(readings):
    return {message.msgID: message for message in map(NMEAReader.parse, filter(lambda s: s[0] == "$", readings.lines))}


def test_the_first_sentences_say_where_everyone_is():
    ship = {**HEAD_ON, "length_m": 60, "name": "Petrel"}
    scenario = northbound(ship, current={"towards_deg": 90, "speed_mps": 5})
    readings = Simulator(scenario, LANXIN, origin=(0.0, 10.0)).readings
    own = parsed(readings)
    assert (own["RMC"].lat, own["RMC"].lon, own["HDT"].headingT) == (0, 10, 0)
    assert (own["RMC"].spd, own["RMC"].cog) == pytest.approx((math.hypot(5, 5) * 3600 / 1852, 45), abs=0.001)
    *static, position = (line for line in readings.lines if line[0] == "!")
    static, position = pyais.decode(*static), pyais.decode(position)
    assert (static.shipname, static.to_bow + static.to_stern) == ("PETREL", 60)
    # A degree of latitude is 110,574 m at the equator.
    assert (position.lat, position.lon) == pytest.approx((600 / 110_574, 10), abs=2e-6)
    assert (position.course, position.speed) == (180, 9.7)


def test_the_gear_moves_at_its_rate_and_the_instruments_show_a_turn_to_starboard():
    simulator = Simulator(northbound(), LANXIN)
    simulator.step(math.radians(35), 5)
    assert not simulator.readings.picture
    assert set(parsed(simulator.readings)) == {"HDT", "ROT", "RSA"}
    for _ in range(9):
        simulator.step(math.radians(35), 5)
    time_s, _, _, heading_deg, _, rudder_deg = simulator.voyage(0, 0).track[-1]
    said = parsed(simulator.readings)
    assert (time_s, rudder_deg) == pytest.approx((1, 10))
    assert "$AGRSA,10.00,A" in "".join(simulator.readings.lines)
    assert 0 < said["HDT"].headingT == pytest.approx(heading_deg, abs=0.01)
    assert said["ROT"].rot > 0


def test_realistic_instruments_have_listened_for_a_minute_and_follow_the_seed():
    first, again, other = (
        Simulator(northbound(HEAD_ON), LANXIN, sensors="realistic", seed=seed).readings for seed in (1, 1, 2)
    )
    assert (first.times_s[0], first.times_s[-1], first.time_s) == (-60, 0, 0)
    assert sum("RMC" in line for line in first.lines) == 61
    assert 15 <= sum("TTM" in line for line in first.lines) <= 25
    assert first == again != other


@pytest.mark.parametrize(
    "scenario",
    [
        northbound(HEAD_ON),
        northbound(
            {"id": 1, "east_m": 400, "north_m": 400, "course_deg": 270, "speed_mps": 5, "length_m": 25}, leg_m=900
        ),
        *generate("shore", 2, 1),
    ],
    ids=["head-on", "crossing", "by a shore", "by another"],
)
def test_the_loop_through_nmea_agrees_with_the_batched_world(scenario):
    (through_nmea, _), (batched,) = sailed(scenario), sail([scenario], load_policy("vo"), LANXIN)
    assert abs(len(through_nmea.track) - len(batched.track)) <= 2
    rows = min(len(through_nmea.track), len(batched.track))
    assert np.abs(through_nmea.track[:rows, 1:3] - batched.track[:rows, 1:3]).max() < 10
    assert score(scenario, through_nmea).faults == score(scenario, batched).faults
    assert np.ptp(np.unwrap(batched.track[:, 3], period=360)) > 20  # She had something to avoid.


def test_fusion_takes_out_the_offsets_that_the_instruments_have():
    vessel = LANXIN.model_copy(update={"compass_offset_deg": 7.0, "antenna_forward_m": 3.0, "antenna_starboard_m": 1.0})
    voyage, ticks = sailed(northbound({**HEAD_ON, "east_m": 200}, leg_m=100), "hold", vessel)
    assert np.abs(voyage.track[:, 1]).max() < 0.2
    assert ticks[0].encounters["range_m"][0] == pytest.approx(math.hypot(200, 600), abs=0.7)


def test_a_scenario_in_map_grid_coordinates_sails_like_one_at_the_origin():
    near, _ = sailed(northbound(leg_m=200), "hold")
    far, _ = sailed(northbound(east_m=500_000, north_m=6_200_000, leg_m=200), "hold")
    assert far.track[:, 1:3] - (500_000, 6_200_000) == pytest.approx(near.track[:, 1:3], abs=0.01)


def test_a_target_with_a_route_keeps_clear_too():
    scenario = northbound({**HEAD_ON, "route": [{"east_m": 0, "north_m": 0}]})
    voyage, _ = sailed(scenario)
    assert voyage.track[:, 1].max() > 15 and voyage.peers[1][:, 1].min() < -15
    with pytest.raises(InputError, match="route of their own"):
        Simulator(scenario, LANXIN)


def test_rlca_sim_leaves_a_track_and_a_report_in_a_new_folder(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "meeting.json").write_text(northbound({**HEAD_ON, "north_m": 200}, leg_m=200).model_dump_json())
    assert main(["sim", "meeting.json", "--policy", "hold"]) == 0
    (out,) = (tmp_path / "runs").iterdir()
    track = np.genfromtxt(out / "own.csv", delimiter=",", names=True)
    assert track["time_s"].tolist() == list(range(len(track)))
    assert track["north_m"][-2] < 170.01 and track["north_m"][-1] >= 170
    said = capsys.readouterr().out
    assert "head-on" in said and "too close" in said and f"runs/{out.name}/report.html" in said
    assert (out / "report.html").is_file()


def test_rlca_sim_refuses_a_bad_scenario_and_leaves_nothing(tmp_path, capsys):
    (tmp_path / "bad.yaml").write_text("own: {east_m: 0, north_m: 0, heading_deg: 0, speed_mps: fast}\nroute: []")
    assert main(["sim", str(tmp_path / "bad.yaml"), "--out", str(tmp_path / "out")]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert "bad.yaml" in line and "own.speed_mps" in line
    assert not (tmp_path / "out").exists()
