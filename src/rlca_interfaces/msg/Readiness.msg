# The decision node's word to the helm, with each decision and also when it cannot make one.
std_msgs/Header header
string run_id  # The start of a graph that this belongs to. Leave it empty in your own publishers.
string[] objections  # Its reasons not to follow the route.
bool inside_area
float64 clearance  # The nearest ship's range over her safe distance.
bool can_resume  # Whether this mission has been begun and not finished, also before a restart.
string alarm  # Why a person must look, although the boat sails on.
