# An example of a boat that steers herself, such as a catamaran with two thrusters. The figures are ASSUMED.
format: 1
name: catamaran
identified: false
length_m: 4
reference_speed_mps: 2.5
speed_lag_s: 4
autopilot:
  turn_rate_degps: 6
  lag_s: 5
