"""Says in plain words why a decision was taken, and which target and rule it serves."""

import math

from rlca.colregs.roles import RULES, bars_port_turn, stands_on
from rlca.decision.actions import FOLLOW
from rlca.state import Record, Records, Role, Steering

_DUTIES = {
    Role.NONE: "keep clear",
    Role.HEAD_ON: "give way",
    Role.CROSSING_GIVE_WAY: "give way",
    Role.OVERTAKING: "give way",
    Role.CROSSING_STAND_ON: "act as the stand-on vessel",
    Role.OVERTAKEN: "act as the stand-on vessel",
    Role.PRIVILEGED: "give way",
    Role.DOUBTFUL: "keep clear",
    Role.STATIONARY: "keep clear",
}


def explain(state: Record, encounters: Records) -> tuple[str, int, str]:
    """The reason, the target's id (0: none) and the rule's number (empty: none)."""
    guidance, outcomes, rollout, order = state["guidance"], state["outcomes"], state["rollout"], state["order"]
    guarded, has_guard = state["guarded"], state["has_guard"]
    if guidance["arrived"]:
        return "arrived: stop", 0, ""
    manoeuvre = _manoeuvre(guidance, order)
    was_barred = guarded and rollout["was_barred"] and rollout["clearance"] >= 1.0
    if has_guard and not was_barred and (guarded or rollout["clearance"] < 1.0):
        row = rollout["threat_row"]
        target_id = int(encounters[row]["id"]) if row >= 0 else 0
        cause = "passes too close" if target_id else "does not keep to the area"
        remedy = "the best safe action" if rollout["clearance"] >= 1.0 else "nothing is safe, so the most clearance"
        return f"guard: the proposal {cause}; {remedy}: {manoeuvre}", target_id, "8" if target_id else ""

    rows, roles = [row for row in outcomes["row"].tolist() if row >= 0], encounters["role"]
    if was_barred:
        row = next((row for row in range(len(roles)) if bars_port_turn(roles[row])), None)
        target_id, rule = (0, "7") if row is None else (int(encounters[row]["id"]), RULES[Role(roles[row])])
        return f"guard: the proposal turns to port against Rule {rule}; instead: {manoeuvre}", target_id, rule
    if not rows or (outcomes["forced"] == FOLLOW and not roles.any()):
        return manoeuvre, 0, ""
    row = next((row for row in rows if roles[row]), rows[0])
    role = Role(roles[row])
    is_steady = guidance["following"] and guidance["speed_share"] == 1.0
    duty = ("stand on" if stands_on(role.value) else "watch") if is_steady else _DUTIES[role]
    return f"{duty}, {manoeuvre}, Rule {RULES[role]}", int(encounters[row]["id"]), RULES[role]


def _manoeuvre(guidance: Record, order: Record) -> str:
    yaw_rad, rudder_rad, _, steering = order.item()
    if steering == Steering.RUDDER:
        return f"rudder {_to_side(rudder_rad)}"
    course = "follow the route"
    if not guidance["following"]:
        course = _to_side(math.remainder(guidance["route_yaw_rad"] - yaw_rad, math.tau))
    share = guidance["speed_share"]
    return course if share == 1.0 else f"{course} at {share:.0%} speed"


def _to_side(starboard_rad: float) -> str:
    return f"{abs(math.degrees(starboard_rad)):.0f}° to {'port' if starboard_rad < 0 else 'starboard'}"
