"""The paper's Markov decision process (its sections 3.4 and 5.1), as a task."""

import math
from types import SimpleNamespace
from typing import Literal

import numpy as np
from pydantic import Field

from rlca.decision import paper_observation as state
from rlca.decision.actions import RUDDER_STEPS_DEG
from rlca.decision.policies.card import Coverage, ModelCard
from rlca.documents import Document
from rlca.evaluation.scoring import score
from rlca.learning import paper_world
from rlca.learning.task import HELD_OUT_SEED, Evaluation, Integers, QFunction, Step, Task, greedy
from rlca.simulation.generators.paper_arena import STARTS, Arena
from rlca.simulation.plane import towards
from rlca.simulation.scenario import Scenario
from rlca.state import ENCOUNTER, TRACK, Floats, blank
from rlca.units import yaw_from_compass
from rlca.vessel.description import Vessel

# In the choice of the best policy, arriving clear has a weight of 1.
_CLEAN_WEIGHT, _DELAY_WEIGHT = 0.25, 0.5


class Rewards(Document):
    """The defaults are those printed in equations 37 to 43, but for the two unreadable `steady` values."""

    terminal: float = 10_000.0
    collision: float = -2000.0
    colregs: float = Field(default=-10.0, description="times the risk index, for each step against the rules")
    course_factor: float = 200.0
    course_allowance: float = Field(default=6.0, description="the course error that earns nothing")
    course_unit: Literal["deg", "rad"] = "deg"
    shrinking: float = 10.0
    growing: float = -15.0
    steady_on_course: float = 25.0
    steady_off_course: float = -5.0
    resolution_deg: float = Field(default=1.0, gt=0, description="the course error is rounded to this to be compared")
    risk_distance_m: float = Field(default=30.0, gt=0, description="d₁ of the risk index; R and d₂ are ten times it")
    judged: Literal["rudder", "course"] = Field(default="rudder", description="what can be against the rules")
    clearance_m: float = Field(default=50.0, gt=0, description="the DCPA asked of a course that is judged")


class Categories(Document):
    """The bins of equation 32."""

    sectors: int = Field(default=12, gt=0, le=360, description="of the compass, for each course and bearing")
    close_m: float = Field(default=100.0, gt=0)
    far_m: float = Field(default=300.0, gt=0)


