# NMEA 0183 sentences, in the order in which fusion consumes them.
std_msgs/Header header
string run_id  # The start of a graph that this belongs to. Leave it empty in your own publishers.
float64 time_s  # The time that the batch reaches: the stamp, without its rounding.
bool picture  # Whether a picture is due at time_s, after these lines.
uint64 tick  # The number of that picture. Fusion fills it in.

# One element of each for every sentence.
string[] lines
string[] links
float64[] times_s
