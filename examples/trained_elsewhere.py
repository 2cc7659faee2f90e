"""Train with Stable-Baselines3, and export the network as a model that the boat accepts.

python examples/trained_elsewhere.py runs/sb3.onnx
rlca eval paper --policy runs/sb3.onnx --no-guard
"""

import argparse
from pathlib import Path

import gymnasium
from gymnasium.wrappers import TransformReward
from stable_baselines3 import DQN

from rlca.learning.export import to_onnx


def main(path: Path, steps: int) -> None:
    environment = TransformReward(gymnasium.make("rlca.environments:rlca/Paper-v0"), lambda reward: reward / 100)
    model = DQN(
        "MlpPolicy", environment, learning_rate=5e-4, batch_size=128, n_steps=3, target_update_interval=1000, seed=0
    )
    model.learn(steps)

    # Any torch module from observations to one value for each action will do. The metadata tells the boat what the
    # inputs and outputs mean, and for which hull and speed.
    task = environment.get_wrapper_attr("task")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(to_onnx(model.q_net, task.observations, task.metadata()))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", type=Path, help="the ONNX file to write")
    parser.add_argument("--steps", type=int, default=40_000)
    main(**vars(parser.parse_args()))
