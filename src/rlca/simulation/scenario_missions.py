"""Giving a scenario's boat other work than its own route: a route file, a survey, or a hold at the end."""

import numpy as np

from rlca import documents
from rlca.errors import InputError
from rlca.navigation.leg_options import LegOptions, as_survey
from rlca.navigation.mission import is_clear
from rlca.simulation.scenario import Origin, Scenario, Waypoint


def with_mission(scenario: Scenario, route: str = "", survey: bool = False, hold_s: float = 0.0) -> Scenario:
    """`route` is a file, as the boat takes it. With `hold_s`, the run goes on for so long after arrival."""
    if not (route or survey or hold_s):
        return scenario
    from rlca.simulation.waters import water_of

    scenario = _along(scenario, route) if route else scenario
    legs = scenario.route
    if survey:
        corners = [(each.east_m, each.north_m) for each in (scenario.own, *legs)]
        legs = as_survey(legs, corners, is_clear(water_of(scenario), *corners[:2]))
    if hold_s:
        last = legs[-1]
        hold = last.model_copy(
            update={"line": False, "hold_s": hold_s, "radius_m": None if last.line else last.radius_m}
        )
        legs = [*(legs if last.line or last.hold_s else legs[:-1]), hold]
    return documents.validate(Scenario, dict(scenario) | {"route": legs}, f"{scenario.name} with this mission")


def _along(scenario: Scenario, file: str) -> Scenario:
    """A scenario that has no origin is laid with its zero at the route's first waypoint."""
    from rlca.navigation.fences import fenced
    from rlca.navigation.geojson_text import GeoJson
    from rlca.navigation.route_file import read_route
    from rlca.simulation.waters import plane_at, water_of

    route = read_route(file)
    origin = scenario.origin or documents.validate(
        Origin, dict(zip(("lat", "lon"), route.points_deg[0], strict=True)), file
    )
    plane, options = plane_at(origin.lat, origin.lon), list(route.options)
    places = np.column_stack(plane.to_local(*route.points_deg.T)).tolist()
    if route.returns_home:
        places.append(
            plane.to_local(*route.home_deg) if route.home_deg else (scenario.own.east_m, scenario.own.north_m)
        )
        options.append(LegOptions(speed_mps=route.home_mps))
    if not np.abs(places).max() < 1e6:
        raise InputError(f"{file}: lies over 1,000 km from the origin of {scenario.name}")
    legs = [
        Waypoint(east_m=east_m, north_m=north_m, **dict(each))
        for (east_m, north_m), each in zip(places, options, strict=True)
    ]
    area = fenced(GeoJson.of(scenario.area) if scenario.area else None, route.fences) if route.fences else scenario.area
    scenario = scenario.model_copy(update={"route": legs, "origin": origin, "area": area})
    if water := water_of(scenario):
        water.check_waypoints(np.array(places))
    return scenario
