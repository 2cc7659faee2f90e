"""What a boat's AIS receiver and radar report of the targets, as numbers.

The NMEA instruments and the batched world both read these sightings, so they meet the same noise, gaps and faults.
"""

import math
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from rlca.compiled import kernel
from rlca.geometry import norm
from rlca.simulation.chance import noise, uniform
from rlca.simulation.world import LISTENING_S, WorldState, heading_at_rest
from rlca.state import Record, Records, Status, layout
from rlca.units import KNOT_MPS, NAUTICAL_MILE_M

CLASS_A_LENGTH_M = 20.0
FALSE_TRACKS = 16
"""The most that the radar shows at once. Their numbers follow the ships'."""

_LOST = 0.1
_BEACON_PERIOD_S, _SLOW_PERIOD_S = 15.0, 180.0
_RADAR_PERIOD_S = 2.5
_RADAR_RANGE_M = 3 * NAUTICAL_MILE_M
_SMALL_CRAFT_M = 15.0
_MOORED_MPS, _MOORED_JITTER_MPS = 0.05, 0.2
_SWAP_M = 100.0
_FALSE_NEAREST_M, _FALSE_FARTHEST_M, _FALSE_FASTEST_MPS = 100.0, 2000.0, 8.0
_FALSE_LEAST_S, _FALSE_MEAN_S = 6.0, 16.0


class Sighted(IntEnum):
    BY_AIS = 0
    BY_RADAR = 1
    LOST_BY_RADAR = 2


SIGHTING = layout("made_s east_m north_m speed_mps course_rad yaw_rad range_m bearing_rad", how="i8", number="i8")
"""An AIS report, whose `number` is the ship's row of truth; or a radar's plot or word of loss, under its own number.
Directions are yaws, and a heading that she does not give is NaN."""

_RADAR = layout("bias_rad bias_m false_due_s", last_false="i8")
_WATCHED = layout("next_ais_s next_radar_s arrives_s", number="i8", has_ais="?", was_heard="?", report=SIGHTING)
"""One ship's reports: when the next are due, the radar's number for her, and an AIS `report` on its way."""
_FALSE_TRACK = layout("east_m north_m v_east_mps v_north_mps next_s ends_s", alive="?")


class Receivers(NamedTuple):
    """The AIS receiver and the radar of every boat."""

    radars: Records
    watched: Records
    false_tracks: Records
    sightings: Records


def make_receivers(world: WorldState) -> Receivers:
    """For each boat of a world. Switch each on."""
    boats, ships = world.truth.shape
    return Receivers(
        np.zeros(boats, _RADAR),
        np.zeros((boats, ships), _WATCHED),
        np.zeros((boats, FALSE_TRACKS), _FALSE_TRACK),
        np.zeros((boats, 2 * ships + FALSE_TRACKS), SIGHTING),
    )


@kernel
def switch_on(world: WorldState, receivers: Receivers, slot: int) -> None:
    """Draw the faults of a boat that has just been launched."""
    boat, accuracy, radar = world.boats[slot], world.accuracies[slot], receivers.radars[slot]
    radar.bias_rad, radar.bias_m = noise(boat, accuracy.radar_bias_rad), noise(boat, accuracy.radar_bias_m)
    radar.last_false, radar.false_due_s = 0, boat.time_s + _wait_s(boat, accuracy.false_tracks_per_s)
    for false in receivers.false_tracks[slot]:
        false.alive = False
    for index in range(boat.ships):
        truth, watched = world.truth[slot, index], receivers.watched[slot, index]
        watched.next_ais_s = watched.next_radar_s = math.nan
        watched.arrives_s, watched.number, watched.was_heard = math.inf, index, False
        is_small = truth.length_m < _SMALL_CRAFT_M and truth.status != Status.PERSON and truth.status != Status.MARK
        watched.has_ais = not (is_small and _happens(boat, accuracy.no_ais_share))


