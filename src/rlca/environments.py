"""Importing this registers the Gymnasium environments: `gymnasium.make("rlca.environments:rlca/Paper-v0")`."""

import gymnasium

from rlca.learning.banana import EPISODE_STEPS

for _name, _recipe in ("Clearance", "default"), ("Paper", "paper"):
    gymnasium.register(
        f"rlca/{_name}-v0",
        entry_point="rlca.learning.gymnasium_env:TaskEnv",
        vector_entry_point="rlca.learning.gymnasium_env:TaskVectorEnv",
        kwargs={"recipe": _recipe},
    )
gymnasium.register("rlca/Banana-v0", entry_point="rlca.learning.banana:BananaEnv", max_episode_steps=EPISODE_STEPS)
