"""A training task whose episodes run in the world node."""

import time
from typing import Any

import numpy as np
from rclpy.client import Client
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node

from rlca.errors import InputError
from rlca.learning.recipe import Recipe
from rlca.learning.task import Evaluation, Integers, QFunction, Step, Task
from rlca_interfaces.srv import ResetWorld, StepWorld
from rlca_ros.world_node import service_name

_DISCOVERY_S = 120.0
_ANSWER_S = 600.0  # The first answer may have to wait for kernels to compile.
_POLL_S = 0.2


class RemoteTask(Task):
    """It spins `node` itself while it waits. Held-out evaluation stays local, on a task of the same recipe."""

    def __init__(self, node: Node, run_id: str, recipe: Recipe, seed: int, resumed_at_step: int = 0) -> None:
        self._local, self._boats = recipe.make_task(seed), recipe.boats
        self._executor = SingleThreadedExecutor(context=node.context)
        self._executor.add_node(node)
        reset = node.create_client(ResetWorld, service_name(run_id, "reset"))
        self._step = node.create_client(StepWorld, service_name(run_id, "step"))
        if not (reset.wait_for_service(_DISCOVERY_S) and self._step.wait_for_service(_DISCOVERY_S)):
            raise ConnectionError(f"no world node offers {reset.srv_name}")
        self._call(reset, recipe=recipe.model_dump_json(), seed=seed, resumed_at_step=resumed_at_step)

    def step(self, actions: Integers) -> Step:
        answer = self._call(self._step, actions=actions.tolist())
        return Step(np.array(answer.rewards), np.array(answer.terminated), np.array(answer.truncated))

    def evaluate(self, q_values: QFunction) -> Evaluation:
        return self._local.evaluate(q_values)

    def metadata(self) -> dict[str, str]:
        return self._local.metadata()

    def categories(self) -> Integers | None:
        return self._categories if len(self._categories) else None

    def _call(self, client: Client, **fields: object) -> Any:
        future, deadline_s = client.call_async(client.srv_type.Request(**fields)), time.monotonic() + _ANSWER_S
        while not future.done():
            if not client.service_is_ready() or time.monotonic() > deadline_s:
                raise ConnectionError("the world node has gone; resume from the last checkpoint")
            self._executor.spin_until_future_complete(future, _POLL_S)
        answer = future.result()
        if answer.error:
            raise InputError(f"world: {answer.error}")
        self.observations = np.array(answer.situation.observations, np.float32).reshape(self._boats, -1)
        self.masks = np.array(answer.situation.masks).reshape(self._boats, -1)
        self._categories = np.array(answer.situation.categories, np.int64)
        return answer
