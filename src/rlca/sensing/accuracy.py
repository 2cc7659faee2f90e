"""How accurate the instruments are taken to be, as one standard deviation."""

import math

from rlca.state import blank, layout

ACCURACY = layout("fix_m fix_mps compass_rad ais_m ais_mps ais_course_rad radar_range_m radar_bearing_rad")

IDEAL = blank(ACCURACY)
REALISTIC = blank(
    ACCURACY,
    fix_m=1.5,
    fix_mps=0.1,
    compass_rad=math.radians(0.5),
    ais_m=5.0,
    ais_mps=0.1,
    ais_course_rad=math.radians(2.0),
    radar_range_m=5.0,
    radar_bearing_rad=math.radians(1.0),
)
BY_NAME = {"ideal": IDEAL, "realistic": REALISTIC}
