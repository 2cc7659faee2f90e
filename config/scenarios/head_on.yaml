format: 1
name: head_on
description: Rule 14. Turn to starboard and pass port to port.
own: {east_m: 0, north_m: 0, heading_deg: 0, speed_mps: 5.6}
route:
- {east_m: 0, north_m: 1600}
targets:
- {id: 1, east_m: 0, north_m: 1600, course_deg: 180, speed_mps: 5.6, length_m: 7}
