# Double DQN with a soft target, on a 2-D re-creation of Udacity's banana task. It shows any Gymnasium environment.
format: 1
task: gymnasium
task_settings: {id: "rlca.environments:rlca/Banana-v0", evaluation_episodes: 100}
boats: 16
network_settings: {hidden: [64, 64]}
dueling: false
budget: {episodes: 800}
evaluations: 4
exploration: {start: 1.0, end: 0.01, decay_fraction: 0.4}
replay: {capacity: 100000}
target: {double: true, update: soft, blend: 0.01}
optimiser: {learning_rate: 1.0e-3, final_learning_rate: 1.0e-4, batch: 128, updates_per_step: 0.125}
