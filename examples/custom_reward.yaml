# From the repository's root: python -m rlca train examples/custom_reward.yaml --out runs/gentle
extends: paper
task: examples.custom_reward:GentleRudder
task_settings: {cost_per_degree: 2.0}
# A smaller network and fewer updates than the paper's, to finish within a minute.
boats: 16
network_settings: {hidden: [128, 128]}
optimiser: {learning_rate: 3.0e-4, batch: 256, updates_per_step: 0.125}
budget: {episodes: 400}
evaluations: 4
