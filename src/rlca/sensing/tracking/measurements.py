"""What each kind of report implies: how good it is, when she counts as lost, and how long she is taken to be."""

import math

from rlca.compiled import kernel
from rlca.geometry import norm
from rlca.sensing.reports import Kind
from rlca.sensing.tracking.table import Table
from rlca.state import Record
from rlca.units import KNOT_MPS

CLASS_A_LOST_S, CLASS_B_LOST_S, SLOW_LOST_S, PLOT_LOST_S = 60.0, 180.0, 1080.0, 30.0

BEACON_LENGTH_M = 2.0
PLOT_LENGTH_M = 15.0  # Ships carry AIS, so what only the radar sees is most likely a small craft.
ASSUMED_LENGTH_M = {Kind.CLASS_A: 150.0, Kind.CLASS_B: 20.0, Kind.LONG_RANGE: 150.0, Kind.AID: 5.0}
"""Until a target says how long she is."""

# Up to these speeds Class B, and Class A at anchor, report only every three minutes.
SLOW_MPS, SLOW_AT_ANCHOR_MPS = 2.01 * KNOT_MPS, 3.01 * KNOT_MPS
JITTER_MPS = 1 * KNOT_MPS
"""A moored ship may report any speed up to this, on any course."""

_JITTER_PLACE, _JITTER_SPEED = 2.0, 3.0  # How much worse than usual her reports then are.
_LEAST_TURN_RADPS = math.radians(8.0) / 60.0  # Less is yawing on a steady course.
_MOST_TURN_RADPS = math.radians(200.0) / 60.0  # Faulty indicators send the end of the scale.
_LATE_MPS2 = 0.05
# What rounding to AIS's units leaves, however exact the instruments.
_LEAST_M, _LEAST_MPS, _LEAST_RAD = 0.06, 0.015, 5e-4
_LONG_RANGE_M, _LONG_RANGE_MPS = 100.0, 0.3
# A radar's vector is worked out from the plots that the filter has too, and lags them.
_RADAR_VECTOR_MPS = 1.5
_DETECTOR_VECTOR_MPS = 0.5
_UNKNOWN_RADAR_M = 30.0


@kernel
def measure_ais(
    table: Table,
    time_s: float,
    late_s: float,
    place: tuple[float, float],
    motion: tuple[float, float, float, float],
    kind: int,
    anchored: bool,
    beacon: bool,
) -> None:
    """Put an AIS report in hand. `motion` is her speed, course, heading and rate of turn, each NaN if unknown."""
    report, accuracy = table.heads[0].report, table.heads[0].accuracy
    (east_m, north_m), (speed_mps, course_rad, yaw_rad, turn_radps) = place, motion
    sigma_m, sigma_mps = accuracy.ais_m, accuracy.ais_mps
    if kind == Kind.LONG_RANGE:
        sigma_m, sigma_mps = _LONG_RANGE_M, _LONG_RANGE_MPS
    if anchored and 0.0 < speed_mps < JITTER_MPS:
        course_rad = math.nan  # She will not hold it until her next report.
    is_under_way = speed_mps >= JITTER_MPS and not math.isnan(course_rad)
    if not (is_under_way and _LEAST_TURN_RADPS < abs(turn_radps) < _MOST_TURN_RADPS):
        turn_radps = 0.0
    if is_under_way and late_s > 0.0:
        turned_rad = max(min(turn_radps * late_s, 1.0), -1.0)
        east_m += speed_mps * late_s * math.cos(course_rad + 0.5 * turned_rad)
        north_m += speed_mps * late_s * math.sin(course_rad + 0.5 * turned_rad)
        course_rad, yaw_rad = course_rad + turned_rad, yaw_rad + turned_rad
        sigma_m = norm(sigma_m, late_s * (speed_mps * accuracy.ais_course_rad + 0.5 * _LATE_MPS2 * late_s))
    report.time_s, report.late_s, report.east_m, report.north_m = time_s, late_s, east_m, north_m
    report.along_m = report.across_m = report.bias_m = max(sigma_m, _LEAST_M)
    report.axis_rad, report.range_m, report.by_radar = 0.0, 0.0, False
    report.speed_mps, report.course_rad, report.yaw_rad, report.turn_radps = speed_mps, course_rad, yaw_rad, turn_radps
    report.speed_sigma_mps = max(sigma_mps, _LEAST_MPS)
    report.course_sigma_rad = max(accuracy.ais_course_rad, _LEAST_RAD)
    report.slow = False
    if speed_mps < JITTER_MPS and accuracy.ais_mps > 0.0:
        allow_for_jitter(report)
    is_seldom_heard = beacon or speed_mps <= SLOW_MPS or (anchored and not speed_mps > SLOW_AT_ANCHOR_MPS)
    if is_seldom_heard or kind == Kind.LONG_RANGE or kind == Kind.AID:
        report.lost_after_s = SLOW_LOST_S
    else:
        report.lost_after_s = CLASS_B_LOST_S if kind == Kind.CLASS_B else CLASS_A_LOST_S


@kernel
def allow_for_jitter(report: Record) -> None:
    """Take an AIS report as that of a ship that may be lying still."""
    report.slow, report.speed_sigma_mps = True, _JITTER_SPEED * report.speed_sigma_mps
    report.along_m = report.across_m = _JITTER_PLACE * report.along_m


@kernel
def measure_plot(
    table: Table,
    source: int,
    time_s: float,
    place: tuple[float, float],
    motion: tuple[float, float],
    own: tuple[float, float],
    sigma_m: float,
) -> None:
    """Put a plot in hand. `sigma_m` is a detector's, and 0 for a radar. `motion` and `own` may be NaN."""
    report, accuracy = table.heads[0].report, table.heads[0].accuracy
    report.time_s, report.late_s, report.by_radar, report.slow = time_s, 0.0, sigma_m == 0.0, False
    (report.east_m, report.north_m), (report.speed_mps, report.course_rad) = place, motion
    report.along_m = report.across_m = _UNKNOWN_RADAR_M if report.by_radar else sigma_m
    report.axis_rad = report.range_m = report.course_sigma_rad = 0.0
    if report.by_radar and not math.isnan(own[0]):
        x_m, y_m = place[0] - own[0], place[1] - own[1]
        range_m = max(norm(x_m, y_m) - table.sources[source].range.applied, _LEAST_M)
        sight_rad = math.atan2(y_m, x_m) - table.sources[source].bearing.applied
        report.east_m, report.north_m = own[0] + range_m * math.cos(sight_rad), own[1] + range_m * math.sin(sight_rad)
        report.range_m, report.axis_rad, report.along_m = range_m, sight_rad, max(accuracy.radar_range_m, _LEAST_M)
        report.across_m = max(range_m * max(accuracy.radar_bearing_rad, _LEAST_RAD), report.along_m)
    report.speed_sigma_mps = _RADAR_VECTOR_MPS if report.by_radar else _DETECTOR_VECTOR_MPS
    report.yaw_rad = report.turn_radps = math.nan
    report.bias_m, report.lost_after_s = 0.5 * report.across_m, PLOT_LOST_S
