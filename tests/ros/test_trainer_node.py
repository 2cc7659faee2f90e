import numpy as np
import pytest

pytest.importorskip("rlca_interfaces.msg", reason="needs the ROS workspace: use ./run test")

from action_msgs.msg import GoalStatus
from rclpy.action import ActionClient

from rlca.errors import InputError
from rlca.learning.recipe import load_recipe
from rlca_interfaces.action import Train
from rlca_ros.remote_task import RemoteTask

SMALL = ["network_settings.hidden=[16]", "boats=8", "optimiser.updates_per_step=0.01", "optimiser.batch=32"]


def test_a_goal_gives_feedback_and_a_cancel_leaves_a_model_that_the_decision_node_sails(
    start_graph, probe, meeting, tmp_path
):
    trainer = start_graph("train")
    client, feedback = ActionClient(probe, Train, "/train/train"), []
    probe.until(client.server_is_ready)

    def wait(future):
        probe.until(future.done)
        return future.result()

    def send(**fields):
        return wait(client.send_goal_async(Train.Goal(**fields), lambda message: feedback.append(message.feedback)))

    refused = wait(send(recipe="absent").get_result_async())
    assert refused.status == GoalStatus.STATUS_ABORTED and "absent" in refused.result.message

    goal = send(recipe="paper", out=str(tmp_path / "run"), minutes=30.0, changes=SMALL)
    probe.until(lambda: len(feedback) >= 2)
    assert 0 < feedback[0].steps < feedback[-1].steps and 0 < feedback[-1].fraction < 1
    assert not send(recipe="paper").accepted
    assert wait(goal.cancel_goal_async()).goals_canceling
    outcome = wait(goal.get_result_async())
    assert outcome.status == GoalStatus.STATUS_CANCELED and not outcome.result.finished
    assert outcome.result.steps >= feedback[1].steps

    sim = start_graph("sim", scenario=meeting, policy=outcome.result.policy, out=tmp_path / "sim")
    trainer.interrupt()
    assert "Traceback" not in trainer.finish()
    assert "Result:" in sim.finish()


def test_the_world_node_gives_the_transitions_of_the_batched_world(start, probe):
    start("rlca_ros", "world", "--ros-args", "-p", "run_id:=test")
    few = {"traffic": {"mixed": 20}, "held_out": {"mixed": 2}}
    recipe, rng = (
        load_recipe("default", {"boats": 8}).model_copy(update={"task_settings": few}),
        np.random.default_rng(0),
    )
    # The batched one goes first, so that the node need not compile the kernels too.
    batched = recipe.make_task(5)
    remote = RemoteTask(probe, "test", recipe, seed=5)
    endings = 0
    for _ in range(300):
        np.testing.assert_allclose(remote.observations, batched.observations, atol=1e-5)
        assert np.array_equal(remote.masks, batched.masks)
        actions = (rng.random(batched.masks.shape) * batched.masks).argmax(axis=1)
        theirs, ours = remote.step(actions), batched.step(actions)
        np.testing.assert_allclose(theirs.rewards, ours.rewards, atol=1e-5)
        assert np.array_equal(theirs.terminated, ours.terminated) and np.array_equal(theirs.truncated, ours.truncated)
        endings += (ours.terminated | ours.truncated).sum()
    assert endings
    with pytest.raises(InputError, match="expected 8 actions"):
        remote.step(np.full(8, 1000))


def test_arguments_train_one_goal_through_the_world_node_to_the_same_model_as_the_trainer_alone(start_graph, tmp_path):
    from rlca.cli import main

    given = {"recipe": "paper", "steps": 3000, "seed": 2, "changes": " ".join([*SMALL, "evaluations=1"])}
    changes = [word for change in given["changes"].split() for word in ("--set", change)]
    assert main(["train", "paper", "--steps", "3000", "--seed", "2", "--out", str(tmp_path / "alone"), *changes]) == 0
    assert "node/policy.onnx" in start_graph("train", world="node", out=tmp_path / "node", **given).finish()
    assert (tmp_path / "node/policy.onnx").read_bytes() == (tmp_path / "alone/policy.onnx").read_bytes()
