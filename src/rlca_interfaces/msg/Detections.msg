# Targets from your own detector. Publish at least once a second, even with none: that shows that it is alive.
std_msgs/Header header  # frame_id is base_link or map.
Detection[] detections
