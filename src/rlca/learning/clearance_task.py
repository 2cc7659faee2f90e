"""The default task: generated traffic of every kind, across hulls and sensors."""

from functools import cached_property
from typing import Any, Literal

import numpy as np
from pydantic import Field, model_validator

from rlca.decision.policies.card import Coverage, ModelCard, Span
from rlca.decision.policies.policy import Policy
from rlca.decision.settings import StackSettings
from rlca.documents import Document
from rlca.errors import InputError
from rlca.evaluation.scoring import score
from rlca.learning.clearance_episode import COSTS, VARIETY, Training, step_all
from rlca.learning.task import HELD_OUT_SEED, Evaluation, Integers, QFunction, Step, Task
from rlca.sensing.accuracy import IDEAL, REALISTIC, ROUGH
from rlca.simulation.batch import make_stack
from rlca.simulation.fleet import sail
from rlca.simulation.generate import generate
from rlca.simulation.packing import pack
from rlca.simulation.scenario import Scenario
from rlca.simulation.scenarios import load_suite
from rlca.simulation.seas import in_sea
from rlca.simulation.world import make_world_state
from rlca.state import ENCOUNTER, TRACK, Floats, blank
from rlca.vessel.description import Vessel

_NEAR_MISS_DISTANCES = 1.3
_USUAL_SPEED_MPS = 7.0  # The fastest of the generated passages, but for a few.
_FAILURES_KEPT = 2048
_TRAINING_SEEDS = 2**33  # Above every seed that evaluation uses, so no training scenario is ever scored.


class Costs(Document):
    """What each thing costs."""

    too_close: float = Field(default=1.8, ge=0, description="passing within the safe distance")
    near: float = Field(default=0.7, ge=0, description="passing at it, falling to 0 at a comfortable distance")
    comfort_distances: float = Field(default=1.5, gt=1, description="that distance, from a target at rest")
    comfort_s: float = Field(default=6.0, ge=0, description="and as far again as she runs in this time")
    wandering_distances: float = Field(default=1.5, ge=0, description="and this much more if she truly wanders")
    aground: float = Field(default=0.3, ge=0, description="a second within 4 m of the shore")
    breach: float = Field(default=0.03, ge=0, description="a decision that breaks a duty of the COLREGs")
    delay: float = Field(default=0.0033, ge=0, description="a second lost, on a passage of five minutes")
    change: float = Field(default=0.006, ge=0, description="a new order")
    guarded: float = Field(default=0.03, ge=0, description="an order that the guard had to give")

    @model_validator(mode="before")
    @classmethod
    def _from_format_1(cls, content: Any) -> Any:
        """The rules now narrow the choice, where costs once hinted at them."""
        hints = "off_route", "wrong_side", "intrusion", "action_owed"
        return (
            {key: cost for key, cost in content.items() if key not in hints} if isinstance(content, dict) else content
        )


class Variety(Document):
    """The share of episodes with each hardship. Other hulls scale the vessel's K, T and rudder rate within spans."""

    realistic: float = Field(default=0.25, ge=0, le=1)
    rough: float = Field(default=0.07, ge=0, le=1, description="a rough sea, with rough sensors")
    no_throttle: float = Field(default=0.12, ge=0, le=1)
    wider_distance: float = Field(default=0.15, ge=0, le=1, description="other distances, ranges and visibility")
    other_hull: float = Field(default=0.25, ge=0, le=1)
    k: Span = (0.45, 3.0)
    t: Span = (0.45, 8.0)
    rudder_rate: Span = (0.4, 2.0)
    rudder_lag_s: float = Field(default=0.6, ge=0)
    other_speed: float = Field(default=0.15, ge=0, le=1, description="the whole scenario runs slower or faster")
    speed_mps: Span = Field(default=(1.0, 10.0), description="widened to cover the vessel's own speeds")
    failures: float = Field(default=0.05, ge=0, le=1, description="a passage on which a boat lately came too close")


