"""The player node: feeds a bag's inputs to the fusion node in lock-step, and checks the decisions that come back."""

import time
from pathlib import Path
from typing import Any

import numpy as np
from rclpy.duration import Duration

from rlca.assessment.report import write_report
from rlca.assessment.verdicts import print_verdicts
from rlca.outputs import output_folder
from rlca.pipeline import Cycle
from rlca.recording.decisions import to_decision
from rlca.recording.recorded_run import RecordedRun, Tick
from rlca.recording.review import Review
from rlca.sensing.frame import LocalFrame
from rlca.sensing.picture import Picture
from rlca.state import ENCOUNTER, OWN, TRACK
from rlca_interfaces.msg import Mission, Sentences
from rlca_ros import topics
from rlca_ros.convert import to_identities, to_record, to_records
from rlca_ros.parameters import PlayerParameters
from rlca_ros.stage import Stage

_PATIENCE_S = 120.0
"""For an answer. The first may have to wait for kernels to compile."""
_ANSWERS = (topics.CONSUMED, topics.ASSESSMENT, topics.DECISION)


class PlayerNode(Stage[PlayerParameters]):
    def __init__(self, **options: Any) -> None:
        super().__init__("player", PlayerParameters, **options)
        self._run = RecordedRun(Path(self.settings.bag).expanduser())
        self._review, self._ticks = Review(self._run), self._run.ticks()
        self._tick: Tick | None = None
        self._answers: dict[str, Any] = {}
        self._has_pictures = False
        self._sent_s = 0.0
        self._instruments, self._missions = self.publisher(topics.INSTRUMENTS), self.publisher(topics.MISSION)
        for topic in _ANSWERS:
            self.listen(topic, lambda message, topic=topic: self._hear(topic, message))  # type: ignore[misc]
        self._timer = self.create_wall_timer(_PATIENCE_S, self._go_on)
        self._timer.cancel()

    def start(self) -> None:
        self._go_on()

    def _hear(self, topic: topics.Topic, message: Any) -> None:
        self._has_pictures |= topic is topics.ASSESSMENT
        time_s = message.traffic.own.time_s if topic is topics.ASSESSMENT else message.time_s
        if self._tick is None or time_s != self._tick.journal.time_s:
            return
        self._answers[topic.name] = message
        # Before the first fix no picture comes, and without a route no decision.
        awaited = _ANSWERS[: 3 if self._tick.decision else 2 if self._has_pictures else 1]
        if all(each.name in self._answers for each in awaited):
            speedup = self.settings.speedup
            self._wait(self._sent_s + 1 / speedup - time.monotonic() if speedup else 0.0)

    def _wait(self, seconds: float) -> None:
        if seconds <= 0:
            self._go_on()
            return
        self._timer.timer_period_ns = round(seconds * 1e9) + 1
        self._timer.reset()

    def _go_on(self) -> None:
        last, self._tick = self._tick, next(self._ticks, None)
        if last is not None:
            today = self._answered(last)
            picture, encounters, decision = self._review.take(last, today)
            entry = picture.own, picture.tracks, encounters, decision, picture.identities
            self._review.book.add(*entry, time_s=picture.time_s)
            self._has_pictures = encounters is not None
            if last.decision and not today.decision:
                return self._end(f"the graph gave no decision for tick {last.journal.tick}")
        if self._tick is None:
            return self._end("")
        if last is not None and self._needs_new_nodes(self._tick):
            return self._end("a model was swapped or the fusion node restarted, which only rlca replay can follow")
        self._play(self._tick)

    def _needs_new_nodes(self, tick: Tick) -> bool:
        setup = tick.setups.get("decision")
        return tick.journal.tick == 0 or bool(setup and setup.contents != self._run.setups["decision"][0].contents)

    def _play(self, tick: Tick) -> None:
        journal, self._answers, self._sent_s = tick.journal, {}, time.monotonic()
        if setup := tick.setups.get("decision"):
            lat_deg, lon_deg = np.transpose(setup.settings["route_deg"]).tolist()
            mission = Mission(
                lat_deg=lat_deg, lon_deg=lon_deg, speed_mps=float(setup.settings["cruise_mps"]), legs=setup.legs_json
            )
            self.send(self._missions, mission, journal.time_s)
            self._missions.wait_for_all_acked(Duration(seconds=5))  # Or this tick's picture could overtake it.
        lines = {"lines": journal.lines, "links": journal.links, "times_s": journal.times_s.tolist()}
        self.send(self._instruments, Sentences(time_s=journal.time_s, picture=True, **lines), journal.time_s)
        self._wait(_PATIENCE_S)

    def _answered(self, tick: Tick) -> Cycle:
        assessment, decision = (self._answers.get(topic.name) for topic in _ANSWERS[1:])
        if assessment is None:
            return Cycle(Picture(tick.journal.time_s, None, np.zeros(0, TRACK), {}), None, None)
        traffic = assessment.traffic
        ships = to_record(OWN, traffic.own), to_records(TRACK, traffic.tracks), to_identities(traffic.tracks)
        picture = Picture(traffic.own.time_s, *ships, LocalFrame(traffic.origin.lat_deg, traffic.origin.lon_deg))
        return Cycle(picture, to_records(ENCOUNTER, assessment.encounters), decision and to_decision(decision))

    def _end(self, cause: str) -> None:
        self._timer.cancel()
        self._tick, self.finished = None, True
        if cause:
            self._run.warnings.append(f"the replay ends early: {cause}")
        lines = self._review.finish()
        report = write_report(self._review.book, output_folder(self.settings.out, "replay") / "report.html")
        print_verdicts(self._review.book)
        print("\n".join([*lines, f"Report: {report}"]), flush=True)
