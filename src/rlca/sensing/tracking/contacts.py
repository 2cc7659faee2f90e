"""Taking the report in hand into its contact, and into that contact's track."""

import math

from rlca.compiled import kernel
from rlca.geometry import clamp, norm
from rlca.sensing.tracking import alignment, track_filter, trust, turning
from rlca.sensing.tracking.measurements import JITTER_MPS, SLOW_MPS, allow_for_jitter
from rlca.sensing.tracking.table import AIS, Table, add
from rlca.state import Record
from rlca.units import NAUTICAL_MILE_M

DOUBTED, NAMESAKE, FULL, _ELSEWHERE = -1, -2, -3, -4

NEAR_M = NAUTICAL_MILE_M / 2
STEERAGE_MPS = 0.5
_JUMP_M = 50.0
_HARD_TURN_MPS2 = 2.0
_MOST_DOUBTS = 4
_STRAYS_CHI2, _FITS_CHI2, _SETTLED_PLOTS = 14.0, 9.0, 4
_NIMBLE_M = 50.0  # A longer ship turns slowly enough for the steady filter.
_VECTOR_LAG_S = 30.0
_PLOTTED_S, _JUST_TURNED_S = 8.0, 10.0
_TURN_HOLDS_S, _MOST_TURN_RAD, _TURN_DOUBT = 12.0, 0.8, 0.3
_LEAST_ALIGNING_M = 200.0
_SAME_ERROR = 4.0  # An error that many plots share counts this many times its variance.


@kernel
def receive(table: Table, index: int, source: int, number: int) -> int:
    """Give the report in hand to the contact at `index`, or to a new one if that is −1. Returns the index that took it.

    A report that she could not have reached is DOUBTED until another agrees. Then she is there, unless she was heard on
    her track in between: in that case the reports are a NAMESAKE's. The table may also be FULL. If the radar
    has swapped two ships, their contacts swap numbers, and the other one takes the report.
    """
    report = table.heads[0].report
    if index >= 0 and not table.contacts[index].given_up:
        if report.by_radar:
            index = _unswap(table, index)
        contact = table.contacts[index]
        if _within_reach(contact.alone, report):
            _take(table, index)
            return index
        outcome = _ELSEWHERE if report.time_s >= contact.lost_s else _weigh_doubt(contact, report)
        if outcome != _ELSEWHERE:
            return outcome
    if index < 0 or source != AIS:
        if index >= 0:  # A radar's number that turns up elsewhere has gone to another ship.
            give_up(table, index, report.time_s)
        if table.heads[0].count == len(table.contacts):
            return FULL
        index = add(table, source, number)
    contact = table.contacts[index]
    track_filter.start(
        contact.alone, report.time_s, report.east_m, report.north_m, report.along_m, report.across_m, report.axis_rad
    )
    _update_motion(contact.alone, report, 0.0)
    turning.start(contact.fused, contact.alone)
    contact.doubt_s = -math.inf
    _note(contact, table.sources[source], report)
    return index


@kernel
def give_up(table: Table, index: int, time_s: float) -> None:
    """Mark a contact lost, as its sensor says it is. Its number is free for another."""
    contact = table.contacts[index]
    contact.lost_s, contact.given_up = min(contact.lost_s, time_s), True


@kernel
def miss_m(table: Table, index: int) -> float:
    """How far the report in hand lies from a contact. Infinite if it cannot be hers."""
    state, report = table.contacts[index].alone, table.heads[0].report
    east_m, north_m, _, _ = track_filter.motion_at(state, report.time_s)
    return norm(report.east_m - east_m, report.north_m - north_m) if _within_reach(state, report) else math.inf


@kernel
def lie(contact: Record) -> float:
    """Which way her bow points: by her heading, else by her course while she has way on, else NaN."""
    if math.isnan(contact.yaw_rad) and contact.speed_mps >= STEERAGE_MPS:
        return contact.course_rad
    return contact.yaw_rad


@kernel
def offset(contact: Record) -> tuple[float, float]:
    """From the point that a contact reports to her centre."""
    yaw_rad = lie(contact)
    if math.isnan(yaw_rad) or (contact.ahead_m == 0.0 and contact.starboard_m == 0.0):
        return 0.0, 0.0
    x, y = math.cos(yaw_rad), math.sin(yaw_rad)
    return contact.ahead_m * x + contact.starboard_m * y, contact.ahead_m * y - contact.starboard_m * x


@kernel
def disagreement_m(contact: Record) -> float:
    """How far her echo may lie from her AIS position for good, by an error in range, her size or a hidden delay."""
    return 15.0 + 0.15 * contact.length_m + 3.0 * norm(contact.alone.mean[2], contact.alone.mean[3])


