"""A recorded encounter as a scenario. The boat sails one vessel's track; all the others repeat theirs."""

from datetime import UTC, datetime
from itertools import chain, count
from typing import Any

import numpy as np
import shapely

from rlca.history import charted
from rlca.history.archive import Archive
from rlca.history.sources import RECORDER
from rlca.history.traffic import Traffic
from rlca.navigation.chart import Chart
from rlca.sensing.frame import LocalFrame
from rlca.simulation.generators.traffic import clearance_m
from rlca.simulation.plane import compass, fix, place, towards
from rlca.simulation.scenario import Scenario, time_limit_s
from rlca.simulation.waters import lay_once, plane_at
from rlca.state import Floats, Record, Records, Status

UNKNOWN_LENGTH_M = 20.0
SPEEDS_MPS = (2.5, 5.6)
"""The boat cruises at the speed of the vessel that she replaces, kept within these."""

_LEADS_S, _TAILS_S = (300, 240, 180, 120), (180, 120, 60)
_HISTORY_S = 120  # Tracks reach back before the start, for trackers that are already listening.
_CARRY_ON_S = 60
_SCENE_M = 2000.0
_MOST_TARGETS = 200
_ROUTE_TOLERANCE_M, _TRACK_TOLERANCE_M = 30.0, 2.0


def stage(encounter: Record, traffic: Traffic, archive: Archive, chart: Chart | None = None) -> Scenario | None:
    """The boat replaces the smaller vessel if she can, else the other. None if neither's place gives a fair start.

    With a `chart`, all scenarios have its origin, so that they share one water.
    """
    pair = sorted((encounter["first"], encounter["second"]), key=lambda run: _rank(traffic.run(run), archive))
    for own_run, other_run in (pair, pair[::-1]):
        if scenario := _stage(encounter, own_run, other_run, traffic, archive, chart):
            return scenario
    return None


def _rank(run: Records, archive: Archive) -> float:
    mmsi = int(run["mmsi"][0])
    return 0.0 if mmsi == RECORDER else archive.lengths_m.get(mmsi, UNKNOWN_LENGTH_M)


def _stage(
    encounter: Record, own_run: int, other_run: int, traffic: Traffic, archive: Archive, chart: Chart | None
) -> Scenario | None:
    meeting_s, own = float(encounter["time_s"]), traffic.run(own_run)
    nearest = int(np.abs(own["time_s"] - meeting_s).argmin())
    frame = LocalFrame(round(own["lat"][nearest], 6), round(own["lon"][nearest], 6), "aeqd")
    if chart and chart.origin:
        frame = plane_at(*chart.origin)
    water = lay_once(None, chart, frame) if chart else None
    points = _points(own, frame)
    along_m = np.append(0, np.cumsum(np.abs(np.diff(points))))
    before_m, meeting_m, after_m = np.interp(meeting_s + np.array([-60, 0, 60]), own["time_s"], along_m)
    speed_mps = round(float(np.clip((after_m - before_m) / 120, *SPEEDS_MPS)), 2)
    leads_s = [lead_s for lead_s in _LEADS_S if speed_mps * lead_s <= meeting_m]
    tails_s = [tail_s for tail_s in _TAILS_S if speed_mps * tail_s <= along_m[-1] - meeting_m]
    if not (leads_s and tails_s):
        return None
    scene = _scene(traffic, traffic.starts[own_run] + nearest, meeting_s, other_run, frame, archive)

    def point_at(offset_s: float) -> complex:
        return complex(np.interp(meeting_m + speed_mps * offset_s, along_m, points))

    def has_room(offset_s: float, then_s: tuple[float, ...], share: float) -> bool:
        """Whether each target leaves that point clear at one of those times at least."""
        if water and not charted.has_room(water, point_at(offset_s)):
            return False
        for fields, times_s, track in scene:
            there = np.interp(np.add(then_s, meeting_s + offset_s), times_s, track, np.inf, np.inf)
            if np.abs(there - point_at(offset_s)).max() < share * clearance_m(fields["length_m"]):
                return False
        return True

    lead_s = next((lead_s for lead_s in leads_s if has_room(-lead_s, (0,), 2.0)), None)
    tail_s = next((tail_s for tail_s in tails_s if has_room(tail_s, (0, 120), 1.5)), None)
    if lead_s is None or tail_s is None:
        return None
    passed = (along_m > meeting_m - speed_mps * lead_s) & (along_m < meeting_m + speed_mps * tail_s)
    start, *route = _simplified(np.concatenate([[point_at(-lead_s)], points[passed], [point_at(tail_s)]]))
    if water and (route := charted.reachable(water, start, route))[-1:] != [point_at(tail_s)]:
        return None
    if abs(route[-1] - start) < speed_mps * _TAILS_S[-1]:  # She came back to where she began.
        return None
    start_s, end_s = meeting_s - lead_s, time_limit_s(lead_s + tail_s)
    targets = [fields | {"track": _track(times_s - start_s, track, end_s)} for fields, times_s, track in scene]
    moment, mmsi, other = (
        datetime.fromtimestamp(round(meeting_s), UTC),
        own["mmsi"][0],
        traffic.run(other_run)["mmsi"][0],
    )
    return Scenario.model_validate(
        {
            "name": f"{moment:%Y%m%d_%H%M%S}_{mmsi}_{other}",
            "description": f"In the place of {_who(mmsi)}, which passed {_who(other)} at {encounter['distance_m']:.0f}"
            f" m on {moment:%Y-%m-%d at %H:%M:%S} UTC, {lead_s} s after time 0.",
            "origin": {"lat": frame.lat, "lon": frame.lon},
            "chart": chart and chart.name,
            "own": place(start) | {"heading_deg": round(compass(route[0] - start), 1), "speed_mps": speed_mps},
            "route": [place(point) for point in route],
            "targets": [target for target in targets if target["track"]],
        }
    )


