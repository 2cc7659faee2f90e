"""The boat's whole stack in lock-step with somebody else's simulator: lines in, and an answer to each STEP."""

import json
import math
import sys
from collections import deque
from collections.abc import Iterator
from typing import IO

from rlca.decision.settings import StackSettings
from rlca.helm.boat_stack import LINK, BoatStack
from rlca.helm.gear.link import Gear, Takes
from rlca.helm.modes import Mode
from rlca.helm.settings import HelmSettings
from rlca.navigation.mission import Mission
from rlca.sensing.nmea.sentences import MAX_LINE
from rlca.units import compass_from_yaw

ENGAGE_WAITS_S = 10.0
"""How long an ENGAGE waits for the helm to be ready. Any later, and the rudder would seem to move unasked."""

_LONGEST_GAP_S = 60.0  # A longer step, like a step back, is a jump of the simulator's clock.
_MOST_SENTENCES = 100_000  # In one step. The oldest are dropped.
_NORTH_HOLDS_S = 10.0
_IDLE = Mode.STANDBY, Mode.STOPPED, Mode.FAULT


class _AnswerGear(Gear):
    """The answers are the link. Until the simulator sends RSA, the boat's heading is the feedback."""

    carries_speed = True

    def __init__(self, has_rudder: bool) -> None:
        self.takes = Takes.RUDDER_OR_HEADING if has_rudder else Takes.HEADING

    def problem(self, now_s: float) -> str:
        return ""


class Cosim:
    """The stack's clock starts at the first STEP, so the simulator's may start anywhere."""

    def __init__(self, settings: StackSettings, mission: Mission) -> None:
        # A simulator's receivers are on this link by definition, so an empty sea with no VDO is no reason to refuse.
        helm_settings = HelmSettings(throttle="ros", speed_mps=mission.cruise_mps, traffic_link=LINK)
        self.stack = BoatStack(_AnswerGear(settings.vessel.autopilot is None), settings, mission, helm_settings)
        self._sentences: deque[str] = deque(maxlen=_MOST_SENTENCES)
        self._now_s, self._their_s = 0.0, math.nan
        self._is_asked, self._engage_until_s, self._refusal = False, -math.inf, ""
        self._north_rad, self._north_s = 0.0, -math.inf

    def take(self, line: str) -> str | None:
        """Take any line, and return the JSON that answers it if it is a STEP."""
        if not line.startswith(("$", "!")):
            match line.upper().split():
                case ["ENGAGE"]:
                    self._is_asked = True
                    return None
                case ["STEP", *words]:
                    return self._answer(self._step(" ".join(words)))
        self._sentences.append(line)
        return None

    def _step(self, text: str) -> str:
        """Go on to this time, and return what is wrong with it. Even that is answered, as the simulator waits."""
        try:
            their_s = float(text)
        except ValueError:
            their_s = math.nan
        if not math.isfinite(their_s):
            return "STEP needs a time in seconds"
        if 0.0 < (gap_s := their_s - self._their_s) <= _LONGEST_GAP_S:
            self._now_s = round(self._now_s + gap_s, 6)
        self._their_s, stack = their_s, self.stack
        stack.hear(self._sentences, self._now_s)
        self._sentences.clear()
        self._engage()
        stack.steer(self._now_s, their_s)
        return ""

    def _engage(self) -> None:
        helm = self.stack.helm
        if self._is_asked and helm.mode in _IDLE:
            self._engage_until_s = self._now_s + ENGAGE_WAITS_S
        self._is_asked = False
        if self._engage_until_s == -math.inf:
            return
        refusals = "; ".join(helm.engage(self._now_s))
        if refusals and self._now_s < self._engage_until_s:
            self._refusal = f"cannot engage yet: {refusals}"
            return
        self._engage_until_s, self._refusal = -math.inf, refusals and f"ENGAGE was refused: {refusals}"
        if refusals:
            print(f"rlca: {self._refusal}", file=sys.stderr)

    def _answer(self, complaint: str) -> str:
        helm = self.stack.helm
        command = None if helm.mode is Mode.STANDBY else helm.command
        by_rudder = None if helm.gear.takes is Takes.HEADING else command
        return json.dumps(
            {
                "mode": helm.mode,
                "reason": "; ".join(filter(None, (helm.account, self._refusal, complaint))),
                "stop": helm.wants_stop,
                "rudder_deg": by_rudder and round(math.degrees(by_rudder.rudder_rad), 3) + 0.0,
                "speed_mps": command and round(command.speed_mps, 3),
                "heading_deg": command and self._heading_deg(command.yaw_rad),
            }
        )

    def _heading_deg(self, yaw_rad: float | None) -> float | None:
        own, frame = self.stack.helm.inputs.own, self.stack.pipeline.fusion.frame
        if yaw_rad is None or frame is None:
            return None
        if self._now_s - self._north_s > _NORTH_HOLDS_S:
            place = frame.to_geodetic(own["east_m"], own["north_m"])
            self._north_rad, self._north_s = float(frame.true_north_rad(*place)), self._now_s
        return round(compass_from_yaw(yaw_rad - self._north_rad), 2) % 360.0


def read_lines(stream: IO[bytes]) -> Iterator[str]:
    """Each line as soon as it is whole. One that is too long is cut short, for fusion to count and skip."""
    while line := stream.readline(2 * MAX_LINE):
        rest = line
        while len(rest) == 2 * MAX_LINE and not rest.endswith(b"\n"):
            rest = stream.readline(2 * MAX_LINE)
        yield line.decode("utf-8", "replace").strip("\ufeff\r\n")
