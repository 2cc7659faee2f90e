"""Calling somebody else's code with a limit on its time, from any thread."""

import ctypes
import queue
import threading
import time
from collections.abc import Callable
from typing import Any, TypeVar

Result = TypeVar("Result")

_of_caller = threading.local()


class OverrunError(Exception):
    """The call took too long."""


class _Runner(threading.Thread):
    """One thread takes all of a caller's jobs, because numerical libraries keep a pool of their own for each thread."""

    def __init__(self) -> None:
        super().__init__(name="planner", daemon=True)
        self.jobs: queue.SimpleQueue[Callable[[], Any] | None] = queue.SimpleQueue()
        self.outcomes: queue.SimpleQueue[tuple[Any, BaseException | None, float]] = queue.SimpleQueue()
        self.start()

    def run(self) -> None:
        while job := self.jobs.get():
            started_s = time.monotonic()
            try:
                self.outcomes.put((job(), None, time.monotonic() - started_s))
            except BaseException as error:
                self.outcomes.put((None, error, time.monotonic() - started_s))

    def abandon(self) -> None:
        """End the job at its next line of Python, so that an endless loop does not slow all the rest."""
        self.jobs.put(None)
        ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(self.ident or 0), ctypes.py_object(SystemExit))


def call_within(limit_s: float, job: Callable[[], Result]) -> tuple[Result, BaseException | None]:
    """What the job returned, and what it raised. Raises OverrunError when the time is up."""
    runner, _of_caller.runner = getattr(_of_caller, "runner", None) or _Runner(), None
    runner.jobs.put(job)
    try:
        result, error, taken_s = runner.outcomes.get(timeout=min(limit_s, threading.TIMEOUT_MAX))
    except queue.Empty:
        runner.abandon()
        raise OverrunError from None
    _of_caller.runner = runner
    if taken_s > limit_s:  # Compiled code can keep every other thread waiting until it is done.
        raise OverrunError
    return result, error