@kernel
def listen(world: WorldState, receivers: Receivers, slot: int) -> int:
    """Write this second's sightings, and return their number. Ideal sensors hear all by AIS, and need no radar."""
    boat, motion, accuracy = world.boats[slot], world.motions[slot], world.accuracies[slot]
    radar, sightings, count = receivers.radars[slot], receivers.sightings[slot], 0
    truths, all_watched = world.truth[slot, : boat.ships], receivers.watched[slot]
    for index in range(boat.ships):
        truth, watched = truths[index], all_watched[index]
        if truth.present and watched.has_ais and _sends_ais(boat, truth, watched, accuracy):
            _read_ais(watched.report, boat, truth, accuracy, index)
            late_s = math.ceil(accuracy.ais_late_s * uniform(boat)) if accuracy.ais_late_s > 0.0 else 0
            watched.arrives_s = boat.time_s + late_s
        if watched.arrives_s <= boat.time_s:
            sightings[count], watched.arrives_s = watched.report, math.inf
            count += 1
        if not (truth.present and boat.realistic) or truth.status == Status.PERSON:  # A swimmer gives no echo.
            continue
        watched.next_radar_s, is_due = _poll(boat, watched.next_radar_s, _RADAR_PERIOD_S)
        is_seen = is_due and _gets_through(boat, accuracy)
        if is_seen and norm(truth.east_m - motion.east_m, truth.north_m - motion.north_m) <= _RADAR_RANGE_M:
            if _happens(boat, accuracy.swap_share):
                _swap(truths, all_watched, index)
            _read_radar(sightings[count], boat, motion, radar, accuracy, truth.east_m, truth.north_m, watched.number)
            count += 1
    if accuracy.false_tracks_per_s > 0.0:
        count += _read_clutter(sightings[count:], boat, motion, radar, accuracy, receivers.false_tracks[slot])
    return count


@kernel
def _sends_ais(boat: Record, truth: Record, watched: Record, accuracy: Record) -> bool:
    if not boat.realistic:
        return True
    speed_kn = norm(truth.v_east_mps, truth.v_north_mps) / KNOT_MPS
    if truth.status == Status.PERSON:
        period_s = _BEACON_PERIOD_S
    elif truth.status == Status.MARK:
        period_s = _SLOW_PERIOD_S
    elif truth.length_m >= CLASS_A_LENGTH_M:
        period_s = 6.0 if speed_kn > 14.0 else 10.0
    else:
        period_s = _SLOW_PERIOD_S if speed_kn < 2.0 else 30.0
    watched.next_ais_s, is_due = _poll(boat, watched.next_ais_s, period_s)
    # A real boat has listened for longer than a simulated one, so the first of the slowest reports is never lost.
    is_heard = is_due and ((period_s > LISTENING_S and not watched.was_heard) or _gets_through(boat, accuracy))
    watched.was_heard |= is_heard
    return is_heard


@kernel
def _read_ais(report: Record, boat: Record, truth: Record, accuracy: Record, index: int) -> None:
    speed_mps, sigma_m = norm(truth.v_east_mps, truth.v_north_mps), accuracy.ais_m
    if speed_mps < _MOORED_MPS and accuracy.moored_jitter_m > 0.0:
        report.speed_mps, report.course_rad = abs(noise(boat, _MOORED_JITTER_MPS)), math.tau * uniform(boat)
        sigma_m = accuracy.moored_jitter_m
    else:
        report.speed_mps = abs(speed_mps + noise(boat, accuracy.ais_mps))
        report.course_rad = math.atan2(truth.v_north_mps, truth.v_east_mps) + noise(boat, accuracy.ais_course_rad)
    report.east_m, report.north_m = truth.east_m + noise(boat, sigma_m), truth.north_m + noise(boat, sigma_m)
    report.how, report.number, report.made_s = Sighted.BY_AIS, index, boat.time_s
    report.yaw_rad = heading_at_rest(truth)


