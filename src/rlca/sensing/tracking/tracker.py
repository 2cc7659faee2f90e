"""Fusion's tracker: one table that grows, with an index of its contacts and their names."""

import math
from typing import NamedTuple

import numpy as np

from rlca.sensing.nmea.ais import UNSET_MMSIS
from rlca.sensing.picture import Identity
from rlca.sensing.reports import Skipped
from rlca.sensing.tracking import contacts
from rlca.sensing.tracking.survey import REPORTED, list_reported, survey
from rlca.sensing.tracking.table import AIS, clear, make_table, remove_spent
from rlca.state import TRACK, Record, Records

MAX_SOURCES = 64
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
    length_assumed: bool = False


class Tracker:
    """Put a report in `table`'s hand, and call `update`. Track ids are never used twice."""

    def __init__(self, accuracy: Record) -> None:
        self.table, self._accuracy = make_table(MAX_SOURCES + 1, 16), accuracy
        self._head = self.table.heads[0]
        self.clear()

    def clear(self) -> None:
        clear(self.table, self._accuracy)
        self._serials: list[int] = []
        self._particulars: list[Particulars | None] = []
        self._index: dict[Key, int] = {}
        self._identities: dict[int, Identity] | None = None
        self.surveyed_s = -math.inf
        self.pressing_ids: tuple[int, ...] = ()
        """The lost tracks that could come near us, as of the last survey."""

    def update(self, key: Key, particulars: Particulars) -> None:
        """Take in the report in hand."""
        namesake = (key[0], key[1] + _NAMESAKE)
        if key[0] == AIS and key[1] in UNSET_MMSIS:
            key = self._nearest_namesake(key[1])
        elif key[0] == AIS and self._miss_m(namesake) < math.inf and self._miss_m(key) == math.inf:
            key = namesake
        index = self._receive(key)
        if index == contacts.NAMESAKE:
            key, index = namesake, self._receive(namesake)
        if index < 0:
            raise Skipped("too many targets" if index == contacts.FULL else "impossible jump")
        if index == len(self._serials):
            self._index[key] = index
            self._serials.append(int(self._head["last_id"]))
            self._particulars.append(None)
        self.describe(key, particulars)

    def describe(self, key: Key, particulars: Particulars) -> None:
        """Set the particulars of a contact, if there is one."""
        index = self._index.get(key)
        if index is None or particulars == self._particulars[index]:
            return
        self._particulars[index], self._identities = particulars, None
        contact = self.table.contacts[index]
        for name in ("length_m", "status", "ahead_m", "starboard_m", "ghost"):
            contact[name] = getattr(particulars, name)

    def lose(self, key: Key, time_s: float) -> None:
        """Mark a contact lost, as its sensor says it is."""
        if key in self._index:
            contacts.give_up(self.table, self._index[key], time_s)

    def forget(self, key: Key) -> None:
        """Remove a contact that was never a target."""
        if key in self._index:
            self.table.contacts["spent"][self._index[key]] = True
            remove_spent(self.table)
            self._reindex()

    def survey(self, time_s: float, own: Record | None) -> tuple[Records, Records, dict[int, Identity]]:
        """Match the contacts, drop the spent ones, and give the tracks with their REPORTED and their identities."""
        tracks, changes = np.zeros(len(self._serials), TRACK), self._head["changes"]
        motion = (
            (math.nan,) * 4 if own is None else (own["east_m"], own["north_m"], own["v_east_mps"], own["v_north_mps"])
        )
        count, self.surveyed_s = survey(self.table, time_s, motion, tracks), time_s
        if self._head["count"] != len(self._serials):
            self._reindex()
        if self._head["changes"] != changes:
            self._identities = None
        reported, pressing = np.empty(count, REPORTED), np.empty(count, bool)
        list_reported(self.table, time_s, reported, pressing)
        self.pressing_ids = tuple(tracks["id"][:count][pressing].tolist())
        return tracks[:count], reported, self._identify()

    def _receive(self, key: Key) -> int:
        table, count = self.table, len(self._serials)
        if count == len(table.contacts) < MAX_CONTACTS:
            larger = make_table(0, min(2 * count, MAX_CONTACTS))
            larger.contacts[:count] = table.contacts
            self.table = table._replace(contacts=larger.contacts, links=larger.links)
        index = self._index.get(key, -1)
        taker = contacts.receive(self.table, index, *key)
        if index >= 0 and taker != index and key[0] != AIS:  # The radar may have swapped two numbers.
            self._index[key[0], int(self.table.contacts["number"][index])] = index
            if 0 <= taker < count:
                self._index[key], self._identities = taker, None
        return taker

    def _miss_m(self, key: Key) -> float:
        return contacts.miss_m(self.table, self._index[key]) if key in self._index else math.inf

    def _nearest_namesake(self, mmsi: int) -> Key:
        """An unset MMSI tells nothing, so a report is the nearest such ship's, or a new one's if none could reach."""
        keys = [(AIS, mmsi + n * _NAMESAKE) for n in range(_MOST_NAMESAKES)]
        if self._miss_m(nearest := min(keys, key=self._miss_m)) < math.inf:
            return nearest
        return next((key for key in keys if key not in self._index), keys[-1])

    def _column(self, name: str) -> Records:
        return self.table.contacts[name][: self._head["count"]]

    def _keys(self) -> list[Key]:
        return list(zip(self._column("source").tolist(), self._column("number").tolist(), strict=True))

    def _reindex(self) -> None:
        particulars = dict(zip(self._serials, self._particulars, strict=True))
        self._serials = self._column("serial").tolist()
        self._particulars = [particulars[serial] for serial in self._serials]
        self._index = {key: index for index, key in enumerate(self._keys())}
        self._identities = None

    def _identify(self) -> dict[int, Identity]:
        if self._identities is None:
            found: dict[int, Identity] = {}
            track_ids = self._column("id")[self._column("leader")].tolist()
            for track_id, (source, number), particulars in zip(track_ids, self._keys(), self._particulars, strict=True):
                mmsi, radar_id, name, assumed = found.get(track_id, Identity(length_assumed=True))
                said = particulars.name if particulars else None
                assumed &= particulars is None or particulars.length_assumed
                if source == AIS:
                    found[track_id] = Identity(number % _NAMESAKE, radar_id, said or name, assumed)
                else:
                    found[track_id] = Identity(mmsi, number if radar_id is None else radar_id, name or said, assumed)
            shown = self._column("id")[self._column("shown")].tolist()
            self._identities = {track_id: found[track_id] for track_id in shown}
        return self._identities
