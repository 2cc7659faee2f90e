"""Sails many scenarios at once under one policy."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from rlca.colregs.duties import ACTIONS
from rlca.compiled import kernel
from rlca.decision import paper_observation
from rlca.decision.own_planner import OwnPlanner
from rlca.decision.policies.policy import Policy
from rlca.decision.settings import StackSettings
from rlca.errors import InputError
from rlca.simulation.batch import StackState, consider, decide, known, make_stack, reset, sense, steer
from rlca.simulation.packing import PackedScenarios
from rlca.simulation.scenario import Scenario
from rlca.simulation.world import LISTENING_S, World, WorldState, approach
from rlca.state import Floats, Records, layout

_LOG = layout("", first_row="i8", rows="i8", interventions="i8")
_BATCH_BOATS = 256  # As many as stay in a core's cache.
_BATCH_TARGETS = 50_000
_MOST_OVERRUNS = (
    3  # Each costs the whole time limit, so a planner that always hangs must not be waited for in every run.
)


@dataclass(frozen=True)
class Voyage:
    """One scenario as sailed. A track's columns are those of the track file, one row a second."""

    track: Floats
    decisions: int
    interventions: int
    peers: dict[int, Floats] = field(default_factory=dict)
    """The tracks of steered targets, by id."""
    failure: str = ""
    """How a planner of one's own failed, on the boat or on a steered target."""


def sail(
    scenarios: Sequence[Scenario],
    settings: StackSettings,
    seed: int = 0,
    watch: Callable[[StackState], None] | None = None,
) -> list[Voyage]:
    """A voyage for each scenario, deciding once a second. None depends on what else is in the batch.

    `watch` is called after each second's decisions, while the first boat sails.
    """
    voyages: dict[int, Voyage] = {}
    for batch in _batches(scenarios):
        lead_in_s = 0.0 if settings.sensors == "ideal" else LISTENING_S
        loaded = World([scenarios[index] for index in batch], settings.vessel, settings.sensors, seed, lead_in_s)
        sailed = _sail_world(loaded, settings.in_visibility(scenarios[batch[0]].visibility), watch)
        voyages.update(zip(batch, sailed, strict=True))
    return [voyages[index] for index in range(len(scenarios))]


def _batches(scenarios: Sequence[Scenario]) -> Iterator[list[int]]:
    """Scenarios of one visibility together, and of like duration, since a batch takes as many steps as its longest."""
    batch: list[int] = []
    boats = most_targets = 0
    for index in sorted(range(len(scenarios)), key=lambda at: (scenarios[at].visibility, scenarios[at].direct_time_s)):
        targets = scenarios[index].targets
        more = 1 + sum(target.route is not None for target in targets)
        is_full = boats + more > _BATCH_BOATS or (boats + more) * max(most_targets, len(targets)) > _BATCH_TARGETS
        if batch and (is_full or scenarios[index].visibility != scenarios[batch[0]].visibility):
            yield batch
            batch, boats, most_targets = [], 0, 0
        batch.append(index)
        boats, most_targets = boats + more, max(most_targets, len(targets))
    if batch:
        yield batch


def _sail_world(loaded: World, settings: StackSettings, watch: Callable[[StackState], None] | None) -> list[Voyage]:
    packed, world, stack, policy = loaded.packed, loaded.state, make_stack(loaded.state, settings), settings.policy
    room = packed.passages["time_limit_s"].astype(int) + 2
    logs, rows = np.zeros(len(room), _LOG), np.empty((room.sum(), 6))
    logs["first_row"] = room.cumsum() - room

    inputs = np.empty((len(room), policy.inputs), np.float32)
    q_values, asking = np.zeros((0, ACTIONS), np.float32), np.zeros(len(room), np.int64)
    _get_under_way(packed, world, stack)
    unvalued = np.zeros(ACTIONS, np.float32)
    planners: dict[int, OwnPlanner] = {}
    each_second, answered = watch is not None, q_values
    while (
        count := _run_to_next_question(
            packed, world, stack, logs, rows, q_values, unvalued, inputs, asking, each_second
        )
    ) >= 0:
        if policy.planner:
            _ask_planners(packed, stack, policy, planners, asking[:count].tolist())
        elif count:
            q_values = policy.q_values(inputs[:count])
            if not math.isfinite(q_values.sum()):
                raise InputError(f"{policy.path or policy.name}: gave Q-values that are not finite")
        if watch:
            for slot, values in zip(asking.tolist(), q_values, strict=False):
                decide(packed, stack, slot, values)
            q_values = answered
            if not world.boats[0]["finished"]:
                watch(stack)

    voyages: list[Voyage] = []
    for boat_id, (first, length, interventions) in zip(packed.passages["id"].tolist(), logs.tolist(), strict=True):
        track = rows[first : first + length].copy()
        if boat_id:
            voyages[-1].peers[boat_id] = track
        else:
            voyages.append(Voyage(track, length - 1, interventions))
    voyage_of = (packed.passages["id"] == 0).cumsum() - 1
    for slot, planner in planners.items():
        if planner.failure:
            voyages[voyage_of[slot]] = replace(voyages[voyage_of[slot]], failure=planner.failure)
    return voyages


