"""A bag's inputs through today's fusion, risk and decision nodes. No node here can open a steering link."""

from pathlib import Path

from pydantic import Field

from rlca.errors import InputError
from rlca_bringup.graph import Graph, Member, Plan
from rlca_bringup.observers import ConsoleArguments, console
from rlca_ros import parameters

_FUSION_KEPT = ("sensors", "own_mmsi", "variation_deg")


class ReplayArguments(ConsoleArguments):
    policy: str = Field("", description="default, paper, vo, hold, an ONNX file or FILE.py:Class; empty: as recorded")


def prepare(plan: Plan) -> None:
    """Set each node up as it was when the bag was recorded."""
    from rlca.recording.recorded_run import RecordedRun

    if plan.arguments.run_id:
        raise InputError("run_id: a replay always takes a new one, so that no boat accepts its decisions")
    run = RecordedRun(Path(plan.settings["player"]["bag"]).expanduser())
    plan.held.append(run.setups)  # Their files last as long as they do.
    recorded, fusion = run.setups["fusion"][0], plan.settings["fusion"]
    fusion |= {name: value for name, value in recorded.settings.items() if name in _FUSION_KEPT}
    fusion |= {"nmea": "", "live": False}  # Whatever a parameter file says, the bag is the only input.
    fusion["vessel"] = str(recorded.file("vessel") or fusion["vessel"])
    plan.settings["risk"]["safe_distance_m"] = run.safe_distance_m
    plan.settings["risk"] |= run.conduct.model_dump()
    plan.settings["risk"]["confined"] = bool(run.setups["risk"][0].settings.get("confined"))
    plan.settings["decision"]["visibility"] = run.conduct.visibility
    if not plan.arguments.policy and (notice := run.planner_notice()):
        raise InputError(f"{run.path}: {notice}")
    for setup in run.setups.get("decision", [])[:1]:
        plan.settings["risk"]["vessel"] = setup.vessel
        plan.settings["decision"] |= {
            "policy": plan.arguments.policy or setup.policy,
            "vessel": setup.vessel,
            "area": str(setup.file("area") or ""),
            "chart": str(setup.file("chart") or ""),
            "route": "",
            "guard": setup.settings["guard"],
            "throttle": setup.settings["throttle"],
        }


GRAPH = Graph(
    name="replay",
    summary="Run a bag's inputs through today's nodes, and report where the decisions differ.",
    members=(
        Member("player", parameters.PlayerParameters, ("bag", "out", "speedup")),
        Member("fusion", parameters.FusionParameters),
        Member("risk", parameters.RiskParameters),
        Member("decision", parameters.DecisionParameters),
        Member("markers", parameters.Parameters),
        console(),
    ),
    arguments=ReplayArguments,
    lock_step=True,
    one_process=True,
    prepare=prepare,
)
