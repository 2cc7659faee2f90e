"""A reward of one's own: the paper's task, with a cost for moving the rudder. custom_reward.yaml names this class."""

import numpy as np

from rlca.decision.actions import RUDDER_STEPS_DEG
from rlca.learning.paper_task import PaperTask
from rlca.learning.task import Integers, Step


class GentleRudder(PaperTask):
    class Settings(PaperTask.Settings):
        cost_per_degree: float = 2.0

    settings: Settings

    def step(self, actions: Integers) -> Step:
        step = super().step(actions)
        # A boat that has only just restarted took no action, and must earn nothing.
        moved_deg = np.abs(np.take(RUDDER_STEPS_DEG, actions)) * (self.boats["steps"] > 0)
        return step._replace(rewards=step.rewards - self.settings.cost_per_degree * moved_deg)
