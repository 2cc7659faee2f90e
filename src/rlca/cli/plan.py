"""`rlca plan`: a safe route over a chart, as a GPX file and a picture."""

import argparse
from pathlib import Path

from rlca import defaults, wording
from rlca.cli import options
from rlca.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Positions are in decimal degrees, south and west negative, as in 42.35,-71.04."
    parser.add_argument("--chart", metavar="PATH", help="an S-57 cell, a folder or zip of them, or a GeoJSON chart")
    parser.add_argument("--area", default="", metavar="FILE", help="an operating area or keep-out polygons, as GeoJSON")
    parser.add_argument("--from", dest="start", required=True, metavar="LAT,LON")
    parser.add_argument("--via", action="append", default=[], metavar="LAT,LON", help="a waypoint; repeat it for more")
    parser.add_argument("--to", dest="goal", required=True, metavar="LAT,LON")
    parser.add_argument(
        "--out", required=True, type=Path, metavar="FILE.gpx", help="the picture goes beside it, as PNG"
    )
    parser.add_argument(
        "--vessel", default=defaults.VESSEL, help="a vessel file, or %(default)s (assumed coefficients)"
    )
    options.add_speed_argument(parser)


def run(args: argparse.Namespace) -> None:
    import numpy as np
    import shapely

    from rlca.navigation.chart_file import load_chart
    from rlca.navigation.mission import Mission
    from rlca.navigation.planner import NoRouteError, plan_route
    from rlca.navigation.route_output import write_gpx
    from rlca.sensing.frame import LocalFrame
    from rlca.vessel.description import load_vessel

    out = args.out.expanduser()
    if out.suffix.lower() != ".gpx":
        raise InputError(f"--out: {out} must end in .gpx")
    given = [("--from", args.start), *(("--via", via) for via in args.via), ("--to", args.goal)]
    given_deg = np.array([_position(*each) for each in given])
    vessel, frame = load_vessel(args.vessel), LocalFrame(*given_deg[0])
    area = Mission(None, args.speed, args.area, chart=args.chart and load_chart(args.chart, vessel)).area(frame)
    if area is None:
        raise InputError("give the water to plan in: --chart, --area or both")
    names = [f"{option} {text.strip()}" for option, text in given]
    try:
        route = plan_route(area, np.column_stack(frame.to_local(*given_deg.T)), vessel, args.speed, names)
    except NoRouteError as error:
        raise InputError(error.located(frame)) from error
    route_deg = np.column_stack(frame.to_geodetic(*route.points.T))
    route_deg[route.given] = given_deg
    write_gpx(out, route_deg)

    from rlca.assessment.route_figure import write_route_figure

    picture = write_route_figure(area, route, out.stem, out.with_suffix(".png"))
    room_m = area.edge.distance(shapely.LineString(route.points))
    print(
        f"{len(route.points)} waypoints, {wording.distance(route.length_m)},"
        f" {wording.duration(route.length_m / args.speed)} at {args.speed:g} m/s."
        f" The nearest danger is {wording.distance(room_m)} off.\nWrote {out} and {picture}"
    )


def _position(option: str, text: str) -> tuple[float, float]:
    try:
        lat, lon = map(float, text.split(","))
    except ValueError:
        lat = lon = float("nan")
    if not (abs(lat) <= 90 and abs(lon) <= 360):
        raise InputError(f"{option}: {text.strip()!r:.60} is not LAT,LON in decimal degrees, as in 42.35,-71.04")
    return lat, lon
