# The shipped policy: alterations of course and speed, for any number of targets, across hulls and sensors.
format: 1
task: clearance
task_settings:
  model_format: 2
  traffic:
    {weekend: 5500, regatta: 2500, mixed: 2000, helmsmen: 1200, convergent: 600, ships: 200, turning: 600,
     passage: 400, harbour: 300, anchorage: 300, shore: 400, coast: 100, survey: 40}
  held_out: {weekend: 400, regatta: 200, mixed: 200, harbour: 30}
network: clearance
boats: 256
budget: {steps: 3000000}
evaluations: 2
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
bfloat16: true
