# All that it takes to build a node's stage again. Sent at the start and on every change.
std_msgs/Header header
string run_id  # The start of a graph that this belongs to. Leave it empty in your own publishers.
string node
string version  # Of the software.
uint64 tick  # The first picture that it holds for.
string settings  # A JSON object.
File[] files
