import pytest

from rlca.learning.recipe import load_recipe


@pytest.fixture(scope="session")
def small():
    """Changes that shrink the paper's recipes to a fraction of a second."""
    return {
        "network_settings.hidden": [16],
        "task_settings.evaluation_episodes": 2,
        "task_settings.max_steps": 40,
        "optimiser.batch": 16,
        "optimiser.updates_per_step": 0.125,
        "replay.start_steps": 64,
        "replay.capacity": 400,
        "target.copy_every_steps": 100,
        "exploration.decay_steps": 300,
        "evaluations": 2,
        "bfloat16": False,
    }


@pytest.fixture(scope="session")
def recipe(small):
    return load_recipe("paper", small, steps=600)
