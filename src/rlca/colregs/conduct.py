"""How the operator wants the rules kept. A policy is trained across these settings, so they need no new model."""

from typing import Literal

from pydantic import Field

from rlca.documents import Document
from rlca.state import Record, blank, layout

CONDUCT = layout(
    "safe_distance_m own_length_m action_range_m stand_on_times ship_distance_m sailing_distance_m fishing_distance_m",
    in_fog="?",
    is_confined="?",
)
"""The same, for kernels. In confined water, which a chart implies, large ships have hull-shaped domains."""

FOG_SPEED_SHARE = 2 / 3
"""Rule 19(b): in restricted visibility the boat makes this share of her cruise speed."""


class Conduct(Document):
    action_range_m: float = Field(default=6500.0, ge=200, le=40_000, description="the range within which she acts")
    stand_on_times: float = Field(
        default=5.0,
        ge=2,
        le=30,
        description="she stands on until the TCPA is the time to sail this many safe distances",
    )
    ship_distance_m: float = Field(default=0.0, ge=0, le=5000, description="least passing distance from 50 m long up")
    sailing_distance_m: float = Field(default=0.0, ge=0, le=5000, description="the same from a vessel under sail")
    fishing_distance_m: float = Field(
        default=0.0, ge=0, le=5000, description="the same from one that is fishing, restricted or towing"
    )
    visibility: Literal["good", "restricted"] = Field(default="good", description="restricted: Rule 19 holds")

    def record(self, safe_distance_m: float, own_length_m: float, is_confined: bool = False) -> Record:
        """As a CONDUCT. `safe_distance_m` holds between small craft."""
        numbers = self.model_dump(include=set(Conduct.model_fields) - {"visibility"})
        sizes = {"safe_distance_m": safe_distance_m, "own_length_m": own_length_m}
        return blank(CONDUCT, **numbers, **sizes, in_fog=self.visibility == "restricted", is_confined=is_confined)
