"""One-second steps of the batched world on one core: 256 boats in `mixed` traffic, with 1 to 6 targets each."""

import time

import numba
import numpy as np

from rlca.decision import observation
from rlca.decision.actions import ACTIONS
from rlca.defaults import SAFE_DISTANCE_M, VESSEL
from rlca.simulation.batch import StackState, consider, decide, make_stack, reset, sense, steer
from rlca.simulation.generate import generate
from rlca.simulation.packing import PackedScenarios
from rlca.simulation.world import World, WorldState
from rlca.state import Floats
from rlca.vessel.description import load_vessel

BOATS, SECONDS, ROUNDS = 256, 240, 8
ALTER_EVERY_S = 30


@numba.njit(_nrt=False)
def run(
    packed: PackedScenarios, world: WorldState, stack: StackState, inputs: Floats, q_values: Floats, decides: bool
) -> None:
    """The boats alter course at random all the while, so that the hull always has something to integrate."""
    for slot in range(BOATS):
        reset(packed, world, stack, slot, SAFE_DISTANCE_M, True)
        stack.decisions[slot].order.speed_mps = world.motions[slot].speed_mps
    for second in range(SECONDS):
        for slot in range(BOATS):
            sense(packed, world, stack, slot)
            values = q_values[second // ALTER_EVERY_S, slot]
            if decides:
                consider(packed, world, stack, slot, inputs[slot])
                decide(packed, stack, slot, values)
            elif second % ALTER_EVERY_S == 0:
                stack.decisions[slot].order.yaw_rad = world.motions[slot].yaw_rad + 0.5 * values[0]
            steer(packed, world, stack, slot)


def main() -> None:
    scenarios, vessel = generate("mixed", BOATS, seed=1), load_vessel(VESSEL)
    inputs = np.empty((BOATS, observation.SIZE), np.float32)
    q_values = np.random.default_rng(0).normal(size=(SECONDS // ALTER_EVERY_S, BOATS, ACTIONS)).astype(np.float32)
    for label, sensors, decides in (
        ("Hull, autopilot, targets and risk", "ideal", False),
        ("The same, with realistic sensors and the filters", "realistic", False),
        ("The first, with the observation of all 20 actions", "ideal", True),
    ):
        times_s = []
        for _ in range(ROUNDS):
            loaded = World(scenarios, vessel, sensors)
            stack, started_s = make_stack(loaded.state), time.process_time()
            run(loaded.packed, loaded.state, stack, inputs, q_values, decides)
            times_s.append(time.process_time() - started_s)
        print(f"{label}: {BOATS * SECONDS / np.median(times_s) / 1e6:.2f} M steps a second")


if __name__ == "__main__":
    main()
