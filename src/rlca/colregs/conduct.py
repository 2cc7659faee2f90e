"""How the operator wants the rules kept. A policy is trained across these settings, so they need no new model."""

from collections.abc import Mapping
from typing import Any, Literal, Self

from pydantic import Field

from rlca.documents import Document, validate
from rlca.state import Record, blank, layout

CONDUCT = layout(
    "safe_distance_m own_length_m action_range_m stand_on_times ship_distance_m sailing_distance_m fishing_distance_m",
    in_fog="?",
    is_confined="?",
)
"""The same, for kernels. In confined water, which a chart implies, large ships have hull-shaped domains."""

FOG_SPEED_SHARE = 2 / 3
"""Rule 19(b): in restricted visibility the boat makes this share of her cruise speed."""


class Visibility(Document):
    """The one setting that the decision stage needs too, for its speed."""

    visibility: Literal["good", "restricted"] = Field(default="good", description="good, or restricted: Rule 19 holds")


class Conduct(Visibility):
    action_range_m: float = Field(default=6500.0, ge=200, le=40_000, description="the range within which the boat acts")
    stand_on_times: float = Field(
        default=5.0,
        ge=2,
        le=30,
        description="stand on until the TCPA is the time to sail this many safe distances",
    )
    ship_distance_m: float = Field(
        default=0.0, ge=0, le=5000, description="least passing distance from ships of 50 m or more"
    )
    sailing_distance_m: float = Field(
        default=0.0, ge=0, le=5000, description="least passing distance from vessels under sail"
    )
    fishing_distance_m: float = Field(
        default=0.0, ge=0, le=5000, description="least passing distance from fishing, restricted or towing vessels"
    )

    def changed(self, values: Mapping[str, Any]) -> Self:
        """With whichever settings are among these options or parameters, and are not None."""
        given = {name: values[name] for name in Conduct.model_fields if values.get(name) is not None}
        return validate(type(self), self.model_dump() | given, "the conduct")

    def record(self, safe_distance_m: float, own_length_m: float, is_confined: bool = False) -> Record:
        """As a CONDUCT. `safe_distance_m` holds between small craft."""
        numbers = self.model_dump(include=set(Conduct.model_fields) - {"visibility"})
        sizes = {"safe_distance_m": safe_distance_m, "own_length_m": own_length_m}
        return blank(CONDUCT, **numbers, **sizes, in_fog=self.visibility == "restricted", is_confined=is_confined)
