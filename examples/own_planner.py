"""A planner of one's own: the route attracts the boat, and targets and the shore repel her.

./run rlca eval imazu --policy default --policy examples/own_planner.py:PotentialField --out runs/compared
"""

import cmath
import math

from rlca.decision.situation import Own, Route, Target, Water

SHORE_REACH_M = 30.0


class PotentialField:
    """Vectors are complex numbers, north + 1j × east, so that a vector's angle is its compass direction."""

    def decide(self, own: Own, targets: list[Target], route: Route, water: Water) -> tuple[float, float]:
        """The heading in compass degrees, and the speed through the water in m/s."""
        here, pull = complex(own.north_m, own.east_m), cmath.rect(1.0, math.radians(route.heading_deg))
        force = pull
        for target in targets:
            place = complex(target.north_m, target.east_m) - here
            closing = complex(target.v_north_mps, target.v_east_mps) - route.speed_mps * pull
            # Push away from where she would be at her closest if the boat followed the route.
            soon_s = max(-(place / closing).real, 0.0) if closing else 0.0
            miss, reach_m = place + closing * soon_s, 3.0 * target.safe_distance_m
            strength = max(1.0 - abs(miss) / reach_m, 0.0) * math.exp(-soon_s * route.speed_mps / (6.0 * reach_m))
            # With no clear side to pass on, go to starboard.
            away = -miss / abs(miss) if abs(miss) > target.safe_distance_m else 1j * pull
            force += 2.0 * strength * away

        def room_m(place: complex) -> float:
            return min(water.clearance_m(place.imag, place.real), SHORE_REACH_M)

        uphill = complex(room_m(here + 1) - room_m(here - 1), room_m(here + 1j) - room_m(here - 1j)) / 2
        force += 2.0 * uphill * (1.0 - room_m(here) / SHORE_REACH_M)
        return math.degrees(cmath.phase(force)), route.speed_mps
