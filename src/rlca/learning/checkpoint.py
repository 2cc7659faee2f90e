"""The checkpoint file: safetensors and JSON, so that loading one runs no code."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import safetensors
import safetensors.torch
from torch import Tensor

from rlca.errors import InputError
from rlca.learning.progress import Progress

FORMAT = 1


@dataclass
class Checkpoint:
    """All that a run needs to go on, but for its replay buffer, which is refilled."""

    recipe: dict[str, Any]
    seed: int
    progress: Progress
    log_sizes: dict[str, int]
    """The length of each CSV file, so that rows written after the checkpoint are not written twice."""
    tensors: dict[str, Tensor]

    def to_bytes(self) -> bytes:
        run = {"recipe": self.recipe, "seed": self.seed, "progress": asdict(self.progress), "log_sizes": self.log_sizes}
        return safetensors.torch.save(self.tensors, {"format": str(FORMAT), "run": json.dumps(run)})


def load_checkpoint(path: Path) -> Checkpoint:
    """A checkpoint file, or an error that says why it is none."""
    try:
        with safetensors.safe_open(path, "pt") as file:
            header = file.metadata() or {}
        if header.get("format") != str(FORMAT):
            raise ValueError(f"its format is {header.get('format')}, and this version reads {FORMAT}")
        run = json.loads(header["run"])
        tensors = safetensors.torch.load(path.read_bytes())
        return Checkpoint(run["recipe"], run["seed"], Progress(**run["progress"]), run["log_sizes"], tensors)
    except (safetensors.SafetensorError, KeyError, TypeError, ValueError) as error:
        raise InputError(f"{path}: not a usable checkpoint: {error}") from error
