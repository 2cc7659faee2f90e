# How the instruments are doing, ten times a second. Ages are of the last valid report, and infinite before one.
std_msgs/Header header
string run_id  # The start of a graph that this belongs to. Leave it empty in your own publishers.
float64 fix_age_s
float64 heading_age_s  # Of a real compass, never of course over ground.
float64 rudder_age_s
string heading_source  # compass, course over ground, or none.
uint64 fixes  # Running counts.
uint64 headings
uint64 rudders
uint64 clock_jumps
uint64 position_jumps
LinkHealth[] links
string traffic  # targets, empty sea, or silent.
int64[] lost_ids  # The lost tracks that could come near.
uint32 silent_ships  # The ships in range that have all fallen silent together.
float64 ships_age_s  # Of the last report of any ship.
float64 autopilot_age_s  # From HTD.
bool autopilot_override
string autopilot_mode