@kernel
def _read_radar(
    plot: Record,
    boat: Record,
    motion: Record,
    radar: Record,
    accuracy: Record,
    east_m: float,
    north_m: float,
    number: int,
) -> None:
    """A radar takes its true bearings from the compass, and so shares the compass's error."""
    x_m, y_m = east_m - motion.east_m, north_m - motion.north_m
    plot.how, plot.number = Sighted.BY_RADAR, number
    plot.range_m = abs(norm(x_m, y_m) + radar.bias_m + noise(boat, accuracy.radar_range_m))
    error_rad = boat.compass_bias_rad + radar.bias_rad + noise(boat, accuracy.radar_bearing_rad)
    plot.bearing_rad = math.atan2(y_m, x_m) + error_rad


@kernel
def _swap(truths: Records, watched: Records, index: int) -> None:
    """The radar confuses a ship with one close by, if there is any."""
    truth = truths[index]
    for row in range(len(truths)):
        other = truths[row]
        is_near = norm(other.east_m - truth.east_m, other.north_m - truth.north_m) < _SWAP_M
        if row != index and is_near and other.present and other.status != Status.PERSON:
            watched[index].number, watched[row].number = watched[row].number, watched[index].number
            return


@kernel
def _read_clutter(
    sightings: Records, boat: Record, motion: Record, radar: Record, accuracy: Record, false_tracks: Records
) -> int:
    """False tracks are thickest near the boat, and move like boats. The radar reports the end of half of them."""
    while radar.false_due_s <= boat.time_s:
        radar.false_due_s += _wait_s(boat, accuracy.false_tracks_per_s)
        radar.last_false = (radar.last_false + 1) % FALSE_TRACKS
        false, sight_rad, course_rad = (
            false_tracks[radar.last_false],
            math.tau * uniform(boat),
            math.tau * uniform(boat),
        )
        range_m = _FALSE_NEAREST_M + (_FALSE_FARTHEST_M - _FALSE_NEAREST_M) * uniform(boat)
        speed_mps = _FALSE_FASTEST_MPS * uniform(boat)
        false.east_m = motion.east_m + range_m * math.cos(sight_rad)
        false.north_m = motion.north_m + range_m * math.sin(sight_rad)
        false.v_east_mps, false.v_north_mps = speed_mps * math.cos(course_rad), speed_mps * math.sin(course_rad)
        false.alive, false.next_s = True, boat.time_s
        false.ends_s = boat.time_s + _FALSE_LEAST_S + _wait_s(boat, 1.0 / (_FALSE_MEAN_S - _FALSE_LEAST_S))
    count = 0
    for row in range(FALSE_TRACKS):
        false, sighting = false_tracks[row], sightings[count]
        if not false.alive:
            continue
        if false.next_s <= boat.time_s:
            false.next_s += _RADAR_PERIOD_S
            false.alive = boat.time_s <= false.ends_s
            _read_radar(sighting, boat, motion, radar, accuracy, false.east_m, false.north_m, boat.ships + row)
            sighting.how = Sighted.BY_RADAR if false.alive else Sighted.LOST_BY_RADAR
            count += false.alive or _happens(boat, 0.5)
        false.east_m += false.v_east_mps
        false.north_m += false.v_north_mps
    return count


@kernel
def _poll(boat: Record, due_s: float, period_s: float) -> tuple[float, bool]:
    """When a periodic report is next due, and whether one is now. The first comes at random in the listening time."""
    if math.isnan(due_s):
        due_s = boat.time_s + min(period_s, LISTENING_S) * uniform(boat) - 1.0
    if due_s > boat.time_s:
        return min(due_s, boat.time_s + period_s), False
    return due_s + period_s, True


@kernel
def _gets_through(boat: Record, accuracy: Record) -> bool:
    return uniform(boat) >= _LOST + accuracy.more_lost_share


@kernel
def _happens(boat: Record, chance: float) -> bool:
    return chance > 0.0 and uniform(boat) < chance


@kernel
def _wait_s(boat: Record, rate_per_s: float) -> float:
    """The time to the next of events that come at random."""
    return -math.log(uniform(boat)) / rate_per_s if rate_per_s > 0.0 else math.inf
