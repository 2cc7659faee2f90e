"""The network of format 1 runs: one small critic, shared by all actions, reads each outlook beside the picture."""

import torch
from pydantic import Field
from torch import nn

from rlca.colregs.duties import ACTIONS, KEEP
from rlca.decision.features import FORMAT_1, FORMAT_2
from rlca.documents import Document
from rlca.learning.network import QHead


class ClearanceNetwork(nn.Module):
    """A dueling Q-network for the `clearance` observation.

    What it learns of one action holds for the others, so it needs few samples for each.
    """

    class Settings(Document):
        action_units: int = Field(default=32, gt=0, le=1024)
        picture_units: int = Field(default=128, gt=0, le=4096)

    def __init__(self, settings: Settings, inputs: int, actions: int, dueling: bool) -> None:
        super().__init__()
        self.width = len((FORMAT_2 if actions == ACTIONS else FORMAT_1)[0])
        self.actions, self.own_start = actions, actions * self.width
        narrow, wide = settings.action_units, settings.picture_units
        self.outlook = nn.Sequential(nn.Linear(self.width, narrow), nn.ReLU(inplace=True))
        self.picture = nn.Sequential(
            nn.Linear(inputs - self.own_start + (KEEP + 1) * self.width + narrow, wide),
            nn.LayerNorm(wide),
            nn.ReLU(inplace=True),
            nn.Linear(wide, wide),
            nn.ReLU(inplace=True),
        )
        self.head = QHead(wide, actions, dueling)
        self.context = nn.Linear(wide, narrow)
        self.critic = nn.Linear(narrow, narrow, bias=False)
        self.advantage = nn.Linear(narrow, 1, bias=False)

    def forward(self, observation: torch.Tensor) -> torch.Tensor:
        outlooks = self.outlook(observation[:, : self.own_start].reshape(-1, self.width))
        narrow = self.critic.in_features
        # FOLLOW and KEEP come first among the actions, and between them they describe the present conflict.
        summary = observation[:, : (KEEP + 1) * self.width], observation[:, self.own_start :]
        picture = self.picture(torch.cat([*summary, outlooks.reshape(-1, self.actions, narrow).mean(1)], 1))
        judged = self.critic(outlooks).reshape(-1, self.actions, narrow) + self.context(picture).unsqueeze(1)
        advantages = self.advantage(judged.relu_()).squeeze(2)
        return self.head(picture) + advantages - advantages.mean(1, keepdim=True)