class ClearanceTask(Task):
    class Settings(Document):
        traffic: dict[str, int] = Field(description="how many scenarios of each generated kind to draw episodes from")
        suites: dict[str, int] = Field(default_factory=dict, description="scenario folders, and how often to add each")
        held_out: dict[str, int] = Field(min_length=1, description="how many of each kind to evaluate on")
        model_format: Literal[1, 2] = Field(default=1, description="whose inputs and actions the model has")
        costs: Costs = Costs()
        variety: Variety = Variety()

    def __init__(self, settings: Settings, vessel: Vessel, boats: int, seed: int) -> None:
        self._settings, self._vessel, variety = settings, vessel, settings.variety
        random = np.random.default_rng(seed)
        scenarios = _draw(settings.traffic, _TRAINING_SEEDS + seed)
        for name, repeats in settings.suites.items():
            scenarios += load_suite(name) * repeats
        if not any(scenario.targets for scenario in scenarios):
            raise InputError("task_settings: traffic and suites hold no target to avoid")
        if any(target.route for scenario in scenarios for target in scenario.targets):
            raise InputError("task_settings: scenarios with steered targets can be evaluated, but not trained on")
        is_rough = random.random(len(scenarios)) < variety.rough
        scenarios = [in_sea(each, "rough" if rough else None) for each, rough in zip(scenarios, is_rough, strict=True)]
        packed = pack(scenarios, vessel.length_m)
        # A fast boat gets a model for her own speeds.
        speeds_mps = variety.speed_mps[0], max(variety.speed_mps[1], 1.25 * vessel.reference_speed_mps)
        new_mps = np.exp(random.uniform(np.log(speeds_mps[0]), np.log(speeds_mps[1]), len(scenarios)))
        is_own = random.random(len(scenarios)) < (vessel.reference_speed_mps > _USUAL_SPEED_MPS) / 2
        new_mps[is_own] = vessel.reference_speed_mps * random.uniform(0.6, 1.25, is_own.sum())
        is_other = is_own | (random.random(len(scenarios)) < variety.other_speed) & ~is_rough
        packed = packed.paced(np.where(is_other, new_mps / packed.passages["speed_mps"], 1.0))

        self._card = ModelCard.for_clearance(self._coverage(packed.passages["speed_mps"]), settings.model_format)
        self._actions = np.array(self._card.wiring()[0])
        self._state = make_world_state(packed, boats, vessel, "rough")  # With room for false tracks.
        self._state.boats["random"], self._state.boats["finished"] = random.integers(2**63, size=boats), True
        self._stack = make_stack(self._state, self._sailed_with(np.asarray))
        shares = variety.model_dump(include={"realistic", "no_throttle", "other_hull", "failures"})
        names = "k_low", "k_high", "t_low", "t_high", "rate_low", "rate_high", "lag_s", "other_conduct"
        spans = *variety.k, *variety.t, *variety.rudder_rate, variety.rudder_lag_s, variety.wider_distance
        training = Training(
            np.array([vessel.hull()]),
            self._stack.watches["conduct"][:1].copy(),
            np.array([IDEAL, REALISTIC, ROUGH]),
            np.array([blank(VARIETY, **shares, **dict(zip(names, spans, strict=True)))]),
            np.array([blank(COSTS, **settings.costs.model_dump())]),
            self._actions,
            np.zeros(self._state.truth.shape),
            np.zeros(_FAILURES_KEPT, np.int64),
            np.zeros(1, TRACK),
            np.zeros(1, ENCOUNTER),
        )
        self._world = packed, self._state, self._stack, training
        self.observations = np.zeros((boats, self._card.observation_size), np.float32)
        self._rewards = np.zeros(boats, np.float32)
        self.step(np.zeros(boats, np.int64))

    def step(self, actions: Integers) -> Step:
        step_all(*self._world, actions, self.observations, self._rewards)
        self.masks = self._stack.decisions["candidates"]["mask"][:, self._actions].astype(bool)
        arrived, finished = self._state.boats["arrived"].copy(), self._state.boats["finished"]
        return Step(self._rewards, arrived, finished & ~arrived)

    def evaluate(self, q_values: QFunction) -> Evaluation:
        """Sails as the boat does."""
        voyages = sail(self._held_out, self._sailed_with(q_values))
        length_m = self._vessel.length_m
        verdicts = [
            score(*run, own_length_m=length_m, throttle=True) for run in zip(self._held_out, voyages, strict=True)
        ]
        runs = {
            "clear_and_arrived": np.array([verdict.arrived and verdict.margin >= 1 for verdict in verdicts]),
            "clean": np.array([verdict.clean for verdict in verdicts]),
            "near_miss": np.array([verdict.margin < _NEAR_MISS_DISTANCES for verdict in verdicts]),
            "time_ratio": np.array([verdict.time_ratio or 2.0 for verdict in verdicts]),
            "rudder_deg_per_min": np.array([verdict.rudder_deg_per_min for verdict in verdicts]),
        }
        # Faults soon become too rare to tell good policies apart. Near misses foretell them.
        waste = 0.5 * runs["near_miss"] + 0.2 * (runs["time_ratio"] - 1) + 0.0002 * runs["rudder_deg_per_min"]
        scores = (2 * runs["clear_and_arrived"] + runs["clean"] - waste) / 3
        figures = {name: float(values.mean()) for name, values in runs.items()}
        return Evaluation(float(scores.mean()), figures, float(scores.std() / np.sqrt(len(scores))))

    def metadata(self) -> dict[str, str]:
        return self._card.to_metadata()

    def _sailed_with(self, q_values: QFunction) -> StackSettings:
        return StackSettings(self._vessel, Policy("training", q_values, self._card))

    def _coverage(self, speeds_mps: Floats) -> Coverage:
        variety = self._settings.variety
        spans = (variety.k, variety.t, variety.rudder_rate) if variety.other_hull else ()
        return Coverage.around(self._vessel, *spans, speed_mps=(round(speeds_mps.min(), 1), round(speeds_mps.max(), 1)))

    @cached_property
    def _held_out(self) -> list[Scenario]:
        return _draw(self._settings.held_out, HELD_OUT_SEED)


def _draw(counts: dict[str, int], seed: int) -> list[Scenario]:
    return [scenario for kind, count in counts.items() for scenario in generate(kind, count, seed)]
