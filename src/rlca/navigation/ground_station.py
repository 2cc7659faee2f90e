"""Missions of MAVLink commands, as QGroundControl (.plan) and Mission Planner (.waypoints) save them."""

import logging
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from rlca import documents
from rlca.errors import InputError
from rlca.navigation.leg_options import LegOptions
from rlca.navigation.route import Fence, LatLon, Listed, Route, number, position, route_of
from rlca.sensing.frame import LocalFrame

_WAYPOINT, _LOITER, _LOITER_TIME, _RETURN, _CHANGE_SPEED, _CAMERA_BY_DISTANCE = 16, 17, 19, 20, 178, 206
_FENCE_CORNERS, _FENCE_CIRCLES = {5001: True, 5002: False}, {5003: True, 5004: False}
_REFUSED = {
    **{18: "NAV_LOITER_TURNS", 21: "NAV_LAND", 22: "NAV_TAKEOFF", 31: "NAV_LOITER_TO_ALT", 82: "NAV_SPLINE_WAYPOINT"},
    **{84: "NAV_VTOL_TAKEOFF", 85: "NAV_VTOL_LAND", 92: "NAV_GUIDED_ENABLE", 93: "NAV_DELAY", 112: "CONDITION_DELAY"},
    **{114: "CONDITION_DISTANCE", 115: "CONDITION_YAW", 176: "DO_SET_MODE", 177: "DO_JUMP", 179: "DO_SET_HOME"},
    **{181: "DO_SET_RELAY", 182: "DO_REPEAT_RELAY", 183: "DO_SET_SERVO", 184: "DO_REPEAT_SERVO", 189: "DO_LAND_START"},
    **{194: "DO_SET_REVERSE", 195: "DO_SET_ROI_LOCATION", 197: "DO_SET_ROI_NONE", 201: "DO_SET_ROI"},
    **{202: "DO_DIGICAM_CONFIGURE", 203: "DO_DIGICAM_CONTROL", 205: "DO_MOUNT_CONTROL", 206: "DO_SET_CAM_TRIGG_DIST"},
    **{207: "DO_FENCE_ENABLE", 211: "DO_GRIPPER", 213: "NAV_SET_YAW_SPEED", 216: "DO_SPRAYER", 218: "DO_AUX_FUNCTION"},
    **{530: "SET_CAMERA_MODE", 1000: "DO_GIMBAL_MANAGER_PITCHYAW", 2000: "IMAGE_START_CAPTURE"},
    **{2001: "IMAGE_STOP_CAPTURE", 2500: "VIDEO_START_CAPTURE", 2501: "VIDEO_STOP_CAPTURE", 42600: "DO_WINCH"},
    **{5000: "NAV_FENCE_RETURN_POINT", 5100: "NAV_RALLY_POINT"},
}
_GLOBAL_FRAMES = (0, 3, 5, 6, 10, 11)
_CIRCLE_CORNERS = 48


class _Item(NamedTuple):
    where: str
    command: float
    frame: float
    params: list[Any]  # Four of the command's own, then latitude, longitude and altitude.
    ends_line: bool = False


def read_waypoints(file: Path, content: bytes) -> Route:
    """Mission Planner's table. Its first row is the home position, which is no waypoint."""
    lines = enumerate(content.decode("utf-8-sig", "replace").splitlines(), 1)
    rows = [(row, line.split()) for row, line in lines if line.strip() and not line.lstrip().startswith("#")]
    if not rows or [word.upper() for word in rows[0][1]] != ["QGC", "WPL", "110"]:
        raise InputError(f"{file}: must start with the line QGC WPL 110")
    items = []
    for row, cells in rows[1:]:
        if len(cells) != 12 or math.isnan(number(cells[0])):
            raise InputError(f"{file}: line {row}: needs 12 numbers, with tabs between")
        item = _Item(f"{file}: line {row}", number(cells[3]), number(cells[2]), cells[4:11])
        if not (row == rows[1][0] and number(cells[0]) == 0 and item.command == _WAYPOINT):
            items.append(item)
    return _carry_out(file, items, [])


def read_plan(file: Path, content: Any) -> Route:
    """QGroundControl's JSON. Its planned home position is only where the map was drawn from."""
    try:
        items = []
        for index, item in enumerate(content["mission"]["items"]):
            items += _items(f"{file}: mission.items[{index}]", item)
        fences = list(_plan_fences(f"{file}: geoFence", content.get("geoFence") or {}))
        if (content.get("rallyPoints") or {}).get("points"):
            raise InputError(f"{file}: rallyPoints: the boat cannot use them: remove them, or name a home in a mission")
    except InputError:
        raise
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise InputError(f"{file}: not a QGroundControl plan: {type(error).__name__} {str(error)[:80]}") from error
    return _carry_out(file, items, fences)


