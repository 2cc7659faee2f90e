# A route to follow (WGS 84). The first leg starts where the boat is.
std_msgs/Header header
string run_id  # The start of a graph that this belongs to. Leave it empty in your own publishers.
float64[] lat_deg
float64[] lon_deg
float64 speed_mps  # The cruise speed, through the water.
# Empty for a plain route. Else JSON, with a mission file's keys for each waypoint, as in
# {"options": [{}, {"line": true, "speed_mps": 2}], "at_end": "hold"}
string legs
