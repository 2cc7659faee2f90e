"""Kernels over contacts. A contact is one sensor's view of one ship.

Each has a filter of its own reports (`alone`), by which it is gated and matched. Contacts on the same ship share a
`leader`, whose `fused` filter takes all their reports and becomes the track. A filter follows the point that its
contact reports, which for AIS is the antenna; the offset to the ship's centre is added on the way out.
"""

import math

import numpy as np

from rlca.compiled import kernel
from rlca.geometry import closest_within, norm
from rlca.sensing.tracking import track_filter
from rlca.sensing.tracking.track_filter import FILTER
from rlca.state import Floats, Record, Records, layout
from rlca.units import NAUTICAL_MILE_M

CONTACT = layout(
    "born_s heard_s lost_s track_lost_s length_m ahead_m starboard_m yaw_rad speed_mps course_rad bias_m"
    " doubt_s doubt_east_m doubt_north_m",
    alone=FILTER,
    fused=FILTER,
    id="i8",
    leader="i8",
    source="i8",
    status="i8",
    doubts="i8",
    ghost="?",
    spent="?",
)
"""`yaw_rad`, `speed_mps` and `course_rad` are as last reported, or NaN. `source` is AIS or a radar's index."""

MEASUREMENT = layout(
    "time_s east_m north_m along_m across_m axis_rad speed_mps course_rad speed_sigma_mps course_sigma_rad"
    " yaw_rad bias_m lost_after_s"
)
"""One report in the frame. `bias_m` is the error that averaging does not remove. Unknown motion is NaN."""

REPORTED = layout("age_s yaw_rad speed_mps course_rad")
"""What a target last said of herself, beside her track. Unknown values are NaN."""

AIS = 0
TAKEN, DOUBTED, ELSEWHERE, NAMESAKE = range(4)

NEAR_M = NAUTICAL_MILE_M / 2
LEAST_COAST_S, LONGEST_COAST_S = 300.0, 1800.0
_WANDER_MPS = 0.25  # How fast a lost target's uncertainty grows beyond the filter's, which assumes a steady course.
_HORIZON_S = 900.0
_STEERAGE_MPS = 0.5
_JUMP_M = 50.0
_HARD_TURN_MPS2 = 2.0
_MOST_DOUBTS = 4
_GATE_CHI2, _RELEASE_CHI2 = 18.5, 40.0  # The first passes 99.9% of true pairs, in four dimensions.
_NEW_PAIR_SLACK_M = 150.0
_LOYALTY = 8.0


@kernel
def begin(contacts: Records, index: int, measurements: Records) -> None:
    """Start a contact's filters at a report."""
    contact, report = contacts[index], measurements[0]
    for state in (contact.alone, contact.fused):
        track_filter.start(
            state, report.time_s, report.east_m, report.north_m, report.along_m, report.across_m, report.axis_rad
        )
        _update_motion(state, report)
    contact.doubt_s = -math.inf
    _note(contact, report)


@kernel
def could_reach(contacts: Records, index: int, measurements: Records) -> bool:
    """Whether a report could be this contact's."""
    return _within_reach(contacts[index].alone, measurements[0])


@kernel
def take(contacts: Records, index: int, measurements: Records) -> int:
    """Update a contact and its track. A report that she could not have reached is DOUBTED until another agrees.

    Then she is ELSEWHERE, unless she was heard on her track in between: in that case the reports are a NAMESAKE's.
    """
    contact, report = contacts[index], measurements[0]
    if not _within_reach(contact.alone, report):
        return ELSEWHERE if report.time_s >= contact.lost_s else _weigh_doubt(contact, report)
    _update(contact.alone, report, 0.0, 0.0)
    leader = contacts[contact.leader]
    east_m, north_m = (0.0, 0.0) if contact.leader == index else _offset(leader)
    _update(leader.fused, report, east_m, north_m)
    _note(contact, report)
    return TAKEN


