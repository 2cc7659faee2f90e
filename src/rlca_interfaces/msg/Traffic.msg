# The picture: our boat and every target, once a second. Each later stage answers it once.
std_msgs/Header header
string run_id  # The start of a graph that this belongs to. Leave it empty in your own publishers.
uint64 tick  # Counts pictures from 0.
Origin origin
OwnState own
Track[] tracks
