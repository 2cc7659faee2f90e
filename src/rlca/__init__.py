"""COLREGs collision avoidance for small unmanned boats: the core library, which knows nothing of ROS."""

__version__ = "0.3.0"
