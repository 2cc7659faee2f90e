"""The simulator and the four stages, in lock-step."""

from rlca_bringup.graph import Graph, Member
from rlca_ros import parameters

GRAPH = Graph(
    name="sim",
    summary="Sail one scenario to its end.",
    members=(
        Member(
            "simulator", parameters.SimulatorParameters, ("scenario", "out", "speedup", "sensors", "seed", "vessel")
        ),
        Member("fusion", parameters.FusionParameters),
        Member("risk", parameters.RiskParameters, ("safe_distance_m",)),
        Member("decision", parameters.DecisionParameters, ("policy", "guard", "vessel")),
        Member("rudder", parameters.RudderParameters, ("vessel",)),
    ),
    lock_step=True,
    one_process=True,
)
