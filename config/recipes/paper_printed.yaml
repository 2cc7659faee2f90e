# The method of Fan, Sun and Wang (2022) with its rewards as printed, and its Table 2. See docs/paper.md.
format: 1
task: paper
vessel: lanxin
boats: 8  # The paper sails one. Eight make the same updates with an eighth of the calls to choose actions.
network: mlp
network_settings: {hidden: [512, 512]}
dueling: true
budget: {episodes: 2000}
evaluations: 50
exploration: {start: 1.0, end: 0.1, decay_steps: 30000, category_bonus: 0.005}  # Table 2 says 0.01, the text 0.1.
replay: {capacity: 350000, start_steps: 2000, discard_half: true}
returns: {discount: 0.99, n_step: 1, reward_scale: 0.001}
target: {double: true, update: hard, copy_every_steps: 5360}
optimiser: {method: rmsprop, learning_rate: 1.0e-4, batch: 600, updates_per_step: 1, loss: squared}
bfloat16: true
