import math

import numpy as np
import pytest

from rlca.decision.policies.policy import load_policy
from rlca.decision.settings import StackSettings
from rlca.decision.stage import DecisionStage
from rlca.helm.gear.link import Gear
from rlca.helm.memory import HelmMemory, after_start, remember
from rlca.helm.modes import Helm
from rlca.helm.settings import HelmSettings
from rlca.helm.watchdog import LinkTimes, TrafficWatch
from rlca.navigation.mission import Mission
from rlca.sensing.frame import LocalFrame
from rlca.sensing.fusion import Fusion, FusionSettings
from rlca.simulation.ghosts import Ghosts
from rlca.simulation.scenarios import load_scenario
from rlca.state import ENCOUNTER, OWN, TRACK, blank
from rlca.vessel.description import load_vessel

LANXIN = load_vessel("lanxin")
NEVER = -math.inf


@pytest.mark.parametrize(
    ("heard", "dead_at_s"),
    [
        # Each gives when the link last carried anything, a target, and the receiver's own word, at a time t.
        pytest.param(lambda t: (t, NEVER, t), None, id="a transponder in an empty sea"),
        pytest.param(lambda t: (t, NEVER, min(t, 30)), 41, id="a dead transponder on a shared link"),
        pytest.param(lambda t: (t, min(t, 30), NEVER), None, id="a plain receiver's ships leave, on a shared link"),
        pytest.param(lambda t: (min(t, 30), 5, NEVER), 41, id="a shared link dies"),
        pytest.param(lambda t: (t // 180 * 180, t // 180 * 180, NEVER), None, id="one slow Class B"),
        pytest.param(lambda t: (min(t, 30), min(t, 30), NEVER), 231, id="a link of targets alone falls silent"),
        pytest.param(lambda t: (t, NEVER, t // 30 * 30), None, id="a transponder that speaks every 30 s"),
        pytest.param(lambda t: (t, NEVER, 30 if 30 < t < 45 else t // 5 * 5), None, id="two of its 5 s words lost"),
        pytest.param(lambda t: (t, NEVER, NEVER), 6, id="no receiver at all"),
    ],
)
def test_an_empty_sea_is_not_a_dead_receiver(heard, dead_at_s):
    watch, found_s = TrafficWatch(10, 200), []
    for now_s in range(6, 600):
        watch.hear([LinkTimes("link", *heard(now_s))])
        found_s += [now_s] if watch.problem(now_s) else []
    assert min(found_s, default=None) == dead_at_s


def test_a_named_link_needs_no_target_but_must_speak():
    watch = TrafficWatch(10, 200, "link")
    watch.hear([LinkTimes("link", NEVER, NEVER, NEVER)])
    assert watch.problem(5) == "traffic link silent: link"
    watch.hear([LinkTimes("link", 5, NEVER, NEVER)])
    assert watch.problem(5) == ""


def test_a_helm_with_nothing_names_all_that_it_lacks():
    refusals = "; ".join(Helm([Gear()], None, HelmSettings()).engage(0.0))
    for lack in ("no vessel file", "no throttle link", "no steering link", "no fusion node", "no decision node"):
        assert lack in refusals


@pytest.mark.parametrize(
    ("launch", "mode", "shut_down", "faulted", "is_first"),
    [
        ("this", "engaged", False, True, False),
        ("this", "stopped", True, True, False),
        ("this", "standby", False, False, False),
        ("earlier", "engaged", False, True, False),
        ("earlier", "stopped", True, False, True),
    ],
)
def test_a_helm_that_was_sending_comes_back_in_fault_mode(tmp_path, launch, mode, shut_down, faulted, is_first):
    path = tmp_path / "helm.json"
    assert after_start(path, "this") == ("", True)
    remember(path, HelmMemory(launch=launch, mode=mode, shut_down=shut_down))
    fault, first = after_start(path, "this")
    assert (bool(fault), first) == (faulted, is_first)


@pytest.mark.parametrize(
    ("stored", "fault"),
    [("", "unreadable"), ('{"format":1,"launch":"a","mode":"engaged","shut_down":false}', "in engaged mode")],
)
def test_a_torn_and_a_stored_memory(tmp_path, stored, fault):
    (tmp_path / "helm.json").write_text(stored)
    assert fault in after_start(tmp_path / "helm.json", "b")[0]


def test_the_route_survives_a_new_frame_and_a_policy_swap_and_out_and_back_is_not_skipped():
    frame, nothing = LocalFrame(55, 11), (np.zeros(0, TRACK), np.zeros(0, ENCOUNTER))
    route_deg = np.column_stack(frame.to_geodetic(np.zeros(2), np.array([500.0, 0.0])))
    stage = DecisionStage(StackSettings(LANXIN, load_policy("vo")), Mission(route_deg, 5.0, join=True))

    def heading_deg(origin, north_m):
        own = blank(OWN, north_m=north_m, yaw_rad=math.pi / 2, v_north_mps=5)
        return round(90 - math.degrees(stage.decide(own, *nothing, origin).order["yaw_rad"])) % 360

    assert [heading_deg((55, 11), north_m) for north_m in (10, 400, 490)] == [0, 0, 180]
    stage.change(StackSettings(LANXIN, load_policy("hold")))
    assert heading_deg(frame.to_geodetic(0, 300), 0) == 180


def test_ghosts_are_turned_and_slowed_to_fit_the_boat_and_marked():
    scenario = load_scenario("head_on")
    (target,) = scenario.targets
    ghosts, frame, fusion = Ghosts(scenario, LANXIN, 2.8), LocalFrame(55, 11), Fusion(FusionSettings(origin=(55, 11)))
    assert ghosts.lines(0) == []
    ghosts.lay(frame, blank(OWN, time_s=100, east_m=50, north_m=20, yaw_rad=0))
    for time_s in range(100, 111):
        for line in ghosts.lines(time_s):
            fusion.consume(line, time_s)
        picture = fusion.picture(time_s)
    (track,) = picture.tracks
    speed_mps = target.speed_mps * 2.8 / scenario.own.speed_mps
    assert (track["east_m"], track["north_m"]) == pytest.approx((50 + target.north_m - 10 * speed_mps, 20), abs=1)
    assert track["v_east_mps"] == pytest.approx(-speed_mps, abs=0.1)
    assert track["ghost"]
    assert picture.identities[track["id"]].name == "GHOST 1"
