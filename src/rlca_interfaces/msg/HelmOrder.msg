# A record of one order to the gear. Nothing steers by it.
std_msgs/Header header
string run_id  # The start of a graph that this belongs to. Leave it empty in your own publishers.
float64 rudder_rad  # Positive to starboard.
float64 speed_mps
bool stop
uint8[] sent  # The bytes that the steering link took.
