"""The simulated AIS and radar, and what the batched world and the NMEA stack make of them."""

import math

import numpy as np
import pytest
from pytest import approx

from rlca.sensing.fusion import Fusion, FusionSettings
from rlca.simulation import batch_targets, sensors
from rlca.simulation.scenario import Scenario
from rlca.simulation.sensors import Sighted
from rlca.simulation.simulator import Simulator
from rlca.simulation.world import World, place_ships
from rlca.state import ENCOUNTER, OWN, TRACK, Status, blank
from rlca.vessel.description import load_vessel

LANXIN = load_vessel("lanxin")


def among(*targets):
    targets = [{"id": number, "east_m": 0, "north_m": 900, **target} for number, target in enumerate(targets, 1)]
    own = {"east_m": 0, "north_m": 0, "heading_deg": 0, "speed_mps": 1}
    return Scenario.model_validate({"own": own, "route": [{"east_m": 0, "north_m": 1000}], "targets": targets})


def sightings(scenario, grade, seconds, seed=0):
    """Each sighting and when it came, with every ship held where she starts."""
    world = World([scenario], LANXIN, grade, seed).state
    receivers, found, times_s = sensors.make_receivers(world), [], []
    sensors.switch_on(world, receivers, 0)
    for time_s in range(seconds):
        world.boats["time_s"] = time_s
        count = sensors.listen(world, receivers, 0)
        found += receivers.sightings[0, :count].tolist()
        times_s += [time_s] * count
    return np.array(found, sensors.SIGHTING), np.array(times_s)


def batched_tracks(scenario, grade, seconds, seed=0):
    """Each second's tracks, seen from the start."""
    loaded = World([scenario], LANXIN, grade, seed)
    world, trackers = loaded.state, batch_targets.make_trackers(loaded.state)
    batch_targets.start_tracking(world, trackers, 0)
    for time_s in range(seconds):
        world.boats["time_s"], tracks = time_s, np.zeros(batch_targets.most_tracks(world), TRACK)
        place_ships(loaded.packed, world, 0)
        yield tracks[: batch_targets.track_targets(world, trackers, 0, blank(OWN), tracks)]


def test_realistic_reports_come_at_their_stated_rates_and_errors():
    found, _ = sightings(
        among({"length_m": 50, "speed_mps": 5}, {"speed_mps": 5}, {"speed_mps": 0.5}), "realistic", 18000
    )
    reports, plots = (found[found["how"] == how] for how in (Sighted.BY_AIS, Sighted.BY_RADAR))
    counts = [*np.bincount(reports["number"]), len(plots) / 3]
    assert counts == approx(0.9 * 18000 / np.array([10, 30, 180, 2.5]), rel=0.08)
    errors = [reports[name][reports["number"] == 0].std() for name in ("east_m", "north_m", "speed_mps", "course_rad")]
    assert errors == approx([5, 5, 0.1, math.radians(2)], rel=0.06)
    assert (plots["range_m"].std(), plots["bearing_rad"].std()) == approx((5, math.radians(1)), rel=0.05)


def test_rough_sensors_have_each_of_their_faults():
    scenario = among({"length_m": 50}, {"length_m": 50, "north_m": 980}, *({"east_m": 200 * n} for n in range(1, 21)))
    found, times_s = sightings(scenario, "rough", 3600)
    by_ais = found["how"] == Sighted.BY_AIS
    moored, plots = found[by_ais & (found["number"] == 0)], found[found["how"] == Sighted.BY_RADAR]
    assert set((times_s - found["made_s"])[by_ais]) == {1, 2, 3, 4, 5}
    assert (len(moored), moored["east_m"].std(), moored["speed_mps"].mean()) == approx((306, 10, 0.16), rel=0.15)
    assert 10 <= len(set(found["number"][by_ais])) - 2 <= 18  # Of 20 small craft.
    assert (found["how"] == Sighted.LOST_BY_RADAR).sum() == approx(60, rel=0.3)  # Half of two a minute.
    first = plots[plots["number"] == 0]
    assert 0.3 < (first["range_m"] > 940).mean() < 0.7  # Her number goes to and fro between her and her neighbour.
    assert abs(math.degrees(first["bearing_rad"].mean()) - 90) > 0.5


@pytest.mark.parametrize("grade", ["ideal", "realistic"])
def test_headings_marks_and_people_reach_the_boat_alike_by_both_ways(grade):
    scenario = among(
        {"east_m": -900, "length_m": 120, "heading_deg": 45},
        {"east_m": -300, "length_m": 2, "status": "Buoy"},
        {"east_m": 300, "length_m": 2, "status": "person"},
        {"east_m": 900, "length_m": 12, "status": "fishing", "speed_mps": 3, "heading_deg": 200},
    )
    fusion, heard = Fusion(FusionSettings(accuracy=grade)), Simulator(scenario, LANXIN, sensors=grade).readings
    for line, time_s in zip(heard.lines, heard.times_s, strict=True):
        fusion.consume(line, time_s)
    picture, (*_, batched) = fusion.picture(0), batched_tracks(scenario, grade, 61)
    assert len(picture.distress) == 1
    for tracks in (np.sort(each, order="east_m") for each in (picture.tracks, batched)):
        assert tracks[["status", "length_m", "has_heading", "tentative"]].tolist() == [
            (Status.POWER, 120, True, False),
            (Status.MARK, 2, False, False),
            (Status.PERSON, 2, False, False),
            (Status.FISHING, 12, False, False),
        ]
        assert tracks["yaw_rad"][0] == approx(math.radians(45), abs=0.01)


def test_the_batched_world_is_not_told_what_only_the_radar_sees_and_coasts_what_it_loses():
    boats = ({"east_m": 400 * n, "length_m": 6, "status": "sailing", "speed_mps": 2} for n in range(-5, 5))
    scenario = among(*boats, {"length_m": 80, "track": [[0, 0, -2000], [100, 0, -1500]]})
    *_, tracks = batched_tracks(scenario, "rough", 200)
    tracks = tracks[~tracks["tentative"]]
    assert set(tracks[["length_m", "status"]].tolist()) == {(6, Status.SAILING), (15, Status.POWER), (80, Status.POWER)}
    assert len(tracks) == 11
    assert tracks[tracks["lost"]]["north_m"] == approx([-1005], abs=30)


def test_encounters_follow_their_tracks_whatever_comes_and_goes():
    rng, encounters, before = np.random.default_rng(1), np.zeros(17, ENCOUNTER), []
    for _ in range(200):
        tracks = np.zeros(rng.integers(9), TRACK)
        tracks["id"] = rng.choice(12, len(tracks), replace=False) + 1
        batch_targets.carry_encounters(tracks, encounters, len(before))
        assert encounters["id"][: len(tracks)].tolist() == [each * (each in before) for each in tracks["id"]]
        before = encounters["id"][: len(tracks)] = tracks["id"].tolist()
