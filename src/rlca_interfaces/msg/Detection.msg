# One object that a detector follows.
int32 id  # Zero or more, and the same in every message about this object.
float64 x_m  # Its centre: forward of ours in base_link, east in map.
float64 y_m  # To port in base_link, north in map.
float64 sigma_m 5.0  # One standard deviation of the position.
bool has_velocity
float64 v_x_mps  # Over ground, along the same axes.
float64 v_y_mps
float64 length_m  # 0: unknown.
bool lost  # The detector has given it up.
