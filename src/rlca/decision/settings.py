"""What a boat is sailed with: the one record of settings, for the boat, simulations, evaluation and replay."""

from dataclasses import dataclass, field, replace

from rlca.colregs.conduct import FOG_SPEED_SHARE, Conduct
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
    conduct: Conduct = field(default_factory=Conduct)

    def in_visibility(self, visibility: str) -> "StackSettings":
        """For a scenario. Visibility is restricted if either the scenario or the operator says so."""
        return self if visibility == "good" else replace(self, conduct=self.conduct.changed({"visibility": visibility}))

    def safe_speed(self, cruise_mps: float) -> float:
        """Rule 19(b). A hand on the throttle must slow down by itself."""
        return cruise_mps * (FOG_SPEED_SHARE if self.conduct.visibility == "restricted" and self.throttle else 1.0)

    def uncovered(self, cruise_mps: float) -> str:
        """How the boat differs from what the model was trained on, or ""."""
        try:
            if self.policy.card:
                self.policy.card.check_covers(self.vessel, cruise_mps)
        except InputError as error:
            return str(error)
        return ""
