"""Graphs of nodes as plain data, and the two ways to start one: `ros2 launch` and `./run`."""
