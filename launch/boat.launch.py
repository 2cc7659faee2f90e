"""Run on a boat's links until stopped. `--show-args` lists the arguments."""

from launch import LaunchDescription

from rlca_bringup.graphs.boat import GRAPH
from rlca_bringup.launcher import describe


def generate_launch_description() -> LaunchDescription:
    return describe(GRAPH)
