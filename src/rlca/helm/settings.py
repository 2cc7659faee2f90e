"""The boat's defaults and the watchdog's limits, each stated once."""

from typing import Literal

from pydantic import Field

from rlca.defaults import TRIAL_SPEED_MPS
from rlca.documents import Document
from rlca.helm.gear.link import Takes

BOAT_SAFE_DISTANCE_M = 50.0
SEND_PERIOD_S = 0.1
MISSED_REPORTS_S = 4.5
"""Long enough for three reports in a row to be lost at 1 Hz."""
HTC, APB, PYPILOT, MAVLINK = PROTOCOLS = "htc", "apb", "pypilot", "mavlink"
ROS = "ros"
"""In place of a link's URL: a topic, for a driver of the user's own."""
TOPIC_LINKS = {ROS: Takes.RUDDER, f"{ROS}+turn_rate": Takes.TURN_RATE, f"{ROS}+heading": Takes.HEADING}
GHOST_LINK = "ghosts"
"""The name under which fusion hears virtual ships."""
OnLoss = Literal["stop", "hold", "home"]


def split_steering(steering: str) -> tuple[str, str]:
    """The protocol and the URL in PROTOCOL+URL. A bare URL is HTC's."""
    protocol, _, url = steering.partition("+")
    return (protocol.lower(), url) if url and protocol.lower() in PROTOCOLS else (HTC, steering)


class Limits(Document):
    """Without a heading or an order the boat cannot steer truly, and is made safe in 2 s. The rest can wait."""

    fix_timeout_s: float = Field(default=10.0, ge=0.2, le=10, description="longest run on dead reckoning")
    heading_timeout_s: float = Field(default=1.7, ge=0.2, le=10, description="longest wait for a valid heading")
    rudder_timeout_s: float = Field(
        default=MISSED_REPORTS_S, ge=0.2, le=10, description="longest wait for rudder feedback"
    )
    order_timeout_s: float = Field(default=1.7, ge=1.1, le=10, description="oldest picture that an order may answer")
    heartbeat_timeout_s: float = Field(
        default=MISSED_REPORTS_S, ge=0.2, le=60, description="longest wait for the operator"
    )
    least_rate_hz: float = Field(default=0.7, ge=0, le=50, description="slowest fixes and feedback to engage on")
    least_heading_rate_hz: float = Field(default=1.6, ge=0, le=50, description="slowest headings; pypilot's are 1.7 Hz")
    traffic_timeout_s: float = Field(default=10.0, ge=2, le=600, description="for a traffic link with a pulse")
    quiet_traffic_timeout_s: float = Field(default=560.0, ge=2, le=3600, description="for one with only targets")
    rudder_tolerance_deg: float = Field(default=4.0, ge=1, le=20, description="allowed gap of feedback from order")
    rudder_patience_s: float = Field(default=1.5, ge=0.2, le=10, description="how long that gap may be exceeded")
    speed_tolerance_mps: float = Field(default=1.0, ge=0.2, le=10, description="allowed excess, besides a tide")
    clock_jump_s: float = Field(default=1.0, ge=0.1, le=60, description="least step of the clock that is a fault")


class HelmSettings(Limits):
    vessel: str = Field(default="", description="a built-in vessel or a vessel file; needed to engage")
    steering: str = Field(
        default="", description="URL (HTC), apb+URL, pypilot+URL, mavlink+URL, ros, ros+turn_rate or ros+heading"
    )
    throttle: Literal["", "manual", "ros"] = Field(
        default="", description="manual: a person holds the throttle and kill cord; ros: a driver; empty: MAVLink"
    )
    speed_mps: float = Field(
        default=TRIAL_SPEED_MPS, ge=0.5, le=50, description="the cruise speed, and the most ordered"
    )
    traffic_link: str = Field(default="", description="an nmea link with a receiver on it that never speaks of itself")
    heartbeat: str = Field(default="", description="a URL or ros: where an operator's heartbeat must keep arriving")
    on_lost_traffic: OnLoss = Field(default="stop", description="stop, hold or home, when no traffic can be heard")
    on_lost_heartbeat: OnLoss = Field(default="stop", description="the same, when the operator's heartbeat ends")

    @property
    def throttle_link(self) -> bool:
        """Whether speed orders reach the engine."""
        return self.throttle == ROS or (not self.throttle and split_steering(self.steering)[0] == MAVLINK)