class PaperTask(Task):
    """`boats`, `tracks` and `encounters` hold the state after each step, for rewards of one's own."""

    class Settings(Document):
        arena: Arena = Arena()
        max_steps: int = Field(default=500, gt=0, le=10_000)
        rewards: Rewards = Rewards()
        categories: Categories = Categories()
        evaluation_episodes: int = Field(default=STARTS, gt=0, le=10_000)

    def __init__(self, settings: Settings, vessel: Vessel, boats: int, seed: int) -> None:
        self.settings, self.vessel, self._hull = settings, vessel, vessel.hull()
        arena, rewards = settings.arena, settings.rewards
        self._rules = blank(
            paper_world.RULES,
            size_m=arena.size_m,
            goal_east_m=arena.terminal.real,
            goal_north_m=arena.terminal.imag,
            leg_yaw_rad=math.pi / 2 - state.LEG_COURSE_RAD,
            speed_mps=arena.speed_mps,
            max_steps=settings.max_steps,
            course_unit_rad=math.radians(1.0) if rewards.course_unit == "deg" else 1.0,
            resolution_rad=math.radians(rewards.resolution_deg),
            judges_course=rewards.judged == "course",
            **rewards.model_dump(exclude={"course_unit", "resolution_deg", "judged"}),
        )
        self._rng, self._held_out = np.random.default_rng(seed), seed == HELD_OUT_SEED
        self.boats = np.zeros(boats, paper_world.BOAT)
        self.tracks = np.zeros((boats, len(arena.obstacles)), TRACK)
        self.encounters = np.zeros(self.tracks.shape, ENCOUNTER)
        self.scenarios: dict[int, Scenario] = {}
        self.observations = np.zeros((boats, state.size(len(arena.obstacles))), np.float32)
        self.masks = np.ones((boats, len(RUDDER_STEPS_DEG)), np.bool_)
        self._logs = np.zeros((boats, settings.max_steps + 1, 6))
        self._step = Step(np.zeros(boats), np.ones(boats, np.bool_), np.zeros(boats, np.bool_))
        PaperTask.step(self, np.zeros(boats, np.int64))

    def step(self, actions: Integers) -> Step:
        restarting = self._step.terminated | self._step.truncated
        for boat in np.flatnonzero(restarting).tolist():
            self._restart(boat)
        world = self._rules, self._hull, self.boats, self.tracks, self.encounters
        paper_world.advance(*world, actions, restarting, (self.observations, self._logs, *self._step))
        return self._step

    def track(self, boat: int) -> Floats:
        """A boat's episode so far, in the columns of a track file."""
        return self._logs[boat, : self.boats[boat]["steps"] + 1].copy()

    def metadata(self) -> dict[str, str]:
        arena = self.settings.arena
        coverage = Coverage.around(self.vessel, speed_mps=(arena.speed_mps, arena.speed_mps))
        return ModelCard.for_paper(len(arena.obstacles), coverage).to_metadata()

    def categories(self) -> Integers:
        bins = self.settings.categories
        own_rad = self.observations[:, [state.COURSE, state.TERMINAL_BEARING]] * state.COURSE_SCALE_RAD
        obstacles = self.observations[:, state.OWN_VALUES :].reshape(*self.tracks.shape, -1)
        angles_rad = np.hstack([own_rad, obstacles[..., state.BEARING], obstacles[..., state.OBSTACLE_COURSE]])
        sectors = np.floor(angles_rad * (bins.sectors / math.tau) + 0.5).astype(np.int64) % bins.sectors
        distances_m = (obstacles[..., state.DISTANCE] + 1.0) * state.DISTANCE_SCALE_M
        digits = np.hstack([sectors, np.searchsorted([bins.close_m, bins.far_m], distances_m)])
        return digits @ (max(bins.sectors, 3) | 1) ** np.arange(digits.shape[1])  # An odd base survives overflow.

    def evaluate(self, q_values: QFunction) -> Evaluation:
        count = self.settings.evaluation_episodes
        task = type(self)(self.settings, self.vessel, count, HELD_OUT_SEED)
        returns, running, verdicts, collided = np.zeros(count), np.ones(count, np.bool_), [], 0
        while running.any():
            actions = np.zeros(count, np.int64)
            actions[running] = greedy(q_values(task.observations[running]), task.masks[running])
            step = task.step(actions)
            returns += step.rewards * running
            for boat in np.flatnonzero(running & (step.terminated | step.truncated)).tolist():
                verdicts.append(score(task.scenarios[boat], SimpleNamespace(track=task.track(boat), peers={})))
                collided += task.boats[boat]["collided"]
                running[boat] = False
        # A collision ends an episode, so every boat that arrives has kept clear.
        arrived, clean = np.mean([(verdict.arrived, verdict.clean) for verdict in verdicts], axis=0)
        time_ratio = np.mean([verdict.time_ratio for verdict in verdicts if verdict.time_ratio] or [1.0])
        figures = {"clear_and_arrived": arrived, "clean": clean, "collided": collided / count, "time_ratio": time_ratio}
        total = arrived + _CLEAN_WEIGHT * clean - _DELAY_WEIGHT * arrived * (time_ratio - 1.0)
        return Evaluation(total, {**figures, "return": returns.mean()})

    def _restart(self, boat: int) -> None:
        arena = self.settings.arena
        angles_deg = self._rng.integers(STARTS, size=len(arena.obstacles)) * (360.0 / STARTS)
        if self._held_out:  # Evenly round the circle, between the starts of training.
            angles_deg[0] = math.floor(boat * STARTS / len(self.boats)) * (360.0 / STARTS)
            angles_deg += 180.0 / STARTS
        offsets_m = [self._rng.uniform(-meeting.scatter_m, meeting.scatter_m) for meeting in arena.obstacles]
        self.scenarios[boat] = scenario = arena.scenario("paper", angles_deg.tolist(), offsets_m)
        self.boats[boat], self.encounters[boat] = blank(paper_world.BOAT), blank(ENCOUNTER)
        motion, own = self.boats[boat]["motion"], scenario.own
        motion["east_m"], motion["north_m"] = own.east_m, own.north_m
        motion["yaw_rad"], motion["speed_mps"] = yaw_from_compass(own.heading_deg), own.speed_mps
        for index, target in enumerate(scenario.targets):
            velocity = towards(target.course_deg, target.speed_mps)
            where = target.model_dump(include={"id", "east_m", "north_m", "length_m"})
            self.tracks[boat, index] = blank(TRACK, v_east_mps=velocity.real, v_north_mps=velocity.imag, **where)
