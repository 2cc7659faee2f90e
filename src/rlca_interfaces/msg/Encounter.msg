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
int64 UNSEEN_AHEAD=9  # In restricted visibility.
int64 UNSEEN_ABAFT=10

int64 id
int64 role  # Our part, latched until past and clear.
float64 range_m
float64 bearing_rad  # Off our bow, positive to starboard.
float64 dcpa_m
float64 tcpa_s
float64 dcpa_sigma_m
float64 safe_distance_m
float64 risk  # The collision risk index, from 0 to 1.
float64 urgency  # Which target matters most. It is above 1 for one that needs action soon.
bool heeded true  # Whether she is near enough, and well enough known, for the boat to act for her.

# The safe distance is kept from a line, which starts at bow from her centre and runs aft by long, as to a tow.
float64 bow_east_m
float64 bow_north_m
float64 long_east_m
float64 long_north_m

# Latched with the role: the time, our heading and velocity then, the time by which to act (or, standing on,
# until which to hold), how long an apparent action has been shown, and whether a manoeuvre of ours provoked it.
float64 opening_s
float64 opening_bearing_rad
float64 opening_yaw_rad
float64 opening_v_east_mps
float64 opening_v_north_mps
float64 act_by_s
float64 shown_s
bool provoked

# Her recent track, from which her paths are predicted. Turns are anticlockwise.
float64 seen_s  # When she was first seen.
float64 steady_s  # Since when she has kept this velocity, which is known to within the sigma.
float64 steady_v_east_mps
float64 steady_v_north_mps
float64 steady_sigma_mps
float64 turn_radps
float64 last_turn_rad
float64 earlier_turn_rad
float64 turned_s  # When she last changed course or speed.
float64 turns  # A fading sum of her changes of velocity, over her speed.
