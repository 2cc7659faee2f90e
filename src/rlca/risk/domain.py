"""The water that is closed round a target: all within the safe distance of her centre, her hull or her hawser."""

import math

from rlca.colregs.roles import UNDER_WAY_MPS
from rlca.compiled import kernel
from rlca.geometry import norm
from rlca.risk.index import domain_radius, safe_distance
from rlca.state import Record, Records, Status

_PERSON_DISTANCE_M = 100.0  # A beacon drifts apart from its owner, who is hard to see.
_MARK_DISTANCE_M, _BUOY_M = 12.0, 10.0
SHIP_M = 50.0
_AT_REST_MPS = 0.4
_IMPEDING_S = 120.0
_UNSEEN_TOW_M = 300.0  # Rule 24 reckons with tows of over 200 m, and barges seldom carry AIS.
_LONGEST_TOW_M = 1000.0
_WAKE_M, _WAKE_SPREAD = 50.0, 0.25
_SAME_VELOCITY_MPS = 1.0


@kernel
def set_domain(encounter: Record, track: Record, tracks: Records, conduct: Record) -> None:
    """Write an encounter's safe distance and the line that it is kept from."""
    encounter.safe_distance_m = safe_distance(track.length_m, conduct.safe_distance_m, conduct.own_length_m)
    encounter.bow_east_m = encounter.bow_north_m = encounter.long_east_m = encounter.long_north_m = 0.0
    if track.status == Status.MARK:
        larger_m = max(track.length_m - _BUOY_M, 0.0)  # Platforms and light vessels are marks too.
        encounter.safe_distance_m = _MARK_DISTANCE_M + 0.5 * conduct.own_length_m + larger_m
        return
    if conduct.is_confined:
        _fit_to_hull(encounter, track, conduct)
    encounter.safe_distance_m = max(encounter.safe_distance_m, _class_distance(track, conduct))
    if track.status == Status.TOWING or track.status == Status.RESTRICTED:
        east_m, north_m = _tow(track, tracks)
        if east_m != 0.0 or north_m != 0.0:
            encounter.long_east_m, encounter.long_north_m = (
                east_m - encounter.bow_east_m,
                north_m - encounter.bow_north_m,
            )


@kernel
def _class_distance(track: Record, conduct: Record) -> float:
    if track.status == Status.PERSON:
        return _PERSON_DISTANCE_M
    least_m = conduct.ship_distance_m if track.length_m >= SHIP_M else 0.0
    if track.status == Status.SAILING:
        return max(least_m, conduct.sailing_distance_m)
    return least_m if track.status == Status.POWER else max(least_m, conduct.fishing_distance_m)


@kernel
def _fit_to_hull(encounter: Record, track: Record, conduct: Record) -> None:
    """A circle of twice a ship's length would close a harbour, so there the distance is kept from her hull."""
    length_m, speed_mps = track.length_m, norm(track.v_east_mps, track.v_north_mps)
    ours_m = domain_radius(conduct.own_length_m, conduct.safe_distance_m)
    if speed_mps < _AT_REST_MPS:
        width_m, ahead_m = ours_m + 5.0 + length_m / 12.0, 0.5 * length_m
        x, y = math.cos(track.yaw_rad), math.sin(track.yaw_rad)
        if not track.has_heading:  # She may lie any way round.
            encounter.safe_distance_m = min(encounter.safe_distance_m, width_m + ahead_m)
            return
    else:
        width_m, ahead_m = ours_m + max(0.5 * conduct.safe_distance_m, 0.5 * length_m), 1.5 * length_m
        x, y = track.v_east_mps / speed_mps, track.v_north_mps / speed_mps
        if length_m >= SHIP_M:  # Rules 9(b) and 10(j): she cannot leave her channel, so the water ahead is hers.
            ahead_m = max(ahead_m, _IMPEDING_S * speed_mps)
    if encounter.safe_distance_m > 1.25 * width_m:
        encounter.safe_distance_m, encounter.bow_east_m, encounter.bow_north_m = width_m, x * ahead_m, y * ahead_m
        encounter.long_east_m, encounter.long_north_m = -x * (ahead_m + 0.5 * length_m), -y * (ahead_m + 0.5 * length_m)


@kernel
def _tow(tug: Record, tracks: Records) -> tuple[float, float]:
    """The way from a vessel to the end of her tow: the last that follows in her wake."""
    speed_mps = norm(tug.v_east_mps, tug.v_north_mps)
    if speed_mps < UNDER_WAY_MPS:
        return 0.0, 0.0
    aft_x, aft_y = -tug.v_east_mps / speed_mps, -tug.v_north_mps / speed_mps
    farthest_m, assumed_m = 0.0, _UNSEEN_TOW_M * (tug.status == Status.TOWING)
    tow = aft_x * assumed_m, aft_y * assumed_m
    for other in tracks:
        x_m, y_m = other.east_m - tug.east_m, other.north_m - tug.north_m
        astern_m, abeam_m = x_m * aft_x + y_m * aft_y, x_m * aft_y - y_m * aft_x
        apart_mps = norm(other.v_east_mps - tug.v_east_mps, other.v_north_mps - tug.v_north_mps)
        keeps_station = apart_mps < min(_SAME_VELOCITY_MPS, 0.7 * speed_mps) + other.velocity_sigma_mps
        if (
            keeps_station
            and farthest_m < astern_m < _LONGEST_TOW_M
            and abs(abeam_m) < _WAKE_M + _WAKE_SPREAD * astern_m
        ):
            farthest_m, tow = astern_m, (x_m, y_m)
    return tow
