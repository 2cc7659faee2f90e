"""What happened on one run, second by second: the one source of every report."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from rlca import wording
from rlca.assessment.work_done import WorkDone
from rlca.state import Floats, Record, Records, Role, Steering, layout

if TYPE_CHECKING:
    from rlca.decision.answers import Decision
    from rlca.evaluation.duties import Owed
    from rlca.evaluation.scoring import Verdict
    from rlca.navigation.area import Area
    from rlca.navigation.progress import Progress

_OWN_FIELDS = (
    "east_m",
    "north_m",
    "yaw_rad",
    "rudder_rad",
    "v_east_mps",
    "v_north_mps",
    "drift_east_mps",
    "drift_north_mps",
    "fix_age_s",
)
_TRACK_FIELDS = ("east_m", "north_m", "v_east_mps", "v_north_mps", "length_m")
_ENCOUNTER_FIELDS = (
    "dcpa_m",
    "tcpa_s",
    "safe_distance_m",
    "risk",
    "urgency",
    "bow_east_m",
    "bow_north_m",
    "long_east_m",
    "long_north_m",
)

ENTRY = layout(f"time_s elapsed_s {' '.join(_OWN_FIELDS)} order_yaw_rad order_rudder_rad order_speed_mps")
"""Our own boat in one entry, NaN where unknown. `elapsed_s` always rises, even where the clock `time_s` jumps."""

SIGHTING = np.dtype(
    [("id", "i8"), ("entry", "i4"), ("role", "i1"), ("status", "i1"), ("lost", "?"), ("ghost", "?"), ("tentative", "?")]
    + [(name, "f4") for name in (*_TRACK_FIELDS, "yaw_rad", *_ENCOUNTER_FIELDS)]
)
"""One target in one entry. `yaw_rad` is NaN unless she gave her heading."""

CLOCK_JUMP_S = 600.0
STEERING_MODES = ("engaged", "holding")
"""The helm's modes in which the decisions steer."""
_ALTERATION_RAD = math.radians(4.0)
_DOMAIN_AHEAD_LENGTHS = 1.5
_BATCH_ENTRIES = 120
# A far target that is no danger keeps one sighting in ten, so that hours of a busy coast fit in memory.
_FAR_M = 3000.0
FAR_STRIDE = 10


@dataclass(frozen=True)
class Note:
    """Something that the records do not show, such as a fault or a change of mode."""

    time_s: float
    text: str
    kind: str


@dataclass(frozen=True)
class Intent:
    """A decision that differs from the one before it."""

    entry: int
    words: str
    target_id: int
    guarded: bool
    waypoint: int
    arrived: bool
    given_up: int
    is_news: bool
    """False where the order runs on and only its reason changed, as it may every second."""


@dataclass(frozen=True)
class Waters:
    """A route and an area, from one entry on."""

    entry: int
    route: Floats | None
    area: Area | None


