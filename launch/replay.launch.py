"""Run a bag through today's nodes. `--show-args` lists the arguments."""

from launch import LaunchDescription

from rlca_bringup.graphs.replay import GRAPH
from rlca_bringup.launcher import describe


def generate_launch_description() -> LaunchDescription:
    return describe(GRAPH)
