"""ε-greedy actions, and the paper's category-based exploration bonus."""

from collections import Counter

import numpy as np

from rlca.learning.task import Flags, Integers
from rlca.state import Floats

COUNT_OFFSET = 1e-4  # δt of equation 33


def explore(best: Integers, masks: Flags, epsilon: float, rng: np.random.Generator) -> Integers:
    """`best`, each replaced with chance `epsilon` by any of its allowed actions."""
    actions = best.copy()
    rows = np.flatnonzero(rng.random(len(best)) < epsilon)
    if rows.size:
        actions[rows] = (rng.random((rows.size, masks.shape[1])) + masks[rows]).argmax(axis=1)
    return actions


class CategoryBonus:
    """Equation 33: a state in a category that has been seen n times earns σ / (√n + δt)."""

    def __init__(self, sigma: float) -> None:
        self.sigma = sigma
        self.visits: Counter[int] = Counter()

    def reward(self, categories: Integers, counted: Flags) -> Floats:
        """Count a visit for each `counted` boat, and give every boat's bonus."""
        visited = categories[counted].tolist()
        self.visits.update(visited)
        bonus = np.zeros(len(categories))
        bonus[counted] = self.sigma / (np.sqrt([self.visits[category] for category in visited]) + COUNT_OFFSET)
        return bonus
