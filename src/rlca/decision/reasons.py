"""Says in plain words why a decision was taken, and which target and rule it serves."""

import math

from rlca.colregs.roles import NOT_TO_PORT, RULES
from rlca.navigation.legs import Activity
from rlca.state import Record, Records, Role, Steering

_GIVE_WAY = (Role.HEAD_ON, Role.CROSSING_GIVE_WAY, Role.OVERTAKING, Role.PRIVILEGED)
_STAND_ON = (Role.CROSSING_STAND_ON, Role.OVERTAKEN)
_FOLLOWING = {
    Activity.TRANSIT: "follow the route",
    Activity.LEAD_IN: "lead in to the line",
    Activity.LINE: "run the line",
    Activity.OFF_LINE: "follow the route",
    Activity.HOLDING: "hold station",
}


def explain(state: Record, encounters: Records) -> tuple[str, int, str]:
    """The reason, the target's id (0: none) and the rule's number (empty: none)."""
    intent, rollout = state["intent"], state["rollout"]
    if state["guidance"]["arrived"]:
        return "arrived: stop", 0, ""
    manoeuvre, target_id, clearance = _manoeuvre(state), int(intent["target_id"]), rollout["clearance"]
    roles = encounters["role"][encounters["id"] == target_id]
    role = Role(roles[0]) if len(roles) else Role.NONE
    if state["guarded"] and rollout["was_barred"] and clearance >= 1.0:
        rule = RULES[role] if role else "7"
        return f"guard: the proposal turns to port against Rule {rule}; instead: {manoeuvre}", target_id, rule
    if state["has_guard"] and (state["guarded"] or clearance < 1.0):
        row = rollout["threat_row"]
        target_id = int(encounters[row]["id"]) if row >= 0 else 0
        cause = "passes too close" if target_id else "does not keep to the area"
        remedy = "the best safe action" if clearance >= 1.0 else "nothing is safe, so the most clearance"
        return f"guard: the proposal {cause}; {remedy}: {manoeuvre}", target_id, "8" if target_id else ""
    is_steady = intent["following"] and intent["speed_share"] == 1.0
    if not len(roles) or (is_steady and not role):
        return manoeuvre, 0, ""
    if not intent["following"] and intent["side"] > 0.0 < intent["turn_rad"] and role in NOT_TO_PORT:
        return f"keep clear, {manoeuvre}, Rule 2(b)", target_id, "2(b)"  # Her own rule would forbid this turn.
    if role in _STAND_ON:
        duty = "stand on" if is_steady else "act as the stand-on vessel"
    else:
        duty = "watch" if is_steady else "give way" if role in _GIVE_WAY else "keep clear"
    return f"{duty}, {manoeuvre}, Rule {RULES[role]}", target_id, RULES[role]


def _manoeuvre(state: Record) -> str:
    """An alteration is told by the turn that it took, from the heading that the boat then had."""
    intent, (_, rudder_rad, speed_mps, steering) = state["intent"], state["order"].item()
    if steering == Steering.RUDDER:
        return f"rudder {_to_side(rudder_rad)}"
    course, share = _following(state) if intent["following"] else _to_side(-intent["turn_rad"]), intent["speed_share"]
    if share == 1.0:
        return course
    made = speed_mps / state["guidance"]["cruise_mps"]
    return f"{course} at {made:.0%} speed{' to keep steerage way' * bool(made > share + 0.01)}" if share else "stop"


def _following(state: Record) -> str:
    activity, station = state["guidance"]["activity"], state["work"]["station"]
    is_aside = (station["aim_east_m"], station["aim_north_m"]) != (station["east_m"], station["north_m"])
    return "stand aside from the station" if activity == Activity.HOLDING and is_aside else _FOLLOWING[activity]


def _to_side(starboard_rad: float) -> str:
    return f"{abs(math.degrees(starboard_rad)):.0f}° to {'port' if starboard_rad < 0 else 'starboard'}"
