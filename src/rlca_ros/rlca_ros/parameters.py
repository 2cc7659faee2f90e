"""Every node's parameters, with their units, ranges and defaults. Launchers read this too, so it imports no ROS."""

from typing import Literal

from pydantic import Field

from rlca import defaults
from rlca.colregs.conduct import Conduct, Visibility
from rlca.documents import Document
from rlca.helm.settings import HelmSettings

_SURVEY = "whether every leg of 100 m or more is a line, to be run from end to end"


class Parameters(Document):
    """What every node takes. A graph sets both."""

    run_id: str = Field("alone", pattern=r"^\w+$", description="messages of any other run are ignored")
    peers: str = Field("", description="the nodes, with commas between, that must hear each other before tick 0")


class VesselParameters(Parameters):
    vessel: str = Field(defaults.VESSEL, description="a built-in vessel or a vessel file")


class Remembering(Parameters):
    state_folder: str = Field("", description="where the node notes what it must know after a crash")


class SensorParameters(VesselParameters):
    sensors: defaults.Sensors = Field("ideal", description="ideal, realistic (noise and gaps) or rough (biases too)")


class PolicyParameters(VesselParameters):
    policy: str = Field(defaults.POLICY, description="default, paper, vo, hold, an ONNX file or FILE.py:Class")
    guard: bool = Field(True, description="whether the guard may overrule the policy")
    throttle: bool = Field(True, description="whether the policy may order speeds")


class FusionParameters(SensorParameters):
    nmea: str = Field("", description="udp://, tcp://, serial:// or file:// links, with commas between")
    live: bool = Field(False, description="keep time by the node's clock even with no links, as for ROS drivers")
    own_mmsi: int = Field(0, ge=0, le=999_999_999, description="never a target; 0: take it from VDO")
    variation_deg: float | Literal[""] = Field("", description="east positive; overrules the instruments")
    fix_topic: str = Field("/fix", description="NavSatFix, used when live and no link gives a fix; empty: none")
    velocity_topic: str = Field("", description="TwistStamped over ground, with x east and y north")
    imu_topic: str = Field("", description="Imu with an ENU orientation, and its x axis to the bow")
    imu_magnetic: bool = Field(False, description="whether the IMU's north is magnetic")
    tf: bool = Field(True, description="whether to publish map → odom → base_link on /tf")


class RiskParameters(VesselParameters, Conduct):
    safe_distance_m: float = Field(
        defaults.SAFE_DISTANCE_M, ge=1, le=5000, description="the safe distance from a small craft; ships get more"
    )
    confined: bool = Field(False, description="whether distances are kept from ships' hulls; a chart turns it on")


class DecisionParameters(PolicyParameters, Visibility, Remembering):
    route: str = Field("", description="a route or mission file: GPX, GeoJSON, KML, RTZ, .plan, .waypoints or YAML")
    survey: bool = Field(False, description=_SURVEY)
    at_end: Literal["hold", "stop"] = Field("hold", description="hold station at the route's end, or stop and drift")
    has_helm: bool = Field(False, description="whether to wait for a helm's word before a mission counts as begun")
    bookmark_file: str = Field("", description="where the place in the mission is kept, for rlca helm resume")
    missions: bool = Field(True, description="whether a route may also come on the mission topic")
    area: str = Field("", description="a GeoJSON file with the operating area and any keep-out polygons")
    chart: str = Field("", description="an S-57 cell, a folder or zip of cells, or GeoJSON; it can serve as the area")
    speed_mps: float = Field(defaults.TRIAL_SPEED_MPS, ge=0.5, le=50, description="the cruise speed along a route file")
    autostart: bool = Field(True, description="whether to configure and activate without a lifecycle manager")


class HelmParameters(HelmSettings, Remembering):
    nmea: str = Field("", description="fusion's links; the helm leaves the reading of those to fusion")
    engage: bool = Field(False, description="for the bench: engage once, when first ready")


class GhostsParameters(VesselParameters):
    ghosts: str = Field(defaults.SCENARIO, description="the scenario whose ships are laid over the live traffic")
    speed_mps: float = Field(
        defaults.TRIAL_SPEED_MPS, ge=0.5, le=50, description="the boat's; the ships' speeds are scaled to it"
    )


class RudderParameters(VesselParameters):
    pass


class SimulatorParameters(SensorParameters, PolicyParameters, RiskParameters):
    """The policy and the risk settings are for the report, and for targets that have a route of their own."""

    scenario: str = Field(defaults.SCENARIO, description="a built-in scenario, or a YAML or DNV JSON file")
    route: str = Field("", description="a route or mission file, in place of the scenario's route")
    survey: bool = Field(False, description=_SURVEY)
    hold_s: float = Field(0.0, ge=0, le=48 * 3600, description="go on after arrival, holding station for this long")
    out: str = Field("", description="the folder for own.csv and report.html; empty: a new one under runs/")
    speedup: float = Field(0.0, ge=0, le=10_000, description="simulated seconds a second; 0: as fast as it goes")
    seed: int = Field(0, ge=0, le=2**32 - 1, description="of the sensors' noise")


class RecorderParameters(Parameters):
    out: str = Field("", description="the folder that gets bag/; empty: a new one under runs/")
    split_mb: int = Field(64, ge=1, le=100_000, description="the size at which a bag goes on in a new file")
    reserve_mb: int = Field(100, ge=0, le=10**9, description="recording pauses while the disk has less than this free")


class ConsoleParameters(Parameters):
    console_port: int = Field(8642, ge=0, le=65535, description="of the console, on 127.0.0.1; 0 or taken: a free one")
    area: str = Field("", description="to draw until a route is followed; the boat graph gives the decision node's")
    chart: str = Field("", description="to draw until a route is followed, like the area")
    vessel: str = Field(defaults.VESSEL, description="whose safety depth the chart is drawn for")


class PlayerParameters(Parameters):
    bag: str = Field(description="a bag's folder, or one MCAP or sqlite3 file")
    out: str = Field("", description="the folder for report.html; empty: a new one under runs/")
    speedup: float = Field(0.0, ge=0, le=10_000, description="recorded seconds a second; 0: as fast as it goes")


class TrainerParameters(Parameters):
    """Giving any parameter that is also a field of the Train goal trains that one goal, and then ends the node."""

    world: Literal["batched", "node"] = Field("batched", description="batched, or node: step the world node over ROS")
    device: str = Field("cpu", description="cpu or cuda")
    recipe: str = Field("", description="a built-in recipe or a file; empty: default")
    out: str = Field("", description="the folder for policy.onnx; empty: a new one under runs/")
    vessel: str = Field("", description="train for this hull, not the recipe's")
    minutes: float = Field(0.0, ge=0, le=1e6, description="train for this long; 0: the recipe's budget")
    steps: int = Field(0, ge=0, le=2**53, description="train for this many steps; 0: the recipe's budget")
    seed: int = Field(0, ge=0, le=2**32 - 1, description="of the episodes and the network")
    changes: str = Field("", description="to the recipe, as KEY=VALUE with spaces between")
    resume: bool = Field(False, description="go on from the checkpoint in out")
    overwrite: bool = Field(False, description="replace the run in out")
