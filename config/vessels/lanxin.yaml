# The paper gives the Lan Xin's size but no manoeuvring coefficients: these are ASSUMED, not identified.
format: 1
name: lanxin
identified: false
length_m: 7.02
reference_speed_mps: 5.6
k_per_s: 0.71
t_s: 0.33
alpha_s2_per_rad2: 1.1
rudder_limit_deg: 35
rudder_rate_degps: 10
speed_lag_s: 8
