"""Starts a graph without `ros2 launch`."""

import importlib
import os
import sys
from collections.abc import Sequence

from rlca.errors import InputError
from rlca_bringup.graph import Graph
from rlca_ros import BAD_INPUT

_SEPARATE = "--separate"


def main(name: str, words: Sequence[str]) -> int:
    graph: Graph = importlib.import_module(f"rlca_bringup.graphs.{name}").GRAPH
    if {"-h", "--help", "--show-args"} & set(words):
        print(_help(graph))
        return 0
    try:
        plan = graph.plan(dict(_split(word) for word in words if word != _SEPARATE))
    except (InputError, OSError) as error:
        print(f"rlca: {error}", file=sys.stderr)
        return BAD_INPUT
    os.environ.update(plan.environment)
    # Only now, so that help and bad arguments are answered at once.
    from rlca_bringup.supervisor import supervise
    from rlca_ros.process import host

    if not graph.one_process or _SEPARATE in words:
        return supervise(plan)
    return host({member: plan.ros_arguments(member) for member in plan.members})


def _split(word: str) -> tuple[str, str]:
    name, assigns, value = word.partition(":=")
    if not assigns:
        raise InputError(f"{word}: arguments are written name:=value (see --help)")
    return name, value


def _help(graph: Graph) -> str:
    rows = {
        f"{name}:={'REQUIRED' if default is None else default}": description
        for name, (default, description) in graph.declared().items()
    }
    if graph.one_process:
        rows[_SEPARATE] = "run each node in a process of its own, as ros2 launch does"
    lines = [f"  {argument:<28} {description}" for argument, description in rows.items()]
    return "\n".join([f"usage: ./run {graph.name} [name:=value …]", "", graph.summary, "", *lines])