def _items(where: str, item: Any) -> list[_Item]:
    if item["type"] == "SimpleItem":
        params = [*item["params"], *item.get("coordinate", ())]
        return [_Item(where, number(item["command"]), number(item["frame"]), [params[place] for place in range(6)])]
    if (kind := item.get("complexItemType", item["type"])) != "survey":
        raise InputError(f"{where}: the boat cannot carry out a {kind!r:.40} pattern")
    pattern = item["TransectStyleComplexItem"]
    parts = [each for index, part in enumerate(pattern["Items"]) for each in _items(f"{where}.Items[{index}]", part)]
    if any(part.command == _CAMERA_BY_DISTANCE and number(part.params[0]) > 0 for part in parts):
        logging.getLogger(__name__).warning("%s: the survey's lines are run, but the boat triggers no camera", where)
    parts = [part for part in parts if part.command != _CAMERA_BY_DISTANCE]  # It is part of every survey pattern.
    # Each transect is its two ends, between two more points if it has a turnaround.
    size, rows = (
        4 if pattern.get("TurnAroundDistance") else 2,
        [n for n, p in enumerate(parts) if p.command == _WAYPOINT],
    )
    if len(rows) % size and all(part.command in (_WAYPOINT, _CHANGE_SPEED) for part in parts):
        raise InputError(f"{where}: the survey's {len(rows)} waypoints do not make transects of {size} each")
    ends = set(rows[size // 2 :: size])
    return [part._replace(ends_line=row in ends) for row, part in enumerate(parts)]


def _plan_fences(where: str, fence: Any) -> Iterator[Fence]:
    def is_inside(shape: Any) -> bool:
        if not isinstance(inclusion := shape["inclusion"], bool):
            raise InputError(f"{where}: inclusion must be true or false")
        return inclusion

    if fence.get("polygon"):  # Version 1 has one polygon.
        yield Fence([position(where, *corner) for corner in fence["polygon"]], True)
    for shape in fence.get("polygons") or ():
        yield Fence([position(where, *corner) for corner in shape["polygon"]], is_inside(shape))
    for shape in fence.get("circles") or ():
        circle = shape["circle"]
        yield _circle(where, position(where, *circle["center"][:2]), number(circle["radius"]), is_inside(shape))


def _circle(where: str, centre_deg: LatLon, radius_m: float, inside: bool) -> Fence:
    """A polygon that errs on the safe side of the circle."""
    if not 0 < radius_m < 1e6:
        raise InputError(f"{where}: a circle's radius must be between 0 and 1,000 km")
    radius_m /= 1.0 if inside else math.cos(math.pi / _CIRCLE_CORNERS)
    corners = radius_m * np.exp(1j * np.linspace(0, math.tau, _CIRCLE_CORNERS, endpoint=False))
    lat, lon = LocalFrame(*centre_deg).to_geodetic(corners.real, corners.imag)
    return Fence(list(zip(lat.tolist(), lon.tolist(), strict=True)), inside)


def _carry_out(file: Path, items: list[_Item], fences: list[Fence]) -> Route:
    points: list[LatLon] = []
    options: list[LegOptions] = []
    corners: list[LatLon] = []
    speed_mps, ending = None, 0.0
    for item in items:
        where, command, (first, second) = item.where, item.command, (_value(item, place) for place in (0, 1))
        if command in _FENCE_CIRCLES:
            fences.append(_circle(where, _place(item, []), first, _FENCE_CIRCLES[int(command)]))
        elif command in _FENCE_CORNERS:
            corners.append(_place(item, []))
            if len(corners) == first:
                fences, corners = [*fences, Fence(corners, _FENCE_CORNERS[int(command)])], []
        elif command not in (_WAYPOINT, _LOITER, _LOITER_TIME, _RETURN, _CHANGE_SPEED):
            name = f"MAV_CMD_{_REFUSED[int(command)]} ({command:g})" if command in _REFUSED else f"MAV_CMD {command:g}"
            raise InputError(f"{where}: the boat cannot carry out {name}: remove it")
        elif ending:
            name = "MAV_CMD_NAV_RETURN_TO_LAUNCH" if ending == _RETURN else "MAV_CMD_NAV_LOITER_UNLIM"
            raise InputError(f"{where}: would never be reached, as it follows {name}")
        elif command == _CHANGE_SPEED:
            if second <= 0 < _value(item, 2):
                raise InputError(f"{where}: MAV_CMD_DO_CHANGE_SPEED: give a speed, not a share of the throttle")
            speed_mps = second if second > 0 else None if second == -2 else speed_mps
        elif command == _RETURN:
            ending = command
        else:
            place, ending = _place(item, points), command * (command == _LOITER)
            hold_s = first if first > 0 and not ending else None
            radius_m = max(second, 1.0) if command == _WAYPOINT and second > 0 else None
            legs: list[dict[str, Any]] = [{"line": True}] * item.ends_line
            legs += [{"hold_s": hold_s, "radius_m": radius_m}] * bool(hold_s or not legs)
            points += [place] * len(legs)
            options += [documents.validate(LegOptions, leg | {"speed_mps": speed_mps}, where) for leg in legs]
    if corners:
        raise InputError(f"{file}: a fence has not as many corners as it states")
    more = {"returns_home": ending == _RETURN, "holds_at_end": ending == _LOITER, "fences": tuple(fences)}
    return route_of(file, Listed("", points, options), home_mps=speed_mps, **more)


def _value(item: _Item, place: int) -> float:
    """A parameter. One that is null or NaN is not set."""
    given = item.params[place]
    if math.isnan(value := number(given)) and str(given).lower() not in ("none", "nan"):
        raise InputError(f"{item.where}: parameter {place + 1}, {given!r:.40}, is no number")
    return 0.0 if math.isnan(value) else value


def _place(item: _Item, before: list[LatLon]) -> LatLon:
    """A position of 0, 0 means wherever the boat has come to."""
    if item.frame not in _GLOBAL_FRAMES:
        raise InputError(f"{item.where}: MAV_FRAME {item.frame:g} has no latitude and longitude")
    if _value(item, 4) or _value(item, 5):
        return position(item.where, *item.params[4:6])
    if not before:
        raise InputError(f"{item.where}: has no position, and no waypoint comes before it")
    return before[-1]
