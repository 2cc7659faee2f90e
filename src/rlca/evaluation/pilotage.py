"""Judging a voyage against its water: the area, the ground, marks, and the room that confined water leaves a ship."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import shapely

from rlca.evaluation.channels import against_a_lane_s, impeded, on_the_port_side_s
from rlca.navigation.area import Area
from rlca.simulation.plane import towards
from rlca.simulation.scenario import Scenario, Target
from rlca.state import Floats, Records

STARBOARD_SIDE, NOT_IMPEDE, LANE = CHANNEL_RULES = "9a_starboard_side", "9b_not_impede", "10_lane"
AGROUND_M = 3.0
MARK_M = 10.0
GRACE_S = 90.0
"""For how long in all the boat may be on the wrong side of a fairway, or at a wrong angle in a lane."""

_UNDER_WAY_MPS = 0.5
_SEA_ROOM_DISTANCES = 2.0


def water_faults(water: Area, track: Floats, targets: list[Target], fixes: list[Floats]) -> dict[str, bool]:
    """`fixes` has each target's rows of time, east and north."""
    path = shapely.LineString(track[:, 1:3]) if len(track) > 1 else shapely.Point(track[0, 1:3])
    faults = {"left_the_area": not water.permitted.covers(path)}
    if water.chart is None:
        return faults
    afloat, edge, marks = _dangers(water)
    return faults | {
        "aground": not shapely.contains_xy(afloat, *track[0, 1:3]) or bool(shapely.dwithin(edge, path, AGROUND_M)),
        "too_close_to_a_mark": bool(shapely.dwithin(marks, path, MARK_M)),
        STARBOARD_SIDE: on_the_port_side_s(water.fairways, track) > GRACE_S,
        NOT_IMPEDE: impeded(water.fairways, track, targets, fixes),
        LANE: against_a_lane_s(water.lanes, track) > GRACE_S,
    }


@lru_cache(maxsize=128)
def _dangers(water: Area) -> tuple[shapely.Geometry, ...]:
    assert water.chart is not None
    shapes = water.chart.water, water.chart.water.boundary, shapely.MultiPoint([mark[:2] for mark in water.marks])
    shapely.prepare(shapes)
    return shapes


def has_sea_room(scenario: Scenario, water: Area, distance_m: float) -> bool:
    return has_room_along([(each.east_m, each.north_m) for each in (scenario.own, *scenario.route)], water, distance_m)


def has_room_along(route: Sequence[Sequence[float]], water: Area, distance_m: float) -> bool:
    """Whether the open-water duties can be kept: no chart, and room to starboard of the direct route."""
    if water.chart:
        return False
    return bool(
        water.water.covers(shapely.LineString(route).buffer(-_SEA_ROOM_DISTANCES * distance_m, single_sided=True))
    )


def confined_margin(samples: Records, target: Target, fixes: Floats, distance_m: float, least_m: float) -> float:
    """The least share that the boat kept of the room owed to a ship in confined water, where either is enough: the
    safe `distance_m` from her centre, or a width from her hull and the water ahead of it.

    `least_m` is the safe distance between small craft.
    """
    samples = samples[(samples["time_s"] >= fixes[0, 0]) & (samples["time_s"] <= fixes[-1, 0])]
    places, length_m = fixes[:, 1] + 1j * fixes[:, 2], target.length_m
    velocities = np.diff(places) / np.diff(fixes[:, 0]) if len(fixes) > 1 else np.zeros(1, complex)
    velocity = velocities[np.searchsorted(fixes[1:-1, 0], samples["time_s"], side="right")]
    offset = samples["position"] - np.interp(samples["time_s"], fixes[:, 0], places)

    is_moving = np.abs(velocity) >= _UNDER_WAY_MPS
    ahead = np.where(is_moving, np.exp(1j * np.angle(velocity)), towards(target.heading_deg or 0.0))
    from_her = offset / ahead
    off_m = np.abs(from_her - np.clip(from_her.real, -length_m / 2, np.where(is_moving, 1.5, 0.5) * length_m))
    if target.heading_deg is None:  # At rest she may lie any way round.
        off_m = np.where(is_moving, off_m, np.abs(offset) - length_m / 2)
    width_m = least_m / 2 + np.where(is_moving, max(least_m, length_m) / 2, 5 + length_m / 12)
    return float(np.maximum(off_m / width_m, np.abs(offset) / distance_m).min(initial=np.inf))
