"""The default network, on observations that the boat's own decision stage makes."""

import math

import numpy as np
import pytest
import torch
from stages import decider

from rlca.colregs.duties import ACTIONS, FOLLOW
from rlca.decision.features import FORMAT_2, LAG, TARGETS
from rlca.decision.policies.policy import load_policy
from rlca.errors import InputError
from rlca.learning.pair_network import PairNetwork, pair_geometry
from rlca.risk.assessor import Assessor
from rlca.state import OWN, TRACK, blank
from rlca.vessel.description import load_vessel

WIDTHS = [len(names) for names in FORMAT_2]


def observed(*targets):
    """The boat heads north at 3 m/s, among launches given as (east, north, velocity east, velocity north)."""
    own, tracks = blank(OWN, yaw_rad=math.pi / 2, v_north_mps=3.0), np.zeros(len(targets), TRACK)
    tracks["id"], tracks["length_m"] = range(1, len(targets) + 1), 7.0
    for name, column in zip(
        ("east_m", "north_m", "v_east_mps", "v_north_mps"), zip(*targets, strict=True), strict=True
    ):
        tracks[name] = column
    stage = decider(load_policy("vo"), load_vessel("lanxin"), [(0, 2000)], 3.0)
    return torch.from_numpy(stage.decide(own, tracks, Assessor().assess(own, tracks)).observation)[None]


def seen_from_her(observation):
    targets = observation[:, -TARGETS * WIDTHS[2] :].reshape(1, TARGETS, -1)
    return dict(zip(FORMAT_2[2], targets.split(1, 2), strict=True))


@pytest.mark.parametrize("side", [1, -1])
def test_a_crossing_launch_sees_the_boat_alike_from_either_side(side):
    # She is 240 m to one side and 180 m ahead, and crosses at 6 m/s. That passes 53.7 m off, after 44 s.
    observation = observed((side * 240, 180, -side * 6, 0))
    her = seen_from_her(observation)
    known = {"aspect_cos": 0.8, "aspect_sin": 0.6, "range": 10, "run": 2, "reach": 1, "own_across": -1, "side": -side}
    assert {name: her[name][0, 0].item() for name in known} == pytest.approx(known, abs=1e-5)

    actions = observation[:, : ACTIONS * WIDTHS[0]].reshape(1, ACTIONS, -1)
    geometry = pair_geometry(her, *actions[:, :, LAG:].transpose(1, 2).split(1, 1))[:, 0, 0, FOLLOW]
    miss, time = 53.67 / 30, 4.4
    assert geometry[4:8].tolist() == pytest.approx([miss / (0.75 + miss / 2), -time / (1 + time / 2), 0, -1], abs=0.01)


def test_one_action_alone_has_the_value_that_it_has_among_all():
    observations = observed((240, 180, -6, 0), (-200, 100, 5, 1), (20, 400, 0, -4)).repeat(ACTIONS, 1)
    network = PairNetwork(PairNetwork.Settings(), observations.shape[1], ACTIONS, dueling=True)
    alone = network.value_of(observations, torch.arange(ACTIONS)[:, None])[:, 0]
    assert alone.tolist() == pytest.approx(network(observations)[0].tolist(), abs=1e-6)
    assert alone.std() > 0


def test_the_order_of_the_targets_does_not_matter():
    observation = observed((240, 180, -6, 0), (-200, 100, 5, 1), (20, 400, 0, -4))
    network = PairNetwork(PairNetwork.Settings(), observation.shape[1], ACTIONS, dueling=True)
    rest, targets = observation.split([observation.shape[1] - TARGETS * WIDTHS[2], TARGETS * WIDTHS[2]], 1)
    backwards = torch.cat([rest, targets.reshape(TARGETS, -1).flip(0).reshape(1, -1)], 1)
    assert network(backwards)[0].tolist() == pytest.approx(network(observation)[0].tolist(), abs=1e-6)


def test_the_inputs_of_format_1_are_refused():
    with pytest.raises(InputError, match="format 1 has clearance"):
        PairNetwork(PairNetwork.Settings(), 370, 20, dueling=True)
