"""The trainer node: the `train` action, around the same trainer as `rlca train`."""

import argparse
import math
import shlex
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from typing import Any

import rclpy
from rclpy.action import ActionServer, CancelResponse, GoalResponse
from rclpy.action.server import ServerGoalHandle
from rclpy.callback_groups import ReentrantCallbackGroup

from rlca import defaults
from rlca.cli.train import parse_change, require_training_packages
from rlca.errors import InputError
from rlca.learning.progress import Progress, describe
from rlca.learning.recipe import load_recipe
from rlca.outputs import output_folder
from rlca_interfaces.action import Train
from rlca_ros.parameters import TrainerParameters
from rlca_ros.remote_task import RemoteTask
from rlca_ros.stage import Stage

_POLL_S = 0.1


class TrainerNode(Stage[TrainerParameters]):
    """One goal at a time, on a thread of its own, so that a cancel is heard while it runs."""

    def __init__(self, **options: Any) -> None:
        super().__init__("trainer", TrainerParameters, **options)
        require_training_packages()
        self._worker = ThreadPoolExecutor(1)
        self._closing = threading.Event()
        self._busy = False
        self._job: tuple[Future[Any], rclpy.Future] | None = None
        self._evaluations = 0
        self._server = ActionServer(
            self,
            Train,
            "train",
            self._execute,
            goal_callback=self._consider,
            cancel_callback=lambda _: CancelResponse.ACCEPT,
            callback_group=ReentrantCallbackGroup(),
        )
        self.create_wall_timer(_POLL_S, self._collect)

    def start(self) -> None:
        fields = self.settings.model_dump(include=set(Train.Goal.get_fields_and_field_types()))
        if not any(fields.values()):
            self.get_logger().info(f"waiting for goals on {self.resolve_topic_name('train')}; recipe:=NAME starts one")
            return
        self._busy = True
        goal = Train.Goal(**fields | {"changes": shlex.split(self.settings.changes)})
        self._submit(goal, lambda feedback: None, lambda: False).add_done_callback(self._end)

    def close(self) -> None:
        """Like a cancel, this leaves the best policy so far and a checkpoint."""
        self._closing.set()
        self._worker.shutdown()
        self._server.destroy()

    def _end(self, outcome: rclpy.Future) -> None:
        outcome.result()  # A failure of the command line's goal is the process's failure.
        self.finished = True

    def _consider(self, goal: Any) -> GoalResponse:
        busy, self._busy = self._busy, True
        return GoalResponse.REJECT if busy else GoalResponse.ACCEPT

    async def _execute(self, handle: ServerGoalHandle) -> Any:
        try:
            result = await self._submit(handle.request, handle.publish_feedback, lambda: handle.is_cancel_requested)
        except (InputError, OSError) as error:
            self.get_logger().error(str(error))
            handle.abort()
            return Train.Result(message=str(error))
        finally:
            self._busy = False
        if handle.is_cancel_requested and not result.finished:
            handle.canceled()
        else:
            handle.succeed()
        return result

    def _submit(self, goal: Any, report: Callable[[Any], None], cancelled: Callable[[], bool]) -> rclpy.Future:
        outcome = rclpy.Future()
        self._job = self._worker.submit(self._train, goal, report, cancelled), outcome
        return outcome

    def _collect(self) -> None:
        """Hand a finished job's outcome to the executor's thread."""
        if self._job and self._job[0].done():
            (job, outcome), self._job = self._job, None
            if error := job.exception():
                outcome.set_exception(error)
            else:
                outcome.set_result(job.result())

    def _train(self, goal: Any, report: Callable[[Any], None], cancelled: Callable[[], bool]) -> Any:
        try:
            changes = dict(map(parse_change, goal.changes))
        except argparse.ArgumentTypeError as error:
            raise InputError(f"changes: {error}") from error
        name, budget = goal.recipe or defaults.POLICY, {"minutes": goal.minutes or None, "steps": goal.steps or None}
        recipe, out = load_recipe(name, changes, vessel=goal.vessel, **budget), output_folder(goal.out, name)

        from rlca.learning import run_folder
        from rlca.learning.trainer import train

        with ExitStack() as closing:
            task = None
            if self.settings.world == "node":
                client = rclpy.create_node("trainer_client", namespace=self.get_namespace(), use_global_arguments=False)
                closing.callback(client.destroy_node)
                checkpoint = run_folder.claim(out, goal.resume, goal.overwrite)
                resumed_at_step = checkpoint.progress.steps if checkpoint else 0
                task = RemoteTask(client, self.settings.run_id, recipe, goal.seed, resumed_at_step)
            self._evaluations = 0
            progress = train(
                recipe,
                out,
                seed=goal.seed,
                device=self.settings.device,
                resume=goal.resume,
                overwrite=goal.overwrite,
                task=task,
                on_progress=lambda progress: report(self._feedback(progress)),
                cancelled=lambda: self._closing.is_set() or cancelled(),
                command=_command(goal, name),
            )
        policy = str((out / run_folder.POLICY).resolve())
        message = f"kept the policy of step {progress.best_steps:,} ({describe(progress.best_figures)}) in {policy}"
        self.get_logger().info(message)
        best_score = _number(progress.best_score)
        return Train.Result(
            finished=progress.finished, message=message, policy=policy, steps=progress.steps, best_score=best_score
        )

    def _feedback(self, progress: Progress) -> Any:
        summary = f"{progress.fraction:.0%}, {progress.steps:,} steps"
        self.diagnose(self.now_s(), summary, figures=describe(progress.figures))
        if progress.evaluations != self._evaluations:
            self._evaluations = progress.evaluations
            self.get_logger().info(f"{summary}: {describe({'score': _number(progress.score), **progress.figures})}")
        numbers = ("fraction", "seconds", "epsilon", "mean_return", "score", "best_score")
        fields = {name: _number(getattr(progress, name)) for name in numbers}
        return Train.Feedback(steps=progress.steps, episodes=progress.episodes, **fields)


def _number(value: float | None) -> float:
    return math.nan if value is None else float(value)


def _command(goal: Any, recipe: str) -> str:
    """The `rlca train` command that gives the same model, for its card."""
    options = [
        (f"--{name}", str(getattr(goal, name)))
        for name in ("out", "vessel", "minutes", "steps", "seed")
        if getattr(goal, name)
    ]
    options += [("--set", change) for change in goal.changes]
    return shlex.join(["rlca", "train", recipe, *(word for option in options for word in option)])
