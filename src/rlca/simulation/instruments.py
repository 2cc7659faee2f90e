"""One simulated boat's instruments, speaking NMEA 0183 about what the sensor models report."""

import cmath
import math
from typing import Any

from rlca.sensing.frame import LocalFrame
from rlca.sensing.nmea import encode
from rlca.simulation import own_sensors, sensors
from rlca.simulation.scenario import Scenario
from rlca.simulation.sensors import Sighted
from rlca.simulation.waters import plane_at
from rlca.simulation.world import WorldState
from rlca.state import Record, Status
from rlca.units import compass_from_yaw
from rlca.vessel.description import Vessel

_STATIC_PERIOD_S = 360.0
_SHIP_MMSIS = range(201_000_000, 776_000_000)
_FIRST_MADE_UP_MMSI = 200_000_001  # No country has the prefix 200.
_FIRST_AID_MMSI, _FIRST_BEACON_MMSI = 992_000_001, 972_000_001


class Placement:
    """Lays a scenario's plane on the earth, at its own origin or else with the boat's start at `origin`."""

    def __init__(self, scenario: Scenario, origin: tuple[float, float]) -> None:
        self.frame = LocalFrame(*origin)
        self._east_m, self._north_m = scenario.own.east_m, scenario.own.north_m
        if scenario.origin:
            self.frame, self._east_m, self._north_m = plane_at(scenario.origin.lat, scenario.origin.lon), 0.0, 0.0

    def to_geodetic(self, east_m: float, north_m: float) -> tuple[float, float]:
        return self.frame.to_geodetic(east_m - self._east_m, north_m - self._north_m)

    def to_plane(self, lat: float, lon: float) -> tuple[float, float]:
        east_m, north_m = self.frame.to_local(lat, lon)
        return east_m + self._east_m, north_m + self._north_m

    def from_frame(self, origin: tuple[float, float], east_m: Any, north_m: Any) -> tuple[Any, Any]:
        """Positions in the LocalFrame about `origin`, on the plane. Nearby, the two differ by a shift and a turn."""
        points = (east_m + 1j * north_m) * cmath.rect(1.0, self.frame.true_north_rad(*origin))
        points += complex(*self.to_plane(*origin))
        return points.real, points.imag


class Instruments:
    """Those of the boat in one slot of a sea. They have the offsets that its vessel file tells fusion to take out."""

    def __init__(
        self, world: WorldState, slot: int, scenario: Scenario, vessel: Vessel, placement: Placement, utc_s: float
    ) -> None:
        self._boat, self._motion, self._accuracy = world.boats[slot], world.motions[slot], world.accuracies[slot]
        self._world, self._slot, self._receivers = world, slot, sensors.make_receivers(world)
        self._truth = list(world.truth[slot, : self._boat["ships"]])
        sensors.switch_on(world, self._receivers, slot)
        self._vessel, self._placement, self._utc_s = vessel, placement, utc_s
        self._names = {target.id: target.name or f"Target {target.id}" for target in scenario.targets}
        self._static_due_s = [-math.inf] * len(self._truth)
        self._convergence_rad = 0.0

    def read(self, whole_second: bool) -> list[str]:
        """The compass and the rudder angle, and on a whole second the fix, AIS and radar too."""
        motion = self._motion
        if whole_second:
            place = self._placement.to_geodetic(motion["east_m"], motion["north_m"])
            self._convergence_rad = float(self._placement.frame.true_north_rad(*place))
        yaw_rad, yaw_rate_radps = own_sensors.read_compass(self._boat, motion, self._accuracy)
        lines = [
            encode.hdt(self._compass(yaw_rad) - self._vessel.compass_offset_deg),
            encode.rot(yaw_rate_radps),
            encode.rsa(math.degrees(motion["rudder_rad"])),
        ]
        if whole_second:
            lines.append(self._fix())
        if self._accuracy["lost_share"]:
            lines = [line for line in lines if not own_sensors.is_lost(self._boat, self._accuracy)]
        if whole_second:
            count = sensors.listen(self._world, self._receivers, self._slot)
            for sighting in self._receivers.sightings[self._slot, :count]:
                lines += self._ais(sighting) if sighting["how"] == Sighted.BY_AIS else [self._radar(sighting)]
        return lines

    def _compass(self, yaw_rad: float) -> float:
        """The true direction of a yaw, where the boat is."""
        return compass_from_yaw(yaw_rad - self._convergence_rad)

    def _fix(self) -> str:
        east_m, north_m, v_east_mps, v_north_mps = own_sensors.read_fix(self._boat, self._motion, self._accuracy)
        antenna = complex(self._vessel.antenna_forward_m, -self._vessel.antenna_starboard_m)
        antenna *= cmath.rect(1.0, self._motion["yaw_rad"] + self._boat["sea"]["swing_rad"])
        lat, lon = self._placement.to_geodetic(east_m + antenna.real, north_m + antenna.imag)
        sog_mps, course_rad = cmath.polar(complex(v_east_mps, v_north_mps))
        return encode.rmc(self._utc_s + self._boat["time_s"], lat, lon, sog_mps, self._compass(course_rad))

    def _ais(self, sighting: Record) -> list[str]:
        """A ship's particulars come with her first position, and then every six minutes."""
        index, time_s = int(sighting["number"]), self._boat["time_s"]
        truth, frame = self._truth[index], self._placement.frame
        target_id, status, length_m = int(truth["id"]), Status(truth["status"]), truth["length_m"]
        name = self._names.get(target_id, self._vessel.name)
        lat, lon = self._placement.to_geodetic(sighting["east_m"], sighting["north_m"])
        if status == Status.MARK:
            return encode.vdm_aid(_FIRST_AID_MMSI + index, name, lat, lon, length_m)
        mmsi, class_b, lines = _FIRST_BEACON_MMSI + index, False, []
        if status != Status.PERSON:
            mmsi = target_id if target_id in _SHIP_MMSIS else _FIRST_MADE_UP_MMSI + index
            class_b = bool(length_m < sensors.CLASS_A_LENGTH_M)
            if time_s >= self._static_due_s[index]:
                self._static_due_s[index] = time_s + _STATIC_PERIOD_S
                lines = encode.vdm_static(mmsi, name, length_m, status=status, class_b=class_b)
        motion = sighting["speed_mps"], frame.compass(sighting["course_rad"], lat, lon)
        heading_deg = None if math.isnan(sighting["yaw_rad"]) else frame.compass(sighting["yaw_rad"], lat, lon)
        made_s = self._utc_s + sighting["made_s"]
        position = encode.vdm_position(
            mmsi, lat, lon, *motion, heading_deg=heading_deg, status=status, class_b=class_b, utc_s=made_s
        )
        return [*lines, position]

    def _radar(self, sighting: Record) -> str:
        if sighting["how"] == Sighted.LOST_BY_RADAR:
            return encode.ttm_lost(sighting["number"] + 1)
        return encode.ttm(sighting["number"] + 1, sighting["range_m"], self._compass(sighting["bearing_rad"]))
