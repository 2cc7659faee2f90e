"""The defaults that the command line and the nodes share. This imports little, so that launchers start quickly."""

from typing import Literal

Sensors = Literal["ideal", "realistic", "rough"]
"""Exact; with noise and gaps; and with biases, delays and false echoes too."""
Sea = Literal["calm", "waves", "rough"]
"""The outboard hull in still water; in waves; and in wind and tide too."""

POLICY = "default"
SAFE_DISTANCE_M = 30.0
"""From a small craft, as in the paper: two domains of 15 m."""
SCENARIO = "three_ships"
TRIAL_SPEED_MPS = 2.5
VESSEL = "lanxin"
