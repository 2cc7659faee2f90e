"""The water that is closed round a target: all within the safe distance of her centre, or of her hawser too."""

from rlca.colregs.roles import UNDER_WAY_MPS
from rlca.compiled import kernel
from rlca.geometry import nearest_part, norm
from rlca.risk.index import safe_distance
from rlca.state import Record, Records, Status

_PERSON_DISTANCE_M = 100.0  # A beacon drifts apart from its owner, who is hard to see.
_UNSEEN_TOW_M = 300.0  # Rule 24 reckons with tows of over 200 m, and barges seldom carry AIS.
_LONGEST_TOW_M = 1000.0
_WAKE_M, _WAKE_SPREAD = 50.0, 0.25
_SAME_VELOCITY_MPS = 1.0


@kernel
def set_domain(encounter: Record, track: Record, tracks: Records, least_m: float, own_length_m: float) -> None:
    """Write an encounter's safe distance and the line that it is kept from."""
    encounter.safe_distance_m = safe_distance(track.length_m, least_m, own_length_m)
    encounter.bow_east_m = encounter.bow_north_m = encounter.long_east_m = encounter.long_north_m = 0.0
    if track.status == Status.PERSON:
        encounter.safe_distance_m = max(encounter.safe_distance_m, _PERSON_DISTANCE_M)
    elif track.status == Status.TOWING or track.status == Status.RESTRICTED:
        encounter.long_east_m, encounter.long_north_m = _tow(track, tracks)


@kernel
def nearest_offset(
    encounter: Record, x_m: float, y_m: float, vx_mps: float, vy_mps: float, span_s: float
) -> tuple[float, float]:
    """From the offset of a target's centre, that of the part of her line which passes us closest within `span_s`."""
    if encounter.long_east_m == 0.0 and encounter.long_north_m == 0.0:
        return x_m, y_m
    x_m, y_m = x_m + encounter.bow_east_m, y_m + encounter.bow_north_m
    return nearest_part(x_m, y_m, encounter.long_east_m, encounter.long_north_m, vx_mps, vy_mps, span_s)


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
