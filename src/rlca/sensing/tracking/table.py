"""The tracker's whole state, as arrays. Fusion has one table, and the batched world has one for each boat.

A contact is one sensor's view of one ship. Each has a filter of its own reports (`alone`), by which it is gated and
matched. Contacts on the same ship share a `leader`, whose `fused` filter takes all their reports and becomes the track.
A filter follows the point that its contact reports, which for AIS is the antenna.
"""

import math
from typing import NamedTuple

import numpy as np

from rlca.compiled import kernel
from rlca.sensing.accuracy import ACCURACY
from rlca.sensing.tracking import alignment, turning
from rlca.sensing.tracking.track_filter import FILTER
from rlca.sensing.tracking.turning import TURNING
from rlca.state import Record, Records, layout

AIS = 0
"""The first source. The others are radars and detectors."""

CANDIDATES = 6
_UNKNOWN_PERIOD_S = 20.0

MEASUREMENT = layout(
    "time_s east_m north_m along_m across_m axis_rad range_m bias_m speed_mps course_rad speed_sigma_mps"
    " course_sigma_rad yaw_rad turn_radps late_s lost_after_s",
    by_radar="?",
    slow="?",
)
"""One report in the frame, carried on to `time_s` if it came `late_s` late. Unknown motion is NaN. `bias_m` is the
error that averaging does not remove. `range_m` is 0 unless our radar saw her, along `axis_rad`. A `slow` ship may be
lying still, whatever speed she reports."""

CONTACT = layout(
    "born_s known_s heard_s lost_s track_lost_s plotted_s length_m ahead_m starboard_m yaw_rad speed_mps course_rad"
    " bias_m range_doubt_m2 range_m axis_rad doubt_s doubt_east_m doubt_north_m",
    **dict.fromkeys(("id", "serial", "leader", "source", "number", "status", "reports", "doubts"), "i8"),
    **dict.fromkeys(("ghost", "by_radar", "slow", "trusted", "given_up", "shown", "pressing", "spent"), "?"),
    alone=FILTER,
    fused=TURNING,
)
"""`source` knows her by `number`. `id` is her track's, and `serial` the contact's own. She has been followed since
`known_s`, by this contact or by those that it took over from, and another sensor last fed her track at `plotted_s`.
`yaw_rad`, `speed_mps` and `course_rad` are as last reported, or NaN. `range_doubt_m2` is the variance of the steady
error in range that a radar has left in her track."""

SOURCE = layout("period_s false_life_s", periods="i8", bearing=alignment.BIAS, range=alignment.BIAS)
"""What has been learnt of a radar: how often it plots, how long its false tracks last, and its steady errors."""

LINK = layout(
    "east_m north_m v_east_mps v_north_mps ee en nn velocity_variance speed_mps age_s turn_radps price",
    **dict.fromkeys(("leader", "first", "next", "bidder", "candidates"), "i8"),
    others=("i8", (CANDIDATES,)),
    costs=("f8", (CANDIDATES,)),
    leading="?",
)
"""Association's working space for one contact."""

HEAD = layout(
    "surveyed_s",
    **dict.fromkeys(("count", "sources", "last_id", "changes"), "i8"),
    accuracy=ACCURACY,
    report=MEASUREMENT,
)
"""The first `count` contacts are in use, and `report` is the one in hand. `changes` counts the times that a contact
joined or left a track, or that a track came into sight or went out of it."""


class Table(NamedTuple):
    """`heads` has one HEAD. Contacts keep their order, and move down when one before them is removed."""

    heads: Records
    sources: Records
    contacts: Records
    links: Records


def make_table(sources: int, contacts: int, boats: tuple[int, ...] = ()) -> Table:
    """Room for so many sources and contacts. With `boats`, each array has a row for each boat."""
    sizes = (1, HEAD), (sources, SOURCE), (contacts, CONTACT), (contacts, LINK)
    return Table(*(np.zeros((*boats, size), kind) for size, kind in sizes))


@kernel
def table_of(tables: Table, boat: int) -> Table:
    """One boat's table, out of many."""
    return Table(tables.heads[boat], tables.sources[boat], tables.contacts[boat], tables.links[boat])


@kernel
def clear(table: Table, accuracy: Record) -> None:
    """Forget all, and take the instruments to be this good. Ids go on from where they were."""
    head = table.heads[0]
    head.count, head.sources, head.surveyed_s, head.accuracy = 0, 1, math.nan, accuracy
    for source in table.sources:
        source.period_s, source.periods, source.false_life_s = _UNKNOWN_PERIOD_S, 0, 0.0
        alignment.start(source)


@kernel
def find(table: Table, serial: int) -> int:
    """The index of the contact with this serial, or −1 if it has gone."""
    low, high = 0, table.heads[0].count
    while low < high:
        middle = (low + high) // 2
        if table.contacts[middle].serial == serial:
            return middle
        if table.contacts[middle].serial < serial:
            low = middle + 1
        else:
            high = middle
    return -1


@kernel
def new_id(head: Record) -> int:
    head.last_id += 1
    return head.last_id


@kernel
def add(table: Table, source: int, number: int) -> int:
    """The index of a new contact, born with the report in hand. There must be room."""
    head = table.heads[0]
    index, head.count, head.sources = head.count, head.count + 1, max(head.sources, source + 1)
    contact = table.contacts[index]
    contact.id = contact.serial = new_id(head)
    contact.leader, contact.source, contact.number, contact.reports = index, source, number, 0
    contact.born_s = contact.known_s = contact.heard_s = head.report.time_s
    contact.length_m = contact.ahead_m = contact.starboard_m = contact.range_doubt_m2 = 0.0
    contact.status, contact.plotted_s = 0, -math.inf
    contact.ghost = contact.trusted = contact.given_up = contact.shown = contact.spent = False
    return index


@kernel
def remove_spent(table: Table) -> None:
    """Close up the table. A contact whose leader goes becomes a track of its own."""
    head, contacts, links = table.heads[0], table.contacts, table.links
    kept = 0
    for index in range(head.count):
        contact = contacts[index]
        leader, links[index].next = contacts[contact.leader], kept
        if contact.spent:
            leader.lost_s = max(leader.lost_s, contact.lost_s)
            continue
        kept += 1
        if leader.spent:
            contact.leader, contact.id = index, new_id(head)
            turning.start(contact.fused, contact.alone)
    for index in range(head.count):
        if not contacts[index].spent:
            contacts[index].leader = links[contacts[index].leader].next
            if links[index].next != index:
                contacts[links[index].next] = contacts[index]
    head.count = kept
