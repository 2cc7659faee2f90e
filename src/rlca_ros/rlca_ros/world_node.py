"""The world node: the simulator as training uses it, a batch of episodes that services reset and step."""

from typing import Any

import numpy as np

from rlca.learning.recipe import Recipe
from rlca.learning.task import Task
from rlca_interfaces.msg import Situation
from rlca_interfaces.srv import ResetWorld, StepWorld
from rlca_ros.parameters import Parameters
from rlca_ros.stage import Stage


def service_name(run_id: str, verb: str) -> str:
    """A request goes to every server of a name, so two trainings side by side need names of their own."""
    return f"world/run_{run_id}/{verb}"


class WorldNode(Stage[Parameters]):
    def __init__(self, **options: Any) -> None:
        super().__init__("world", Parameters, **options)
        self._task: Task | None = None
        self.create_service(ResetWorld, service_name(self.settings.run_id, "reset"), self._reset)
        self.create_service(StepWorld, service_name(self.settings.run_id, "step"), self._step)

    def _reset(self, request: Any, response: Any) -> Any:
        try:
            self._task = Recipe.model_validate_json(request.recipe).make_task(request.seed, request.resumed_at_step)
            response.situation = _situation(self._task)
        except ValueError as error:
            response.error = " ".join(str(error).split())
        return response

    def _step(self, request: Any, response: Any) -> Any:
        if self._task is None:
            response.error = "reset the world first"
            return response
        actions, (boats, choices) = np.array(request.actions, np.int64), self._task.masks.shape
        if len(actions) != boats or actions.min() < 0 or actions.max() >= choices:
            response.error = f"expected {boats} actions, each from 0 to {choices - 1}"
            return response
        step = self._task.step(actions)
        response.rewards = step.rewards.tolist()
        response.terminated, response.truncated = step.terminated.tolist(), step.truncated.tolist()
        response.situation = _situation(self._task)
        return response


def _situation(task: Task) -> Situation:
    categories = task.categories()
    situation = Situation(masks=task.masks.ravel().tolist())
    situation.observations.frombytes(task.observations.astype(np.float32).tobytes())
    situation.categories = [] if categories is None else categories.tolist()
    return situation
