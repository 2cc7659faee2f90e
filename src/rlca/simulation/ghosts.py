"""Virtual ships for first trials: a scenario's targets, laid out around a real boat."""

import cmath

from rlca.errors import InputError
from rlca.sensing.frame import LocalFrame
from rlca.sensing.nmea.proprietary import to_line
from rlca.sensing.reports import Plot
from rlca.simulation import world
from rlca.simulation.scenario import Scenario
from rlca.state import Record, Status
from rlca.units import yaw_from_compass
from rlca.vessel.description import Vessel

_SIGMA_M = 1.0


class Ghosts:
    """The scenario is moved, turned and slowed to fit the boat, so that each ship meets her as planned."""

    def __init__(self, scenario: Scenario, vessel: Vessel, cruise_mps: float) -> None:
        if any(target.route for target in scenario.targets):
            raise InputError(f"{scenario.name}: a target with a route of its own cannot be a ghost")
        self._world, self._start = world.World([scenario], vessel), scenario.own
        self._pace = cruise_mps / scenario.own.speed_mps
        self._frame: LocalFrame | None = None
        world.place_ships(self._world.packed, self._world.state, 0)

    @property
    def laid(self) -> bool:
        return self._frame is not None

    def lay(self, frame: LocalFrame, own: Record) -> None:
        """Start the scenario from where the boat is now."""
        self._frame, self._start_s = frame, float(own["time_s"])
        self._turn = cmath.rect(1.0, own["yaw_rad"] - yaw_from_compass(self._start.heading_deg))
        start = complex(self._start.east_m, self._start.north_m)
        self._shift = complex(own["east_m"], own["north_m"]) - start * self._turn

    def lines(self, time_s: float) -> list[str]:
        """A report of each ghost, for fusion."""
        if self._frame is None:
            return []
        boat, lines = self._world.state.boats[0], []
        boat["time_s"] = max((time_s - self._start_s) * self._pace, boat["time_s"])
        world.place_ships(self._world.packed, self._world.state, 0)
        for number, truth in enumerate(self._world.state.truth[0], 1):
            if truth["present"]:
                place = complex(truth["east_m"], truth["north_m"]) * self._turn + self._shift
                speed_mps, yaw_rad = cmath.polar(complex(truth["v_east_mps"], truth["v_north_mps"]) * self._turn)
                lat, lon = self._frame.to_geodetic(place.real, place.imag)
                plot = Plot(number, lat, lon, sigma_m=_SIGMA_M, name=f"GHOST {number}", ghost=True)
                plot.speed_mps, plot.course_deg = speed_mps * self._pace, self._frame.compass(yaw_rad, lat, lon)
                plot.length_m, plot.status = float(truth["length_m"]), Status(truth["status"])
                lines.append(to_line(plot))
        return lines
