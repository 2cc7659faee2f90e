# A record of one order to the gear. Nothing steers by it.
std_msgs/Header header
string run_id  # The start of a graph that this belongs to. Leave it empty in your own publishers.
float64 rudder_rad  # Positive to starboard. NaN: the link takes no rudder angle.
float64 yaw_rad  # Anticlockwise from east. NaN: the link takes no heading.
float64 speed_mps
bool stop
uint8[] sent  # The bytes that the steering link took.
