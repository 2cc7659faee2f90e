"""Runs a plan with a process for each node, where there is no `ros2 launch` to do it."""

import ctypes
import signal
import subprocess
import sys
import time

from rlca_bringup.graph import RESPAWN_DELAY_S, Plan
from rlca_ros import BAD_INPUT, CLOSING_S, STOP_SIGNALS

_PR_SET_PDEATHSIG = 1


def supervise(plan: Plan) -> int:
    """Run until a signal comes or a node ends that does not respawn. Returns the exit status."""
    awaited = {*STOP_SIGNALS, signal.SIGCHLD}
    signal.pthread_sigmask(signal.SIG_BLOCK, awaited)
    children = {name: _spawn(plan, name) for name in plan.members}
    try:
        while signal.sigwait(awaited) == signal.SIGCHLD:
            for name, child in children.items():
                status = child.poll()
                if status is None:
                    continue
                if status not in (0, BAD_INPUT):
                    print(f"rlca: the {name} node died with status {status}", file=sys.stderr)
                if status == BAD_INPUT or not plan.members[name].respawn:
                    return status if status >= 0 else 1
                time.sleep(RESPAWN_DELAY_S)
                children[name] = _spawn(plan, name)
        return 0
    finally:
        _stop(list(children.values()))


def _spawn(plan: Plan, name: str) -> subprocess.Popen[bytes]:
    prctl = ctypes.CDLL(None).prctl

    def follow_parent() -> None:
        prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)
        signal.pthread_sigmask(signal.SIG_SETMASK, ())

    command = [sys.executable, "-P", "-m", "rlca_ros", name, *plan.ros_arguments(name)]
    # In a group of its own, a node hears of Ctrl-C only from us, and never while it is still importing.
    return subprocess.Popen(command, stdin=subprocess.DEVNULL, preexec_fn=follow_parent, process_group=0)


def _stop(children: list[subprocess.Popen[bytes]]) -> None:
    for child in children:
        child.terminate()
    deadline = time.monotonic() + CLOSING_S
    for child in children:
        try:
            child.wait(max(deadline - time.monotonic(), 0))
        except subprocess.TimeoutExpired:
            child.kill()
            child.wait()
