# An example for params_file:=, for a cautious trial. Whatever it leaves out keeps its default.
# `./run sim --help` and src/rlca_ros/rlca_ros/parameters.py list the parameters.
/**/risk:
  ros__parameters:
    safe_distance_m: 50.0
/**/decision:
  ros__parameters:
    guard: true
    throttle: false
