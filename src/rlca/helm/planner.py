"""The decision stage as a boat needs it: a route in degrees, swaps while running, and reasons not to steer."""

import math
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

import numpy as np

from rlca.decision.navigator import Decision, Navigator
from rlca.decision.policy import Policy
from rlca.errors import InputError
from rlca.helm.inputs import Readiness
from rlca.sensing.frame import LocalFrame
from rlca.state import Floats, Record, Records
from rlca.vessel.description import Vessel

if TYPE_CHECKING:
    from rlca.decision.area import Area

_ON_LEG_M = 100.0


@dataclass(frozen=True)
class Orders:
    """What the operator has chosen. `route_deg` has rows of latitude and longitude."""

    policy: Policy
    vessel: Vessel
    cruise_mps: float
    route_deg: Floats | None = None
    area_file: str = ""
    guard: bool = True
    throttle: bool = True

    def checked(self) -> Self:
        """These orders, with the area checked, the route checked against it, and the policy warmed up."""
        check_water(self.route_deg, self.area_file)
        if not 0 < self.cruise_mps < math.inf:
            raise InputError(f"a cruise speed of {self.cruise_mps} m/s")
        self.navigator(np.zeros((1, 2)), None).warm_up()
        return self

    def navigator(self, route: Floats, area: "Area | None") -> Navigator:
        switches = {"guard": self.guard, "throttle": self.throttle}
        return Navigator(self.policy, self.vessel, route, self.cruise_mps, area=area, **switches)

    def uncovered(self) -> str:
        """How the boat differs from what the model was trained on, or ""."""
        try:
            if self.policy.card:
                self.policy.card.check_covers(self.vessel, self.cruise_mps)
        except InputError as error:
            return str(error)
        return ""


def check_water(route_deg: Floats | None, area_file: str) -> None:
    """Refuse a bad area, and a route that leaves it. Neither needs a fix."""
    if route_deg is not None and not (len(route_deg) and (np.abs(route_deg) <= (90, 180)).all()):
        raise InputError("a route needs at least one waypoint, and all of them on the Earth")
    if not area_file:
        return
    from rlca.decision.area_file import load_area

    if route_deg is None:
        load_area(area_file, lambda lat, lon: LocalFrame(lat[0], lon[0]).to_local(lat, lon))
    else:
        frame = LocalFrame(*route_deg[0])
        load_area(area_file, frame.to_local).check_route(np.column_stack(frame.to_local(*route_deg.T)))


class Planner:
    """Keeps the boat's place along the route through swaps of policy, new frames and engaging again."""

    def __init__(self, orders: Orders, waypoint: int = 0) -> None:
        self.orders, self.waypoint = orders, waypoint
        self.laid_from = waypoint
        """The waypoint at which the navigator's own route starts."""
        self._frame: LocalFrame | None = None
        self._area: Area | None = None
        self._area_error = ""
        self._navigator: Navigator | None = None
        self._inside_area, self._clearance = True, math.nan

    def change(self, orders: Orders) -> None:
        """Follow other orders from the next decision on. A new route starts from its beginning."""
        if orders.route_deg is not self.orders.route_deg:
            self.waypoint = 0
        self.orders = orders
        self.start_leg()

    def start_leg(self) -> None:
        """Make for the next waypoint from wherever the boat is now, as after a person has steered her."""
        self._navigator = None

    def survey(self, origin: tuple[float, float], own: Record, tracks: Records, encounters: Records) -> None:
        """Take in each picture, before `lay_route` and `decide`."""
        if len(tracks) != len(encounters):
            raise InputError(f"{len(tracks)} tracks but {len(encounters)} encounters")
        if self._frame is None or origin != (self._frame.lat, self._frame.lon):
            self._frame, self._navigator = LocalFrame(*origin), None
            self._load_area(self._frame)
        area = self._area
        self._inside_area = area is not None and area.is_bounded and area.contains(own["east_m"], own["north_m"])
        self._clearance = float((encounters["range_m"] / encounters["safe_distance_m"]).min(initial=math.inf))

    def lay_route(self, own: Record, *, join: bool) -> bool:
        """Start a navigator if one is due, and say so. With `join`, a boat on the first leg does not turn back."""
        if self._navigator or self.orders.route_deg is None or self._frame is None or self._area_error:
            return False
        route = np.column_stack(self._frame.to_local(*self.orders.route_deg.T))
        if join and self.waypoint == 0 and len(route) > 1 and _is_setting_out(own, route[0], route[1]):
            self.waypoint = 1
        try:
            self._navigator, self.laid_from = self.orders.navigator(route[self.waypoint :], self._area), self.waypoint
        except InputError as error:  # A route that grazes a boundary can fall on its other side in another frame.
            self._area_error = str(error)
        return self._navigator is not None

    def decide(self, own: Record, tracks: Records, encounters: Records) -> Decision | None:
        if self._navigator is None:
            return None
        decision = self._navigator.decide(own, tracks, encounters)
        self.waypoint = self.laid_from + decision.waypoint
        return decision

    def readiness(self, *, has_picture: bool) -> Readiness:
        orders = self.orders
        if not orders.area_file or (self._area is not None and not self._area.is_bounded):
            water = "no operating area (area:=FILE.geojson)"
        else:
            water = self._area_error or ("" if self._inside_area else "outside the operating area")
        route = "no route (route:=FILE.gpx)" if orders.route_deg is None else ""
        objections = tuple(filter(None, (route, water, orders.uncovered())))
        readiness = Readiness(objections, self._inside_area, self._clearance)
        return readiness if has_picture else replace(readiness, clearance=math.nan)

    def _load_area(self, frame: LocalFrame) -> None:
        if self.orders.area_file:
            from rlca.decision.area_file import load_area

            try:
                self._area, self._area_error = load_area(self.orders.area_file, frame.to_local), ""
            except InputError as error:
                self._area, self._area_error = None, str(error)


def _is_setting_out(own: Record, start: Floats, end: Floats) -> bool:
    """Whether the boat is beside the first half of a leg, and heads along it."""
    leg = complex(*(end - start))
    along = leg / abs(leg) if leg else 1.0
    place = complex(own["east_m"] - start[0], own["north_m"] - start[1]) / along
    heading = complex(math.cos(own["yaw_rad"]), math.sin(own["yaw_rad"])) / along
    return 0 <= place.real <= abs(leg) / 2 and abs(place.imag) <= _ON_LEG_M and heading.real > 0
