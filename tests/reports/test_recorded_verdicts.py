import math

import numpy as np
import pytest

from rlca.assessment.logbook import Logbook
from rlca.assessment.passages import passages
from rlca.assessment.recorded_duties import judge_recorded
from rlca.assessment.sailed_again import sail_again
from rlca.assessment.verdicts import duties_judged, outcome
from rlca.decision.policies.policy import load_policy
from rlca.decision.settings import StackSettings
from rlca.errors import InputError
from rlca.evaluation.duties import EARLY_ACTION, HEAD_ON
from rlca.recording.what_if import choose, cut_out
from rlca.simulation.scenario import Scenario
from rlca.simulation.scenarios import load_scenario
from rlca.state import OWN, TRACK, blank
from rlca.vessel.description import load_vessel


def recorded(policy, sensors="ideal"):
    """A head-on meeting in a current, as the boat saw it."""
    current = {"current": {"towards_deg": 90, "speed_mps": 0.4}}
    scenario = Scenario(**load_scenario("head_on").model_dump() | current)
    return sail_again(scenario, StackSettings(load_vessel("lanxin"), load_policy(policy), sensors=sensors), 0)[0]


@pytest.mark.parametrize("sensors", ["ideal", "realistic"])
@pytest.mark.parametrize(("policy", "held"), [("vo", True), ("hold", False)])
def test_duties_are_judged_on_the_trackers_estimates(policy, held, sensors):
    book = recorded(policy, sensors)
    book.owed = judge_recorded(book, in_fog=False)
    (passage,) = passages(book)
    assert passage.duties[EARLY_ACTION] is held and HEAD_ON in passage.duties
    assert ("Rules 8" in outcome(book, [passage])[0]) is not held


def test_a_run_that_never_arrived_is_not_green_and_a_persons_steering_is_not_judged():
    book = recorded("vo")
    book.intents = [each for each in book.intents if not each.arrived]
    assert outcome(book, passages(book))[0].startswith("arrived")  # A simulation's bag ends just before she says so.
    book.route = book.route + 100
    assert outcome(book, passages(book)) == ("not arrived", "warning")
    book.modes = [(0.0, "standby")]
    book.owed = judge_recorded(book, in_fog=False)
    assert outcome(book, passages(book)) == ("never engaged", "warning")
    assert duties_judged(book, passages(book)).endswith("only while the helm was engaged.")


def test_a_what_if_holds_the_ship_that_it_names_under_her_own_mmsi(pictures):
    book = Logbook("long", advisory=True)
    ships = [("SLOW", 20, 9000, 0, 0.6), ("TWIN", 2000, 0, 0, 5), ("TWIN", 3000, 0, 0, 5)]
    for own, tracks, encounters, identities in pictures(ships, 2400):
        book.add(own, tracks, encounters, None, identities)
    scenario = cut_out(book, choose(book, "slow"))
    slow = next(target for target in scenario.targets if target.name == "SLOW")
    assert slow.id == 211000001
    fixes, times_s = np.array(slow.track), np.arange(scenario.direct_time_s)
    assert np.abs(np.interp(times_s, fixes[:, 0], fixes[:, 2]) - 5 * times_s).min() < 5
    assert math.isclose(scenario.route[-1].east_m, 0, abs_tol=1)
    with pytest.raises(InputError, match="TWIN 211000002, TWIN 211000003"):
        choose(book, "twin")


def test_an_echo_that_never_earned_trust_is_not_listed_as_a_target():
    book, tracks = Logbook("clutter"), np.zeros(2, TRACK)
    tracks["id"], tracks["north_m"] = [1, 2], [500, 900]
    for time_s, tentative in enumerate([(True, True), (True, False)]):
        tracks["tentative"] = tentative
        book.add(blank(OWN, time_s=time_s), tracks)
    assert [each.id for each in passages(book)] == [2]