def _ask_planners(
    packed: PackedScenarios, stack: StackState, policy: Policy, planners: dict[int, OwnPlanner], slots: list[int]
) -> None:
    """Each boat has an instance of her own, which writes her order."""
    for slot in slots:
        planner = planners[slot] = planners.get(slot) or OwnPlanner(policy)
        passage, count = packed.passages[slot], stack.counts[slot]
        route = packed.waypoints[passage["first_waypoint"] : passage["end_waypoint"]]
        picture = stack.owns[slot], stack.tracks[slot, :count], stack.encounters[slot, :count]
        planner.decide(stack.decisions[slot], *picture, route, packed.shores)
        if planner.overran and sum(each.overran for each in planners.values()) >= _MOST_OVERRUNS:
            raise InputError(f"{planner.failure}, on {_MOST_OVERRUNS} boats. If it needs longer, set its time_limit_s")


@kernel
def _get_under_way(packed: PackedScenarios, world: WorldState, stack: StackState) -> None:
    """Listen through the lead-in, up to but not including time 0."""
    for slot in range(len(world.boats)):
        reset(packed, world, stack, slot)
    for time_s in range(round(world.boats[0].time_s), 0):
        for slot in range(len(world.boats)):
            sense(packed, world, stack, slot)
        for slot in range(len(world.boats)):
            approach(packed, world, slot, time_s + 1.0)


@kernel
def _run_to_next_question(
    packed: PackedScenarios,
    world: WorldState,
    stack: StackState,
    logs: Records,
    rows: Floats,
    q_values: Floats,
    unvalued: Floats,
    inputs: Floats,
    asking: Records,
    each_second: bool,
) -> int:
    """Act on the policy's answers, and sail on until some boat needs another. Returns how many do: −1 at the end."""
    answers = len(q_values)
    for place in range(answers):
        decide(packed, stack, asking[place], q_values[place])
    is_sailing = True
    while is_sailing:
        # All boats move before any looks out, so that each sees the others at its own time.
        for slot in range(len(world.boats)):
            boat, motion, log = world.boats[slot], world.motions[slot], logs[slot]
            if boat.finished:
                continue
            if log.rows:
                log.interventions += stack.decisions[slot].guarded
                steer(packed, world, stack, slot)
            row = rows[log.first_row + log.rows]
            row[0], row[1], row[2] = boat.time_s, motion.east_m, motion.north_m
            row[3] = (90.0 - math.degrees(motion.yaw_rad)) % 360.0
            row[4], row[5] = motion.speed_mps, math.degrees(motion.rudder_rad)
            log.rows += 1
        count, is_sailing = 0, False
        for slot in range(len(world.boats)):
            if world.boats[slot].finished:
                continue
            is_sailing = True
            sense(packed, world, stack, slot)
            consider(packed, world, stack, slot, inputs[count])
            if stack.decisions[slot].by_rudder:
                guidance, (tracks, encounters) = stack.decisions[slot].guidance, known(stack, slot)
                east_m, north_m, own = guidance.goal_east_m, guidance.goal_north_m, stack.owns[slot]
                paper_observation.observe(own, tracks, encounters, east_m, north_m, guidance.leg_yaw_rad, inputs[count])
            elif stack.decisions[slot].forced >= 0:
                decide(packed, stack, slot, unvalued)
                continue
            asking[count] = slot
            count += 1
        if count or (each_second and is_sailing):
            return count
    return -1
