"""The page beside a trained model that says how it was made."""

import platform
import re
from pathlib import Path

import torch
import yaml

from rlca import __version__
from rlca.learning.progress import Progress
from rlca.learning.recipe import Recipe


def processor_listing() -> str:
    """What Linux says of the processor: its name and its instruction sets. Empty on other systems."""
    listing = Path("/proc/cpuinfo")
    return listing.read_text() if listing.exists() else ""


def hardware(device: torch.device) -> str:
    """The name of what does the arithmetic."""
    if device.type == "cuda":
        return torch.cuda.get_device_name(device)
    name = re.search(r"model name\s*: (.*)", processor_listing())
    return name[1] if name else platform.machine()


def recipe_text(recipe: Recipe) -> str:
    """The recipe as a file that stands alone, with every default and the vessel written out."""
    return yaml.safe_dump(recipe.model_dump(mode="json"), sort_keys=False, default_flow_style=None, width=116)


def card_text(recipe: Recipe, seed: int, command: str, machine: str, progress: Progress) -> str:
    """The model's card, in Markdown."""
    source = "identified from a trial" if recipe.vessel.identified else "assumed, not identified"
    facts = {
        "Command": f"`{command}`" if command else "none: started from Python or ROS, with the recipe below",
        "Seed": seed,
        "Vessel": f"{recipe.vessel.name} (coefficients {source})",
        "Run": f"{progress.steps:,} steps, {progress.episodes:,} episodes, {progress.updates:,} updates",
        "Time": f"{progress.seconds / 60:.1f} minutes, {progress.fraction:.0%} of the budget",
        "Kept": f"the policy at step {progress.best_steps:,}, chosen from {progress.evaluations} evaluations",
        "Hardware": machine,
        "Software": f"rlca {__version__}, torch {torch.__version__}",
    }
    figures = {"score": progress.best_score, **progress.best_figures}
    return "\n".join(
        [
            f"# Model card: {recipe.name}\n\n| | |\n|---|---|",
            *(f"| {name} | {value} |" for name, value in facts.items()),
            "\n## Held-out evaluation\n",
            "In simulation. These episodes also chose the policy, so the figures lean high.\n",
            "| Figure | Value |\n|---|---|",
            *(f"| {name} | {value:.5g} |" for name, value in figures.items()),
            f"\n## Recipe\n\n```yaml\n{recipe_text(recipe)}```\n",
        ]
    )
