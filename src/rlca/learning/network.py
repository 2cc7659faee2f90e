"""The paper's Q-network, and the head that every network ends in.

A recipe builds a network as `Network(settings, inputs, actions, dueling)`, with `Network.Settings` the form of its
`network_settings`. It maps observations [batch, inputs] to Q-values [batch, actions]. It may also have
`value_of(observations, actions [batch, 1])`, where one action is cheaper to value than all.
"""

from itertools import pairwise
from typing import Annotated

import torch
from pydantic import Field
from torch import Tensor, nn

from rlca.documents import Document


class QHead(nn.Module):
    """Features to Q-values. With `dueling`, Q = V + A − mean(A) (Wang et al. 2016; the paper's equation 31)."""

    def __init__(self, features: int, actions: int, dueling: bool) -> None:
        super().__init__()
        self.dueling = dueling
        self.linear = nn.Linear(features, actions + dueling)

    def forward(self, features: Tensor) -> Tensor:
        # Always float32: neighbouring actions differ by less than bfloat16 resolves.
        with torch.autocast("cpu", enabled=False):
            outputs = self.linear(features.float())
        if not self.dueling:
            return outputs
        value, advantages = outputs[:, :1], outputs[:, 1:]
        return advantages + (value - advantages.mean(dim=1, keepdim=True))


class Perceptron(nn.Sequential):
    """Fully connected ReLU layers."""

    class Settings(Document):
        hidden: list[Annotated[int, Field(gt=0, le=8192)]] = Field(default=[128, 128], min_length=1, max_length=16)

    def __init__(self, settings: Settings, inputs: int, actions: int, dueling: bool) -> None:
        super().__init__()
        for width_in, width_out in pairwise([inputs, *settings.hidden]):
            self.extend([nn.Linear(width_in, width_out), nn.ReLU(inplace=True)])
        self.append(QHead(settings.hidden[-1], actions, dueling))
