"""The boat's place on /tf, as REP-105 has it: map → odom → base_link."""

import cmath

from geometry_msgs.msg import TransformStamped, Vector3
from rclpy.node import Node

from rlca.state import Record
from rlca_ros import topics
from rlca_ros.navigation_messages import orientation
from rlca_ros.stage import header

try:
    from tf2_msgs.msg import TFMessage
except ImportError:  # ROS 2 has it, and the wheels that ./run falls back on do not. Nothing there could read it.
    TFMessage = None

_LONGEST_STEP_S = 3.0


class Transforms:
    """In `odom` the boat moves only by her velocity, so she never jumps. Each fix corrects map → odom instead."""

    def __init__(self, node: Node) -> None:
        self._publisher = node.create_publisher(TFMessage, "/tf", 100) if TFMessage else None
        self._time_s, self._run_m = cmath.nan, 0j

    def send(self, own: Record) -> None:
        if self._publisher is None:
            return
        transforms = self.follow(own)
        if transforms and self._publisher.get_subscription_count():
            self._publisher.publish(TFMessage(transforms=transforms))

    def follow(self, own: Record) -> list[TransformStamped]:
        """The transforms for this state. tf2 takes only one for each time."""
        time_s = float(own["time_s"])
        dt_s, self._time_s = time_s - self._time_s, time_s
        if dt_s == 0:
            return []
        if 0 < dt_s < _LONGEST_STEP_S:
            self._run_m += complex(own["v_east_mps"], own["v_north_mps"]) * dt_s
        origin_m = complex(own["east_m"], own["north_m"]) - self._run_m
        return [
            _transform(time_s, topics.FRAME, topics.ODOMETRY_FRAME, origin_m, 0.0),
            _transform(time_s, topics.ODOMETRY_FRAME, topics.BOAT_FRAME, self._run_m, own["yaw_rad"]),
        ]


def _transform(time_s: float, parent: str, child: str, place_m: complex, yaw_rad: float) -> TransformStamped:
    message = TransformStamped(header=header(time_s), child_frame_id=child)
    message.header.frame_id = parent
    message.transform.translation = Vector3(x=place_m.real, y=place_m.imag)
    message.transform.rotation = orientation(yaw_rad)
    return message
