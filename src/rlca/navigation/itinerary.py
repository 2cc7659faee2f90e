"""One boat's place in her mission, kept through stops, holds, trips home and restarts."""

import math
from typing import Any

import numpy as np

from rlca.navigation.leg_options import PLAIN, LegOptions
from rlca.navigation.legs import Activity
from rlca.navigation.line_following import KEPT_GAPS
from rlca.navigation.mission import Mission
from rlca.navigation.progress import Bookmark, Progress, Task
from rlca.navigation.route import LatLon
from rlca.sensing.frame import LocalFrame
from rlca.state import Record, Records

_ON_LEG_M = 100.0
_SAVED_M, _SAVED_S = 20.0, 30.0


class Itinerary:
    """`lay` gives what is left to sail as a mission of its own, and `note` reads back how that is going.

    While the boat is not `steering`, a person may take her past waypoints, but no line is run and no hold is kept.
    `left_off` is an earlier bookmark, which RESUME takes up if it is of this mission.
    """

    def __init__(self, mission: Mission, waypoint: int = 0) -> None:
        self.mission, self.bookmark = mission, Bookmark(mission=mission.digest, waypoint=waypoint)
        self.left_off: Bookmark | None = None
        self.task, self.steering = Task.ROUTE, True
        self._first = 0  # The mission's waypoint that the first laid leg leads to.
        self._station_deg: LatLon | None = None
        self._options: list[LegOptions] = []
        self._starts = self._ends = np.zeros(0, complex)
        self._run_m = self._runs = np.zeros(1)
        self._laid, self._gaps_read = self.bookmark, 0

    @property
    def can_resume(self) -> bool:
        return any(self._is_begun(each) and not each.finished for each in (self.bookmark, self.left_off) if each)

    @property
    def to_keep(self) -> Bookmark | None:
        """What a restart must know. It is rounded down, so that it changes only now and then."""
        mark = self.bookmark
        if not self._is_begun(mark):
            return self.left_off
        done_m = max(
            [mark.done_m // _SAVED_M * _SAVED_M, *(gap[2] for gap in mark.gaps[-1:] if gap[0] == mark.waypoint)]
        )
        return mark.model_copy(update={"done_m": done_m, "held_s": mark.held_s // _SAVED_S * _SAVED_S})

    def recall(self, mark: Bookmark, *, is_respawn: bool) -> None:
        """Take a bookmark that was kept. A process that only crashed goes on from it without being asked."""
        self.left_off = mark
        if is_respawn and self._is_begun(mark):
            self.bookmark = mark

    def change(self, mission: Mission) -> None:
        """Start another mission from its beginning. Home stays."""
        self.left_off, self.mission = self.to_keep, mission
        self.bookmark = Bookmark(mission=mission.digest, launch_deg=self.bookmark.launch_deg)

    def assign(self, task: Task, steering: bool) -> bool:
        """Take the helm's word, and say whether the legs must be laid again."""
        was, self.task, self.steering = (self.task, self.steering), task, steering
        if not steering or was == (task, steering):
            return False
        if task is Task.HOLD and was[1] and was[0].is_route and self.bookmark.finished and self._station_deg:
            return False  # She holds at the route's end already.
        if (
            task is Task.RESUME
            and self.left_off
            and self._is_begun(self.left_off)
            and not self._is_begun(self.bookmark)
        ):
            self.bookmark = self.left_off
        self._station_deg = None
        return True

    def lay(self, frame: LocalFrame, own: Record) -> Mission:
        here_deg: LatLon = frame.to_geodetic(float(own["east_m"]), float(own["north_m"]))
        if self.steering and self.bookmark.launch_deg is None:
            self._mark(launch_deg=here_deg)
        mission, mark = self.mission, self.bookmark
        home_deg = mission.home_deg or mark.launch_deg
        if self.steering and self.task.is_route and not (mark.start_deg and (mark.waypoint or mark.done_m)):
            self._mark(start_deg=here_deg)
        points_deg = self._list_legs(frame, self.bookmark.start_deg or here_deg, home_deg)
        self._gaps_read = 0
        if self.task.is_route:
            return self._rest_of_the_route(points_deg, frame, own)
        if self.task is Task.HOLD:
            self._station_deg = self._station_deg or here_deg
        goal_deg = self._station_deg or home_deg or here_deg
        return mission.only(np.array([goal_deg]), [PLAIN], "hold")

    def note(self, state: Record, legs: Records, own: Record) -> Progress:
        """Move the bookmark on from a DECISION_STATE that follows the `legs` of the mission last laid."""
        guidance, line, station = state["guidance"], state["work"]["line"], state["work"]["station"]
        activity = Activity.TRANSIT if guidance["arrived"] else Activity(guidance["activity"])
        leg, held_s = legs[guidance["waypoint"]], float(station["held_s"])
        if self.task.is_route and not self.bookmark.finished:
            is_over = bool(guidance["arrived"] or (activity is Activity.HOLDING and leg["duration_s"] == math.inf))
            self._advance(self._first + int(guidance["waypoint"]), is_over, activity, line, held_s)
        if self.task.is_route and self.bookmark.finished and activity is Activity.HOLDING:
            self._station_deg = self._end_deg

        mark, figures = self.bookmark, dict[str, Any]()
        if activity is Activity.HOLDING:
            figures["off_station_m"] = math.hypot(leg["east_m"] - own["east_m"], leg["north_m"] - own["north_m"])
            if leg["duration_s"] < math.inf:
                figures["hold_left_s"] = max(float(leg["duration_s"]) - held_s, 0.0)
        elif activity is not Activity.TRANSIT:
            figures["cross_track_m"] = float(line["off_m"])
        if self._runs[-1]:
            figures |= self._coverage()
        return Progress(self.task.value, activity.name.lower(), mark.waypoint + 1, len(self._options), **figures)

    def _list_legs(self, frame: LocalFrame, start_deg: LatLon, home_deg: LatLon | None) -> list[LatLon]:
        """The whole mission, with its return home once that place is known."""
        mission = self.mission
        assert mission.route_deg is not None
        points_deg = [(lat, lon) for lat, lon in mission.route_deg.tolist()]
        self._options = mission.leg_options(frame, frame.to_local(*start_deg))
        if mission.returns_home and home_deg:
            points_deg.append(home_deg)
            self._options.append(LegOptions(speed_mps=mission.home_mps))
        east_m, north_m = frame.to_local(*np.transpose([start_deg, *points_deg]))
        corners, is_line = east_m + 1j * north_m, [each.line for each in self._options]
        self._starts, self._ends, self._end_deg = corners[:-1], corners[1:], points_deg[-1]
        self._run_m, self._runs = np.cumsum([0.0, *abs(np.diff(corners)) * is_line]), np.cumsum([0, *is_line])
        return points_deg

    def _rest_of_the_route(self, points_deg: list[LatLon], frame: LocalFrame, own: Record) -> Mission:
        mission, options = self.mission, self._options
        may_join = mission.join and self.bookmark.waypoint == 0 and len(options) > 1 and not self.bookmark.done_m
        if may_join and not options[0].hold_s and _is_setting_out(own, self._ends[0], self._ends[1]):
            self._mark(waypoint=1)
        mark = self._laid = self.bookmark
        self._first = row = min(mark.waypoint, len(options) - 1)
        points_deg, options = points_deg[row:], options[row:]
        if mark.finished:
            options[0] = PLAIN
        elif hold_s := options[0].hold_s:
            options[0] = options[0].model_copy(update={"hold_s": max(hold_s - mark.held_s, 1.0)})
        elif options[0].line and (row or mark.done_m):
            start = self._along(row, mark.done_m)
            points_deg.insert(0, frame.to_geodetic(start.real, start.imag))
            options.insert(0, LegOptions(speed_mps=options[0].speed_mps))
            self._first -= 1
        return mission.only(np.array(points_deg), options, "hold" if mission.holds_at_end else mission.at_end)

    def _advance(self, row: int, is_over: bool, activity: Activity, line: Record, held_s: float) -> None:
        mark, laid, last = self.bookmark, self._laid, len(self._options) - 1
        if not self.steering:
            ahead = range(mark.waypoint, min(row, last) + 1)
            work = next((each for each in ahead if self._options[each].line or self._options[each].hold_s), None)
            is_over &= work is None and not self.mission.returns_home
            row, activity = row if work is None else work, Activity.TRANSIT
        changes: dict[str, Any] = {"finished": True} if is_over else {}
        if min(row, last) > mark.waypoint:
            changes |= {"waypoint": min(row, last), "done_m": 0.0, "held_s": 0.0}
        if activity is Activity.HOLDING:
            changes["held_s"] = held_s + laid.held_s * (row == laid.waypoint)
        elif activity is not Activity.TRANSIT:
            changes["done_m"] = float(line["done_m"]) + laid.done_m * (row == laid.waypoint)
        if self.steering and self._gaps_read < line["gap_count"]:
            changes["gaps"] = self._with_new_gaps(line)
        if changes:
            self._mark(**changes)

    def _with_new_gaps(self, line: Record) -> tuple[tuple[int, float, float], ...]:
        gaps, count = list(self.bookmark.gaps), int(line["gap_count"])
        for number in range(max(self._gaps_read, count - KEPT_GAPS), count):
            from_m, to_m, row = line["gaps"][number % KEPT_GAPS].item()
            row += self._first
            before_m = self._laid.done_m * (row == self._laid.waypoint)
            from_m, to_m = from_m + before_m, to_m + before_m
            if gaps and gaps[-1][0] == row and gaps[-1][2] > from_m - 1.0:
                from_m = gaps.pop()[1]
            gaps.append((row, from_m, to_m))
        self._gaps_read = count
        return tuple(gaps)

    def _coverage(self) -> dict[str, Any]:
        mark = self.bookmark
        row = len(self._options) if mark.finished else min(mark.waypoint, len(self._options))
        passed_m = self._run_m[row] + (0.0 if mark.finished else mark.done_m)
        ends = [self._along(gap[0], along_m) for gap in mark.gaps for along_m in gap[1:]]
        return {
            "lines": int(self._runs[-1]),
            "lines_run": int(self._runs[row]),
            "lines_m": float(self._run_m[-1]),
            "covered_m": max(float(passed_m) - sum(to_m - from_m for _, from_m, to_m in mark.gaps), 0.0),
            "gaps": [part for end in ends for part in (end.real, end.imag)],
        }

    def _along(self, row: int, along_m: float) -> complex:
        leg = self._ends[row] - self._starts[row]
        return complex(self._starts[row] + leg * min(along_m / (abs(leg) + 1e-12), 1.0))

    def _is_begun(self, mark: Bookmark) -> bool:
        return mark.mission == self.mission.digest and mark.start_deg is not None

    def _mark(self, **changes: Any) -> None:
        self.bookmark = self.bookmark.model_copy(update=changes)


def _is_setting_out(own: Record, start: complex, end: complex) -> bool:
    """Whether the boat is beside the first half of a leg, and heads along it."""
    leg = complex(end - start)
    along = leg / abs(leg) if leg else 1.0
    place = (complex(own["east_m"], own["north_m"]) - start) / along
    heading = complex(math.cos(own["yaw_rad"]), math.sin(own["yaw_rad"])) / along
    return bool(0 <= place.real <= abs(leg) / 2 and abs(place.imag) <= _ON_LEG_M and heading.real > 0)
