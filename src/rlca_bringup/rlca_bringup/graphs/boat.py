"""Fusion, risk, decision and the helm on real links, each in a process of its own that is started again if it dies."""

import os
import socket
from pathlib import Path
from typing import Any

import platformdirs
from pydantic import Field

from rlca.errors import InputError
from rlca.helm.gear.opening import check_simulated, check_steering
from rlca.helm.settings import BOAT_SAFE_DISTANCE_M, ROS
from rlca.navigation.chart_file import load_chart
from rlca.outputs import output_folder
from rlca.sensing.nmea.links import parse_url, split_urls
from rlca.vessel.description import load_vessel
from rlca_bringup.conduct import CONDUCT_ARGUMENTS, share_conduct
from rlca_bringup.graph import Graph, Member, Plan
from rlca_bringup.observers import RECORD, ConsoleArguments, console, recorder
from rlca_ros import parameters
from rlca_ros.dds import is_fast_dds

_MISSED_S = 2.0
"""A node that comes back has lost its tracks or roles. It stays away until the helm has missed it, and said so."""


class BoatArguments(ConsoleArguments):
    record: bool = Field(True, description=RECORD)
    out: str = Field("", description="the folder for the recording; empty: a new one under runs/")
    state_folder: str = Field("", description="where nodes note what a restart must know; empty: out")
    ghosts: str = Field("", description="a scenario whose ships are laid over the live traffic on engaging")
    markers: bool = Field(False, description="whether to draw the picture for RViz, on the markers topic")
    use_sim_time: bool = Field(False, description="run on /clock, as under Gazebo; the steering link must be a topic")


def _prepare(plan: Plan) -> None:
    """Give every node the helm's vessel, speed and throttle, so that no two can disagree."""
    arguments, helm = plan.arguments, plan.settings["helm"]
    settings = parameters.HelmParameters(**{key: value for key, value in helm.items() if key != "use_sim_time"})
    nmea = plan.settings["fusion"]["nmea"]
    if settings.traffic_link not in ("", *split_urls(nmea)):
        raise InputError(f"traffic_link: {settings.traffic_link} is not among the nmea links")
    if chart := plan.settings["decision"]["chart"]:
        # Read now, so that a bad chart stops the launch, and so that the node finds it in the cache at every start.
        load_chart(chart, load_vessel(settings.vessel) if settings.vessel else None)
        plan.settings["risk"]["confined"] = True
    check_steering(settings.steering, nmea, load_vessel(settings.vessel) if settings.vessel else None)
    if arguments.use_sim_time:
        check_simulated(settings.steering)
    if settings.heartbeat not in ("", ROS) and parse_url(settings.heartbeat) in map(parse_url, split_urls(nmea)):
        raise InputError(f"{settings.heartbeat}: the heartbeat needs a link of its own")
    if arguments.dds == "loopback" and not is_fast_dds():
        middleware = os.environ["RMW_IMPLEMENTATION"]
        raise InputError(f"RMW_IMPLEMENTATION={middleware}: confine it to this machine yourself, and say dds:=system")
    plan.held.append(_claim(arguments.namespace))
    out = output_folder(arguments.out, "boat").absolute()
    shared: dict[str, Any] = {"out": str(out), "state_folder": arguments.state_folder or str(out), "nmea": nmea}
    shared |= {"speed_mps": settings.speed_mps, "ghosts": arguments.ghosts, "use_sim_time": arguments.use_sim_time}
    shared |= {name: plan.settings["decision"][name] for name in ("area", "chart")}
    if settings.vessel:
        shared["vessel"] = settings.vessel
    for values in plan.settings.values():
        values.update({key: value for key, value in shared.items() if key in values})
    plan.settings["decision"]["throttle"] = settings.throttle_link
    # Each launch has a folder of its own, and the place in the mission must outlive it.
    kept = Path(arguments.state_folder or platformdirs.user_state_path("rlca") / arguments.namespace.strip("/"))
    plan.settings["decision"]["bookmark_file"] = plan.settings["decision"]["bookmark_file"] or str(
        kept / "bookmark.json"
    )
    share_conduct(plan)
    # A folder that cannot be written would let a crashed helm come back in standby.
    Path(shared["state_folder"]).mkdir(parents=True, exist_ok=True)
    if not os.access(shared["state_folder"], os.W_OK):
        raise InputError(f"{shared['state_folder']}: cannot be written")


def _claim(namespace: str) -> socket.socket:
    """Two helms in one namespace would both answer `engage`. The kernel frees this name when the launcher dies."""
    place = f"/{namespace.strip('/')} on ROS domain {os.environ.get('ROS_DOMAIN_ID') or 0}"
    claim = socket.socket(socket.AF_UNIX)
    try:
        claim.bind(f"\0rlca {place}"[:100])
    except OSError as error:
        raise InputError(
            f"a boat is already running in {place}: stop it, or give this one another namespace"
        ) from error
    return claim


GRAPH = Graph(
    name="boat",
    summary="Run on a boat's links until stopped. The helm starts in standby: see rlca helm --help.",
    members=(
        Member(
            "helm",
            parameters.HelmParameters,
            (
                "steering",
                "throttle",
                "vessel",
                "speed_mps",
                "engage",
                "heartbeat",
                "traffic_link",
                "on_lost_traffic",
                "on_lost_heartbeat",
            ),
            respawn=True,
        ),
        Member(
            "fusion",
            parameters.FusionParameters,
            ("nmea", "own_mmsi", "variation_deg", "fix_topic", "velocity_topic", "imu_topic", "imu_magnetic", "tf"),
            {"sensors": "realistic", "live": True, "fix_topic": ""},
            respawn=True,
            respawn_delay_s=_MISSED_S,
        ),
        Member(
            "risk",
            parameters.RiskParameters,
            ("safe_distance_m", *CONDUCT_ARGUMENTS),
            {"safe_distance_m": BOAT_SAFE_DISTANCE_M},
            respawn=True,
            respawn_delay_s=_MISSED_S,
        ),
        # A played bag could hold a mission, so routes come only from files.
        Member(
            "decision",
            parameters.DecisionParameters,
            ("route", "survey", "at_end", "area", "chart", "policy"),
            {"missions": False, "has_helm": True},
            respawn=True,
            respawn_delay_s=_MISSED_S,
        ),
        Member("ghosts", parameters.GhostsParameters, when="ghosts", respawn=True),
        Member("markers", parameters.Parameters, when="markers", respawn=True),
        recorder(respawn=True),
        console(respawn=True),
    ),
    arguments=BoatArguments,
    prepare=_prepare,
)
