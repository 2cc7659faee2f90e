format: 1
name: every field
description: A stored sample of format 1.
own: {east_m: 0, north_m: 0, heading_deg: 045, speed_mps: 5}
route:
- {east_m: 300, north_m: 400}
- {east_m: 300, north_m: 930}
current: {towards_deg: 90, speed_mps: 0.5}
targets:
- {id: 7, name: Maud, east_m: 0, north_m: 1600, course_deg: 180, speed_mps: 3, length_m: 12, status: fishing}
- {id: 8, length_m: 60, track: [[-20, 900, 700], [300, -600, 800]]}
- {id: 9, east_m: 900, north_m: 0, course_deg: 270, speed_mps: 4, route: [{east_m: -900, north_m: 0}]}
