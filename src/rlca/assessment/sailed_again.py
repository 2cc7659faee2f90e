"""The logbook of a voyage from a batch, which keeps only tracks: it is sailed again alone, and watched."""

import numpy as np

from rlca.assessment.logbook import Logbook
from rlca.decision.answers import Decision
from rlca.decision.reasons import explain
from rlca.decision.settings import StackSettings
from rlca.sensing.picture import Identity
from rlca.simulation.batch import StackState
from rlca.simulation.fleet import Voyage, sail
from rlca.simulation.scenario import Scenario
from rlca.simulation.waters import water_of


def sail_again(scenario: Scenario, settings: StackSettings, seed: int) -> tuple[Logbook, Voyage]:
    """What the boat saw and decided each second, and the voyage, which is the batch's unless a planner is random."""
    route = np.array([(each.east_m, each.north_m) for each in scenario.route])
    book = Logbook(scenario.name, route, area=water_of(scenario), own_length_m=settings.vessel.length_m)
    book.identities = {target.id: Identity(name=target.name) for target in scenario.targets}
    nothing = np.zeros(0, np.float32)

    def watch(stack: StackState) -> None:
        state, count = stack.decisions[0], stack.counts[0]
        tracks, encounters, guidance = stack.tracks[0, :count], stack.encounters[0, :count], state["guidance"]
        chosen = int(state["action"]), int(state["proposed"]), nothing, nothing > 0, nothing, bool(state["guarded"])
        corners = state["path"]["points"][: state["path"]["count"]].astype(np.float32).ravel()
        progress = int(guidance["waypoint"]), bool(guidance["arrived"]), int(guidance["given_up"])
        decision = Decision(state["order"], *chosen, *explain(state, encounters), *progress, planned_route=corners)
        book.add(stack.owns[0], tracks, encounters, decision)

    return book, sail([scenario], settings, seed, watch)[0]
