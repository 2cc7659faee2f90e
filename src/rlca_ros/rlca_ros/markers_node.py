"""The markers node: draws the picture, the route and the present order for RViz."""

import math
from typing import Any

from builtin_interfaces.msg import Duration
from geometry_msgs.msg import Point, Vector3
from std_msgs.msg import ColorRGBA
from visualization_msgs.msg import Marker, MarkerArray

from rlca.sensing.frame import LocalFrame
from rlca.state import Role
from rlca_interfaces.msg import Assessment, Decision, Encounter, Mission, Order, OwnState, Track, Traffic
from rlca_ros import topics
from rlca_ros.navigation_messages import orientation
from rlca_ros.parameters import Parameters
from rlca_ros.stage import Stage, header

_VECTOR_S = 30.0
_LINE_M = 2.0
_TEXT_M = 20.0
_LEAST_HULL_M = 15.0  # Drawn to scale, a small craft would vanish.
_MOST_TARGETS = 100
_OWN = ColorRGBA(r=0.3, g=0.7, b=1.0, a=1.0)
_WHITE = ColorRGBA(r=1.0, g=1.0, b=1.0, a=0.8)


class MarkersNode(Stage[Parameters]):
    """It draws only while someone listens. Markers expire, so a picture that has stopped does not look live."""

    def __init__(self, **options: Any) -> None:
        super().__init__("markers", Parameters, **options)
        self._mission: Mission | None = None
        self._decision: Decision | None = None
        self._markers = self.publisher(topics.MARKERS)
        self.listen(topics.MISSION, lambda mission: setattr(self, "_mission", mission))
        self.listen(topics.DECISION, lambda decision: setattr(self, "_decision", decision))
        self.listen(topics.ASSESSMENT, self._draw)

    def _draw(self, assessment: Assessment) -> None:
        if not self._markers.get_subscription_count():
            return
        traffic = assessment.traffic
        markers = [Marker(action=Marker.DELETEALL), *_ship("own", traffic.own, traffic.own.yaw_rad, 0.0, _OWN)]
        markers += self._intent(traffic)
        pairs = zip(traffic.tracks, assessment.encounters, strict=False)
        for track, encounter in sorted(pairs, key=lambda pair: (-pair[1].risk, pair[1].range_m))[:_MOST_TARGETS]:
            markers += _target(track, encounter)
        for number, marker in enumerate(markers):
            marker.header, marker.id, marker.lifetime = header(traffic.own.time_s), number, Duration(sec=5)
        self._markers.publish(MarkerArray(markers=markers))

    def _intent(self, traffic: Traffic) -> list[Marker]:
        own, markers = traffic.own, []
        if self._mission and self._decision:
            frame = LocalFrame(traffic.origin.lat_deg, traffic.origin.lon_deg)
            ahead = list(map(frame.to_local, self._mission.lat_deg, self._mission.lon_deg))[self._decision.waypoint :]
            markers.append(_line("route", [(own.east_m, own.north_m), *ahead], _WHITE))
        if self._decision:
            order = self._decision.order
            markers.append(_text("order", own, self._decision.reason, _OWN))
            if order.steering == Order.HEADING:
                velocity = order.speed_mps * math.cos(order.yaw_rad), order.speed_mps * math.sin(order.yaw_rad)
                markers.append(_vector("order", own, *velocity, _WHITE))
        return markers


def _target(track: Track, encounter: Encounter) -> list[Marker]:
    """Green with no risk, through yellow to red."""
    risk = encounter.risk
    colour = ColorRGBA(r=min(2 * risk, 1.0), g=min(2 - 2 * risk, 1.0), b=0.1, a=0.4 if track.lost else 1.0)
    words = [track.name or str(track.id), "ghost" if track.ghost else "", "lost" if track.lost else ""]
    words.append(Role(encounter.role).name.lower().replace("_", " ") if encounter.role else "")
    diameter_m = 2 * encounter.safe_distance_m
    disc = _at("safe distances", track, Marker.CYLINDER, Vector3(x=diameter_m, y=diameter_m, z=0.1), colour)
    disc.color = ColorRGBA(r=colour.r, g=colour.g, b=colour.b, a=0.2)
    course_rad = math.atan2(track.v_north_mps, track.v_east_mps)
    label = _text("labels", track, ", ".join(filter(None, words)), colour)
    return [*_ship("targets", track, course_rad, track.length_m, colour), disc, label]


def _ship(group: str, ship: OwnState | Track, yaw_rad: float, length_m: float, colour: ColorRGBA) -> list[Marker]:
    length_m = max(length_m, _LEAST_HULL_M)
    hull = _at(group, ship, Marker.CUBE, Vector3(x=length_m, y=length_m / 4, z=2.0), colour)
    hull.pose.orientation = orientation(yaw_rad)
    return [hull, _vector(group, ship, ship.v_east_mps, ship.v_north_mps, colour)]


def _vector(group: str, ship: OwnState | Track, v_east_mps: float, v_north_mps: float, colour: ColorRGBA) -> Marker:
    end = ship.east_m + v_east_mps * _VECTOR_S, ship.north_m + v_north_mps * _VECTOR_S
    return _line(group, [(ship.east_m, ship.north_m), end], colour)


def _line(group: str, corners: list[tuple[float, float]], colour: ColorRGBA) -> Marker:
    points = [Point(x=east_m, y=north_m) for east_m, north_m in corners]
    return Marker(ns=group, type=Marker.LINE_STRIP, scale=Vector3(x=_LINE_M), color=colour, points=points)


def _text(group: str, ship: OwnState | Track, text: str, colour: ColorRGBA) -> Marker:
    marker = _at(group, ship, Marker.TEXT_VIEW_FACING, Vector3(z=_TEXT_M), colour)
    marker.text = text
    marker.pose.position.y -= 2 * _TEXT_M
    return marker


def _at(group: str, ship: OwnState | Track, shape: int, scale: Vector3, colour: ColorRGBA) -> Marker:
    marker = Marker(ns=group, type=shape, scale=scale, color=colour)
    marker.pose.position = Point(x=ship.east_m, y=ship.north_m)
    return marker