@kernel
def _unswap(table: Table, index: int) -> int:
    """The contact that a radar's plot belongs to: another, if it is far from its own and just where that one is."""
    contact, report = table.contacts[index], table.heads[0].report
    best, least_chi2 = index, _FITS_CHI2
    if _misfit(contact, report) > _STRAYS_CHI2:
        for row in range(table.heads[0].count):
            other = table.contacts[row]
            is_live = report.time_s - other.heard_s < _PLOTTED_S and not other.given_up
            if other.source == contact.source and is_live and other.reports >= _SETTLED_PLOTS:
                chi2 = _misfit(other, report)
                if chi2 < least_chi2:
                    best, least_chi2 = row, chi2
    contact.number, table.contacts[best].number = table.contacts[best].number, contact.number
    return best


@kernel
def _misfit(contact: Record, report: Record) -> float:
    """The square of a plot's distance from a contact, in standard deviations."""
    state, dt_s = contact.alone, max(report.time_s - contact.alone.time_s, 0.0)
    east_m, north_m, _, _ = track_filter.motion_at(state, report.time_s)
    x_m, y_m, x, y = (
        report.east_m - east_m,
        report.north_m - north_m,
        math.cos(report.axis_rad),
        math.sin(report.axis_rad),
    )
    ee, en, nn = (
        track_filter.spread(state, 0, 0, dt_s),
        track_filter.spread(state, 0, 1, dt_s),
        track_filter.spread(state, 1, 1, dt_s),
    )
    along_m2 = ee * x * x + 2.0 * en * x * y + nn * y * y
    along = (x_m * x + y_m * y) ** 2 / (along_m2 + report.along_m**2)
    return along + (y_m * x - x_m * y) ** 2 / (ee + nn - along_m2 + report.across_m**2)


@kernel
def _take(table: Table, index: int) -> None:
    contact, report = table.contacts[index], table.heads[0].report
    leader, source = table.contacts[contact.leader], table.sources[contact.source]
    gap_s = min(report.time_s - contact.heard_s, 30.0)
    if contact.slow and contact.speed_mps < JITTER_MPS <= report.speed_mps <= SLOW_MPS:
        allow_for_jitter(report)  # One report of a little more speed is not yet a departure.
    _expect_motion(contact.alone, report, 0.0, gap_s)
    track_filter.update_position(
        contact.alone, report.time_s, report.east_m, report.north_m, report.along_m, report.across_m, report.axis_rad
    )
    _update_motion(contact.alone, report, 0.0)
    if contact.source == AIS:
        _fuse_ais(leader, report, gap_s)
    else:
        _fuse_plot(leader, source, report, gap_s, contact.leader != index)
    _note(contact, source, report)


@kernel
def _fuse_ais(contact: Record, report: Record, gap_s: float) -> None:
    fused, state, sigma_m, stale_mps = contact.fused, contact.fused.steady, report.along_m, 0.0
    if report.time_s - fused.turned_s < _JUST_TURNED_S:  # She has turned further since she made this report.
        stale_mps = report.late_s * turning.TURN_RADPS * norm(state.mean[2], state.mean[3])
        sigma_m += 0.5 * stale_mps * report.late_s
    if not _expect_motion(state, report, stale_mps, gap_s) and report.time_s - contact.plotted_s < _PLOTTED_S:
        # Where the two disagree, the radar is believed. A track that went to and fro between them would seem to turn.
        east_m, north_m, _, _ = track_filter.motion_at(state, report.time_s)
        apart_m = norm(report.east_m - east_m, report.north_m - north_m)
        sigma_m = max(sigma_m, min(0.6 * apart_m, disagreement_m(contact)))
    track_filter.update_position(state, report.time_s, report.east_m, report.north_m, sigma_m, sigma_m, 0.0)
    _update_motion(state, report, stale_mps)
    turning.settle(fused)


