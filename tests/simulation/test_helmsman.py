import numpy as np
import pytest
from stages import sail

from rlca.decision.policies.policy import load_policy
from rlca.decision.settings import StackSettings
from rlca.evaluation.scoring import score, true_fixes
from rlca.simulation.loop import sail_through_nmea
from rlca.simulation.scenario import Scenario
from rlca.simulation.simulator import Simulator
from rlca.vessel.description import load_vessel

LANXIN = load_vessel("lanxin")


def head_on(turn_deg):
    helmsman = {"turn_deg": turn_deg, "tcpa_s": 60, "dcpa_m": 60}
    target = {"id": 1, "east_m": 0, "north_m": 1000, "course_deg": 180, "speed_mps": 5, "helmsman": helmsman}
    own = {"east_m": 0, "north_m": 0, "heading_deg": 0, "speed_mps": 5}
    return Scenario.model_validate({"own": own, "route": [{"east_m": 0, "north_m": 1000}], "targets": [target]})


@pytest.mark.parametrize("turn_deg", [40, -40])
def test_she_alters_in_her_own_time_to_her_own_side_and_then_resumes(turn_deg):
    scenario = head_on(turn_deg)
    (voyage,) = sail([scenario], load_policy("hold"), LANXIN)
    fixes = true_fixes(scenario.targets[0], voyage, 200)
    assert np.abs(fixes[:40, 1]).max() < 1e-6
    assert np.sign(fixes[-1, 1]) == -np.sign(turn_deg)
    assert fixes[-1, 1] == pytest.approx(fixes[-50, 1])
    assert 90 < score(scenario, voyage).targets[0].closest_m < 110


def test_the_scorer_retraces_the_track_that_the_boat_saw():
    scenario = head_on(-40)
    simulator = Simulator(scenario, LANXIN)
    cycles = list(sail_through_nmea(simulator, StackSettings(LANXIN, load_policy("vo"))))
    fixes = true_fixes(scenario.targets[0], simulator.voyage(0, 0), 300)
    seen = np.array([cycle.picture.tracks[["east_m", "north_m"]].item() for cycle in cycles])
    assert np.abs(seen - fixes[:, 1:]).max() < 3
