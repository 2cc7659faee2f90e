# Our boat in the local ENU frame.
float64 time_s
float64 east_m
float64 north_m
float64 yaw_rad  # Anticlockwise from east.
float64 yaw_rate_radps
float64 rudder_rad  # Positive to starboard.
float64 v_east_mps  # Over ground.
float64 v_north_mps
float64 drift_east_mps  # The part of the velocity that current and leeway give.
float64 drift_north_mps
float64 fix_age_s  # For how long the position has been dead-reckoned.
