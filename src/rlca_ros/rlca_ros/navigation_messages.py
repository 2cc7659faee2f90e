"""Own-ship state and orders as the standard messages that other ROS software reads."""

import cmath

from geometry_msgs.msg import Point, Quaternion, TwistStamped
from nav_msgs.msg import Odometry
from sensor_msgs.msg import NavSatFix, NavSatStatus
from transforms3d.euler import euler2quat

from rlca.sensing.frame import LocalFrame
from rlca.state import Record
from rlca_ros import topics
from rlca_ros.stage import header


def orientation(yaw_rad: float) -> Quaternion:
    w, x, y, z = euler2quat(0.0, 0.0, yaw_rad).tolist()
    return Quaternion(x=x, y=y, z=z, w=w)


def to_odometry(own: Record) -> Odometry:
    """The pose is in the local frame, and the twist in the boat's: forward and to port (REP-103)."""
    odometry = Odometry(header=header(own["time_s"]), child_frame_id=topics.BOAT_FRAME)
    odometry.pose.pose.position = Point(x=float(own["east_m"]), y=float(own["north_m"]))
    odometry.pose.pose.orientation = orientation(own["yaw_rad"])
    velocity = complex(own["v_east_mps"], own["v_north_mps"]) * cmath.rect(1.0, -own["yaw_rad"])
    twist = odometry.twist.twist
    twist.linear.x, twist.linear.y, twist.angular.z = velocity.real, velocity.imag, float(own["yaw_rate_radps"])
    return odometry


def to_twist(speed_mps: float, yaw_rate_radps: float, time_s: float) -> TwistStamped:
    """An order, in the boat's frame."""
    message = TwistStamped(header=header(time_s))
    message.header.frame_id = topics.BOAT_FRAME
    message.twist.linear.x, message.twist.angular.z = speed_mps, yaw_rate_radps
    return message


def to_fix(own: Record, frame: LocalFrame) -> NavSatFix:
    """The boat's centre. The altitude is unknown."""
    lat, lon = frame.to_geodetic(own["east_m"], own["north_m"])
    fix = NavSatFix(header=header(own["time_s"]), latitude=float(lat), longitude=float(lon), altitude=cmath.nan)
    fix.header.frame_id, fix.status.status = topics.BOAT_FRAME, NavSatStatus.STATUS_FIX
    return fix
