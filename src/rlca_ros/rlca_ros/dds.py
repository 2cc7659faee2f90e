"""Keeping DDS on the loopback interface. ROS's own LOCALHOST discovery range still listens on every interface."""

import os

from rlca import resources

_RANGE, _PROFILE = "ROS_AUTOMATIC_DISCOVERY_RANGE", "FASTRTPS_DEFAULT_PROFILES_FILE"
_WAYS_OUT = ("ROS_STATIC_PEERS", "ROS_DISCOVERY_SERVER", "ROS_LOCALHOST_ONLY")


def is_fast_dds() -> bool:
    return "fastrtps" in (os.environ.get("RMW_IMPLEMENTATION") or "rmw_fastrtps_cpp")


def loopback_environment() -> dict[str, str]:
    """The variables that confine a process. For other middleware than Fast DDS, only its discovery is confined."""
    closed = dict.fromkeys(_WAYS_OUT, "")
    if not is_fast_dds():
        return closed | {_RANGE: "LOCALHOST"}
    # Any other range adds transports of its own.
    return closed | {_RANGE: "SYSTEM_DEFAULT", _PROFILE: str(resources.share() / "config" / "dds_loopback.xml")}


def confine_if_local() -> None:
    """Before rclpy starts: where the environment asks for this machine alone, make that so."""
    if os.environ.get(_RANGE) == "LOCALHOST" and not any(map(os.environ.get, (_PROFILE, *_WAYS_OUT))):
        os.environ.update(loopback_environment())
