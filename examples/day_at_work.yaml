# A morning's survey from the built-in harbour. docs/tutorials/day-at-work.md goes through it.
format: 1
name: The eastern bay
legs:
- {lat: 55.99461, lon: 3.99864}   # Out between the breakwaters, and down the channel
- {lat: 55.99955, lon: 4.01843, radius_m: 60}   # Across the ferry's track, to the bay
- survey:
    corners:
    - {lat: 56.00090, lon: 4.01923}
    - {lat: 56.00090, lon: 4.02404}
    - {lat: 56.00197, lon: 4.02404}
    - {lat: 56.00197, lon: 4.01923}
    spacing_m: 30
  speed_mps: 2.5
- {lat: 56.00090, lon: 4.01843, hold_s: 120}   # Time for a cast of the sound-speed probe
return_home: true