@kernel
def survey(
    contacts: Records, time_s: float, own: Floats, tracks: Records, reported: Records, pressing: Records
) -> tuple[int, int]:
    """Write a TRACK for each leader, and mark what is spent. Returns the numbers of tracks and of spent contacts.

    `own` is our position and velocity, or NaN. `pressing` marks the lost tracks that could come near us.
    """
    for contact in contacts:
        contact.track_lost_s = contact.lost_s
    for contact in contacts:
        leader = contacts[contact.leader]
        leader.track_lost_s = max(leader.track_lost_s, contact.lost_s)
    count = spent = 0
    for index in range(len(contacts)):
        contact = contacts[index]
        if contact.leader != index:
            contact.spent = time_s >= contact.lost_s
        else:
            track, lost_for_s = tracks[count], time_s - contact.track_lost_s
            _write_track(contact, time_s, track)
            pressing[count] = track.lost and _could_come_near(track, own)
            contact.spent = lost_for_s > (LONGEST_COAST_S if pressing[count] else LEAST_COAST_S)
            said = reported[count]
            said.age_s, said.yaw_rad = time_s - contact.fused.time_s, contact.yaw_rad
            said.speed_mps, said.course_rad = contact.speed_mps, contact.course_rad
            count += not contact.spent
        spent += contact.spent
    return count, spent


@kernel
def centres(contacts: Records, time_s: float, places: Floats) -> None:
    """Where each contact by itself puts its ship's centre."""
    for index in range(len(contacts)):
        places[index, 0], places[index, 1] = _centre(contacts[index], time_s)


@kernel
def pair_costs(contacts: Records, time_s: float, firsts: Records, seconds: Records, costs: Floats) -> None:
    """How unlikely each pair is to be one ship, as twice a negative log likelihood. Outside the gate it is infinite."""
    for pair in range(len(costs)):
        first, second = contacts[firsts[pair]], contacts[seconds[pair]]
        together = first.leader == second.leader
        ee = en = nn = velocity_variance = 0.0
        for contact in (first, second):
            state = contact.alone
            age_s, speed_mps = max(time_s - state.time_s, 0.0), norm(state.mean[2], state.mean[3]) + _STEERAGE_MPS
            # She may have manoeuvred since this sensor last saw her, and an echo comes from anywhere on her hull.
            turned_mps = min(0.02 * age_s, 0.5) * speed_mps
            slack_m = 0.5 * turned_mps * age_s if together else min(0.5 * turned_mps * age_s, _NEW_PAIR_SLACK_M)
            extra = slack_m**2 + contact.bias_m**2 + (0.2 * contact.length_m) ** 2
            ee += track_filter.spread(state, 0, 0, age_s) + extra
            en += track_filter.spread(state, 0, 1, age_s)
            nn += track_filter.spread(state, 1, 1, age_s) + extra
            velocity_variance += max(state.covariance[2, 2], state.covariance[3, 3]) + turned_mps**2
            # A filter of positions alone is slow to follow a turn.
            velocity_variance += (0.5 * speed_mps) ** 2 if together else (0.25 * speed_mps) ** 2
        (east_m, north_m), (other_east_m, other_north_m) = _centre(first, time_s), _centre(second, time_s)
        x, y, determinant = east_m - other_east_m, north_m - other_north_m, ee * nn - en * en
        chi2 = (nn * x * x - 2.0 * en * x * y + ee * y * y) / determinant
        apart_mps = norm(first.alone.mean[2] - second.alone.mean[2], first.alone.mean[3] - second.alone.mean[3])
        chi2 += apart_mps**2 / velocity_variance
        costs[pair] = np.inf
        if first.ghost == second.ghost and chi2 < (_RELEASE_CHI2 if together else _GATE_CHI2):
            costs[pair] = chi2 + math.log(determinant * velocity_variance**2) - _LOYALTY * together


@kernel
def _update(state: Record, report: Record, east_offset_m: float, north_offset_m: float) -> None:
    east_m, north_m = report.east_m - east_offset_m, report.north_m - north_offset_m
    track_filter.update_position(
        state, report.time_s, east_m, north_m, report.along_m, report.across_m, report.axis_rad
    )
    _update_motion(state, report)


@kernel
def _update_motion(state: Record, report: Record) -> None:
    speed_mps, sigma_mps = report.speed_mps, report.speed_sigma_mps
    if math.isnan(speed_mps):
        return
    if not math.isnan(report.course_rad):
        track_filter.update_velocity(
            state, report.time_s, speed_mps, report.course_rad, sigma_mps, report.course_sigma_rad
        )
    elif speed_mps < _STEERAGE_MPS:
        track_filter.update_velocity(state, report.time_s, 0.0, 0.0, speed_mps + sigma_mps, 0.0)
    else:  # Under way on an unknown course: only her positions can tell which.
        for axis in (2, 3):
            state.covariance[axis, axis] += (0.2 * speed_mps) ** 2


