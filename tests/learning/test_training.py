import shutil
import time

import numpy as np
import pytest
import torch
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

from rlca import resources
from rlca.cli import main
from rlca.decision.policies.onnx_network import OnnxNetwork
from rlca.decision.policies.policy import load_policy
from rlca.errors import InputError
from rlca.learning.checkpoint import load_checkpoint
from rlca.learning.export import to_onnx
from rlca.learning.recipe import load_recipe
from rlca.learning.run_folder import read_table
from rlca.learning.task import Evaluation, Step, Task
from rlca.learning.trainer import train


@pytest.fixture(scope="module")
def finished(recipe, tmp_path_factory):
    out = tmp_path_factory.mktemp("run")
    return out, train(recipe, out, seed=3)


def weights(out):
    return load_checkpoint(out / "checkpoint.safetensors").tensors["online.0.weight"]


class Chain(Task):
    """Action 1 twice earns 1. Action 0 ends the episode with 0.1, and action 2 would earn 5 but is never allowed."""

    def __init__(self, scores=(0.0,), standard_error=0.0):
        self.standard_error = standard_error
        self.place, self.ended, self.scores, self.seen = np.zeros(8, int), np.zeros(8, bool), list(scores), []
        self.masks, self.observations = np.tile([True, True, False], (8, 1)), np.eye(3, dtype="f4")[self.place]

    def step(self, actions):
        sailing, self.place = ~self.ended, np.where(self.ended, 0, self.place + 1)
        self.ended = sailing & ((actions != 1) | (self.place == 2))
        self.observations = np.eye(3, dtype="f4")[self.place]
        return Step(self.ended * np.array([0.1, 1.0, 5.0])[actions], self.ended, np.zeros(8, bool))

    def evaluate(self, q_values):
        self.seen.append(q_values(np.eye(3, dtype="f4")))
        return Evaluation(self.scores[len(self.seen) - 1], {}, self.standard_error)


def test_a_later_policy_is_kept_unless_it_is_clearly_worse_than_the_highest(small, tmp_path):
    recipe = load_recipe("paper", small | {"exploration.category_bonus": 0, "evaluations": 3}, steps=300)
    result = train(recipe, tmp_path, task=Chain(scores=[3.0, 2.7, 2.5], standard_error=0.2))
    assert (result.top_score, result.best_score, result.score) == (3.0, 2.7, 2.5)


def test_slow_evaluations_do_not_eat_a_budget_in_minutes(small, tmp_path):
    class Slow(Chain):
        def evaluate(self, q_values):
            time.sleep(0.3)
            return Evaluation(0.0, {})

    recipe = load_recipe("paper", small | {"exploration.category_bonus": 0, "evaluations": 50}, minutes=0.05)
    assert train(recipe, tmp_path, task=Slow()).evaluations <= 4


def test_it_learns_the_true_values_of_a_small_task_and_keeps_the_best_policy(small, tmp_path):
    changes = {"returns": {"discount": 0.5, "reward_scale": 1}, "exploration.category_bonus": 0, "evaluations": 3}
    changes |= {"optimiser": {"method": "adam", "learning_rate": 0.02, "final_learning_rate": 0.0, "batch": 64}}
    task = Chain(scores=[1.0, 3.0, 2.0])
    result = train(load_recipe("paper", small | changes, steps=1500), tmp_path, task=task)
    assert task.seen[-1][:2, :2] == pytest.approx(np.array([[0.1, 0.5], [0.1, 1.0]]), abs=0.02)
    assert (result.best_score, result.score) == (3.0, 2.0)
    kept = OnnxNetwork((tmp_path / "policy.onnx").read_bytes())(np.eye(3, dtype="f4"))
    assert kept == pytest.approx(task.seen[1], abs=1e-5)


def test_a_run_leaves_its_policy_card_metrics_and_curve(finished, recipe):
    out, result = finished
    assert result.finished and 600 <= result.steps < 608 and result.updates == pytest.approx((600 - 64) / 8, abs=2)
    assert load_policy(out / "policy.onnx").by_rudder
    assert "| Seed | 3 |" in (out / "policy.md").read_text()
    assert load_recipe(out / "recipe.yaml") == recipe
    assert (out / "learning_curve.png").read_bytes().startswith(b"\x89PNG")
    scores = read_table(out / "metrics.csv")["score"]
    assert len(scores) == 2 and scores.max() == result.best_score
    assert [event.value for event in EventAccumulator(str(out / "tensorboard")).Reload().Scalars("score")] == (
        pytest.approx(scores.tolist())
    )


