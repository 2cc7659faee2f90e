"""The local ENU frame: a stereographic projection of WGS 84 about an origin.

It keeps angles true everywhere and distances to 0.03% at 100 NM, and it has no seam at the antimeridian. Away from
the origin's meridian its north is not true north (by 4° at 100 NM east of 55° N), so directions are converted too.
"""

import math
from typing import Any

import numpy as np
import pyproj

from rlca.errors import InputError
from rlca.units import compass_from_yaw, yaw_from_compass

_STEP_DEG = 1e-5


class LocalFrame:
    """Positions go in and out as numbers or as arrays. Scenarios lie on the `projection` "aeqd" instead."""

    def __init__(self, lat: float, lon: float, projection: str = "stere") -> None:
        if not (abs(lat) <= 90 and abs(lon) <= 360):
            raise InputError(f"origin: latitude {lat}, longitude {lon} is not on the Earth")
        self.lat, self.lon = float(lat), math.remainder(lon, 360)
        self._project = pyproj.Proj(proj=projection, lat_0=self.lat, lon_0=self.lon, ellps="WGS84").transform
        self._key = self.lat, self.lon, projection

    def __eq__(self, other: object) -> bool:
        return isinstance(other, LocalFrame) and self._key == other._key

    def __hash__(self) -> int:
        return hash(self._key)

    def to_local(self, lat: Any, lon: Any) -> tuple[Any, Any]:
        """Metres east and north."""
        return self._project(lon, lat)

    def to_geodetic(self, east_m: Any, north_m: Any) -> tuple[Any, Any]:
        """Degrees of latitude and longitude."""
        lon, lat = self._project(east_m, north_m, direction=pyproj.enums.TransformDirection.INVERSE)
        return lat, lon

    def true_north_rad(self, lat: Any, lon: Any) -> Any:
        """How far anticlockwise of the frame's north true north lies at a place."""
        lat = lat * (1 - _STEP_DEG / 45)  # Leaves room for the step at a pole.
        east, north = self._project(lon, lat)
        east_ahead, north_ahead = self._project(lon, lat + _STEP_DEG)
        return np.arctan2(east - east_ahead, north_ahead - north)

    def yaw(self, compass_deg: float, lat: float, lon: float) -> float:
        """The frame's yaw of a true direction at a place."""
        return yaw_from_compass(compass_deg - float(np.degrees(self.true_north_rad(lat, lon))))

    def compass(self, yaw_rad: float, lat: float, lon: float) -> float:
        """The true direction, in degrees, of a yaw at a place."""
        return compass_from_yaw(yaw_rad - float(self.true_north_rad(lat, lon)))
