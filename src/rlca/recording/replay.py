"""A recorded run through today's fusion, risk and decision stages, open loop and without ROS."""

from collections.abc import Iterator
from typing import Any

from rlca import defaults
from rlca.decision.navigator import Navigator
from rlca.decision.policy import load_policy
from rlca.history.shadow import Step
from rlca.recording.recorded_run import RecordedRun, Tick
from rlca.recording.setup import Setup
from rlca.risk.assessor import Assessor
from rlca.sensing.frame import LocalFrame
from rlca.sensing.fusion import Fusion
from rlca.simulation.loop import Outfit
from rlca.vessel.description import load_vessel


def usual_outfit(changes: dict[str, Any], policy: str = defaults.POLICY, vessel: str = defaults.VESSEL) -> Outfit:
    """An Outfit with `changes`. What they replace is not loaded, so a model of an outdated format does no harm."""
    parts: dict[str, Any] = {
        "policy": changes.get("policy") or load_policy(policy),
        "vessel": changes.get("vessel") or load_vessel(vessel),
    }
    return Outfit(**changes | parts)


def outfit_of(run: RecordedRun, setup: Setup | None, changes: dict[str, Any]) -> Outfit:
    """What the boat was sailed with under one of the decision node's setups, but for `changes`."""
    changes = {"safe_distance_m": run.safe_distance_m} | changes
    if setup is None:
        return usual_outfit(changes)
    switches = {name: setup.settings[name] for name in ("guard", "throttle")}
    return usual_outfit(switches | changes, setup.policy, setup.vessel)


def replay(run: RecordedRun, changes: dict[str, Any], own_mmsi: int = 0) -> Iterator[tuple[Tick, Step]]:
    """Each recorded tick with today's answer to it, given `changes` to the recorded Outfit.

    Every stage starts afresh where its node did, so the same code and model give the same decisions.
    """
    settings = run.fusion_settings()
    settings = settings.model_copy(update={"own_mmsi": own_mmsi or settings.own_mmsi})
    length_m = changes["vessel"].length_m if "vessel" in changes else run.own_length_m
    fusion, assessor = Fusion(settings), Assessor(changes.get("safe_distance_m", run.safe_distance_m), length_m)
    navigator: Navigator | None = None
    unlaid: Setup | None = None
    for tick in run.ticks():
        journal = tick.journal
        if journal.tick == 0:
            fusion, navigator = Fusion(settings), None
        if journal.tick == 0 or "risk" in tick.setups:
            assessor.reset()
        unlaid = tick.setups.get("decision", unlaid)
        for line, time_s, link in zip(journal.lines, journal.times_s.tolist(), journal.links, strict=True):
            fusion.consume(line, time_s, link)
        picture = fusion.picture(journal.time_s)
        encounters = decision = None
        if picture.own is not None and picture.frame is not None:
            encounters = assessor.assess(picture.own, picture.tracks)
            if unlaid:
                navigator, unlaid = _navigator(unlaid, picture.frame, outfit_of(run, unlaid, changes)), None
            if navigator:
                decision = navigator.decide(picture.own, picture.tracks, encounters)
        yield tick, Step(picture, encounters, decision)


def _navigator(setup: Setup, frame: LocalFrame, outfit: Outfit) -> Navigator:
    route, area = setup.plan(frame)
    switches = {"guard": outfit.guard, "throttle": outfit.throttle}
    return Navigator(outfit.policy, outfit.vessel, route, setup.settings["cruise_mps"], area=area, **switches)
