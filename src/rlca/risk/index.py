"""Ship domains and the paper's collision risk index (its equations 3 to 8)."""

import math

from rlca.compiled import kernel

_DOMAIN_LENGTHS = 2.0
_WARNING_DISTANCES = 10.0  # The paper gives no size for its dynamic area R. Assumed: 300 m between small craft.


@kernel
def domain_radius(length_m: float, least_m: float) -> float:
    """Twice a vessel's length, and at least half the safe distance between small craft."""
    return max(0.5 * least_m, _DOMAIN_LENGTHS * length_m)


@kernel
def safe_distance(length_m: float, least_m: float, own_length_m: float) -> float:
    """The sum of a target's domain radius and ours. `least_m` is that sum between small craft."""
    return domain_radius(length_m, least_m) + domain_radius(own_length_m, least_m)


@kernel
def risk_index(dcpa_m: float, tcpa_s: float, closing_speed_mps: float, safe_distance_m: float) -> float:
    """u_CRI, from 0 to 1. Its ranges scale with the safe distance, and are the paper's at 30 m."""
    dcpa_m, run_m = abs(dcpa_m), abs(tcpa_s) * closing_speed_mps
    inner_m, outer_m = 0.5 * safe_distance_m, _WARNING_DISTANCES * safe_distance_m
    if dcpa_m >= outer_m:
        return 0.0
    # Equations 4 to 7 multiplied through by the relative speed, so that they hold when it is zero.
    near_m, far_m = math.sqrt(max(safe_distance_m**2 - dcpa_m**2, 0.0)), math.sqrt(outer_m**2 - dcpa_m**2)
    if run_m >= far_m:
        return 0.0
    in_time = min((far_m - run_m) / (far_m - near_m), 1.0) ** 2
    phase = (max(dcpa_m, inner_m) - 0.5 * (outer_m + inner_m)) / (outer_m - inner_m)
    return max(in_time, 0.5 - 0.5 * math.sin(math.pi * phase))