@dataclass
class Logbook:
    """Filled in order, about once a second.

    `route` is an (n, 2) array of local waypoints. With `utc`, times are POSIX and shown as clock times. With
    `advisory` the run was open loop: the decisions steered nothing. A simulation sets `verdict`, which is judged on
    true positions and then takes the place of the tracker's estimates.
    """

    title: str
    route: Floats | None = None
    area: Area | None = None
    utc: bool = False
    advisory: bool = False
    facts: dict[str, str] = field(default_factory=dict)
    own_length_m: float = 7.0
    verdict: Verdict | None = None

    def __post_init__(self) -> None:
        self.identities: dict[int, Any] = {}
        self.unmeasured: list[str] = []
        """Fields of ENTRY that no instrument gave, such as the rudder in many logs."""
        self.owed: dict[int, Owed] | None = None
        """A recorded run's duties by target, once they are judged."""
        self.modes: list[tuple[float, str]] = []
        """Each mode of the helm, if there was one, with its time."""
        self.planned_routes: list[tuple[int, Floats]] = []
        """Each way that the boat planned for herself, as rows of east and north, with the entry that it holds from."""
        self.notes: list[Note] = []
        self.intents: list[Intent] = []
        self.progress: dict[int, Progress] = {}
        """By entry, wherever the boat followed a mission."""
        self.work = WorkDone()
        self._earlier_plans: list[Waters] = []
        self._plan_entry = 0
        self._entries: list[tuple[float, ...]] = []
        self._pending: list[tuple[int, Records, Records | None]] = []
        self._sightings = [np.zeros(0, SIGHTING)]
        self._last_decision: tuple[float, object, object] = (0.0, None, None)

    def add(
        self,
        own: Record | None,
        tracks: Records,
        encounters: Records | None = None,
        decision: Decision | None = None,
        identities: Mapping[int, Any] | None = None,
        *,
        time_s: float | None = None,
    ) -> None:
        """Enter one picture and what came of it. `time_s` is needed only without `own`."""
        if time_s is None:
            if own is None:
                raise ValueError("an entry without own-ship state needs time_s")
            time_s = float(own["time_s"])
        elapsed_s = 0.0
        if self._entries:
            last_s, elapsed_s = self._entries[-1][:2]
            if time_s == last_s:
                return
            elapsed_s += time_s - last_s if 0 < time_s - last_s < CLOCK_JUMP_S else 1.0
        entry = len(self._entries)
        state = [math.nan if own is None else float(own[name]) for name in _OWN_FIELDS]
        self._entries.append((time_s, elapsed_s, *state, *self._enter_decision(entry, decision)))
        if decision is not None and own is not None and decision.progress.waypoints:
            self.progress[entry] = decision.progress
            self.work.add(entry, state[0], state[1], decision.progress)
        self.identities.update(identities or {})
        if len(tracks):
            assessed = encounters is not None and len(encounters) == len(tracks)
            self._pending.append((entry, tracks.copy(), np.array(encounters) if assessed else None))
        if len(self._pending) >= _BATCH_ENTRIES:
            self._file_pending()

    def note(self, time_s: float, text: str, kind: Literal["fault", "mode", "replay", "info"] = "info") -> None:
        """Put a line on the timeline."""
        self.notes.append(Note(time_s, text, kind))

    def change_plan(self, route: Floats, area: Area | None) -> None:
        """Give the route and area that hold from the next entry on."""
        if self.route is not None:
            self._earlier_plans.append(self.plans()[-1])
        self.route, self.area, self._plan_entry = route, area, len(self._entries)

    def plans(self) -> list[Waters]:
        """Each route and area in turn."""
        return [*self._earlier_plans, Waters(self._plan_entry, self.route, self.area)]

    def entries(self) -> Records:
        """Every ENTRY."""
        entries = np.array(self._entries, ENTRY)
        for name in self.unmeasured:
            entries[name] = np.nan
        return entries

    def gaps(self) -> list[list[float]]:
        """Those of `work`, and from the last entry on, any that a simulation's verdict found on the true track."""
        gaps, last = self.work.gaps, len(self._entries) - 1
        if self.verdict and self.verdict.lines and self.route is not None:
            corners = np.vstack([self._entries[0][2:4], self.route])
            for number, length_m, spans_m in self.verdict.lines:
                start, end = corners[number - 1 : number + 1]
                ends = [start + np.outer(span_m, end - start) / length_m for span_m in spans_m]
                gaps += [[last, last, *each.round(1).ravel().tolist()] for each in ends]
        return gaps

    def steered(self) -> Records:
        """For each entry, whether the decisions steered the boat."""
        times_s = np.array([entry[0] for entry in self._entries])
        steered = np.full(len(times_s), not (self.advisory or self.modes))
        for from_s, mode in self.modes:
            steered[times_s >= from_s] = mode in STEERING_MODES
        return steered

    def sightings(self) -> Records:
        """Every SIGHTING of a vessel, by target and then by time. From here on, all tracks of one MMSI have one id."""
        self._file_pending()
        if len(self._sightings) > 1:
            rows, ships = np.concatenate(self._sightings), self._join_tracks()
            if ships:
                ids, places = np.unique(rows["id"], return_inverse=True)
                rows["id"] = np.array([ships.get(key, key) for key in ids.tolist()])[places]
            self._sightings = [rows[np.lexsort((rows["entry"], rows["id"]))]]
        rows = self._sightings[0]
        if rows["tentative"].any():
            # An echo that never earned trust, and drew no order, was no vessel.
            real = [*np.unique(rows["id"][~rows["tentative"]]), *(each.target_id for each in self.intents)]
            rows = rows[np.isin(rows["id"], real)]
        return rows

    def _join_tracks(self) -> dict[int, int]:
        """A ship that is dropped and heard again gets a new track. Returns her first id by each later one."""
        firsts: dict[int, int] = {}
        ships = {}
        for key, identity in sorted(self.identities.items()):
            if identity.mmsi and (first := firsts.setdefault(identity.mmsi, key)) != key:
                ships[key] = first
                self.identities[first] = identity if identity.name else self.identities[first]
        self.intents = [replace(each, target_id=ships.get(each.target_id, each.target_id)) for each in self.intents]
        return ships

    def _enter_decision(self, entry: int, decision: Decision | None) -> tuple[float, float, float]:
        if decision is None:
            return math.nan, math.nan, math.nan
        order, planned = decision.order, np.reshape(decision.planned_route, (-1, 2))
        if len(planned) and not (self.planned_routes and np.array_equal(planned, self.planned_routes[-1][1])):
            self.planned_routes.append((entry, planned))
        yaw_rad, speed_mps = float(order["yaw_rad"]), float(order["speed_mps"])
        by_heading = order["steering"] == Steering.HEADING
        progress = int(decision.waypoint), bool(decision.arrived), int(decision.given_up)
        facts = (int(decision.target_id), bool(decision.guarded), *progress)
        # A policy of rudder increments has no alterations to tell of, so its news is a change of target.
        state = (speed_mps, *facts[1:], None if by_heading else decision.target_id)
        last_yaw_rad, last_state, last_reason = self._last_decision
        is_news = state != last_state
        is_news |= by_heading and abs(math.remainder(yaw_rad - last_yaw_rad, math.tau)) > _ALTERATION_RAD
        reason = (decision.reason, decision.target_id)
        if is_news or reason != last_reason:
            self.intents.append(Intent(entry, wording.intent(decision), *facts, is_news=bool(is_news)))
        self._last_decision = yaw_rad, state, reason
        return (yaw_rad, math.nan, speed_mps) if by_heading else (math.nan, float(order["rudder_rad"]), speed_mps)

    def _file_pending(self) -> None:
        """Turn the pictures entered lately into sightings, all at once, which is many times faster than singly."""
        if not self._pending:
            return
        entries, tracks, encounters = zip(*self._pending, strict=True)
        self._pending = []
        counts = [len(picture) for picture in tracks]
        rows = np.zeros(sum(counts), SIGHTING)
        rows["entry"] = np.repeat(entries, counts)
        seen = _joined(tracks)
        for name in ("id", "status", "lost", "ghost", "tentative", *_TRACK_FIELDS):
            rows[name] = seen[name]
        rows["yaw_rad"] = np.where(seen["has_heading"], seen["yaw_rad"], np.nan)
        assessed = np.repeat([picture is not None for picture in encounters], counts)
        near = np.zeros(len(rows), bool)
        for name in _ENCOUNTER_FIELDS:
            rows[name] = np.nan
        if assessed.any():
            known = _joined([picture for picture in encounters if picture is not None])
            for name in ("role", *_ENCOUNTER_FIELDS):
                rows[name][assessed] = known[name]
            near[assessed] = (known["range_m"] < _FAR_M) | (known["role"] != Role.NONE) | (known["risk"] > 0)
        cut_to_domain(rows, rows["length_m"])
        keep = near | (rows["entry"] % FAR_STRIDE == 0)
        keep[np.unique(rows["id"], return_index=True)[1]] = True
        keep[-1 - np.unique(rows["id"][::-1], return_index=True)[1]] = True
        self._sightings.append(rows[keep])


