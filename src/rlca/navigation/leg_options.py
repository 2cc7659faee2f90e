"""What a user may say of a leg, in a mission file or a scenario."""

import math
from collections.abc import Sequence
from typing import Any, Self, TypeVar

from pydantic import Field, model_validator

from rlca.documents import Document
from rlca.navigation.legs import Kind
from rlca.state import Records

SURVEY_LINE_M = 100.0
MAX_HOLD_S = 48 * 3600.0
_ROUNDING_M = 0.5  # A leg that was drawn 100 m long is still that long after a file has rounded its ends.


class LegOptions(Document):
    """They belong to the waypoint that the leg leads to."""

    line: bool = Field(default=False, description="hold the straight line from the waypoint before")
    speed_mps: float | None = Field(default=None, ge=0.3, le=100, description="at most the cruise speed is made")
    radius_m: float | None = Field(default=None, ge=1, le=5000, description="how near to come, or to keep to a line")
    hold_s: float | None = Field(default=None, gt=0, le=MAX_HOLD_S, description="hold station there for this long")

    @model_validator(mode="after")
    def _is_of_one_kind(self) -> Self:
        if self.line and self.hold_s:
            raise ValueError("a leg is a line or a hold, not both: give the waypoint twice")
        return self

    @property
    def said(self) -> dict[str, Any]:
        """The options that were set, as a file has them."""
        return self.model_dump(include=set(LegOptions.model_fields), exclude_defaults=True)

    @property
    def is_plain(self) -> bool:
        return not (self.line or self.speed_mps or self.radius_m or self.hold_s)


PLAIN = LegOptions()
Options = TypeVar("Options", bound=LegOptions)


def with_options(legs: Records, options: Sequence[LegOptions]) -> Records:
    """Write the options into as many LEG records."""
    for row, each in enumerate(options):
        if not each.is_plain:
            leg = legs[row]
            leg["kind"] = Kind.LINE if each.line else Kind.HOLD if each.hold_s else Kind.TRANSIT
            leg["speed_mps"], leg["radius_m"], leg["duration_s"] = (
                each.speed_mps or 0,
                each.radius_m or 0,
                each.hold_s or 0,
            )
    return legs


def as_survey(options: Sequence[Options], corners: Sequence[Sequence[float]], first_is_clear: bool) -> list[Options]:
    """Every long leg as a line. `corners` are in metres, and start where the boat is.

    Nobody drew the first leg, so it stays a transit unless the straight way is clear.
    """
    lengths_m = list(map(math.dist, corners, corners[1:]))
    lengths_m[0] *= first_is_clear
    return [
        # An arrival radius does not say how near to keep to a line.
        each.model_copy(update={"line": True, "radius_m": None})
        if length_m >= SURVEY_LINE_M - _ROUNDING_M and not (each.line or each.hold_s)
        else each
        for each, length_m in zip(options, lengths_m, strict=True)
    ]
