"""Where a training run stands."""

from dataclasses import dataclass, field


@dataclass
class Progress:
    """Counters of a run, from its first start. Steps are those of single boats; returns have no exploration bonus."""

    steps: int = 0
    episodes: int = 0
    updates: int = 0
    seconds: float = 0.0
    fraction: float = 0.0
    """Of the budget."""
    epsilon: float = 1.0
    mean_return: float | None = None
    """Over the latest 100 episodes."""
    evaluations: int = 0
    score: float | None = None
    figures: dict[str, float] = field(default_factory=dict)
    """The latest held-out evaluation."""
    best_score: float | None = None
    best_figures: dict[str, float] = field(default_factory=dict)
    best_steps: int = 0
    """The evaluation of the policy that is kept."""
    top_score: float | None = None
    """The highest so far, which the kept policy's may fall short of by chance."""

    @property
    def finished(self) -> bool:
        """Whether the budget is spent, rather than the run cancelled or under way."""
        return self.fraction >= 1.0


def describe(figures: dict[str, float]) -> str:
    """Named figures on one line."""
    return ", ".join(f"{name} {value:.4g}" for name, value in figures.items())
