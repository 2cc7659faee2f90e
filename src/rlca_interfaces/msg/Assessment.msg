# A picture, with one encounter for each of its tracks, in the same order.
std_msgs/Header header
string run_id  # The start of a graph that this belongs to. Leave it empty in your own publishers.
Traffic traffic
Encounter[] encounters
