"""Each part of the method against worked values."""

import numpy as np
import pytest
import torch

from rlca.learning.exploration import CategoryBonus, explore
from rlca.learning.learner import Learner
from rlca.learning.network import QHead
from rlca.learning.recipe import Replay, Returns, load_recipe
from rlca.learning.replay import Batch, ReplayBuffer
from rlca.learning.task import Step


def filled(moves, capacity=100, discard_half=False, **returns):
    """One boat that sees t and earns 1 at step t. A move is . (greedy), x (exploring), T, C (cut short) or r."""
    replay = ReplayBuffer(Replay(capacity=capacity, discard_half=discard_half), Returns(**returns), 1, 1, 2)
    for t, move in enumerate(moves):
        is_, ones = (lambda kind, move=move: np.array([move == kind])), np.ones(1, np.float32)
        replay.begin(ones[None] * t, np.array([[True, t % 2 == 0]]))
        replay.finish(np.array([t % 2]), is_("x"), Step(ones, is_("T"), is_("C")), is_("r"))
    return replay


def transitions(replay):
    batch = replay.sample(500, np.random.default_rng(0))
    assert (batch.actions == batch.observations[:, 0] % 2).all()
    assert (batch.next_masks[:, 1] == (batch.next_observations[:, 0] % 2 == 0)).all()
    columns = batch.observations[:, 0], batch.returns, batch.discounts, batch.next_observations[:, 0]
    return {first: tuple(rest) for first, *rest in torch.stack(columns, 1).tolist()}


def test_returns_stop_at_endings_and_only_truncation_bootstraps():
    assert transitions(filled("...Tr.Cr..", discount=0.5, n_step=3)) == {
        0: (1.75, 0.125, 3),
        1: (1.75, 0, 4),
        2: (1.5, 0, 4),
        3: (1, 0, 4),
        5: (1.5, 0.25, 7),
        6: (1, 0.5, 7),
        8: (1, 0.5, 9),
    }


@pytest.mark.parametrize(("cut", "expected"), [(False, (1.75, 0.125, 3)), (True, (1.5, 0.25, 2))])
def test_a_return_may_stop_before_an_exploratory_action(cut, expected):
    assert transitions(filled("x.x..", discount=0.5, n_step=3, cut_at_exploration=cut))[0] == expected


@pytest.mark.parametrize(("discard_half", "oldest"), [(False, 2), (True, 5)])
def test_a_full_buffer_drops_its_oldest_step_or_half(discard_half, oldest):
    kept = transitions(filled("." * 12, capacity=10, discard_half=discard_half, discount=0.5))
    assert kept == {t: (1, 0.5, t + 1) for t in range(oldest, 11)}


def test_exploration_is_even_over_the_allowed_actions():
    masks = np.tile([True, False, True, True], (6000, 1))
    actions = explore(np.zeros(6000, np.int64), masks, 0.6, np.random.default_rng(0))
    assert np.bincount(actions) / 6000 == pytest.approx([0.6, 0, 0.2, 0.2], abs=0.02)
    assert 1 not in actions


def test_the_category_bonus_is_equation_44():
    bonus = CategoryBonus(0.005)
    bonus.reward(np.array([7, 7, 7]), np.ones(3, bool))
    rewards = bonus.reward(np.array([7, 8, 7]), np.array([True, True, False]))
    assert rewards == pytest.approx([0.005 / 2.0001, 0.005 / 1.0001, 0])


def test_dueling_heads_add_the_value_to_centred_advantages():
    head = QHead(1, 3, dueling=True)
    head.linear.bias.data = torch.tensor([10.0, 1, 2, 6])
    assert head(torch.zeros(1, 1)).tolist() == [[8, 9, 13]]


def constant_learner(**changes):
    """The online network values three actions at 1, 3, 2 and the target at 30, 10, 20."""
    changes |= {"dueling": False, "network_settings.hidden": [1], "bfloat16": False, "replay.capacity": 64}
    learner = Learner(load_recipe("paper", changes), 1, 3, 0, torch.device("cpu"))
    for network, values in (learner.online, [1.0, 3, 2]), (learner.target, [30.0, 10, 20]):
        network[-1].linear.weight.data.zero_()
        network[-1].linear.bias.data = torch.tensor(values)
    return learner


BATCH = Batch(
    torch.zeros(3, 1),
    torch.zeros(3, dtype=torch.int64),
    torch.ones(3),
    torch.tensor([0.5, 0.5, 0.0]),
    torch.zeros(3, 1),
    torch.tensor([[True, True, True], [False, False, True], [False, False, False]]),
    torch.arange(3),
)


@pytest.mark.parametrize("update", ["hard", "soft"])
@pytest.mark.parametrize(("double", "expected"), [(False, [16, 11, 1]), (True, [6, 11, 1])])
def test_targets_are_equations_29_and_30_over_the_allowed_actions(update, double, expected):
    assert constant_learner(**{"target.double": double, "target.update": update}).targets(BATCH).tolist() == expected


def test_a_hard_target_moves_only_when_copied():
    learner = constant_learner()
    learner.update(BATCH, learning_rate=0.0)
    assert learner.targets(BATCH).tolist() == [6, 11, 1]
    learner.copy_to_target()
    assert learner.targets(BATCH).tolist() == [2.5, 2, 1]


def test_a_hard_target_s_memory_is_not_used_for_a_newer_observation_in_the_same_place():
    learner = constant_learner()
    learner.targets(BATCH)
    learner.target[-1].linear.bias.data *= 2
    assert learner.targets(BATCH._replace(serials=torch.tensor([64, 1, 2]))).tolist() == [11, 11, 1]


def test_a_soft_target_takes_a_hundredth_of_the_online_network():
    learner = constant_learner(**{"target.update": "soft"})
    learner.update(BATCH, learning_rate=0.0)
    assert learner.target[-1].linear.bias.tolist() == pytest.approx([29.71, 9.93, 19.82])
