# Who steers the boat. Sent five times a second, and at once on a change or a command.
string STANDBY=standby
string ENGAGED=engaged
string HOLDING=holding
string TRIAL=trial
string STOPPED=stopped
string FAULT=fault

std_msgs/Header header
string run_id  # The start of a graph that this belongs to. Leave it empty in your own publishers.
string mode
string task  # What the decision node is to do: route, resume, hold or home. Empty: route.
string reason  # Why the helm entered this mode. Any alarms and warnings follow, each after "; ".
bool alarm  # A person must look at once. Always true in fault mode.
string[] refusals  # Why engaging would be refused now.
float64 rudder_order_rad  # As last sent; in standby, what would be. NaN: none.
float64 yaw_order_rad  # The same for a link that takes a heading. Anticlockwise from east.
float64 speed_order_mps
string command  # The operator's command that this answers, if any, with its outcome.
uint64 rejected  # Messages dropped as stale since the start.
