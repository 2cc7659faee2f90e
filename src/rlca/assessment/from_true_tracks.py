"""The logbook of a voyage that was sailed in a batch, made afterwards from the true tracks. It has no decisions."""

import numpy as np

from rlca.assessment.logbook import Logbook
from rlca.colregs.conduct import Conduct
from rlca.evaluation.scoring import Sailed, true_fixes
from rlca.risk.assessor import Assessor
from rlca.sensing.picture import Identity
from rlca.simulation.plane import towards
from rlca.simulation.scenario import Scenario, Target
from rlca.simulation.waters import water_of
from rlca.state import OWN, TRACK, Floats, Records, Status


def logbook_of(scenario: Scenario, voyage: Sailed, safe_distance_m: float, own_length_m: float) -> Logbook:
    route = np.array([(each.east_m, each.north_m) for each in scenario.route])
    book = Logbook(scenario.name, route, area=water_of(scenario), own_length_m=own_length_m)
    book.identities = {target.id: Identity(name=target.name) for target in scenario.targets}
    owns = _own_states(scenario, voyage.track)
    tracks = np.zeros((len(owns), len(scenario.targets)), TRACK)
    for column, target in enumerate(scenario.targets):
        _follow(target, true_fixes(target, voyage, owns["time_s"][-1]), owns["time_s"], tracks[:, column])
    assessor = Assessor(safe_distance_m, own_length_m, Conduct(visibility=scenario.visibility), bool(scenario.chart))
    for own, row in zip(owns, tracks, strict=True):
        present = row[np.isfinite(row["east_m"])]
        book.add(own, present, assessor.assess(own, present))
    return book


def _own_states(scenario: Scenario, track: Floats) -> Records:
    owns = np.zeros(len(track), OWN)
    owns["time_s"], owns["east_m"], owns["north_m"], heading_deg, speed_mps, rudder_deg = track.T
    owns["yaw_rad"], owns["rudder_rad"] = np.radians((270 - heading_deg) % 360 - 180), np.radians(rudder_deg)
    drift = towards(scenario.current.towards_deg, scenario.current.speed_mps) if scenario.current else 0j
    velocity = speed_mps * np.exp(1j * owns["yaw_rad"]) + drift
    owns["v_east_mps"], owns["v_north_mps"] = velocity.real, velocity.imag
    owns["drift_east_mps"], owns["drift_north_mps"] = drift.real, drift.imag
    return owns


def _follow(target: Target, fixes: Floats, times_s: Floats, tracks: Records) -> None:
    """Fill in her TRACK at each time. Her position is NaN while she is absent."""
    tracks["id"], tracks["length_m"], tracks["status"] = target.id, target.length_m, Status[target.status.upper()]
    for axis, name in enumerate(("east", "north"), 1):
        tracks[f"{name}_m"] = np.interp(times_s, fixes[:, 0], fixes[:, axis], np.nan, np.nan)
        if len(fixes) > 1:
            legs = np.searchsorted(fixes[1:-1, 0], times_s, side="right")
            tracks[f"v_{name}_mps"] = (np.diff(fixes[:, axis]) / np.diff(fixes[:, 0]))[legs]
