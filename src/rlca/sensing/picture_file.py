"""Pictures as lines of JSON, in latitude, longitude and true degrees. Unknown values are null.

Many pictures are converted at once: singly, writing them would take longer than making them.
"""

import itertools
import json
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import Any

import numpy as np
import polars as pl

from rlca.sensing.frame import LocalFrame
from rlca.sensing.picture import Picture
from rlca.sensing.tracking.survey import REPORTED
from rlca.state import ENCOUNTER, TRACK, Floats, Records, Status

Assessed = tuple[Picture, Records | None]
"""A picture, and an ENCOUNTER for each of its tracks if there is an own ship."""

_KNOWN_MPS = 1.0  # A velocity that was never reported counts as known once the filter has it this well.
_STOPPED_MPS = 0.1
_STATUSES = np.array([status.name.lower() for status in Status])
_IDENTITY = {"mmsi": pl.Int64, "radar_id": pl.Int64, "name": pl.String}


def picture_lines(pictures: Sequence[Assessed], *, timed: bool = True) -> Iterator[str]:
    """A line for each picture. Unless `timed`, the time is unknown."""
    for frame, group in itertools.groupby(pictures, lambda each: each[0].frame):
        run = list(group)
        targets = iter(_targets(run, frame) if frame else ())
        for picture, _ in run:
            moment = datetime.fromtimestamp(round(picture.time_s, 3), UTC).replace(tzinfo=None)
            time = f'"{moment.isoformat(timespec="milliseconds").removesuffix(".000")}Z"' if timed else "null"
            listed = ",".join(itertools.islice(targets, len(picture.tracks)))
            yield f'{{"time":{time},"own":{json.dumps(_own(picture))},"targets":[{listed}]}}\n'


def _own(picture: Picture) -> dict[str, Any] | None:
    place: dict[str, float | None] = {"lat": None, "lon": None}
    if picture.own is not None and picture.frame is not None:
        lat, lon = picture.frame.to_geodetic(float(picture.own["east_m"]), float(picture.own["north_m"]))
        place = {"lat": round(lat, 7), "lon": round(lon, 7)}
    elif picture.readings.heading_deg is None:
        return None
    return place | {name: value and round(value, 2) for name, value in picture.readings._asdict().items()}


def _targets(run: list[Assessed], frame: LocalFrame) -> list[str]:
    counts = [len(picture.tracks) for picture, _ in run]
    tracks = _joined([picture.tracks for picture, _ in run], counts, TRACK)
    reported = _joined([picture.reported for picture, _ in run], counts, REPORTED)
    encounters = _joined([encounters for _, encounters in run], counts, ENCOUNTER)
    lat, lon = frame.to_geodetic(tracks["east_m"].copy(), tracks["north_m"].copy())
    north_rad = frame.true_north_rad(lat, lon)
    velocity = tracks["v_east_mps"] + 1j * tracks["v_north_mps"]
    known = (tracks["velocity_sigma_mps"] < _KNOWN_MPS) | np.isfinite(reported["speed_mps"] + reported["course_rad"])
    course_rad = np.where(known & (abs(velocity) > _STOPPED_MPS), np.angle(velocity), reported["course_rad"])
    bow_rad = np.repeat([_true_yaw(picture, frame) for picture, _ in run], counts)
    columns = {
        "lat": lat.round(7),
        "lon": lon.round(7),
        "cog_deg": _compass(course_rad - north_rad),
        "sog_mps": np.where(known, abs(velocity), reported["speed_mps"]).round(2),
        "range_m": encounters["range_m"].round(1),
        "bearing_deg": _compass(bow_rad - encounters["bearing_rad"]),
        "dcpa_m": np.where(known, encounters["dcpa_m"], np.nan).round(1),
        "tcpa_s": np.where(known, encounters["tcpa_s"], np.nan).round(1),
        "lost": tracks["lost"].copy(),
        "tentative": tracks["tentative"].copy(),
        "id": tracks["id"].copy(),
        "heading_deg": _compass(reported["yaw_rad"] - north_rad),
        "length_m": tracks["length_m"].copy(),
        "status": _STATUSES[tracks["status"]],
        "age_s": reported["age_s"].round(1),
    }
    who = [picture.identities[track_id] for picture, _ in run for track_id in picture.tracks["id"].tolist()]
    identities = pl.DataFrame({name: [each[n] for each in who] for n, name in enumerate(_IDENTITY)}, _IDENTITY)
    table = identities.hstack(pl.DataFrame(columns, nan_to_null=True))
    return table.to_struct().struct.json_encode().to_list()


def _joined(parts: list[Records | None], counts: list[int], dtype: np.dtype[Any]) -> Records:
    """As bytes, which is far faster for records. A missing part is all ones, and so NaN."""
    sizes = (count * dtype.itemsize for count in counts)
    data = (b"\xff" * size if part is None else part.tobytes() for part, size in zip(parts, sizes, strict=True))
    return np.frombuffer(b"".join(data), dtype)


def _true_yaw(picture: Picture, frame: LocalFrame) -> float:
    if (own := picture.own) is None:
        return np.nan
    return own["yaw_rad"] - frame.true_north_rad(*frame.to_geodetic(float(own["east_m"]), float(own["north_m"])))


def _compass(yaw_rad: Floats) -> Floats:
    return ((90 - np.degrees(yaw_rad)) % 360).round(1) % 360
