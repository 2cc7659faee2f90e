"""`python -m rlca_ros NAME [--ros-args …]` is `ros2 run rlca_ros NAME` where there is no `ros2`."""

import sys

from rlca_ros.process import host

if __name__ == "__main__":
    sys.exit(host({sys.argv[1]: sys.argv[2:]}) if sys.argv[1:] else __doc__)
