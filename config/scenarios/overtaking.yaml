format: 1
name: overtaking
description: Rule 13. Keep clear of a slower boat ahead.
own: {east_m: 0, north_m: 0, heading_deg: 0, speed_mps: 5.6}
route:
- {east_m: 0, north_m: 1600}
targets:
- {id: 1, east_m: 0, north_m: 434, course_deg: 0, speed_mps: 2.5, length_m: 7}
