# What the decision stage asks for: a heading or a rudder angle, and a speed.
int64 HEADING=0
int64 RUDDER=1

int64 steering  # Which of the next two to obey.
float64 yaw_rad  # In the local ENU frame.
float64 rudder_rad  # Positive to starboard.
float64 speed_mps  # Through the water.
