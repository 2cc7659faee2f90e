"""A picture as one line of JSON, in latitude, longitude and true degrees. Unknown values are null."""

import math
from datetime import UTC, datetime
from typing import Any

import numpy as np
from pydantic_core import to_json

from rlca.sensing.picture import Picture
from rlca.state import Records, Role

_KNOWN_MPS = 1.0  # A velocity that was never reported counts as known once the filter has it this well.
_STOPPED_MPS = 0.1
_ROLES = [None if role == Role.NONE else role.name.lower() for role in Role]


def picture_line(picture: Picture, encounters: Records | None, *, timed: bool = True) -> bytes:
    """`encounters` go with the picture's tracks, if there is an own ship. Unless `timed`, the time is unknown."""
    moment = datetime.fromtimestamp(round(picture.time_s, 3), UTC).replace(tzinfo=None)
    time = f"{moment.isoformat(timespec='milliseconds').removesuffix('.000')}Z" if timed else None
    content = {"time": time, "own": _own(picture), "targets": _targets(picture, encounters)}
    return to_json(content, inf_nan_mode="null") + b"\n"


def _own(picture: Picture) -> dict[str, Any] | None:
    place: tuple[float, ...] = (math.nan, math.nan)
    if picture.own is not None and picture.frame is not None:
        place = picture.frame.to_geodetic(picture.own["east_m"], picture.own["north_m"])
    elif picture.readings.heading_deg is None:
        return None
    readings = {name: value and round(value, 2) for name, value in picture.readings._asdict().items()}
    return {"lat": round(place[0], 7), "lon": round(place[1], 7), **readings}


def _targets(picture: Picture, encounters: Records | None) -> list[dict[str, Any]]:
    tracks, reported, frame = picture.tracks, picture.reported, picture.frame
    if not len(tracks) or frame is None or reported is None:
        return []
    lat, lon = frame.to_geodetic(tracks["east_m"].copy(), tracks["north_m"].copy())
    v_east_mps, v_north_mps = tracks["v_east_mps"], tracks["v_north_mps"]
    speed_mps = np.hypot(v_east_mps, v_north_mps)
    known = (tracks["velocity_sigma_mps"] < _KNOWN_MPS) | np.isfinite(reported["speed_mps"] + reported["course_rad"])
    course_rad = np.where(
        known & (speed_mps > _STOPPED_MPS), np.arctan2(v_north_mps, v_east_mps), reported["course_rad"]
    )
    directions = np.array([course_rad, reported["yaw_rad"], np.full(len(tracks), np.nan)])
    directions[:2] -= frame.true_north_rad(lat, lon)
    relative, roles = np.full((3, len(tracks)), np.nan), np.zeros(len(tracks), int)
    if encounters is not None and (own := picture.own) is not None:
        north_rad = frame.true_north_rad(*frame.to_geodetic(own["east_m"], own["north_m"]))
        directions[2] = own["yaw_rad"] - north_rad - encounters["bearing_rad"]
        relative[:], roles = (encounters["range_m"], encounters["dcpa_m"], encounters["tcpa_s"]), encounters["role"]
        relative[1:, ~known] = np.nan
    rows = zip(
        tracks[["id", "length_m", "lost"]].tolist(),
        np.round([lat, lon], 7).T.tolist(),
        (np.round((90 - np.degrees(directions)) % 360, 1) % 360).T.tolist(),
        np.round([np.where(known, speed_mps, reported["speed_mps"]), reported["age_s"]], 2).T.tolist(),
        np.round([*relative, tracks["position_sigma_m"]], 1).T.tolist(),
        roles.tolist(),
        strict=True,
    )
    targets = []
    for (track_id, length_m, lost), place, degrees, (sog_mps, age_s), (range_m, dcpa_m, tcpa_s, sigma_m), role in rows:
        mmsi, radar_id, name = picture.identities[track_id]
        targets.append(
            {
                "mmsi": mmsi,
                "radar_id": radar_id,
                "name": name,
                "lat": place[0],
                "lon": place[1],
                "cog_deg": degrees[0],
                "sog_mps": sog_mps,
                "range_m": range_m,
                "bearing_deg": degrees[2],
                "dcpa_m": dcpa_m,
                "tcpa_s": tcpa_s,
                "lost": lost,
                "id": track_id,
                "heading_deg": degrees[1],
                "length_m": length_m,
                "sigma_m": sigma_m,
                "age_s": age_s,
                "role": _ROLES[role],
            }
        )
    return targets
