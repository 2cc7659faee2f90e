"""A target with a person at the helm, who alters for the boat by her own habit, and then resumes her course."""

import math

from rlca.compiled import kernel
from rlca.geometry import clamp, norm, time_to_cpa
from rlca.state import Floats, Record, layout

HELMSMAN = layout(
    "east_m north_m yaw_rad speed_mps turn_rad rate_radps notice_s room_m time_s altered_rad boat_east_m boat_north_m",
    is_acting="?",
)
"""She alters by `turn_rad` when the boat would pass within `room_m` in under `notice_s`. The rest is her state."""

_DINGHY_RADPS = math.radians(8.0)


@kernel
def take_the_helm(
    helmsman: Record, motion: tuple[float, float, float, float], habit: tuple[float, float, float], length_m: float
) -> None:
    """`motion` is her east, north and velocity at time 0, and `habit` her turn, notice and room."""
    helmsman.east_m, helmsman.north_m, vx_mps, vy_mps = motion
    helmsman.yaw_rad, helmsman.speed_mps = math.atan2(vy_mps, vx_mps), norm(vx_mps, vy_mps)
    helmsman.turn_rad, helmsman.notice_s, helmsman.room_m = habit
    helmsman.rate_radps = _DINGHY_RADPS * min(12.0 / length_m, 1.0)
    helmsman.time_s, helmsman.altered_rad, helmsman.is_acting = 0.0, 0.0, False


@kernel
def react(helmsman: Record, time_s: float, boat_east_m: float, boat_north_m: float) -> tuple[float, float]:
    """Sail up to a whole second at which the boat is seen here. Returns her velocity from then on."""
    dt_s, yaw_rad = time_s - helmsman.time_s, helmsman.yaw_rad + helmsman.altered_rad
    helmsman.east_m += helmsman.speed_mps * math.cos(yaw_rad) * dt_s
    helmsman.north_m += helmsman.speed_mps * math.sin(yaw_rad) * dt_s
    if time_s > 0.0 and dt_s > 0.0:
        x_m, y_m = helmsman.east_m - boat_east_m, helmsman.north_m - boat_north_m
        vx_mps = helmsman.speed_mps * math.cos(helmsman.yaw_rad) - (boat_east_m - helmsman.boat_east_m) / dt_s
        vy_mps = helmsman.speed_mps * math.sin(helmsman.yaw_rad) - (boat_north_m - helmsman.boat_north_m) / dt_s
        tcpa_s = time_to_cpa(x_m, y_m, vx_mps, vy_mps)
        miss_m = norm(x_m + vx_mps * tcpa_s, y_m + vy_mps * tcpa_s)
        if helmsman.is_acting:
            helmsman.is_acting = tcpa_s > 0.0 and miss_m < 1.5 * helmsman.room_m
        else:
            helmsman.is_acting = 0.0 < tcpa_s < helmsman.notice_s and miss_m < helmsman.room_m
        most_rad = helmsman.rate_radps * dt_s
        helmsman.altered_rad += clamp(
            helmsman.turn_rad * helmsman.is_acting - helmsman.altered_rad, -most_rad, most_rad
        )
    helmsman.time_s, helmsman.boat_east_m, helmsman.boat_north_m = time_s, boat_east_m, boat_north_m
    yaw_rad = helmsman.yaw_rad + helmsman.altered_rad
    return helmsman.speed_mps * math.cos(yaw_rad), helmsman.speed_mps * math.sin(yaw_rad)


@kernel
def retrace(helmsman: Record, track: Floats, fixes: Floats) -> None:
    """Fill in her time, east and north for each row of the boat's track."""
    for row in range(len(track)):
        react(helmsman, track[row, 0], track[row, 1], track[row, 2])
        fixes[row, 0], fixes[row, 1], fixes[row, 2] = track[row, 0], helmsman.east_m, helmsman.north_m
