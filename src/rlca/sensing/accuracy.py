"""How accurate the instruments are taken to be, as one standard deviation."""

import math

from rlca.state import blank, layout

ACCURACY = layout(
    "fix_m fix_mps compass_rad ais_m ais_mps ais_course_rad radar_range_m radar_bearing_rad"
    " compass_bias_rad fix_wander_m lost_share"
    " radar_bias_rad radar_bias_m ais_late_s moored_jitter_m more_lost_share false_tracks_per_s swap_share no_ais_share"
)
"""The first line is white noise, which the filters are told. The rest is for the simulator alone: the size of a steady
error of the compass, a slow error of the fix, and the share of our own instruments' sentences that are lost. The third
line is the targets' side: the radar's steady errors, the longest delay of AIS, the scatter of a moored ship's position,
more losses, the rate of false tracks, and the shares of plots that swap and of small craft without AIS."""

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
    radar_bias_rad=math.radians(1.0),
    radar_bias_m=8.0,
    ais_late_s=5.0,
    moored_jitter_m=10.0,
    more_lost_share=0.05,
    false_tracks_per_s=2 / 60,
    swap_share=0.03,
    no_ais_share=0.3,
)
BY_NAME = {"ideal": IDEAL, "realistic": REALISTIC, "rough": ROUGH}
