"""Starts one node: `ros2 run rlca_ros NAME`, or `python -m rlca_ros NAME` where there is no `ros2`."""

import signal
import sys
from pathlib import Path


def main() -> int:
    """Each of this package's executables runs the node that it is named after."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C during the imports would print a traceback.
    from rlca_ros.process import host

    return host({Path(sys.argv[0]).name: sys.argv[1:]})


if __name__ == "__main__":
    del sys.argv[0]
    sys.exit(main() if sys.argv else "usage: python -m rlca_ros NODE [--ros-args …]")
