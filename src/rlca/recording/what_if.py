"""Cutting one encounter out of a recorded run as a scenario, so that any policy can sail it closed loop."""

import math
from pathlib import Path

import numpy as np

from rlca import wording
from rlca.assessment.logbook import Logbook, by_target
from rlca.assessment.passages import Passage, passages
from rlca.assessment.simulated_run import SimulatedRun
from rlca.colregs.roles import ACTION_DISTANCES, UNDER_WAY_MPS
from rlca.decision.settings import StackSettings
from rlca.errors import InputError
from rlca.recording.cut_water import run_that_ends_afloat_m, water_fields
from rlca.simulation.plane import compass
from rlca.simulation.scenario import ARRIVAL_RADIUS_M, Current, OwnShip, Scenario, Target, Waypoint, time_limit_s
from rlca.simulation.scenarios import save_scenario
from rlca.simulation.world import LISTENING_S
from rlca.state import Floats, Records, Role, Status
from rlca.units import compass_from_yaw

_LEAD_S = 10.0
_APPROACH_S = 300.0
"""How long an approach lasts, and the least that the boat sails on after the closest point."""
_LEAST_CURRENT_MPS = 0.2
_FIX_PERIOD_S = 5.0
_REACH_M = 6000.0
_LONGEST_APPROACH_S = 1200.0
_SHIP_MMSIS = range(201_000_000, 776_000_000)  # The simulator keeps such an id as her MMSI.


def sail_again(book: Logbook, wanted: str, settings: StackSettings, out: Path) -> Logbook:
    """Cut out the encounter with `wanted`, sail it, and leave the scenario, the track and a report in `out`."""
    passage = choose(book, wanted)
    scenario = cut_out(book, passage).in_visibility(settings.conduct.visibility)
    as_recorded = f"{passage.label} passed at {wording.distance(passage.closest_m)}, {passage.verdict}"
    print(f"\nAs recorded, {as_recorded}. Sailed again with the policy {settings.policy.name}:")
    simulated = SimulatedRun(scenario, settings, 0, out)
    save_scenario(scenario, out / "scenario.yaml")
    simulated.sail()
    print(f"Scenario: {out / 'scenario.yaml'}")
    return simulated.book


def choose(book: Logbook, wanted: str) -> Passage:
    """The target with this name or MMSI; where `wanted` is empty, the most important one."""
    judged, wanted_key = [each for each in passages(book) if each.is_measured], wanted.casefold()
    for each in judged:
        if wanted_key in ("", each.label.casefold(), str(each.mmsi), f"{each.mmsi or 0:09d}"):
            return each
    namesakes = [each.label for each in judged if each.label.casefold().rpartition(" ")[0] == wanted_key]
    if namesakes[1:]:
        raise InputError(f"{book.title}: several targets have that name; give one of: {', '.join(namesakes[:10])}")
    known = ", ".join(each.label for each in judged[:10]) or "none"
    raise InputError(f"{book.title}: no encounter with {wanted or 'any target'}; the closest are: {known}")


def cut_out(book: Logbook, passage: Passage) -> Scenario:
    """From just before our role began until well past her. The other ships keep to their recorded tracks."""
    entries, targets = book.entries(), by_target(book.sightings())
    elapsed_s, rows = entries["elapsed_s"], targets[passage.id]
    cruise_mps = _cruise_mps(book, entries, passage)
    action_s = ACTION_DISTANCES * passage.safe_distance_m / cruise_mps
    began_s = elapsed_s[rows["entry"][rows["role"] != Role.NONE]]
    earliest_s = max(began_s.min(initial=math.inf), passage.closest_elapsed_s - _LONGEST_APPROACH_S)
    start_s = min(earliest_s - _LEAD_S, passage.closest_elapsed_s - 2 * action_s)
    first = int(np.flatnonzero((elapsed_s >= start_s) & np.isfinite(entries["east_m"]))[0])
    start, origin = entries[first], complex(entries["east_m"][first], entries["north_m"][first])

    until_s = passage.closest_elapsed_s + max(2 * action_s, _APPROACH_S)
    run_m = cruise_mps * (until_s - start["elapsed_s"])
    ahead = _route_ahead(book, entries[elapsed_s <= until_s], first)
    water = [None, *(plan.area for plan in book.plans() if plan.entry <= first)][-1]
    # Where a person had steered her out of her water, it cannot bind the policy either.
    if water := water if water and water.contains(origin.real, origin.imag) else None:
        run_m = run_that_ends_afloat_m(water, np.append(origin, ahead), run_m)
    route = _shortened(ahead - origin, run_m)
    if abs(route[-1]) <= 2 * ARRIVAL_RADIUS_M:
        raise InputError(f"{book.title}: the boat had nowhere to go when she met {passage.label}")
    end_s = time_limit_s(run_m / cruise_mps)
    cut_s, reach_m = elapsed_s[-1] - start["elapsed_s"], max(_REACH_M, 2 * passage.closest_m)
    way = origin + np.array([0, *(_shortened(np.array(route), part_m)[-1] for part_m in np.linspace(1, run_m, 20))])
    ships = []
    for each in passages(book):
        times_s = elapsed_s[targets[each.id]["entry"]] - start["elapsed_s"]
        rows = targets[each.id][(times_s >= 0) & (times_s <= end_s)]
        if np.abs((rows["east_m"] + 1j * rows["north_m"])[:, None] - way).min(initial=math.inf) <= reach_m:
            ships.append(_ship(each, targets[each.id], times_s, origin, end_s, cut_s))
    during = entries[first : np.searchsorted(elapsed_s, passage.closest_elapsed_s) + 1]
    drift = complex(np.nanmedian(during["drift_east_mps"]), np.nanmedian(during["drift_north_mps"]))
    current = Current(towards_deg=round(compass(drift), 1), speed_mps=round(abs(drift), 2))
    return Scenario(
        name="what_if",
        description=f"The encounter with {passage.label}, cut from {book.title}.",
        own=OwnShip(
            east_m=0, north_m=0, heading_deg=round(compass_from_yaw(start["yaw_rad"]), 2), speed_mps=cruise_mps
        ),
        route=[Waypoint(east_m=round(corner.real, 1), north_m=round(corner.imag, 1)) for corner in route],
        current=current if abs(drift) >= _LEAST_CURRENT_MPS else None,
        targets=list(filter(None, ships)),
        **(water_fields(water, origin, route) if water else {}),
    )


