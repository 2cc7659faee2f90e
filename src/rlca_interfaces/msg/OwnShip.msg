# Our boat, at the compass's rate.
std_msgs/Header header
string run_id  # The start of a graph that this belongs to. Leave it empty in your own publishers.
uint64 tick  # The latest picture.
Origin origin
OwnState state
