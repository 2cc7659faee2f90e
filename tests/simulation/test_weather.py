import math

import numpy as np
import pytest

from rlca.commissioning.identification import Series, TrialLog, identify
from rlca.simulation import own_sensors, world
from rlca.simulation.scenario import Scenario
from rlca.simulation.seas import in_sea
from rlca.vessel.description import load_vessel

LANXIN = load_vessel("lanxin")


def northwards(speed_mps=5.6, **keys):
    own = {"east_m": 0, "north_m": 0, "heading_deg": 0, "speed_mps": speed_mps}
    return Scenario.model_validate({"own": own, "route": [{"east_m": 0, "north_m": 1000}], **keys})


def sail(scenario, seconds, orders):
    """Motions and seas, ten a second. `orders` gives the rudder in degrees and the speed, from the time and motion."""
    state = world.World([scenario], LANXIN).state
    boat, motion, rows = state.boats[0], state.motions[0], []
    for step in range(10 * seconds):
        rudder_deg, speed_mps = orders(step / 10, motion)
        world.step_hull(boat, motion, state.hulls[0], math.radians(rudder_deg), float(speed_mps))
        rows.append((state.motions.copy(), state.boats["sea"].copy()))
    return map(np.concatenate, zip(*rows, strict=True))


def test_a_trial_of_the_outboard_fits_near_the_vessel_file():
    motions, _ = sail(northwards(hull="Outboard"), 120, lambda time_s, _: (15 if time_s % 16 < 8 else -15, 5.6))
    series = [Series(np.arange(1200) / 10, motions[name]) for name in ("yaw_rad", "rudder_rad", "speed_mps")]
    fitted = identify(TrialLog("zigzag", *series, Series(np.empty(0), np.empty(0))), LANXIN).vessel
    assert (fitted.k_per_s, fitted.t_s) == pytest.approx((0.71, 0.33), rel=0.15)


def test_the_outboard_skids_outwards_and_steers_weakly_with_the_throttle_closed():
    driven, seas = sail(northwards(hull="outboard"), 3, lambda *_: (15, 5.6))
    coasting, _ = sail(northwards(hull="outboard"), 3, lambda *_: (15, 0))
    assert 0.15 < coasting["yaw_rate_radps"][-1] / driven["yaw_rate_radps"][-1] < 0.3
    assert 0.3 < seas["sway_mps"][-1] < 1.0


def test_a_stopped_boat_drifts_downwind_with_her_bow_blown_off():
    motions, _ = sail(northwards(0.1, wind={"from_deg": 270, "speed_mps": 10}), 300, lambda *_: (0, 0))
    assert 0.04 < motions["east_m"][-1] / 300 / 10 < 0.1
    assert 90 - math.degrees(motions["yaw_rad"][-1]) == pytest.approx(42, abs=10)


def test_waves_swing_the_bow_by_their_stated_size_and_period():
    motions, seas = sail(northwards(waves={"yaw_deg": 4, "period_s": 5}), 600, lambda *_: (0, 5.6))
    assert math.degrees(seas["swing_rad"].std()) == pytest.approx(4, rel=0.1)
    assert math.tau * seas["swing_rad"].std() / seas["swing_radps"].std() == pytest.approx(5, rel=0.1)
    assert np.abs(motions["east_m"]).max() < 1


def test_rough_instruments_have_a_bias_a_wander_and_gaps():
    state = world.World([northwards()], LANXIN, "rough").state
    boat, motion, accuracy = state.boats[0], state.motions[0], state.accuracies[0]
    yaws_rad = [own_sensors.read_compass(boat, motion, accuracy)[0] for _ in range(1000)]
    assert abs(math.degrees(np.mean(yaws_rad)) - 90) == pytest.approx(3, abs=0.1)
    east_m = np.array([own_sensors.read_fix(boat, motion, accuracy)[0] for _ in range(10_000)])
    assert east_m.reshape(-1, 20).mean(axis=1).std() == pytest.approx(2, rel=0.2)
    assert np.mean([own_sensors.is_lost(boat, accuracy) for _ in range(5000)]) == pytest.approx(0.02, abs=0.007)


def test_a_named_sea_follows_the_seed_and_leaves_what_the_scenario_states():
    scenario = northwards(wind={"from_deg": 10, "speed_mps": 12})
    first, again, other = (in_sea(scenario, "rough", seed) for seed in (1, 1, 2))
    assert first == again != other
    assert first.wind == scenario.wind
    assert 2 <= first.waves.yaw_deg <= 5
    assert in_sea(northwards(), "waves").current is None


def test_the_norrbin_hull_is_refused_in_weather():
    with pytest.raises(ValueError, match="feels no wind or waves"):
        northwards(hull="norrbin", waves={"yaw_deg": 3})