def cut_to_domain(encounters: Records, lengths_m: Floats) -> None:
    """Shorten each target's line to one length ahead of her bow. The planner keeps clear of more, so as not to impede
    her, but to be there is not to be too close."""
    ahead_m = np.hypot(encounters["bow_east_m"], encounters["bow_north_m"])
    excess = np.maximum(1 - _DOMAIN_AHEAD_LENGTHS * lengths_m / np.maximum(ahead_m, 1e-9), 0)
    for axis in ("east", "north"):
        encounters[f"long_{axis}_m"] += excess * encounters[f"bow_{axis}_m"]
        encounters[f"bow_{axis}_m"] *= 1 - excess


def moved_decision(decision: Decision, move: Callable[[Floats, Floats], tuple[Any, Any]]) -> Decision:
    """With the places that it holds in another frame. `move` takes east and north."""
    if not (len(decision.planned_route) or decision.progress.gaps):
        return decision
    planned, gaps = (
        np.column_stack(move(*np.reshape(np.array(each, float), (-1, 2)).T)).ravel()
        for each in (decision.planned_route, decision.progress.gaps)
    )
    return replace(decision, planned_route=planned, progress=replace(decision.progress, gaps=gaps.tolist()))


def _joined(pictures: Sequence[Records]) -> Records:
    # Joined as bytes: np.concatenate would compare the field lists of every pair.
    return np.frombuffer(b"".join(picture.tobytes() for picture in pictures), pictures[0].dtype)


def by_target(sightings: Records) -> dict[int, Records]:
    """Sorted sightings, split by target id."""
    ids, starts = np.unique(sightings["id"], return_index=True)
    return dict(zip(ids.tolist(), np.split(sightings, starts[1:]), strict=False))
