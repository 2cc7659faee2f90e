# A file that a node was set up with.
string kind  # Such as model, vessel, route, area or scenario.
string name
uint8[] content
