"""Runs a plan with a process for each node, where there is no `ros2 launch` to do it.

Nodes are forked from this process. They then share the memory of their libraries, and one that dies is back sooner.
"""

import ctypes
import gc
import importlib
import multiprocessing
import os
import signal
import sys
import time
from multiprocessing.process import BaseProcess

from setproctitle import setproctitle

from rlca.geometry import wrap
from rlca_bringup.graph import Plan
from rlca_ros import BAD_INPUT, CLOSING_S, STOP_SIGNALS
from rlca_ros.process import host

_PR_SET_PDEATHSIG = 1


def supervise(plan: Plan) -> int:
    """Run until a signal comes or a node ends that does not respawn. Returns the exit status."""
    awaited = {*STOP_SIGNALS, signal.SIGCHLD}
    signal.pthread_sigmask(signal.SIG_BLOCK, awaited)
    _load_shared(plan)
    children = {name: _spawn(plan, name) for name in plan.members}
    try:
        while signal.sigwait(awaited) == signal.SIGCHLD:
            for name, child in children.items():
                status = child.exitcode
                if status is None:
                    continue
                if status not in (0, BAD_INPUT):
                    print(f"rlca: the {name} node died with status {status}", file=sys.stderr)
                if status == BAD_INPUT or not plan.members[name].respawn:
                    return status if status >= 0 else 1
                children[name] = _spawn(plan, name, plan.members[name].respawn_delay_s)
        return 0
    finally:
        _stop(list(children.values()))


def _load_shared(plan: Plan) -> None:
    for name, member in plan.members.items():
        if member.respawn:
            importlib.import_module(f"rlca_ros.{name}_node")
    wrap(0.0)  # Numba loads most of itself at the first call of a kernel.
    gc.freeze()  # A collection would write to every shared page, and so copy it.


def _spawn(plan: Plan, name: str, delay_s: float = 0.0) -> BaseProcess:
    def run() -> None:
        setproctitle(f"rlca_ros {name}")
        os.setpgid(0, 0)  # In a group of its own, a node hears of Ctrl-C only from us.
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)
        signal.pthread_sigmask(signal.SIG_SETMASK, ())
        time.sleep(delay_s)  # Here, so that one node's wait never holds up another.
        sys.exit(host({name: plan.ros_arguments(name)}))

    child = multiprocessing.get_context("fork").Process(target=run, name=name)
    child.start()
    return child


def _stop(children: list[BaseProcess]) -> None:
    for child in children:
        child.terminate()
    deadline = time.monotonic() + CLOSING_S
    for child in children:
        child.join(max(deadline - time.monotonic(), 0))
        if child.is_alive():
            child.kill()
            child.join()
