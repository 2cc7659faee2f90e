"""How accurate the instruments are taken to be, as one standard deviation."""

import math

from rlca.state import blank, layout

ACCURACY = layout(
    "fix_m fix_mps compass_rad ais_m ais_mps ais_course_rad radar_range_m radar_bearing_rad"
    " compass_bias_rad fix_wander_m lost_share"
)
"""The first line is white noise, which the filters are told. The rest is for the simulator alone: the size of a steady
error of the compass, a slow error of the fix, and the share of our own instruments' sentences that are lost."""

_NOISE = {
    "fix_m": 1.5,
    "fix_mps": 0.1,
    "compass_rad": math.radians(0.5),
    "ais_m": 5.0,
    "ais_mps": 0.1,
    "ais_course_rad": math.radians(2.0),
    "radar_range_m": 5.0,
    "radar_bearing_rad": math.radians(1.0),
}

IDEAL = blank(ACCURACY)
REALISTIC = blank(ACCURACY, **_NOISE)
ROUGH = blank(
    ACCURACY,
    **_NOISE,
    compass_bias_rad=math.radians(3.0),
    fix_wander_m=2.0,
    lost_share=0.02,
)
BY_NAME = {"ideal": IDEAL, "realistic": REALISTIC, "rough": ROUGH}
