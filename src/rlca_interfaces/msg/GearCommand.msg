# An order to the steering gear and the throttle, within the gear's limits.
std_msgs/Header header
string run_id  # The start of a graph that this belongs to. Leave it empty in your own publishers.
float64 rudder_rad  # Positive to starboard.
float64 speed_mps  # Through the water.
float64 yaw_rate_radps  # Anticlockwise: the steady turn that the rudder angle stands for.
float64 yaw_rad  # The heading to hold, anticlockwise from east, for steering:=ros+heading. NaN: none.
