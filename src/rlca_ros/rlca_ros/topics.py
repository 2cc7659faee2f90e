"""Each topic's name, type and quality of service."""

from dataclasses import dataclass
from typing import Any

from diagnostic_msgs.msg import DiagnosticArray
from geometry_msgs.msg import TwistStamped
from nav_msgs.msg import Odometry
from rclpy.qos import DurabilityPolicy, QoSProfile, qos_profile_sensor_data
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import NavSatFix
from std_msgs.msg import Bool
from visualization_msgs.msg import MarkerArray

from rlca_interfaces import msg

FRAME = "map"
"""The local ENU frame."""
ODOMETRY_FRAME = "odom"
BOAT_FRAME = "base_link"

# Keep-last, so that a slow listener never blocks a publisher, and deep, so that a recorder loses nothing.
RELIABLE = QoSProfile(depth=1000)
LATEST = QoSProfile(depth=10)
LATCHED = QoSProfile(depth=20, durability=DurabilityPolicy.TRANSIENT_LOCAL)
# A recorder that starts late, or again, is sent what it missed: exact replay needs every input.
JOURNAL = QoSProfile(depth=RELIABLE.depth, durability=DurabilityPolicy.TRANSIENT_LOCAL)
SENSOR = qos_profile_sensor_data


@dataclass(frozen=True)
class Topic:
    name: str
    type: Any
    qos: QoSProfile


INSTRUMENTS = Topic("instruments", msg.Sentences, RELIABLE)
CONSUMED = Topic("fusion/consumed", msg.Sentences, JOURNAL)
DETECTIONS = Topic("detections", msg.Detections, SENSOR)
HEALTH = Topic("fusion/health", msg.Health, LATEST)
OWN_SHIP = Topic("own_ship", msg.OwnShip, RELIABLE)
TRAFFIC = Topic("traffic", msg.Traffic, RELIABLE)
ASSESSMENT = Topic("assessment", msg.Assessment, RELIABLE)
DECISION = Topic("decision", msg.Decision, RELIABLE)
SIMULATED_GEAR = Topic("simulator/gear", msg.GearCommand, RELIABLE)
MISSION = Topic("mission", msg.Mission, LATCHED)
SETUP = Topic("setup", msg.Setup, LATCHED)
ODOMETRY = Topic("odometry", Odometry, LATEST)
FIX = Topic("fusion/fix", NavSatFix, LATEST)
MARKERS = Topic("markers", MarkerArray, LATEST)
CLOCK = Topic("/clock", Clock, LATEST)
DIAGNOSTICS = Topic("/diagnostics", DiagnosticArray, LATEST)
READINESS = Topic("decision/readiness", msg.Readiness, LATEST)
HELM_STATUS = Topic("helm/status", msg.HelmStatus, LATEST)
HELM_ORDER = Topic("helm/order", msg.HelmOrder, RELIABLE)
GEAR = Topic("gear/command", msg.GearCommand, QoSProfile(depth=1))
TWIST = Topic("cmd_vel", TwistStamped, QoSProfile(depth=1))
STOP = Topic("helm/stop", Bool, QoSProfile(depth=1))
TAKEOVER = Topic("helm/takeover", Bool, SENSOR)
HEARTBEAT = Topic("helm/heartbeat", Bool, SENSOR)
