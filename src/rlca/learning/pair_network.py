"""The default network. It values each action against each pressing target, and adds these up.

One small network reads every such pair, in the target's frame, at the moment when the boat has come round. So each
passing teaches it something about all actions and all targets, and it learns where a craft that turns could catch her.
"""

from itertools import pairwise

import torch
from pydantic import Field
from torch import Tensor, nn

from rlca.colregs.duties import ACTIONS, KEEP
from rlca.decision.features import FORMAT_2, LAG, TARGETS
from rlca.documents import Document
from rlca.errors import InputError

_ACTION_WIDTH, _OWN_WIDTH, _TARGET_WIDTH = map(len, FORMAT_2)
_PARTS = [ACTIONS * _ACTION_WIDTH, _OWN_WIDTH, TARGETS * _TARGET_WIDTH]
_NAMES = FORMAT_2[2]
_SIDE = _NAMES.index("side")  # What follows it is not bounded, and serves only the geometry.
_TURNS = slice(_NAMES.index("turn_rate"), _NAMES.index("earlier_turn") + 1)
_PAIR_WIDTH = 9
_VALUE_SCALE = 0.1  # Costs are small, and so should the first values be.


def _layers(*widths: int) -> nn.Sequential:
    layers = nn.Sequential()
    for width_in, width_out in pairwise(widths):
        layers.extend([nn.Linear(width_in, width_out), nn.ReLU(inplace=True)])
    return layers


class PairNetwork(nn.Module):
    """Q = V + A − mean(A) + the sum over targets of each pair's value."""

    class Settings(Document):
        action_units: int = Field(default=24, gt=0, le=1024)
        picture_units: int = Field(default=64, gt=0, le=4096)
        target_units: int = Field(default=64, gt=0, le=1024)
        pair_units: int = Field(default=32, gt=1, le=1024)

    def __init__(self, settings: Settings, inputs: int, actions: int, dueling: bool) -> None:
        super().__init__()
        if inputs != sum(_PARTS):
            raise InputError("network: pairs needs the clearance task with model_format 2; format 1 has clearance")
        self.dueling = dueling
        action, picture, target, pair = (settings.model_dump()[name] for name in self.Settings.model_fields)
        self.outlook = _layers(_ACTION_WIDTH, action)
        self.target = _layers(_SIDE + 3, target, target)
        summary = nn.Linear(_OWN_WIDTH + (KEEP + 1) * _ACTION_WIDTH + action + target, picture)
        self.picture = nn.Sequential(summary, nn.LayerNorm(picture), nn.ReLU(), *_layers(picture, picture))
        self.value, self.context = nn.Linear(picture, 1), nn.Linear(picture, action)
        self.critic, self.advantage = nn.Linear(action, action, bias=False), nn.Linear(action, 1, bias=False)
        self.pair_context, self.pair_geometry = nn.Linear(target, pair), nn.Linear(_PAIR_WIDTH, pair, bias=False)
        self.pair = nn.Sequential(*_layers(pair, pair // 2), nn.Linear(pair // 2, 1))

    def forward(self, observation: Tensor, chosen: Tensor | None = None) -> Tensor:
        """The value of every action, or only of the one `chosen` in each row, which is far cheaper."""
        flat, own, targets = observation.split(_PARTS, 1)
        actions, targets = flat.reshape(-1, ACTIONS, _ACTION_WIDTH), targets.reshape(-1, TARGETS, _TARGET_WIDTH)
        her = dict(zip(_NAMES, targets.split(1, 2), strict=True))
        each = self.target(torch.cat([targets[:, :, :_SIDE], targets[:, :, _TURNS] * her["side"]], 2))
        weights = her["proximity"] + 0.2 * her["side"].abs()  # An empty place is all zeros.

        outlooks = self.outlook(actions)
        # FOLLOW and KEEP come first among the actions, and between them they describe the present conflict.
        summary = own, flat[:, : (KEEP + 1) * _ACTION_WIDTH], outlooks.mean(1), 0.3 * (each * weights).sum(1)
        picture = self.picture(torch.cat(summary, 1))
        judged = self.critic(outlooks) + self.context(picture).unsqueeze(1)
        values = self.advantage(judged.relu_()).squeeze(2).float()
        if self.dueling:
            with torch.autocast("cpu", enabled=False):  # Actions differ by less than bfloat16 resolves.
                values = values + (self.value(picture.float()) - values.mean(1, keepdim=True))

        if chosen is not None:
            values, actions = values.gather(1, chosen), actions.take_along_dim(chosen.unsqueeze(2), 1)
        geometry = pair_geometry(her, *actions[:, :, LAG:].transpose(1, 2).split(1, 1))
        hidden = self.pair_geometry(geometry.reshape(_PAIR_WIDTH, -1).T)
        hidden = hidden.reshape(-1, TARGETS, ACTIONS if chosen is None else 1, self.pair_geometry.out_features)
        pairs = self.pair(hidden.add_(self.pair_context(each).unsqueeze(2)).relu_()).squeeze(3)
        return _VALUE_SCALE * (values + (pairs.float() * weights).sum(1))

    def value_of(self, observation: Tensor, chosen: Tensor) -> Tensor:
        return self.forward(observation, chosen)


def pair_geometry(her: dict[str, Tensor], lag: Tensor, ahead: Tensor, athwart: Tensor) -> Tensor:
    """Where the boat is in each target's frame once an action has taken hold, and how she then passes.

    The result is [feature, batch, target, action]. Lengths are safe distances, and times are tens of seconds.
    """
    cos, sin, towards = her["route_cos"] * her["reach"], her["route_sin"] * her["reach"], athwart * her["side"]
    along, across = ahead * cos - towards * sin, ahead * sin + towards * cos
    x = her["range"] * her["aspect_cos"] + (her["own_along"] - her["run"]) * lag
    y = her["range"] * her["aspect_sin"] + her["own_across"] * lag
    closing = along - her["run"]
    speed = (closing * closing + across * across + 1e-4).sqrt()
    miss, time = (x * across - y * closing) / speed, (x * closing + y * across) / (speed * speed)
    distance = (x * x + y * y + 1e-4).sqrt()
    proximity = 2.0 / (3.0 + distance)
    where = x * proximity, y * proximity, 3.0 * proximity, y / (0.3 + distance)
    passing = miss / (0.75 + 0.5 * miss.abs()), time / (1.0 + 0.5 * time.abs())
    return torch.stack([*where, *passing, along, across, lag.expand(-1, TARGETS, -1)])
