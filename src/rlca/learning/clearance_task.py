"""The default task: generated traffic of every kind, across hulls and sensors."""

from functools import cached_property

import numpy as np
from pydantic import Field

from rlca.decision import observation
from rlca.decision.policies.card import Coverage, ModelCard, Span
from rlca.decision.policies.policy import Policy
from rlca.decision.settings import StackSettings
from rlca.defaults import SAFE_DISTANCE_M
from rlca.documents import Document
from rlca.errors import InputError
from rlca.evaluation.scoring import score
from rlca.learning.clearance_episode import COSTS, VARIETY, step_all
from rlca.learning.task import HELD_OUT_SEED, Evaluation, Integers, QFunction, Step, Task
from rlca.sensing.accuracy import IDEAL, REALISTIC
from rlca.simulation.batch import make_stack
from rlca.simulation.fleet import sail
from rlca.simulation.generate import generate
from rlca.simulation.packing import pack
from rlca.simulation.scenario import Scenario
from rlca.simulation.scenarios import load_suite
from rlca.simulation.world import make_world_state
from rlca.state import blank
from rlca.vessel.description import Vessel

_NEAR_MISS_DISTANCES = 1.3
_TRAINING_SEEDS = 2**33  # Above every seed that evaluation uses, so no training scenario is ever scored.


class Costs(Document):
    """What each thing costs, for one step."""

    too_close: float = Field(default=4.0, ge=0, description="within the safe distance")
    near: float = Field(default=0.4, ge=0, description="at the safe distance, falling to 0 at comfort_distances")
    comfort_distances: float = Field(default=2.2, gt=1)
    breach: float = Field(default=2.0, ge=0, description="a duty of the COLREGs broken")
    delay: float = Field(default=0.1, ge=0, description="making no progress")
    off_route: float = Field(default=0.02, ge=0, description="any action but following the route at cruise speed")
    change: float = Field(default=0.14, ge=0, description="a new order")
    wrong_side: float = Field(default=0.04, ge=0, description="heading to pass on the wrong side")
    intrusion: float = Field(default=0.06, ge=0, description="heading within the safe distance")
    action_owed: float = Field(default=0.05, ge=0, description="putting off an apparent action")


class Variety(Document):
    """The share of episodes with each hardship. Other hulls scale the vessel's K, T and rudder rate within spans."""

    realistic: float = Field(default=0.35, ge=0, le=1)
    no_throttle: float = Field(default=0.15, ge=0, le=1)
    wider_distance: float = Field(default=0.08, ge=0, le=1)
    other_hull: float = Field(default=0.5, ge=0, le=1)
    k: Span = (0.45, 3.0)
    t: Span = (0.45, 8.0)
    rudder_rate: Span = (0.4, 2.0)
    rudder_lag_s: float = Field(default=0.6, ge=0)
    other_speed: float = Field(default=0.15, ge=0, le=1, description="the whole scenario runs slower or faster")
    speed_mps: Span = (2.0, 10.0)


class ClearanceTask(Task):
    class Settings(Document):
        traffic: dict[str, int] = Field(description="how many scenarios of each generated kind to draw episodes from")
        suites: dict[str, int] = Field(default_factory=dict, description="scenario folders, and how often to add each")
        held_out: dict[str, int] = Field(min_length=1, description="how many of each kind to evaluate on")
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
        packed = pack(scenarios, vessel.length_m)
        low, high = np.log(variety.speed_mps)
        new_mps = np.exp(random.uniform(low, high, len(scenarios)))
        is_other = random.random(len(scenarios)) < variety.other_speed
        packed = packed.paced(np.where(is_other, new_mps / packed.passages["speed_mps"], 1.0))

        self._state = make_world_state(packed, boats, vessel, "ideal")
        self._state.boats["random"], self._state.boats["finished"] = random.integers(2**63, size=boats), True
        self._stack = make_stack(self._state)
        shares = variety.model_dump(include={"realistic", "no_throttle", "other_hull", "wider_distance"})
        names = "k_low", "k_high", "t_low", "t_high", "rate_low", "rate_high", "lag_s"
        spans = zip(names, (*variety.k, *variety.t, *variety.rudder_rate, variety.rudder_lag_s), strict=True)
        rules = blank(VARIETY, **shares, **dict(spans)), blank(COSTS, **settings.costs.model_dump()), SAFE_DISTANCE_M
        self._world = packed, self._state, self._stack, vessel.hull(), np.array([IDEAL, REALISTIC]), *rules
        self.observations = np.zeros((boats, observation.SIZE), np.float32)
        self._rewards, self._restarted = np.zeros(boats, np.float32), np.zeros(boats, bool)
        self.step(np.zeros(boats, np.int64))

    def step(self, actions: Integers) -> Step:
        step_all(*self._world, actions, self.observations, self._rewards, self._restarted)
        self.masks = self._stack.decisions["candidates"]["mask"].astype(bool)
        arrived, finished = self._state.boats["arrived"].copy(), self._state.boats["finished"]
        return Step(self._rewards, arrived, finished & ~arrived)

    def evaluate(self, q_values: QFunction) -> Evaluation:
        """Sails as the boat does, deciding each second, but with no guard."""
        voyages = sail(self._held_out, StackSettings(self._vessel, Policy("training", q_values), guard=False))
        length_m = self._vessel.length_m
        verdicts = [score(*run, own_length_m=length_m) for run in zip(self._held_out, voyages, strict=True)]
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
        variety = self._settings.variety
        spans = (variety.k, variety.t, variety.rudder_rate) if variety.other_hull else ()
        speeds_mps = self._world[0].passages["speed_mps"]
        coverage = Coverage.around(
            self._vessel, *spans, speed_mps=(round(speeds_mps.min(), 1), round(speeds_mps.max(), 1))
        )
        return ModelCard.for_clearance(coverage).to_metadata()

    @cached_property
    def _held_out(self) -> list[Scenario]:
        return _draw(self._settings.held_out, HELD_OUT_SEED)


def _draw(counts: dict[str, int], seed: int) -> list[Scenario]:
    return [scenario for kind, count in counts.items() for scenario in generate(kind, count, seed)]
