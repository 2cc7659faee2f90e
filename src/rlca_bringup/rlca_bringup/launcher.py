"""Turns a graph into a launch description, for `ros2 launch`."""

from typing import Any

from launch import LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, GroupAction, OpaqueFunction, Shutdown
from launch_ros.actions import Node

from rlca_bringup.graph import Graph, Plan
from rlca_ros import BAD_INPUT, CLOSING_S


def describe(graph: Graph) -> LaunchDescription:
    """Every node gets a process of its own."""
    declared = graph.declared()

    def start(context: LaunchContext) -> list[Node]:
        plan = graph.plan({name: value for name, value in context.launch_configurations.items() if name in declared})
        return [_node(plan, name) for name in plan.members]

    # Planning comes first, while the arguments that were given can still be told from the defaults.
    declarations = [
        DeclareLaunchArgument(name, default_value=default, description=description)
        for name, (default, description) in declared.items()
    ]
    # The group keeps those defaults from the next graph that the same launch file includes.
    return LaunchDescription([GroupAction([OpaqueFunction(function=start), *declarations])])


def _node(plan: Plan, name: str) -> Node:
    def on_exit(event: Any, context: LaunchContext) -> list[Shutdown]:
        # Naming the plan here keeps it, and all that it holds, for as long as the node runs.
        if context.is_shutdown or (plan.members[name].respawn and event.returncode != BAD_INPUT):
            return []
        if event.returncode:
            # Raising is the one way to make ros2 launch exit with a failure.
            raise ChildProcessError(f"the {name} node ended with status {event.returncode}")
        return [Shutdown(reason=f"the {name} node finished")]

    return Node(
        package="rlca_ros",
        executable=name,
        arguments=plan.ros_arguments(name),
        additional_env=plan.environment,
        output="screen",
        respawn=plan.members[name].respawn,
        respawn_delay=plan.members[name].respawn_delay_s,
        sigterm_timeout=str(CLOSING_S),
        on_exit=on_exit,
    )
