"""What a training run leaves on disk."""

import csv
import os
import shutil
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.figure import Figure
from torch.utils.tensorboard import SummaryWriter

from rlca.errors import InputError
from rlca.learning.checkpoint import Checkpoint, load_checkpoint

POLICY = "policy.onnx"
CARD = "policy.md"
RECIPE = "recipe.yaml"
CHECKPOINT = "checkpoint.safetensors"
METRICS = "metrics.csv"
EPISODES = "episodes.csv"
CURVE = "learning_curve.png"
TENSORBOARD = "tensorboard"


def claim(path: Path, resume: bool, overwrite: bool) -> Checkpoint | None:
    """Check that a run may use this folder, changing nothing, and give the checkpoint to go on from, if any."""
    if resume and (path / CHECKPOINT).is_file():
        return load_checkpoint(path / CHECKPOINT)
    if overwrite or not path.exists() or not any(path.iterdir()):
        return None
    if resume:
        raise InputError(f"{path}: has no {CHECKPOINT} to resume from")
    raise InputError(f"{path}: not empty; choose another folder, or ask to resume or to overwrite the run in it")


def read_table(path: Path) -> Any:
    """One of a run's CSV files as a structured array."""
    return np.atleast_1d(np.genfromtxt(path, delimiter=",", names=True, deletechars=""))


class RunFolder:
    """Writes a run's files. Other files in the folder are left alone."""

    def __init__(self, path: Path, checkpoint: Checkpoint | None) -> None:
        self.path = path
        path.mkdir(parents=True, exist_ok=True)
        if checkpoint is None:
            for name in CHECKPOINT, POLICY, CARD, CURVE:
                (path / name).unlink(missing_ok=True)
            shutil.rmtree(path / TENSORBOARD, ignore_errors=True)
        self._logs = {name: (path / name).open("a", newline="") for name in (METRICS, EPISODES)}
        for name, file in self._logs.items():
            file.truncate(min(file.tell(), checkpoint.log_sizes[name]) if checkpoint else 0)
            file.seek(0, os.SEEK_END)
        self._episodes = csv.writer(self._logs[EPISODES])
        if self._logs[EPISODES].tell() == 0:
            self._episodes.writerow(["steps", "length", "episode_return"])
        stale_from = checkpoint.progress.steps + 1 if checkpoint else None
        self._board = SummaryWriter(str(path / TENSORBOARD), purge_step=stale_from)

    def write(self, name: str, content: bytes) -> None:
        """Replace a file in one step, so that a kill or a power cut leaves the old one or the new."""
        partial = self.path / f".{name}.partial"
        with partial.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(self.path / name)

    def log_episodes(self, rows: Iterable[Sequence[float]]) -> None:
        """Add finished episodes: the run's steps so far, their length and their return."""
        self._episodes.writerows(rows)

    def log_metrics(self, steps: int, metrics: Mapping[str, float | None]) -> None:
        """Add one evaluation's row."""
        writer = csv.writer(self._logs[METRICS])
        if self._logs[METRICS].tell() == 0:
            writer.writerow(["steps", *metrics])
        writer.writerow([steps, *metrics.values()])
        for name, value in metrics.items():
            if value is not None:
                self._board.add_scalar(name, value, steps)

    def flush(self) -> dict[str, int]:
        """Write out the logs, and give their lengths."""
        self._board.flush()
        for file in self._logs.values():
            file.flush()
        return {name: file.tell() for name, file in self._logs.items()}

    def draw_curve(self) -> None:
        """The learning curve: training's mean return above the held-out score."""
        self.flush()
        table = read_table(self.path / METRICS)
        figure = Figure(figsize=(7, 5), layout="constrained")
        labels = {"mean_return": "Mean return, last 100 episodes", "score": "Held-out score"}
        for axes, (column, label) in zip(figure.subplots(2, sharex=True), labels.items(), strict=True):
            axes.plot(table["steps"], table[column], marker=".")
            axes.set_ylabel(label)
            axes.grid(alpha=0.3)
        axes.set_xlabel("Steps")
        figure.savefig(self.path / CURVE, dpi=100)

    def close(self) -> None:
        self._board.close()
        for file in self._logs.values():
            file.close()
