"""A made-up sea for tests of fusion: places by geodesic offset from an origin, and sentences about them."""

import json
import math

import pyproj

from rlca.history.shadow import pictures
from rlca.risk.assessor import Assessor
from rlca.sensing.fusion import Fusion, FusionSettings
from rlca.sensing.nmea import encode
from rlca.sensing.nmea.log import Log
from rlca.sensing.picture_file import picture_lines

NOON_S = 1781524800.0  # 2026-06-15T12:00:00Z
GEOD = pyproj.Geod(ellps="WGS84")
MMSI = 200000001


def at(east_m, north_m, origin=(55.0, 11.0)):
    lon, lat, _ = GEOD.fwd(origin[1], origin[0], math.degrees(math.atan2(east_m, north_m)), math.hypot(east_m, north_m))
    return lat, lon


def signed(content):
    """A sentence of either delimiter, given without its checksum."""
    return content[0] + encode.sentence(content[1:])[1:]


def fused(*lines, time_s=0.0, fusion=None, **settings):
    fusion = fusion or Fusion(FusionSettings(**settings))
    for line in lines:
        fusion.consume(line, time_s)
    return fusion


def tick(fusion, time_s, *lines):
    """A second in which we lie still at the origin and hear `lines`."""
    fused(encode.hdt(0), encode.rmc(NOON_S + time_s, 55, 11, 0, 0), *lines, time_s=time_s, fusion=fusion)
    return fusion.picture(time_s)


def echo(number, east_m, north_m):
    return encode.ttm(number, math.hypot(east_m, north_m), math.degrees(math.atan2(east_m, north_m)))


def shown(picture):
    """A picture as its file has it."""
    encounters = None if picture.own is None else Assessor().assess(picture.own, picture.tracks)
    return json.loads(*picture_lines([(picture, encounters)]))


def replayed(folder, text, **settings):
    """Every picture of a log, and the fusion that made them."""
    path = folder / "log.nmea"
    path.write_text(text if isinstance(text, str) else "\n".join(text))
    fusion = Fusion(FusionSettings(**settings))
    return [shown(picture) for picture in pictures(Log(path), fusion)], fusion
