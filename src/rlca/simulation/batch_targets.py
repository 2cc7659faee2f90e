"""What each boat of the batched world knows of her targets.

With ideal sensors that is the truth. Otherwise her sightings go through fusion's own tracker, past only the NMEA.
"""

import math
from typing import NamedTuple

import numpy as np

from rlca.compiled import kernel
from rlca.sensing.reports import Kind
from rlca.sensing.tracking import contacts, measurements
from rlca.sensing.tracking.survey import survey
from rlca.sensing.tracking.table import AIS, Table, clear, find, make_table, table_of
from rlca.simulation import sensors
from rlca.simulation.sensors import FALSE_TRACKS, Receivers, Sighted
from rlca.simulation.world import WorldState, heading_at_rest
from rlca.state import Record, Records, Status

_RADAR = 1


class Trackers(NamedTuple):
    """`serials` leads from a boat, a source and its number for a target to her contact."""

    receivers: Receivers
    tables: Table
    serials: Records


def most_tracks(world: WorldState) -> int:
    """Each ship may be two contacts, and lost ones linger."""
    return 3 * world.truth.shape[1] + 2 * FALSE_TRACKS


def make_trackers(world: WorldState) -> Trackers:
    """One for each boat."""
    boats, ships = world.truth.shape
    serials = np.zeros((boats, 2, ships + FALSE_TRACKS), np.int64)
    return Trackers(sensors.make_receivers(world), make_table(2, most_tracks(world), (boats,)), serials)


@kernel
def start_tracking(world: WorldState, trackers: Trackers, slot: int) -> None:
    """For a boat that has just been launched. Serials are never used twice, so old ones lead nowhere."""
    if world.boats[slot].realistic:
        sensors.switch_on(world, trackers.receivers, slot)
        clear(table_of(trackers.tables, slot), world.accuracies[slot])


@kernel
def track_targets(world: WorldState, trackers: Trackers, slot: int, own: Record, tracks: Records) -> int:
    """Write the tracks of this second, and return their number."""
    boat, table = world.boats[slot], table_of(trackers.tables, slot)
    if not boat.realistic:
        return _tell_truth(world.truth[slot, : boat.ships], tracks)
    for sighting in trackers.receivers.sightings[slot, : sensors.listen(world, trackers.receivers, slot)]:
        source, number = AIS if sighting.how == Sighted.BY_AIS else _RADAR, sighting.number
        index = find(table, trackers.serials[slot, source, number])
        if sighting.how == Sighted.LOST_BY_RADAR:
            if index >= 0:
                contacts.give_up(table, index, boat.time_s)
            continue
        if source == AIS:
            length_m, status = _hear(table, sighting, world.truth[slot, number], boat.time_s)
        else:
            length_m, status = _see(table, sighting, own, boat.time_s)
        taker = contacts.receive(table, index, source, number)
        for row in (index, taker):  # The radar may have swapped two numbers.
            if row >= 0:
                trackers.serials[slot, source, table.contacts[row].number] = table.contacts[row].serial
        if taker >= 0:
            table.contacts[taker].length_m, table.contacts[taker].status = length_m, status
    return survey(table, boat.time_s, (own.east_m, own.north_m, own.v_east_mps, own.v_north_mps), tracks)


@kernel
def carry_encounters(tracks: Records, encounters: Records, count: int) -> None:
    """Move each of `count` encounters to the row of her track. It needs rows for the old and the new, and one more."""
    for row in range(len(tracks)):
        if row < count and encounters[row].id == tracks[row].id:
            continue
        found = row + 1
        while found < count and encounters[found].id != tracks[row].id:
            found += 1
        if found >= count:
            found, count = max(row, count), max(row, count) + 1
            encounters[found].id = 0
        if found != row:
            encounters[-1] = encounters[row]
            encounters[row] = encounters[found]
            encounters[found] = encounters[-1]


@kernel
def _hear(table: Table, sighting: Record, truth: Record, time_s: float) -> tuple[float, int]:
    """Put an AIS report in hand. Returns her length and status, as AIS gives them."""
    motion, is_beacon = (
        (sighting.speed_mps, sighting.course_rad, sighting.yaw_rad, math.nan),
        truth.status == Status.PERSON,
    )
    kind = Kind.CLASS_A.value if is_beacon or truth.length_m >= sensors.CLASS_A_LENGTH_M else Kind.CLASS_B.value
    if truth.status == Status.MARK:
        kind, motion = Kind.AID.value, (0.0, math.nan, math.nan, math.nan)
    place = sighting.east_m, sighting.north_m
    measurements.measure_ais(table, time_s, time_s - sighting.made_s, place, motion, kind, False, is_beacon)
    return measurements.BEACON_LENGTH_M if is_beacon else max(np.rint(truth.length_m), 2.0), truth.status


@kernel
def _see(table: Table, sighting: Record, own: Record, time_s: float) -> tuple[float, int]:
    """Put a radar's plot in hand. Returns the length and status that are assumed of her."""
    x_m, y_m = sighting.range_m * math.cos(sighting.bearing_rad), sighting.range_m * math.sin(sighting.bearing_rad)
    place, ours = (own.east_m + x_m, own.north_m + y_m), (own.east_m, own.north_m)
    measurements.measure_plot(table, _RADAR, time_s, place, (math.nan, math.nan), ours, 0.0)
    return measurements.PLOT_LENGTH_M, Status.POWER.value


@kernel
def _tell_truth(truths: Records, tracks: Records) -> int:
    count = 0
    for truth in truths:
        if truth.present:
            track, yaw_rad = tracks[count], heading_at_rest(truth)
            track.id, track.status, track.length_m = truth.id, truth.status, truth.length_m
            track.east_m, track.north_m = truth.east_m, truth.north_m
            track.v_east_mps, track.v_north_mps = truth.v_east_mps, truth.v_north_mps
            track.has_heading, track.yaw_rad = not math.isnan(yaw_rad), 0.0 if math.isnan(yaw_rad) else yaw_rad
            track.position_sigma_m = track.velocity_sigma_mps = 0.0
            track.tentative = track.lost = False
            count += 1
    return count
