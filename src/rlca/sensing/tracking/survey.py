"""Once a second: match the contacts, write a track for each ship, and drop what is spent."""

import math

from rlca.compiled import kernel
from rlca.geometry import closest_within, norm
from rlca.sensing.tracking import alignment, track_filter, trust, turning
from rlca.sensing.tracking.association import regroup
from rlca.sensing.tracking.contacts import NEAR_M, lie, offset
from rlca.sensing.tracking.measurements import JITTER_MPS
from rlca.sensing.tracking.table import AIS, Table, remove_spent
from rlca.state import Record, Records, Status, layout

REPORTED = layout("age_s yaw_rad speed_mps course_rad")
"""What a target last said of herself, beside her track. Unknown values are NaN."""

_WANDER_MPS = 0.25  # How fast a lost target's uncertainty grows beyond the filter's, which assumes a steady course.
_HORIZON_S = 900.0
_LOSS_SHOWN_S = 2.0  # A tentative track is seen to be lost, and then goes.
_MOTION_SIGMAS, _LEAST_MOTION_MPS, _STILL_SIGMA_MPS = 2.5, 0.3, 0.1


@kernel
def survey(table: Table, time_s: float, own: tuple[float, float, float, float], tracks: Records) -> int:
    """Returns the number of tracks. `own` is our position and velocity, or NaN."""
    head = table.heads[0]
    contacts = table.contacts[: head.count]
    dt_s, head.surveyed_s = 0.0 if math.isnan(head.surveyed_s) else time_s - head.surveyed_s, time_s
    for source in range(1, head.sources):
        trust.fade_clutter(table.sources[source], dt_s)
        alignment.wander(table.sources[source], dt_s)
        if alignment.is_due(table.sources[source]) and not math.isnan(own[0]):
            _realign(table, source, own)
    if head.sources > 1:
        regroup(table, time_s)
    for contact in contacts:
        contact.track_lost_s = contact.lost_s
    for contact in contacts:
        leader = contacts[contact.leader]
        leader.track_lost_s = max(leader.track_lost_s, contact.lost_s)
        leader.trusted, leader.known_s = leader.trusted or contact.trusted, min(leader.known_s, contact.known_s)
    count, is_any_spent = 0, False
    for index in range(len(contacts)):
        contact, source = contacts[index], table.sources[contacts[index].source]
        was_shown, contact.shown, contact.pressing = contact.shown, False, False
        if contact.leader != index:
            contact.spent = time_s >= contact.lost_s
        else:
            track, lost_for_s = tracks[count], time_s - contact.track_lost_s
            _write_track(contact, source, time_s, track)
            contact.pressing = track.lost and contact.trusted and _could_come_near(track, own)
            contact.spent = lost_for_s >= 0.0 and (
                lost_for_s > trust.coast_s(contact, contact.pressing) or track.position_sigma_m > NEAR_M
            )
            contact.shown = not contact.spent and (contact.trusted or lost_for_s < _LOSS_SHOWN_S)
            count += contact.shown
            if contact.spent and contact.by_radar:
                trust.note_end(contact, source)
        head.changes += contact.shown != was_shown
        is_any_spent |= contact.spent
    if is_any_spent:
        remove_spent(table)
    return count


@kernel
def list_reported(table: Table, time_s: float, reported: Records, pressing: Records) -> None:
    """For each track of the last survey, her REPORTED, and whether she is lost and could come near us."""
    row = 0
    for contact in table.contacts[: table.heads[0].count]:
        if contact.shown:
            said, pressing[row] = reported[row], contact.pressing
            said.age_s, said.yaw_rad = time_s - contact.fused.steady.time_s, contact.yaw_rad
            said.speed_mps, said.course_rad = contact.speed_mps, contact.course_rad
            row += 1


@kernel
def _realign(table: Table, source: int, own: tuple[float, float, float, float]) -> None:
    """Put what has been learnt of a radar's bias into effect."""
    radar = table.sources[source]
    for contact in table.contacts[: table.heads[0].count]:
        if contact.source == source and contact.range_m > 0.0:
            for state in (contact.alone, contact.fused.steady, contact.fused.port, contact.fused.starboard):
                alignment.shift(state, radar, own)
    alignment.apply(radar)


@kernel
def _write_track(contact: Record, source: Record, time_s: float, track: Record) -> None:
    state = contact.fused.steady
    if contact.source == AIS and _lies_still(contact):
        track_filter.estimate(state, state.time_s, track)
        track.v_east_mps = track.v_north_mps = 0.0
        track.velocity_sigma_mps = min(track.velocity_sigma_mps, _STILL_SIGMA_MPS)
        track.position_sigma_m = norm(track.position_sigma_m, track.velocity_sigma_mps * (time_s - state.time_s))
    else:
        track_filter.estimate(state, time_s, track)
        track.velocity_sigma_mps = math.sqrt(track.velocity_sigma_mps**2 + turning.suspicion(contact.fused))
    east_m, north_m = offset(contact)
    track.east_m += east_m
    track.north_m += north_m
    track.position_sigma_m = math.sqrt(track.position_sigma_m**2 + 0.5 * contact.range_doubt_m2)
    if math.isnan(lie(contact)):  # Her centre may be on any side of her antenna.
        track.position_sigma_m = norm(track.position_sigma_m, 0.7 * norm(contact.ahead_m, contact.starboard_m))
    track.has_heading = not math.isnan(contact.yaw_rad)
    track.yaw_rad = contact.yaw_rad if track.has_heading else 0.0
    track.tentative, track.lost = not contact.trusted, time_s >= contact.track_lost_s
    if track.lost:
        track.position_sigma_m += _WANDER_MPS * (time_s - contact.track_lost_s)
    track.lost |= track.tentative and trust.is_overdue(contact, source, time_s)
    track.id, track.length_m, track.status, track.ghost = contact.id, contact.length_m, contact.status, contact.ghost


@kernel
def _lies_still(contact: Record) -> bool:
    """A ship that reports next to no speed lies still, until her track's speed stands out of its noise."""
    state = contact.fused.steady
    sigma_mps = math.sqrt(0.5 * (state.covariance[2, 2] + state.covariance[3, 3]))
    noise_mps = min(max(_MOTION_SIGMAS * sigma_mps, _LEAST_MOTION_MPS), JITTER_MPS)
    return contact.slow and (contact.status == Status.MARK or norm(state.mean[2], state.mean[3]) < noise_mps)


@kernel
def _could_come_near(track: Record, own: tuple[float, float, float, float]) -> bool:
    if math.isnan(own[0]):
        return False
    least_m, _ = closest_within(
        track.east_m - own[0], track.north_m - own[1], track.v_east_mps - own[2], track.v_north_mps - own[3], _HORIZON_S
    )
    return least_m < NEAR_M + 2.0 * track.length_m + track.position_sigma_m
