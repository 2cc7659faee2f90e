"""The risk stage for one boat, whose targets come and go."""

import numpy as np

from rlca.colregs.conduct import Conduct
from rlca.defaults import SAFE_DISTANCE_M
from rlca.risk.encounter import WATCH, assess, start_watch
from rlca.state import ENCOUNTER, Record, Records, blank


class Assessor:
    """Remembers each target's latched role by its id, from one picture to the next.

    `safe_distance_m` holds between small craft. A long boat of our own widens it, as a long target does.
    """

    def __init__(
        self,
        safe_distance_m: float = SAFE_DISTANCE_M,
        own_length_m: float = 0.0,
        conduct: Conduct | None = None,
        is_confined: bool = False,
    ) -> None:
        self._watch = blank(WATCH, conduct=(conduct or Conduct()).record(safe_distance_m, own_length_m, is_confined))
        self.reset()

    def reset(self) -> None:
        """Forget every role."""
        start_watch(self._watch)
        self._ids = b""
        self._encounters = np.zeros(0, ENCOUNTER)

    def assess(self, own: Record, tracks: Records) -> Records:
        """One ENCOUNTER for each track, in the same order. A clock that jumps back clears the roles."""
        if own["time_s"] < self._watch["time_s"]:
            self.reset()
        ids = tracks["id"]
        if ids.tobytes() != self._ids:
            carried = np.zeros(len(tracks), ENCOUNTER)
            _, new, old = np.intersect1d(ids, self._encounters["id"], return_indices=True)
            carried[new] = self._encounters[old]
            self._ids, self._encounters = ids.tobytes(), carried
        assess(self._watch, own, tracks, self._encounters)
        # Copying as bytes is ten times quicker than NumPy's copy of one field after another.
        return np.frombuffer(bytearray(self._encounters.view(np.uint8)), ENCOUNTER)
