"""Messages from ROS drivers and detectors as fusion's reports. Fusion checks their ranges."""

import math

from geometry_msgs.msg import TwistStamped
from sensor_msgs.msg import Imu, NavSatFix, NavSatStatus
from transforms3d.quaternions import quat2mat

from rlca.sensing.frame import LocalFrame
from rlca.sensing.reports import Fix, Heading, Listening, Plot, Skipped, TurnRate
from rlca.units import compass_from_yaw
from rlca_interfaces.msg import Detection, Detections
from rlca_ros import topics

_ABSENT = -1.0  # In the first element of a covariance: the sensor has no such estimate.


def from_fix(message: NavSatFix) -> list[Fix]:
    if message.status.status < NavSatStatus.STATUS_FIX:
        raise Skipped("no GNSS fix")
    if not (message.latitude or message.longitude):
        raise Skipped("position not available")
    return [Fix(message.latitude, message.longitude)]


def from_velocity(message: TwistStamped) -> list[Fix]:
    """The velocity is over ground, east and north."""
    east_mps, north_mps = message.twist.linear.x, message.twist.linear.y
    return [Fix(sog_mps=math.hypot(east_mps, north_mps), cog_deg=compass_from_yaw(math.atan2(north_mps, east_mps)))]


def from_imu(message: Imu, *, magnetic: bool) -> list[Heading | TurnRate]:
    """The orientation is in ENU (REP-145), and the x axis points to the bow. It may be rolled any way about that."""
    turn, spin = message.orientation, message.angular_velocity
    parts = turn.w, turn.x, turn.y, turn.z
    if message.orientation_covariance[0] == _ABSENT or not 0.9 < math.hypot(*parts) < 1.1:
        raise Skipped("heading not available")
    to_enu = quat2mat(parts)
    if abs(to_enu[2, 0]) > 0.9:
        raise Skipped("the IMU's x axis points up or down")
    heading = Heading(compass_from_yaw(math.atan2(to_enu[1, 0], to_enu[0, 0])), magnetic)
    if message.angular_velocity_covariance[0] == _ABSENT:
        return [heading]
    return [TurnRate(float(to_enu[2] @ (spin.x, spin.y, spin.z))), heading]


def from_detections(message: Detections, frame: LocalFrame | None) -> list[Plot | Listening]:
    if message.header.frame_id == topics.BOAT_FRAME:
        return [Listening(), *(_plot(detection, None) for detection in message.detections)]
    if message.header.frame_id != topics.FRAME:
        raise Skipped(f"a frame other than {topics.BOAT_FRAME} or {topics.FRAME}")
    if frame is None:
        raise Skipped(f"{topics.FRAME} has no origin before the first fix")
    return [Listening(), *(_plot(detection, frame) for detection in message.detections)]


def _plot(detection: Detection, frame: LocalFrame | None) -> Plot:
    """Without a frame, the detection is in the boat's."""
    plot = Plot(detection.id, sigma_m=detection.sigma_m, length_m=detection.length_m or None, lost=detection.lost)
    course_rad = math.atan2(detection.v_y_mps, detection.v_x_mps)
    if frame is None:
        plot.range_m = math.hypot(detection.x_m, detection.y_m)
        plot.bearing_deg, plot.bearing_off_bow = -math.degrees(math.atan2(detection.y_m, detection.x_m)), True
        course_deg = -math.degrees(course_rad)
    else:
        lat, lon = plot.lat, plot.lon = frame.to_geodetic(detection.x_m, detection.y_m)
        course_deg = frame.compass(course_rad, lat, lon)
    if detection.has_velocity:
        plot.speed_mps = math.hypot(detection.v_x_mps, detection.v_y_mps)
        plot.course_deg, plot.course_off_bow = course_deg, frame is None
    return plot
