"""Routes as chart plotters and map editors save them: GPX and GeoJSON."""

import itertools
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree import ElementTree

import numpy as np

from rlca import documents, packed
from rlca.errors import InputError
from rlca.state import Floats
from rlca.units import wrap_longitude

MAX_WAYPOINTS = 100_000
_DECLARED_ENCODING = re.compile(rb"""<\?xml[^>]*encoding\s*=\s*["']([\w.-]{1,40})""")


class _Route(NamedTuple):
    name: str
    points: list[tuple[Any, Any]]  # Latitude and longitude, as the file spells them.


def load_route(path: str | Path) -> Floats:
    """Waypoints as an (n, 2) array of latitude and longitude. `FILE#NAME` picks one of a file's several routes."""
    file, name = Path(path).expanduser(), ""
    if not file.exists() and "#" in str(file):
        stem, _, name = str(file).partition("#")
        file = Path(stem)
    suffix = packed.name(file).suffix.lower()
    if suffix not in (".gpx", ".xml", ".geojson", ".json"):
        raise InputError(f"{file}: a route is a .gpx or a .geojson file")
    routes = _geojson(file) if suffix.endswith("json") else _gpx(file)
    return _waypoints(file, _choose(file, [route for route in routes if route.points], name).points)


def _choose(file: Path, routes: list[_Route], name: str) -> _Route:
    if not routes:
        raise InputError(f"{file}: holds no route, track or waypoints")
    chosen = [route for n, route in enumerate(routes, 1) if name.casefold() in ("", route.name.casefold(), str(n))]
    if len(chosen) != 1:
        names = ", ".join(f"{n} {route.name[:40]!r}" for n, route in enumerate(routes[:10], 1))
        raise InputError(f"{file}: choose one route by name or number, as in {file.name}#1. It holds: {names}")
    return chosen[0]


def _waypoints(file: Path, points: list[tuple[Any, Any]]) -> Floats:
    if len(points) > MAX_WAYPOINTS:
        raise InputError(f"{file}: {len(points):,} waypoints, over the limit of {MAX_WAYPOINTS:,}")
    waypoints = []
    for number, point in enumerate(points, 1):
        try:
            # Plotters set to some languages write a decimal comma.
            lat, lon = (float(str(value).replace(",", ".")) for value in point)
        except ValueError:
            lat = lon = np.nan
        if not (abs(lat) <= 90 and abs(lon) <= 360):
            raise InputError(
                f"{file}: waypoint {number}: latitude {point[0]!r:.40} and longitude {point[1]!r:.40}"
                " must be degrees within ±90 and ±360"
            )
        waypoints.append((lat, wrap_longitude(lon)))
    return np.array([point for point, _ in itertools.groupby(waypoints)])


def _gpx(file: Path) -> list[_Route]:
    """The file's routes; failing those its tracks; failing those its waypoints, in order."""
    content = packed.read(file, documents.MAX_BYTES).lstrip()
    try:
        # The XML parser knows no encoding of several bytes but Unicode's, and Japanese plotters write Shift_JIS.
        declared = _DECLARED_ENCODING.match(content)
        root = ElementTree.fromstring(content.decode(declared[1].decode(), "replace") if declared else content)
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise InputError(f"{file}: not well-formed XML: {error}") from error

    def route(name: str, points: Iterable[ElementTree.Element]) -> _Route:
        # Garmin keeps the bends of a leg inside the point that it starts from.
        bends = (each for point in points for each in (point, *point.iterfind("{*}extensions//{*}rpt")))
        return _Route(name.strip(), [(each.get("lat"), each.get("lon")) for each in bends])

    for tag, points in (("{*}rte", "{*}rtept"), ("{*}trk", "{*}trkseg/{*}trkpt")):
        routes = [route(found.findtext("{*}name", ""), found.iterfind(points)) for found in root.iterfind(tag)]
        if any(found.points for found in routes):
            return routes
    return [route("", root.iterfind("{*}wpt"))]


def _geojson(file: Path) -> list[_Route]:
    """The file's lines; failing those its points, in order."""
    content = documents.read(file)
    routes, marks = [], []
    try:
        crs = str(content.get("crs") or "4326")
        if "4326" not in crs and "CRS84" not in crs:
            raise InputError(f"{file}: crs: save the route in WGS 84 longitude and latitude")
        for feature in content.get("features", [content]):
            name = str((feature.get("properties") or {}).get("name") or "")
            outer = feature.get("geometry", feature) or {}
            for geometry in outer.get("geometries", [outer]):
                kind, coordinates = geometry.get("type"), geometry.get("coordinates")
                if kind in ("LineString", "MultiLineString"):
                    lines = [coordinates] if kind == "LineString" else coordinates
                    routes += [_Route(name, points) for points in _joined([_lat_lon(line) for line in lines])]
                elif kind in ("Point", "MultiPoint"):
                    marks += _lat_lon([coordinates] if kind == "Point" else coordinates)
    except (AttributeError, TypeError, LookupError, OverflowError) as error:
        raise InputError(f"{file}: not GeoJSON with [longitude, latitude] coordinates") from error
    return routes or [_Route("", marks)]


def _lat_lon(positions: Any) -> list[tuple[Any, Any]]:
    if not all(isinstance(position, list) for position in positions):
        raise TypeError
    return [(position[1], position[0]) for position in positions]


def _joined(lines: list[list[tuple[Any, Any]]]) -> list[list[tuple[Any, Any]]]:
    """Lines that meet end to start are one, as are the halves of a line cut at the antimeridian (RFC 7946)."""
    joined: list[list[tuple[Any, Any]]] = []
    for line in filter(None, lines):
        if joined and joined[-1][-1][0] == line[0][0] and (joined[-1][-1][1] - line[0][1]) % 360 == 0:
            joined[-1] += line[1:]
        else:
            joined.append(line)
    return joined
