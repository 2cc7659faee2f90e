"""Every node's parameters, with their units, ranges and defaults. Launchers read this too, so it imports no ROS."""

from typing import Literal

from pydantic import Field

from rlca.documents import Document


class Parameters(Document):
    """What every node takes. A graph sets both."""

    run_id: str = Field("alone", pattern=r"^\w+$", description="messages of any other run are ignored")
    peers: str = Field("", description="the nodes, with commas between, that must hear each other before tick 0")


class VesselParameters(Parameters):
    vessel: str = Field("lanxin", description="a built-in vessel or a vessel file")


class SimulatorParameters(VesselParameters):
    scenario: str = Field("three_ships", description="a built-in scenario, or a YAML or DNV JSON file")
    out: str = Field("", description="the folder for own.csv and report.html; empty: a new one under runs/")
    speedup: float = Field(0.0, ge=0, le=10_000, description="simulated seconds a second; 0: as fast as it goes")
    sensors: Literal["ideal", "realistic"] = Field("ideal", description="whether the instruments have noise and gaps")
    seed: int = Field(0, ge=0, le=2**32 - 1, description="of the sensors' noise")


class FusionParameters(Parameters):
    pass


class RiskParameters(Parameters):
    safe_distance_m: float = Field(30.0, ge=1, le=5000, description="the least passing distance, from a small craft")


class DecisionParameters(VesselParameters):
    policy: str = Field("default", description="default, paper, vo, hold or an ONNX file")
    guard: bool = Field(True, description="whether the guard may overrule the policy")


class RudderParameters(VesselParameters):
    pass
