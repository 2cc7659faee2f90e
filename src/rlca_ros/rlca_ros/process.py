"""A process that holds one node or several: the module `NAME_node` defines the class `NameNode`."""

import gc
import importlib
import signal
import sys
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from typing import Any

import rclpy
from rclpy.executors import Executor
from rclpy.experimental import EventsExecutor
from rclpy.signals import SignalHandlerOptions

from rlca.errors import InputError
from rlca_ros import BAD_INPUT, STOP_SIGNALS
from rlca_ros.dds import confine_if_local
from rlca_ros.stage import Stage

_POLL_S = 0.1


def create(name: str, **options: Any) -> Stage[Any]:
    """The node called `name`. `options` are those of rclpy's Node."""
    module = importlib.import_module(f"rlca_ros.{name}_node")
    node: Stage[Any] = getattr(module, f"{name.title().replace('_', '')}Node")(**options)
    return node


def host(members: Mapping[str, Sequence[str]]) -> int:
    """Run nodes, each with its own ROS arguments, until one finishes or a signal comes. Returns the exit status."""
    # Our own handlers leave the context alive, so that nodes can still publish as they close.
    signals: list[int] = []
    for number in STOP_SIGNALS:
        signal.signal(number, lambda number, _: signals.append(number))
    confine_if_local()
    rclpy.init(args=[], signal_handler_options=SignalHandlerOptions.NO)
    try:
        with ExitStack() as closing:
            closing.callback(rclpy.try_shutdown)
            executor: Executor = EventsExecutor()
            nodes = []
            for name, arguments in members.items():
                if signals:
                    return 0
                node = create(name, cli_args=list(arguments))
                closing.callback(node.destroy_node)
                nodes.append(node)
            closing.callback(executor.shutdown)
            for node in nodes:
                closing.callback(node.close)
                node.call_roll()
                executor.add_node(node)
            # Numba's many objects would make full collections pause the loop, and the exit take seconds.
            gc.freeze()
            never = rclpy.Future()
            closing.callback(gc.freeze)
            while not signals and not any(node.finished for node in nodes):
                executor.spin_until_future_complete(never, timeout_sec=_POLL_S)
    except (InputError, OSError) as error:
        print(f"rlca: {error}", file=sys.stderr)
        return BAD_INPUT if isinstance(error, InputError) else 1
    finally:
        for number in STOP_SIGNALS:
            signal.signal(number, signal.SIG_IGN)  # A terminal and a launcher may each send one.
    return 0
