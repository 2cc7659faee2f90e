# What the risk stage knows of one target.
int64 NONE=0
int64 HEAD_ON=1
int64 CROSSING_GIVE_WAY=2
int64 OVERTAKING=3
int64 CROSSING_STAND_ON=4
int64 OVERTAKEN=5
int64 PRIVILEGED=6
int64 DOUBTFUL=7
int64 STATIONARY=8

int64 id
int64 role  # Our part, latched until past and clear.
float64 range_m
float64 bearing_rad  # Off our bow, positive to starboard.
float64 dcpa_m
float64 tcpa_s
float64 dcpa_sigma_m
float64 safe_distance_m
float64 risk  # The collision risk index, from 0 to 1.

# The safe distance is kept from a line, which starts at bow from her centre and runs aft by long, as to a tow.
float64 bow_east_m
float64 bow_north_m
float64 long_east_m
float64 long_north_m

# Latched with the role: our heading and velocity then, the time by which to act, and how long action has been shown.
float64 opening_yaw_rad
float64 opening_v_east_mps
float64 opening_v_north_mps
float64 act_by_s
float64 shown_s
bool provoked
