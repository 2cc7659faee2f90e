"""The way that the boat means to go, for people to see. It steers nothing."""

import numpy as np

from rlca.navigation.legs import Kind, places
from rlca.navigation.planning import PLANNING, SLICE, plan_on, start_plan
from rlca.navigation.route_cost import TERMS, set_terms
from rlca.navigation.shore import GRID, NO_SHORES, Shores
from rlca.state import Floats, Record, Records, blank
from rlca.vessel.description import HULL
from rlca.vessel.heading_control import turning_radius

_LEGS_SHOWN, _LEGS_A_SECOND = 200, 20
_REPEAT_S = 30.0  # For a console that is opened late.
NOT_SHOWN = np.zeros(0, np.float32)


class RoutePreview:
    """Plans the legs beyond the present one as the boat will, a slice at a time."""

    def __init__(self, route: Records, shores: Shores) -> None:
        self._route, self._places, self._shores = route, places(route), shores
        self._planning, self._terms = blank(PLANNING, slice=SLICE), blank(TERMS)
        self._ways: dict[int, Floats] = {}
        self._in_hand = -1
        self._shown: tuple[int, int] | None = None
        self._shown_s = -np.inf

    def news(self, state: Record, own: Record) -> Floats:
        """East and north of each corner in turn, when the way has changed or is due to be told again; else nothing."""
        path, row = state["path"], int(state["guidance"]["waypoint"])
        rows, key = range(row + 1, min(row + _LEGS_SHOWN, len(self._route))), (row, int(path["plans"]))
        is_told = key == self._shown and 0 <= own["time_s"] - self._shown_s < _REPEAT_S
        if is_told or path["is_planning"] or not self._plan(rows, state):
            return NOT_SHOWN
        self._shown, self._shown_s = key, float(own["time_s"])
        present = path["points"][: path["count"]] if path["count"] else self._places[max(row - 1, 0) : row + 1]
        return np.concatenate([present, *(self._ways[each] for each in rows)], dtype=np.float32).ravel()

    def _plan(self, rows: range, state: Record) -> bool:
        """Go on with the legs that are not yet planned. Returns whether all are."""
        missing, planning, terms = [row for row in rows if row not in self._ways], self._planning, self._terms
        work = 0
        for row in missing[:_LEGS_A_SECOND]:
            if self._route[row]["kind"] == Kind.LINE:
                self._ways[row] = self._places[row : row + 1]
                continue
            if work > SLICE:
                return False
            if self._in_hand != row:
                speed_mps, self._in_hand = state["guidance"]["cruise_mps"], row
                set_terms(terms, state["water"], turning_radius(state["hull"], speed_mps), speed_mps)
                start_plan(planning, terms, self._shores, *self._places[row - 1], *self._places[row])
            if not plan_on(planning, terms, self._shores):
                return False
            self._ways[row] = planning["line"]["points"][1 : planning["line"]["count"]].copy()
            work += terms["samples"]
        return len(missing) <= _LEGS_A_SECOND


def warm_preview() -> None:
    """Load the compiled code, by planning in a water that has no edge."""
    sea = NO_SHORES._replace(grids=np.array([blank(GRID, cell_m=1.0, reach_m=1000.0)]))
    planning, terms = blank(PLANNING), blank(TERMS)
    set_terms(terms, 0, turning_radius(blank(HULL), 1.0), 1.0)
    start_plan(planning, terms, sea, 0.0, 0.0, 1.0, 1.0)
    plan_on(planning, terms, sea)
