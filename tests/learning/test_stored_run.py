"""`release_0_2_0` is a run of the `default` recipe by 0.2.0, with a small network. Never make it again."""

import shutil
from pathlib import Path

import pytest
import torch
from stages import sail

from rlca.cli import main
from rlca.decision.policies.policy import load_policy
from rlca.errors import InputError
from rlca.evaluation.scoring import score
from rlca.learning.checkpoint import load_checkpoint
from rlca.learning.run_folder import read_table
from rlca.simulation.scenarios import load_suite
from rlca.vessel.description import load_vessel

STORED = Path(__file__).with_name("release_0_2_0")


def test_its_model_sails_clear_without_the_guard():
    scenarios = load_suite("classic")
    voyages = sail(scenarios, load_policy(STORED / "policy.onnx"), load_vessel("lanxin"), guard=False)
    for verdict in map(score, scenarios, voyages):
        assert verdict.arrived and all(target.closest_m >= target.safe_distance_m for target in verdict.targets)


def test_it_resumes_with_its_weights_and_its_optimiser(tmp_path):
    out = shutil.copytree(STORED, tmp_path / "run")
    assert main(["train", str(out / "recipe.yaml"), "--out", str(out), "--resume", "--steps", "305000"]) == 0
    before, after = (load_checkpoint(folder / "checkpoint.safetensors") for folder in (STORED, out))
    assert (before.progress.steps, before.progress.updates) == (300_053, 1165)
    assert after.progress.steps >= 305_000 and after.tensors["optimiser.0.step"] == after.progress.updates > 1165
    assert 0 < (after.tensors["online.critic.weight"] - before.tensors["online.critic.weight"]).abs().max() < 0.01
    assert read_table(out / "metrics.csv")["steps"][:2].tolist() == [150_080, 300_053]
    assert len(read_table(out / "episodes.csv")) == after.progress.episodes


def test_a_pickle_is_no_checkpoint(tmp_path):
    torch.save(load_checkpoint(STORED / "checkpoint.safetensors").tensors, tmp_path / "pickled")
    with pytest.raises(InputError, match="not a usable checkpoint"):
        load_checkpoint(tmp_path / "pickled")
