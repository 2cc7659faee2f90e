"""The table of contacts: who is in it, which are one ship, and when each goes."""

import itertools
from typing import NamedTuple

import numpy as np

from rlca.sensing.nmea.ais import UNSET_MMSIS
from rlca.sensing.picture import Identity
from rlca.sensing.reports import Skipped
from rlca.sensing.tracking import contacts as kernels
from rlca.sensing.tracking.association import associate
from rlca.sensing.tracking.contacts import AIS, CONTACT, REPORTED
from rlca.state import TRACK, Record, Records

MAX_CONTACTS = 50_000
_NAMESAKE = 2**30  # Added to an MMSI, which has 30 bits, for each further ship that uses it.
_MOST_NAMESAKES = 16

Key = tuple[int, int]
"""A source, and the MMSI or the number by which it knows a target."""


class Particulars(NamedTuple):
    """What is known of a target besides her motion. The offsets lead from the reported point to her centre."""

    length_m: float
    status: int
    name: str | None = None
    ahead_m: float = 0.0
    starboard_m: float = 0.0
    ghost: bool = False


class Tracker:
    """Takes measurements in the frame and gives tracks. Track ids are never used twice."""

    def __init__(self) -> None:
        self._ids = itertools.count(1)
        self.clear()

    def clear(self) -> None:
        self._contacts = np.zeros(16, CONTACT)
        self._keys: list[Key] = []
        self._particulars: list[Particulars | None] = []
        self._index: dict[Key, int] = {}
        self._identities: dict[int, Identity] | None = None
        self._has_plots = False
        self.pressing_ids: tuple[int, ...] = ()
        """The lost tracks that could come near us, as of the last survey."""

    def update(self, key: Key, measurement: Records, particulars: Particulars) -> None:
        """Take in a report: an array of one MEASUREMENT."""
        namesake = (key[0], key[1] + _NAMESAKE)
        if key[0] == AIS and key[1] in UNSET_MMSIS:
            key = self._nearest_namesake(key[1], measurement)
        elif key[0] == AIS and self._could_reach(namesake, measurement) and not self._could_reach(key, measurement):
            key = namesake
        index = self._index.get(key)
        outcome = kernels.ELSEWHERE if index is None else kernels.take(self._contacts, index, measurement)
        if outcome == kernels.NAMESAKE:
            key, index, outcome = namesake, self._index.get(namesake), kernels.ELSEWHERE
        if outcome == kernels.DOUBTED:
            raise Skipped("impossible jump")
        if outcome == kernels.ELSEWHERE:
            if index is None or key[0] != AIS:
                # A radar's number that turns up elsewhere has gone to another ship.
                time_s = measurement["time_s"][0]
                self.lose(key, time_s)
                index = self._add(key, time_s)
            kernels.begin(self._contacts, index, measurement)
        self.describe(key, particulars)

    def describe(self, key: Key, particulars: Particulars) -> None:
        """Set the particulars of a contact, if there is one."""
        index = self._index.get(key)
        if index is None or particulars == self._particulars[index]:
            return
        self._particulars[index], self._identities = particulars, None
        contact = self._contacts[index]
        for name in ("length_m", "status", "ahead_m", "starboard_m", "ghost"):
            contact[name] = getattr(particulars, name)

    def lose(self, key: Key, time_s: float) -> None:
        """Mark a contact lost, as its sensor says it is."""
        if key in self._index:
            contact = self._contacts[self._index[key]]
            contact["lost_s"] = min(contact["lost_s"], time_s)

    def forget(self, key: Key) -> None:
        """Remove a contact that was never a target."""
        if key in self._index:
            self._remove(np.arange(len(self._keys)) == self._index[key])

    def survey(self, time_s: float, own: Record | None) -> tuple[Records, Records, dict[int, Identity]]:
        """Match the contacts, drop the spent ones, and give the tracks with their REPORTED and their identities."""
        if self._has_plots:
            self._regroup(time_s)
        contacts = self._contacts[: len(self._keys)]
        tracks, reported = np.zeros(len(contacts), TRACK), np.empty(len(contacts), REPORTED)
        pressing = np.zeros(len(contacts), bool)
        motion = (
            (np.nan,) * 4 if own is None else (own["east_m"], own["north_m"], own["v_east_mps"], own["v_north_mps"])
        )
        count, spent = kernels.survey(contacts, time_s, np.array(motion), tracks, reported, pressing)
        if spent:
            self._remove(contacts["spent"])
        self.pressing_ids = tuple(tracks["id"][:count][pressing[:count]].tolist())
        return tracks[:count], reported[:count], self._identify()

    def _could_reach(self, key: Key, measurement: Records) -> bool:
        return key in self._index and kernels.could_reach(self._contacts, self._index[key], measurement)

    def _nearest_namesake(self, mmsi: int, measurement: Records) -> Key:
        """An unset MMSI tells nothing, so a report is the nearest such ship's, or a new one's if none could reach."""
        keys, report = [(AIS, mmsi + n * _NAMESAKE) for n in range(_MOST_NAMESAKES)], measurement[0]

        def miss_m(key: Key) -> float:
            state = self._contacts[self._index[key]]["alone"]
            place = state["mean"][:2] + state["mean"][2:] * (report["time_s"] - state["time_s"])
            return float(np.hypot(*(place - (report["east_m"], report["north_m"]))))

        if reachable := [key for key in keys if self._could_reach(key, measurement)]:
            return min(reachable, key=miss_m)
        return next((key for key in keys if key not in self._index), keys[-1])

    def _add(self, key: Key, time_s: float) -> int:
        index = len(self._keys)
        if index >= MAX_CONTACTS:
            raise Skipped("too many targets")
        if index == len(self._contacts):
            self._contacts = np.concatenate([self._contacts, np.zeros(index, CONTACT)], dtype=CONTACT)
        contact = self._contacts[index]
        contact["id"], contact["leader"], contact["source"], contact["born_s"] = next(self._ids), index, key[0], time_s
        self._keys.append(key)
        self._particulars.append(None)
        self._index[key] = index
        self._has_plots |= key[0] != AIS
        return index

    def _regroup(self, time_s: float) -> None:
        contacts = self._contacts[: len(self._keys)]
        everyone, before = np.arange(len(contacts)), contacts["leader"].copy()
        # A leader that has fallen silent has only the fused track to go by.
        for index in before[(before != everyone) & (contacts["lost_s"][before] <= time_s)]:
            contacts["alone"][index] = contacts["fused"][index]
        after = associate(contacts, time_s)
        ended = (before != everyone) & (contacts["lost_s"] <= time_s)
        after[ended] = after[before[ended]]
        changed = np.flatnonzero(after != before)
        for index in changed[before[changed] != changed]:
            # Each side of a split forgets what the other told it.
            for side in (index, before[index]):
                contacts["fused"][side] = contacts["alone"][side]
            contacts["id"][index] = next(self._ids)
        for index in changed:
            # The older id lives on, and with it the role that was latched to it.
            contacts["id"][after[index]] = min(contacts["id"][after[index]], contacts["id"][index])
            self._identities = None
        contacts["leader"] = after

    def _remove(self, gone: Records) -> None:
        contacts, kept = self._contacts[: len(self._keys)], np.flatnonzero(~gone)
        for index in np.flatnonzero(gone):
            leader = contacts[contacts["leader"][index]]
            leader["lost_s"] = max(leader["lost_s"], contacts["lost_s"][index])
        for index in kept[gone[contacts["leader"][kept]]]:
            contacts["leader"][index], contacts["fused"][index] = index, contacts["alone"][index]
            contacts["id"][index] = next(self._ids)
        contacts["leader"] = (np.cumsum(~gone) - 1)[contacts["leader"]]
        self._keys = [self._keys[index] for index in kept]
        self._particulars = [self._particulars[index] for index in kept]
        self._contacts[: len(kept)] = contacts[kept]
        self._index = {key: index for index, key in enumerate(self._keys)}
        self._has_plots = any(source != AIS for source, _ in self._keys)
        self._identities = None

    def _identify(self) -> dict[int, Identity]:
        if self._identities is None:
            contacts = self._contacts[: len(self._keys)]
            found: dict[int, Identity] = {}
            track_ids = contacts["id"][contacts["leader"]].tolist()
            for track_id, (source, number), particulars in zip(track_ids, self._keys, self._particulars, strict=True):
                mmsi, radar_id, name = found.get(track_id, (None, None, None))
                said = particulars.name if particulars else None
                if source == AIS:
                    found[track_id] = Identity(number % _NAMESAKE, radar_id, said or name)
                else:
                    found[track_id] = Identity(mmsi, number if radar_id is None else radar_id, name or said)
            self._identities = found
        return self._identities
