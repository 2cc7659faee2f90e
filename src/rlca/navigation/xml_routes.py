"""Routes in XML: GPX from chart plotters, KML from Google Earth, and RTZ (IEC 61174) from an ECDIS."""

import re
from collections.abc import Iterable
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from rlca import documents
from rlca.errors import InputError
from rlca.navigation.leg_options import LegOptions
from rlca.navigation.route import Listed, number
from rlca.units import KNOT_MPS

_DECLARED_ENCODING = re.compile(rb"""<\?xml[^>]*encoding\s*=\s*["']([\w.-]{1,40})""")


def xml_routes(file: Path, content: bytes) -> list[Listed]:
    """The root element tells the format."""
    content = content.lstrip()
    try:
        # The XML parser knows no encoding of several bytes but Unicode's, and Japanese plotters write Shift_JIS.
        declared = _DECLARED_ENCODING.match(content)
        root = ElementTree.fromstring(content.decode(declared[1].decode(), "replace") if declared else content)
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise InputError(f"{file}: not well-formed XML: {error}") from error
    tag = root.tag.rpartition("}")[2]
    return _kml(file, root) if tag == "kml" else [_rtz(file, root)] if tag == "route" else _gpx(root)


def _gpx(root: Element) -> list[Listed]:
    """The file's routes; failing those its tracks; failing those its waypoints, in order."""

    def route(name: str, points: Iterable[Element]) -> Listed:
        # Garmin keeps the bends of a leg inside the point that it starts from.
        bends = (each for point in points for each in (point, *point.iterfind("{*}extensions//{*}rpt")))
        return Listed(name.strip(), [(each.get("lat"), each.get("lon")) for each in bends])

    for tag, points in (("{*}rte", "{*}rtept"), ("{*}trk", "{*}trkseg/{*}trkpt")):
        routes = [route(found.findtext("{*}name", ""), found.iterfind(points)) for found in root.iterfind(tag)]
        if any(found.points for found in routes):
            return routes
    return [route("", root.iterfind("{*}wpt"))]


def _kml(file: Path, root: Element) -> list[Listed]:
    """The file's paths and tracks; failing those its placemarks, in order."""

    def points(name: str, tuples: Iterable[list[str]]) -> list[tuple[str, str]]:
        found = []
        for values in tuples:
            if len(values) not in (2, 3):
                raise InputError(f"{file}: {name!r:.40}: {','.join(values)!r:.60} is not longitude,latitude[,altitude]")
            found.append((values[1], values[0]))
        return found

    def coordinates(name: str, geometry: Element) -> list[tuple[str, str]]:
        words = " ".join(geometry.findtext("{*}coordinates", "").split()).replace(" ,", ",").replace(", ", ",").split()
        return points(name, (word.split(",") for word in words))

    routes, marks = [], []
    for placemark in root.iterfind(".//{*}Placemark"):
        name = placemark.findtext("{*}name", "").strip()
        routes += [Listed(name, coordinates(name, path)) for path in placemark.iterfind(".//{*}LineString")]
        for track in placemark.iterfind(".//{*}Track"):
            routes.append(
                Listed(name, points(name, ((each.text or "").split() for each in track.iterfind("{*}coord"))))
            )
        marks += [point for mark in placemark.iterfind(".//{*}Point") for point in coordinates(name, mark)]
    return routes or [Listed("", marks)]


def _rtz(file: Path, root: Element) -> Listed:
    """A waypoint's leg is the one that leads to it. Its speed is the schedule's, within the leg's limit."""
    schedules = root.findall("{*}schedules/{*}schedule")
    planned = [
        {
            each.get("waypointId"): each.get("speed")
            for part in ("calculated", "manual")
            for each in schedule.iterfind(f"{{*}}{part}/*")  # Version 1.0 misspells the element's name.
            if each.get("speed")
        }
        for schedule in schedules
    ]
    if any(speeds != planned[0] for speeds in planned):
        raise InputError(f"{file}: its {len(planned)} schedules differ in speed: export the route with one")
    usual = root.find("{*}waypoints/{*}defaultWaypoint/{*}leg")
    points, options = [], []
    for row, waypoint in enumerate(root.iterfind("{*}waypoints/{*}waypoint"), 1):
        place, leg = waypoint.find("{*}position"), waypoint.find("{*}leg")
        points.append((None, None) if place is None else (place.get("lat"), place.get("lon")))
        limit = next((each.get("speedMax") for each in (leg, usual) if each is not None and each.get("speedMax")), None)
        stated = [number(each) for each in (limit, planned[0].get(waypoint.get("id")) if planned else None) if each]
        if not all(knots >= 0 for knots in stated):
            raise InputError(f"{file}: waypoint {row}: its speed must be a number of knots")
        speed_mps = min(filter(None, stated), default=0.0) * KNOT_MPS  # Zero stands for none.
        options.append(documents.validate(LegOptions, {"speed_mps": speed_mps or None}, f"{file}: waypoint {row}"))
    info = root.find("{*}routeInfo")
    return Listed("" if info is None else info.get("routeName", ""), points, options)
