"""Routes as people have them: from chart plotters, map editors, an ECDIS or a ground station, or as a mission file."""

from pathlib import Path
from typing import Any

from rlca import documents, packed
from rlca.errors import InputError
from rlca.navigation.ground_station import read_plan, read_waypoints
from rlca.navigation.mission_file import read_mission
from rlca.navigation.route import Listed, Route, route_of
from rlca.navigation.xml_routes import xml_routes
from rlca.state import Floats


def read_route(path: str | Path) -> Route:
    """All that a file says. `FILE#NAME` picks one of its several routes."""
    file, name = Path(path).expanduser(), ""
    if not file.exists() and "#" in str(file):
        stem, _, name = str(file).partition("#")
        file = Path(stem)
    suffix = packed.name(file).suffix.lower()
    if suffix in (".gpx", ".kml", ".rtz", ".xml"):
        routes = xml_routes(file, packed.read(file, documents.MAX_BYTES))
    elif suffix in (".waypoints", ".txt"):
        return read_waypoints(file, packed.read(file, documents.MAX_BYTES))
    elif suffix in (".geojson", ".json", ".plan", ".yaml", ".yml"):
        content = documents.read(file)
        keys = {documents.bare(str(key)) for key in content} if isinstance(content, dict) else set()
        if suffix == ".plan" or "filetype" in keys:
            return read_plan(file, content)
        if not suffix.endswith("json") or "legs" in keys:
            return read_mission(file, content)
        routes = _geojson(file, content)
    else:
        raise InputError(f"{file}: a route is a .gpx, .geojson, .kml, .rtz, .plan, .waypoints or .yaml file")
    return route_of(file, _choose(file, [route for route in routes if route.points], name))


def load_route(path: str | Path) -> Floats:
    """Only the waypoints, as rows of latitude and longitude."""
    return read_route(path).points_deg


def _choose(file: Path, routes: list[Listed], name: str) -> Listed:
    if not routes:
        raise InputError(f"{file}: holds no route, track or waypoints")
    chosen = [route for n, route in enumerate(routes, 1) if name.casefold() in ("", route.name.casefold(), str(n))]
    if len(chosen) != 1:
        names = ", ".join(f"{n} {route.name[:40]!r}" for n, route in enumerate(routes[:10], 1))
        raise InputError(f"{file}: choose one route by name or number, as in {file.name}#1. It holds: {names}")
    return chosen[0]


def _geojson(file: Path, content: Any) -> list[Listed]:
    """The file's lines; failing those its points, in order."""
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
                    routes += [Listed(name, points) for points in _joined([_lat_lon(line) for line in lines])]
                elif kind in ("Point", "MultiPoint"):
                    marks += _lat_lon([coordinates] if kind == "Point" else coordinates)
    except (AttributeError, TypeError, LookupError, OverflowError) as error:
        raise InputError(f"{file}: not GeoJSON with [longitude, latitude] coordinates") from error
    return routes or [Listed("", marks)]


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
