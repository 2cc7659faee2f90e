"""Which contacts are the same ship: gated assignment, one sensor at a time.

A ship has at most one contact from each sensor, and AIS leads. Leaders are filed in strips from south to north, so the
work grows with the ships nearby and not with all pairs. Contested pairs are settled by Bertsekas's auction.
"""

import math

from rlca.compiled import kernel
from rlca.geometry import norm
from rlca.sensing.tracking import track_filter, turning
from rlca.sensing.tracking.contacts import STEERAGE_MPS, disagreement_m, offset
from rlca.sensing.tracking.table import AIS, CANDIDATES, Table, new_id
from rlca.state import Record, Records

_GATE_CHI2, _RELEASE_CHI2 = 18.5, 40.0  # The first passes 99.9% of true pairs, in four dimensions.
_UNPAIRED_COST = 100.0  # Above any cost inside the gate.
_LEAST_BID = 0.1
_LOYALTY = 8.0
_NEW_PAIR_SLACK_M = 150.0
_NEW_PAIR_RADPS, _SMALL_CRAFT_RADPS = 0.02, 0.07  # How fast she may have turned, unseen.
_STRIP_M, _LEADER_SIGMA_M = 500.0, 250.0
_HANDOVER_S, _HANDOVER_REPORTS = 5.0, 4


@kernel
def regroup(table: Table, time_s: float) -> None:
    """Give each contact its leader."""
    count = table.heads[0].count
    contacts, links = table.contacts[:count], table.links[:count]
    for index in range(count):
        leader = contacts[contacts[index].leader]
        if contacts[index].leader != index and leader.lost_s <= time_s:  # She has only the fused track to go by.
            track_filter.copy(leader.alone, leader.fused.steady)
        links[index].first = -1
    has_lost = False
    for index in range(count):
        contact, link = contacts[index], links[index]
        _place(link, contact, table.sources[contact.source], time_s)
        link.leader, link.leading = index, False
        has_lost |= contact.source != AIS and contact.lost_s <= time_s
    for source in range(table.heads[0].sources):
        if source != AIS:
            _match(contacts, links, source, time_s)
        for index in range(count):
            contact = contacts[index]
            if contact.source == source and links[index].leader == index and (source == AIS or time_s < contact.lost_s):
                strip = links[math.floor(links[index].east_m / _STRIP_M) % count]
                links[index].leading, links[index].next, strip.first = True, strip.first, index
    if has_lost:
        _match(contacts, links, -1, time_s)
    _apply(table.heads[0], contacts, links, time_s)


@kernel
def _place(link: Record, contact: Record, source: Record, time_s: float) -> None:
    """Where a contact by itself puts her centre, and how surely."""
    state = contact.alone
    east_m, north_m, link.v_east_mps, link.v_north_mps = track_filter.motion_at(state, time_s)
    x_m, y_m = offset(contact)
    link.east_m, link.north_m, link.age_s = east_m + x_m, north_m + y_m, max(time_s - state.time_s, 0.0)
    link.speed_mps = norm(link.v_east_mps, link.v_north_mps) + STEERAGE_MPS
    link.turn_radps = _SMALL_CRAFT_RADPS / math.sqrt(max(contact.length_m / 12.0, 1.0))
    extra = contact.bias_m**2 + (0.2 * contact.length_m) ** 2  # An echo comes from anywhere on her hull.
    link.ee = track_filter.spread(state, 0, 0, link.age_s) + extra
    link.en = track_filter.spread(state, 0, 1, link.age_s)
    link.nn = track_filter.spread(state, 1, 1, link.age_s) + extra
    link.velocity_variance = max(state.covariance[2, 2], state.covariance[3, 3])
    if contact.range_m > 0.0:
        x, y = math.cos(contact.axis_rad), math.sin(contact.axis_rad)
        along, across = source.range.variance, source.bearing.variance * contact.range_m**2
        link.ee += along * x * x + across * y * y
        link.en += (along - across) * x * y
        link.nn += along * y * y + across * x * x


@kernel
def _match(contacts: Records, links: Records, source: int, time_s: float) -> None:
    """Pair the live contacts of one source with leaders. With source −1, pair lost plots with their successors."""
    for link in links:
        link.price, link.bidder = 0.0, -1
    for index in range(len(contacts)):
        contact, link = contacts[index], links[index]
        is_lost = contact.lost_s <= time_s
        if source < 0:
            if not (is_lost and contact.source != AIS and contact.leader == index):
                continue
        elif is_lost or contact.source != source:
            continue
        link.candidates = 0
        if links[contact.leader].leading:  # A pair stays a candidate however far a silent partner has strayed.
            _consider(contacts, links, index, contact.leader)
        reach_m = math.sqrt(_GATE_CHI2 * (max(link.ee, link.nn) + _LEADER_SIGMA_M**2))
        west = math.floor((link.east_m - reach_m) / _STRIP_M)
        for strip in range(west, west + min(int(2.0 * reach_m / _STRIP_M) + 2, len(links))):
            other = links[strip % len(links)].first
            while other >= 0:
                if (
                    abs(links[other].north_m - link.north_m) < reach_m
                    and other != contact.leader
                    and (not is_lost or _succeeds(contacts[other], contact, index, time_s))
                ):
                    _consider(contacts, links, index, other)
                other = links[other].next
        _bid(links, index)


