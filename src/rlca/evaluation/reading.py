"""The scorer's own reading of rules that state no numbers. It shares nothing with the planner's."""

from rlca.state import Role

ACTION_DISTANCES = 8.0
"""The action time is the time to sail this many safe distances."""
CLOSE_QUARTERS_DISTANCES = 4.0
AHEAD_DISTANCES = 10.0
APPARENT_TURN_DEG, APPARENT_SLOWING, APPARENT_FOR_S = 20.0, 0.2, 5.0
HOLDING_TURN_DEG, HOLDING_SLOWING = 10.0, 0.1
PORT_TURN_DEG = 10.0


def required_distance(length_m: float, least_m: float, own_length_m: float) -> float:
    """The safe distance: twice each vessel's length, and `least_m` between small craft."""
    return sum(max(least_m / 2, 2.0 * each_m) for each_m in (length_m, own_length_m))


def role_of(bearing_deg: float, aspect_deg: float, speed_mps: float, status: str) -> Role:
    """The boat's role, from the target's bearing off her bow and hers off the target's, positive to starboard."""
    widest_deg = max(abs(bearing_deg), abs(aspect_deg))
    cases = (
        (speed_mps < 0.5, Role.STATIONARY),
        (abs(aspect_deg) > 112.5, Role.OVERTAKING),
        (abs(bearing_deg) > 112.5, Role.OVERTAKEN),
        (status != "power", Role.PRIVILEGED),
        (widest_deg <= 6, Role.HEAD_ON),
        (bearing_deg > 0 > aspect_deg, Role.CROSSING_GIVE_WAY),
        (bearing_deg < 0 < aspect_deg and widest_deg > 13, Role.CROSSING_STAND_ON),
    )
    return next((role for holds, role in cases if holds), Role.DOUBTFUL)
