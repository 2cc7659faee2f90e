"""The operator's settings for keeping the rules, as arguments of a graph."""

from rlca.colregs.conduct import Conduct
from rlca_bringup.graph import Plan

CONDUCT_ARGUMENTS = tuple(Conduct.model_fields)


def share_conduct(plan: Plan, visibility: str = "good") -> None:
    """Give every node the risk node's conduct. Visibility is restricted if `visibility`, or any node's, is."""
    conduct = {name: plan.settings["risk"][name] for name in CONDUCT_ARGUMENTS}
    if "restricted" in (visibility, *(values.get("visibility") for values in plan.settings.values())):
        conduct["visibility"] = "restricted"
    for values in plan.settings.values():
        values.update({name: value for name, value in conduct.items() if name in values})
