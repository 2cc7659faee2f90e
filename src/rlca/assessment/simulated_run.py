"""One simulated run from start to finish: its logbook, its verdict and the files that it leaves."""

import math
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from rlca.assessment.logbook import Logbook, moved_decision
from rlca.assessment.report import write_report
from rlca.assessment.verdicts import print_verdicts
from rlca.decision.answers import Decision
from rlca.decision.own_planner import PLANNER_FAILED
from rlca.decision.settings import StackSettings
from rlca.evaluation.mission_verdicts import coverage_in_words
from rlca.evaluation.scoring import score
from rlca.evaluation.track_file import write_track
from rlca.sensing.picture import Identity
from rlca.simulation.loop import Stack, sail_through_nmea
from rlca.simulation.scenario import Scenario
from rlca.simulation.simulator import Simulator
from rlca.simulation.waters import water_of
from rlca.state import Record, Records


class SimulatedRun:
    """Shared by `rlca sim` and the simulator node, which differ only in who answers the `simulator`."""

    def __init__(self, scenario: Scenario, settings: StackSettings, seed: int, out: Path) -> None:
        scenario = scenario.in_visibility(settings.conduct.visibility)
        settings = settings.in_visibility(scenario.visibility)
        self.simulator = Simulator(
            scenario, settings.vessel, sensors=settings.sensors, seed=seed, make_stack=partial(Stack, settings)
        )
        out.mkdir(parents=True, exist_ok=True)
        self._scenario, self._settings, self._out = self.simulator.scenario, settings, out
        self._decisions = self._interventions = 0
        self._failure = ""
        facts = {
            "Policy": settings.policy.name,
            "Guard": "on" if settings.guard and settings.policy.avoids else "off",
            "Vessel": settings.vessel.name + ("" if settings.vessel.identified else " (assumed coefficients)"),
            "Sensors": settings.sensors,
        }
        route = np.array([(corner.east_m, corner.north_m) for corner in scenario.route])
        water = water_of(self._scenario)
        if water and water.chart:
            facts["Chart"] = ", ".join(water.chart.sources)
        self.book = Logbook(scenario.name, route, area=water, facts=facts, own_length_m=settings.vessel.length_m)

    def log(
        self,
        origin: tuple[float, float],
        own: Record,
        tracks: Records,
        encounters: Records,
        decision: Decision,
        identities: Mapping[int, Identity],
    ) -> None:
        """Enter one second, moved from fusion's frame about `origin` to the scenario's plane."""
        own, tracks = np.array(own)[()], tracks.copy()
        for records in own, tracks:
            moved = self.simulator.placement.from_frame(origin, records["east_m"], records["north_m"])
            records["east_m"], records["north_m"] = moved
        decision = moved_decision(decision, partial(self.simulator.placement.from_frame, origin))
        self.book.add(own, tracks, encounters, decision, identities)
        self._decisions += 1
        self._interventions += decision.guarded
        if self._settings.policy.planner and math.isnan(decision.order["rudder_rad"]) and not self._failure:
            self._failure = decision.reason
            self.book.note(float(own["time_s"]), self._failure, "fault")
            print(f"Stopped at {own['time_s']:.0f} s: {self._failure}")

    def sail(self) -> None:
        """Answer the simulator in this process, to the finish."""
        for picture, encounters, decision in sail_through_nmea(self.simulator, self._settings):
            assert picture.frame is not None and encounters is not None and decision is not None
            origin = picture.frame.lat, picture.frame.lon
            self.log(origin, picture.own, picture.tracks, encounters, decision, picture.identities)
        self.finish()

    def finish(self) -> None:
        """Write the track and the report, and print how it went."""
        voyage = self.simulator.voyage(self._decisions, self._interventions)
        write_track(voyage.track, self._out / "own.csv")
        sizes_m = self._settings.safe_distance_m, self._settings.vessel.length_m
        self.book.verdict = score(self._scenario, voyage, *sizes_m, throttle=self._settings.throttle)
        if self._failure:
            self.book.verdict = replace(self.book.verdict, faults=(PLANNER_FAILED, *self.book.verdict.faults))
        report = write_report(self.book, self._out / "report.html")
        print_verdicts(self.book)
        if self.book.verdict.lines:
            print(coverage_in_words(self.book.verdict.lines))
        print(f"Report: {report}", flush=True)
