"""One scenario as the boat's computer meets it: sentences come out, and rudder and speed orders go in."""

import math
from collections.abc import Callable
from datetime import UTC, datetime
from typing import NamedTuple

import numpy as np

from rlca.errors import InputError
from rlca.navigation.mission import Mission
from rlca.simulation import world
from rlca.simulation.fleet import Voyage
from rlca.simulation.instruments import Instruments, Placement
from rlca.simulation.scenario import Scenario
from rlca.simulation.waters import chart_of, with_chart
from rlca.units import compass_from_yaw
from rlca.vessel import hull
from rlca.vessel.description import Vessel

ORIGIN = (56.0, 4.0)
"""Where a scenario with no origin of its own is sailed: open water in the North Sea."""
START_UTC_S = datetime(2026, 6, 15, 12, tzinfo=UTC).timestamp()
STEPS_A_SECOND = round(1 / hull.STEP_S)
LINK = "simulator"
"""The name under which fusion hears these instruments."""


class Heard(NamedTuple):
    """What a boat's instruments said up to `time_s`, and when. A `picture` is due on each whole second."""

    time_s: float
    lines: list[str]
    times_s: list[float]
    picture: bool


Steersman = Callable[[Heard], tuple[float, float]]
"""Answers readings with a rudder angle (rad) and a speed (m/s)."""


class Simulator:
    """`readings` are those of now, and `step` goes on by a tenth of a second. Time counts from the scenario's start.

    `make_stack` steers each target that has a route of its own. With realistic sensors the first readings also
    hold the minute before time 0. The boat can sail on after `finished`, but the voyage ends there.
    """

    def __init__(
        self,
        scenario: Scenario,
        vessel: Vessel,
        *,
        sensors: str = "ideal",
        seed: int = 0,
        make_stack: Callable[[Mission], Steersman] | None = None,
        origin: tuple[float, float] = ORIGIN,
        start_utc_s: float = START_UTC_S,
    ) -> None:
        self.scenario = scenario = with_chart(scenario, vessel)
        lead_in_s = 0.0 if sensors == "ideal" else world.LISTENING_S
        loaded = world.World([scenario], vessel, sensors, seed, lead_in_s)
        self._packed, self._state = loaded.packed, loaded.state
        self._slots = range(len(self._state.boats))
        self.has_arrived = False
        """Set it from each decision. A boat that holds station also orders no speed."""
        self._steps = -round(lead_in_s * STEPS_A_SECOND)
        self.placement = Placement(scenario, origin)
        self.mission, *missions = map(self._mission, self._slots)
        if missions and make_stack is None:
            raise InputError(f"{scenario.name}: targets with a route of their own cannot be steered here")
        self._helms = [make_stack(mission) for mission in missions] if make_stack else []
        self._instruments = [
            Instruments(self._state, slot, scenario, vessel, self.placement, start_utc_s) for slot in self._slots
        ]
        self._tracks: list[list[tuple[float, ...]]] = [[] for _ in self._slots]
        self._readings = self._listen()
        self._mark([False for _ in self._slots])

    @property
    def time_s(self) -> float:
        return self._steps / STEPS_A_SECOND

    @property
    def readings(self) -> Heard:
        return self._readings[0]

    @property
    def finished(self) -> bool:
        """Whether the boat has arrived or run out of time."""
        return bool(self._state.boats["finished"][0])

    def step(self, rudder_order_rad: float, speed_order_mps: float) -> None:
        """Sail on under these orders."""
        orders = [(rudder_order_rad, speed_order_mps)]
        orders += [helm(readings) for helm, readings in zip(self._helms, self._readings[1:], strict=True)]
        self._steps += 1
        for boat, motion, form, (rudder_rad, speed_mps) in zip(*self._state[:3], orders, strict=True):
            world.step_hull(boat, motion, form, float(rudder_rad), float(speed_mps))
        if self._steps % STEPS_A_SECOND == 0:
            stopping = [speed_mps == 0 for _, speed_mps in orders]
            self._mark([self.has_arrived if self._packed.passages["has_work"][0] else stopping[0], *stopping[1:]])
        self._readings = self._read()

    def voyage(self, decisions: int, interventions: int) -> Voyage:
        """The true tracks so far, one row a second."""
        own, *others = map(np.array, self._tracks)
        peers = dict(zip(self._packed.passages["id"][1:].tolist(), others, strict=True))
        return Voyage(own, decisions, interventions, peers)

    def _mission(self, slot: int) -> Mission:
        passage = self._packed.passages[slot]
        route = [self.scenario.route, *(target.route for target in self.scenario.targets if target.route)][slot]
        route_deg = np.array([self.placement.to_geodetic(leg.east_m, leg.north_m) for leg in route])
        area, chart = self.scenario.area or "", chart_of(self.scenario)
        return Mission(route_deg, float(passage["speed_mps"]), area, chart=chart, options=tuple(route)).checked()

    def _listen(self) -> list[Heard]:
        """Everything heard on the straight run up to time 0."""
        heard = [Heard(0.0, [], [], picture=True) for _ in self._slots]
        for steps in range(self._steps, 1):
            self._steps = steps
            for slot in self._slots:
                world.approach(self._packed, self._state, slot, self.time_s)
            for so_far, readings in zip(heard, self._read(), strict=True):
                so_far.lines.extend(readings.lines)
                so_far.times_s.extend(readings.times_s)
        return heard

    def _read(self) -> list[Heard]:
        time_s, whole_second = self.time_s, self._steps % STEPS_A_SECOND == 0
        if whole_second:
            for slot in self._slots:
                world.place_ships(self._packed, self._state, slot)
        said = (instruments.read(whole_second) for instruments in self._instruments)
        return [Heard(time_s, lines, [time_s] * len(lines), whole_second) for lines in said]

    def _mark(self, stopping: list[bool]) -> None:
        """Enter this whole second in the tracks. A steered target's clock stops when she arrives, and she vanishes."""
        for slot, (boat, motion, track) in enumerate(zip(*self._state[:2], self._tracks, strict=True)):
            if slot == 0 or not boat["finished"]:
                boat["time_s"] = self.time_s
            if not boat["finished"]:
                place, heading_deg = (motion["east_m"], motion["north_m"]), compass_from_yaw(motion["yaw_rad"])
                track.append(
                    (self.time_s, *place, heading_deg, motion["speed_mps"], math.degrees(motion["rudder_rad"]))
                )
                world.check_progress(self._packed, self._state, slot, bool(stopping[slot]))
