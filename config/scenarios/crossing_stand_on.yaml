format: 1
name: crossing_stand_on
description: Rule 17. A boat crosses from port and does not give way, so hold on, then act.
own: {east_m: 0, north_m: 0, heading_deg: 0, speed_mps: 5.6}
route:
- {east_m: 0, north_m: 1600}
targets:
- {id: 1, east_m: -800, north_m: 800, course_deg: 90, speed_mps: 5.6, length_m: 7}