def test_the_same_seed_and_steps_give_the_same_model(finished, recipe, tmp_path):
    train(recipe, tmp_path, seed=3)
    assert (tmp_path / "policy.onnx").read_bytes() == (finished[0] / "policy.onnx").read_bytes()
    (tmp_path / "notes.txt").write_text("mine")
    train(recipe, tmp_path, seed=4, overwrite=True)
    assert not torch.equal(weights(tmp_path), weights(finished[0]))
    assert len(read_table(tmp_path / "metrics.csv")) == 2 and (tmp_path / "notes.txt").read_text() == "mine"


def test_a_killed_run_goes_on_from_its_checkpoint(recipe, tmp_path):
    run, killed, steps = tmp_path / "run", tmp_path / "killed", iter(range(1000))

    def copy_as_a_kill_would_leave_it():
        if next(steps) == 55:
            shutil.copytree(run, killed)
        return killed.exists()

    assert not train(recipe, run, cancelled=copy_as_a_kill_would_leave_it).finished
    with (killed / "episodes.csv").open("a") as episodes:
        episodes.write("440,4")
    saved, saved_weights = load_checkpoint(killed / "checkpoint.safetensors").progress, weights(killed)
    with pytest.raises(InputError, match="seed was 0 and is now 1"):
        train(recipe, killed, seed=1, resume=True)

    first = train(recipe, killed, resume=True, cancelled=lambda: True)
    assert 300 <= saved.steps < first.steps <= saved.steps + 8 and torch.equal(weights(killed), saved_weights)
    result = train(recipe, killed, resume=True)
    assert result.finished and result.updates > saved.updates and not torch.equal(weights(killed), saved_weights)
    assert len(read_table(killed / "episodes.csv")) == result.episodes


def test_a_used_folder_is_left_alone(finished, recipe):
    before = {path: path.stat().st_mtime_ns for path in finished[0].iterdir()}
    with pytest.raises(InputError, match="not empty"):
        train(recipe, finished[0])
    assert before == {path: path.stat().st_mtime_ns for path in finished[0].iterdir()}


@pytest.mark.filterwarnings("ignore::torch.jit.TracerWarning")
def test_an_export_that_differs_from_torch_is_refused():
    class Branching(torch.nn.Module):
        def forward(self, observations):
            return observations * 2 if observations.sum() > 0 else observations * 3

    with pytest.raises(RuntimeError, match="differs from the torch network"):
        to_onnx(Branching(), np.array([[1.0, 1.0], [-5.0, -5.0]]), {})


def test_the_command_trains_for_another_hull(small, tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    hull = tmp_path / "slow.yaml"
    hull.write_text(resources.find("vessel", "lanxin").read_text().replace("k_per_s: 0.71", "k_per_s: 0.3"))
    changes = [f"--set={key}={value}" for key, value in small.items()]
    assert main(["train", "paper", "--minutes=0.002", f"--vessel={hull}", *changes]) == 0
    assert "100%" in capsys.readouterr().out
    (model,) = tmp_path.glob("runs/paper-*/policy.onnx")
    assert load_policy(model).card.coverage.k_per_s == (0.3, 0.3)
    assert main(["train", "paper", "--resume"]) == 2
    assert "name the run's folder" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["absent"], "no built-in recipe"),
        (["paper", "--minutes=0"], "budget.minutes"),
        (["paper", "--set=target.dubble=false"], "target.dubble"),
        (["paper", "--set=task_settings.rewards.terminal=much"], "task_settings: rewards.terminal"),
        (["paper", "--set=network=lstm"], "cannot load 'lstm'"),
        (["paper", "--set=replay.capacity=10"], "replay.capacity"),
        (["paper", "--set=replay.capacity=1000000000000"], "more memory"),
        (["paper", "--device=cuda:99"], "not available"),
        (["banana", "--set=task_settings.id=Pendulum-v1"], "needs Discrete"),
        (["banana", "--set=exploration.category_bonus=1"], "has no categories"),
    ],
)
def test_bad_input_gets_one_line_and_leaves_no_folder(arguments, cause, tmp_path, capsys):
    assert main(["train", "--minutes=1", *arguments, f"--out={tmp_path}/run"]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line and not (tmp_path / "run").exists()


def test_a_recipe_that_extends_itself_is_refused(tmp_path):
    (tmp_path / "loop.yaml").write_text("extends: loop.yaml")
    with pytest.raises(InputError, match="a loop"):
        load_recipe(tmp_path / "loop.yaml")
