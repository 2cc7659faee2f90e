"""The simulator node: a scenario's instruments and /clock out, the rudder and speed order in."""

import time
from collections.abc import Callable
from typing import Any

from rosgraph_msgs.msg import Clock

from rlca.assessment.simulated_run import SimulatedRun
from rlca.colregs.conduct import Conduct
from rlca.decision.policies.policy import load_policy
from rlca.decision.settings import StackSettings
from rlca.outputs import output_folder
from rlca.recording.decisions import to_decision
from rlca.simulation.scenario_missions import with_mission
from rlca.simulation.scenarios import load_scenario
from rlca.simulation.simulator import LINK
from rlca.state import ENCOUNTER, OWN, TRACK
from rlca.vessel.description import load_vessel
from rlca.vessel.hull import STEP_S
from rlca_interfaces.msg import Assessment, Decision, GearCommand, Mission, Sentences
from rlca_ros import topics
from rlca_ros.convert import to_identities, to_record, to_records
from rlca_ros.parameters import SimulatorParameters
from rlca_ros.stage import Stage, stamp

_CLOCK_PERIOD_S = 0.05
"""/clock ticks each simulated second, and in between only after this much wall time: it wakes every node."""
_PATIENCE_S = 300.0
"""For an answer, which may have to wait for kernels to compile."""
_LINGER_S = 0.2
"""For recorders and other listeners to take the last messages."""


class SimulatorNode(Stage[SimulatorParameters]):
    """It steps only when the graph has answered the last step, so the track is the same at any `speedup`."""

    def __init__(self, **options: Any) -> None:
        super().__init__("simulator", SimulatorParameters, **options)
        settings = self.settings
        self._scenario = with_mission(
            load_scenario(settings.scenario), settings.route, settings.survey, settings.hold_s
        )
        vessel, policy = load_vessel(settings.vessel), load_policy(settings.policy)
        conduct = Conduct().changed(dict(settings))
        stack_settings = StackSettings(
            vessel, policy, settings.guard, settings.throttle, settings.sensors, settings.safe_distance_m, conduct
        )
        self._run = SimulatedRun(
            self._scenario, stack_settings, settings.seed, output_folder(settings.out, settings.scenario)
        )
        self._simulator = self._run.simulator
        self._command: GearCommand | None = None
        self._assessment: Assessment | None = None
        self._decision: Decision | None = None
        self._logged_s = -1.0
        self._started_s = self._clock_sent_s = self._spoke_s = time.monotonic()

        self._instruments, self._clock_publisher = self.publisher(topics.INSTRUMENTS), self.publisher(topics.CLOCK)
        self._missions = self.publisher(topics.MISSION)
        self._answers = [
            self.listen(topics.SIMULATED_GEAR, self._keeper("_command")),
            self.listen(topics.ASSESSMENT, self._keeper("_assessment")),
            self.listen(topics.DECISION, self._keeper("_decision")),
        ]
        self._pacer = self.create_wall_timer(_LINGER_S, self._go_on)
        self._pacer.cancel()

    def start(self) -> None:
        self._starter = self.create_wall_timer(_CLOCK_PERIOD_S, self._set_out)

    def close(self) -> None:
        if self._logged_s > 0 and not self._simulator.finished:
            print(f"Stopped {self._simulator.time_s:.0f} s into the scenario. So far:")
            self._run.finish()

    def _set_out(self) -> None:
        """Nodes started by hand hold no roll call, so wait at least until every stage is there."""
        if not (
            self._instruments.get_subscription_count() and all(each.get_publisher_count() for each in self._answers)
        ):
            return
        self._starter.cancel()
        self.create_wall_timer(_PATIENCE_S / 10, self._check_for_stall)
        mission = self._simulator.mission
        assert mission.route_deg is not None
        lat_deg, lon_deg = mission.route_deg.T.tolist()
        message = Mission(lat_deg=lat_deg, lon_deg=lon_deg, speed_mps=mission.cruise_mps, legs=mission.legs_json)
        self.send(self._missions, message, 0.0)
        self.send_setup(0.0, 0, {}, scenario=self._scenario.model_dump(mode="json", exclude_defaults=True))
        self._speak()

    def _keeper(self, name: str) -> Callable[[Any], None]:
        """Answers come on three topics, in any order."""

        def keep(message: Any) -> None:
            setattr(self, name, message)
            self._log()
            self._await_answers()

        return keep

    def _log(self) -> None:
        assessment, decision = self._assessment, self._decision
        if assessment and decision and assessment.traffic.tick == decision.tick:
            traffic, self._assessment, self._logged_s = assessment.traffic, None, decision.time_s
            self._run.log(
                (traffic.origin.lat_deg, traffic.origin.lon_deg),
                to_record(OWN, traffic.own),
                to_records(TRACK, traffic.tracks),
                to_records(ENCOUNTER, assessment.encounters),
                to_decision(decision),
                to_identities(traffic.tracks),
            )

    def _await_answers(self) -> None:
        time_s, speedup = self._simulator.time_s, self.settings.speedup
        if self._command is None or self._logged_s < int(time_s):
            return
        if time_s == 0:
            self._started_s = time.monotonic()  # The first answer may have waited for kernels to load.
        if self._simulator.finished:
            self._run.finish()
            wait_s = _LINGER_S
        else:
            wait_s = self._started_s + (time_s + STEP_S) / speedup - time.monotonic() if speedup else 0.0
        if wait_s > 0:
            self._pacer.timer_period_ns = round(wait_s * 1e9) + 1
            self._pacer.reset()
        else:
            self._go_on()

    def _go_on(self) -> None:
        self._pacer.cancel()
        command, self._command = self._command, None
        if self._simulator.finished:
            self.finished = True
        elif command:
            self._simulator.has_arrived = bool(self._decision and self._decision.arrived)
            self._simulator.step(command.rudder_rad, command.speed_mps)
            self._speak()

    def _check_for_stall(self) -> None:
        if self._pacer.is_canceled() and time.monotonic() > self._spoke_s + _PATIENCE_S:
            where = f"{self._simulator.time_s:g} s into the scenario"
            raise TimeoutError(f"the graph has given no answer for {_PATIENCE_S:g} s, {where}")

    def _speak(self) -> None:
        time_s, lines, times_s, picture = self._simulator.readings
        self._spoke_s = time.monotonic()
        if picture or self._spoke_s >= self._clock_sent_s + _CLOCK_PERIOD_S:
            self._clock_sent_s = self._spoke_s
            self._clock_publisher.publish(Clock(clock=stamp(time_s)))
        batch = Sentences(time_s=time_s, picture=picture, lines=lines, links=[LINK] * len(lines), times_s=times_s)
        self.send(self._instruments, batch, time_s)
        if picture:
            self.diagnose(time_s, f"sailing {self._scenario.name}", time_limit_s=round(self._scenario.time_limit_s))
