"""Train a policy, or wait for goals of the Train action. `--show-args` lists the arguments."""

from launch import LaunchDescription

from rlca_bringup.graphs.train import GRAPH
from rlca_bringup.launcher import describe


def generate_launch_description() -> LaunchDescription:
    return describe(GRAPH)
