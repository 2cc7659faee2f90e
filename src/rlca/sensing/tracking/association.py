"""Which contacts are the same ship: gated assignment, one sensor at a time."""

import numpy as np

from rlca.sensing.tracking.contacts import AIS, centres, pair_costs
from rlca.state import Floats, Records

_CANDIDATES = 6
_UNPAIRED_COST = 1e3  # Above any cost inside the gate.
_HANDOVER_S = 5.0


def associate(contacts: Records, time_s: float) -> Records:
    """The index of each contact's leader. A ship has at most one contact from each sensor, and AIS leads."""
    leaders = np.arange(len(contacts))
    sources, lost = contacts["source"], contacts["lost_s"] <= time_s
    places = np.empty((len(contacts), 2))
    centres(contacts, time_s, places)
    leading = sources == AIS
    for source in np.unique(sources[~leading]):
        joining = np.flatnonzero((sources == source) & ~lost)
        firsts, seconds = _neighbours(places, joining, np.flatnonzero(leading))
        # A pair stays a candidate however far a silent partner's prediction has strayed.
        paired = joining[leading[contacts["leader"][joining]]]
        firsts, seconds = np.append(firsts, paired), np.append(seconds, contacts["leader"][paired])
        _assign(contacts, time_s, firsts, seconds, leaders)
        leading[joining] = leaders[joining] == joining
    # A lost plot gives way to a contact that went on from it, never to a ship that was tracked beside it.
    firsts, seconds = _neighbours(places, np.flatnonzero(lost & (sources != AIS)), np.flatnonzero(leading & ~lost))
    succeeds = contacts["born_s"][seconds] >= contacts["heard_s"][firsts] - _HANDOVER_S
    succeeds |= contacts["leader"][seconds] == firsts
    _assign(contacts, time_s, firsts[succeeds], seconds[succeeds], leaders)
    return leaders


def _neighbours(places: Floats, joining: Records, leading: Records) -> tuple[Records, Records]:
    """Each joining contact with each of its nearest leaders."""
    if len(leading) <= _CANDIDATES or not len(joining):
        return np.repeat(joining, len(leading)), np.tile(leading, len(joining))
    from scipy.spatial import KDTree

    _, nearest = KDTree(places[leading]).query(places[joining], _CANDIDATES)
    return np.repeat(joining, _CANDIDATES), leading[nearest.ravel()]


def _assign(contacts: Records, time_s: float, firsts: Records, seconds: Records, leaders: Records) -> None:
    if not len(firsts):
        return
    firsts, seconds = np.divmod(np.unique(firsts * len(contacts) + seconds), len(contacts))
    costs = np.empty(len(firsts))
    pair_costs(contacts, time_s, firsts, seconds, costs)
    gated = np.isfinite(costs)
    firsts, seconds, costs = firsts[gated], seconds[gated], costs[gated]
    joining, rows = np.unique(firsts, return_inverse=True)
    leading, columns = np.unique(seconds, return_inverse=True)
    if len(joining) == len(leading) == len(costs):  # Nothing is contested.
        leaders[firsts] = seconds
        return
    from scipy.sparse import csr_matrix
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    # Each contact also has a column of its own, for staying single. Weights must not be zero.
    single = np.arange(len(joining))
    weights = np.append(costs - costs.min() + 1, np.full(len(joining), _UNPAIRED_COST))
    graph = csr_matrix((weights, (np.append(rows, single), np.append(columns, len(leading) + single))))
    rows, columns = min_weight_full_bipartite_matching(graph)
    matched = columns < len(leading)
    leaders[joining[rows[matched]]] = leading[columns[matched]]
