# The shipped policy: alterations of course and speed, for any number of targets, across hulls and sensors.
format: 1
task: clearance
task_settings:
  traffic: {mixed: 24000, convergent: 12000, ships: 6000, turning: 9000, passage: 4000, harbour: 3000, anchorage: 3000}
  held_out: {mixed: 600, convergent: 100, ships: 40, turning: 400, harbour: 200, anchorage: 200}
network: clearance
boats: 256
budget: {steps: 12000000}
evaluations: 4
exploration: {start: 0.5, end: 0.02, decay_fraction: 0.15}
replay: {capacity: 600000, start_steps: 20000, float16: true}
returns: {discount: 0.98, n_step: 4, cut_at_exploration: true}
target: {update: soft, blend: 0.01}
optimiser:
  learning_rate: 0.0015
  final_learning_rate: 0.00002
  batch: 512
  updates_per_step: 0.00390625 # One for each step of all 256 boats.
  max_gradient_norm: 1.0