def _cruise_mps(book: Logbook, entries: Records, passage: Passage) -> float:
    """The highest speed ordered on the way to the closest point; where nothing steered, the usual speed then."""
    before_s = passage.closest_elapsed_s - entries["elapsed_s"]
    approach = entries[(before_s > -1) & (before_s < _APPROACH_S)]
    speed_mps = np.nan_to_num(approach["order_speed_mps"]).max()
    if book.advisory or not speed_mps:
        speed_mps = np.nanmedian(np.hypot(approach["v_east_mps"], approach["v_north_mps"]))
    if not speed_mps >= UNDER_WAY_MPS:
        raise InputError(f"{book.title}: the boat was not under way when she met {passage.label}")
    return round(float(speed_mps), 3)


def _route_ahead(book: Logbook, entries: Records, first: int) -> Records:
    """The waypoints still to come, as complex numbers; without a route, where the entries end."""
    plan = [plan for plan in book.plans() if plan.entry <= first][-1:]
    if not plan or plan[0].route is None:
        last = entries[np.isfinite(entries["east_m"])][-1]
        return np.array([complex(last["east_m"], last["north_m"])])
    reached = [intent.waypoint for intent in book.intents if plan[0].entry <= intent.entry <= first]
    return plan[0].route[min(max(reached, default=0), len(plan[0].route) - 1) :] @ np.array([1, 1j])


def _shortened(route: Records, run_m: float) -> list[complex]:
    """The first `run_m` of a route that starts at 0."""
    corners = np.append(0, route)
    along_m = np.append(0, np.abs(np.diff(corners)).cumsum())
    ends_m = [*along_m[1:][along_m[1:] < min(run_m, along_m[-1])], min(run_m, along_m[-1])]
    return list(map(complex, np.interp(ends_m, along_m, corners)))


def _ship(
    passage: Passage, rows: Records, times_s: Floats, origin: complex, end_s: float, cut_s: float
) -> Target | None:
    """A target's track through the scenario. If the recording ends at `cut_s` with her in it, she holds her course."""
    during = (times_s >= -LISTENING_S) & (times_s <= end_s + _FIX_PERIOD_S)
    rows, times_s = rows[during], times_s[during]
    places = rows["east_m"].astype(float) + 1j * rows["north_m"] - origin
    if not len(rows) or times_s[-1] < 0:
        return None
    # Every few seconds is enough, and smooths the steps that each new report put in the tracker's estimate.
    kept = np.union1d(np.unique(times_s // _FIX_PERIOD_S, return_index=True)[1], len(rows) - 1)
    fixes = list(zip(times_s[kept].tolist(), places[kept].tolist(), strict=True))
    if cut_s <= times_s[-1] < end_s - 1:
        velocity = complex(rows["v_east_mps"][-1], rows["v_north_mps"][-1])
        fixes.append((end_s, places[-1] + velocity * (end_s - times_s[-1])))
    at_rest = np.hypot(rows["v_east_mps"], rows["v_north_mps"]) < UNDER_WAY_MPS
    yaws_rad = rows["yaw_rad"][at_rest & np.isfinite(rows["yaw_rad"])].tolist()
    return Target.model_validate(
        {
            "id": passage.mmsi if passage.mmsi and passage.mmsi in _SHIP_MMSIS else passage.id,
            "name": passage.label,
            "length_m": round(float(rows["length_m"][-1]), 1),
            "heading_deg": round(compass_from_yaw(yaws_rad[0]), 1) if yaws_rad else None,
            "status": Status(rows["status"][-1]).name,
            "track": [(round(time_s, 3), round(place.real, 2), round(place.imag, 2)) for time_s, place in fixes],
        }
    )