def _who(mmsi: int) -> str:
    return "the recording boat" if mmsi == RECORDER else f"MMSI {mmsi}"


def _points(run: Records, frame: LocalFrame) -> Any:
    east_m, north_m = frame.to_local(run["lat"].copy(), run["lon"].copy())
    return east_m + 1j * north_m


def _scene(
    traffic: Traffic, own_row: int, meeting_s: float, other_run: int, frame: LocalFrame, archive: Archive
) -> list[tuple[dict[str, Any], Floats, Any]]:
    """The other vessel and then the nearest of the rest: each one's fields, times and points."""
    reports, own_mmsi = traffic.reports, traffic.reports["mmsi"][own_row]
    rows = np.flatnonzero(np.abs(traffic.places[:, 0] - traffic.places[own_row, 0]) < _SCENE_M)
    rows = rows[(np.abs(reports["time_s"][rows] - meeting_s) < 2 * _LEADS_S[0]) & (reports["mmsi"][rows] != own_mmsi)]
    distances_m = np.linalg.norm(traffic.places[rows] - traffic.places[own_row], axis=1)
    rows = rows[np.argsort(distances_m, kind="stable")[: np.count_nonzero(distances_m < _SCENE_M)]]
    runs = dict.fromkeys([int(other_run), *(np.searchsorted(traffic.starts, rows, "right") - 1).tolist()])
    scene, ids = [], {0}
    for index in list(runs)[:_MOST_TARGETS]:
        run = traffic.run(index)
        mmsi = int(run["mmsi"][0])
        fields: dict[str, Any] = {
            "id": next(number for number in chain([mmsi], count(RECORDER + 1)) if number not in ids),
            "length_m": archive.lengths_m.get(mmsi, UNKNOWN_LENGTH_M),
        }
        if mmsi in archive.names:
            fields["name"] = archive.names[mmsi]
        if status := run["status"][np.abs(run["time_s"] - meeting_s).argmin()]:
            fields["status"] = Status(status).name.lower()
        ids.add(fields["id"])
        scene.append((fields, *_carried_on(run, frame)))
    return scene


def _carried_on(run: Records, frame: LocalFrame) -> tuple[Floats, Any]:
    """A run's times and points, dead-reckoned a little beyond each end: she was there before she was heard."""
    times_s, points = run["time_s"], _points(run, frame)
    steps = [towards(float(end["cog_deg"]), float(end["sog_mps"]) * _CARRY_ON_S) for end in (run[0], run[-1])]
    before, after = np.nan_to_num(steps)
    return (
        np.concatenate([[times_s[0] - _CARRY_ON_S], times_s, [times_s[-1] + _CARRY_ON_S]]),
        np.concatenate([[points[0] - before], points, [points[-1] + after]]),
    )


def _simplified(points: Any) -> list[complex]:
    line = shapely.LineString(np.column_stack([points.real, points.imag])).simplify(
        _ROUTE_TOLERANCE_M, preserve_topology=False
    )
    return [complex(*corner) for corner in line.coords]


def _track(times_s: Floats, points: Any, end_s: float) -> list[tuple[float, float, float]]:
    """The rows that cover the run, less those that lie on the line between their neighbours."""
    if times_s[-1] <= 0 or times_s[0] >= end_s:
        return []
    span = slice(max(np.searchsorted(times_s, -_HISTORY_S) - 1, 0), np.searchsorted(times_s, end_s) + 1)
    times_s, first = np.unique(times_s[span].round(1), return_index=True)
    points = points[span][first]
    keep = np.zeros(len(points), bool)
    keep[[0, -1]] = True
    while (errors_m := np.abs(np.interp(times_s, times_s[keep], points[keep]) - points)).max() > _TRACK_TOLERANCE_M:
        keep[errors_m.argmax()] = True
    return [fix(time_s, point) for time_s, point in zip(times_s[keep].tolist(), points[keep].tolist(), strict=True)]