@kernel
def _note(contact: Record, report: Record) -> None:
    contact.heard_s, contact.lost_s, contact.doubts = report.time_s, report.time_s + report.lost_after_s, 0
    contact.yaw_rad, contact.speed_mps, contact.course_rad = report.yaw_rad, report.speed_mps, report.course_rad
    contact.bias_m = report.bias_m


@kernel
def _within_reach(state: Record, report: Record) -> bool:
    dt_s = max(report.time_s - state.time_s, 0.0)
    speed_mps = norm(state.mean[2], state.mean[3])
    if report.speed_mps > speed_mps:
        speed_mps = report.speed_mps
    manoeuvre_m = min(0.5 * _HARD_TURN_MPS2 * dt_s, 2.0 * speed_mps + 5.0) * dt_s
    variance = track_filter.spread(state, 0, 0, dt_s) + track_filter.spread(state, 1, 1, dt_s)
    noise_m = 4.0 * math.sqrt(variance + report.along_m**2 + report.across_m**2)
    east_m = report.east_m - state.mean[0] - state.mean[2] * dt_s
    north_m = report.north_m - state.mean[1] - state.mean[3] * dt_s
    return norm(east_m, north_m) < _JUMP_M + manoeuvre_m + noise_m


@kernel
def _weigh_doubt(contact: Record, report: Record) -> int:
    dt_s = report.time_s - contact.doubt_s
    apart_m = norm(report.east_m - contact.doubt_east_m, report.north_m - contact.doubt_north_m)
    if apart_m == 0.0 and dt_s < 1.0:  # The same report, heard on a second link.
        return DOUBTED
    agrees = dt_s < report.lost_after_s and apart_m < 4.0 * (_JUMP_M + report.across_m) + 20.0 * dt_s
    contact.doubt_s, contact.doubt_east_m, contact.doubt_north_m = report.time_s, report.east_m, report.north_m
    contact.doubts += 1
    if contact.doubts > 1:
        return ELSEWHERE if agrees or contact.doubts >= _MOST_DOUBTS else DOUBTED
    # Nearer than this, they are more likely her own reports, delayed by a repeater.
    far = norm(report.east_m - contact.alone.mean[0], report.north_m - contact.alone.mean[1]) > NEAR_M
    return NAMESAKE if agrees and far and contact.source == AIS else DOUBTED


@kernel
def _lie(contact: Record) -> float:
    """Which way her bow points: by her heading, else by her course while she has way on, else NaN."""
    if math.isnan(contact.yaw_rad) and contact.speed_mps >= _STEERAGE_MPS:
        return contact.course_rad
    return contact.yaw_rad


@kernel
def _offset(contact: Record) -> tuple[float, float]:
    yaw_rad = _lie(contact)
    if math.isnan(yaw_rad):
        return 0.0, 0.0
    x, y = math.cos(yaw_rad), math.sin(yaw_rad)
    return contact.ahead_m * x + contact.starboard_m * y, contact.ahead_m * y - contact.starboard_m * x


@kernel
def _centre(contact: Record, time_s: float) -> tuple[float, float]:
    mean, dt_s = contact.alone.mean, max(time_s - contact.alone.time_s, 0.0)
    east_m, north_m = _offset(contact)
    return mean[0] + mean[2] * dt_s + east_m, mean[1] + mean[3] * dt_s + north_m


@kernel
def _write_track(contact: Record, time_s: float, track: Record) -> None:
    track_filter.estimate(contact.fused, time_s, track)
    east_m, north_m = _offset(contact)
    track.east_m += east_m
    track.north_m += north_m
    if math.isnan(_lie(contact)):  # Her centre may be on any side of her antenna.
        track.position_sigma_m = norm(track.position_sigma_m, 0.7 * norm(contact.ahead_m, contact.starboard_m))
    track.has_heading = not math.isnan(contact.yaw_rad)
    track.yaw_rad = contact.yaw_rad if track.has_heading else 0.0
    track.lost = time_s >= contact.track_lost_s
    if track.lost:
        track.position_sigma_m += _WANDER_MPS * (time_s - contact.track_lost_s)
    track.id, track.length_m, track.status, track.ghost = contact.id, contact.length_m, contact.status, contact.ghost


@kernel
def _could_come_near(track: Record, own: Floats) -> bool:
    if math.isnan(own[0]):
        return False
    least_m, _ = closest_within(
        track.east_m - own[0], track.north_m - own[1], track.v_east_mps - own[2], track.v_north_mps - own[3], _HORIZON_S
    )
    return least_m < NEAR_M + 2.0 * track.length_m + min(track.position_sigma_m, NEAR_M)
