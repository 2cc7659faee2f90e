format: 1
name: crossing_give_way
description: Rule 15. A boat crosses from starboard, so pass astern of her.
own: {east_m: 0, north_m: 0, heading_deg: 0, speed_mps: 5.6}
route:
- {east_m: 0, north_m: 1600}
targets:
- {id: 1, east_m: 800, north_m: 800, course_deg: 270, speed_mps: 5.6, length_m: 7}
