"""The defaults that the command line and the nodes share. This imports nothing, so that launchers start quickly."""

POLICY = "default"
SAFE_DISTANCE_M = 30.0
"""From a small craft, as in the paper: two domains of 15 m."""
SCENARIO = "three_ships"
VESSEL = "lanxin"
