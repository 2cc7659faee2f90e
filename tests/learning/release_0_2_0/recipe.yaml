format: 1
name: default
task: clearance
task_settings:
  traffic: {mixed: 200, convergent: 20, ships: 10, turning: 10, passage: 1, harbour: 1, anchorage: 1}
  held_out: {mixed: 20, convergent: 1, ships: 1, turning: 1, harbour: 1, anchorage: 1}
vessel: {format: 1, name: lanxin, identified: false, length_m: 7.02, reference_speed_mps: 5.6, k_per_s: 0.71, t_s: 0.33,
  alpha_s2_per_rad2: 1.1, rudder_limit_deg: 35.0, rudder_rate_degps: 10.0, rudder_lag_s: 0.0, rudder_offset_deg: 0.0,
  speed_lag_s: 8.0, full_rudder_speed_mps: 7.0, compass_offset_deg: 0.0, antenna_forward_m: 0.0, antenna_starboard_m: 0.0}
boats: 256
network: clearance
network_settings: {action_units: 12, picture_units: 16}
dueling: true
budget: {steps: 300000, episodes: null, minutes: null}
evaluations: 2
exploration: {start: 0.5, end: 0.02, decay_steps: null, decay_fraction: 0.15, category_bonus: 0.0}
replay: {capacity: 60000, start_steps: 2000, discard_half: false, float16: true}
returns: {discount: 0.98, n_step: 4, cut_at_exploration: true, reward_scale: 1.0}
target: {double: true, update: soft, copy_every_steps: 10000, blend: 0.01}
optimiser: {method: adam, learning_rate: 0.0015, final_learning_rate: 2.0e-05, batch: 512, updates_per_step: 0.00390625,
  loss: huber, max_gradient_norm: 1.0}
bfloat16: false
threads: 1
