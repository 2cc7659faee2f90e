# The shipped policy: alterations of course and speed, for any number of targets, across hulls and sensors.
format: 1
task: clearance
task_settings:
  model_format: 2
  traffic:
    {close_quarters: 9000, weekend: 3500, regatta: 1300, mixed: 2500, helmsmen: 1500, convergent: 700, ships: 250,
     turning: 900, passage: 500, harbour: 700, anchorage: 400, shore: 600, coast: 200, survey: 50}
  held_out: {weekend: 400, regatta: 200, mixed: 200, harbour: 30}
network: pairs
boats: 256
budget: {steps: 8000000}
evaluations: 2
exploration: {start: 0.5, end: 0.02, decay_fraction: 0.1}
replay: {capacity: 1000000, start_steps: 20000, float16: true}
returns: {discount: 0.975, n_step: 4, cut_at_exploration: true}
target: {update: soft, blend: 0.01}
optimiser:
  learning_rate: 0.002
  final_learning_rate: 0.00002
  batch: 512
  updates_per_step: 0.00390625 # One for each step of all 256 boats.
  max_gradient_norm: 1.0
bfloat16: true
