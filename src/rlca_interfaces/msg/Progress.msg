# How far the mission has come. Waypoints are numbered from 1, through the whole mission.
string task  # What the operator or a failsafe has asked for: route, resume, hold or home.
string activity  # transit, lead_in, line, off_line (put off a line, and yet to go back) or holding.
int64 waypoint  # The one that the present leg leads to, or at which the mission was left.
int64 waypoints
float64 cross_track_m  # From the line, positive to starboard. NaN: the leg is no line.
float64 off_station_m  # NaN: not holding.
float64 hold_left_s  # NaN: not holding, or holding until further orders.
int64 lines
int64 lines_run
float64 lines_m  # The length of all the mission's lines.
float64 covered_m  # What has been run of that, by the boat's own position.
float64[] gaps  # The parts given up as blocked. Four numbers each: east, north, east, north.
