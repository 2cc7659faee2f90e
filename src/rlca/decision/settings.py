"""What a boat is sailed with: the one record of settings, for the boat, simulations, evaluation and replay."""

from dataclasses import dataclass

from rlca.decision.policies.policy import Policy
from rlca.defaults import SAFE_DISTANCE_M
from rlca.errors import InputError
from rlca.vessel.description import Vessel


@dataclass(frozen=True)
class StackSettings:
    vessel: Vessel
    policy: Policy
    guard: bool = True
    throttle: bool = True
    sensors: str = "ideal"
    safe_distance_m: float = SAFE_DISTANCE_M

    def uncovered(self, cruise_mps: float) -> str:
        """How the boat differs from what the model was trained on, or ""."""
        try:
            if self.policy.card:
                self.policy.card.check_covers(self.vessel, cruise_mps)
        except InputError as error:
            return str(error)
        return ""
