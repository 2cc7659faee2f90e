format: 1
name: three_ships
description: A launch head-on, a trawler crossing from starboard, and a slow tender ahead.
own: {east_m: 0, north_m: 0, heading_deg: 0, speed_mps: 5.6}
route:
- {east_m: 0, north_m: 1800}
targets:
- {id: 1, name: Launch, east_m: 0, north_m: 1044, course_deg: 180, speed_mps: 6, length_m: 7}
- {id: 2, name: Trawler, east_m: 717, north_m: 959, course_deg: 265, speed_mps: 4.5, length_m: 14}
- {id: 3, name: Tender, east_m: -86, north_m: 773, course_deg: 10, speed_mps: 2.2, length_m: 10}