@kernel
def _succeeds(other: Record, lost: Record, lost_index: int, time_s: float) -> bool:
    """A lost plot gives way to a contact that went on from it, never to a ship that was tracked beside it."""
    if time_s >= other.lost_s or not (other.trusted or other.reports >= _HANDOVER_REPORTS):
        return False
    return other.born_s >= lost.heard_s - _HANDOVER_S or other.leader == lost_index


@kernel
def _consider(contacts: Records, links: Records, index: int, other: int) -> None:
    """Keep `other` among a contact's candidates if it is inside the gate, and one of the likeliest."""
    link, first, second = links[index], contacts[index], contacts[other]
    cost = _cost(link, links[other], first.leader == second.leader) if first.ghost == second.ghost else math.inf
    if not cost < _UNPAIRED_COST:
        return
    place = link.candidates
    if place < CANDIDATES:
        link.candidates += 1
    else:
        place = 0
        for rival in range(1, CANDIDATES):
            place = rival if link.costs[rival] > link.costs[place] else place
        if cost >= link.costs[place]:
            return
    link.others[place], link.costs[place] = other, cost


@kernel
def _cost(first: Record, second: Record, together: bool) -> float:
    """How unlikely two contacts are to be one ship, as twice a negative log likelihood. Infinite outside the gate."""
    slack_m2 = velocity_variance = 0.0
    for link in (first, second):
        # She may have manoeuvred since this sensor last saw her, and a filter of positions is slow to follow a turn.
        if together:
            turned_mps = min(link.turn_radps * link.age_s, 1.0) * link.speed_mps
            slack_m2 += (0.5 * turned_mps * link.age_s) ** 2
        else:
            turned_mps = min(_NEW_PAIR_RADPS * link.age_s, 0.5) * link.speed_mps
            slack_m2 += min(0.5 * turned_mps * link.age_s, _NEW_PAIR_SLACK_M) ** 2
        velocity_variance += link.velocity_variance + turned_mps**2 + (0.25 * (1 + together) * link.speed_mps) ** 2
    ee, en, nn = first.ee + second.ee + slack_m2, first.en + second.en, first.nn + second.nn + slack_m2
    x, y, determinant = first.east_m - second.east_m, first.north_m - second.north_m, ee * nn - en * en
    apart_m2ps2 = (first.v_east_mps - second.v_east_mps) ** 2 + (first.v_north_mps - second.v_north_mps) ** 2
    chi2 = (nn * x * x - 2.0 * en * x * y + ee * y * y) / determinant + apart_m2ps2 / velocity_variance
    if not chi2 < (_RELEASE_CHI2 if together else _GATE_CHI2):
        return math.inf
    return chi2 + math.log(determinant * velocity_variance**2) - _LOYALTY * together


@kernel
def _bid(links: Records, bidder: int) -> None:
    """A contact takes its cheapest leader, and raises that one's price until the next would do as well. Whoever held
    that leader bids again."""
    while bidder >= 0:
        link, best, least, next_least = links[bidder], -1, _UNPAIRED_COST, _UNPAIRED_COST
        for place in range(link.candidates):
            total = link.costs[place] + links[link.others[place]].price
            if total < least:
                best, least, next_least = link.others[place], total, least
            elif total < next_least:
                next_least = total
        if best < 0:
            link.leader = bidder
            return
        link.leader = best
        links[best].price += next_least - least + _LEAST_BID
        links[best].bidder, bidder = bidder, links[best].bidder


@kernel
def _apply(head: Record, contacts: Records, links: Records, time_s: float) -> None:
    """Make the splits, and then the new pairs."""
    for index in range(len(contacts)):
        contact, link = contacts[index], links[index]
        if contact.leader == index:
            continue
        if contact.lost_s <= time_s:
            link.leader = links[contact.leader].leader
        if link.leader != contact.leader:  # Each side of a split forgets what the other told it.
            turning.start(contacts[contact.leader].fused, contacts[contact.leader].alone)
            turning.start(contact.fused, contact.alone)
            contact.id = new_id(head)
    for index in range(len(contacts)):
        contact, link = contacts[index], links[index]
        if link.leader == contact.leader:
            continue
        leader, theirs = contacts[link.leader], links[link.leader]
        # The older id lives on, and with it the role that was latched to it.
        contact.leader, leader.id = link.leader, min(leader.id, contact.id)
        head.changes += 1
        if link.leader != index and time_s < contact.lost_s:  # The step to where the radar has her is no motion.
            x, y = math.cos(contact.axis_rad), math.sin(contact.axis_rad)
            step_m = abs((link.east_m - theirs.east_m) * x + (link.north_m - theirs.north_m) * y)
            track_filter.open_up(leader.fused.steady, min(step_m, disagreement_m(leader)), 0.0)
