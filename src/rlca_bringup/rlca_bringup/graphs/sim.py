"""The simulator and the four stages, in lock-step."""

from pathlib import Path

from pydantic import Field

from rlca.outputs import output_folder
from rlca.simulation.scenario_missions import with_mission
from rlca.simulation.scenarios import load_scenario
from rlca.simulation.waters import as_argument, with_chart
from rlca.vessel.description import load_vessel
from rlca_bringup.conduct import CONDUCT_ARGUMENTS, share_conduct
from rlca_bringup.graph import Graph, Member, Plan
from rlca_bringup.observers import RECORD, ConsoleArguments, console, recorder
from rlca_ros import parameters


class SimArguments(ConsoleArguments):
    record: bool = Field(False, description=RECORD)


def prepare(plan: Plan) -> None:
    """Refuse bad files once, before any node starts, and have the nodes agree whichever a parameter file named."""
    simulator, settings = plan.settings["simulator"], plan.settings
    scenario = with_chart(load_scenario(simulator["scenario"]), load_vessel(simulator["vessel"]))
    scenario = with_mission(scenario, simulator["route"], simulator["survey"], simulator["hold_s"])
    share_conduct(plan, scenario.visibility)
    simulator |= {name: settings["decision"][name] for name in ("policy", "guard", "throttle")}
    simulator["safe_distance_m"] = settings["risk"]["safe_distance_m"]
    simulator["out"] = str(output_folder(simulator["out"], simulator["scenario"]))
    # A parameter file shared with the boat must not put real instruments or its route in the scenario's place.
    settings["fusion"] |= {"sensors": simulator["sensors"], "nmea": "", "live": False}
    water = {
        key: as_argument(getattr(scenario, key), Path(simulator["out"], f"{key}.geojson")) for key in ("area", "chart")
    }
    settings["decision"] |= {"route": "", **water}
    settings["risk"]["confined"] = bool(scenario.chart)
    if "recorder" in settings:
        settings["recorder"]["out"] = simulator["out"]


GRAPH = Graph(
    name="sim",
    summary="Sail one scenario to its end.",
    members=(
        Member(
            "simulator",
            parameters.SimulatorParameters,
            ("scenario", "route", "survey", "hold_s", "out", "speedup", "sensors", "seed", "vessel"),
        ),
        Member("fusion", parameters.FusionParameters, ("vessel",)),
        Member("risk", parameters.RiskParameters, ("safe_distance_m", *CONDUCT_ARGUMENTS, "vessel")),
        Member("decision", parameters.DecisionParameters, ("policy", "guard", "throttle", "vessel")),
        Member("rudder", parameters.RudderParameters, ("vessel",)),
        Member("markers", parameters.Parameters),
        recorder(),
        console(),
    ),
    arguments=SimArguments,
    lock_step=True,
    one_process=True,
    prepare=prepare,
)
