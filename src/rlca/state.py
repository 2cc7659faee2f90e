"""The records that pass between the stages: fusion → risk → decision → rudder.

They are NumPy structured types, so that kernels, Python and messages share one set of field names. Positions are
metres in the local ENU frame, velocities are over ground, yaw is anticlockwise from east, and starboard rudder is
positive.
"""

from enum import IntEnum
from typing import Any, TypeAlias

import numpy as np
import numpy.typing as npt

Record: TypeAlias = Any
"""One element of a structured array. It is a view: kernels write through it."""
Records: TypeAlias = npt.NDArray[Any]
Floats: TypeAlias = npt.NDArray[np.floating[Any]]


def layout(floats: str, **others: Any) -> np.dtype[Any]:
    """A structured type of the float64 fields named in `floats`, then `others`."""
    return np.dtype([*((name, "f8") for name in floats.split()), *others.items()], align=True)


def blank(dtype: np.dtype[Any], **values: Any) -> Record:
    """One record, zero but for `values`."""
    record = np.zeros(1, dtype)[0]
    for name, value in values.items():
        record[name] = value
    return record


class Status(IntEnum):
    """What a vessel says she is doing. All but POWER have the right of way over us (Rule 18)."""

    POWER = 0
    SAILING = 1
    FISHING = 2
    RESTRICTED = 3  # Not under command, restricted in her ability to manoeuvre, or constrained by her draught.
    TOWING = 4  # The water astern of her is closed.
    PERSON = 5  # A distress beacon: a person or a raft may be in the water.
    MARK = 6  # A buoy or a beacon.


class Role(IntEnum):
    """Our part in an encounter."""

    NONE = 0
    HEAD_ON = 1  # Rule 14
    CROSSING_GIVE_WAY = 2  # Rule 15
    OVERTAKING = 3  # Rule 13
    CROSSING_STAND_ON = 4  # Rule 17
    OVERTAKEN = 5  # Rules 13 and 17
    PRIVILEGED = 6  # Rule 18: we keep out of her way from any side.
    DOUBTFUL = 7  # Between sectors: keep clear.
    STATIONARY = 8
    UNSEEN_AHEAD = 9  # Rule 19(d)(i): in restricted visibility, forward of the beam.
    UNSEEN_ABAFT = 10  # Rule 19(d)(ii): abeam, or abaft it.


class Steering(IntEnum):
    """Which field of an order the rudder stage obeys."""

    HEADING = 0
    RUDDER = 1


OWN = layout(
    "time_s east_m north_m yaw_rad yaw_rate_radps rudder_rad v_east_mps v_north_mps drift_east_mps drift_north_mps"
    " fix_age_s"
)
"""Our own boat. The drift is the part of its velocity that current and leeway give it. The position has been
dead-reckoned for `fix_age_s`."""

TRACK = layout(
    "east_m north_m v_east_mps v_north_mps length_m position_sigma_m velocity_sigma_mps yaw_rad",
    id="i8",
    status="i8",
    has_heading="?",
    tentative="?",
    lost="?",
    ghost="?",
)
"""A target, predicted to the present. `id` is positive and stays with it; sigmas are one standard deviation.
`yaw_rad` is her heading, if she `has_heading`. A `tentative` track may yet prove to be a false echo."""

ENCOUNTER = layout(
    "range_m bearing_rad dcpa_m tcpa_s dcpa_sigma_m safe_distance_m risk urgency"
    " bow_east_m bow_north_m long_east_m long_north_m"
    " opening_s opening_bearing_rad opening_yaw_rad opening_v_east_mps opening_v_north_mps act_by_s shown_s"
    " seen_s steady_s steady_v_east_mps steady_v_north_mps steady_sigma_mps"
    " turn_radps last_turn_rad earlier_turn_rad turned_s turns",
    id="i8",
    role="i8",
    provoked="?",
    heeded="?",
)
"""What the risk stage knows of one target. `Encounter.msg` describes each field."""

ORDER = layout("yaw_rad rudder_rad speed_mps", steering="i8")
"""What the decision stage asks for: a heading or a rudder angle, and a speed through the water."""
