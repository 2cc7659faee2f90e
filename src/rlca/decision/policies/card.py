"""What a model says of itself in its ONNX metadata."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import ValidationError

from rlca.colregs.duties import KEEP
from rlca.decision import features
from rlca.decision.actions import ALTERATIONS, RUDDER_STEPS_DEG, STOP
from rlca.documents import Document
from rlca.errors import InputError
from rlca.state import Records
from rlca.vessel.description import Vessel
from rlca.vessel.heading_control import tuning

FORMAT = 2
"""In format 1 every model of alterations had the same inputs and actions. Both formats are read by name."""
METADATA_KEY = "rlca"

_PAPER_OWN = ("course", "yaw_rate", "rudder", "speed", "terminal_bearing")
_PAPER_OBSTACLE = ("distance", "bearing", "course", "speed")

Span = tuple[float, float]


class Observation(Document):
    """The inputs, in order: each action's features, our own, then each of `targets` targets'."""

    layout: Literal["clearance", "paper"]
    targets: int
    action_features: tuple[str, ...]
    own_features: tuple[str, ...]
    target_features: tuple[str, ...]


class Actions(Document):
    """The outputs: (degrees to starboard of the route, share of cruise speed), or (change of rudder in degrees,)."""

    kind: Literal["alteration", "rudder"]
    values: tuple[tuple[float, ...], ...]


class Coverage(Document):
    """The hulls and speeds that a model was trained on. K and T are scaled to one reference speed."""

    reference_speed_mps: float
    k_per_s: Span
    t_s: Span
    rudder_rate_degps: Span
    speed_mps: Span

    @classmethod
    def around(
        cls, vessel: Vessel, k: Span = (1, 1), t: Span = (1, 1), rate: Span = (1, 1), *, speed_mps: Span
    ) -> Self:
        """`vessel`, with its K, T and rudder rate multiplied by anything within these spans."""
        return cls(
            reference_speed_mps=vessel.reference_speed_mps,
            k_per_s=(vessel.k_per_s * k[0], vessel.k_per_s * k[1]),
            t_s=(vessel.t_s * t[0], vessel.t_s * t[1]),
            rudder_rate_degps=(vessel.rudder_rate_degps * rate[0], vessel.rudder_rate_degps * rate[1]),
            speed_mps=speed_mps,
        )

    def is_outdone_by(self, vessel: Vessel, speed_mps: float) -> bool:
        """Whether a vessel turns as fast and as promptly, under the heading controller, as the worst of these hulls."""
        worst = {"k_per_s": self.k_per_s[0], "t_s": self.t_s[1], "rudder_rate_degps": self.rudder_rate_degps[0]}
        hull = vessel.model_copy(update=worst | {"reference_speed_mps": self.reference_speed_mps}).hull()
        _, _, least_per_s, least_radps = tuning(hull, speed_mps)
        _, _, bandwidth_per_s, turn_radps = tuning(vessel.hull(), speed_mps)
        return bandwidth_per_s >= least_per_s and turn_radps >= least_radps


class ModelCard(Document):
    format: int = FORMAT
    observation: Observation
    actions: Actions
    coverage: Coverage
    training: dict[str, Any] = {}  # noqa: RUF012 (pydantic copies it)
    """Anything that a model's maker wants to keep with it. Our own trainer writes a card beside the model instead."""

    @classmethod
    def for_clearance(cls, coverage: Coverage, version: int = FORMAT) -> Self:
        """The card of a model that orders alterations, with the usual inputs of that format version."""
        of_action, of_own, of_target = features.FORMAT_1 if version == 1 else features.FORMAT_2
        inputs = Observation(
            layout="clearance",
            targets=features.FORMAT_1_TARGETS if version == 1 else features.TARGETS,
            action_features=of_action,
            own_features=of_own,
            target_features=of_target,
        )
        actions = Actions(kind="alteration", values=ALTERATIONS[:STOP] if version == 1 else ALTERATIONS)
        return cls(format=version, observation=inputs, actions=actions, coverage=coverage)

    @classmethod
    def for_paper(cls, obstacles: int, coverage: Coverage) -> Self:
        """The card of a model that reads the paper's state and orders rudder increments."""
        inputs = Observation(
            layout="paper",
            targets=obstacles,
            action_features=(),
            own_features=_PAPER_OWN,
            target_features=_PAPER_OBSTACLE,
        )
        steps = tuple((step,) for step in RUDDER_STEPS_DEG)
        return cls(observation=inputs, actions=Actions(kind="rudder", values=steps), coverage=coverage)

    @classmethod
    def from_metadata(cls, metadata: Mapping[str, str], source: Path) -> Self:
        """A model's card, refused unless its inputs and outputs mean what they mean to this version."""
        if METADATA_KEY not in metadata:
            raise InputError(f"{source}: has no '{METADATA_KEY}' metadata, so its inputs and actions are unknown")
        try:
            card = cls.model_validate_json(metadata[METADATA_KEY])
        except ValidationError as error:
            first = error.errors()[0]
            raise InputError(f"{source}: metadata {'.'.join(map(str, first['loc']))}: {first['msg']}") from error
        if not 1 <= card.format <= FORMAT:
            raise InputError(f"{source}: model format {card.format}, but this version reads formats 1 to {FORMAT}")
        try:
            if card.observation.layout == "clearance":
                card.wiring()
            elif (known := cls.for_paper(card.observation.targets, card.coverage)).observation != card.observation:
                raise ValueError("its observation differs from this version's 'paper' layout")
            elif card.actions != known.actions:
                raise ValueError("its actions differ from this version's 'rudder' set")
        except ValueError as error:
            raise InputError(f"{source}: {error}") from error
        return card

    def wiring(self) -> tuple[list[int], Records]:
        """Which candidate each output values, and where each input is in the table of features."""
        values, inputs, first = self.actions.values, self.observation, KEEP + 1
        if values[:first] != ALTERATIONS[:first] or not set(values[first:]) <= set(ALTERATIONS[first:]):
            raise ValueError("its actions are not among this version's 'alteration' set")
        actions = [*range(first), *map(ALTERATIONS.index, values[first:])]  # type: ignore[arg-type]
        names = inputs.action_features, inputs.own_features, inputs.target_features
        return actions, features.places(actions, names, inputs.targets)

    def to_metadata(self) -> dict[str, str]:
        """The ONNX metadata properties."""
        return {METADATA_KEY: self.model_dump_json()}

    @property
    def action_count(self) -> int:
        return len(self.actions.values)

    @property
    def observation_size(self) -> int:
        inputs = self.observation
        of_actions = self.action_count * len(inputs.action_features)
        return of_actions + len(inputs.own_features) + inputs.targets * len(inputs.target_features)

    def check_covers(self, vessel: Vessel, speed_mps: float) -> None:
        """Refuse a hull or a cruise speed that the model was not trained on.

        A model that orders headings feels only how the hull follows them, so any hull that does so well enough is fine.
        """
        is_handy = self.actions.kind == "alteration" and self.coverage.is_outdone_by(vessel, speed_mps)
        pace = self.coverage.reference_speed_mps / vessel.reference_speed_mps
        for name, value, (low, high) in (
            ("K", vessel.k_per_s * pace, self.coverage.k_per_s),
            ("T", vessel.t_s / pace, self.coverage.t_s),
            ("rudder rate", vessel.rudder_rate_degps, self.coverage.rudder_rate_degps),
            ("cruise speed", speed_mps, self.coverage.speed_mps),
        ):
            if not low * 0.999 <= value <= high * 1.001 and (name == "cruise speed" or not is_handy):
                # She states neither, so say which of her own figures stands behind it.
                own = (
                    {"K": "turn_rate_degps", "T": "lag_s", "rudder rate": "lag_s"}.get(name) if vessel.autopilot else ""
                )
                raise InputError(
                    f"the model was trained for a {name} of {low:.3g} to {high:.3g}, and {vessel.name} has {value:.3g}"
                    + (f", which stands for her autopilot's {own}" if own else "")
                )
