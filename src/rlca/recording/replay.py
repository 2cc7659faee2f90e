"""A recorded run through today's fusion, risk and decision stages, open loop and without ROS."""

from collections.abc import Iterator
from typing import Any

from rlca import defaults
from rlca.colregs.conduct import Conduct
from rlca.decision.policies.policy import load_policy
from rlca.decision.settings import StackSettings
from rlca.pipeline import Cycle, Pipeline
from rlca.recording.recorded_run import RecordedRun, Tick
from rlca.recording.setup import Setup
from rlca.vessel.description import load_vessel


def usual_settings(
    changes: dict[str, Any], policy: str = defaults.POLICY, vessel: str = defaults.VESSEL
) -> StackSettings:
    """Settings with `changes`, which may be to parts of the conduct too.

    What they replace is not loaded, so a model of an outdated format does no harm.
    """
    parts: dict[str, Any] = {
        "policy": changes.get("policy") or load_policy(policy),
        "vessel": changes.get("vessel") or load_vessel(vessel),
        "conduct": changes.get("conduct", Conduct()).changed(changes),
    }
    return StackSettings(**{name: value for name, value in changes.items() if name not in Conduct.model_fields} | parts)


def settings_of(run: RecordedRun, setup: Setup | None, changes: dict[str, Any]) -> StackSettings:
    """What the boat was sailed with under one of the decision node's setups, but for `changes`."""
    changes = {"safe_distance_m": run.safe_distance_m, "conduct": run.conduct} | changes
    if setup is None:
        return usual_settings(changes)
    switches = {name: setup.settings[name] for name in ("guard", "throttle")}
    return usual_settings(switches | changes, setup.policy, setup.vessel)


def replay(run: RecordedRun, changes: dict[str, Any], own_mmsi: int = 0) -> Iterator[tuple[Tick, Cycle]]:
    """Each recorded tick with today's answer to it, given `changes` to the recorded settings.

    Every stage starts afresh where its node did, so the same code and model give the same decisions.
    """
    sensing = run.fusion_settings()
    sensing = sensing.model_copy(update={"own_mmsi": own_mmsi or sensing.own_mmsi})
    settings = settings_of(run, run.setups.get("decision", [None])[0], changes)
    is_confined = bool(run.setups["risk"][0].settings.get("confined"))
    pipeline = Pipeline(settings, sensing=sensing, is_confined=is_confined)
    for tick in run.ticks():
        journal = tick.journal
        if journal.tick == 0:
            pipeline = Pipeline(settings, sensing=sensing, is_confined=is_confined)
        if "risk" in tick.setups:
            pipeline.assessor.reset()
        if setup := tick.setups.get("decision"):
            pipeline.decider.change(settings_of(run, setup, changes), setup.mission())
        for line, time_s, link in zip(journal.lines, journal.times_s.tolist(), journal.links, strict=True):
            pipeline.fusion.consume(line, time_s, link)
        yield tick, pipeline.cycle(journal.time_s)