@kernel
def _fuse_plot(leader: Record, source: Record, report: Record, gap_s: float, follows: bool) -> None:
    fused, time_s = leader.fused, report.time_s
    east_m, north_m, along_m, across_m = report.east_m, report.north_m, report.along_m, report.across_m
    if follows:
        if leader.source == AIS and report.range_m > _LEAST_ALIGNING_M and time_s < leader.lost_s:
            _align(leader, source, report)
        x_m, y_m = offset(leader)
        hull_m2 = (0.1 * leader.length_m) ** 2  # An echo comes from anywhere on her hull.
        bias_m2 = _SAME_ERROR * source.bearing.variance * report.range_m**2
        east_m, north_m, leader.plotted_s = east_m - x_m, north_m - y_m, time_s
        along_m, across_m = math.sqrt(along_m**2 + hull_m2), math.sqrt(across_m**2 + hull_m2 + bias_m2)
    leader.range_doubt_m2 = source.range.variance if report.range_m > 0.0 else 0.0
    has_vector = not (report.by_radar and time_s - fused.turned_s < _VECTOR_LAG_S)
    if report.by_radar and leader.length_m < _NIMBLE_M:
        turning.update(fused, time_s, east_m, north_m, along_m, across_m, report.axis_rad)
        has_vector &= not turning.is_turning(fused)
    else:
        track_filter.update_position(fused.steady, time_s, east_m, north_m, along_m, across_m, report.axis_rad)
        fused.to_port = fused.to_starboard = 0.0
    if has_vector:
        _expect_motion(fused.steady, report, 0.0, gap_s)
        _update_motion(fused.steady, report, 0.0)


@kernel
def _align(leader: Record, source: Record, report: Record) -> None:
    state, age_s = leader.alone, report.time_s - leader.heard_s
    east_m, north_m, x_mps, y_mps = track_filter.motion_at(state, report.time_s)
    x_m, y_m = offset(leader)
    strayed_m = (1.0 + 0.01 * age_s**2) * norm(x_mps, y_mps)
    variance_m2 = track_filter.spread(state, 0, 0, age_s) + strayed_m**2 + (0.2 * leader.length_m) ** 2
    alignment.compare(source, report, east_m + x_m, north_m + y_m, _SAME_ERROR * variance_m2, leader.length_m)


@kernel
def _expect_motion(state: Record, report: Record, stale_mps: float, gap_s: float) -> bool:
    """If the reported motion shows that she has manoeuvred in the last `gap_s`, open the filter up and say so."""
    if math.isnan(report.speed_mps + report.course_rad):
        return False
    sigma_mps = report.speed_sigma_mps + stale_mps
    change_mps = track_filter.velocity_change(
        state, report.time_s, report.speed_mps, report.course_rad, sigma_mps, report.course_sigma_rad
    )
    if change_mps > 0.0:
        track_filter.open_up(state, 0.5 * change_mps * gap_s, change_mps)
    return change_mps > 0.0


@kernel
def _update_motion(state: Record, report: Record, stale_mps: float) -> None:
    speed_mps, sigma_mps = report.speed_mps, report.speed_sigma_mps + stale_mps
    if math.isnan(speed_mps):
        return
    if not math.isnan(report.course_rad):
        track_filter.update_velocity(state, speed_mps, report.course_rad, sigma_mps, report.course_sigma_rad)
    elif speed_mps < STEERAGE_MPS:
        if track_filter.velocity_change(state, report.time_s, 0.0, 0.0, speed_mps + sigma_mps, 0.0) > 0.0:
            track_filter.open_up(state, 0.0, norm(state.mean[2], state.mean[3]))
        track_filter.update_velocity(state, 0.0, 0.0, speed_mps + sigma_mps, 0.0)
    else:  # Under way on an unknown course: only her positions can tell which.
        for axis in (2, 3):
            state.covariance[axis, axis] += (0.2 * speed_mps) ** 2
    if not math.isnan(report.turn_radps):
        holds_s = clamp(_MOST_TURN_RAD / (abs(report.turn_radps) + 1e-9), 0.0, _TURN_HOLDS_S)
        state.turn_radps, state.turn_ends_s = report.turn_radps, report.time_s + holds_s
        state.unrest_m2_per_s3 = (_TURN_DOUBT * report.turn_radps * speed_mps) ** 2 * holds_s


@kernel
def _note(contact: Record, source: Record, report: Record) -> None:
    contact.yaw_rad, contact.speed_mps, contact.course_rad = report.yaw_rad, report.speed_mps, report.course_rad
    contact.bias_m, contact.range_m, contact.axis_rad = report.bias_m, report.range_m, report.axis_rad
    contact.by_radar, contact.slow, contact.doubts = report.by_radar, report.slow, 0
    trust.count_report(contact, source, report)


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
        return _ELSEWHERE if agrees or contact.doubts >= _MOST_DOUBTS else DOUBTED
    # Nearer than this, they are more likely her own reports, delayed by a repeater.
    far = norm(report.east_m - contact.alone.mean[0], report.north_m - contact.alone.mean[1]) > NEAR_M
    return NAMESAKE if agrees and far and contact.source == AIS else DOUBTED
