# The answer to one assessment. The stamp, tick, time and origin are those of its picture.
std_msgs/Header header
string run_id  # The start of a graph that this belongs to. Leave it empty in your own publishers.
uint64 tick
float64 time_s
Origin origin
Order order

string reason  # In plain words.
int64 target_id  # 0: none.
string rule  # Of the COLREGs, such as "15".
int64 waypoint  # The one being steered for, from 0.
bool arrived  # The mission is finished.
int64 given_up  # The last waypoint, from 1, that the boat could not come near. 0: none.
Progress progress
# With an area or a chart: east and north of each corner of the boat's own way, in turn, from the present leg on.
float32[] planned_route  # Told when it changes and every 30 s, and else empty.

int64 action
int64 proposed  # The policy's own choice.
bool guarded  # Whether the guard overruled it.
float32[] observation
float32[] q_values
bool[] mask
