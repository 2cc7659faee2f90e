"""The vessel file: a hull's coefficients and the limits of its gear."""

import math
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, SerializerFunctionWrapHandler, model_serializer, model_validator

from rlca import documents, resources
from rlca.documents import Document
from rlca.errors import InputError
from rlca.state import Record, blank, layout

HULL = layout(
    "reference_speed_mps k_per_s t_s alpha_s2_per_rad2 rudder_limit_rad rudder_rate_radps rudder_lag_s"
    " rudder_offset_rad speed_lag_s length_m full_rudder_speed_mps"
)
"""A vessel file in the form that kernels take."""

SAFETY_DEPTH_M = 1.5

_STAND_IN_LIMIT_DEG, _LEAST_LAG_S = 35.0, 3.4


class Autopilot(Document):
    """How a boat that steers herself answers a new heading, at the reference speed."""

    turn_rate_degps: float = Field(ge=0.5, le=180, description="her rate of turn in a large alteration")
    lag_s: float = Field(gt=0, le=40, description="the time to make about 60% of a small one")

    def stand_in(self) -> dict[str, float]:
        """A hull and a rudder that, under our heading controller, turn as she does. All else plans with these.

        The controller turns at 12°/s or less on 95% of the rudder, and lags by twice the sum of T, the gear's lag, half
        the time to put that rudder on, and 0.2 s. A boat that is quicker is planned for as if she were not.
        """
        working_deg, lag_s = 0.95 * _STAND_IN_LIMIT_DEG, max(self.lag_s, _LEAST_LAG_S)
        rest_s = lag_s / 4 - 0.2
        return {
            "k_per_s": min(self.turn_rate_degps, 12.0) / working_deg,
            "t_s": min(rest_s, 1.0),
            "alpha_s2_per_rad2": 0.0,
            "rudder_limit_deg": _STAND_IN_LIMIT_DEG,
            "rudder_rate_degps": working_deg / (lag_s / 2),
            "rudder_lag_s": max(rest_s - 1.0, 0.0),
            "rudder_offset_deg": 0.0,
            "full_rudder_speed_mps": 50.0,
        }


class Vessel(Document):
    """Norrbin coefficients hold at the reference speed: K grows in proportion to speed, and T shrinks.

    A boat with an `autopilot` states no coefficients and no rudder. They are filled in, and are never written out.
    """

    format: Literal[1] = 1
    name: str
    identified: bool = Field(default=False, description="whether the coefficients come from a trial")
    length_m: float = Field(gt=0, le=500)
    reference_speed_mps: float = Field(gt=0, le=50)
    autopilot: Autopilot | None = None
    k_per_s: float = Field(gt=0, le=20)
    t_s: float = Field(gt=0, le=200)
    alpha_s2_per_rad2: float = Field(ge=0)
    rudder_limit_deg: float = Field(gt=0, le=60)
    rudder_rate_degps: float = Field(gt=0, le=180)
    rudder_lag_s: float = Field(default=0.0, ge=0, le=10, description="first-order lag of the gear behind its order")
    rudder_offset_deg: float = Field(default=0.0, ge=-15, le=15, description="the angle at which she runs straight")
    speed_lag_s: float = Field(gt=0, le=600)
    full_rudder_speed_mps: float = Field(default=7.0, gt=0, le=50, description="above it the rudder limit tightens")
    compass_offset_deg: float = Field(default=0.0, ge=-180, le=180, description="added to the compass's heading")
    antenna_forward_m: float = Field(default=0.0, ge=-250, le=250, description="GNSS antenna, from the boat's centre")
    antenna_starboard_m: float = Field(default=0.0, ge=-50, le=50)
    safety_depth_m: float = Field(default=SAFETY_DEPTH_M, gt=0, le=50, description="the least charted depth to sail in")
    air_draught_m: float | None = Field(default=None, gt=0, le=100, description="the height to clear under bridges")

    @model_validator(mode="before")
    @classmethod
    def _with_a_stand_in(cls, content: Any) -> Any:
        given = {documents.bare(str(key)): value for key, value in content.items()} if isinstance(content, dict) else {}
        if given.get("autopilot") is None:
            return content
        try:
            stand_in = documents.validate(Autopilot, given["autopilot"], "autopilot").stand_in()
        except InputError as error:
            raise ValueError(str(error)) from error
        for name in stand_in:
            if documents.bare(name) in given:
                raise ValueError(f"{name}: a boat with an autopilot has none: leave out one or the other")
        return content | stand_in

    @model_serializer(mode="wrap")
    def _as_stated(self, serialize: SerializerFunctionWrapHandler) -> dict[str, Any]:
        unstated = self.autopilot.stand_in() if self.autopilot else ("autopilot",)
        return {name: value for name, value in serialize(self).items() if name not in unstated}

    def with_autopilot(self, autopilot: Autopilot) -> Self:
        """The same boat, steered by this autopilot."""
        return self.model_copy(update={"autopilot": autopilot, **autopilot.stand_in()})

    def steady_turn_radps(self, rudder_rad: float, speed_mps: float) -> float:
        """The rate of turn, to starboard, that a rudder angle settles to: the real root of α·r³ + r = K·δ."""
        drive = self._k_per_s(speed_mps) * (rudder_rad - math.radians(self.rudder_offset_deg))
        scale = math.sqrt(3 * self.alpha_s2_per_rad2)
        return 2 / scale * math.sinh(math.asinh(1.5 * scale * drive) / 3) if scale else drive

    def rudder_for_turn_rad(self, rate_radps: float, speed_mps: float) -> float:
        """The inverse of `steady_turn_radps`, within the rudder's limit."""
        drive = rate_radps + self.alpha_s2_per_rad2 * rate_radps**3
        angle_deg = math.degrees(drive / self._k_per_s(speed_mps)) + self.rudder_offset_deg
        return math.radians(min(max(angle_deg, -self.rudder_limit_deg), self.rudder_limit_deg))

    def _k_per_s(self, speed_mps: float) -> float:
        return self.k_per_s * max(speed_mps / self.reference_speed_mps, 0.05)

    def hull(self) -> Record:
        """This vessel as a HULL record."""
        return blank(
            HULL,
            reference_speed_mps=self.reference_speed_mps,
            k_per_s=self.k_per_s,
            t_s=self.t_s,
            alpha_s2_per_rad2=self.alpha_s2_per_rad2,
            rudder_limit_rad=math.radians(self.rudder_limit_deg),
            rudder_rate_radps=math.radians(self.rudder_rate_degps),
            rudder_lag_s=self.rudder_lag_s,
            rudder_offset_rad=math.radians(self.rudder_offset_deg),
            speed_lag_s=self.speed_lag_s,
            length_m=self.length_m,
            full_rudder_speed_mps=self.full_rudder_speed_mps,
        )


def load_vessel(name_or_file: str | Path) -> Vessel:
    """A built-in vessel such as `lanxin`, or a vessel file."""
    return documents.load(Vessel, resources.find("vessel", name_or_file))
