import runpy
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from rlca.decision.policies.policy import load_policy
from rlca.learning.banana import FORWARD
from rlca.learning.recipe import load_recipe
from rlca.learning.trainer import train

ROOT = Path(__file__).resolve().parents[2]


def little_traffic():
    kinds = load_recipe("default").task_settings["traffic"]
    return {"changes": {"task_settings.traffic": dict.fromkeys(kinds, 0) | {"mixed": 20}}}


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize(("name", "options"), [("Paper", {}), ("Clearance", little_traffic()), ("Banana", {})])
def test_gymnasium_s_checker_passes(name, options):
    check_env(gymnasium.make(f"rlca.environments:rlca/{name}-v0", **options).unwrapped)


def test_the_vector_environment_restarts_as_gymnasium_s_wrappers_expect():
    fleet = gymnasium.make_vec("rlca.environments:rlca/Paper-v0", 3, changes={"task_settings.max_steps": 4})
    fleet = gymnasium.wrappers.vector.RecordEpisodeStatistics(fleet)
    assert fleet.reset(seed=1)[0] in fleet.observation_space
    steps = [fleet.step(np.full(3, 5)) for _ in range(9)]
    assert [truncated.all() for *_, truncated, _ in steps] == [False] * 3 + [True] + [False] * 4 + [True]
    assert steps[-1][-1]["episode"]["l"].tolist() == [4, 4, 4] and not steps[4][1].any()
    with pytest.raises(ValueError, match="from 0 to 10"):
        fleet.step(np.full(3, 11))


def test_a_banana_is_seen_and_eaten():
    field = gymnasium.make("rlca.environments:rlca/Banana-v0").unwrapped
    field.reset(seed=0)
    field.facing, field.bananas[:] = 1 + 0j, -15
    field.bananas[0] = 3.3
    observation = field.step(FORWARD)[0]
    assert observation.shape == (37,) and observation[15:20] == pytest.approx([1, 0, 0, 0, 3 / 15])
    assert sum(field.step(FORWARD)[1] for _ in range(5)) == 1


def test_the_trainer_takes_any_environment_with_discrete_actions(tmp_path):
    lake = {
        "id": "FrozenLake-v1",
        "arguments": {"desc": ["SFF", "HHG"], "is_slippery": False},
        "evaluation_episodes": 1,
    }
    changes = {"task_settings": lake, "replay.start_steps": 200, "returns.discount": 0.8, "target.blend": 0.2}
    changes |= {"evaluations": 1, "optimiser.learning_rate": 0.005, "exploration.end": 0.5}
    assert train(load_recipe("banana", changes, steps=2000), tmp_path).score == 1


def test_the_custom_reward_example_charges_for_the_rudder(monkeypatch):
    monkeypatch.syspath_prepend(ROOT)
    recipes = ROOT / "examples/custom_reward.yaml", "paper"
    gentle, plain = (load_recipe(name, {"boats": 2}).make_task(0).step(np.array([5, 0])).rewards for name in recipes)
    assert gentle - plain == pytest.approx([0, -10])


def test_a_network_trained_by_stable_baselines3_loads_as_a_policy(tmp_path):
    pytest.importorskip("stable_baselines3")
    runpy.run_path(str(ROOT / "examples/trained_elsewhere.py"))["main"](tmp_path / "sb3.onnx", 600)
    assert load_policy(tmp_path / "sb3.onnx").q_values(np.zeros((3, 9), np.float32)).shape == (3, 11)
