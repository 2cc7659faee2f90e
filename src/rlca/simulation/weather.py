"""Wind and waves as one boat feels them. The figures are assumed, not measured.

Waves swing the bow about its mean heading, by a sum of sines that are spread round the stated period. The wind is
steady in direction, with gusts.
"""

import math

from rlca.compiled import kernel
from rlca.simulation.chance import uniform, wander
from rlca.state import Record, layout

WEATHER = layout("wind_east_mps wind_north_mps wave_yaw_rad wave_period_s", outboard="?")
"""The way that the air moves, and the σ and period of the swing. Only the `outboard` hull feels them."""

_SINES = 6
SEA = layout(
    "time_s gust swing_rad swing_radps sway_mps",
    weather=WEATHER,
    frequencies_radps=("f8", _SINES),
    phases_rad=("f8", _SINES),
)
"""What the weather is doing to one boat. `gust` is a share of the wind, and the sway is to port, through the water."""

_GUST_SHARE, _GUST_TIME_S = 0.15, 10.0
_SPREAD = 0.35  # The slowest and the quickest wave differ from the stated period by about this share.


@kernel
def start_weather(boat: Record) -> None:
    """Draw the waves of `boat.sea.weather`. Launching does this: call it again after changing the weather."""
    sea = boat.sea
    sea.gust = sea.swing_rad = sea.swing_radps = sea.sway_mps = 0.0
    if sea.weather.wave_yaw_rad > 0.0:
        for sine in range(_SINES):
            off_peak = 2.0 * (sine + uniform(boat)) / _SINES - 1.0
            shift = _SPREAD * off_peak * (0.5 + 0.5 * abs(off_peak))
            sea.frequencies_radps[sine] = math.tau / sea.weather.wave_period_s * math.exp(shift)
            sea.phases_rad[sine] = math.tau * uniform(boat)


@kernel
def swing_at(sea: Record, time_s: float) -> None:
    """Bring the waves to a time."""
    sea.time_s, sea.swing_rad, sea.swing_radps = time_s, 0.0, 0.0
    if sea.weather.wave_yaw_rad > 0.0:
        height_rad = sea.weather.wave_yaw_rad * math.sqrt(2.0 / _SINES)
        for sine in range(_SINES):
            phase_rad = sea.phases_rad[sine] + sea.frequencies_radps[sine] * time_s
            sea.swing_rad += height_rad * math.sin(phase_rad)
            sea.swing_radps += height_rad * sea.frequencies_radps[sine] * math.cos(phase_rad)


@kernel
def advance_weather(boat: Record, dt_s: float) -> None:
    """Go on by one step."""
    sea = boat.sea
    swing_at(sea, sea.time_s + dt_s)
    if sea.weather.wind_east_mps or sea.weather.wind_north_mps:
        sea.gust = wander(boat, sea.gust, _GUST_SHARE, dt_s / _GUST_TIME_S)
